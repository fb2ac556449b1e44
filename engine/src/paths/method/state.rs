//! The receiver, arguments and fields that a method is called with, and which of them are inputs.

use program::{ClassId, Field, Kind, MethodId, Program};
use sjvm::{Formula, Ref, Value, Vm};
use solver::Relation;

use super::classes::Heaps;
use super::inputs::{Inputs, Place, RECEIVER};
use crate::conditions::{Scope, Time};

/// The receiver or a parameter.
pub struct Argument {
    /// `None` for the receiver.
    pub parameter: Option<usize>,
    pub class: ClassId,
    /// Without one, it becomes an input.
    pub value: Option<Value>,
    name: String,
    is_nullable: bool,
}

#[derive(Clone)]
pub struct State {
    /// The receiver, if there is one, and the arguments. Inputs replace some.
    pub values: Vec<Value>,
    pub inputs: Inputs,
    /// The inputs that no other holds.
    pub(super) roots: Vec<usize>,
    /// The slots that keep their value though the user chose none, each with its name.
    pub(super) stand_ins: Vec<(usize, String)>,
    /// The fields that `--fix` gave a value.
    pub(super) fixed: Vec<(Place, Value)>,
    pub(super) fixed_objects: Vec<Ref>,
    pub is_from_run: bool,
}

impl Argument {
    pub fn all(
        program: &Program,
        method: MethodId,
        precondition: &[Formula],
    ) -> Result<Vec<Self>, String> {
        let forbids_null = |position: usize| {
            precondition.iter().any(|it| {
                matches!(it, Formula::Compare(Relation::Ne, Kind::Reference, both)
                    if matches!(**both, [Formula::Argument(at), Formula::Constant(0)]
                        | [Formula::Constant(0), Formula::Argument(at)] if at == position))
            })
        };
        let new = |parameter: Option<usize>, name, class| Self {
            parameter,
            class,
            value: None,
            name,
            is_nullable: parameter.is_some_and(|it| !forbids_null(it)),
        };
        let declared = program.method(method);
        let has_receiver = !declared.flags.is_static() && !declared.is_constructor();
        let mut all =
            Vec::from_iter(has_receiver.then(|| new(None, RECEIVER.into(), declared.class)));
        let parameters = Scope::new(program, method, Time::BeforeCall).parameters;
        for (at, (name, ty)) in parameters.into_iter().enumerate() {
            let class = program.load_type(&ty).map_err(|it| it.to_string())?;
            all.push(new(Some(at), name, class));
        }
        Ok(all)
    }
}

impl State {
    /// The arguments that have no value are inputs, and so is all that they lead to.
    pub fn new(vm: &mut Vm, arguments: Vec<Argument>, mut inputs: Inputs) -> Result<Self, String> {
        inputs.names = arguments.iter().map(|it| it.name.clone()).collect();
        let mut state = Self {
            values: Vec::from_iter(arguments.iter().map(|it| it.value.unwrap_or_default())),
            inputs,
            roots: Vec::new(),
            stand_ins: Vec::new(),
            fixed: Vec::new(),
            fixed_objects: Vec::new(),
            is_from_run: false,
        };
        let open = arguments.into_iter().enumerate();
        for (
            at,
            Argument {
                parameter,
                class,
                name,
                is_nullable,
                ..
            },
        ) in open.filter(|it| it.1.value.is_none())
        {
            let form = match parameter {
                Some(_) => state.inputs.form(vm, class),
                None => state.inputs.receiver_form(vm),
            };
            if !is_nullable && form.classes().is_some_and(<[_]>::is_empty) {
                let declared = state.inputs.class_name(vm.program, class);
                return Err(format!(
                    "cannot make a {declared} for {name}; use --setup or --from"
                ));
            }
            let ty = state.inputs.argument_type(vm.program, parameter);
            let input = state
                .inputs
                .add(name, Place::Value(at), (form, ty), is_nullable);
            state.roots.push(input);
        }
        Ok(state)
    }

    /// The state in which every argument is an input.
    pub(crate) fn open(
        vm: &mut Vm,
        method: MethodId,
        precondition: &[Formula],
        heaps: Heaps,
    ) -> Option<Self> {
        let class = vm.program.method(method).class;
        vm.initialise_beneath(class);
        vm.statics_of(class)?;
        let arguments = Argument::all(vm.program, method, precondition).ok()?;
        let inputs = Inputs::new(heaps, method, |program, _, it| {
            program.class(it).java_name()
        });
        Self::new(vm, arguments, inputs).ok()
    }

    /// Whether a place that no input holds is an input itself.
    pub(crate) fn is_root(&self, place: Place) -> bool {
        self.roots.iter().any(|&it| self.inputs[it].place == place)
    }

    pub(super) fn fixed_at(&self, place: Place) -> Option<Value> {
        self.fixed.iter().rfind(|it| it.0 == place).map(|it| it.1)
    }

    /// Whether an input leads to a fixed field. It is then no alias, or that field would be another.
    pub(super) fn leads_to_fixed(&self, input: usize) -> bool {
        let holders = |place: Place| {
            std::iter::successors(place.holder(), |&it| self.inputs[it].place.holder())
        };
        self.fixed
            .iter()
            .flat_map(|it| holders(it.0))
            .any(|it| it == input)
    }

    /// Makes a static field an input, or else notes that it stands for all its values.
    pub fn open_static(&mut self, vm: &mut Vm, holder: Ref, field: &Field, name: String) {
        let place = Place::Slot(holder.field(field.offset));
        if self.open_field(vm, place, field, &name).is_none() {
            self.stand_ins.push((holder.field(field.offset), name));
        }
    }

    /// Makes a field an input, if it can be one.
    pub fn open_field(
        &mut self,
        vm: &mut Vm,
        place: Place,
        field: &Field,
        name: &str,
    ) -> Option<()> {
        self.close(place);
        match place {
            Place::Slot(address) => {
                let is_constructed = vm.heap.get(address).bits != 0;
                let input =
                    (self.inputs).add_field(vm, place, field, name.into(), is_constructed)?;
                self.roots.push(input);
            }
            _ => _ = self.inputs.field(vm, place.holder()?, field)?,
        }
        Some(())
    }

    pub fn fix(&mut self, vm: &mut Vm, place: Place, field: &Field, value: Value) {
        self.close(place);
        self.fixed.push((place, value));
        (self.fixed_objects).extend(value.as_object().filter(|_| field.is_reference()));
        // A later option may name a field of this value.
        if let Place::Slot(address) = place {
            vm.heap.set(address, value);
        }
    }

    /// The input that a parameter or a chain of fields is, if it is one that points to objects.
    pub fn object_input(&mut self, vm: &mut Vm, variable: &Formula) -> Option<usize> {
        let has_receiver = self.inputs.names.first().is_some_and(|it| it == RECEIVER);
        let place = match variable {
            Formula::This => Place::Value(0),
            Formula::Argument(at) => Place::Value(at + usize::from(has_receiver)),
            Formula::Field(None, field) => {
                let field = vm.program.field(*field);
                Place::Slot(vm.statics_of(field.class)?.field(field.offset))
            }
            Formula::Field(Some(holder), field) => {
                let (holder, field) = (self.object_input(vm, holder)?, vm.program.field(*field));
                self.inputs.field(vm, holder, field)?;
                Place::Field(holder, field.id)
            }
            _ => return None,
        };
        let is_open =
            self.fixed_at(place).is_none() && (place.holder().is_some() || self.is_root(place));
        (self.inputs.at(place)).filter(|&it| is_open && self.inputs[it].form.fit().is_some())
    }

    fn close(&mut self, place: Place) {
        self.roots.retain(|&it| self.inputs[it].place != place);
        self.stand_ins.retain(|it| Place::Slot(it.0) != place);
        self.fixed.retain(|it| it.0 != place);
    }
}
