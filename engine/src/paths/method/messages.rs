//! Finds the code that only makes a message. How a number prints should not split a method's paths.

use indexmap::IndexSet;
use program::{Code, Insn, MethodId, MethodRef, Program, STRING, unboxed};
use sjvm::{Moment, Probe, WatchPlan};
use solver::BinaryOp;

use crate::paths::statics::called_from;

const PRINT_STREAM: &str = "java/io/PrintStream";

/// Watches the messages that calls of these methods may make.
pub fn watch(program: &Program, methods: impl IntoIterator<Item = MethodId>, plan: &mut WatchPlan) {
    let called = methods.into_iter().flat_map(|it| called_from(program, it));
    for method in called.collect::<IndexSet<_>>() {
        let Ok(Some(code)) = program.code(method) else {
            continue;
        };
        for start in 0..code.insns.len() as u32 {
            let Some((end, moment)) = message(program, code, start as usize) else {
                continue;
            };
            let probes = &mut plan.methods.entry(method).or_default().probes;
            // The end of a message forgets what would reach such a probe's outcome.
            let aims = |it: &Probe| {
                matches!(
                    it,
                    Probe::Gap { .. } | Probe::Overflow { .. } | Probe::Fails { .. }
                )
            };
            let inside = (start..=end).filter_map(|at| probes.get(&(at, Moment::Before)));
            if !inside.flatten().any(aims) {
                (probes.entry((start, Moment::Before)).or_default()).push(Probe::BeginMessage);
                (probes.entry((end, moment)).or_default()).push(Probe::EndMessage);
            }
        }
    }
}

/// Where `throw new ...` or `System.out.print...` ends, if it starts here and only formats values.
fn message(program: &Program, code: &Code, start: usize) -> Option<(u32, Moment)> {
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
    let prints = |method: &MethodRef| {
        method.class.name == PRINT_STREAM
            && (method.name.starts_with("print") || method.name == "format")
    };
    let formats = |method: &MethodRef| match (&*method.class.name, &*method.name) {
        ("java/lang/StringBuilder", "<init>" | "append" | "toString") => true,
        (STRING, "valueOf" | "format" | "formatted" | "concat") => true,
        ("java/util/Arrays", "toString") | ("java/lang/Math", "abs" | "min" | "max") => true,
        (class, "valueOf" | "toString") => {
            unboxed(class).is_some() && !method.descriptor.starts_with("(L")
        }
        (class, name) => name == "<init>" && is_throwable(class),
    };
    for (at, insn) in (0..).zip(&code.insns).skip(start + 1) {
        let is_formatting = match insn {
            Insn::Throw { .. } => return Some((at, Moment::Before)),
            Insn::Invoke { method, .. } if prints(method) => {
                return Some((at, Moment::After));
            }
            Insn::Invoke { method, .. } => formats(method),
            Insn::InvokeDynamic { site, .. } => site.name.starts_with("makeConcat"),
            Insn::Binary { op, .. } => !matches!(op, BinaryOp::Div | BinaryOp::Rem),
            Insn::ArrayStore { element, .. } => element.is_none(),
            Insn::If { target, .. } | Insn::Goto { target } => *target > at,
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
