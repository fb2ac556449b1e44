//! The state beneath every path. Static initialisers move into it, so that each runs once.

use program::ClassId;
use sjvm::{ChoicePoint, Vm};

#[derive(Clone, Copy)]
pub struct Base {
    pub point: ChoicePoint,
    /// The slots of the heap that it takes, which count against no path.
    pub size: usize,
}

impl Base {
    pub fn here(vm: &mut Vm) -> Self {
        Self {
            point: vm.choice_point(),
            size: vm.heap.size(),
        }
    }

    /// Undoes the path, and initialises classes beneath the next. Returns the steps that it took.
    pub fn initialise(&mut self, vm: &mut Vm, classes: &[ClassId]) -> u64 {
        vm.backtrack(&self.point);
        let steps = classes.iter().map(|&it| vm.initialise_beneath(it)).sum();
        *self = Self::here(vm);
        steps
    }

    /// Runs a path that is no case, again each time that it has set off initialisers. Returns
    /// what the last run gave, and the steps of all.
    pub fn run<'p, T>(
        &mut self,
        vm: &mut Vm<'p>,
        mut path: impl FnMut(&mut Vm<'p>) -> T,
    ) -> (T, u64) {
        let mut steps = 0;
        loop {
            vm.backtrack(&self.point);
            (vm.events, *vm.messages()) = Default::default();
            vm.begin_path();
            let granted = vm.steps_left();
            let result = path(vm);
            steps += granted.saturating_sub(vm.steps_left());
            if vm.events.initialised.is_empty() {
                return (result, steps);
            }
            let events = std::mem::take(&mut vm.events);
            steps += events.initialiser_steps + self.initialise(vm, &events.initialised);
        }
    }
}
