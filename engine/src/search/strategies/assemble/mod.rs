//! Builds, call by call, a shape that an open goal needs. No branch rewards half a ring, so the
//! distance is the number of the shape's links that the heap before the last call still lacks.

mod gaps;
mod mend;

use std::sync::Arc;

use itertools::Itertools;
use solver::{Answer, Effort};

use super::parents::parent_of;
use crate::harness::Subject;
use crate::harness::case::Case;
use crate::paths::explorer::Scenario;
use crate::paths::needs::{self, Need};
use crate::search::Options;
use crate::search::archive::{Find, Novelty};
use crate::search::strategy::Strategy;
use crate::search::task::{State, SymbolicCase, Task};
use gaps::Gaps;
use mend::Writers;

/// The goals that are open after so many rounds are worth a look at their paths.
const ROUNDS_BEFORE_SHAPES: u64 = 4;
/// No calls may lead to a shape, so it is given up after this many climbs.
const CLIMBS: u32 = 8;
/// How many changes are tried from one start, unless they keep paying.
const TRIES: usize = 40;
const NEEDS_PER_TASK: usize = 6;
/// The instructions of one call.
const ALLOWANCE: u64 = 20_000;

/// It has no share, and so changes nothing, until a goal is known to need a shape.
#[derive(Default)]
pub struct Assemble {
    /// Each with the climbs that it has had.
    needs: Vec<(Need, u32)>,
    writers: Writers,
}

impl<'p> Strategy<'p> for Assemble {
    /// Positions among the needs, each with the climbs of this task.
    type Job = Vec<(usize, u32)>;

    fn new(_: &Subject, options: &Options) -> Option<Self> {
        (options.depth && options.solver && options.shapes).then(Self::default)
    }

    fn share(&self) -> f64 {
        if self.needs.is_empty() { 0.0 } else { 0.15 }
    }

    fn plan(&mut self, _: State, tasks: usize) -> Vec<Self::Job> {
        let least_tried = (0..self.needs.len()).sorted_by_key(|&it| self.needs[it].1);
        let chosen = least_tried.take(tasks * NEEDS_PER_TASK).collect_vec();
        let job = |first| {
            chosen[first..]
                .iter()
                .step_by(tasks)
                .map(|&it| (it, 0))
                .collect()
        };
        (0..tasks.min(chosen.len())).map(job).collect()
    }

    fn run(&self, job: &mut Self::Job, task: &mut Task<'_, 'p>) {
        for _ in 0..CLIMBS {
            for (at, climbs) in job.iter_mut() {
                let (need, earlier) = &self.needs[*at];
                if earlier + *climbs < CLIMBS
                    && !task.claims.is_covered(need.goal)
                    && task.next_turn()
                {
                    *climbs += 1;
                    self.climb(task, need);
                }
            }
        }
    }

    fn merge(&mut self, state: State, jobs: Vec<Self::Job>, _: &[(Novelty, Arc<Find>)]) {
        for (at, climbs) in jobs.into_iter().flatten() {
            self.needs[at].1 += climbs;
        }
        (self.needs).retain(|(need, climbs)| *climbs < CLIMBS && state.archive.is_open(need.goal));
        if state.statistics.rounds + 1 == ROUNDS_BEFORE_SHAPES {
            let outcomes = state.subject.goals.outcomes.iter_enumerated();
            let open = outcomes
                .filter(|(outcome, about)| about.is_goal && state.archive.is_open(*outcome));
            let needs = needs::of(
                state.subject,
                &state.options.solver_config,
                &open.map(|it| it.0).collect_vec(),
            );
            self.writers = Writers::of(state.subject, &needs);
            self.needs = needs.into_iter().map(|it| (it, 0)).collect();
        }
    }
}

impl Assemble {
    fn climb(&self, task: &mut Task, need: &Need) -> Option<()> {
        let mut aim = task.aim(Some(need.goal));
        // A kept case may have objects that are hard to make.
        let start =
            Some(task.frontier.start(&mut task.composer.rng)).filter(|_| task.composer.percent(30));
        let (objects, spent) = start.as_ref().map(parent_of).unwrap_or_default();
        let objects = objects.prefix(objects.len().saturating_sub(1));
        let mut parent = task.composer.followed_by(&objects, &[need.call]);
        let (mut best, mut tries) = (Gaps::of(task.runner, need, &parent, ALLOWANCE)?, 0);
        while tries < TRIES && task.has_work_left() && !task.claims.is_covered(need.goal) {
            tries += 1;
            let changed = match best.count {
                _ if task.composer.percent(20) => None,
                0 => onto_route(task, need, &parent),
                _ => self.writers.mend(&mut task.composer, &parent, &best),
            };
            let case = changed.unwrap_or_else(|| task.variant(&parent, &mut aim));
            let Some(gaps) = Gaps::of(task.runner, need, &case, ALLOWANCE) else {
                continue;
            };
            task.try_variant(&case, spent);
            if gaps.count < best.count {
                (parent, best, tries) = (case, gaps, 0);
            } else if gaps.count == best.count
                && (case.len() <= parent.len() || task.composer.percent(10))
            {
                (parent, best) = (case, gaps);
            }
        }
        Some(())
    }
}

/// Solves for the numbers at a fork where the last call leaves the path that needs the shape.
fn onto_route(task: &mut Task, need: &Need, case: &Case) -> Option<Case> {
    let mut scenario = SymbolicCase {
        task,
        allowance: ALLOWANCE,
    };
    scenario.run(case);
    let runner = &scenario.task.runner;
    let first = runner
        .executed()
        .get(..case.len() - 1)?
        .last()
        .map_or(0, |it| it.forks);
    let forks = runner.vm.trace.forks[first..].iter().copied();
    let forks = forks
        .filter(|it| it.outcome.is_some_and(|it| need.route.contains(&it)))
        .collect_vec();
    let to_goal = forks
        .iter()
        .copied()
        .find(|it| it.outcome == Some(need.goal));
    let fork = to_goal.or_else(|| scenario.task.composer.pick(&forks))?;
    match scenario.ask(Effort::Quick, &fork, None) {
        Answer::Model(model) => Some(scenario.solved(case, &model)),
        Answer::Infeasible | Answer::Unknown => None,
    }
}
