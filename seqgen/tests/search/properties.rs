//! The search against brute force, on seeded random classes.

use std::collections::BTreeSet;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use suitesmith_seqgen::*;

use crate::reference::{Class, LOCATIONS, TYPES};

const TARGET: InvokableId = InvokableId::from_raw_unchecked(1);

fn ty() -> impl Strategy<Value = TypeId> {
    (0..TYPES).prop_map(TypeId::new)
}

fn invokable() -> impl Strategy<Value = Invokable> {
    let locations = || vec((0..LOCATIONS).prop_map(LocationId::new), 0..3);
    let parameter = (ty(), prop::bool::weighted(0.4))
        .prop_map(|(ty, is_receiver)| Parameter { ty, is_receiver });
    let is_array = prop_oneof![7 => Just(false), 1 => Just(true)];
    let result = prop::option::weighted(0.7, ty());
    (
        is_array,
        vec(parameter, 0..3),
        result,
        locations(),
        locations(),
    )
        .prop_map(
            |(is_array_constructor, parameters, result, reads, writes)| Invokable {
                name: String::new(),
                is_array_constructor,
                parameters,
                result,
                effects: Effects { reads, writes },
            },
        )
}

fn class() -> impl Strategy<Value = Class> {
    (vec(invokable(), 2..7), vec((ty(), ty()), 0..3)).prop_map(|(invokables, subtypes)| Class {
        invokables,
        subtypes,
    })
}

fn reductions() -> impl Strategy<Value = Reductions> {
    any::<[bool; 3]>().prop_map(|[influence, data_flow, partial_order]| Reductions {
        influence,
        data_flow,
        partial_order,
        grouping: true,
    })
}

fn pairs<Via>(bundles: &[Bundle<Via>]) -> BTreeSet<(InvokableId, InvokableId)> {
    let mut pairs = BTreeSet::new();
    for Bundle { from, to, .. } in bundles {
        pairs.extend(
            from.iter()
                .flat_map(|&from| to.iter().map(move |&to| (from, to))),
        );
    }
    pairs
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn bundles_stand_for_the_edges_into_wanted_calls(class in class()) {
        let (graphs, is_wanted) = (class.graphs(), |call: InvokableId| call != TARGET);
        let wanted = |edges: &[Edge]| -> BTreeSet<_> {
            edges.iter().map(|it| (it.from, it.to)).filter(|it| is_wanted(it.1)).collect()
        };
        let (export, [by_field, by_array]) = (graphs.export(), graphs.bundles_by_location(is_wanted));
        prop_assert_eq!(pairs(&by_field), wanted(&export.define_use));
        prop_assert_eq!(pairs(&by_array), wanted(&export.store_load));
        prop_assert_eq!(pairs(&graphs.bundles_by_result(is_wanted)), wanted(&export.return_argument));
    }

    #[test]
    fn each_edge_is_an_influence(class in class()) {
        let graphs = class.graphs();
        let Export { define_use, store_load, return_argument, .. } = graphs.export();
        let edges = [define_use, store_load, return_argument].concat();
        for (a, b) in class.ids().flat_map(|a| class.ids().map(move |b| (a, b))) {
            let has_edge = edges.iter().any(|it| (it.from, it.to) == (a, b));
            prop_assert_eq!(has_edge, class.influences(a, b));
        }
    }

    /// Without partial-order reduction the sets are equal. With it, each class of equivalent
    /// orders that brute force keeps is there exactly once.
    #[test]
    fn the_search_keeps_what_brute_force_keeps(
        class in class(),
        reductions in reductions(),
        one_receiver in prop::bool::weighted(0.25),
        length in 1..=5usize,
    ) {
        let graphs = class.graphs();
        let mut search = Search::new(&graphs, TARGET).reductions(reductions);
        if one_receiver {
            search = search.one_receiver();
        }
        let mut found: Vec<_> = search.sequences(length).collect();

        let mut expected = class.executable_sequences(TARGET, length);
        expected.retain(|calls| {
            (!one_receiver || class.has_one_receiver(calls))
                && (!reductions.influence || class.all_influence(calls))
                && (!reductions.data_flow || class.data_flows(calls))
        });
        if reductions.partial_order {
            for calls in found.iter_mut().chain(&mut expected) {
                *calls = class.representative(calls);
            }
        }
        found.sort();
        expected.sort();
        expected.dedup();
        prop_assert_eq!(found, expected);
    }

    #[test]
    fn batches_change_nothing(
        class in class(),
        reductions in reductions(),
        length in 0..=5usize,
        max_sequences in 1..5usize,
        max_work in 1..9u64,
    ) {
        let graphs = class.graphs();
        let search = Search::new(&graphs, TARGET).reductions(reductions);
        let mut whole = search.sequences(length);
        let expected: Vec<_> = whole.by_ref().collect();

        let mut resumed = search.sequences(length);
        let mut found = Vec::new();
        while !resumed.is_finished() {
            let before = resumed.work();
            let batch = resumed.next_batch(max_sequences, max_work);
            prop_assert!(batch.len() <= max_sequences);
            prop_assert!((1..=max_work).contains(&(resumed.work() - before)));
            found.extend(batch);
        }
        prop_assert_eq!(resumed.work(), whole.work());
        prop_assert_eq!(found, expected);
    }
}
