//! Branches and exits. They guide every search, so they are watched whatever the criteria are.

use super::{Body, Criterion, OutcomeKind};
use crate::analysis::branches::{Probes, ways};
use crate::program::Insn;

pub fn add(body: &mut Body) {
    let (probes, is_chosen) = (Probes::of(body.code), body.is_chosen);
    for (at, insn) in (0..).zip(&body.code.insns) {
        if is_chosen
            && (matches!(insn, Insn::Return { .. } | Insn::Throw { .. })
                || body.starts_catch_block(at))
        {
            body.mark(at, Criterion::Exit);
        }
        let ways = ways(insn, at);
        if ways.len() > 1 {
            let first = body.goals(at, OutcomeKind::Branch, ways.len(), Criterion::Branch);
            body.watched.branches.insert(at, first);
            for (outcome, way) in (first..).zip(ways).filter(|_| is_chosen) {
                for thrower in probes.unprobed_after(way) {
                    body.watched
                        .voided_by_throw
                        .entry(thrower)
                        .or_default()
                        .push(outcome);
                }
            }
        }
    }
    // Otherwise a class without branches would get no suite.
    if body.criteria.contains(Criterion::Branch) && body.watched.branches.is_empty() {
        for (&at, &exit) in &body.watched.marks {
            body.outcomes[exit as usize].is_goal |= body.is_written(at);
        }
    }
}
