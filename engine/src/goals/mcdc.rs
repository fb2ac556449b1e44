//! Masking MC/DC: each condition of a decision is true, and false, in a run where that decides it.
//!
//! A decision is a chain of conditional jumps with no statement between them and two ways out.

use itertools::Itertools;
use program::analysis::checks::written;
use program::{Code, Insn};
use sjvm::{Moment, Probe, Track};

use super::{Body, Criterion, OutcomeKind};

/// A longer chain counts as several decisions.
const MAX_CONDITIONS: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Next {
    Condition(usize),
    Exit(u32),
}

/// One way through a decision.
#[derive(Clone)]
struct Evaluation {
    /// Whether each condition jumped, if it was evaluated.
    values: Vec<Option<bool>>,
    exit: u32,
}

pub fn add(body: &mut Body) {
    let jumps: Vec<u32> = (body.written().into_iter())
        .filter(|it| matches!(it.1, Insn::If { .. }))
        .map(|it| it.0)
        .collect();
    let mut rest = &jumps[..];
    while !rest.is_empty() {
        let mut lengths = (1..=rest.len().min(MAX_CONDITIONS)).rev();
        let found = lengths.find_map(|length| decision(body.code, &rest[..length]));
        if let Some(graph) = &found {
            watch(body, &rest[..graph.len()], graph);
        }
        rest = &rest[found.map_or(1, |graph| graph.len())..];
    }
}

/// Where each of these jumps leads when it falls through and when it is taken, if they are a decision.
fn decision(code: &Code, jumps: &[u32]) -> Option<Vec<[Next; 2]>> {
    let inside = jumps[0] + 1..=jumps[jumps.len() - 1];
    for (at, insn) in (0..).zip(&code.insns).filter(|it| !jumps.contains(&it.0)) {
        let is_part_of_expression = matches!(insn, Insn::CheckCast { .. })
            || written(insn).is_some_and(|it| it >= code.locals)
            || matches!(insn, Insn::Invoke { method, .. } if method.name == "<init>");
        if (inside.contains(&at) && !is_part_of_expression)
            || insn.targets().iter().any(|it| inside.contains(it))
        {
            return None;
        }
    }
    let mut exits = Vec::new();
    let mut graph = Vec::new();
    for &at in jumps {
        let ways = [at + 1, code.insns[at as usize].targets()[0]];
        if inside.contains(&ways[1]) && ways[1] <= at {
            return None;
        }
        graph.push(ways.map(|target| {
            if inside.contains(&target) {
                return Next::Condition(jumps.partition_point(|&it| it < target));
            }
            exits.extend(Some(target).filter(|it| !exits.contains(it)));
            Next::Exit(target)
        }));
    }
    (exits.len() == 2).then_some(graph)
}

/// In the order of their routes' numbers.
fn evaluations(graph: &[[Next; 2]], from: Next) -> Vec<Evaluation> {
    match from {
        Next::Exit(exit) => vec![Evaluation {
            values: vec![None; graph.len()],
            exit,
        }],
        Next::Condition(condition) => {
            let after = |jumps: bool| {
                let mut rest = evaluations(graph, graph[condition][usize::from(jumps)]);
                rest.iter_mut()
                    .for_each(|it| it.values[condition] = Some(jumps));
                rest
            };
            [after(false), after(true)].concat()
        }
    }
}

fn watch(body: &mut Body, jumps: &[u32], graph: &[[Next; 2]]) {
    let route = body.watched.routes.len() as u32;
    let begin = Probe::Begin(Track::Decision, Some(route));
    body.probe(jumps[0], Moment::Before, begin);
    let mut firsts = Vec::new();
    for (&at, [fall, jump]) in jumps.iter().zip(graph) {
        firsts.push(body.goals(at, OutcomeKind::History, 2, Criterion::Mcdc));
        let ends = |next: &Next| matches!(next, Next::Exit(_));
        let turns = vec![
            (0, ends(fall)),
            (evaluations(graph, *fall).len() as u32, ends(jump)),
        ];
        body.probe(at, Moment::Before, Probe::Turn(Track::Decision, turns));
    }
    let all = evaluations(graph, Next::Condition(0));
    for one in &all {
        let sole_difference = |other: &Evaluation| {
            let pairs = one.values.iter().zip(&other.values).enumerate();
            let differences = pairs.filter_map(|(at, (a, b))| {
                ((*a)? != (*b)?).then_some(firsts[at] + u32::from((*a)?))
            });
            differences.exactly_one().ok()
        };
        let others = all.iter().filter(|other| other.exit != one.exit);
        let shown = others.filter_map(sole_difference).sorted_unstable().dedup();
        body.watched.routes.push(shown.collect());
    }
}
