//! What a strategy is, and how a round holds strategies whose jobs differ in type.

use std::sync::Arc;

use super::Options;
use super::archive::{Find, Novelty};
use super::task::{State, Task};
use crate::harness::Subject;

/// A way to find cases. It owns its state, which changes only between rounds.
pub trait Strategy<'p>: Sized + Send + Sync + 'p {
    /// What one task is to do, and then what came of it besides its claims.
    type Job: Send + 'p;

    /// `None` where it is switched off, or has nothing to do for this class.
    fn new(subject: &'p Subject<'p>, options: &Options) -> Option<Self>;

    /// The part of the work that it gets even when it finds nothing. With 0 it is offered no task.
    fn share(&self) -> f64;

    /// The jobs of the next round, in which it is offered this many tasks.
    fn plan(&mut self, state: State, tasks: usize) -> Vec<Self::Job>;

    fn run(&self, job: &mut Self::Job, task: &mut Task<'_, 'p>);

    /// Takes its jobs back in order. `news` are the finds of all strategies in the round.
    fn merge(&mut self, _: State, _jobs: Vec<Self::Job>, _news: &[(Novelty, Arc<Find>)]) {}

    /// Whether it is worth another round though no goal is open.
    fn has_more(&self, _: State) -> bool {
        false
    }
}

pub type Work<'a, 'p> = Box<dyn FnOnce(&mut Task<'_, 'p>) + Send + 'a>;

/// A [`Strategy`] that keeps the jobs of the current round.
pub trait Registered<'p>: Send {
    fn share(&self) -> f64;
    fn plan(&mut self, state: State, tasks: usize) -> Vec<Work<'_, 'p>>;
    fn merge(&mut self, state: State, news: &[(Novelty, Arc<Find>)]);
    fn has_more(&self, state: State) -> bool;
}

struct WithJobs<S, J>(S, Vec<J>);

pub fn register<'p, S: Strategy<'p>>(
    subject: &'p Subject<'p>,
    options: &Options,
) -> Option<Box<dyn Registered<'p> + 'p>> {
    Some(Box::new(WithJobs(S::new(subject, options)?, Vec::new())))
}

impl<'p, S: Strategy<'p>> Registered<'p> for WithJobs<S, S::Job> {
    fn share(&self) -> f64 {
        self.0.share()
    }

    fn plan(&mut self, state: State, tasks: usize) -> Vec<Work<'_, 'p>> {
        self.1 = self.0.plan(state, tasks);
        let (strategy, jobs) = (&self.0, self.1.iter_mut());
        jobs.map(|job| Box::new(|task: &mut Task<'_, 'p>| strategy.run(job, task)) as Work)
            .collect()
    }

    fn merge(&mut self, state: State, news: &[(Novelty, Arc<Find>)]) {
        self.0.merge(state, std::mem::take(&mut self.1), news);
    }

    fn has_more(&self, state: State) -> bool {
        self.0.has_more(state)
    }
}
