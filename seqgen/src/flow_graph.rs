//! The shape that the three graphs share.

use fixedbitset::FixedBitSet;
use petgraph::Direction::{self, Incoming, Outgoing};
use petgraph::graph::{DiGraph, NodeIndex};

use crate::InvokableId;

/// Invokables joined through *carriers*: the locations or parameter types that take a value from
/// one call to another. With carriers as nodes the size is linear, where pairs would be quadratic.
#[derive(Debug)]
pub(crate) struct FlowGraph {
    /// The invokables' nodes, then the carriers'.
    graph: DiGraph<(), ()>,
    invokables: usize,
}

impl FlowGraph {
    pub fn new(invokables: usize, carriers: usize) -> Self {
        let mut graph = DiGraph::with_capacity(invokables + carriers, 0);
        for _ in 0..invokables + carriers {
            graph.add_node(());
        }
        Self { graph, invokables }
    }

    pub fn add_source(&mut self, source: InvokableId, carrier: usize) {
        self.graph.add_edge(source.0.into(), self.node(carrier), ());
    }

    pub fn add_sink(&mut self, carrier: usize, sink: InvokableId) {
        self.graph.add_edge(self.node(carrier), sink.0.into(), ());
    }

    pub fn carriers(&self) -> std::ops::Range<usize> {
        0..self.graph.node_count() - self.invokables
    }

    /// The invokables that put a value into `carrier`.
    pub fn sources(&self, carrier: usize) -> FixedBitSet {
        self.neighbours(carrier, Incoming)
    }

    /// The invokables that take a value from `carrier`.
    pub fn sinks(&self, carrier: usize) -> FixedBitSet {
        self.neighbours(carrier, Outgoing)
    }

    fn neighbours(&self, carrier: usize, direction: Direction) -> FixedBitSet {
        let mut set = FixedBitSet::with_capacity(self.invokables);
        let nodes = self.graph.neighbors_directed(self.node(carrier), direction);
        set.extend(nodes.map(NodeIndex::index));
        set
    }

    fn node(&self, carrier: usize) -> NodeIndex {
        NodeIndex::new(self.invokables + carrier)
    }
}
