//! The scenario of one call of a method.

mod aliases;
mod decide;
mod doubts;
mod heap;
mod leaf;

use indexmap::IndexSet;
use itertools::Itertools;
use program::{MethodId, Program};
use rustc_hash::FxHashSet;
use sjvm::{Ending, Formula, Ref, Stop, Use, Vm};
use solver::{Model, Solver};

use super::inputs::Place;
use super::state::State;
use super::witness::Witness;
use crate::harness::base::Base;
use crate::paths::completeness::{Cut, Doubts};
use crate::paths::explorer::Scenario;
use decide::Decider;
use heap::{Instances, Plan, placeholder};
pub use leaf::Leaf;

/// What it costs to put one input in its place.
const STEPS_PER_INPUT: u64 = 20;

#[derive(Clone, Copy)]
pub struct Bounds {
    pub paths: usize,
    /// Of strings and arrays that are inputs.
    pub length: usize,
    /// The instances among the inputs of one path.
    pub objects: usize,
    /// In the solver's units.
    pub work: u64,
}

#[derive(Clone, Copy)]
pub struct Invocation<'a> {
    pub method: MethodId,
    pub precondition: &'a [Formula],
    /// If not, a path ends once it has met the precondition.
    pub calls: bool,
    /// A condition that splits each path once more, after the call.
    pub goal: Option<&'a [Formula]>,
}

impl<'a> Invocation<'a> {
    pub fn of(method: MethodId, precondition: &'a [Formula]) -> Self {
        Self {
            method,
            precondition,
            calls: true,
            goal: None,
        }
    }
}

pub struct MethodCall<'a, 'p> {
    pub vm: &'a mut Vm<'p>,
    pub solver: Solver<'a>,
    /// Its inputs grow with the paths.
    pub state: State,
    pub invocation: Invocation<'a>,
    pub bounds: Bounds,
    /// Whether a path that starts threads is tried in their schedules.
    pub(super) tries_schedules: bool,
    pub(super) base: Base,
    /// The precondition without its invariants, if it has any.
    shallow: Option<Vec<Formula>>,
    instances: Instances,
    /// The objects that are no inputs, but that an input may be.
    chosen: Vec<Ref>,
    doubts: Doubts,
    /// The instructions of all runs.
    steps: u64,
}

impl Scenario for MethodCall<'_, '_> {
    type Witness = Witness;
    type End = Leaf;

    /// Runs again whenever it has read a placeholder that is not the first choice for its reference.
    fn run(&mut self, witness: &Witness) -> Leaf {
        let mut witness = witness.clone();
        let mut decider = Decider {
            shape: witness.shape.clone(),
            narrowings: Vec::new(),
            max_objects: self.bounds.objects,
        };
        let is_argument = |&it: &usize| matches!(self.state.inputs[it].place, Place::Value(_));
        let arguments: IndexSet<usize> = self
            .state
            .roots
            .iter()
            .copied()
            .filter(is_argument)
            .collect();
        for &argument in &arguments {
            decider.read(self.vm, &self.state, argument, 0);
        }
        let (mut leaf, plan, uses) = loop {
            witness.shape = decider.shape.clone();
            let (mut leaf, plan, uses) = self.run_once(&witness);
            if self.tries_schedules && witness.schedule.is_none() && self.vm.threads.are_several() {
                witness.schedule = Some(Default::default());
                continue;
            }
            leaf.used = arguments.clone();
            if self.follow(&mut decider, &mut leaf, &uses) {
                break (leaf, plan, uses);
            }
            witness = leaf.witness;
        };
        (leaf.witness.shape, leaf.narrowings) = (decider.shape, decider.narrowings);
        if let Some(ending) = self.vm.events.spoiled.take() {
            leaf.result = Err(Stop::End(Box::new(ending)));
        }
        leaf.cuts = self.stand_ins(&leaf, &plan, &uses);
        leaf.rests_on_stand_in = self.rests_on_stand_in(&leaf, &plan, &uses);
        self.note_doubts(&mut leaf, &uses);
        leaf
    }

    fn solved(&self, witness: &Witness, model: &Model) -> Witness {
        witness.solved(model)
    }
}

impl<'a, 'p> MethodCall<'a, 'p> {
    pub(super) fn new(
        vm: &'a mut Vm<'p>,
        state: &State,
        invocation: Invocation<'a>,
        bounds: Bounds,
        solver: Solver<'a>,
    ) -> Self {
        let shallow = invocation
            .precondition
            .iter()
            .filter(|it| !is_invariant(vm.program, it));
        let shallow = shallow.cloned().collect_vec();
        Self {
            base: Base::here(vm),
            shallow: (shallow.len() < invocation.precondition.len()).then_some(shallow),
            instances: Instances::default(),
            chosen: aliases::chosen_objects(vm, state),
            vm,
            solver,
            state: state.clone(),
            invocation,
            bounds,
            tries_schedules: false,
            doubts: Doubts::default(),
            steps: 0,
        }
    }

    pub(crate) fn work(&self) -> u64 {
        self.steps + self.instances.steps + self.solver.work()
    }

    /// Whether a path of the method has left a part of the precondition unchecked.
    pub(super) fn defers_invariants(&self) -> bool {
        self.invocation.calls && self.shallow.is_some()
    }

    fn run_once(&mut self, witness: &Witness) -> (Leaf, Plan, Vec<Use>) {
        self.vm.follow_schedule(None);
        self.vm.backtrack(&self.base.point);
        let plan = self.instances.plan(self.vm, &mut self.state, witness);
        self.base = Base::here(self.vm);
        let (state, longest, mut invocation) = (&self.state, self.bounds.length, self.invocation);
        if let Some(shallow) = self.shallow.as_ref().filter(|_| invocation.calls) {
            invocation.precondition = shallow;
        }
        self.vm.follow_schedule(witness.schedule.clone());
        let ((mut leaf, uses), steps) = self.base.run(self.vm, |vm| {
            let mut leaf = Leaf::new(vm, state, witness);
            let built = leaf.build(vm, state, &plan, longest);
            leaf.result = built.and_then(|()| leaf.call(vm, invocation));
            vm.heap.log_reads(false);
            (leaf, vm.heap.take_uses())
        });
        leaf.events = witness.schedule.is_some().then(|| self.vm.take_events().0);
        self.steps += steps + STEPS_PER_INPUT * leaf.heap.values.len() as u64;
        (leaf, plan, uses)
    }

    /// Decides what a run has used, in order. Returns whether it ran on the heap that this makes.
    fn follow(&self, decider: &mut Decider, leaf: &mut Leaf, uses: &[Use]) -> bool {
        let (vm, state) = (&*self.vm, &self.state);
        // Where the order is not known, the decision comes first: a condition may rest on it.
        let mut uses_before = vec![None; vm.trace.path.len()];
        for fork in &vm.trace.forks {
            if let Some(count) = uses_before.get_mut(fork.position) {
                *count = Some(fork.uses).max(*count);
            }
        }
        let mut position = 0;
        for (count, used) in uses.iter().enumerate() {
            let is_earlier = |it: &&Option<usize>| it.is_some_and(|it| it <= count);
            position += uses_before[position..]
                .iter()
                .take_while(is_earlier)
                .count();
            match *used {
                Use::Slot(address) => {
                    let Some(&input) = leaf.heap.slots.get(&address) else {
                        continue;
                    };
                    leaf.used.insert(input);
                    let choice = decider.read(vm, state, input, position);
                    if choice.is_some_and(|it| it != placeholder(&state.inputs[input])) {
                        return false;
                    }
                }
                Use::Class(object, question) => {
                    if let Some((input, _)) = leaf.objects().find(|it| it.1 == object) {
                        decider.ask(vm, input, question, position);
                    }
                }
            }
        }
        true
    }

    fn note_doubts(&mut self, leaf: &mut Leaf, uses: &[Use]) {
        let now = self.vm.choice_point().heap;
        let reads =
            FxHashSet::from_iter(self.vm.heap.reads_between(leaf.before, now).iter().copied());
        let premises = self.vm.take_premises();
        let mut doubts = self.doubts(leaf, &premises, &reads);
        doubts.extend(self.untried_classes(leaf, uses));
        doubts.extend(match &leaf.result {
            Err(Stop::End(ending)) => {
                let (reason, why) = (ending.reason, why_ended(ending));
                leaf.stopped = Some(why.clone());
                Some(Cut::Ended { reason, why })
            }
            _ if self.vm.events.unstable_control => Some(Cut::Unstable),
            _ => self.vm.trace.is_cut.then_some(Cut::DroppedTerm),
        });
        if premises.compares_equal_values {
            leaf.stopped = Some("it compares equal boxes or strings by identity".into());
        }
        leaf.is_exact = doubts.is_empty();
        leaf.cuts.extend(doubts);
    }
}

/// A call of the user's code, such as `repOk()`, may walk the whole heap. If it ran first, it would
/// decide all of that for every path.
fn is_invariant(program: &Program, conjunct: &Formula) -> bool {
    conjunct.any(&|it| matches!(*it, Formula::Call(method, _) if program.declaring_class(method).is_on_class_path()))
}

pub fn why_ended(ending: &Ending) -> String {
    match &*ending.detail {
        "" => ending.reason.describe().into(),
        detail => format!("{} ({detail})", ending.reason.describe()),
    }
}
