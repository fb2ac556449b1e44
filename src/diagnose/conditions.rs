//! Says what holds on a branch.

use engine::harness::Subject;
use program::{Insn, MethodId};
use sjvm::OutcomeId;

use crate::java::{Decompiler, Expr, Operator};

const MAX_CASES: usize = 4;

pub struct Conditions<'a> {
    subject: &'a Subject<'a>,
    decompiler: Decompiler<'a>,
}

impl<'a> Conditions<'a> {
    pub fn new(subject: &'a Subject<'a>) -> Self {
        Self {
            subject,
            decompiler: Decompiler::new(subject.program),
        }
    }

    pub fn describe(&self, outcome: OutcomeId) -> String {
        self.known(outcome).unwrap_or_else(|| "…".into())
    }

    fn known(&self, outcome: OutcomeId) -> Option<String> {
        let about = &self.subject.goals.outcomes[outcome];
        let (at, way) = (about.insn as usize, about.siblings.way(outcome));
        let body = self.decompiler.body(about.method)?;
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
    pub fn tested_type(&self, method: MethodId, at: u32) -> Option<String> {
        let body = self.decompiler.body(method)?;
        matches!(body.code.insns[at as usize], Insn::If { .. }).then_some(())?;
        Some(body.tested(at as usize)?.1)
    }
}
