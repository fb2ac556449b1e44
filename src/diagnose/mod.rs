//! What a finished suite covers, and why not the rest.

mod approach;
mod barrier;
mod conditions;
mod criteria;
mod flows;
mod instability;
mod lacks;
mod reasons;
mod replay;

use engine::search::{Search, exhaustive};
use indexmap::IndexMap;
use program::analysis::branches::Counts;
use program::{ClassId, Program};
use sjvm::OutcomeId;

use crate::junit::Printed;
use crate::report::details::{Branch, Details, Moment, TestDetails};
use crate::report::open::OpenBranch;
use crate::report::{ClassReport, Extent, Place};
use crate::suite::{self, Test};
use conditions::Conditions;
use reasons::Reasons;
pub use replay::Replay;

/// How a search was bounded, and how it went.
pub struct Searched {
    /// Whether its budget was time, and not rounds.
    pub is_timed: bool,
    pub extent: Option<exhaustive::Extent>,
    /// `None` unless the report is to have details.
    pub timeline: Option<Vec<Moment>>,
}

pub fn record(
    search: &mut Search,
    (tests, printed): (&[Test], &Printed),
    searched: &Searched,
    report: &mut ClassReport,
) {
    let subject = search.pool.subject;
    report.tests = tests.len();
    let replay = Replay::of(&search.pool, tests, &printed.fixture);
    let counted = subject
        .goals
        .outcomes
        .iter_enumerated()
        .filter(|it| it.1.is_counted);
    let open: Vec<OutcomeId> = (counted
        .map(|it| it.0)
        .filter(|&it| replay.covers(it) != Some(true)))
    .collect();
    report.branches_covered = report.branches - open.len();
    report.extent = Some(extent(&replay.counts));
    (report.mutants, report.mutants_killed) =
        (subject.mutants.all.len(), suite::mutants_killed(tests));
    report.criteria = criteria::report(search, tests, &replay);

    instability::recheck(search, &open);
    let exhaustive = report.exhaustive.as_ref().map(|it| &it.summary);
    let conditions = Conditions::new(subject);
    let mut reasons = Reasons::new(search, searched, &conditions, exhaustive);
    let explain = |&outcome: &OutcomeId| {
        let about = &subject.goals.outcomes[outcome];
        OpenBranch {
            place: Place::of(subject.program, about.method, about.insn),
            condition: conditions.describe(outcome),
            explanation: reasons.explain(outcome),
        }
    };
    report.open_branches = open.iter().map(explain).collect();
    if let Some(timeline) = &searched.timeline {
        report.details = details(
            search,
            (tests, printed),
            &conditions,
            (&replay, &open),
            timeline,
        );
    }
}

fn extent(Counts { lines, methods, .. }: &Counts) -> Extent {
    Extent {
        lines: lines.total,
        lines_covered: lines.covered,
        methods_total: methods.total,
        methods_covered: methods.covered,
    }
}

/// `open` is sorted.
fn details(
    search: &Search,
    (tests, printed): (&[Test], &Printed),
    conditions: &Conditions,
    (replay, open): (&Replay, &[OutcomeId]),
    timeline: &[Moment],
) -> Option<Details> {
    let subject = search.pool.subject;
    let (program, catalog) = (subject.program, &subject.catalog);
    let outcomes = subject.goals.outcomes.iter_enumerated();
    let branches: IndexMap<OutcomeId, Branch> = outcomes
        .filter(|(_, about)| about.is_counted)
        .map(|(outcome, about)| {
            let branch = Branch {
                line: program.line(about.method, about.insn),
                decision: about.siblings.first.0,
                condition: conditions.describe(outcome),
                open: open.binary_search(&outcome).ok(),
            };
            (outcome, branch)
        })
        .collect();
    let describe = |(at, (test, path)): (usize, (&Test, &Vec<OutcomeId>))| {
        let call = test.chosen.case.steps.last()?.call;
        let source = printed.source_of(at).replace("\n    ", "\n");
        Some(TestDetails {
            name: test.name.clone(),
            source,
            call: catalog.graphs.invokable(call).name.clone(),
            throws: test.throws.map(|it| program.class(it).java_name()),
            path: path
                .iter()
                .filter_map(|it| branches.get_index_of(it))
                .collect(),
        })
    };
    let tests = tests.iter().zip(&replay.paths).enumerate().map(describe);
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
