//! What the references among a call's inputs point to, as far as a path has decided that.

use std::rc::Rc;

use indexmap::IndexMap;
use program::ClassId;

/// No two choices for one input are the same value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Choice {
    Null,
    /// An object that no input decided before points to. Its fields are further inputs.
    New,
    /// The new object of this input.
    Same(usize),
    /// The receiver or argument at this position, which the user chose.
    Given(usize),
    /// By its position in the enum.
    Constant(usize),
}

#[derive(Clone)]
pub struct Decision {
    pub choice: Choice,
    /// All that it could have been.
    pub options: Rc<[Choice]>,
    /// Those that a new object may still have. A run takes the first.
    pub classes: Rc<[ClassId]>,
}

/// By input, in the order in which they were decided. A holder comes before its fields.
#[derive(Clone, Default)]
pub struct Shape(Rc<IndexMap<usize, Decision>>);

impl Shape {
    pub fn get(&self, input: usize) -> Option<&Decision> {
        self.0.get(&input)
    }

    pub fn decisions(&self) -> impl ExactSizeIterator<Item = (usize, &Decision)> {
        self.0.iter().map(|(&input, decision)| (input, decision))
    }

    /// The inputs that point to new instances and arrays, each with its classes.
    pub fn objects(&self) -> impl Iterator<Item = (usize, &[ClassId])> {
        let new = self.decisions().filter(|it| !it.1.classes.is_empty());
        new.map(|(input, decision)| (input, &*decision.classes))
    }

    #[must_use]
    pub(super) fn with(&self, input: usize, decision: Decision) -> Self {
        let mut shape = self.clone();
        Rc::make_mut(&mut shape.0).insert(input, decision);
        shape
    }

    /// The same, with only some of the classes of a new object left.
    #[must_use]
    pub(super) fn narrowed(&self, input: usize, keeps: impl Fn(ClassId) -> bool) -> Self {
        let mut decision = self.0[&input].clone();
        decision.classes = decision
            .classes
            .iter()
            .copied()
            .filter(|&it| keeps(it))
            .collect();
        self.with(input, decision)
    }
}
