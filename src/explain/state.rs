//! The state that a method is called in, as `--fix`, `--symbolic`, `--setup` and `--from` shape it.

use engine::harness::steering::call_of;
use engine::paths::method::classes::Heaps;
use engine::paths::method::inputs::{ClassName, Form, Inputs, Place};
use engine::paths::method::state::{Argument, State};
use engine::paths::method::why_ended;
use engine::paths::statics;
use itertools::Itertools;
use program::{Field, Method};
use sjvm::{Call, Formula, Limits, Stop, Value, Vm};

use super::error::{ExplainError, Result, bad_value};
use super::request::{MethodRequest, imports};
use crate::java::Expr;

/// The user's own code is no path, so it gets limits of its own.
const STEPS: u64 = 200_000_000;
const HEAP_SLOTS: usize = 32 << 20;

/// Everything is an input that can be one, unless the user set it up or fixed it. Of the `real`
/// arguments of a call, the objects stay, and the numbers, strings and enum constants are inputs.
pub fn of(
    vm: &mut Vm,
    asked: &MethodRequest,
    heaps: Heaps,
    real: Option<&[Value]>,
) -> Result<State> {
    let (program, method) = (vm.program, vm.program.method(asked.method));
    generously(vm, |vm| vm.initialise(method.class)).map_err(|stop| {
        let class = program.class(method.class).java_name();
        ExplainError::Initialiser {
            class,
            why: why_stopped(vm, &stop),
        }
    })?;
    let mut arguments = Argument::all(program, method.id, &asked.precondition.conjuncts)?;
    // A real constructor's call has its new object first.
    let real = real.map(|it| &it[it.len() - arguments.len()..]);
    for (at, argument) in arguments.iter_mut().enumerate() {
        let form = Form::of(vm, argument.class);
        let is_kept = argument.parameter.is_none() || matches!(form, None | Some(Form::Array(..)));
        let kept = real.filter(|_| is_kept).map(|it| it[at]);
        argument.value = given(vm, asked, argument.parameter)?.or(kept);
    }
    let class_name: ClassName = |program, method, class| {
        Expr::class(program.class(class)).print(&mut imports(program, method))
    };
    let mut state = State::new(vm, arguments, Inputs::new(heaps, method.id, class_name))?;
    state.is_from_run = real.is_some();
    if real.is_none() && asked.setups.is_empty() {
        open_statics(&mut state, vm, method);
    }
    obey(&mut state, vm, asked)?;
    vm.events = Default::default();
    Ok(state)
}

/// The variables of the method's class, and those of other classes that it names.
fn open_statics(state: &mut State, vm: &mut Vm, method: &Method) {
    let program = vm.program;
    let own = program.fields_of(method.class);
    let own = own.filter(|it| it.flags.is_static() && !it.flags.is_final());
    let methods = statics::called_from(program, method.id).into_iter();
    let named = methods.flat_map(|it| statics::named_by(program, it));
    let named = named.filter(|it| {
        program.class(it.class).is_on_class_path() && !statics::is_set_once(program, it)
    });
    for field in own.chain(named).unique_by(|it| it.id).collect_vec() {
        // A path that needs the class meets the same failure.
        vm.initialise_beneath(field.class);
        if let Some(holder) = vm.statics_of(field.class) {
            state.open_static(vm, holder, field, statics::name(program, field));
        }
    }
}

/// Applies `--symbolic`, and `--fix` for fields.
fn obey(state: &mut State, vm: &mut Vm, asked: &MethodRequest) -> Result<()> {
    for (variable, value, text) in &asked.fixed {
        if let Some((place, field)) = place(state, vm, asked, variable, text)? {
            let value = constant(vm, value, text)?;
            state.fix(vm, place, field, value);
        }
    }
    for (variable, name) in &asked.symbolic {
        if let Some((place, field)) = place(state, vm, asked, variable, name)? {
            let why = "a field whose type is a library's class cannot be symbolic";
            let input = state.open_field(vm, place, field, name);
            input.ok_or_else(|| bad_value("--symbolic", name, why))?;
        }
    }
    Ok(())
}

/// Where a field lies. `None` for a parameter.
fn place<'p>(
    state: &mut State,
    vm: &mut Vm<'p>,
    asked: &MethodRequest,
    variable: &Formula,
    text: &str,
) -> Result<Option<(Place, &'p Field)>> {
    let Formula::Field(object, field) = variable else {
        return Ok(None);
    };
    let field = vm.program.field(*field);
    if let Some(holder) = object.as_ref().and_then(|it| state.object_input(vm, it)) {
        return Ok(Some((Place::Field(holder, field.id), field)));
    }
    vm.begin_path();
    let holder = match object {
        Some(object) => {
            let call = call_of(vm.program, asked.method, &state.values);
            vm.evaluate(object, &call).ok().and_then(Value::as_object)
        }
        None => vm.initialise(field.class).ok(),
    };
    let holder = holder.ok_or_else(|| ExplainError::NoHolder(text.into()))?;
    Ok(Some((Place::Slot(holder.field(field.offset)), field)))
}

/// What `--fix` or `--setup` gives a parameter, or the receiver for `None`.
fn given(vm: &mut Vm, asked: &MethodRequest, parameter: Option<usize>) -> Result<Option<Value>> {
    let is_it = |it: &Formula| matches!(*it, Formula::Argument(at) if Some(at) == parameter);
    if let Some((_, value, text)) = asked.fixed.iter().rfind(|it| is_it(&it.0)) {
        return constant(vm, value, text).map(Some);
    }
    let Some(&(factory, _)) = asked.setups.iter().find(|it| it.1 == parameter) else {
        return Ok(None);
    };
    let name = vm.program.method(factory).name.clone();
    match generously(vm, |vm| vm.call(factory, &[])) {
        Ok(made) if made.bits == 0 => Err(ExplainError::NullSetup(name)),
        Ok(made) => Ok(Some(made)),
        Err(stop) => Err(ExplainError::FailedSetup {
            factory: name,
            why: why_stopped(vm, &stop),
        }),
    }
}

fn constant(vm: &mut Vm, value: &Formula, text: &str) -> Result<Value> {
    generously(vm, |vm| vm.evaluate(value, &Call::default()))
        .map_err(|stop| bad_value("--fix", text, why_stopped(vm, &stop)))
}

pub fn generously<'p, T>(vm: &mut Vm<'p>, work: impl FnOnce(&mut Vm<'p>) -> T) -> T {
    let limits = vm.settings.limits;
    vm.settings.limits = Limits {
        steps: STEPS.max(limits.steps),
        heap_slots: HEAP_SLOTS,
        ..limits
    };
    vm.begin_path();
    let result = work(vm);
    vm.settings.limits = limits;
    result
}

pub fn why_stopped(vm: &Vm, stop: &Stop) -> String {
    match stop {
        Stop::Throw(it) => format!(
            "it threw {}",
            vm.program.class(vm.heap.class_of(*it)).java_name()
        ),
        Stop::End(ending) => why_ended(ending),
        Stop::Decline => "it has no code".into(),
    }
}
