//! Compares the code of a method in two versions, as text.

use std::fmt::Write;

use itertools::Itertools;
use program::{Constant, DynamicSite, Handle, Insn, MethodId, MethodRef, Operand, Program, Reg};
use similar::{Algorithm, DiffTag, capture_diff_slices};

/// Deeper lambdas are taken for damage.
const MAX_NESTING: usize = 32;

/// An instruction of a method.
pub type Place = (MethodId, u32);

/// A compiler numbers these through the whole class, so each counts as a part of its host.
pub fn is_lambda(program: &Program, method: MethodId) -> bool {
    let method = program.method(method);
    method.flags.is_synthetic() && method.name.starts_with("lambda$")
}

fn lambda_of(program: &Program, insn: &Insn) -> Option<MethodId> {
    let Insn::InvokeDynamic { site, .. } = insn else {
        return None;
    };
    let Handle::Method(_, target) = site.lambda_target()? else {
        return None;
    };
    (program.resolve_method(target).ok()).filter(|&it| is_lambda(program, it))
}

/// Equal only for code that does the same, given that what it names does.
pub fn text(program: &Program, method: MethodId) -> String {
    text_within(program, method, 0)
}

fn text_within(program: &Program, id: MethodId, depth: usize) -> String {
    let flags = program.method(id).flags;
    let mut text = format!("{:?}", (flags.is_static(), flags.is_synchronized()));
    let code = match program.code(id) {
        Ok(Some(code)) if depth < MAX_NESTING => code,
        Ok(None) => return text,
        // Such code equals no other.
        _ => return format!("{program:p}"),
    };
    for insn in &code.insns {
        let operation = operation_within(program, insn, depth);
        let (registers, targets) = (registers(insn), insn.targets());
        _ = write!(text, "\n{operation} {registers:?} {targets:?}");
    }
    for it in &code.handlers {
        let class = it.catches.as_ref().map(|it| &it.name);
        _ = write!(text, "\n{:?}", (&it.range, it.target, class, code.locals));
    }
    text
}

/// What an instruction does, whichever registers it uses. That of a lambda holds its code.
pub fn operation(program: &Program, insn: &Insn) -> String {
    operation_within(program, insn, 0)
}

fn operation_within(program: &Program, insn: &Insn, depth: usize) -> String {
    let body = lambda_of(program, insn).map(|it| text_within(program, it, depth + 1));
    bare_operation(program, insn) + &body.unwrap_or_default()
}

fn bare_operation(program: &Program, insn: &Insn) -> String {
    let constant_of = |operand: &Operand| match operand {
        Operand::Const(bits) => Some(*bits),
        Operand::Reg(_) => None,
    };
    let spelled = match insn {
        Insn::Move { src, .. } => format!("{:?}", constant_of(src)),
        Insn::Load { constant: it, .. } => constant(it),
        Insn::Unary { op, sort, .. } => format!("{op:?} {sort:?}"),
        Insn::Binary { op, sort, b, .. } => format!("{op:?} {sort:?} {:?}", constant_of(b)),
        Insn::If { test, b, .. } => format!("{test:?} {:?}", constant_of(b)),
        Insn::Switch { table, .. } => format!("{:?}", table.cases),
        Insn::GetField { field, .. }
        | Insn::PutField { field, .. }
        | Insn::GetStatic { field, .. }
        | Insn::PutStatic { field, .. } => {
            let owner = (program.resolve_field(field).ok())
                .map(|it| &program.class(program.field(it).class).name);
            format!("{owner:?}.{} {}", field.name, field.descriptor)
        }
        Insn::ArrayLoad { element, .. } | Insn::ArrayStore { element, .. } => {
            format!("{element:?}")
        }
        Insn::New { class, .. }
        | Insn::CheckCast { class, .. }
        | Insn::InstanceOf { class, .. } => class.name.clone(),
        Insn::NewArray {
            class, dimensions, ..
        } => format!("{} {dimensions}", class.name),
        Insn::Invoke { kind, method, .. } => format!("{kind:?} {}", member(method)),
        Insn::InvokeDynamic { site: it, .. } => site(it, lambda_of(program, insn).is_some()),
        Insn::Monitor { enter, .. } => enter.to_string(),
        Insn::Goto { .. }
        | Insn::Jsr { .. }
        | Insn::Ret { .. }
        | Insn::Return { .. }
        | Insn::Throw { .. }
        | Insn::ArrayLength { .. } => String::new(),
    };
    format!("{:?} {spelled}", std::mem::discriminant(insn))
}

fn member(it: &MethodRef) -> String {
    format!("{}.{}{}", it.class.name, it.name, it.descriptor)
}

fn site(site: &DynamicSite, is_lambda: bool) -> String {
    let argument = |(at, it)| match it {
        &Constant::Handle(_) if is_lambda && at == 1 => String::new(),
        it => constant(it),
    };
    let arguments = site.arguments.iter().enumerate().map(argument).join(" ");
    let (bootstrap, name, descriptor) = (member(&site.bootstrap), &site.name, &site.descriptor);
    format!("{bootstrap} {name}{descriptor} {arguments}")
}

pub fn constant(value: &Constant) -> String {
    match value {
        Constant::Number(sort, bits) => format!("{sort:?} {bits}"),
        Constant::String(units) => format!("{units:?}"),
        Constant::Class(class) => format!("class {}", class.name),
        Constant::MethodType(descriptor) => format!("type {descriptor}"),
        Constant::Handle(handle) => match &**handle {
            Handle::Field(it) => format!("field {}.{}{}", it.class.name, it.name, it.descriptor),
            Handle::Method(kind, it) => format!("{kind:?} {}", member(it)),
            Handle::Constructor(it) => member(it),
        },
        Constant::Dynamic(it) => site(it, false),
    }
}

fn registers(insn: &Insn) -> Vec<Option<Reg>> {
    let read = match *insn {
        Insn::Move { src, .. } => vec![src.register()],
        Insn::Binary { a, b, .. } | Insn::If { a, b, .. } => vec![Some(a), b.register()],
        Insn::Return { value } => vec![value],
        Insn::Unary { a: it, .. }
        | Insn::Switch { key: it, .. }
        | Insn::Jsr { dst: it, .. }
        | Insn::Ret { address: it }
        | Insn::Throw { exception: it }
        | Insn::GetField { object: it, .. }
        | Insn::PutStatic { value: it, .. }
        | Insn::ArrayLength { array: it, .. }
        | Insn::NewArray { lengths: it, .. }
        | Insn::CheckCast { object: it, .. }
        | Insn::InstanceOf { object: it, .. }
        | Insn::Invoke { args: it, .. }
        | Insn::InvokeDynamic { args: it, .. }
        | Insn::Monitor { object: it, .. } => vec![Some(it)],
        Insn::PutField { object, value, .. } => vec![Some(object), Some(value)],
        Insn::ArrayLoad { array, index, .. } => vec![Some(array), Some(index)],
        Insn::ArrayStore {
            array,
            index,
            value,
            ..
        } => vec![Some(array), Some(index), Some(value)],
        Insn::Load { .. } | Insn::Goto { .. } | Insn::GetStatic { .. } | Insn::New { .. } => vec![],
    };
    read.into_iter().chain([insn.dst()]).collect()
}

/// The instructions of a method, each lambda's after the one that makes it.
fn places(program: &Program, method: MethodId, depth: usize, all: &mut Vec<Place>) {
    for (at, insn) in (0..).zip(program.insns(method)) {
        all.push((method, at));
        if let Some(lambda) = lambda_of(program, insn).filter(|_| depth < MAX_NESTING) {
            places(program, lambda, depth + 1, all);
        }
    }
}

/// The first changed instruction on each changed line of a method. Where code is gone, it is the
/// one that follows.
pub fn changed_lines(
    (program, method): (&Program, MethodId),
    other: Option<(&Program, MethodId)>,
) -> Vec<Place> {
    let locals = |(program, it): (&Program, _)| program.code(it).ok().flatten().map(|it| it.locals);
    // One more variable renumbers all that follow it.
    let has_same_registers = other.is_some_and(|it| locals(it) == locals((program, method)));
    let listing = |(program, method): (&Program, MethodId)| {
        let mut all = Vec::new();
        places(program, method, 0, &mut all);
        let line = |&(method, at): &Place| {
            let insn = &program.insns(method)[at as usize];
            let registers = has_same_registers.then(|| registers(insn));
            (bare_operation(program, insn), registers)
        };
        (Vec::from_iter(all.iter().map(line)), all)
    };
    let (own, places) = listing((program, method));
    let others = other.map(|it| listing(it).0).unwrap_or_default();
    let edits = capture_diff_slices(Algorithm::Myers, &others, &own);
    let edits = edits.iter().filter(|it| it.tag() != DiffTag::Equal);
    let ranges = edits.map(|it| it.new_range());
    let changed = ranges.flat_map(|it| it.start..it.end.max(it.start + 1));
    let mut changed = Vec::from_iter(changed.filter_map(|at| places.get(at).or(places.last())));
    // Only jumps, handlers or modifiers differ, which may matter anywhere.
    if changed.is_empty() {
        changed.extend(&places);
    }
    let lines = changed.into_iter().copied();
    (lines.unique_by(|&(method, at)| (method, program.line(method, at)))).collect()
}
