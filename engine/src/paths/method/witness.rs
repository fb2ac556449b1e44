//! The values of a call's inputs in one run.

use std::rc::Rc;

use indexmap::IndexMap;
use sjvm::Value;
use solver::{Model, TermId, Terms, VarId};

use super::inputs::Variable;
use super::shape::Shape;
use crate::harness::case::plainest;
use crate::harness::inputs::Part;

/// Lengths may grow this far without wrapping, when the machine counts a string's bytes.
const LONGEST: usize = 1 << 29;

/// A run adds the variables that it is the first to meet. So each keeps its number in all the
/// witnesses that descend from this one.
#[derive(Clone, Default)]
pub struct Witness {
    /// That of its threads. With none, they are watched for races.
    pub(super) schedule: Option<sjvm::interleaving::Schedule>,
    values: Rc<IndexMap<Variable, u64>>,
    pub shape: Shape,
}

impl Witness {
    /// By their numbers.
    pub fn variables(&self) -> impl Iterator<Item = (Variable, u64)> {
        self.values
            .iter()
            .map(|(&variable, &bits)| (variable, bits))
    }

    #[must_use]
    pub fn solved(&self, model: &Model) -> Self {
        let mut witness = self.clone();
        for (variable, bits) in model.changes() {
            Rc::make_mut(&mut witness.values)[variable.0 as usize] = bits;
        }
        witness
    }

    pub(super) fn number(&self, variable: Variable) -> Option<usize> {
        self.values.get_index_of(&variable)
    }

    /// The variables of the characters or numbers that have this length. An array of references has none.
    pub(super) fn elements(&self, length: VarId) -> Vec<VarId> {
        let input = |at: &VarId| Some(self.values.get_index(at.0 as usize)?.0.input);
        let after = (length.0 + 1..self.values.len() as u32).map(VarId);
        after.take_while(|it| input(it) == input(&length)).collect()
    }

    /// Of a string or an array.
    pub fn length(&self, input: usize) -> usize {
        self.values
            .get(&Variable::length_of(input))
            .map_or(0, |&it| it as usize)
    }

    /// The term of each variable, in a store that had none.
    pub(super) fn declare(&self, terms: &mut Terms) -> Vec<TermId> {
        let declare = |(it, bits): (Variable, u64)| it.declare(terms, bits, LONGEST);
        self.variables().map(declare).collect()
    }

    /// The value of a variable. A new one joins this witness, and its term joins `declared`.
    pub(super) fn value(
        &mut self,
        variable: Variable,
        terms: &mut Terms,
        declared: &mut Vec<TermId>,
    ) -> Value {
        let number = self.number(variable).unwrap_or_else(|| {
            let bits = plainest(variable.ty);
            declared.push(variable.declare(terms, bits, LONGEST));
            Rc::make_mut(&mut self.values).insert_full(variable, bits).0
        });
        Value::symbolic(self.values[number], declared[number])
    }

    /// Those of the variables' terms that are lengths.
    pub(super) fn lengths(&self, declared: &[TermId]) -> Vec<TermId> {
        let all = self.values.keys().zip(declared);
        all.filter_map(|(it, &term)| (it.part == Part::Length).then_some(term))
            .collect()
    }
}
