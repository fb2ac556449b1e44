//! Each `throw`, each `catch` block, and each implicit check that can fail.

use program::Insn;
use program::analysis::checks::Checks;
use sjvm::{Moment, Probe};

use super::{Body, Criterion, OutcomeKind};

pub fn add(body: &mut Body) {
    let checks = Checks::of(body.program, body.method, body.code);
    for (at, insn) in body.written() {
        if matches!(insn, Insn::Throw { .. }) || body.starts_catch_block(at) {
            body.mark(at, Criterion::Exception);
        }
        for &check in checks.at(at) {
            let outcome = body.goals(at, OutcomeKind::Operands, 1, Criterion::Exception);
            body.probe(at, Moment::Before, Probe::Fails { outcome, check });
        }
    }
}
