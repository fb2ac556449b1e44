//! The paths through callees, which the constraint trees of a task share.
//!
//! A node is named by the decisions since its method was entered. A call that has returned counts as
//! one decision, which is its leaf. So a helper's path has the same name under every caller. Two calls
//! with no decision between them count as one.

use sjvm::{Fork, Vm};

use super::node::NodeName;

/// The other side of a fork, at a node of its own method.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Way(NodeName);

/// Follows one path into its callees and out of them.
#[derive(Default)]
pub struct Calls {
    /// For each call under way that has decided something, its depth and its node.
    open: Vec<(usize, NodeName)>,
}

impl Calls {
    /// Goes past the forks of one decision, and returns the node of its method at which they lie.
    pub fn pass(&mut self, vm: &Vm, siblings: &[Fork]) -> NodeName {
        let depth = siblings[0].depth;
        let mut leaf = None;
        while let Some((_, node)) = self.open.pop_if(|it| it.0 > depth) {
            leaf = Some(leaf.map_or(node, |it| node.after_call(it)));
        }
        let own = self.open.pop_if(|it| it.0 == depth);
        let node = own.map_or(NodeName::ROOT, |it| it.1);
        let node = leaf.map_or(node, |it| node.after_call(it));
        self.open.push((depth, node.after(vm, siblings)));
        node
    }
}

impl Way {
    /// `None` for a fork of the method that the test calls: its paths belong to one state.
    pub fn of(vm: &Vm, node: NodeName, fork: &Fork) -> Option<Self> {
        (fork.depth > 0).then(|| Self(node.after(vm, &[*fork])))
    }
}
