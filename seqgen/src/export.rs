//! The graphs for people and other programs: as bundles, or with an edge for each pair of invokables.

use std::collections::BTreeMap;
use std::fmt::Write;

use fixedbitset::FixedBitSet;
use serde::Serialize;

use crate::flow_graph::FlowGraph;
use crate::{Graphs, InvokableId, TypeId};

/// The three graphs, ready for serde or [`Export::to_dot`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Export<'g> {
    /// Names. Edges refer to them by index.
    pub invokables: Vec<&'g str>,
    pub define_use: Vec<Edge<'g>>,
    pub store_load: Vec<Edge<'g>>,
    pub return_argument: Vec<Edge<'g>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Edge<'g> {
    pub from: InvokableId,
    pub to: InvokableId,
    /// The labels of the locations, or `argument` and `receiver`, sorted.
    pub via: Vec<&'g str>,
}

/// Stands for an edge from each source to each sink. Bundles take linear room, unlike edges.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bundle<Via> {
    pub via: Via,
    pub from: Vec<InvokableId>,
    pub to: Vec<InvokableId>,
}

impl Graphs {
    /// The edges of the define-use and the store-load graph that lead to wanted invokables.
    pub fn bundles_by_location(
        &self,
        is_wanted: impl Fn(InvokableId) -> bool,
    ) -> [Vec<Bundle<&str>>; 2] {
        [&self.define_use, &self.store_load].map(|graph| {
            let bundle = |carrier: usize| Bundle {
                via: self.locations()[carrier].label(),
                from: ids(&graph.sources(carrier)).collect(),
                to: (ids(&graph.sinks(carrier)).filter(|&it| is_wanted(it))).collect(),
            };
            let all = graph.carriers().map(bundle);
            all.filter(|it| !it.from.is_empty() && !it.to.is_empty())
                .collect()
        })
    }

    /// The edges of the return-argument graph that lead to wanted invokables.
    pub fn bundles_by_result(
        &self,
        is_wanted: impl Fn(InvokableId) -> bool,
    ) -> Vec<Bundle<TypeId>> {
        let mut by_result: BTreeMap<u32, Vec<InvokableId>> = BTreeMap::new();
        for (id, invokable) in (0..).map(InvokableId).zip(self.invokables()) {
            if let Some(result) = invokable.result {
                by_result.entry(result.0).or_default().push(id);
            }
        }
        let graph = &self.return_argument;
        let sinks: Vec<FixedBitSet> = graph.carriers().map(|it| graph.sinks(it)).collect();
        let bundle = |(result, from): (u32, Vec<InvokableId>)| {
            let mut to = FixedBitSet::with_capacity(self.invokables().len());
            for (producers, sinks) in self.producers.iter().zip(&sinks) {
                if producers.contains(from[0].index()) {
                    to.union_with(sinks);
                }
            }
            Bundle {
                via: TypeId(result),
                from,
                to: ids(&to).filter(|&it| is_wanted(it)).collect(),
            }
        };
        let all = by_result.into_iter().map(bundle);
        all.filter(|it| !it.to.is_empty()).collect()
    }

    pub fn export(&self) -> Export<'_> {
        let location = |carrier: usize, _| vec![self.locations()[carrier].label()];
        let roles = |carrier: usize, sink: InvokableId| {
            let types = &self.parameter_types[sink.index()];
            (self.invokable(sink).parameters.iter().zip(types))
                .filter(|&(_, &ty)| ty == carrier)
                .map(|(parameter, _)| match parameter.is_receiver {
                    true => "receiver",
                    false => "argument",
                })
                .collect()
        };
        Export {
            invokables: self.invokables().iter().map(|each| &*each.name).collect(),
            define_use: edges(&self.define_use, location),
            store_load: edges(&self.store_load, location),
            return_argument: edges(&self.return_argument, roles),
        }
    }
}

fn ids(set: &FixedBitSet) -> impl Iterator<Item = InvokableId> {
    set.ones().map(InvokableId::from_index)
}

fn edges<'g>(
    graph: &FlowGraph,
    labels: impl Fn(usize, InvokableId) -> Vec<&'g str>,
) -> Vec<Edge<'g>> {
    let mut pairs: BTreeMap<_, Vec<&str>> = BTreeMap::new();
    for carrier in graph.carriers() {
        let sources = graph.sources(carrier);
        for to in graph.sinks(carrier).ones().map(InvokableId::from_index) {
            let labels = labels(carrier, to);
            for from in sources.ones().map(InvokableId::from_index) {
                pairs.entry((from, to)).or_default().extend(&labels);
            }
        }
    }
    let edge = |((from, to), mut via): (_, Vec<&'g str>)| {
        via.sort_unstable();
        via.dedup();
        Edge { from, to, via }
    };
    pairs.into_iter().map(edge).collect()
}

impl Export<'_> {
    /// One Graphviz graph with a cluster for each of the three, without unconnected invokables.
    pub fn to_dot(&self) -> String {
        let mut dot = String::new();
        self.write_dot(&mut dot).expect("strings accept any text");
        dot
    }

    fn write_dot(&self, out: &mut String) -> std::fmt::Result {
        writeln!(out, "digraph flows {{\n  node [shape=box];")?;
        for (name, edges) in [
            ("define_use", &self.define_use),
            ("store_load", &self.store_load),
            ("return_argument", &self.return_argument),
        ] {
            writeln!(out, "  subgraph cluster_{name} {{")?;
            writeln!(out, "    label={};", quoted(&name.replace('_', "-")))?;
            let mut nodes: Vec<_> = edges.iter().flat_map(|edge| [edge.from, edge.to]).collect();
            nodes.sort_unstable();
            nodes.dedup();
            for node in nodes {
                let label = quoted(self.invokables[node.index()]);
                writeln!(out, "    {name}_{} [label={label}];", node.0)?;
            }
            for Edge { from, to, via } in edges {
                let (from, to, label) = (from.0, to.0, quoted(&via.join(", ")));
                writeln!(out, "    {name}_{from} -> {name}_{to} [label={label}];")?;
            }
            writeln!(out, "  }}")?;
        }
        writeln!(out, "}}")
    }
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}
