//! Runs Java that is no step of a case.

use program::MethodId;
use sjvm::{Events, INITIALISER_STEPS, Ref, Stop, Value};

use super::{CALL_WORK, Runner};
use crate::harness::case::Step;

impl Runner<'_> {
    /// Like [`Self::go_on`], but then returns to the state that the last run left.
    pub fn aside<T>(&mut self, allowance: u64, act: impl FnMut(&mut Self) -> T) -> Option<T> {
        let (result, events) = self.go_on(allowance, act)?;
        self.obstacles.has_read_surroundings |= events.read_surroundings;
        self.vm.coverage.drain().for_each(drop);
        self.resume(self.executed.len());
        Some(result)
    }

    /// Has `act` use the machine for up to `allowance` instructions, after the last run.
    ///
    /// If it sets off an initialiser, the run and `act` are repeated above that. `None` if the run
    /// then ends otherwise.
    pub fn go_on<T>(
        &mut self,
        allowance: u64,
        mut act: impl FnMut(&mut Self) -> T,
    ) -> Option<(T, Events)> {
        let extent = (self.executed.len(), self.resumable);
        loop {
            let granted = self.grant(0, allowance);
            let result = act(self);
            self.work += CALL_WORK + granted.saturating_sub(self.vm.steps_left());
            if self.vm.events.initialised.is_empty() {
                return Some((result, std::mem::take(&mut self.vm.events)));
            }
            let steps: Vec<Step> = self.executed.iter().map(|it| it.step.clone()).collect();
            let is_wired = self.wired.is_some();
            self.settle_initialisers();
            self.run_steps(&steps, is_wired, self.mode, u64::MAX);
            (extent == (self.executed.len(), self.resumable)).then_some(())?;
        }
    }

    /// Calls a method as a test's set-up would. What it does stays on the path, initialisers too.
    pub fn call(&mut self, method: MethodId, arguments: &[Value]) -> Option<Value> {
        self.try_call(method, arguments)?.ok()
    }

    /// The same for a method that may throw.
    pub fn try_call(
        &mut self,
        method: MethodId,
        arguments: &[Value],
    ) -> Option<Result<Value, Ref>> {
        let result = self.on_the_path(|runner| match runner.vm.invoke_method(method, arguments) {
            Ok(value) => Some(Ok(value)),
            Err(Stop::Throw(exception)) => Some(Err(exception)),
            Err(_) => None,
        });
        result.flatten()
    }

    /// The same for any use of the machine. `None` if that spoils the path, or starts a thread.
    pub fn on_the_path<T>(&mut self, act: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let earlier = std::mem::take(&mut self.vm.events);
        self.grant(0, u64::MAX);
        // No case may have needed the classes that this does, such as those of the time zones.
        let allowance = std::mem::replace(&mut self.vm.initialiser_allowance, INITIALISER_STEPS);
        let threads = self.vm.threads.started();
        let result = act(self);
        self.vm.initialiser_allowance = allowance;
        let events = std::mem::replace(&mut self.vm.events, earlier);
        (events.spoiled.is_none() && self.vm.threads.started() == threads).then_some(result)
    }
}
