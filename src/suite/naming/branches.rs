//! Clauses for the branches that decide how a test's last call ends.

use std::cmp::Reverse;

use engine::goals::OutcomeKind;
use engine::harness::Subject;
use itertools::Itertools;
use sjvm::OutcomeId;
use solver::Primitive;

use super::conditions;
use crate::java::Decompiler;
use crate::suite::{Expected, Test};

#[derive(Default)]
pub struct Branches {
    /// Those that may pass for the cause, the likeliest first.
    pub deciding: Vec<String>,
    /// Those of helpers that the other tests of the call do not take.
    pub in_helpers: Vec<String>,
    /// Those that the test is there for.
    pub due: Vec<String>,
}

fn reached(test: &Test) -> impl Iterator<Item = OutcomeId> {
    test.chosen.merits.iter().filter_map(|it| it.outcome())
}

/// In the `contrasts` the same call ends otherwise, so a branch that they take too has not decided that.
pub fn branch_clauses(
    subject: &Subject,
    decompiler: &Decompiler,
    test: &Test,
    contrasts: &[&Test],
) -> Branches {
    let case = &test.chosen.case;
    let about = |outcome: OutcomeId| &subject.goals.outcomes[outcome];
    let name = |method| &subject.program.method(method).name;
    let signature = |method| (name(method), &subject.program.method(method).descriptor);
    let invokable = case.invokable(&subject.catalog, case.len() - 1);
    let is_own = |it: &OutcomeId| Some(name(about(*it).method)) == invokable.method().map(name);
    let is_duty = |it: &OutcomeId| test.chosen.due_outcomes().contains(it);
    // In a loop a branch goes both ways, and says nothing about the input.
    let is_one_sided = |&way: &OutcomeId| {
        about(way).kind == OutcomeKind::Branch
            && (about(way).siblings.iter()).all(|it| it == way || !reached(test).contains(&it))
    };
    let mut branches = reached(test).unique().filter(is_one_sided).collect_vec();
    branches.sort_by_key(|&it| Reverse(about(it).insn));
    let known = Vec::from_iter(invokable.parameters.iter().filter_map(|it| it.name.clone()));
    // Whether something is logged decides nothing, unless the test has set that.
    let mut stubbings =
        (0..case.len()).filter_map(|it| case.invokable(&subject.catalog, it).stubbing());
    let sets_level = stubbings.any(|it| name(it.method).ends_with("Enabled"));
    let is_level = |it: &String| {
        let is_of_logger = ["Debug", "Trace", "Info", "Warn", "Log"]
            .iter()
            .any(|level| it.contains(level));
        !sets_level && it.ends_with("Enabled") && is_of_logger
    };
    let describe = |all: Vec<&OutcomeId>| {
        let said = all.into_iter().filter_map(|&it| {
            // An override has its own names for what the test passes.
            let body = decompiler.body(about(it).method)?;
            let is_called = invokable.method().map(signature) == Some(signature(about(it).method));
            let own = Vec::from_iter(
                body.parameters
                    .iter()
                    .flatten()
                    .filter(|_| is_called)
                    .cloned(),
            );
            conditions::describe(
                subject,
                decompiler,
                about(it),
                about(it).siblings.way(it),
                if is_called { &own } else { &known },
            )
        });
        said.filter(|it| !is_level(it))
            .map(|it| format!("When{it}"))
            .collect_vec()
    };
    if test.throws.is_some() {
        // The last branch before the throw is its cause, wherever it lies.
        let is_before = |&&it: &&OutcomeId| {
            test.throw_site
                .is_some_and(|(method, insn)| about(it).method == method && about(it).insn < insn)
        };
        let deciding = describe(Vec::from_iter(branches.iter().find(is_before)));
        return Branches {
            deciding,
            ..Branches::default()
        };
    }
    let is_taken_too = |way: OutcomeId| contrasts.iter().any(|it| reached(it).contains(&way));
    let is_contested =
        |&way: &OutcomeId| !is_taken_too(way) && about(way).siblings.iter().any(is_taken_too);
    let last = branches.iter().find(|it| is_own(it));
    // A call that gives nothing has mostly met a guard.
    let is_blank = contrasts.is_empty() && test.checks.iter().all(|it| it.expected.is_blank());
    let decides = |it: &&OutcomeId| {
        is_own(it)
            && !is_taken_too(**it)
            && (is_duty(it) || (Some(*it) == last && (is_contested(it) || is_blank)))
    };
    let deciding = branches
        .iter()
        .filter(decides)
        .sorted_by_key(|it| (!is_contested(it), !is_duty(it)));
    // That something is there seldom needs saying, unless it is why the answer is no.
    let is_refusal = test
        .checks
        .first()
        .is_some_and(|it| it.expected == Expected::Number(Primitive::Boolean, 0));
    let in_helpers = branches.iter().filter(|it| !is_own(it) && is_contested(it));
    // What is none of several things is unknown.
    let all = describe(branches.iter().collect());
    let summed_up = |clause: String| match clause.split_once("IsNot") {
        Some((subject, _))
            if all
                .iter()
                .filter(|it| it.starts_with(&format!("{subject}IsNot")))
                .count()
                > 2 =>
        {
            format!("{subject}IsUnknown")
        }
        _ => clause,
    };
    Branches {
        deciding: describe(deciding.collect())
            .into_iter()
            .filter(|it| is_refusal || !it.ends_with("IsSet"))
            .map(summed_up)
            .collect(),
        in_helpers: describe(in_helpers.collect()),
        due: describe(
            branches
                .iter()
                .filter(|it| is_duty(it) || Some(*it) == last)
                .collect(),
        ),
    }
}
