//! What a solver answers with, and the values of terms under it.

use crate::{TermId, Terms, VarId};

/// The variables that must leave their witness values.
#[derive(Clone, PartialEq, Eq, Default, Debug)]
pub struct Model {
    pub(crate) changes: Vec<(VarId, u64)>,
}

impl Model {
    /// The new value of `variable`, if it changes.
    pub fn get(&self, variable: VarId) -> Option<u64> {
        let index = self.changes.binary_search_by_key(&variable, |it| it.0);
        Some(self.changes[index.ok()?].1)
    }

    /// The new values, by rising variable.
    pub fn changes(&self) -> impl Iterator<Item = (VarId, u64)> + '_ {
        self.changes.iter().copied()
    }
}

impl FromIterator<(VarId, u64)> for Model {
    fn from_iter<I: IntoIterator<Item = (VarId, u64)>>(changes: I) -> Self {
        let mut changes = Vec::from_iter(changes);
        changes.sort_unstable();
        Self { changes }
    }
}

impl Terms {
    /// The value of `term` when the variables have their witnesses, but for the model's changes.
    pub fn evaluate(&self, term: TermId, model: &Model) -> u64 {
        let (query, origins) = self.extract(&[term]);
        let input = |&id: &VarId| model.get(id).unwrap_or(self.variable_info(id).witness);
        let inputs: Vec<u64> = origins.iter().map(input).collect();
        query.evaluate(&inputs)[query.roots[0].index()]
    }
}
