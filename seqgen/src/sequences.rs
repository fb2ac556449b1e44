//! The generator: a depth-first walk that puts calls in front of the method under test.

use std::ops::Add;

use fixedbitset::FixedBitSet;
use rayon::iter::{ParallelIterator, split};
use serde::Serialize;

use crate::receivers::Types;
use crate::{InvokableId, Search, Sequence, data_flow};

/// What a generator has done so far.
///
/// A reduction cuts a suffix as soon as it can. That counts once, however many sequences would
/// have ended in it: for those, compare `sequences` with the reduction on and off.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Counts {
    pub sequences: u64,
    pub cut_by_influence: u64,
    pub cut_by_partial_order: u64,
    pub cut_by_data_flow: u64,
    /// Calls tried in front of a suffix.
    pub work: u64,
}

impl Add for Counts {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            sequences: self.sequences + other.sequences,
            cut_by_influence: self.cut_by_influence + other.cut_by_influence,
            cut_by_partial_order: self.cut_by_partial_order + other.cut_by_partial_order,
            cut_by_data_flow: self.cut_by_data_flow + other.cut_by_data_flow,
            work: self.work + other.work,
        }
    }
}

/// What may be put in front of one suffix.
#[derive(Clone, Debug)]
struct Frame {
    untried: FixedBitSet,
    allowed: FixedBitSet,
    /// The invokables that influence some call of the suffix.
    influencers: FixedBitSet,
    /// The invokables that could move right, past a call with a lower id. Keeping them out leaves
    /// exactly one order of each class; looking at the next call alone would leave several.
    asleep: FixedBitSet,
    /// The receivers that no call of the suffix provides.
    missing: Types,
}

/// The candidates of one length, lazily. It holds one frame for each call, and nothing else grows.
#[derive(Clone, Debug)]
pub struct Sequences<'g> {
    search: Search<'g>,
    length: usize,
    /// The suffix, last call first.
    reversed: Vec<InvokableId>,
    /// `frames[n]` belongs to the suffix of `n` calls. Those beyond the suffix wait to be reused.
    frames: Vec<Frame>,
    counts: Counts,
}

impl<'g> Search<'g> {
    /// The executable candidates of exactly `length` calls, the method under test included.
    pub fn sequences(&self, length: usize) -> Sequences<'g> {
        Sequences::new(self.clone(), length)
    }

    /// The same sequences, made in parallel. Collecting them gives the same order.
    pub fn par_sequences(&self, length: usize) -> impl ParallelIterator<Item = Sequence> + use<'g> {
        split(self.sequences(length), Sequences::split).flatten_iter()
    }

    /// The counts that [`Self::sequences`] ends with, found in parallel.
    pub fn count(&self, length: usize) -> Counts {
        split(self.sequences(length), Sequences::split)
            .map(Sequences::exhaust)
            .reduce(Counts::default, |a, b| a + b)
    }
}

impl<'g> Sequences<'g> {
    fn new(search: Search<'g>, length: usize) -> Self {
        let empty = FixedBitSet::with_capacity(search.graphs.invokables().len());
        let mut root = Frame {
            untried: empty.clone(),
            allowed: search.allowed.clone(),
            influencers: empty.clone(),
            asleep: empty,
            missing: Types::new(),
        };
        root.untried.set(search.target.index(), length > 0);
        Self {
            search,
            length,
            reversed: Vec::new(),
            frames: vec![root],
            counts: Counts::default(),
        }
    }

    /// The next sequences, until there are `max_sequences` or `max_work` units are spent.
    /// A short or empty batch is not the end: ask [`Self::is_finished`].
    pub fn next_batch(&mut self, max_sequences: usize, max_work: u64) -> Vec<Sequence> {
        let work_limit = self.counts.work.saturating_add(max_work);
        std::iter::from_fn(|| self.next_within(work_limit))
            .take(max_sequences)
            .collect()
    }

    pub fn is_finished(&self) -> bool {
        let live = &self.frames[..=self.reversed.len()];
        live.iter().all(|frame| frame.untried.is_clear())
    }

    pub fn length(&self) -> usize {
        self.length
    }

    pub fn counts(&self) -> Counts {
        self.counts
    }

    fn exhaust(mut self) -> Counts {
        while self.advance(u64::MAX).is_some() {}
        self.counts
    }

    /// Divides a generator that has not yielded yet into an earlier and a later part.
    fn split(mut self) -> (Self, Option<Self>) {
        loop {
            let depth = self.reversed.len();
            let untried: Vec<usize> = self.frames[depth].untried.ones().collect();
            if untried.is_empty() || depth + 1 == self.length {
                return (self, None);
            }
            if untried.len() > 1 {
                let middle = untried[untried.len() / 2];
                let mut later = self.clone();
                later.counts = Counts::default();
                later.frames[depth].untried.remove_range(..middle);
                self.frames[depth].untried.remove_range(middle..);
                return (self, Some(later));
            }
            self.advance(self.counts.work + 1);
        }
    }

    fn next_within(&mut self, work_limit: u64) -> Option<Sequence> {
        let first = self.advance(work_limit)?;
        let suffix = self.reversed.iter().rev().copied();
        Some(std::iter::once(first).chain(suffix).collect())
    }

    /// Walks on to a call that completes the suffix, and returns it.
    fn advance(&mut self, work_limit: u64) -> Option<InvokableId> {
        while self.counts.work < work_limit {
            let untried = &mut self.frames[self.reversed.len()].untried;
            let Some(index) = untried.minimum() else {
                self.reversed.pop()?;
                continue;
            };
            untried.remove(index);
            self.counts.work += 1;
            let call = InvokableId::from_index(index);
            if self.try_call(call) {
                self.counts.sequences += 1;
                return Some(call);
            }
        }
        None
    }

    /// Says whether `call` completes a sequence. If it may lead to one, the suffix grows by it.
    fn try_call(&mut self, call: InvokableId) -> bool {
        let graphs = self.search.graphs;
        let room = self.length - self.reversed.len() - 1;
        let missing = self.missing_after(call);
        if graphs.receivers.calls_needed(&missing) > room {
            return false;
        }
        self.reversed.push(call);
        let flows = !self.search.reductions.data_flow
            || data_flow::may_flow(graphs, &self.reversed, room > 0);
        self.counts.cut_by_data_flow += u64::from(!flows);
        if flows && room > 0 {
            self.open_frame(call, missing);
            self.choose_candidates(room);
            return false;
        }
        self.reversed.pop();
        flows
    }

    fn missing_after(&self, call: InvokableId) -> Types {
        let graphs = self.search.graphs;
        let before = self.frames[self.reversed.len()].missing.iter().copied();
        let mut missing: Types = before
            .filter(|&ty| !graphs.producers[ty].contains(call.index()))
            .collect();
        for ty in graphs.receivers.of(call) {
            if !missing.contains(ty) {
                missing.push(*ty);
            }
        }
        missing
    }

    /// Derives the frame of the suffix that now starts with `call`.
    fn open_frame(&mut self, call: InvokableId, missing: Types) {
        let (graphs, depth) = (self.search.graphs, self.reversed.len());
        if self.frames.len() == depth {
            self.frames.push(self.frames[0].clone());
        }
        let (shorter, longer) = self.frames.split_at_mut(depth);
        let (parent, frame) = (&shorter[depth - 1], &mut longer[0]);
        frame.missing = missing;
        frame.influencers.clone_from(&parent.influencers);
        frame.influencers |= &graphs.influencers[call.index()];
        frame.allowed.clone_from(&parent.allowed);
        frame.asleep.clone_from(&parent.asleep);
        // The method under test stays last, so nothing moves past it.
        if depth == 1 {
            return;
        }
        frame.asleep.insert_range(call.index() + 1..);
        (frame.asleep).difference_with(&graphs.conflicts[call.index()]);
        if let Some(rule) = &self.search.one_receiver
            && rule.creators.contains(call.index())
        {
            frame.allowed.difference_with(&rule.not_before_creator);
        }
    }

    fn choose_candidates(&mut self, room: usize) {
        let Search {
            graphs, reductions, ..
        } = self.search;
        let frame = &mut self.frames[self.reversed.len()];
        let candidates = &mut frame.untried;
        candidates.clone_from(&frame.allowed);
        let is_unobtainable = |&ty: &usize| graphs.producers[ty].is_disjoint(&frame.allowed);
        if frame.missing.iter().any(is_unobtainable) {
            candidates.clear();
        }
        (graphs.receivers).narrow(&graphs.producers, &frame.missing, room, candidates);
        if reductions.influence {
            self.counts.cut_by_influence += candidates.difference_count(&frame.influencers) as u64;
            candidates.intersect_with(&frame.influencers);
        }
        if reductions.partial_order {
            self.counts.cut_by_partial_order += candidates.intersection_count(&frame.asleep) as u64;
            candidates.difference_with(&frame.asleep);
        }
        if reductions.data_flow && !candidates.is_clear() {
            let before = candidates.count_ones(..);
            data_flow::narrow(graphs, &self.reversed, candidates);
            self.counts.cut_by_data_flow += (before - candidates.count_ones(..)) as u64;
        }
    }
}

impl Iterator for Sequences<'_> {
    type Item = Sequence;

    fn next(&mut self) -> Option<Sequence> {
        self.next_within(u64::MAX)
    }
}
