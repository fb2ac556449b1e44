//! Sequence grouping: a common prefix is explored once.

use std::ops::Index;

use rustc_hash::FxHashMap;

use crate::{InvokableId, Reductions, Sequence};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeId(u32);

/// One call, after the calls on the way to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PrefixNode {
    pub call: InvokableId,
    pub parent: Option<NodeId>,
    /// In the order in which they were first seen.
    pub children: Vec<NodeId>,
    /// Whether a sequence ends here, which makes this call a method under test.
    pub ends_sequence: bool,
}

/// A batch of sequences, of any lengths and methods under test. Index it with a [`NodeId`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PrefixTree {
    nodes: Vec<PrefixNode>,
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
            if let Some(NodeId(last)) = last {
                tree.nodes[last as usize].ends_sequence = true;
            }
        }
        tree
    }

    pub fn roots(&self) -> &[NodeId] {
        &self.roots
    }

    /// The number of nodes.
    pub fn calls(&self) -> usize {
        self.nodes.len()
    }

    /// How many calls grouping removed.
    pub fn calls_saved(&self) -> usize {
        self.ungrouped_calls - self.nodes.len()
    }

    /// The calls from a root down to `node`.
    pub fn path_to(&self, node: NodeId) -> Sequence {
        let upwards = std::iter::successors(Some(node), |&node| self[node].parent);
        let mut path: Sequence = upwards.map(|node| self[node].call).collect();
        path.reverse();
        path
    }

    /// The sequences in depth-first order, so that neighbours share the longest prefixes.
    pub fn sequences(&self) -> impl Iterator<Item = Sequence> {
        let mut stack: Vec<NodeId> = self.roots.iter().rev().copied().collect();
        let preorder = std::iter::from_fn(move || {
            let node = stack.pop()?;
            stack.extend(self[node].children.iter().rev());
            Some(node)
        });
        preorder
            .filter(|&node| self[node].ends_sequence)
            .map(|node| self.path_to(node))
    }

    fn add(&mut self, parent: Option<NodeId>, call: InvokableId) -> NodeId {
        let id = NodeId(self.nodes.len() as u32);
        self.nodes.push(PrefixNode {
            call,
            parent,
            children: Vec::new(),
            ends_sequence: false,
        });
        match parent {
            Some(NodeId(parent)) => self.nodes[parent as usize].children.push(id),
            None => self.roots.push(id),
        }
        id
    }
}

impl Index<NodeId> for PrefixTree {
    type Output = PrefixNode;

    fn index(&self, node: NodeId) -> &PrefixNode {
        &self.nodes[node.0 as usize]
    }
}
