//! The receiver, arguments and fields that a method is called with, and which of them are inputs.

use program::{ClassId, Field, Kind, MethodId, Program};
use sjvm::{Formula, Ref, Value, Vm};
use solver::Relation;

use super::inputs::{Form, Input, Place};
use super::objects::is_never_null;
use crate::conditions::{Scope, Time};

/// Makes the one object that stands for all of its class.
pub type MakeObject = fn(&mut Vm, ClassId) -> Option<Value>;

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

#[derive(Default)]
pub struct State {
    /// The receiver, if there is one, and the arguments. Inputs replace some.
    pub values: Vec<Value>,
    pub names: Vec<String>,
    pub inputs: Vec<Input>,
    /// What has one value though the user chose none, and what to say if a path reads it.
    pub stand_ins: Vec<(Place, String)>,
    /// The fields that `--fix` gave a value.
    pub fixed: Vec<Place>,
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
            Vec::from_iter(has_receiver.then(|| new(None, "this".into(), declared.class)));
        let parameters = Scope::new(program, method, Time::BeforeCall).parameters;
        for (at, (name, ty)) in parameters.into_iter().enumerate() {
            let class = program.load_type(&ty).map_err(|it| it.to_string())?;
            all.push(new(Some(at), name, class));
        }
        Ok(all)
    }
}

impl State {
    /// The arguments that have no value are inputs, and so are the fields of the objects that this
    /// takes to make.
    pub fn new(
        vm: &mut Vm,
        arguments: Vec<Argument>,
        make: MakeObject,
        class_name: impl Fn(ClassId) -> String,
    ) -> Result<Self, String> {
        let (program, mut state) = (vm.program, Self::default());
        let mut holders = Vec::new();
        for argument in &arguments {
            state.values.push(argument.value.unwrap_or_default());
            state.names.push(argument.name.clone());
            if argument.value.is_none() {
                let made = state.open(vm, argument, make, &class_name)?;
                holders.extend(made.map(|object| (&argument.name, object)));
            }
        }
        for (holder, object) in holders {
            let layout = &program.class(vm.heap.class_of(object)).layout;
            for field in layout.iter().map(|&it| program.field(it)) {
                let name = match &**holder {
                    "this" if !state.names.contains(&field.name) => field.name.clone(),
                    _ => format!("{holder}.{}", field.name),
                };
                state.open_field(vm, object, field, name);
            }
        }
        Ok(state)
    }

    pub(crate) fn is_input(&self, place: Place) -> bool {
        self.inputs.iter().any(|it| it.place == place)
    }

    /// Makes the last of the values an input, and returns the object that this took to make.
    fn open(
        &mut self,
        vm: &mut Vm,
        argument: &Argument,
        make: MakeObject,
        class_name: impl Fn(ClassId) -> String,
    ) -> Result<Option<Ref>, String> {
        let (at, class, is_nullable) =
            (self.values.len() - 1, argument.class, argument.is_nullable);
        let (name, place) = (argument.name.clone(), Place::Value(at));
        let mut made = None;
        let form = match Form::of(vm, class) {
            Some(form) => form,
            None => {
                let Some(object) = make(vm, class).and_then(Value::as_object) else {
                    if !is_nullable {
                        let declared = class_name(class);
                        return Err(format!(
                            "cannot make a {declared} for {name}; use --setup or --from"
                        ));
                    }
                    let detail = format!("{name} is only tried as null; use --setup or --from");
                    self.stand_ins.push((place, detail));
                    return Ok(None);
                };
                let actual = vm.program.class(vm.heap.class_of(object));
                let description = class_name(actual.id);
                if actual.is_on_class_path() {
                    made = Some(object);
                } else {
                    let detail = format!(
                        "one new {description} stands for every {name}; use --fix, --setup or --from"
                    );
                    self.stand_ins.push((place, detail));
                }
                self.values[at] = object.into();
                Form::Object(format!("{description}{{...}}"), object.into())
            }
        };
        self.inputs.push(Input {
            name,
            place,
            is_nullable: is_nullable && !matches!(form, Form::Number(_)),
            form,
        });
        Ok(made)
    }

    /// Makes a field an input, or else notes that it stands for all its values.
    pub fn open_field(&mut self, vm: &mut Vm, holder: Ref, field: &Field, name: String) {
        let address = holder.field(field.offset);
        let is_own = vm.program.class(field.class).is_on_class_path();
        if !is_own || self.field_input(vm, address, field, &name).is_none() {
            let detail = format!("{name} keeps its first value; use --setup or --from");
            self.stand_ins.push((Place::Slot(address), detail));
        }
    }

    pub fn field_input(
        &mut self,
        vm: &mut Vm,
        address: usize,
        field: &Field,
        name: &str,
    ) -> Option<()> {
        let form = Form::of(vm, vm.program.load_type(&field.erased_type()).ok()?)?;
        let is_set_for_good = vm.heap.get(address).bits != 0 && is_never_null(vm.program, field);
        self.close(Place::Slot(address));
        self.inputs.push(Input {
            name: name.into(),
            place: Place::Slot(address),
            is_nullable: field.is_reference() && !is_set_for_good,
            form,
        });
        Some(())
    }

    pub fn close(&mut self, place: Place) {
        self.inputs.retain(|it| it.place != place);
        self.stand_ins.retain(|it| it.0 != place);
    }
}
