//! The three graphs, with their edges bundled by what they carry.

use std::cmp::Reverse;

use engine::catalog::Role;
use engine::harness::Subject;
use seqgen::{Bundle, InvokableId};

use crate::java::Expr;
use crate::report::details::{Flow, Graphs};

/// How many sources and sinks one graph may list.
const MAX_ENDS: usize = 20_000;

/// Has only the edges into calls under test: the others say little about the class.
pub fn graphs(subject: &Subject) -> Graphs {
    let (program, catalog) = (subject.program, &subject.catalog);
    let is_target = |call| catalog.invokable(call).role == Role::Target;
    let own = format!("{}.", program.class(catalog.subject).simple_name());
    let by_location = catalog.graphs.bundles_by_location(is_target);
    let [define_use, store_load] = by_location.map(|bundles| {
        let mut flows: Vec<Flow> = (bundles.iter().map(|it| flow(it.via.into(), it))).collect();
        flows.sort_by(|a, b| a.via.cmp(&b.via));
        bounded(flows, &own)
    });
    let by_result = catalog.graphs.bundles_by_result(is_target);
    let type_name = |ty| Expr::class(program.class(catalog.ty(ty).class)).to_string();
    let by_result = by_result.iter().map(|it| flow(type_name(it.via), it));
    let invokables = catalog.graphs.invokables().iter();
    Graphs {
        invokables: invokables.map(|it| it.name.clone()).collect(),
        define_use,
        store_load,
        return_argument: bounded(by_result.collect(), &own),
    }
}

fn flow<Via>(via: String, bundle: &Bundle<Via>) -> Flow {
    let numbers = |calls: &[InvokableId]| calls.iter().map(|it| it.index()).collect();
    Flow {
        via,
        from: numbers(&bundle.from),
        to: numbers(&bundle.to),
    }
}

/// Of a graph that is too large, keeps the flows that the page draws first.
fn bounded(mut flows: Vec<Flow>, own_prefix: &str) -> Vec<Flow> {
    let ends = |flow: &Flow| flow.from.len() + flow.to.len();
    if flows.iter().map(ends).sum::<usize>() > MAX_ENDS {
        flows.sort_by_key(|it| Reverse(it.prominence(own_prefix)));
        let mut listed = 0;
        flows.retain(|it| {
            let has_room = listed < MAX_ENDS;
            listed += ends(it);
            has_room
        });
    }
    flows
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_graph_is_cut_but_keeps_the_own_fields() {
        let flow = |via: String, calls: usize| Flow {
            via,
            from: (0..calls).collect(),
            to: (0..calls).collect(),
        };
        let others = (0..100).map(|at| flow(format!("Other.field{at}"), 1000));
        let kept = bounded(others.chain([flow("Own.size".into(), 1)]).collect(), "Own.");
        assert_eq!(kept[0].via, "Own.size");
        assert_eq!(kept.len(), 1 + MAX_ENDS / 2000);
    }
}
