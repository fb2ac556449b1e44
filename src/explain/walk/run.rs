//! One symbolic run of the method.

use engine::harness::steering::{call_of, ended};
use rustc_hash::FxHashSet;
use sjvm::{Ending, ForkKind, HeapMark, Reason, Run, Stop, Value};
use solver::TermId;

use super::{Choices, Walk};
use crate::explain::inputs::Place;
use crate::explain::region::{self, Condition, Source};
use crate::explain::summary::{Bound, Cut};

/// A path that the machine has just run. Its terms and references are the machine's.
pub struct Leaf {
    pub witness: Vec<u64>,
    pub variables: Vec<TermId>,
    pub conditions: Vec<Condition>,
    /// The conditions that only say that the precondition holds.
    pub assumed: Vec<TermId>,
    pub choices: Choices,
    /// For each input, whether the path looked at it, and its value.
    pub is_read: Vec<bool>,
    pub inputs: Vec<Value>,
    /// The receiver, if there is one, and the arguments.
    pub values: Vec<Value>,
    pub before: HeapMark,
    pub result: Run<Value>,
    /// Why the path has no result, or none that a real JVM is sure to share.
    pub stopped: Option<String>,
    pub is_admitted: bool,
    pub meets_goal: bool,
    /// Whether the conditions say all that it takes to get this result.
    pub is_exact: bool,
    pub(super) cuts: Vec<Cut>,
}

impl Walk<'_, '_> {
    /// `inherited` are conditions of the region with this number.
    pub(super) fn run(
        &mut self,
        region: usize,
        inherited: &[Condition],
        witness: Vec<u64>,
        choices: &Choices,
    ) -> Leaf {
        let mut leaf = self.execute(witness, choices);
        // Initialisers move beneath the paths, so that each runs once.
        while !self.vm.events.initialised.is_empty() {
            let classes = std::mem::take(&mut self.vm.events).initialised;
            self.vm.backtrack(&self.base);
            for class in classes {
                self.vm.initialise_beneath(class);
            }
            self.base = self.vm.choice_point();
            leaf = self.execute(leaf.witness, choices);
        }
        let now = self.vm.choice_point().heap;
        let reads =
            FxHashSet::from_iter(self.vm.heap.reads_between(leaf.before, now).iter().copied());
        self.note_reads(&mut leaf, &reads);
        self.note_doubts(&mut leaf, &reads);
        let (from, vm) = (&self.regions[region].terms, &mut *self.vm);
        leaf.conditions = region::copy(from, inherited, &mut vm.terms, &leaf.variables);
        let known: FxHashSet<TermId> = leaf.conditions.iter().map(|it| it.term).collect();
        let pins = vm.trace.forks.iter().filter(|it| it.kind == ForkKind::Pin);
        let pins: FxHashSet<usize> = pins.map(|it| it.position).collect();
        let met = vm.trace.path.iter().enumerate();
        let new = met
            .filter(|(_, it)| !known.contains(it))
            .map(|(at, &term)| Condition {
                term,
                source: if pins.contains(&at) {
                    Source::Pin
                } else {
                    Source::Code
                },
            });
        leaf.conditions.extend(new);
        leaf
    }

    fn execute(&mut self, witness: Vec<u64>, choices: &Choices) -> Leaf {
        let vm = &mut *self.vm;
        vm.backtrack(&self.base);
        (vm.events, *vm.messages()) = Default::default();
        vm.begin_path();
        vm.coverage.drain().for_each(drop);
        let declared = self.variables.iter().zip(&witness);
        let mut leaf = Leaf {
            variables: declared
                .map(|(it, &bits)| it.declare(&mut vm.terms, bits))
                .collect(),
            witness,
            conditions: Vec::new(),
            assumed: Vec::new(),
            choices: choices.clone(),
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
        if let Some(ending) = self.vm.events.spoiled.take() {
            leaf.result = Err(Stop::End(Box::new(ending)));
        }
        leaf
    }

    fn place_inputs(&mut self, leaf: &mut Leaf) -> Run<()> {
        for (at, input) in self.state.inputs.iter().enumerate() {
            let own = (0..self.variables.len()).filter(|&it| self.variables[it].input == at);
            let own: Vec<Value> = own
                .map(|it| Value::symbolic(leaf.witness[it], leaf.variables[it]))
                .collect();
            let value = input.value(self.vm, leaf.choices[at][0], &own)?;
            leaf.inputs.push(value);
            match input.place {
                Place::Value(position) => leaf.values[position] = value,
                Place::Slot(address) => self.vm.heap.set(address, value),
            }
        }
        Ok(())
    }

    fn call(&mut self, leaf: &mut Leaf) -> Run<Value> {
        let (vm, task) = (&mut *self.vm, self.task);
        leaf.before = vm.choice_point().heap;
        vm.heap.log_reads(true);
        vm.take_premises();
        let call = call_of(vm.program, task.method, &leaf.values);
        leaf.is_admitted = vm.allows(task.precondition, &call, None, &mut leaf.assumed)?;
        let result = match vm.program.method(task.method).is_constructor() {
            _ if !leaf.is_admitted || !task.calls => return Ok(Value::VOID),
            true => vm.invoke_method(task.method, &leaf.values),
            false => vm.call(task.method, &leaf.values),
        };
        if let Some((goal, call)) = task.goal.zip(ended(vm.program, task.method, call, &result)) {
            leaf.meets_goal = vm.allows(goal, &call, None, &mut Vec::new())?;
        }
        result
    }

    fn note_reads(&mut self, leaf: &mut Leaf, reads: &FxHashSet<u32>) {
        let heap = &self.vm.heap;
        let is_read = |place| match place {
            Place::Value(_) => true,
            Place::Slot(address) => reads.contains(&(address as u32)) || !heap.has_all_reads(),
        };
        leaf.is_read = self
            .state
            .inputs
            .iter()
            .map(|it| is_read(it.place))
            .collect();
        let relied_on = self.state.stand_ins.iter().filter(|it| is_read(it.0));
        (leaf.cuts).extend(relied_on.map(|it| Cut::new(Bound::FixedObject, &it.1)));
    }

    fn note_doubts(&mut self, leaf: &mut Leaf, reads: &FxHashSet<u32>) {
        let premises = self.vm.take_premises();
        let mut doubts = self.doubts(leaf, &premises, reads);
        if premises.compares_equal_values {
            leaf.stopped = Some("it compares equal boxes or strings by identity".into());
            let detail = "a path depends on whether equal boxes or strings are one object";
            doubts.push(Cut::new(Bound::Identity, detail));
        } else if let Err(Stop::End(ending)) = &leaf.result {
            leaf.stopped = Some(why_ended(ending));
        }
        doubts.extend(self.imprecision(leaf));
        leaf.is_exact = doubts.is_empty();
        leaf.cuts.extend(doubts);
    }

    fn imprecision(&self, leaf: &Leaf) -> Option<Cut> {
        Some(match &leaf.result {
            Err(Stop::End(ending)) => cut_by(ending),
            _ if self.vm.events.unstable_control => Cut::new(
                Bound::Imprecise,
                "a path depends on the clock, randomness, the environment or another value that varies",
            ),
            _ if self.vm.trace.is_cut => Cut::new(
                Bound::Imprecise,
                "a path computes something, such as the text of a number, for its example alone",
            ),
            _ => return None,
        })
    }
}

fn cut_by(ending: &Ending) -> Cut {
    let (bound, advice) = match ending.reason {
        Reason::StepLimit => (Bound::MaxSteps, "; raise --max-steps"),
        _ => (Bound::Machine, ""),
    };
    Cut::new(
        bound,
        format!("a path ended early: {}{advice}", why_ended(ending)),
    )
}

pub fn why_ended(ending: &Ending) -> String {
    match &*ending.detail {
        "" => ending.reason.describe().into(),
        detail => format!("{} ({detail})", ending.reason.describe()),
    }
}
