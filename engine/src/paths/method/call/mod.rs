//! The scenario of one call of a method.

mod doubts;

use program::MethodId;
use rustc_hash::FxHashSet;
use sjvm::{Ending, Formula, HeapMark, Run, Stop, Value, Vm};
use solver::{Model, Solver, TermId};

use super::inputs::{Place, Witness};
use super::region::Condition;
use super::state::State;
use crate::harness::base::Base;
use crate::harness::steering::{call_of, ended};
use crate::paths::completeness::{Cut, Doubts};
use crate::paths::explorer::Scenario;

#[derive(Clone, Copy)]
pub struct Bounds {
    pub paths: usize,
    /// Of strings and arrays that are inputs.
    pub length: usize,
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
    pub state: &'a State,
    pub invocation: Invocation<'a>,
    pub bounds: Bounds,
    pub(super) base: Base,
    doubts: Doubts,
    /// The instructions of all runs.
    steps: u64,
}

/// A path that the machine has just run. Its terms and references are the machine's.
pub struct Leaf {
    /// With every variable that the run has met.
    pub witness: Witness,
    /// The term of each of those.
    pub(super) variables: Vec<TermId>,
    pub conditions: Vec<Condition>,
    /// The conditions that only say that the precondition holds.
    pub assumed: Vec<TermId>,
    /// For each input, whether the path looked at it, and its value.
    pub is_read: Vec<bool>,
    inputs: Vec<Value>,
    /// The receiver, if there is one, and the arguments.
    pub values: Vec<Value>,
    pub before: HeapMark,
    pub result: Run<Value>,
    /// Why the path has no result, or none that a real JVM is sure to share.
    pub stopped: Option<String>,
    pub(super) is_admitted: bool,
    pub(crate) meets_goal: bool,
    /// Whether the conditions say all that it takes to get this result.
    pub is_exact: bool,
    pub(super) cuts: Vec<Cut>,
}

impl Leaf {
    pub fn lengths(&self) -> Vec<TermId> {
        self.witness.lengths(&self.variables)
    }

    fn new(vm: &mut Vm, state: &State, witness: &Witness) -> Self {
        Self {
            variables: witness.declare(&mut vm.terms),
            witness: witness.clone(),
            conditions: Vec::new(),
            assumed: Vec::new(),
            is_read: Vec::new(),
            inputs: Vec::new(),
            values: state.values.clone(),
            before: vm.choice_point().heap,
            result: Ok(Value::VOID),
            stopped: None,
            is_admitted: true,
            meets_goal: false,
            is_exact: true,
            cuts: Vec::new(),
        }
    }

    fn place_inputs(&mut self, vm: &mut Vm, state: &State, longest: usize) -> Run<()> {
        self.witness.meet(&state.inputs);
        let mut value = |it| self.witness.value(it, &mut vm.terms, &mut self.variables);
        let inputs = state.inputs.iter().enumerate();
        let parts: Vec<Vec<Value>> = (inputs.clone())
            .map(|(at, it)| Vec::from_iter(it.variables(at, longest).map(&mut value)))
            .collect();
        for (at, input) in inputs {
            let value = input.value(vm, self.witness.choices[at][0], &parts[at])?;
            self.inputs.push(value);
            match input.place {
                Place::Value(position) => self.values[position] = value,
                Place::Slot(address) => vm.heap.set(address, value),
            }
        }
        Ok(())
    }

    fn call(&mut self, vm: &mut Vm, it: Invocation) -> Run<Value> {
        self.before = vm.choice_point().heap;
        vm.heap.log_reads(true);
        vm.take_premises();
        let call = call_of(vm.program, it.method, &self.values);
        self.is_admitted = vm.allows(it.precondition, &call, None, &mut self.assumed)?;
        let result = match vm.program.method(it.method).is_constructor() {
            _ if !self.is_admitted || !it.calls => return Ok(Value::VOID),
            true => vm.invoke_method(it.method, &self.values),
            false => vm.call(it.method, &self.values),
        };
        if let Some((goal, call)) = it.goal.zip(ended(vm.program, it.method, call, &result)) {
            self.meets_goal = vm.allows(goal, &call, None, &mut Vec::new())?;
        }
        result
    }
}

impl Scenario for MethodCall<'_, '_> {
    type Witness = Witness;
    type End = Leaf;

    fn run(&mut self, witness: &Witness) -> Leaf {
        let (state, invocation, longest) = (self.state, self.invocation, self.bounds.length);
        let (mut leaf, steps) = self.base.run(self.vm, |vm| {
            let mut leaf = Leaf::new(vm, state, witness);
            let placed = leaf.place_inputs(vm, state, longest);
            leaf.result = placed.and_then(|()| leaf.call(vm, invocation));
            vm.heap.log_reads(false);
            leaf
        });
        self.steps += steps;
        if let Some(ending) = self.vm.events.spoiled.take() {
            leaf.result = Err(Stop::End(Box::new(ending)));
        }
        let now = self.vm.choice_point().heap;
        let reads =
            FxHashSet::from_iter(self.vm.heap.reads_between(leaf.before, now).iter().copied());
        self.note_reads(&mut leaf, &reads);
        self.note_doubts(&mut leaf, &reads);
        leaf
    }

    fn solved(&self, witness: &Witness, model: &Model) -> Witness {
        witness.solved(model)
    }
}

impl<'a, 'p> MethodCall<'a, 'p> {
    pub(super) fn new(
        vm: &'a mut Vm<'p>,
        state: &'a State,
        invocation: Invocation<'a>,
        bounds: Bounds,
        solver: Solver<'a>,
    ) -> Self {
        Self {
            base: Base::here(vm),
            vm,
            solver,
            state,
            invocation,
            bounds,
            doubts: Doubts::default(),
            steps: 0,
        }
    }

    pub(crate) fn work(&self) -> u64 {
        self.steps + self.solver.work()
    }

    fn note_reads(&mut self, leaf: &mut Leaf, reads: &FxHashSet<u32>) {
        let (heap, state) = (&self.vm.heap, self.state);
        let is_read = |place| match place {
            Place::Value(_) => true,
            Place::Slot(address) => reads.contains(&(address as u32)) || !heap.has_all_reads(),
        };
        leaf.is_read = state.inputs.iter().map(|it| is_read(it.place)).collect();
        let relied_on = state.stand_ins.iter().filter(|it| is_read(it.0));
        (leaf.cuts).extend(relied_on.map(|it| Cut::StandIn(it.1.clone())));
    }

    fn note_doubts(&mut self, leaf: &mut Leaf, reads: &FxHashSet<u32>) {
        let premises = self.vm.take_premises();
        let mut doubts = self.doubts(leaf, &premises, reads);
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

pub fn why_ended(ending: &Ending) -> String {
    match &*ending.detail {
        "" => ending.reason.describe().into(),
        detail => format!("{} ({detail})", ending.reason.describe()),
    }
}
