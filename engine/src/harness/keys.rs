//! The keys with which a stubbing answers just the calls that the code makes.

use program::Type;
use sjvm::Value;

use super::case::{Arg, Case, Step};
use super::observe::Expected;
use super::runner::Runner;
use crate::catalog::{Action, InvokableId, Literal, TypeId};

/// A longer text, such as a query, would only repeat the code under test.
const MAX_TEXT: usize = 60;

#[derive(Clone, PartialEq)]
pub enum Key {
    /// Null stands for any argument.
    Written(Arg),
    /// A constant or a class literal, which takes a step.
    Loaded(InvokableId),
}

impl Key {
    pub const ANY: Self = Self::Written(Arg::Null);

    /// The argument for a step at `*at`, which moves past any step that this adds.
    pub fn into_arg(self, case: &mut Case, at: &mut usize) -> Arg {
        match self {
            Self::Written(arg) => arg,
            Self::Loaded(call) => {
                let args = Default::default();
                case.insert(*at, Step { call, args });
                *at += 1;
                Arg::Result(*at - 1)
            }
        }
    }
}

/// For a stubbing at `at`, the keys that equal a call's arguments in the runner's run of the case.
pub fn of_call(
    runner: &mut Runner,
    (case, at): (&Case, usize),
    stubbing: InvokableId,
    arguments: &[Value],
) -> Vec<Key> {
    let invokable = runner.catalog.invokable(stubbing);
    let program = runner.vm.program;
    let is_varargs = (invokable.stubbing())
        .is_some_and(|it| program.mocked_method(it.method).flags.is_varargs());
    let types = invokable.parameters[1..].iter().map(|it| it.ty);
    let key = |(ty, &value)| key(runner, (case, at), ty, value).filter(|_| !is_varargs);
    types
        .zip(arguments)
        .map(key)
        .map(|it| it.unwrap_or(Key::ANY))
        .collect()
}

fn key(runner: &mut Runner, (case, at): (&Case, usize), ty: TypeId, value: Value) -> Option<Key> {
    let (catalog, vm) = (runner.catalog, &mut runner.vm);
    let takes = |literal| catalog.ty(ty).literals.contains(&literal);
    let object = match Expected::scalar(vm, value, &Type::object())? {
        Ok(Expected::Boxed(primitive, bits)) if takes(Literal::Boxed(primitive)) => {
            return Some(Key::Written(Arg::Boxed(primitive, bits)));
        }
        Ok(_) => return None,
        Err(object) => object,
    };
    if vm.is_string(object) {
        let chars = vm.string_chars(object).ok()?;
        let is_plain = chars.len() <= MAX_TEXT && chars.iter().all(|it| it.is_concrete());
        let is_plain = is_plain && !vm.mentions_folder(value);
        let text = Arg::Text(chars.iter().map(|it| it.bits as u16).collect());
        return (is_plain && takes(Literal::Text)).then_some(Key::Written(text));
    }
    let is_loaded_by = |call: &InvokableId| match catalog.invokable(*call).action {
        Action::ClassLiteral(class) => vm.mirrored(object) == Some(class),
        Action::Load(field) => {
            let field = vm.program.field(field);
            let holds_it = |statics: sjvm::Ref| vm.heap.get(statics.field(field.offset)) == value;
            field.flags.is_enum() && vm.statics_of(field.class).is_some_and(holds_it)
        }
        _ => false,
    };
    let loaded = catalog.ty(ty).producers.iter().copied().find(is_loaded_by);
    let gives_it = |&step: &usize| {
        runner.executed()[step].result == value
            && case.invokable(catalog, step).action != Action::NewArray
            && case
                .result_type(catalog, step)
                .is_some_and(|it| catalog.fits(it, ty))
    };
    let earlier = (0..at.min(runner.executed().len())).find(gives_it);
    (loaded.map(Key::Loaded)).or(earlier.map(|it| Key::Written(Arg::Result(it))))
}
