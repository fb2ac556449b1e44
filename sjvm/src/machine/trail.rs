//! Choice points. Each part of the state keeps its own trail, and a choice point marks them all.

use solver::TermsMark;

use super::monitors::MonitorsMark;
use super::symbolic::TraceMark;
use super::thread::ThreadsMark;
use crate::{HeapMark, Ref, Vm};

/// A point between calls that the machine can return to.
#[derive(Clone, Copy)]
pub struct ChoicePoint {
    pub heap: HeapMark,
    monitors: MonitorsMark,
    folder: Option<Ref>,
    threads: ThreadsMark,
    background: usize,
    ceiling: usize,
    fuel: u64,
    draws: u64,
    terms: TermsMark,
    trace: TraceMark,
    notes: usize,
    statics: usize,
    failed: usize,
    constants: usize,
    interned: usize,
    mirrors: usize,
    identity_hashes: usize,
    split_chars: usize,
    kept_calls: usize,
}

impl Vm<'_> {
    pub fn choice_point(&mut self) -> ChoicePoint {
        ChoicePoint {
            heap: self.heap.mark(),
            monitors: self.monitors.mark(),
            folder: self.folder,
            threads: self.mark_threads(),
            background: self.unstable.background.len(),
            ceiling: self.heap.ceiling,
            fuel: self.fuel,
            draws: self.draws,
            terms: self.terms.mark(),
            trace: self.trace.mark(),
            notes: self.notes.mark(),
            statics: self.statics.len(),
            failed: self.failed.len(),
            constants: self.constants.len(),
            interned: self.interned.len(),
            mirrors: self.mirrors.len(),
            identity_hashes: self.identity_hashes.len(),
            split_chars: self.split_chars.len(),
            kept_calls: self.kept.calls.0.len(),
        }
    }

    /// Returns to a choice point. Later ones become invalid.
    pub fn backtrack(&mut self, to: &ChoicePoint) {
        self.heap.rewind(to.heap);
        self.monitors.rewind(to.monitors);
        self.rewind_threads(to.threads);
        self.unstable.background.truncate(to.background);
        self.unstable.rewind(self.heap.size());
        self.folder = to.folder;
        self.scopes.rewind(self.heap.size());
        self.heap.ceiling = to.ceiling;
        self.fuel = to.fuel;
        self.draws = to.draws;
        self.terms.rewind(to.terms);
        self.trace.rewind(to.trace);
        self.notes.rewind(to.notes);
        self.statics.truncate(to.statics);
        self.failed.truncate(to.failed);
        self.constants.truncate(to.constants);
        self.interned.truncate(to.interned);
        self.mirrors.truncate(to.mirrors);
        self.identity_hashes.truncate(to.identity_hashes);
        self.split_chars.truncate(to.split_chars);
        self.kept.calls.0.truncate(to.kept_calls);
    }
}
