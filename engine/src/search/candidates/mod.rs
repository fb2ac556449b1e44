//! Candidate Sequence Search: candidates by rising length, and every path through each.
//!
//! What is left to do lies in a backlog, which each round deals out to its tasks and takes back.

mod criteria;
mod walk;

use std::collections::{BTreeMap, VecDeque};

use seqgen::{InvokableId, Sequence, Sequences};

use super::archive::Archive;
use super::callers::Callers;
use super::calls::CallSearch;
use crate::harness::Subject;
pub use criteria::MAX_STEPS;
use walk::Walk;

/// The candidates that are made and sorted at once, and how many of them one walk takes.
const BATCH: usize = 512;
const SLICE: usize = 64;
/// The fewest targets that are kept together, so that their candidates share prefixes.
const TARGETS_PER_TASK: usize = 8;
/// The calls that one batch may try, and the work of each in the units of `Runner::work`.
const GENERATION_TRIES: u64 = 4096;
const TRY_WORK: u64 = 40;

/// Longer sequences are left to the depth search, unless the search is exhaustive.
const USUAL_MAX_LENGTH: usize = 12;

/// Any combination is sound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reductions {
    pub generation: seqgen::Reductions,
    /// An executed path goes on only while each of its calls may influence a later one.
    pub path_criteria: bool,
}

impl Default for Reductions {
    fn default() -> Self {
        Self {
            generation: seqgen::Reductions::default(),
            path_criteria: true,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, derive_more::AddAssign)]
pub struct Finished {
    pub returned: u64,
    pub threw: u64,
}

#[derive(Clone, Debug, Default)]
pub struct Totals {
    pub sequences: u64,
    /// For each method under test, the finished paths through it as the last call.
    pub paths: BTreeMap<InvokableId, Finished>,
}

/// The candidates of one method under test.
struct Lane<'g> {
    target: InvokableId,
    search: seqgen::Search<'g>,
    sequences: Sequences<'g>,
    max_length: usize,
}

enum Slice {
    /// Sorted candidates of one length.
    Waiting(Vec<Sequence>),
    Started(Box<Walk>),
}

/// The work that is left, or one task's share of it.
pub struct Backlog<'g> {
    reductions: Reductions,
    lanes: Vec<Lane<'g>>,
    slices: VecDeque<Slice>,
    pub totals: Totals,
}

impl<'g> Backlog<'g> {
    pub fn new(reductions: Reductions) -> Self {
        Self {
            reductions,
            lanes: Vec::new(),
            slices: VecDeque::new(),
            totals: Totals::default(),
        }
    }

    /// The candidates for every method under test.
    pub fn of(subject: &'g Subject, reductions: Reductions) -> Self {
        let mut backlog = Self::new(reductions);
        let catalog = &subject.catalog;
        for target in catalog.targets() {
            let search = seqgen::Search::new(&catalog.graphs, target);
            backlog.add(target, search, USUAL_MAX_LENGTH);
        }
        backlog
    }

    /// Adds the candidates for one method under test, of up to `max_length` calls.
    pub fn add(&mut self, target: InvokableId, search: seqgen::Search<'g>, max_length: usize) {
        let search = search.reductions(self.reductions.generation);
        self.lanes.extend((max_length > 0).then(|| Lane {
            target,
            sequences: search.sequences(1),
            search,
            max_length: max_length.min(MAX_STEPS),
        }));
    }

    pub fn is_empty(&self) -> bool {
        self.lanes.is_empty() && self.slices.is_empty()
    }

    /// The length of the shortest candidates that are still to be made.
    pub fn length(&self) -> Option<usize> {
        self.lanes.iter().map(|it| it.sequences.length()).min()
    }

    /// Forgets the candidates of the methods that have nothing left to cover.
    pub fn drop_covered(&mut self, subject: &Subject, callers: &Callers, archive: &Archive) {
        let outcomes = subject.goals.outcomes.iter_enumerated();
        let mut methods: Vec<_> = outcomes
            .filter(|(outcome, about)| about.is_goal && archive.lacks_good_case(*outcome))
            .map(|(_, about)| about.method)
            .collect();
        methods.dedup();
        let mut open = vec![false; subject.catalog.invokables.len()];
        for target in methods.iter().flat_map(|&it| callers.of(it)) {
            open[target.index()] = true;
        }
        let is_open = |target: InvokableId| open[target.index()];
        self.lanes.retain(|lane| is_open(lane.target));
        self.slices.retain_mut(|slice| match slice {
            Slice::Waiting(sequences) => {
                sequences.retain(|it| it.last().is_some_and(|&target| is_open(target)));
                !sequences.is_empty()
            }
            Slice::Started(_) => true,
        });
    }

    /// Hands out everything, in `tasks` shares.
    pub fn deal(&mut self, tasks: usize) -> Vec<Self> {
        let mut shares: Vec<Self> = (0..tasks).map(|_| Self::new(self.reductions)).collect();
        if tasks == 0 {
            return shares;
        }
        for (at, slice) in self.slices.drain(..).enumerate() {
            shares[at % tasks].slices.push_back(slice);
        }
        self.lanes.sort_by_key(|lane| lane.sequences.length());
        let makers = self.lanes.len().div_ceil(TARGETS_PER_TASK).min(tasks);
        for (at, lane) in self.lanes.drain(..).enumerate() {
            shares[tasks - 1 - at % makers].lanes.push(lane);
        }
        shares
    }

    pub fn take_back(&mut self, share: Self) {
        self.lanes.extend(share.lanes);
        for slice in share.slices {
            // The shortest candidates come first, and a walk that has started before them all.
            let at = self
                .slices
                .partition_point(|it| it.length() <= slice.length());
            self.slices.insert(at, slice);
        }
        self.totals.sequences += share.totals.sequences;
        for (target, paths) in share.totals.paths {
            *self.totals.paths.entry(target).or_default() += paths;
        }
    }

    /// Works until the task's work reaches `until`, the deadline passes, or nothing is left.
    pub fn work(&mut self, search: &mut CallSearch, until: u64) {
        let reductions = self.reductions;
        search.runner.vm.heap.log_reads(reductions.path_criteria);
        // Making candidates before they run out leaves some for the other tasks of the next round.
        if self.slices.len() < 2 {
            self.generate(search);
        }
        while search.runner.work() + search.solver.work() < until
            && !self.is_empty()
            && !search.solver.is_out_of_time()
        {
            search.runner.charge(10);
            match self.slices.front_mut() {
                None => self.generate(search),
                Some(Slice::Started(walk)) if walk.is_finished() => drop(self.slices.pop_front()),
                Some(Slice::Started(walk)) => walk.advance(search, reductions, &mut self.totals),
                Some(Slice::Waiting(sequences)) => {
                    self.totals.sequences += sequences.len() as u64;
                    self.slices[0] =
                        Slice::Started(Walk::new(search, sequences, reductions).into());
                }
            }
        }
        search.runner.vm.heap.log_reads(false);
    }

    /// Takes a few of the shortest candidates from each lane in turn.
    fn generate(&mut self, search: &mut CallSearch) {
        let Some(length) = self.length() else {
            return;
        };
        let is_due = |lane: &Lane| lane.sequences.length() == length;
        let due = self.lanes.iter().filter(|it| is_due(it)).count();
        let mut batch = Vec::new();
        self.lanes.retain_mut(|lane| {
            if !is_due(lane) {
                return true;
            }
            let before = lane.sequences.work();
            let tries = GENERATION_TRIES.div_ceil(due as u64);
            batch.extend(lane.sequences.next_batch(BATCH.div_ceil(due), tries));
            search
                .runner
                .charge(TRY_WORK * (1 + lane.sequences.work() - before));
            if lane.sequences.is_finished() {
                lane.sequences = lane.search.sequences(length + 1);
            }
            lane.sequences.length() <= lane.max_length
        });
        batch.sort_unstable();
        let slices = batch.chunks(SLICE).map(|it| Slice::Waiting(it.to_vec()));
        self.slices.extend(slices);
    }
}

impl Slice {
    fn length(&self) -> usize {
        match self {
            Self::Waiting(sequences) => sequences.first().map_or(0, Vec::len),
            Self::Started(_) => 0,
        }
    }
}
