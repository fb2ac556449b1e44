//! Finds the calls with which a test ends the threads that it has started, or waits for them.

use program::MethodId;
use sjvm::{Events, LooseEnds, Run, Value};

use super::Runner;
use crate::catalog::access::Access;
use crate::catalog::{TypeId, closers};
use crate::harness::case::Step;

/// A call at the very end of a test, such as `executor.shutdown()`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Closer {
    /// The step whose result is the receiver.
    pub step: usize,
    pub method: MethodId,
}

impl Runner<'_> {
    /// What a test has to call if it ends after the last run.
    pub fn closers(&self) -> &[Closer] {
        self.executed.last().map_or(&[], |it| &it.closers)
    }

    /// Makes those calls, and leaves the machine as the test would.
    pub fn close(&mut self) {
        for Closer { step, method } in self.closers().to_vec() {
            self.call(method, &[self.executed[step].result]);
        }
    }

    /// Ends the path unless a test that stopped after this step could leave no thread behind.
    /// Nothing stays of the attempt but the initialisers and the races that it has met.
    pub(super) fn find_closers(&mut self, step: &Step, result: Option<Value>) -> Run<Vec<Closer>> {
        if self.vm.is_interleaving() {
            return Ok(Vec::new());
        } else if !self.vm.threads.are_several() {
            return self.vm.end_test().map(|()| Vec::new());
        }
        let tallies = self.vm.coverage.drain().collect();
        let (before, fuel) = (self.vm.choice_point(), self.vm.steps_left());
        let earlier = self.executed.iter().map(|it| (&it.step, Some(it.result)));
        let typed = |(step, result): (&Step, Option<Value>)| {
            Some((self.catalog.invokable(step.call).result?, result?))
        };
        let results = Vec::from_iter(earlier.chain([(step, result)]).map(typed));
        let found = self.try_closers(&results);
        self.work += fuel - self.vm.steps_left();
        self.vm.backtrack(&before);
        self.vm.coverage.restore(tallies);
        found
    }

    fn try_closers(&mut self, results: &[Option<(TypeId, Value)>]) -> Run<Vec<Closer>> {
        let (mut loose, mut chosen) = (self.vm.loose_ends()?, Vec::new());
        for (step, &result) in results.iter().enumerate().rev() {
            let is_usable = |it: &(_, Value)| it.1.is_concrete() && it.1.as_object().is_some();
            let is_needed = loose != LooseEnds::default();
            let Some((ty, receiver)) = result.filter(|it| is_needed && is_usable(it)) else {
                continue;
            };
            for method in self.closers_of(ty) {
                if let Some(left) = self.try_closer(method, receiver, loose) {
                    loose = left;
                    chosen.push(Closer { step, method });
                    break;
                }
            }
        }
        self.vm.end_test().map(|()| chosen)
    }

    fn closers_of(&mut self, ty: TypeId) -> Vec<MethodId> {
        let (catalog, program) = (self.catalog, self.vm.program);
        let find = || match catalog.ty(ty) {
            ty if ty.is_value => Vec::new(),
            ty => closers(Access::from_package_of(program, catalog.subject), ty.class),
        };
        self.known_closers.entry(ty).or_insert_with(find).clone()
    }

    /// Returns what is left after the call. If that is no less, the call is undone.
    fn try_closer(
        &mut self,
        method: MethodId,
        receiver: Value,
        loose: LooseEnds,
    ) -> Option<LooseEnds> {
        let class = self.vm.heap.class_of(receiver.as_object()?);
        (self.vm.accepts(method, &[receiver]) && !self.vm.program.class(class).is_mock())
            .then_some(())?;
        let earlier = std::mem::take(&mut self.vm.events);
        let (before, fuel) = (self.vm.choice_point(), self.vm.steps_left());
        let called = self.vm.call_virtual(method, &[receiver]);
        let left = called.and_then(|_| self.vm.loose_ends()).ok();
        let Events {
            initialised,
            initialiser_steps,
            races,
            spoiled,
            unstable_ending,
            ..
        } = std::mem::replace(&mut self.vm.events, earlier);
        self.vm.events.initialised.extend(initialised);
        self.vm.events.initialiser_steps += initialiser_steps;
        self.vm.events.races.extend(races);
        let left = left.filter(|&it| it < loose && spoiled.is_none() && !unstable_ending);
        if left.is_none() {
            self.work += fuel - self.vm.steps_left();
            self.vm.backtrack(&before);
        }
        left
    }
}
