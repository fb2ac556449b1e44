//! The graphs for people and other programs: as bundles, or with an edge for each pair of invokables.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use itertools::Itertools;
use serde::Serialize;

use crate::graphs::{Accessed, ids};
use crate::{Graphs, InvokableId, Location, TypeId};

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
    /// The labels of the locations, or `argument` and `receiver`.
    pub via: BTreeSet<&'g str>,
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
        let (mut define_use, mut store_load) = (Vec::new(), Vec::new());
        for Accessed {
            location,
            writers,
            readers,
        } in &self.locations
        {
            let bundle = Bundle {
                via: location.label(),
                from: ids(writers).collect(),
                to: ids(readers).filter(|&it| is_wanted(it)).collect(),
            };
            match location {
                _ if bundle.from.is_empty() || bundle.to.is_empty() => {}
                Location::Array(_) => store_load.push(bundle),
                Location::Field(_) | Location::StaticField(_) => define_use.push(bundle),
            }
        }
        [define_use, store_load]
    }

    /// The edges of the return-argument graph that lead to wanted invokables.
    pub fn bundles_by_result(
        &self,
        is_wanted: impl Fn(InvokableId) -> bool,
    ) -> Vec<Bundle<TypeId>> {
        let mut by_result: BTreeMap<TypeId, Vec<InvokableId>> = BTreeMap::new();
        for (id, invokable) in self.invokables.iter_enumerated() {
            if let Some(result) = invokable.result {
                by_result.entry(result).or_default().push(id);
            }
        }
        let bundle = |(via, from): (TypeId, Vec<InvokableId>)| {
            let fits = |&ty: &usize| self.producers[ty].contains(from[0].index());
            let takes = |id: &InvokableId| self.parameter_types[id.index()].iter().any(fits);
            let wanted = self.invokables.indices().filter(|&it| is_wanted(it));
            let to = wanted.filter(takes).collect();
            Bundle { via, from, to }
        };
        let all = by_result.into_iter().map(bundle);
        all.filter(|it| !it.to.is_empty()).collect()
    }

    pub fn export(&self) -> Export<'_> {
        let [define_use, store_load] = self.bundles_by_location(|_| true).map(edges);
        let mut by_parameter = Vec::new();
        for (id, invokable) in self.invokables.iter_enumerated() {
            let types = &self.parameter_types[id.index()];
            for (parameter, &ty) in invokable.parameters.iter().zip(types) {
                by_parameter.push(Bundle {
                    via: match parameter.is_receiver {
                        true => "receiver",
                        false => "argument",
                    },
                    from: ids(&self.producers[ty]).collect(),
                    to: vec![id],
                });
            }
        }
        Export {
            invokables: self.invokables.iter().map(|each| &*each.name).collect(),
            define_use,
            store_load,
            return_argument: edges(by_parameter),
        }
    }
}

fn edges(bundles: Vec<Bundle<&str>>) -> Vec<Edge<'_>> {
    let mut pairs: BTreeMap<_, BTreeSet<&str>> = BTreeMap::new();
    for Bundle { via, from, to } in bundles {
        for pair in from.into_iter().cartesian_product(to) {
            pairs.entry(pair).or_default().insert(via);
        }
    }
    let edge = |((from, to), via)| Edge { from, to, via };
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
            let ends = edges.iter().flat_map(|edge| [edge.from, edge.to]);
            for node in ends.sorted().dedup() {
                let label = quoted(self.invokables[node.index()]);
                writeln!(out, "    {name}_{} [label={label}];", node.raw())?;
            }
            for Edge { from, to, via } in edges {
                let (from, to, label) = (from.raw(), to.raw(), quoted(&via.iter().join(", ")));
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
