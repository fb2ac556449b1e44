//! What a library builds on first use and keeps in a static field.
//!
//! Backtracking would have every path build it again, and a large table would end each at a limit.
//! So the first call is made as an initialiser is, beneath the paths, as if by an earlier test.

use program::{ClassId, FieldId, Insn, Method, Operand, Program, starts_with_any};

use super::Table;
use super::once::{LAZY, has_failed, once};
use crate::machine::native::Native;
use crate::{Reason, Run, Stop, Value, Vm};

pub fn register(table: &mut Table) {
    table.recipes.insert(LAZY, first_call);
}

/// The native of a library's method that hands out such a value.
pub fn native(vm: &Vm, method: &Method) -> Option<Native> {
    let is_library = vm.program.class(method.class).is_on_class_path() && !vm.is_own(method.class);
    let is_getter = method.arguments.is_empty() && starts_with_any("()L ()[", &method.descriptor);
    (is_library && is_getter && is_lazy(vm.program, method)).then_some(build_once)
}

/// It may leave the work to an overload.
fn is_lazy(program: &Program, getter: &Method) -> bool {
    let callees = program.callees(getter.id).map(|it| program.method(it));
    let overloads = callees.filter(|it| it.class == getter.class && it.name == getter.name);
    let result = &getter.descriptor["()".len()..];
    (overloads.chain([getter])).any(|it| fills_static(program, it, getter.class, result))
}

/// Whether a method reads a static field of its class and type, tests for null, and then writes it.
fn fills_static(program: &Program, method: &Method, class: ClassId, descriptor: &str) -> bool {
    let (mut read, mut is_tested) = (Vec::<FieldId>::new(), false);
    program.insns(method.id).iter().any(|insn| {
        let own = |field: &program::FieldRef| {
            let field = (field.descriptor == descriptor).then(|| program.resolve_field(field))?;
            field.ok().filter(|&it| program.field(it).class == class)
        };
        match insn {
            Insn::GetStatic { field, .. } => read.extend(own(field)),
            Insn::If {
                b: Operand::Const(0),
                ..
            } => is_tested |= !read.is_empty(),
            Insn::PutStatic { field, .. } => {
                return is_tested && own(field).is_some_and(|it| read.contains(&it));
            }
            _ => {}
        }
        false
    })
}

/// Where that call could not finish, the path's own still may, as after a test has set the field.
fn build_once(vm: &mut Vm, _: &[Value]) -> Run<Value> {
    if vm.initialising == 0 {
        let method = vm.running();
        let key = [
            &vm.program.class(method.class).name,
            &method.name,
            &method.descriptor,
        ];
        let key = key.map(String::as_str).join(".");
        if !has_failed(vm, LAZY, &key) {
            once(vm, LAZY, &key)?;
        }
    }
    Err(Stop::Decline)
}

fn first_call(vm: &mut Vm, key: &str) -> Run<Value> {
    let parts: Vec<&str> = key.splitn(3, '.').collect();
    match vm.call(vm.program.method_named(parts[0], parts[1], parts[2])?, &[]) {
        // With an unstable value in the field, every later test for null would be a decision.
        Ok(value) if !value.is_unstable() => Ok(Value::NULL),
        Err(ended @ Stop::End(_)) => Err(ended),
        _ => Err(Reason::FailedInitialiser.stop(parts[0].replace('/', "."))),
    }
}
