//! Every path through one call of a method whose arguments and fields are inputs.

mod call;
pub mod classes;
mod form;
pub mod inputs;
mod kept;
pub mod messages;
mod objects;
mod partition;
pub mod region;
pub mod shape;
pub mod state;
mod types;
pub mod witness;

use program::Program;
use sjvm::{Settings, Stop, Vm, WatchPlan};
use solver::Solver;

use super::completeness::Completeness;
use super::explorer::Explorer;
pub use call::{Bounds, Invocation, Leaf, MethodCall, why_ended};
use partition::{Partition, Turn};
use state::State;
use witness::Witness;

/// A machine that notes what its paths take for granted.
pub fn machine<'p>(program: &'p Program, plan: &'p WatchPlan) -> Result<Vm<'p>, String> {
    let settings = Settings {
        notes_premises: true,
        ..Settings::default()
    };
    Vm::new(program, settings, plan).map_err(|stop| match stop {
        Stop::End(ending) => format!("the SJVM cannot start on this JDK: {}", ending.detail),
        _ => "the SJVM cannot start on this JDK".into(),
    })
}

/// The paths that meet the precondition, those with the shortest conditions first.
pub struct MethodPaths<'a, 'p> {
    pub call: MethodCall<'a, 'p>,
    partition: Partition,
    explorer: Explorer<Witness, Turn>,
}

impl<'a, 'p> MethodPaths<'a, 'p> {
    pub fn new(
        vm: &'a mut Vm<'p>,
        state: &State,
        invocation: Invocation<'a>,
        bounds: Bounds,
        solver: Solver<'a>,
    ) -> Self {
        Self {
            call: MethodCall::new(vm, state, invocation, bounds, solver),
            partition: Partition::default(),
            explorer: Explorer::new(Witness::default(), Turn::default()),
        }
    }

    /// A path that starts threads comes again for each schedule. Those that a driver has started keep theirs.
    #[must_use]
    pub fn in_all_schedules(mut self) -> Self {
        self.call.tries_schedules = !self.call.vm.threads.are_several();
        self
    }

    /// Of the paths so far.
    pub(super) fn completeness(&self) -> &Completeness {
        &self.explorer.completeness
    }

    /// Returns the machine to where it started.
    pub fn finish(self) -> Completeness {
        self.call.vm.follow_schedule(None);
        self.call.vm.backtrack(&self.call.base.point);
        self.explorer.completeness
    }
}

impl Iterator for MethodPaths<'_, '_> {
    type Item = Leaf;

    /// Leaves the machine at the end of the path.
    fn next(&mut self) -> Option<Leaf> {
        Some(self.explorer.next(&mut self.call, &mut self.partition)?.end)
    }
}
