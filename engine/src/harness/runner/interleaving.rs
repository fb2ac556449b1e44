//! Runs cases whose threads follow a schedule.

use sjvm::interleaving::{Invocation, Schedule};
use sjvm::{Events, Run};
use smallvec::SmallVec;

use super::{CALL_WORK, End, Mode, Runner};
use crate::harness::case::{Case, Step};
use crate::schedules::{EVENT_WORK, Schedules};

impl Runner<'_> {
    /// For the time of `act`, threads follow schedules, and are not watched for races.
    pub fn interleaved<T>(&mut self, act: impl FnOnce(&mut Self) -> T) -> T {
        self.vm.follow_schedule(Some(Schedule::default()));
        self.resume(0);
        let result = act(self);
        self.vm.follow_schedule(None);
        self.resume(0);
        result
    }

    /// The call that a step would make as the case's `at`-th. `None` if it is no call that a test can make.
    pub(crate) fn invocation(&mut self, at: usize, step: &Step) -> Run<Option<Invocation>> {
        let (invokable, known) = (self.catalog.invokable(step.call), self.inputs.len());
        let values = step
            .args
            .iter()
            .enumerate()
            .map(|(position, arg)| self.value(position, arg));
        let arguments = values.collect::<Run<SmallVec<[_; 4]>>>()?;
        self.inputs[known..]
            .iter_mut()
            .for_each(|it| it.input.step = at);
        let is_real = |it| !self.vm.program.class(self.vm.heap.class_of(it)).is_mock();
        let has_receiver = !invokable.has_receiver || arguments[0].as_object().is_some_and(is_real);
        let Some(method) = invokable
            .method()
            .filter(|&it| has_receiver && self.vm.accepts(it, &arguments))
        else {
            return Ok(None);
        };
        let is_allowed = match self.steering.and_then(|it| it.rule(step.call)) {
            Some(rule) => rule.admits(&mut self.vm, &arguments)?,
            None => true,
        };
        Ok(is_allowed.then_some(Invocation { method, arguments }))
    }

    /// Has `act` use the machine for up to `allowance` instructions. `None` if that has set an
    /// initialiser off, which undoes the whole run.
    pub(crate) fn unless_initialising<T>(
        &mut self,
        allowance: u64,
        act: impl FnOnce(&mut Self) -> T,
    ) -> Option<(T, Events)> {
        let granted = self.grant(0, allowance);
        let result = act(self);
        self.work += CALL_WORK + granted.saturating_sub(self.vm.steps_left());
        self.vm.coverage.drain().for_each(drop);
        (!self.settle_initialisers()).then(|| (result, std::mem::take(&mut self.vm.events)))
    }

    /// Whether a case `holds` after each of its schedules that so much work gets to.
    pub fn holds_in_schedules(
        &mut self,
        case: &Case,
        work: u64,
        mut holds: impl FnMut(&mut Self, End) -> bool,
    ) -> bool {
        self.interleaved(|runner| {
            let (mut schedules, until) = (Schedules::default(), runner.work + work);
            while let Some(schedule) = schedules.next().filter(|_| runner.work < until) {
                let initialised = runner.initialised().len();
                runner.vm.follow_schedule(Some(schedule));
                runner.resume(0);
                let end = runner.run(case, Mode::Concrete);
                let (events, _) = runner.vm.take_events();
                runner.work += EVENT_WORK * events.all.len() as u64;
                schedules.learn(&events);
                if runner.initialised().len() > initialised {
                    schedules = Schedules::default();
                } else if !events.is_redundant && !holds(runner, end) {
                    return false;
                }
            }
            true
        })
    }
}
