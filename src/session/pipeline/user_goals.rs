//! The goals of `--cover`: which test meets each, or why none does.

use engine::harness::Subject;
use engine::harness::steering::UserGoal;
use engine::paths::proof::refutation;
use engine::search::archive::Status;
use engine::search::{Options, Search};
use rustc_hash::FxHashMap;
use sjvm::OutcomeId;
use solver::Deadline;

use super::no_tests::in_words;
use crate::existing::trial::Tried;
use crate::report::{ClassReport, UserGoalReport};
use crate::suite::Test;

/// The goals that are open after so many rounds are worth an attempt at a proof.
const ROUNDS_BEFORE_PROOF: u64 = 2;

pub struct UserGoals {
    deadline: Deadline,
    /// By outcome, what came of each attempt at a proof.
    refutations: FxHashMap<OutcomeId, Option<String>>,
}

impl UserGoals {
    pub fn new(deadline: Deadline) -> Self {
        Self {
            deadline,
            refutations: FxHashMap::default(),
        }
    }

    pub fn after_round(&mut self, search: &mut Search, options: &Options) {
        let (subject, rounds) = (search.pool.subject, search.statistics.rounds);
        if rounds != ROUNDS_BEFORE_PROOF || !options.solver {
            return;
        }

        for goal in &subject.steering.goals {
            if search.archive.is_open(goal.outcome) && self.refutation(subject, goal).is_some() {
                search.archive.settle(goal.outcome, Status::Infeasible);
            }
        }
    }

    fn refutation(&mut self, subject: &Subject, goal: &UserGoal) -> Option<String> {
        let attempt = || refutation(subject, goal, self.deadline);
        (self.refutations.entry(goal.outcome).or_insert_with(attempt)).clone()
    }

    pub fn record(
        &mut self,
        search: &Search,
        (tests, compiled): (&[Test], &[Tried]),
        report: &mut ClassReport,
    ) {
        let subject = search.pool.subject;
        let reports = subject.steering.goals.iter().map(|goal| {
            let meets = |test: &&Test| {
                (test.chosen.duties.iter()).any(|it| it.outcome() == Some(goal.outcome))
            };
            let kept = compiled.iter().find(|it| it.covers.contains(&goal.outcome));
            let test = (tests.iter().find(meets).map(|it| &it.name))
                .or(kept.map(|it| &it.name))
                .cloned();
            let reason = || {
                let is_met = search.archive.covering(goal.outcome).is_some();
                let refutation = (!is_met).then(|| self.refutation(subject, goal)).flatten();
                refutation.unwrap_or_else(|| why_none(search, goal, report))
            };
            UserGoalReport {
                goal: goal.text.clone(),
                reason: test.is_none().then(reason),
                test,
            }
        });
        report.user_goals = reports.collect();
    }
}

fn why_none(search: &Search, goal: &UserGoal, report: &ClassReport) -> String {
    let (archive, subject) = (&search.archive, search.pool.subject);
    let method = subject.goals.outcomes[goal.outcome].method;
    let name = &subject.program.method(method).name;
    let was_near = |it| archive.holders(it).next().is_some() || archive.nearest(it).is_some();
    let mut outcomes = subject.goals.outcomes.iter_enumerated();
    let is_reached = outcomes.any(|(outcome, about)| about.method == method && was_near(outcome));
    let blocked = (report.methods.blocked.iter()).find(|it| it.method.contains(name.as_str()));
    if archive.covering(goal.outcome).is_some() {
        "the calls that meet it do not give a test that passes every time".into()
    } else if archive.is_given(goal.outcome) {
        "only the class's initialiser runs it".into()
    } else if let Some(it) = blocked {
        format!("no path gets through {name}: {}", in_words(&it.ending))
    } else if !is_reached {
        let test = match subject.steering.assumptions.expressions.is_empty() {
            true => "test",
            false => "test that meets the assumptions",
        };
        format!("no {test} got into {name}; a factory for --setup, or a larger --budget, may help")
    } else {
        "the search neither met it nor proved it infeasible; a larger --budget may help".into()
    }
}
