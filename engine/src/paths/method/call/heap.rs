//! Builds the heap that a witness stands for. A reference that is not decided yet gets a placeholder.

use indexmap::IndexMap;
use program::ClassId;
use rustc_hash::FxHashMap;
use sjvm::{Reason, Ref, Run, Value, Vm};
use solver::TermId;

use crate::paths::method::inputs::{Form, Input, Place};
use crate::paths::method::objects::some_object;
use crate::paths::method::shape::Choice;
use crate::paths::method::state::State;
use crate::paths::method::witness::Witness;

/// The instances behind inputs, by input and class. They lie beneath the paths, so that a
/// constructor or an initialiser runs once, and is no part of any.
#[derive(Default)]
pub(super) struct Instances {
    all: FxHashMap<(usize, ClassId), Ref>,
    /// The steps of the initialisers.
    pub steps: u64,
}

/// What the heap of one run has in it.
#[derive(Default)]
pub(super) struct Plan {
    /// A holder comes before its fields and elements.
    inputs: Vec<usize>,
    instances: FxHashMap<usize, Ref>,
    /// The slots that keep their value, each with its name.
    pub stand_ins: FxHashMap<usize, String>,
}

/// The heap before the call.
#[derive(Default)]
pub struct Built {
    /// Of every input that exists.
    pub values: IndexMap<usize, Value>,
    /// The input at each address.
    pub slots: FxHashMap<usize, usize>,
}

/// What an input is until it is decided. That is its first choice, unless that would take an object.
pub(super) fn placeholder(input: &Input) -> Choice {
    match input.form {
        Form::OneOf(_) => Choice::Constant(0),
        Form::Object(_) => Choice::Null,
        _ => Choice::New,
    }
}

impl Instances {
    /// Makes the instances of a witness, and adds their fields to the inputs.
    pub fn plan(&mut self, vm: &mut Vm, state: &mut State, witness: &Witness) -> Plan {
        let program = vm.program;
        let is_argument = |&it: &usize| matches!(state.inputs[it].place, Place::Value(_));
        let (inputs, slots): (_, Vec<_>) = state.roots.iter().copied().partition(is_argument);
        let mut plan = Plan {
            inputs,
            instances: FxHashMap::default(),
            stand_ins: state.stand_ins.iter().cloned().collect(),
        };
        for (holder, classes) in witness.shape.objects() {
            let Some(fit) = state.inputs[holder].form.fit() else {
                continue;
            };
            if let Some(element) = fit.element(program) {
                let elements = 0..witness.length(holder);
                (plan.inputs)
                    .extend(elements.map(|at| state.inputs.element(vm, holder, at, element)));
                continue;
            }
            let mut kept = Vec::new();
            for field in program.layout_of(classes[0]) {
                if state.fixed_at(Place::Field(holder, field.id)).is_none() {
                    match state.inputs.field(vm, holder, field) {
                        Some(input) => plan.inputs.push(input),
                        None => kept.push(field),
                    }
                }
            }
            let is_own = program.class(classes[0]).is_on_class_path();
            let constructs = !is_own || (!kept.is_empty() && !state.inputs.heaps.is_proof());
            if let Some(instance) = self.instance(vm, holder, classes[0], constructs) {
                plan.instances.insert(holder, instance);
                let name = |field| state.inputs.field_name(program, holder, field);
                let kept = kept.into_iter().filter(|_| is_own);
                (plan.stand_ins).extend(kept.map(|it| (instance.field(it.offset), name(it))));
            }
        }
        plan.inputs.extend(slots);
        plan
    }

    /// Only a field that is no input needs a constructor.
    fn instance(
        &mut self,
        vm: &mut Vm,
        input: usize,
        class: ClassId,
        constructs: bool,
    ) -> Option<Ref> {
        if let Some(&known) = self.all.get(&(input, class)) {
            return Some(known);
        }
        self.steps += vm.initialise_beneath(class);
        let constructed = constructs.then(|| some_object(vm, class)?.as_object());
        let instance = constructed.flatten().or_else(|| {
            vm.begin_path();
            vm.allocate(class, vm.program.class(class).layout.len())
                .ok()
        })?;
        self.all.insert((input, class), instance);
        Some(instance)
    }
}

impl Plan {
    /// Puts every input in its place, among `arguments` or on the heap. New variables join the
    /// witness, and their terms join `declared`.
    pub fn build(
        &self,
        vm: &mut Vm,
        (state, longest): (&State, usize),
        (witness, declared): (&mut Witness, &mut Vec<TermId>),
        arguments: &mut [Value],
    ) -> Run<Built> {
        let (program, shape, mut built) = (vm.program, witness.shape.clone(), Built::default());
        let mut value = |it| witness.value(it, &mut vm.terms, declared);
        let variables = |&at: &usize| state.inputs[at].variables(program, at, longest).into_iter();
        let parts = (self.inputs.iter()).map(|it| Vec::from_iter(variables(it).map(&mut value)));
        for (&at, parts) in self.inputs.iter().zip(Vec::from_iter(parts)) {
            let (input, decision) = (&state.inputs[at], shape.get(at));
            let value = match (
                decision.map_or(placeholder(input), |it| it.choice),
                &input.form,
            ) {
                (Choice::Constant(constant), Form::OneOf(all)) => all[constant].1,
                (Choice::Given(position), _) => state.values[position],
                (Choice::New, form) => self.new_value(vm, at, form, &parts)?,
                _ => Value::NULL,
            };
            built.values.insert(at, value);
        }
        for (at, decision) in shape.decisions() {
            // A class that was settled later may lack the field.
            if let Choice::Same(other) = decision.choice
                && let Some(&value) = built.values.get(&other)
                && let Some(own) = built.values.get_mut(&at)
            {
                *own = value;
            }
        }
        let address = |values: &IndexMap<usize, Value>, place| {
            let holder = |input| values.get(&input).and_then(|it: &Value| it.as_object());
            match place {
                Place::Value(_) => None,
                Place::Slot(address) => Some(address),
                Place::Field(input, field) => {
                    Some(holder(input)?.field(program.field(field).offset))
                }
                Place::Element(input, at) => Some(holder(input)?.element(at)),
            }
        };
        for (&at, &value) in &built.values {
            let place = state.inputs[at].place;
            if let Place::Value(position) = place {
                arguments[position] = value;
            } else if let Some(address) = address(&built.values, place) {
                vm.heap.set(address, value);
                built.slots.insert(address, at);
            }
        }
        for &(place, value) in &state.fixed {
            if let Some(address) = address(&built.values, place) {
                vm.heap.set(address, value);
            }
        }
        Ok(built)
    }

    fn new_value(&self, vm: &mut Vm, input: usize, form: &Form, variables: &[Value]) -> Run<Value> {
        Ok(match form {
            Form::Boxed(ty) => vm.boxed(*ty, variables[0])?,
            Form::Text => vm.new_string(&variables[1..], variables[0])?.into(),
            Form::Array(class, _) => {
                let elements = &variables[1..][..variables[0].bits as usize];
                vm.array_of(*class, elements, variables[0])?.into()
            }
            Form::Object(fit) if fit.element(vm.program).is_some() => {
                vm.new_array(fit.declared, variables[0])?.into()
            }
            Form::Object(_) => {
                let instance = *self
                    .instances
                    .get(&input)
                    .ok_or_else(|| Reason::HeapLimit.stop(""))?;
                // There is no object of a class whose initialiser fails.
                vm.initialise(vm.heap.class_of(instance))?;
                instance.into()
            }
            Form::Number(_) | Form::OneOf(_) => variables[0],
        })
    }
}
