//! The requests that wait for the worker, and the one that it has.

use std::collections::VecDeque;
use std::sync::mpsc::Sender;

use lsp_types::Range;
use lsp_types::json_rpc::Id;

use super::job::{Job, Work};
use super::wire::{self, Refusal};

pub struct Pending {
    pub id: Id,
    pub job: Job,
    /// What a hover is about, if the answer is one.
    pub hover: Option<Range>,
}

/// Dropping it lets the worker end.
pub struct Queue {
    worker: Sender<Job>,
    /// The worker has the first.
    pending: VecDeque<Pending>,
}

impl Queue {
    pub fn new(worker: Sender<Job>) -> Self {
        Self {
            worker,
            pending: VecDeque::new(),
        }
    }

    /// Whether another job would have to wait for long.
    pub fn is_busy(&self) -> bool {
        self.pending.iter().any(|it| it.job.work != Work::Glance)
    }

    pub fn add(&mut self, pending: Pending) {
        self.pending.push_back(pending);
        if self.pending.len() == 1 {
            self.start();
        }
    }

    fn start(&self) {
        if let Some(first) = self.pending.front() {
            _ = self.worker.send(first.job.clone());
        }
    }

    /// Takes the request that the worker has finished, and gives it the next.
    pub fn finish(&mut self) -> Option<Pending> {
        let finished = self.pending.pop_front();
        self.start();
        finished
    }

    /// The worker's own is answered once it has stopped, so that no file is written after the answer.
    pub fn cancel(&mut self, is_meant: impl Fn(&Pending) -> bool) {
        let mut is_running = true;
        self.pending.retain(|it| {
            let was_running = std::mem::take(&mut is_running);
            match is_meant(it) {
                true if was_running => it.job.cancel.request(),
                true => wire::respond(&it.id, Err(Refusal::cancelled())),
                false => {}
            }
            was_running || !is_meant(it)
        });
    }
}
