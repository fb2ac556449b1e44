//! Sequence grouping: a common prefix is explored once.

use std::ops::Index;

use index_vec::{IndexVec, define_index_type};
use rustc_hash::FxHashMap;

use crate::{InvokableId, Reductions};

define_index_type! {
    pub struct NodeId = u32;
}

/// One call, after the calls on the way to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PrefixNode {
    pub call: InvokableId,
    /// In the order in which they were first seen.
    pub children: Vec<NodeId>,
    /// Whether a sequence ends here, which makes this call a method under test.
    pub ends_sequence: bool,
}

/// A batch of sequences, of any lengths and methods under test. Index it with a [`NodeId`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PrefixTree {
    nodes: IndexVec<NodeId, PrefixNode>,
    roots: Vec<NodeId>,
    ungrouped_calls: usize,
}

impl PrefixTree {
    /// With grouping off, each sequence is a chain of its own.
    pub fn new(
        sequences: impl IntoIterator<Item = impl AsRef<[InvokableId]>>,
        reductions: Reductions,
    ) -> Self {
        let mut tree = Self::default();
        let mut known = FxHashMap::default();
        for sequence in sequences {
            let mut last = None;
            for &call in sequence.as_ref() {
                let mut add = || tree.add(last, call);
                last = Some(if reductions.grouping {
                    *known.entry((last, call)).or_insert_with(add)
                } else {
                    add()
                });
                tree.ungrouped_calls += 1;
            }
            if let Some(last) = last {
                tree.nodes[last].ends_sequence = true;
            }
        }
        tree
    }

    pub fn roots(&self) -> &[NodeId] {
        &self.roots
    }

    /// How many calls grouping removed.
    pub fn calls_saved(&self) -> usize {
        self.ungrouped_calls - self.nodes.len()
    }

    fn add(&mut self, parent: Option<NodeId>, call: InvokableId) -> NodeId {
        let id = self.nodes.push(PrefixNode {
            call,
            children: Vec::new(),
            ends_sequence: false,
        });
        match parent {
            Some(parent) => self.nodes[parent].children.push(id),
            None => self.roots.push(id),
        }
        id
    }
}

impl Index<NodeId> for PrefixTree {
    type Output = PrefixNode;

    fn index(&self, node: NodeId) -> &PrefixNode {
        &self.nodes[node]
    }
}
