//! The three graphs, with their edges bundled by what they carry.

use std::collections::{BTreeMap, BTreeSet};

use super::spelling::short_name;
use crate::analysis::catalog::Role;
use crate::explore::Subject;
use crate::report::details::{Flow, Graphs};

/// Has only the edges into calls under test: the others say little about the class.
pub fn graphs(subject: &Subject) -> Graphs {
    let catalog = &subject.catalog;
    let export = catalog.graphs.export();
    let [define_use, store_load, return_argument] = [
        &export.define_use,
        &export.store_load,
        &export.return_argument,
    ]
    .map(|edges| (edges.iter()).filter(|edge| catalog.invokable(edge.to).role == Role::Target));
    let [define_use, store_load] = [define_use, store_load].map(|edges| {
        let each = edges.flat_map(|edge| edge.via.iter().map(|via| (*via, edge.from.0, edge.to.0)));
        bundle(each, String::from)
    });
    let by_result = return_argument.filter_map(|edge| {
        Some((
            catalog.invokable(edge.from).result?.0,
            edge.from.0,
            edge.to.0,
        ))
    });
    let type_name =
        |ty: u32| short_name(&subject.program.class(catalog.types[ty as usize].class).name);
    Graphs {
        invokables: export.invokables.iter().map(|it| it.to_string()).collect(),
        define_use,
        store_load,
        return_argument: bundle(by_result, type_name),
    }
}

/// Each edge is what it carries, its source and its sink.
fn bundle<K: Ord>(
    edges: impl Iterator<Item = (K, u32, u32)>,
    name: impl Fn(K) -> String,
) -> Vec<Flow> {
    let mut bundles: BTreeMap<K, [BTreeSet<usize>; 2]> = BTreeMap::new();
    for (via, from, to) in edges {
        let [sources, sinks] = bundles.entry(via).or_default();
        sources.insert(from as usize);
        sinks.insert(to as usize);
    }
    let flow = |(via, [from, to]): (K, [BTreeSet<usize>; 2])| Flow {
        via: name(via),
        from: Vec::from_iter(from),
        to: Vec::from_iter(to),
    };
    bundles.into_iter().map(flow).collect()
}
