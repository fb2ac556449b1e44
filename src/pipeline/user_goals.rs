//! The goals of `--cover`: which test meets each, or why none does.

use crate::explain::feasibility::refutation;
use crate::explore::steering::UserGoal;
use crate::explore::{Options, Search, combinations};
use crate::report::{ClassReport, UserGoalReport};
use crate::suite::Test;

/// The goals that are open after so many rounds get a search and a proof of their own, and then
/// the search again each time that the rounds have grown fourfold.
const FIRST_ROUND: u64 = 2;

pub fn after_round(search: &mut Search, options: &Options, is_late: &(impl Fn() -> bool + Sync)) {
    let (subject, rounds) = (search.workshop.subject, search.statistics.rounds);
    let is_due =
        rounds >= FIRST_ROUND && rounds == FIRST_ROUND * 4u64.pow((rounds / FIRST_ROUND).ilog(4));
    if !is_due || !options.solver || subject.steering.goals.is_empty() {
        return;
    }
    combinations::pursue(search, &options.solver_config, is_late);
    for goal in subject
        .steering
        .goals
        .iter()
        .filter(|_| rounds == FIRST_ROUND)
    {
        if search.archive.is_open(goal.outcome) && !is_late() && refutation(subject, goal).is_some()
        {
            search.archive.infeasible.insert(goal.outcome);
        }
    }
}

pub fn record(search: &Search, tests: &[Test], report: &mut ClassReport) {
    let subject = search.workshop.subject;
    let reports = subject.steering.goals.iter().map(|goal| {
        let meets = |it: &&Test| {
            it.chosen
                .duties
                .iter()
                .any(|it| it.outcome() == Some(goal.outcome))
        };
        let test = tests.iter().find(meets).map(|it| it.name.clone());
        let reason = || refutation(subject, goal).unwrap_or_else(|| why_none(search, goal, report));
        UserGoalReport {
            goal: goal.text.clone(),
            reason: test.is_none().then(reason),
            test,
        }
    });
    report.user_goals = reports.collect();
}

fn why_none(search: &Search, goal: &UserGoal, report: &ClassReport) -> String {
    let (archive, subject) = (&search.archive, search.workshop.subject);
    let method = subject.goals.outcomes[goal.outcome as usize].method;
    let name = &subject.program.method(method).name;
    let is_reached = (0..).zip(&subject.goals.outcomes).any(|(outcome, about)| {
        about.method == method
            && archive
                .holders(outcome)
                .chain(archive.nearest(outcome))
                .next()
                .is_some()
    });
    let blocked = report
        .methods
        .blocked
        .iter()
        .find(|it| it.method.contains(name.as_str()));
    if archive.covering(goal.outcome).is_some() {
        "the calls that meet it do not give a test that passes every time".into()
    } else if search.workshop.initialiser_outcomes.contains(&goal.outcome) {
        "only the class's initialiser runs it".into()
    } else if let Some(it) = blocked {
        format!(
            "no path gets through {name}: {} {}",
            it.reason.describe(),
            it.detail
        )
        .trim_end()
        .into()
    } else if !is_reached && subject.steering.assumptions.expressions.is_empty() {
        format!("no test got into {name}; a factory for --setup, or a larger --budget, may help")
    } else if !is_reached {
        format!(
            "no test that meets the assumptions got into {name}; a factory for --setup, or a larger --budget, may help"
        )
    } else {
        "the search neither met it nor proved it infeasible; a larger --budget may help".into()
    }
}
