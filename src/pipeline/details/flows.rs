//! The three graphs, with their edges bundled by what they carry.

use std::collections::{BTreeMap, BTreeSet};

use crate::analysis::catalog::{InvokableId, Role};
use crate::explore::Subject;
use crate::report::details::{Flow, Graphs};

type Bundles<'a> = BTreeMap<&'a str, [BTreeSet<usize>; 2]>;

/// Leaves out the edges into calls that only build arguments: they say nothing about the class.
pub fn graphs(subject: &Subject) -> Graphs {
    let catalog = &subject.catalog;
    let export = catalog.graphs.export();
    let is_own = |call: InvokableId| catalog.invokable(call).role != Role::Support;
    let result = |call: InvokableId| {
        let ty = catalog.invokable(call).result?;
        Some(subject.program.class(catalog.ty(ty).class))
    };
    let names: Vec<String> = (0..catalog.invokables.len() as u32)
        .map(|call| result(InvokableId(call)).map(|it| super::spelling::short_name(&it.name)))
        .map(Option::unwrap_or_default)
        .collect();
    let graphs = [
        &export.define_use,
        &export.store_load,
        &export.return_argument,
    ];
    let mut bundles: [Bundles; 3] = Default::default();
    for (at, (edges, bundles)) in graphs.into_iter().zip(&mut bundles).enumerate() {
        for edge in edges.iter().filter(|edge| is_own(edge.to)) {
            let (from, to) = (edge.from.0 as usize, edge.to.0 as usize);
            let by_result = [names[from].as_str()];
            for via in if at == 2 { &by_result[..] } else { &edge.via } {
                let [sources, sinks] = bundles.entry(via).or_default();
                sources.insert(from);
                sinks.insert(to);
            }
        }
    }
    let [define_use, store_load, return_argument] = bundles.map(|bundles| {
        let flow = |(via, [from, to]): (&str, [BTreeSet<usize>; 2])| Flow {
            via: via.into(),
            from: Vec::from_iter(from),
            to: Vec::from_iter(to),
        };
        bundles.into_iter().map(flow).collect()
    });
    Graphs {
        invokables: export.invokables.iter().map(|it| it.to_string()).collect(),
        define_use,
        store_load,
        return_argument,
    }
}
