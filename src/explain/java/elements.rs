//! The machine reads an array at an open index as a choice among all its elements in turn.

use engine::harness::inputs::{Part, Variable};
use itertools::Itertools;
use solver::{BinaryOp, Node, Relation, Sort, TermId};

use super::numbers::as_number;
use super::{Owner, Translator};
use crate::java::Expr;

/// A read at the index `x + offset`.
pub(super) struct Read {
    /// One of the array's elements.
    pub element: Variable<Owner>,
    x: TermId,
    offset: i32,
    /// The values that the path has written, each with how the index compares to a position.
    pub written: Vec<(Relation, usize, TermId)>,
}

impl Translator<'_, '_> {
    /// Takes `x == k ? yes : no` apart, where `at` is the index that `k` stands for. Returns `x`,
    /// what to add to it to get the index, and both arms.
    pub fn at_index(&self, term: TermId, at: usize) -> Option<(TermId, i32, [TermId; 2])> {
        let Node::Ite(test, yes, no) = self.terms.node(term) else {
            return None;
        };
        let Node::Compare(Relation::Eq, x, k) = self.terms.node(test) else {
            return None;
        };
        let offset = (at as i32).wrapping_sub(self.terms.as_constant(k)? as i32);
        (self.terms.sort(x) == Sort::Int).then_some((x, offset, [yes, no]))
    }

    pub fn index(&mut self, x: TermId, offset: i32) -> Expr {
        let offset = self.terms.constant(Sort::Int, i64::from(offset) as u64);
        let index = self.terms.binary(BinaryOp::Add, x, offset);
        self.number(index)
    }

    /// `None` unless most arms are one array's elements, each in its place.
    pub(super) fn as_read(&self, term: TermId) -> Option<Read> {
        let (x, offset, _) = self.at_index(term, 0)?;
        let (mut arms, mut rest) = (Vec::new(), term);
        while let Some((.., [yes, no])) =
            (self.at_index(rest, arms.len())).filter(|it| (it.0, it.1) == (x, offset))
        {
            arms.push((Relation::Eq, arms.len(), yes));
            rest = no;
        }
        arms.push((Relation::Ge, arms.len(), rest));
        let in_place = |&(_, at, arm): &(Relation, usize, TermId)| {
            self.variable(arm).filter(|it| it.part == Part::Element(at))
        };
        let element = arms.iter().find_map(in_place)?;
        let is_written = |arm: &_| in_place(arm).is_none_or(|it| it.input != element.input);
        let written = arms.iter().copied().filter(is_written).collect_vec();
        (2 * written.len() < arms.len()).then_some(Read {
            element,
            x,
            offset,
            written,
        })
    }

    pub(super) fn read(&mut self, read: Read) -> Expr {
        let index = self.index(read.x, read.offset);
        let element = as_number(read.element.ty, self.element(read.element.input, index));
        let written = read.written.into_iter().rev();
        written.fold(element, |otherwise, (relation, at, value)| {
            let index = self.index(read.x, read.offset);
            let is_here = index.compare(relation, Expr::int(at as i64));
            is_here.choose(self.number(value), otherwise)
        })
    }
}
