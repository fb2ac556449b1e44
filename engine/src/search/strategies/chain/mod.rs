//! Goes backward from a goal that resists to the calls that can set what it reads, and searches the
//! states that those calls lead to.
//!
//! The archive keeps a case only where a branch shows progress. A table, a counter or a second field
//! shows none, so this keeps each new state, with its numbers left open for the solver.

mod goal_search;
mod new_calls;

use std::sync::Arc;

use indexmap::IndexMap;
use sjvm::OutcomeId;

use crate::harness::Subject;
use crate::harness::shape::Shaper;
use crate::search::Options;
use crate::search::archive::{Find, Novelty};
use crate::search::strategy::Strategy;
use crate::search::task::{State, Task};
use goal_search::GoalSearch;

/// By then the cheaper strategies have covered what is easy.
const FIRST_ROUND: u64 = 4;
const GOALS_PER_TASK: usize = 4;

#[derive(Default)]
pub struct Chain {
    searches: IndexMap<OutcomeId, GoalSearch>,
}

impl<'p> Strategy<'p> for Chain {
    type Job = Vec<GoalSearch>;

    fn new(_: &Subject, options: &Options) -> Option<Self> {
        options.graphs.then(Self::default)
    }

    fn share(&self) -> f64 {
        match self.searches.values().any(GoalSearch::goes_on) {
            true => 0.08,
            false => 0.0,
        }
    }

    /// The goals that have had least come first.
    fn plan(&mut self, _: State, tasks: usize) -> Vec<Vec<GoalSearch>> {
        (self.searches).sort_by(|_, a, _, b| (!a.goes_on(), a.work).cmp(&(!b.goes_on(), b.work)));
        let due = self.searches.values().take_while(|it| it.goes_on()).count();
        let mut jobs = Vec::from_iter((0..tasks.min(due)).map(|_| Vec::new()));
        for (at, (_, search)) in self
            .searches
            .drain(..due.min(tasks * GOALS_PER_TASK))
            .enumerate()
        {
            jobs[at % tasks].push(search);
        }
        jobs
    }

    fn run(&self, searches: &mut Vec<GoalSearch>, task: &mut Task<'_, 'p>) {
        let mut shaper = Shaper::new(false);
        while task.next_turn() {
            let is_due = |it: &&mut GoalSearch| it.goes_on() && !task.claims.is_covered(it.goal);
            let Some(search) = searches.iter_mut().filter(is_due).min_by_key(|it| it.work) else {
                return;
            };
            let before = task.work();
            search.advance(task, &mut shaper);
            search.work += task.work() - before;
        }
    }

    fn merge(&mut self, state: State, jobs: Vec<Vec<GoalSearch>>, _: &[(Novelty, Arc<Find>)]) {
        let archive = state.archive;
        (self.searches).extend(jobs.into_iter().flatten().map(|it| (it.goal, it)));
        self.searches.retain(|&goal, _| archive.wants_case(goal));
        if state.statistics.rounds + 1 < FIRST_ROUND {
            return;
        }
        for goal in state.wanted_goals() {
            if let Some(nearest) = archive.covering(goal).or(archive.nearest(goal)) {
                let search = self
                    .searches
                    .entry(goal)
                    .or_insert_with(|| GoalSearch::new(goal));
                search.start_from(nearest);
            }
        }
    }
}
