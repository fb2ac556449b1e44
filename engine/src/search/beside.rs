//! A round whose tasks also run their cases on another version of the class.

use solver::Solver;

use super::frontier::Frontier;
use super::task::{State, Task};
use super::{Search, work_per_task};
use crate::harness::runner::Runner;

impl<'p> Search<'p> {
    /// Runs a task for each job, with the work of the round that has this number. What they cover
    /// joins this search's archive. `None` if the deadline cuts it short.
    pub(crate) fn round_beside<J: Send, R: Send>(
        &mut self,
        other: &mut Self,
        (round, jobs): (u64, Vec<J>),
        run: impl Fn(&mut Task<'_, 'p>, &mut Runner<'p>, J) -> R + Sync,
    ) -> Option<Vec<R>> {
        let tasks = Vec::from_iter(jobs.into_iter().map(|job| (job, self.rng.u64(..))));
        let state = State {
            subject: self.pool.subject,
            options: &self.options,
            archive: &self.archive,
            callers: &self.callers,
            statistics: &self.statistics,
        };
        let frontier = Frontier::new(state.subject, state.archive, &self.effort);
        let pool = &mut self.pool;
        let done = pool.round_with(&mut other.pool, tasks, |[runner, its], (job, seed)| {
            runner.put_off_long_initialisers();
            its.put_off_long_initialisers();
            let solver = Solver::new(&self.options.solver_config, &self.cache).until(self.deadline);
            let mut task = Task::new(
                (state, &frontier),
                runner,
                solver,
                (seed, work_per_task(round)),
            );
            let result = run(&mut task, its, job);
            (!self.deadline.has_passed()).then_some(())?;
            Some((
                result,
                task.work(),
                task.claims.report,
                task.solver.finish(),
            ))
        })?;
        let mut results = Vec::new();
        for (result, work, report, (learned, solved)) in done {
            let news = self.absorb(report, solved);
            self.seeded.extend(news);
            self.cache.absorb(learned);
            self.statistics.gains.work += work;
            other.statistics.gains.work += work;
            results.push(result);
        }
        self.admit_initialiser();
        other.admit_initialiser();
        Some(results)
    }
}
