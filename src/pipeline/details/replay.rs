//! Runs a suite once more, on a machine that watches every line.

use std::collections::BTreeMap;

use crate::explore::runner::{Mode, Runner};
use crate::explore::{Subject, Workshop};
use crate::report::details::Line;
use crate::sjvm::{Vm, WatchPlan, WatchedMethod};
use crate::suite::Test;

/// The lines of the class, and for each test the outcomes of the branches in its last call.
pub fn run(workshop: &Workshop, tests: &[Test]) -> Option<(Vec<Line>, Vec<Vec<u32>>)> {
    let subject = workshop.subject;
    let (plan, marked) = plan(subject);
    let first_mark = subject.goals.plan.outcomes;
    let line_of = |outcome: u32| Some(marked[outcome.checked_sub(first_mark)? as usize]);
    let empty = |&line: &u16| {
        (
            line,
            Line {
                line,
                ..Line::default()
            },
        )
    };
    let mut lines: BTreeMap<u16, Line> = marked.iter().map(empty).collect();

    let vm = Vm::new(subject.program, workshop.settings, &plan).ok()?;
    let mut runner = Runner::new(vm, &subject.catalog);
    let mut paths = Vec::new();
    for (at, test) in tests.iter().enumerate() {
        runner.run(&test.chosen.case, Mode::Concrete);
        let mut path = Vec::new();
        for step in 0..runner.executed().len() {
            path.clear();
            for &(outcome, _) in runner.tallies(step).iter().filter(|it| it.1.hits > 0) {
                match line_of(outcome).and_then(|line| lines.get_mut(&line)) {
                    Some(line) if line.tests.last() == Some(&at) => {}
                    Some(line) => line.tests.push(at),
                    None => path.push(outcome),
                }
            }
        }
        paths.push(path);
    }
    let initialised = runner.initialiser_outcomes.iter();
    let initialised: Vec<u16> = initialised.filter_map(|&it| line_of(it)).collect();
    for line in lines.values_mut() {
        line.reached = !line.tests.is_empty() || initialised.contains(&line.line);
    }
    Some((lines.into_values().collect(), paths))
}

/// Branches keep their outcomes. The marks come after those, and each has a line.
fn plan(subject: &Subject) -> (WatchPlan, Vec<u16>) {
    let (program, searched) = (subject.program, &subject.goals.plan);
    let (mut plan, mut lines) = (WatchPlan::default(), Vec::new());
    let nest = subject.catalog.nest.iter();
    for method in nest.flat_map(|&class| program.methods_of(class)) {
        let (Some(known), Ok(Some(code))) =
            (searched.methods.get(&method.id), program.code(method.id))
        else {
            continue;
        };
        let mut watched = WatchedMethod {
            branches: known.branches.clone(),
            ..WatchedMethod::default()
        };
        let changes =
            (0..code.lines.len()).filter(|&at| at == 0 || code.lines[at] != code.lines[at - 1]);
        let jumps = code.insns.iter().flat_map(|it| it.targets()).copied();
        let catches = code.handlers.iter().map(|it| it.target);
        for at in changes.map(|at| at as u32).chain(jumps).chain(catches) {
            let line = code.lines[at as usize];
            if line != 0 {
                watched.marks.entry(at).or_insert_with(|| {
                    lines.push(line);
                    searched.outcomes + lines.len() as u32 - 1
                });
            }
        }
        plan.methods.insert(method.id, watched);
    }
    plan.outcomes = searched.outcomes + lines.len() as u32;
    (plan, lines)
}
