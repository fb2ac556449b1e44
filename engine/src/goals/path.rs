//! One goal for each path between two cuts of a method, numbered as Ball and Larus do.
//!
//! The cuts are its entry, its exits, its handlers and the heads of its loops, and as many more as
//! keep the number of paths bounded.

use itertools::Itertools;
use program::Insn;
use program::analysis::branches::{Standing, ways};
use sjvm::{Moment, Probe, Track};

use super::{Body, Criterion, OutcomeKind};

/// An instruction from which more paths lead on becomes a cut.
const MAX_PATHS: u32 = 32;

pub fn add(body: &mut Body) {
    let insns = &body.code.insns;
    if body.written().is_empty() || insns.iter().any(|it| matches!(it, Insn::Jsr { .. })) {
        return;
    }
    // A path steps over an `assert`, and over the first half of a switch on a string.
    let after = |(at, insn): (u32, &Insn)| match (body.standing(at), insn.targets()) {
        (Some(Standing::Generated), [past, ..]) => vec![*past as usize],
        _ => ways(insn, at).iter().map(|it| it.0 as usize).collect(),
    };
    let successors = (0..).zip(insns).map(after).collect_vec();
    let handlers = body.code.handlers.iter();
    let handlers = handlers.map(|it| it.target as usize).collect_vec();
    let mut is_cut = vec![false; insns.len()];
    let mut is_reached = vec![false; insns.len()];
    let mut pending: Vec<usize> = handlers.iter().copied().chain([0]).collect();
    pending.iter().for_each(|&start| is_cut[start] = true);
    while let Some(at) = pending.pop() {
        if !std::mem::replace(&mut is_reached[at], true) {
            for &next in &successors[at] {
                is_cut[next] |= next <= at;
                pending.push(next);
            }
        }
    }
    let mut paths = vec![1; insns.len()];
    let mut turns = vec![Vec::new(); insns.len()];
    for at in (0..insns.len()).rev().filter(|&at| is_reached[at]) {
        let mut total = 0;
        for &next in &successors[at] {
            turns[at].push((total, false));
            total += if is_cut[next] { 1 } else { paths[next] };
        }
        paths[at] = total.max(1);
        is_cut[at] |= total > MAX_PATHS;
    }
    body.probe(0, Moment::Entry, Probe::Begin(Track::Path, None));
    for (index, turns) in turns.into_iter().enumerate().filter(|it| is_reached[it.0]) {
        let at = index as u32;
        if is_cut[index] {
            if !handlers.contains(&index) {
                body.probe(at, Moment::Before, Probe::Finish(Track::Path));
            }
            let count = paths[index];
            let first = body.goals(at, OutcomeKind::History, count as usize, Criterion::Path);
            let routes = &mut body.watched.routes;
            let route = routes.len() as u32;
            routes.extend((0..count).map(|it| vec![first + it]));
            body.probe(at, Moment::Before, Probe::Begin(Track::Path, Some(route)));
        }
        match turns.len() {
            0 => body.probe(at, Moment::Before, Probe::Finish(Track::Path)),
            1 => {}
            _ => body.probe(at, Moment::Before, Probe::Turn(Track::Path, turns)),
        }
    }
}
