//! The generator: a depth-first walk that puts calls in front of the method under test.

use fixedbitset::FixedBitSet;

use crate::receivers::Types;
use crate::{InvokableId, Search, Sequence, data_flow};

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
    work: u64,
}

impl<'g> Search<'g> {
    /// The executable candidates of exactly `length` calls, the method under test included.
    pub fn sequences(&self, length: usize) -> Sequences<'g> {
        let empty = FixedBitSet::with_capacity(self.graphs.invokables().len());
        let mut root = Frame {
            untried: empty.clone(),
            allowed: self.allowed.clone(),
            influencers: empty.clone(),
            asleep: empty,
            missing: Types::new(),
        };
        root.untried.set(self.target.index(), length > 0);
        Sequences {
            search: self.clone(),
            length,
            reversed: Vec::new(),
            frames: vec![root],
            work: 0,
        }
    }
}

impl Sequences<'_> {
    /// The next sequences, until there are `max_sequences` or `max_work` units are spent.
    /// A short or empty batch is not the end: ask [`Self::is_finished`].
    pub fn next_batch(&mut self, max_sequences: usize, max_work: u64) -> Vec<Sequence> {
        let work_limit = self.work.saturating_add(max_work);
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

    /// How many calls it has tried in front of a suffix.
    pub fn work(&self) -> u64 {
        self.work
    }

    /// Walks on to a call that completes the suffix.
    fn next_within(&mut self, work_limit: u64) -> Option<Sequence> {
        while self.work < work_limit {
            let untried = &mut self.frames[self.reversed.len()].untried;
            let Some(index) = untried.minimum() else {
                self.reversed.pop()?;
                continue;
            };
            untried.remove(index);
            self.work += 1;
            let call = InvokableId::new(index);
            if self.try_call(call) {
                let suffix = self.reversed.iter().rev().copied();
                return Some(std::iter::once(call).chain(suffix).collect());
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
        let (graphs, reductions) = (self.search.graphs, self.search.reductions);
        let frame = &mut self.frames[self.reversed.len()];
        let candidates = &mut frame.untried;
        candidates.clone_from(&frame.allowed);
        let is_unobtainable = |&ty: &usize| graphs.producers[ty].is_disjoint(&frame.allowed);
        if frame.missing.iter().any(is_unobtainable) {
            candidates.clear();
        }
        (graphs.receivers).narrow(&graphs.producers, &frame.missing, room, candidates);
        if reductions.influence {
            candidates.intersect_with(&frame.influencers);
        }
        if reductions.partial_order {
            candidates.difference_with(&frame.asleep);
        }
        if reductions.data_flow && !candidates.is_clear() {
            data_flow::narrow(graphs, &self.reversed, candidates);
        }
    }
}

impl Iterator for Sequences<'_> {
    type Item = Sequence;

    fn next(&mut self) -> Option<Sequence> {
        self.next_within(u64::MAX)
    }
}
