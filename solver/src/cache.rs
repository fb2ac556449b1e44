//! Remembered answers, keyed by the structure of a query.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::Effort;
use crate::digest::Digest;
use crate::layer::Verdict;

/// The size of one generation, in words: 16 MiB.
const GENERATION_WORDS: usize = 2 << 20;
const WORDS_PER_ENTRY: usize = 10;

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub verdict: Verdict,
    pub effort: Effort,
}

impl Entry {
    /// Whether solving again at `effort` would be pointless.
    pub fn serves(&self, effort: Effort) -> bool {
        self.verdict != Verdict::Unknown || self.effort >= effort
    }

    fn words(&self) -> usize {
        match &self.verdict {
            Verdict::Model(values) => WORDS_PER_ENTRY + values.len(),
            _ => WORDS_PER_ENTRY,
        }
    }
}

/// The answers that one [`Solver`](crate::Solver) found.
#[derive(Default, Debug)]
pub struct Learned {
    entries: IndexMap<Digest, Entry, FxBuildHasher>,
    words: usize,
}

impl Learned {
    pub(crate) fn get(&self, key: Digest) -> Option<&Entry> {
        self.entries.get(&key)
    }

    pub(crate) fn insert(&mut self, key: Digest, verdict: Verdict, effort: Effort) {
        let entry = Entry { verdict, effort };
        if self.words < GENERATION_WORDS {
            self.words += entry.words();
            self.entries.insert(key, entry);
        }
    }
}

/// Answers shared by all tasks of a round. When the young generation is full it replaces the old
/// one, so memory is bounded and eviction depends only on the order of [`Cache::absorb`].
#[derive(Default, Debug)]
pub struct Cache {
    young: FxHashMap<Digest, Entry>,
    old: FxHashMap<Digest, Entry>,
    young_words: usize,
}

impl Cache {
    pub fn absorb(&mut self, learned: Learned) {
        for (key, entry) in learned.entries {
            let is_known = |known: &Entry| match entry.verdict {
                Verdict::Unknown => known.serves(entry.effort),
                _ => known.verdict != Verdict::Unknown,
            };
            if self.get(key).is_some_and(is_known) {
                continue;
            }
            if self.young_words >= GENERATION_WORDS {
                self.old = std::mem::take(&mut self.young);
                self.young_words = 0;
            }
            self.young_words += entry.words();
            self.young.insert(key, entry);
        }
    }

    pub(crate) fn get(&self, key: Digest) -> Option<&Entry> {
        self.young.get(&key).or_else(|| self.old.get(&key))
    }
}
