//! Branches and exits. They guide every search, so they are watched whatever the criteria are.

use program::Insn;
use program::analysis::branches::{Probes, ways};
use rustc_hash::FxHashMap;

use super::{Body, Criteria, Criterion, OutcomeKind};

pub fn add(body: &mut Body) {
    let (probes, is_chosen) = (Probes::of(body.code), body.account.is_some());
    for (at, insn) in (0..).zip(&body.code.insns) {
        if is_chosen
            && (matches!(insn, Insn::Return { .. } | Insn::Throw { .. })
                || body.starts_catch_block(at))
        {
            body.mark(at, Criterion::Exit);
        }
        let ways = ways(insn, at);
        if ways.len() > 1 {
            // The copies of a `finally` block share their outcomes.
            let twin = body.account.and_then(|it| it.twins.get(&at));
            let shared = twin.and_then(|it| body.watched.branches.get(it)).copied();
            let first = shared.unwrap_or_else(|| {
                body.goals(at, OutcomeKind::Branch, ways.len(), Criterion::Branch)
            });
            body.watched.branches.insert(at, first);
            let outcomes = body.outcomes[first].siblings.iter();
            for (outcome, way) in outcomes.zip(ways).filter(|_| is_chosen) {
                for thrower in probes.unprobed_after(way) {
                    let voided = body.watched.voided_by_throw.entry(thrower).or_default();
                    voided.push(outcome);
                }
            }
        }
    }
    keep_those_of_the_source(body);
    // Otherwise a class without branches would get no suite.
    let has_branches = body.account.is_some_and(|it| !it.branches.is_empty());
    if body.criteria.contains(Criterion::Branch) && !has_branches {
        for (&at, &exit) in &body.watched.marks {
            body.outcomes[exit].is_goal |= body.is_written(at);
        }
    }
}

/// Not every way out is a branch of the source: an exhaustive switch still has a default.
fn keep_those_of_the_source(body: &mut Body) {
    let Some(account) = body.account else { return };
    let is_counted: FxHashMap<(u32, u32), bool> =
        (account.branches.iter().map(|it| (it.aim, it.is_counted))).collect();
    for &first in body.watched.branches.values() {
        for outcome in body.outcomes[first].siblings.iter() {
            let about = &mut body.outcomes[outcome];
            match is_counted.get(&(about.insn, about.siblings.way(outcome))) {
                Some(&is_counted) => about.is_counted = is_counted,
                None => (about.is_goal, about.criteria) = (false, Criteria::NONE),
            }
        }
    }
}
