//! What holds throughout a nest, as far as it has been read.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::range::Range;
use super::secrets::Secrets;
use crate::{FieldId, MethodId, Reg};

/// A range grows exactly so often, then by limits, and then to all values.
const EXACT_GROWTHS: u32 = 20;
const ALL_GROWTHS: u32 = 40;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Place {
    Field(FieldId),
    /// Empty until the method is called.
    Entry(MethodId),
    Argument(MethodId, Reg),
    /// Empty until the method returns.
    Result(MethodId),
}

#[derive(Default)]
struct Fact {
    range: Range,
    growths: u32,
    readers: IndexSet<MethodId>,
}

pub struct Facts {
    pub secrets: Secrets,
    /// The rising numbers at which a range that keeps growing may stop.
    limits: Vec<i64>,
    places: FxHashMap<Place, Fact>,
    /// The methods that have to be read, or read again.
    pub pending: IndexSet<MethodId>,
}

impl Facts {
    pub fn new(secrets: Secrets, limits: Vec<i64>, pending: IndexSet<MethodId>) -> Self {
        Self {
            secrets,
            limits,
            places: FxHashMap::default(),
            pending,
        }
    }

    pub fn read(&mut self, place: Place, reader: MethodId) -> Range {
        let fact = self.places.entry(place).or_default();
        fact.readers.insert(reader);
        fact.range.clone()
    }

    pub fn add(&mut self, place: Place, more: &Range) {
        let mut fact = self.places.remove(&place).unwrap_or_default();
        if self.grow(&mut fact.range, more, fact.growths) {
            fact.growths += 1;
            self.pending.extend(&fact.readers);
        }
        self.places.insert(place, fact);
    }

    /// Adds to a range that has grown so often, and says whether it grew again.
    pub fn grow(&self, range: &mut Range, more: &Range, growths: u32) -> bool {
        let is_new = !range.includes(more);
        if is_new {
            *range = match growths {
                ..EXACT_GROWTHS => range.or(more),
                EXACT_GROWTHS..ALL_GROWTHS => range.or(more).widened(range, &self.limits),
                _ => range
                    .or(more)
                    .widened(range, &[i32::MIN.into(), 0, i32::MAX.into()]),
            };
        }
        is_new
    }
}
