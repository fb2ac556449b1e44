//! Lists the candidate sequences of a class without running any.

use engine::catalog::Catalog;
use program::{ClassId, Program};
use rayon::prelude::*;
use seqgen::{Graphs, InvokableId, PrefixTree, Reductions, Search, Sequence};

use super::settings::Recipe;
use crate::report::candidates::{ClassCandidates, MethodCandidates, Removed};

/// The calls that one count may try, and how many candidates are grouped at once.
const MAX_TRIES: u64 = 2_000_000;
const BATCH: usize = 1 << 14;

/// `max_calls` come besides the one that makes the receiver. `limit` holds for each method's list.
pub fn list(
    program: &Program,
    class: ClassId,
    recipe: &Recipe,
    max_calls: usize,
    limit: usize,
) -> ClassCandidates {
    let catalog = Catalog::build(program, class, &recipe.methods);
    let reductions = recipe.search().reductions.generation;
    let targets: Vec<InvokableId> = catalog.targets().collect();
    let of_method = |&target: &InvokableId| {
        let length = max_calls + usize::from(catalog.invokable(target).has_receiver);
        of_method(&catalog.graphs, target, length, reductions, limit)
    };
    ClassCandidates {
        class: program.class(class).java_name(),
        methods: targets.par_iter().map(of_method).collect(),
    }
}

fn of_method(
    graphs: &Graphs,
    target: InvokableId,
    max_length: usize,
    all: Reductions,
    limit: usize,
) -> MethodCandidates {
    let search = |reductions| Search::new(graphs, target).reductions(reductions);
    let name = |&call: &InvokableId| graphs.invokable(call).name.clone();
    let (mut sequences, mut grouping) = (Vec::new(), 0);
    let (candidates, complete) = generate(&search(all), max_length, |batch| {
        let listed = batch.iter().take(limit - sequences.len());
        sequences.extend(listed.map(|it| it.iter().map(name).collect()));
        grouping += PrefixTree::new(batch, all).calls_saved() as u64;
    });

    let influence = Reductions {
        influence: all.influence,
        ..Reductions::NONE
    };
    let data_flow = Reductions {
        data_flow: all.data_flow,
        ..influence
    };
    let left = [Reductions::NONE, influence, data_flow].map(|reductions| {
        let (count, is_all) = generate(&search(reductions), max_length, |_| {});
        is_all.then_some(count)
    });
    let removed = |before: Option<u64>, after: Option<u64>| Some(before? - after?);
    MethodCandidates {
        method: name(&target),
        candidates,
        complete,
        sequences,
        removed: Removed {
            influence: removed(left[0], left[1]),
            data_flow: removed(left[1], left[2]),
            partial_order: removed(left[2], complete.then_some(candidates)),
            grouping,
        },
    }
}

/// Hands over the candidates by rising length. Returns their number, and whether that is all.
fn generate(search: &Search, max_length: usize, mut take: impl FnMut(&[Sequence])) -> (u64, bool) {
    let (mut count, mut tries) = (0, MAX_TRIES);
    for length in 1..=max_length {
        let mut sequences = search.sequences(length);
        while !sequences.is_finished() {
            solver::cancel::checkpoint();
            let left = tries - sequences.work();
            if left == 0 {
                return (count, false);
            }
            let batch = sequences.next_batch(BATCH, left);
            count += batch.len() as u64;
            take(&batch);
        }
        tries -= sequences.work();
    }
    (count, true)
}
