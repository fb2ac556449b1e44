//! The nodes that terms are made of.

use std::num::NonZeroU32;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::digest::Digest;
use crate::{BinaryOp, Primitive, Relation, UnaryOp};

/// A term's place in its [`Terms`](crate::Terms). Operands come before their users.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Serialize, Deserialize)]
pub struct TermId(NonZeroU32);

impl TermId {
    #[inline]
    pub fn raw(self) -> u32 {
        self.0.get()
    }

    #[inline]
    pub fn from_raw(raw: u32) -> Option<TermId> {
        NonZeroU32::new(raw).map(TermId)
    }

    #[inline]
    pub(crate) fn at(index: usize) -> TermId {
        TermId(NonZeroU32::MIN.saturating_add(index as u32))
    }

    #[inline]
    pub(crate) fn index(self) -> usize {
        self.raw() as usize - 1
    }
}

/// Variables are numbered from 0 in the order of their creation.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Serialize, Deserialize)]
pub struct VarId(pub u32);

impl VarId {
    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Serialize, Deserialize)]
pub struct TableId(pub(crate) u32);

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Serialize, Deserialize)]
pub enum Node {
    Const(u64),
    Var(VarId),
    Unary(UnaryOp, TermId),
    Binary(BinaryOp, TermId, TermId),
    Compare(Relation, TermId, TermId),
    Not(TermId),
    And(TermId, TermId),
    Or(TermId, TermId),
    Ite(TermId, TermId, TermId),
    Select(TableId, TermId),
}

impl Node {
    #[inline]
    pub fn operands(self) -> impl DoubleEndedIterator<Item = TermId> {
        let none = TermId::at(0);
        let (all, count) = match self {
            Node::Const(_) | Node::Var(_) => ([none; 3], 0),
            Node::Unary(_, a) | Node::Not(a) | Node::Select(_, a) => ([a; 3], 1),
            Node::Binary(_, a, b) | Node::Compare(_, a, b) | Node::And(a, b) | Node::Or(a, b) => {
                ([a, b, b], 2)
            }
            Node::Ite(a, b, c) => ([a, b, c], 3),
        };
        (0..count).map(move |i| all[i])
    }

    #[inline]
    pub(crate) fn map_operands(self, f: impl Fn(TermId) -> TermId) -> Node {
        match self {
            Node::Const(_) | Node::Var(_) => self,
            Node::Unary(op, a) => Node::Unary(op, f(a)),
            Node::Binary(op, a, b) => Node::Binary(op, f(a), f(b)),
            Node::Compare(relation, a, b) => Node::Compare(relation, f(a), f(b)),
            Node::Not(a) => Node::Not(f(a)),
            Node::And(a, b) => Node::And(f(a), f(b)),
            Node::Or(a, b) => Node::Or(f(a), f(b)),
            Node::Ite(a, b, c) => Node::Ite(f(a), f(b), f(c)),
            Node::Select(table, a) => Node::Select(table, f(a)),
        }
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Variable {
    pub ty: Primitive,
    pub witness: u64,
    pub term: TermId,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Table {
    pub values: Arc<[u64]>,
    pub digest: Digest,
}

#[inline]
pub(crate) fn look_up(table: &[u64], index: u64) -> u64 {
    table.get(index as usize).copied().unwrap_or(0)
}
