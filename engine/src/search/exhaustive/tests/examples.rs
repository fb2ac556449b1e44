//! Counts that can be worked out by hand.

use std::sync::LazyLock;

use crate::fixtures;

use super::*;
use crate::search::calls::ValuePool;

static PROGRAM: LazyLock<Program> = LazyLock::new(|| fixtures::program("subjects"));

/// The summary, and how many branches stay open.
fn check_with(
    class: &str,
    methods: &[&str],
    max_calls: usize,
    prune: Prune,
    reductions: Reductions,
) -> (Summary, usize) {
    let subject = analyse(&PROGRAM, class, methods);
    let (summary, search) = exhaust(pool(&subject), max_calls, prune, reductions);
    (
        summary,
        subject.goals.branch_count() - search.branches_covered(),
    )
}

fn check(class: &str, methods: &[&str], max_calls: usize, prune: Prune) -> (Summary, usize) {
    check_with(class, methods, max_calls, prune, Reductions::default())
}

fn values(count: i64) -> Prune {
    Prune::Concrete(ValuePool((0..count).collect()))
}

const TREE: &str = "containers/BinSearchTree";

#[test]
fn inserts_reach_the_sums_of_the_catalan_numbers() {
    let states = |calls, prune| {
        let (summary, _) = check(TREE, &["insert"], calls, prune);
        assert!(summary.complete, "{summary:?}");
        summary.states
    };
    let symbolic = [0, 1, 2, 3, 4, 5].map(|calls| states(calls, Prune::Symbolic));
    assert_eq!(symbolic, [1, 2, 4, 9, 23, 65]);
    assert_eq!(states(5, values(3)), 15);
}

#[test]
fn the_search_tree_has_the_published_numbers_of_paths() {
    let paths = |calls, prune| check(TREE, &["insert", "remove"], calls, prune).0.paths;
    assert_eq!(
        [5, 6, 7].map(|calls| paths(calls, Prune::Symbolic)),
        [350, 1274, 4706]
    );
    assert_eq!(
        [5, 6].map(|calls| paths(calls, values(calls as i64))),
        [1460, 7188]
    );
}

#[test]
fn eight_calls_cover_every_container() {
    for (class, methods) in [
        ("IntStack", &["push", "pop"][..]),
        ("UBStack", &["push", "pop"]),
        ("BinomialHeap", &["insert", "extractMin", "delete"]),
        ("LinkedList", &["add", "remove", "removeLast"]),
        ("TreeMap", &["put", "remove"]),
        ("HeapArray", &["insert", "extractMax"]),
    ] {
        let (summary, open) = check(&format!("containers/{class}"), methods, 8, Prune::Symbolic);
        assert!(summary.complete, "{class}: {summary:?}");
        assert_eq!(open, 0, "{class}");
    }
}

#[test]
fn the_boiler_overheats_at_the_fourth_call() {
    let open = |calls| check("thesis/Boiler", &[], calls, Prune::None).1;
    assert_eq!([open(2), open(3)], [1, 0]);
}

#[test]
fn one_order_of_three_setters_is_explored() {
    let mut reductions = Reductions::default();
    let paths = |calls, reductions| {
        let (summary, open) = check_with("thesis/Vault", &[], calls, Prune::None, reductions);
        assert_eq!((open, summary.complete), (usize::from(calls < 4), true));
        summary.paths
    };
    // Only the three different setters leave no call idle, and `opens` then has four paths.
    assert_eq!(paths(4, reductions) - paths(3, reductions), 4);
    reductions.generation.partial_order = false;
    assert_eq!(paths(4, reductions) - paths(3, reductions), 6 * 4);
}

/// The paths through `tipsLeft` that the longest sequences add: two calls, then that one.
fn paths_after_two(calls: &[&str], reductions: Reductions) -> u64 {
    let methods = [calls, &["tipsLeft"]].concat();
    let paths = |calls| check_with("thesis/Scales", &methods, calls, Prune::None, reductions);
    paths(3).0.paths - paths(2).0.paths
}

#[test]
fn a_definition_that_is_overwritten_is_pruned() {
    let all = Reductions::default();
    let without = Reductions {
        path_criteria: false,
        ..all
    };
    assert_eq!(paths_after_two(&["setLeft"], all), 0);
    assert_eq!(paths_after_two(&["setLeft"], without), 2);
    // Of the four pairs of paths through `set`, two define both fields. The calls are the same, so
    // neither order is the lesser.
    assert_eq!(paths_after_two(&["set"], all), 2 * 2);
    assert_eq!(paths_after_two(&["set"], without), 4 * 2);
}

#[test]
fn a_call_that_only_reads_is_pruned_even_without_the_graphs() {
    let only_criteria = Reductions {
        generation: seqgen::Reductions::NONE,
        path_criteria: true,
    };
    assert_eq!(paths_after_two(&["setLeft", "left"], only_criteria), 0);
}

#[test]
fn definitions_that_reach_the_last_call_are_kept() {
    let all = Reductions::default();
    assert_eq!(paths_after_two(&["setLeft", "setRight"], all), 2);
    // Two paths through `tipsLeft`, and one through a third `addLeft`, which is under test too.
    assert_eq!(paths_after_two(&["addLeft"], all), 3);
}

#[test]
fn whatever_is_left_out_makes_a_search_incomplete() {
    for prune in [Prune::None, Prune::Symbolic] {
        let search = |method| check("thesis/Gaps", &[method], 1, prune.clone()).0;
        let [loops, pins, hangs, switches] = ["loops", "pins", "hangs", "switches"].map(search);
        assert!(!loops.complete && loops.leaves.unexplored + loops.leaves.cut > 0);
        assert!(!hangs.complete && hangs.leaves.cut == 1);
        // Each shelf once, and one path for all indices that are out of bounds.
        assert_eq!(
            (pins.complete, pins.paths, pins.leaves.strayed),
            (false, 4, 0)
        );
        assert_eq!((switches.complete, switches.paths), (true, 4));
        assert_eq!(switches.leaves.infeasible, 1);
    }
}

#[test]
fn statics_and_results_that_a_call_can_take_are_part_of_a_state() {
    for prune in [Prune::Symbolic, values(2)] {
        let states = |methods: &[&str]| {
            let (summary, open) = check("thesis/Roots", methods, 3, prune.clone());
            (summary.states, open)
        };
        assert_eq!(states(&["visit"]), (4, 0));
        assert_eq!(states(&["issue"]), (1, 0));
        // No token; one, spent or not; two, with none or either spent; three.
        assert_eq!(states(&["issue", "spend"]), (7, 0));
        assert_eq!(states(&["label", "isSelf"]), (1, 0));
    }
}
