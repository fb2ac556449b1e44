//! What a finished suite covers, and why not the rest.

mod approach;
mod barrier;
mod conditions;
mod criteria;
mod flows;
mod instability;
mod lacks;
mod others;
mod reasons;
mod replay;

use engine::harness::Subject;
use engine::search::{Search, exhaustive};
use indexmap::IndexMap;
use program::{ClassId, Program};
use sjvm::OutcomeId;

use crate::java::Decompiler;
use crate::junit::Printed;
use crate::report::details::{Branch, Details, Moment, TestDetails};
use crate::report::open::OpenBranch;
use crate::report::{ClassReport, Extent, Place};
use crate::suite::Test;
pub use others::Others;
use reasons::Reasons;
use replay::Replay;

type Branches = IndexMap<OutcomeId, Branch>;

/// How a search was bounded, and how it went.
#[derive(Default)]
pub struct Searched {
    /// Whether its budget was time, and not rounds.
    pub is_timed: bool,
    pub extent: Option<exhaustive::Extent>,
    /// `None` unless the report is to have details.
    pub timeline: Option<Vec<Moment>>,
}

/// Returns how many branches the project's own tests cover.
pub fn record(
    search: &mut Search,
    (tests, printed): (&[Test], &Printed),
    others: &Others,
    searched: &Searched,
    report: &mut ClassReport,
) -> usize {
    let subject = search.pool.subject;
    report.tests = printed.runs() + others.tests_in_suite();
    let replay = Replay::of(&search.pool, tests, &printed.fixture, others);
    let outcomes = &subject.goals.outcomes;
    let mut open = Vec::from_iter(outcomes.indices());
    open.retain(|&it| outcomes[it].is_counted && replay.covers(it) != Some(true));
    report.branches_covered = report.branches - open.len();
    report.extent = Some(Extent {
        lines: replay.counts.lines.total,
        lines_covered: replay.counts.lines.covered,
        methods_total: replay.counts.methods.total,
        methods_covered: replay.counts.methods.covered,
    });
    report.mutants = subject.mutants.all.len();
    report.mutants_killed = others.killed.len();
    report.criteria = criteria::report(search, (tests, others), &replay);

    instability::recheck(search, &open);
    let exhaustive = report.exhaustive.as_ref().map(|it| &it.summary);
    let decompiler = Decompiler::new(subject.program);
    let mut reasons = Reasons::new(search, searched, &decompiler, exhaustive);
    let explain = |&outcome: &OutcomeId| {
        let about = &outcomes[outcome];
        OpenBranch {
            place: Place::of(subject.program, about.method, about.insn),
            condition: conditions::describe(&decompiler, outcome, about),
            explanation: reasons.explain(outcome),
        }
    };
    report.open_branches = open.iter().map(explain).collect();
    if let Some(timeline) = &searched.timeline {
        let branches = branches(subject, &decompiler, &open);
        report.details = details(
            subject,
            (tests, printed, others),
            &replay,
            branches,
            timeline,
        );
    }
    replay.branches_of_project
}

/// The open goals before which nothing stands that time does not cure.
pub fn count_unblocked_goals(search: &Search) -> usize {
    let (searched, decompiler) = (
        Searched::default(),
        Decompiler::new(search.pool.subject.program),
    );
    let mut reasons = Reasons::new(search, &searched, &decompiler, None);
    let is_unblocked = |it: &OutcomeId| reasons.explain(*it).reason.may_yield_to_time();
    search.open_goals().filter(is_unblocked).count()
}

/// `open` is sorted.
fn branches(subject: &Subject, decompiler: &Decompiler, open: &[OutcomeId]) -> Branches {
    let outcomes = subject.goals.outcomes.iter_enumerated();
    let mut branches = Branches::new();
    for (outcome, about) in outcomes.filter(|it| it.1.is_counted) {
        let branch = Branch {
            line: subject.program.line(about.method, about.insn),
            decision: about.siblings.first.0,
            condition: conditions::describe(decompiler, outcome, about),
            open: open.binary_search(&outcome).ok(),
        };
        branches.insert(outcome, branch);
    }
    branches
}

fn details(
    subject: &Subject,
    (tests, printed, others): (&[Test], &Printed, &Others),
    replay: &Replay,
    branches: Branches,
    timeline: &[Moment],
) -> Option<Details> {
    let (program, catalog) = (subject.program, &subject.catalog);
    let describe = |(at, (test, path)): (usize, (&Test, &Vec<OutcomeId>))| {
        let call = test.chosen.case.steps.last()?.call;
        Some(TestDetails {
            name: test.name.clone(),
            source: printed.outdented_source_of(at),
            call: catalog.graphs.invokable(call).name.clone(),
            throws: test.throws.map(|it| program.class(it).java_name()),
            path: Vec::from_iter(path.iter().filter_map(|it| branches.get_index_of(it))),
        })
    };
    let in_suite = others.in_suite().iter().zip(&replay.paths[tests.len()..]);
    let in_suite = in_suite.map(|(run, path)| others.details(subject, run, path, &branches));
    let tests = tests
        .iter()
        .zip(&replay.paths)
        .enumerate()
        .map(describe)
        .chain(in_suite);
    Some(Details {
        source_file: source_file(program, catalog.subject),
        tests: tests.collect::<Option<_>>()?,
        branches: branches.into_values().collect(),
        lines: replay.lines.values().cloned().collect(),
        timeline: timeline.into(),
        graphs: flows::graphs(subject),
    })
}

fn source_file(program: &Program, class: ClassId) -> String {
    let class = program.class(class);
    let name = class.source_file().unwrap_or_else(|| {
        let own = class.name.rsplit('/').next().unwrap_or_default();
        format!("{}.java", own.split('$').next().unwrap_or_default())
    });
    match class.package() {
        "" => name,
        package => format!("{package}/{name}"),
    }
}
