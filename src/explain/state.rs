//! The receiver, arguments and fields that a method is called with, and which of them are inputs.

use engine::conditions::{Scope, Time};
use engine::harness::steering::call_of;
use engine::paths::statics;
use indexmap::IndexSet;
use program::{ClassId, Field, Method};
use sjvm::{Call, Formula, Ref, Value, Vm};

use super::driver::{generously, why_stopped};
use super::inputs::{Form, Input, Place};
use super::objects::{is_never_null, some_object};
use super::request::{MethodRequest, imports};

#[derive(Default)]
pub struct State {
    /// The receiver, if there is one, and the arguments. Inputs replace some.
    pub values: Vec<Value>,
    pub names: Vec<String>,
    pub inputs: Vec<Input>,
    /// What has one value though the user chose none, and what a summary says if a path reads it.
    pub stand_ins: Vec<(Place, String)>,
    /// The fields that `--fix` gave a value.
    pub fixed: Vec<Place>,
    pub is_from_run: bool,
}

impl State {
    /// Everything is an input that can be one, unless the user set it up or fixed it.
    pub fn built(vm: &mut Vm, asked: &MethodRequest) -> Result<Self, String> {
        Self::new(vm, asked, None)
    }

    /// The objects of a real call, with its numbers, strings and enum constants as inputs.
    pub fn of_run(vm: &mut Vm, asked: &MethodRequest, values: &[Value]) -> Result<Self, String> {
        Self::new(vm, asked, Some(values))
    }

    fn new(vm: &mut Vm, asked: &MethodRequest, real: Option<&[Value]>) -> Result<Self, String> {
        let (program, method) = (vm.program, vm.program.method(asked.method));
        let has_receiver = !method.flags.is_static() && !method.is_constructor();
        let mut state = Self {
            is_from_run: real.is_some(),
            ..Self::default()
        };
        generously(vm, |vm| vm.initialise(method.class)).map_err(|stop| {
            let class = program.class(method.class).java_name();
            format!("cannot initialise {class}: {}", why_stopped(vm, &stop))
        })?;
        let mut places = Vec::from_iter(has_receiver.then(|| (None, "this".into(), method.class)));
        let parameters = Scope::new(program, method.id, Time::BeforeCall).parameters;
        for (at, (name, ty)) in parameters.iter().enumerate() {
            let class = program.load_type(ty).map_err(|it| it.to_string())?;
            places.push((Some(at), name.clone(), class));
        }
        // A real constructor's call has its new object first.
        let real = real.map(|it| &it[it.len() - places.len()..]);
        let mut holders = Vec::new();
        for (at, (parameter, name, class)) in places.into_iter().enumerate() {
            let form = Form::of(vm, class);
            let is_kept = parameter.is_none() || matches!(form, None | Some(Form::Array(..)));
            let chosen = given(vm, asked, parameter)?.or(real.filter(|_| is_kept).map(|it| it[at]));
            state.values.push(chosen.unwrap_or_default());
            state.names.push(name.clone());
            if chosen.is_none() {
                let is_nullable = parameter.is_some_and(|it| !asked.forbids_null(it));
                let made = state.open(vm, asked, (at, class), form, is_nullable)?;
                holders.extend(made.map(|object| (name, object)));
            }
        }
        let is_hidden = |field: &Field| parameters.iter().any(|it| it.0 == field.name);
        for (holder, object) in holders {
            let layout = &program.class(vm.heap.class_of(object)).layout;
            for field in layout.iter().map(|&it| program.field(it)) {
                let name = match &*holder {
                    "this" if !is_hidden(field) => field.name.clone(),
                    _ => format!("{holder}.{}", field.name),
                };
                state.open_field(vm, object, field, name);
            }
        }
        if real.is_none() && asked.setups.is_empty() {
            state.open_statics(vm, method);
        }
        state.obey(vm, asked)?;
        vm.events = Default::default();
        Ok(state)
    }

    /// The variables of the method's class, and those of other classes that it names.
    fn open_statics(&mut self, vm: &mut Vm, method: &Method) {
        let program = vm.program;
        let own = program
            .fields_of(method.class)
            .filter(|it| it.flags.is_static() && !it.flags.is_final());
        let methods = statics::called_from(program, method.id);
        let named = (methods
            .iter()
            .flat_map(|&it| statics::named_by(program, it)))
        .filter(|it| {
            program.class(it.class).is_on_class_path() && !statics::is_set_once(program, it)
        });
        for id in own.chain(named).map(|it| it.id).collect::<IndexSet<_>>() {
            let field = program.field(id);
            // A path that needs the class meets the same failure.
            vm.initialise_beneath(field.class);
            if let Some(holder) = vm.statics_of(field.class) {
                self.open_field(vm, holder, field, statics::name(program, field));
            }
        }
    }

    /// Makes the receiver or an argument an input, and returns the object that this took to make.
    fn open(
        &mut self,
        vm: &mut Vm,
        asked: &MethodRequest,
        (at, class): (usize, ClassId),
        form: Option<Form>,
        is_nullable: bool,
    ) -> Result<Option<Ref>, String> {
        let (name, place) = (self.names[at].clone(), Place::Value(at));
        let mut imports = imports(vm.program, asked.method);
        let mut made = None;
        let form = match form {
            Some(form) => form,
            None => {
                let object = some_object(vm, class).and_then(Value::as_object);
                let declared = imports.class(class);
                let Some(object) = object else {
                    if !is_nullable {
                        return Err(format!(
                            "cannot make a {declared} for {name}; use --setup or --from"
                        ));
                    }
                    let detail = format!("{name} is only tried as null; use --setup or --from");
                    self.stand_ins.push((place, detail));
                    return Ok(None);
                };
                let actual = vm.program.class(vm.heap.class_of(object));
                let description = imports.class(actual.id);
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

    fn open_field(&mut self, vm: &mut Vm, holder: Ref, field: &Field, name: String) {
        let address = holder.field(field.offset);
        let is_own = vm.program.class(field.class).is_on_class_path();
        if !is_own || self.field_input(vm, address, field, &name).is_none() {
            let detail = format!("{name} keeps its first value; use --setup or --from");
            self.stand_ins.push((Place::Slot(address), detail));
        }
    }

    fn field_input(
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

    fn close(&mut self, place: Place) {
        self.inputs.retain(|it| it.place != place);
        self.stand_ins.retain(|it| it.0 != place);
    }

    /// Applies `--symbolic`, and `--fix` for fields.
    fn obey(&mut self, vm: &mut Vm, asked: &MethodRequest) -> Result<(), String> {
        for (variable, value, text) in &asked.fixed {
            if let Some((address, _)) = self.slot(vm, asked, variable, text)? {
                let value = constant(vm, value, text)?;
                vm.heap.set(address, value);
                self.fixed.push(Place::Slot(address));
                self.close(Place::Slot(address));
            }
        }
        for (variable, name) in &asked.symbolic {
            if let Some((address, field)) = self.slot(vm, asked, variable, name)? {
                self.field_input(vm, address, field, name).ok_or_else(|| {
                    format!("--symbolic {name}: only a number, boolean, string, enum or array of primitives can be symbolic")
                })?;
            }
        }
        Ok(())
    }

    /// The address of a field. `None` for a parameter.
    fn slot<'p>(
        &self,
        vm: &mut Vm<'p>,
        asked: &MethodRequest,
        variable: &Formula,
        text: &str,
    ) -> Result<Option<(usize, &'p Field)>, String> {
        let Formula::Field(object, field) = variable else {
            return Ok(None);
        };
        let field = vm.program.field(*field);
        vm.begin_path();
        let holder = match object {
            Some(object) => {
                let call = call_of(vm.program, asked.method, &self.values);
                vm.evaluate(object, &call).ok().and_then(Value::as_object)
            }
            None => vm.initialise(field.class).ok(),
        };
        let holder =
            holder.ok_or_else(|| format!("{text}: no object has this field before the call"))?;
        Ok(Some((holder.field(field.offset), field)))
    }
}

/// What `--fix` or `--setup` gives a parameter, or the receiver for `None`.
fn given(
    vm: &mut Vm,
    asked: &MethodRequest,
    parameter: Option<usize>,
) -> Result<Option<Value>, String> {
    let is_it = |it: &Formula| matches!(*it, Formula::Argument(at) if Some(at) == parameter);
    if let Some((_, value, text)) = asked.fixed.iter().rfind(|it| is_it(&it.0)) {
        return constant(vm, value, text).map(Some);
    }
    let Some(&(factory, _)) = asked.setups.iter().find(|it| it.1 == parameter) else {
        return Ok(None);
    };
    let name = &vm.program.method(factory).name;
    match generously(vm, |vm| vm.call(factory, &[])) {
        Ok(made) if made.bits == 0 => Err(format!("--setup: {name} returned null")),
        Ok(made) => Ok(Some(made)),
        Err(stop) => Err(format!(
            "--setup: {name} did not return: {}",
            why_stopped(vm, &stop)
        )),
    }
}

fn constant(vm: &mut Vm, value: &Formula, text: &str) -> Result<Value, String> {
    generously(vm, |vm| vm.evaluate(value, &Call::default()))
        .map_err(|stop| format!("--fix {text}: {}", why_stopped(vm, &stop)))
}
