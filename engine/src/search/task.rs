//! One strategy's share of a round. It depends only on the state at the round's start.

use std::sync::Arc;

use solver::{Deadline, Solver};

use super::Options;
use super::archive::{Archive, Claims, Find, Report};
use super::calls::{Bounds, Explorer, Inputs};
use super::candidates::Backlog;
use super::compose::Composer;
use super::frontier::{Callers, Frontier};
use super::scheduler::Strategy;
use super::strategies::kill::{Catch, Hunter, Kills};
use super::strategies::solve::{Flipper, History};
use super::strategies::vary::Climber;
use crate::harness::Subject;
use crate::harness::runner::Runner;

/// What one turn costs even if it runs nothing, so that a task always ends.
const TURN_WORK: u64 = 100;

pub struct Task<'p> {
    pub strategy: Strategy,
    pub seed: u64,
    pub finds: Vec<Arc<Find>>,
    pub mutants: Vec<u32>,
    pub may_try_hard: bool,
    pub backlog: Option<Backlog<'p>>,
}

pub struct Done<'p> {
    pub backlog: Option<Backlog<'p>>,
    pub strategy: Strategy,
    pub report: Report,
    pub work: u64,
    pub aimed_at: Vec<u32>,
    pub catch: Catch,
    pub history: History,
    pub hard_work: u64,
    pub solved: (solver::Learned, solver::Stats),
}

/// What all tasks of a round read.
pub struct Round<'a, 'p> {
    pub subject: &'p Subject<'p>,
    pub options: &'a Options,
    pub archive: &'a Archive,
    pub kills: &'a Kills,
    pub frontier: Frontier<'a>,
    pub callers: &'a Callers,
    pub history: &'a History,
    pub cache: &'a solver::Cache,
    /// The work of each task.
    pub granted: u64,
    pub deadline: Deadline,
}

impl<'p> Round<'_, 'p> {
    pub fn run(
        &self,
        runner: &mut Runner<'p>,
        mut task: Task<'p>,
        should_stop: &(impl Fn() -> bool + Sync),
    ) -> Option<Done<'p>> {
        let (subject, granted) = (self.subject, self.granted);
        let mut claims = self.archive.claims(&subject.goals);
        let mut climber = Climber {
            subject,
            frontier: &self.frontier,
            callers: self.callers,
            composer: Composer::new(subject, task.seed),
            uses_graphs: self.options.graphs,
        };
        let mut flipper = Flipper {
            solver: Solver::new(&self.options.solver_config, self.cache).until(self.deadline),
            earlier: self.history,
            history: History::default(),
            may_try_hard: task.may_try_hard,
            hard_work: 0,
        };
        let mut finds = task.finds.iter();
        let mut aimed_at = Vec::new();
        let mut hunter = Hunter::new(subject, self.archive, self.kills);
        let mut mutants = task.mutants.iter().cycle();
        if let Some(backlog) = &mut task.backlog {
            let how = (Inputs::symbolic(self.options.solver), Bounds::BRISK);
            let solver = &mut flipper.solver;
            let mut explorer = Explorer::new(runner, &mut claims, solver, how, should_stop);
            backlog.work(&mut explorer, granted)?;
        }
        while runner.work < granted && task.backlog.is_none() {
            (!should_stop()).then_some(())?;
            runner.work += TURN_WORK;
            if let Some(find) = finds.next() {
                flipper.explore(&mut climber, runner, &mut claims, &find.case, true, granted);
            } else if let Some(&mutant) = mutants.next() {
                let solver = Some(&mut flipper.solver).filter(|_| self.options.solver);
                hunter.hunt(&mut climber, runner, &mut claims, solver, mutant);
            } else {
                aimed_at.extend(pursue(
                    task.strategy,
                    &mut climber,
                    &mut flipper,
                    runner,
                    &mut claims,
                    granted,
                ));
            }
        }
        // The solver may have been cut short.
        (!should_stop()).then_some(())?;
        Some(Done {
            backlog: task.backlog,
            strategy: task.strategy,
            report: claims.report,
            work: runner.work,
            aimed_at,
            catch: hunter.catch,
            history: flipper.history,
            hard_work: flipper.hard_work,
            solved: flipper.solver.finish(),
        })
    }
}

/// Works from one start on the frontier, and returns the goal that it was after.
fn pursue(
    strategy: Strategy,
    climber: &mut Climber,
    flipper: &mut Flipper,
    runner: &mut Runner,
    claims: &mut Claims,
    until: u64,
) -> Option<u32> {
    let start = climber.frontier.start(&mut climber.composer.rng);
    match start.find.filter(|_| strategy == Strategy::Solve) {
        Some(find) => {
            // The find's own forks have been tried. Those of a neighbour have not.
            let mut aim = climber.aim(start.goal);
            let case = climber.mutant(&find.case, &mut aim);
            flipper.explore(climber, runner, claims, &case, false, until);
        }
        None => climber.climb(runner, claims, &start, until),
    }
    start.goal
}
