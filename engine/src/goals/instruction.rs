//! One goal for each run of instructions that nothing can enter or leave halfway.

use program::analysis::checks::Checks;

use super::{Body, Criterion};

pub fn add(body: &mut Body) {
    let (code, checks) = (body.code, Checks::of(body.program, body.method, body.code));
    let mut starts_run = vec![false; code.insns.len() + 1];
    let jumped_to = code.insns.iter().flat_map(|it| it.targets()).copied();
    let handlers = code.handlers.iter().map(|it| it.target);
    for start in jumped_to.chain(handlers).chain([0]) {
        starts_run[start as usize] = true;
    }
    for (at, insn) in (0..).zip(&code.insns) {
        starts_run[at as usize + 1] |= !insn.targets().is_empty() || checks.may_throw(at);
    }
    for (at, _) in body.written() {
        if starts_run[at as usize] {
            body.mark(at, Criterion::Instruction);
        }
    }
}
