//! One run of a call, from its heap to its result.

use indexmap::IndexSet;
use itertools::Itertools;
use sjvm::interleaving::Events;
use sjvm::{HeapMark, Reason, Ref, Run, Stop, Value, Vm};
use solver::{Relation, Sort, TermId, Terms};

use super::Invocation;
use super::decide::Narrowing;
use super::heap::{Built, Plan};
use crate::harness::steering::{call_of, ended};
use crate::paths::completeness::Cut;
use crate::paths::method::inputs::Variable;
use crate::paths::method::region::Condition;
use crate::paths::method::state::State;
use crate::paths::method::witness::Witness;

/// A path that the machine has just run. Its terms and references are the machine's.
pub struct Leaf {
    /// With every variable that the run has met.
    pub witness: Witness,
    /// The term of each of those.
    pub(in crate::paths::method) variables: Vec<TermId>,
    pub conditions: Vec<Condition>,
    /// The conditions that only say that the precondition holds, or that a decided element exists.
    pub assumed: Vec<TermId>,
    /// How the shape that the run started with became that of its witness.
    pub(in crate::paths::method) narrowings: Vec<Narrowing>,
    pub heap: Built,
    /// The inputs that the path looked at.
    pub used: IndexSet<usize>,
    /// Inputs on this path that meet the invariants too, if there are any to meet.
    pub completion: Option<Box<Leaf>>,
    /// The receiver, if there is one, and the arguments.
    pub values: Vec<Value>,
    pub before: HeapMark,
    pub result: Run<Value>,
    /// Why the path has no result, or none that a real JVM is sure to share.
    pub stopped: Option<String>,
    pub(in crate::paths::method) is_admitted: bool,
    pub(crate) meets_goal: bool,
    /// Whether the conditions say all that it takes to get this result.
    pub is_exact: bool,
    /// Whether it looked into a value that stands for all others.
    pub rests_on_stand_in: bool,
    pub(in crate::paths::method) cuts: Vec<Cut>,
    /// Those of its threads, if they followed a schedule.
    pub(in crate::paths::method) events: Option<Events>,
    /// The paths that differ by their schedule have the same.
    pub family: Option<usize>,
}

impl Leaf {
    pub fn lengths(&self) -> Vec<TermId> {
        self.witness.lengths(&self.variables)
    }

    /// Whether it ran out of steps, stack or heap.
    pub fn has_hit_limit(&self) -> bool {
        matches!(&self.result, Err(Stop::End(it))
            if matches!(it.reason, Reason::StepLimit | Reason::StackLimit | Reason::HeapLimit))
    }

    /// The inputs that point to new instances and arrays, each with its object.
    pub fn objects(&self) -> impl Iterator<Item = (usize, Ref)> {
        let object = |input| self.heap.values.get(&input)?.as_object();
        (self.witness.shape.objects()).filter_map(move |it| Some((it.0, object(it.0)?)))
    }

    /// The condition that an array among the inputs has an element at an index.
    pub(in crate::paths::method) fn has_element(
        &self,
        terms: &mut Terms,
        (array, index): (usize, usize),
    ) -> Option<TermId> {
        let length = self.variables[self.witness.number(Variable::length_of(array))?];
        let index = terms.constant(Sort::Int, index as u64);
        Some(terms.compare(Relation::Gt, length, index))
    }

    pub(super) fn new(vm: &mut Vm, state: &State, witness: &Witness) -> Self {
        Self {
            variables: witness.declare(&mut vm.terms),
            witness: witness.clone(),
            conditions: Vec::new(),
            assumed: Vec::new(),
            narrowings: Vec::new(),
            heap: Built::default(),
            used: IndexSet::new(),
            completion: None,
            values: state.values.clone(),
            before: vm.choice_point().heap,
            result: Ok(Value::VOID),
            stopped: None,
            is_admitted: true,
            meets_goal: false,
            is_exact: true,
            rests_on_stand_in: false,
            cuts: Vec::new(),
            events: None,
            family: None,
        }
    }

    /// Builds the heap, and has the machine watch the inputs on it.
    pub(super) fn build(
        &mut self,
        vm: &mut Vm,
        state: &State,
        plan: &Plan,
        longest: usize,
    ) -> Run<()> {
        let witness = (&mut self.witness, &mut self.variables);
        self.heap = plan.build(vm, (state, longest), witness, &mut self.values)?;
        let objects = self
            .objects()
            .filter(|it| state.inputs[it.0].form.fit().is_some());
        let objects = objects.map(|it| it.1).collect_vec();
        let slots = self.heap.slots.keys().chain(plan.stand_ins.keys());
        vm.heap.watch_inputs(slots.copied(), &objects);
        Ok(())
    }

    pub(super) fn call(&mut self, vm: &mut Vm, it: Invocation) -> Run<Value> {
        self.before = vm.choice_point().heap;
        vm.heap.log_reads(true);
        vm.take_premises();
        let call = call_of(vm.program, it.method, &self.values);
        self.is_admitted = vm.allows(it.precondition, &call, None, &mut self.assumed)?;
        vm.heap.keep_writes();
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
