//! The scenario of one call of a method.

mod doubts;

use program::MethodId;
use rustc_hash::FxHashSet;
use sjvm::{ChoicePoint, Ending, Formula, HeapMark, Run, Stop, Value, Vm};
use solver::{Model, Solver, TermId};

use super::inputs::{Place, Witness};
use super::region::Condition;
use super::state::State;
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
    pub(super) base: ChoicePoint,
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
}

impl Scenario for MethodCall<'_, '_> {
    type Witness = Witness;
    type End = Leaf;

    fn run(&mut self, witness: &Witness) -> Leaf {
        let mut leaf = self.execute(witness);
        // Initialisers move beneath the paths, so that each runs once.
        while !self.vm.events.initialised.is_empty() {
            let events = std::mem::take(&mut self.vm.events);
            self.vm.backtrack(&self.base);
            self.steps += events.initialiser_steps;
            for class in events.initialised {
                self.steps += self.vm.initialise_beneath(class);
            }
            self.base = self.vm.choice_point();
            leaf = self.execute(witness);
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
            base: vm.choice_point(),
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

    fn execute(&mut self, witness: &Witness) -> Leaf {
        let vm = &mut *self.vm;
        vm.backtrack(&self.base);
        (vm.events, *vm.messages()) = Default::default();
        vm.begin_path();
        let granted = vm.steps_left();
        let mut leaf = Leaf {
            variables: witness.declare(&mut vm.terms),
            witness: witness.clone(),
            conditions: Vec::new(),
            assumed: Vec::new(),
            is_read: Vec::new(),
            inputs: Vec::new(),
            values: self.state.values.clone(),
            before: self.base.heap,
            result: Ok(Value::VOID),
            stopped: None,
            is_admitted: true,
            meets_goal: false,
            is_exact: true,
            cuts: Vec::new(),
        };
        leaf.result = self
            .place_inputs(&mut leaf)
            .and_then(|()| self.call(&mut leaf));
        self.vm.heap.log_reads(false);
        self.steps += granted.saturating_sub(self.vm.steps_left());
        if let Some(ending) = self.vm.events.spoiled.take() {
            leaf.result = Err(Stop::End(Box::new(ending)));
        }
        leaf
    }

    fn place_inputs(&mut self, leaf: &mut Leaf) -> Run<()> {
        let mut value = |it| (leaf.witness).value(it, &mut self.vm.terms, &mut leaf.variables);
        let inputs = self.state.inputs.iter().enumerate();
        let parts: Vec<Vec<Value>> = (inputs.clone())
            .map(|(at, it)| Vec::from_iter(it.variables(at, self.bounds.length).map(&mut value)))
            .collect();
        for (at, input) in inputs {
            let value = input.value(self.vm, leaf.witness.choices[at][0], &parts[at])?;
            leaf.inputs.push(value);
            match input.place {
                Place::Value(position) => leaf.values[position] = value,
                Place::Slot(address) => self.vm.heap.set(address, value),
            }
        }
        Ok(())
    }

    fn call(&mut self, leaf: &mut Leaf) -> Run<Value> {
        let (vm, it) = (&mut *self.vm, self.invocation);
        leaf.before = vm.choice_point().heap;
        vm.heap.log_reads(true);
        vm.take_premises();
        let call = call_of(vm.program, it.method, &leaf.values);
        leaf.is_admitted = vm.allows(it.precondition, &call, None, &mut leaf.assumed)?;
        let result = match vm.program.method(it.method).is_constructor() {
            _ if !leaf.is_admitted || !it.calls => return Ok(Value::VOID),
            true => vm.invoke_method(it.method, &leaf.values),
            false => vm.call(it.method, &leaf.values),
        };
        if let Some((goal, call)) = it.goal.zip(ended(vm.program, it.method, call, &result)) {
            leaf.meets_goal = vm.allows(goal, &call, None, &mut Vec::new())?;
        }
        result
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
