//! What a state knows about its symbolic slots, for Symstra's subsumption.

mod matrix;
mod residual;

use std::cell::RefCell;

use matrix::Matrix;
use residual::Residual;

use crate::groups::Groups;
use crate::orderings::{Orderings, Place, Wrapping};
use crate::query::{Extractor, Query};
use crate::{Sort, TermId, Terms};

/// The tuples of values that a state's slots can hold.
///
/// Orderings, bounds and disequalities are kept as a matrix over the slots alone. A state that
/// says more also keeps its terms.
#[derive(Clone, Debug)]
pub struct StateCondition {
    matrix: Matrix,
    residual: Option<Box<Residual>>,
}

/// Buffers that outlive a capture. They make it faster and never change its result.
#[derive(Default)]
struct Scratch {
    groups: Groups,
    extractor: Extractor,
    orderings: Orderings,
    roots: Vec<TermId>,
    query: Query,
}

thread_local! {
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}

impl Scratch {
    fn capture(&mut self, terms: &Terms, slots: &[TermId], path: &[TermId]) -> StateCondition {
        let (query, orderings) = (&mut self.query, &mut self.orderings);
        self.groups.relevant(terms, path, slots, &mut self.roots);
        self.roots.splice(..0, slots.iter().copied());
        self.extractor.extract(terms, &self.roots, query);
        let (slots, conditions) = query.roots.split_at(slots.len());
        let mut is_exact = orderings.read(query, conditions, Wrapping::Forget);
        let places = slots.iter().map(|&slot| {
            // Conditions have no vertex of their own.
            if query[slot].sort == Sort::Bool && query.constant(slot).is_none() {
                is_exact = false;
                return Place::at(orderings.graph.add_vertex((0, 1)));
            }
            orderings.places[slot.index()]
        });
        let places: Vec<Place> = places.collect();
        let matrix = Matrix::project(&orderings.graph, &places, is_exact);
        let residual = (!matrix.is_exact).then(|| Box::new(Residual::new(query, slots.len())));
        StateCondition { matrix, residual }
    }
}

impl StateCondition {
    /// `slots` are the heap's numbers in a canonical order, and `path` holds under the witness.
    pub fn capture(terms: &Terms, slots: &[TermId], path: &[TermId]) -> Self {
        SCRATCH.with_borrow_mut(|scratch| scratch.capture(terms, slots, path))
    }

    pub(crate) fn comparison_work(&self) -> u64 {
        4 + 4 * self.matrix.slot_count() as u64
    }

    /// The answer, unless it takes the solver.
    pub(crate) fn obviously_subsumes(&self, narrow: &StateCondition) -> Option<bool> {
        if self.matrix.slot_count() != narrow.matrix.slot_count() {
            return Some(false);
        }
        match (&self.residual, &narrow.residual) {
            (None, _) => Some(self.matrix.follows_from(&narrow.matrix)),
            (Some(_), None) => Some(false),
            (Some(wide), Some(narrow)) if wide.digest == narrow.digest => Some(true),
            (Some(_), Some(narrow)) if !self.matrix.follows_from(&narrow.sample) => Some(false),
            _ => None,
        }
    }

    /// `refutes` tells whether a goal is infeasible on a path. Also gives the work done here.
    pub(crate) fn prove_subsumes(
        &self,
        narrow: &StateCondition,
        refutes: impl FnMut(&Terms, &[TermId], TermId) -> bool,
    ) -> (bool, u64) {
        match (&self.residual, &narrow.residual) {
            (Some(wide), Some(narrow)) => {
                (wide.subsumes(narrow, refutes), wide.work() + narrow.work())
            }
            _ => (false, 0),
        }
    }
}
