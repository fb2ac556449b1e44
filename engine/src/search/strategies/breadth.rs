//! Explores candidate sequences by rising length, each path once.

use std::sync::Arc;

use crate::harness::Subject;
use crate::search::Options;
use crate::search::archive::{Find, Novelty};
use crate::search::calls::{Bounds, CallSearch, Inputs};
use crate::search::candidates::Backlog;
use crate::search::strategy::Strategy;
use crate::search::task::{State, Task};

pub struct Breadth<'p>(Backlog<'p>);

impl<'p> Strategy<'p> for Breadth<'p> {
    type Job = Backlog<'p>;

    fn new(subject: &'p Subject<'p>, options: &Options) -> Option<Self> {
        (options.breadth).then(|| Self(Backlog::of(subject, options.reductions)))
    }

    fn share(&self) -> f64 {
        if self.0.is_empty() { 0.0 } else { 0.1 }
    }

    fn plan(&mut self, _: State, tasks: usize) -> Vec<Backlog<'p>> {
        self.0.deal(tasks)
    }

    fn run(&self, share: &mut Backlog<'p>, task: &mut Task<'_, 'p>) {
        let how = (Inputs::symbolic(task.state.options.solver), Bounds::BRISK);
        let mut search = CallSearch::new(task.runner, &mut task.claims, &mut task.solver, how);
        share.work(&mut search, task.granted);
    }

    fn merge(&mut self, state: State, shares: Vec<Backlog<'p>>, _: &[(Novelty, Arc<Find>)]) {
        shares.into_iter().for_each(|it| self.0.take_back(it));
        self.0
            .drop_covered(state.subject, state.callers, state.archive);
    }
}
