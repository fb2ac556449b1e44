//! Says what holds on a branch.

use engine::goals::Outcome;
use program::Insn;
use sjvm::OutcomeId;

use crate::java::{Decompiler, Expr, Operator};

const MAX_CASES: usize = 4;

pub fn describe(decompiler: &Decompiler, outcome: OutcomeId, about: &Outcome) -> String {
    known(decompiler, about, about.siblings.way(outcome)).unwrap_or_else(|| "…".into())
}

fn known(decompiler: &Decompiler, about: &Outcome, way: u32) -> Option<String> {
    let (body, at) = (decompiler.body(about.method)?, about.insn as usize);
    let condition = body.condition(at, way);
    if let Insn::Switch { table, .. } = &body.code.insns[at] {
        let (key, descriptor) = body.tested(at)?;
        let line = body.code.lines[table.targets[way as usize] as usize];
        // The keys of a switch on an enum, a string or a pattern are the compiler's own.
        let is_own = descriptor.is_empty() || key.to_string().contains("ordinal()");
        let is_long =
            matches!(&condition, Some(Expr::Infix(Operator::Or, all)) if all.len() > MAX_CASES);
        if way == 0 {
            return Some("no case matches".into());
        } else if line != 0 && (is_own || is_long) {
            return Some(format!("the case at line {line}"));
        }
    }
    Some(condition?.to_string())
}

/// The descriptor of what a conditional jump tests, if that is known.
pub fn tested_type(decompiler: &Decompiler, about: &Outcome) -> Option<String> {
    let (body, at) = (decompiler.body(about.method)?, about.insn as usize);
    matches!(body.code.insns[at], Insn::If { .. }).then_some(())?;
    Some(body.tested(at)?.1)
}
