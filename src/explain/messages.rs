//! Finds the code that only makes a message. How a number prints should not split a method's paths.

use engine::paths::statics::called_from;
use program::{Code, Insn, MethodId, MethodRef, Program, STRING, unboxed};
use sjvm::{Moment, Probe, WatchPlan};
use solver::BinaryOp;

const PRINT_STREAM: &str = "java/io/PrintStream";

/// Watches the calls of a method, and the messages that it may make.
pub fn plan(program: &Program, method: MethodId) -> WatchPlan {
    let mut plan = WatchPlan::default();
    let mut add = |method, at: usize, moment, probe| {
        let probes = &mut plan.methods.entry(method).or_default().probes;
        probes.entry((at as u32, moment)).or_default().push(probe);
    };
    add(method, 0, Moment::Entry, Probe::Arrive);
    for method in called_from(program, method) {
        let Ok(Some(code)) = program.code(method) else {
            continue;
        };
        for start in 0..code.insns.len() {
            if let Some((end, moment)) = message(program, code, start) {
                add(method, start, Moment::Before, Probe::BeginMessage);
                add(method, end, moment, Probe::EndMessage);
            }
        }
    }
    plan
}

/// Where `throw new ...` or `System.out.print...` ends, if it starts here and only formats values.
fn message(program: &Program, code: &Code, start: usize) -> Option<(usize, Moment)> {
    let is_throwable = |name: &str| {
        program
            .load(name)
            .is_ok_and(|it| program.extends(it, "java/lang/Throwable"))
    };
    match &code.insns[start] {
        Insn::New { class, .. } if is_throwable(&class.name) => {}
        Insn::GetStatic { field, .. } if field.class.name == "java/lang/System" => {}
        _ => return None,
    }
    let formats = |method: &MethodRef| match (&*method.class.name, &*method.name) {
        ("java/lang/StringBuilder", "<init>" | "append" | "toString") => true,
        (STRING, "valueOf" | "format" | "formatted" | "concat") => true,
        ("java/util/Arrays", "toString") | ("java/lang/Math", "abs" | "min" | "max") => true,
        (class, "valueOf" | "toString") => {
            unboxed(class).is_some() && !method.descriptor.starts_with("(L")
        }
        (class, name) => name == "<init>" && is_throwable(class),
    };
    for (at, insn) in code.insns.iter().enumerate().skip(start + 1) {
        let is_formatting = match insn {
            Insn::Throw { .. } => return Some((at, Moment::Before)),
            Insn::Invoke { method, .. } if method.class.name == PRINT_STREAM => {
                return Some((at, Moment::After));
            }
            Insn::Invoke { method, .. } => formats(method),
            Insn::InvokeDynamic { site, .. } => site.name.starts_with("makeConcat"),
            Insn::Binary { op, .. } => !matches!(op, BinaryOp::Div | BinaryOp::Rem),
            Insn::ArrayStore { element, .. } => element.is_none(),
            Insn::If { target, .. } | Insn::Goto { target } => *target as usize > at,
            Insn::Move { .. }
            | Insn::Load { .. }
            | Insn::Unary { .. }
            | Insn::GetField { .. }
            | Insn::GetStatic { .. }
            | Insn::ArrayLength { .. }
            | Insn::New { .. }
            | Insn::NewArray { .. } => true,
            _ => false,
        };
        // A local variable would carry the text on into the rest of the method.
        let is_call =
            matches!(insn, Insn::Invoke { method, .. } if method.descriptor.ends_with('V'));
        if !is_formatting || (!is_call && insn.dst().is_some_and(|it| it < code.locals)) {
            return None;
        }
    }
    None
}
