//! What holds whenever both versions are at the head of a loop.
//!
//! It starts as the state in which they first got there. Each later arrival that does not fit makes
//! it more general: registers whose values differ become unknowns, and registers that were equal
//! each time share one. So it keeps all equalities between the versions that have not failed.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use solver::{Effort, Sort, TermId};

use super::algebra::{Algebra, type_of};
use super::run::Run;

/// Both runs, on one path.
#[derive(Clone)]
pub struct Pair<'p> {
    pub runs: [Run<'p>; 2],
    pub path: Vec<TermId>,
}

pub struct Meeting<'p> {
    pub pair: Pair<'p>,
    /// The terms that stand for any value.
    unknowns: Vec<TermId>,
}

impl Pair<'_> {
    /// The registers of both runs, and then their one state.
    fn values(&self) -> Vec<Option<TermId>> {
        let frames = self.runs.iter().flat_map(|it| &it.frames);
        let registers = frames.flat_map(|it| &it.registers).copied();
        registers.chain([Some(self.runs[0].memory.state)]).collect()
    }

    fn set_values(&mut self, values: &[Option<TermId>]) {
        let frames = self.runs.iter_mut().flat_map(|it| &mut it.frames);
        let registers = frames.flat_map(|it| &mut it.registers);
        registers.zip(values).for_each(|(it, value)| *it = *value);
        if let Some(&Some(state)) = values.last() {
            (self.runs.iter_mut()).for_each(|it| it.memory.advance(state));
        }
    }
}

impl<'p> Meeting<'p> {
    pub fn new(pair: Pair<'p>) -> Self {
        let unknowns = Vec::new();
        Self { pair, unknowns }
    }

    /// Gives registers that were equal so far one term again, where theirs differ only in form.
    pub fn align(&self, algebra: &mut Algebra, arrival: &mut Pair) {
        let (own, mut values) = (self.pair.values(), arrival.values());
        // The state comes last, and is the same in both.
        for (first, later) in (0..values.len() - 1).tuple_combinations() {
            if let (Some(a), Some(b)) = (values[first], values[later])
                && own[first].is_some()
                && own[first] == own[later]
                && a != b
                && algebra.terms.sort(a) == algebra.terms.sort(b)
                && let differ = algebra.terms.differ(a, b)
                && algebra.refutes(Effort::Quick, &arrival.path, differ)
            {
                values[later] = Some(a);
            }
        }
        arrival.set_values(&values);
    }

    /// Whether an arrival is one of the states that this stands for.
    pub fn covers(&self, arrival: &Pair) -> bool {
        let mut meanings = FxHashMap::default();
        let mut both = self.pair.values().into_iter().zip(arrival.values());
        both.all(|values| match values {
            (None, _) => true,
            (Some(own), Some(value)) if self.unknowns.contains(&own) => {
                *meanings.entry(own).or_insert(value) == value
            }
            (own, value) => own == value,
        }) && self.pair.path.iter().all(|it| arrival.path.contains(it))
    }

    pub fn widen(&mut self, algebra: &mut Algebra, arrival: &Pair) {
        let mut unknowns = FxHashMap::default();
        let both = self.pair.values().into_iter().zip(arrival.values());
        let common = both.map(|(own, value)| {
            let (own, value) = own.zip(value)?;
            if own == value && !self.unknowns.contains(&own) {
                return Some(own);
            }
            // What may be bare bits has the sort of a `long`.
            let mut sorts = [own, value].into_iter().map(|it| algebra.terms.sort(it));
            let sort = sorts.find(|it| *it != Sort::Long).unwrap_or(Sort::Long);
            let unknown = unknowns.entry((own, value));
            Some(*unknown.or_insert_with(|| algebra.unknown(type_of(sort))))
        });
        let common = Vec::from_iter(common);
        self.pair.set_values(&common);
        self.pair.path.retain(|it| arrival.path.contains(it));
        self.unknowns = unknowns.into_values().collect();
    }
}
