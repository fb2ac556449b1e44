//! A node of a constraint tree is named by a hash of the decisions that lead to it, and holds no term.
//! So a tree outlives the run that grew it, and can move to another thread.

use sjvm::{Fork, ForkKind, Vm};
use solver::{Node, Relation, TermId};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct NodeName(u64);

impl NodeName {
    pub const ROOT: Self = Self(0);

    /// The node that a run comes to from here, if it leaves these forks behind.
    pub fn after(self, vm: &Vm, forks: &[Fork]) -> Self {
        forks.iter().fold(self, |name, fork| {
            let name = name.mix(fork.site);
            match fork.kind {
                ForkKind::Pin => comparison(vm, fork).map_or(name, |(relation, _, bits)| {
                    name.mix(relation as u64).mix(bits)
                }),
                _ => name,
            }
        })
    }

    /// The same after a call that went to this leaf of its own.
    pub fn after_call(self, leaf: Self) -> Self {
        self.mix(leaf.0)
    }

    fn mix(self, word: u64) -> Self {
        let product = u128::from(self.0.rotate_left(17) ^ word ^ 0x243F_6A88_85A3_08D3)
            * 0x9E37_79B9_7F4A_7C15;
        Self(product as u64 ^ (product >> 64) as u64)
    }
}

/// The condition that the path took at a fork, if it compares a term with a constant.
pub fn comparison(vm: &Vm, fork: &Fork) -> Option<(Relation, TermId, u64)> {
    match vm.terms.node(vm.trace.path[fork.position]) {
        Node::Compare(relation, term, value) => {
            Some((relation, term, vm.terms.as_constant(value)?))
        }
        _ => None,
    }
}
