//! Small classes whose sequences are known.

use suitesmith_seqgen::*;

/// Builds graphs from lines of `name | parameters | result | reads | writes`. A type is a letter,
/// and `!` marks a receiver. A location in capitals is static, and one ending in `[]` is an array.
fn graphs(lines: &[&str]) -> Graphs {
    let mut labels: Vec<String> = Vec::new();
    let mut locations = |text: &str| -> Vec<LocationId> {
        let id = |label: &str| {
            if !labels.iter().any(|known| known == label) {
                labels.push(label.into());
            }
            LocationId::new(labels.iter().position(|known| known == label).unwrap())
        };
        text.split_whitespace().map(id).collect()
    };
    let ty = |text: &str| text.bytes().next().map(|letter| TypeId::new(letter.into()));
    let invokable = |line: &&str| {
        let mut columns = line.split('|').map(str::trim);
        let [name, parameters, result, reads, writes] =
            [(); 5].map(|()| columns.next().unwrap_or(""));
        let parameter = |text: &str| Parameter {
            ty: ty(text).unwrap(),
            is_receiver: text.ends_with('!'),
        };
        Invokable {
            name: name.into(),
            is_array_constructor: name == "array",
            parameters: parameters.split_whitespace().map(parameter).collect(),
            result: ty(result),
            effects: Effects {
                reads: locations(reads),
                writes: locations(writes),
            },
        }
    };
    let invokables = lines.iter().map(invokable).collect();
    let location = |label: String| match label {
        _ if label.ends_with("[]") => Location::Array(label),
        _ if label == label.to_uppercase() => Location::StaticField(label),
        _ => Location::Field(label),
    };
    let locations = labels.into_iter().map(location).collect();
    Graphs::new(invokables, locations, |from, to| from == to)
}

/// Searches for the last invokable.
fn search(graphs: &Graphs) -> Search<'_> {
    Search::new(graphs, InvokableId::new(graphs.invokables().len() - 1))
}

fn names(graphs: &Graphs, sequences: impl IntoIterator<Item = Sequence>) -> Vec<String> {
    let name = |&id: &InvokableId| graphs.invokable(id).name.as_str();
    let line = |calls: Sequence| calls.iter().map(name).collect::<Vec<_>>().join(" ");
    sequences.into_iter().map(line).collect()
}

fn candidates(graphs: &Graphs, reductions: Reductions, length: usize) -> Vec<String> {
    let search = search(graphs).reductions(reductions);
    names(graphs, search.sequences(length))
}

fn all_but(switch_off: impl Fn(&mut Reductions)) -> Reductions {
    let mut reductions = Reductions::default();
    switch_off(&mut reductions);
    reductions
}

fn monitor() -> Graphs {
    graphs(&[
        "new | | M | | enabled temperature",
        "enable | M! | | | enabled",
        "update | M! | | enabled | temperature",
        "temperature | M! | | temperature",
        "warning | M! | | temperature",
    ])
}

#[test]
fn the_monitor_gets_its_four_calls() {
    let of_length = |length| candidates(&monitor(), Reductions::default(), length);
    assert!(of_length(0).is_empty() && of_length(1).is_empty());
    assert_eq!(of_length(2), ["new warning"]);
    assert_eq!(of_length(3), ["new update warning"]);
    assert_eq!(
        of_length(4),
        ["new enable update warning", "new update update warning"]
    );
}

#[test]
fn six_orders_of_three_setters_give_one() {
    let graphs = graphs(&[
        "new | | P",
        "a | P! | | | a",
        "b | P! | | | b",
        "c | P! | | | c",
        "run | P! | | a b c",
    ]);
    let orders = |reductions| {
        let mut found = candidates(&graphs, reductions, 5);
        found.retain(|line| [" a", " b", " c"].iter().all(|name| line.contains(name)));
        found
    };
    assert_eq!(orders(all_but(|r| r.partial_order = false)).len(), 6);
    assert_eq!(orders(Reductions::default()), ["new a b c run"]);
}

#[test]
fn two_writers_of_one_field_keep_both_orders() {
    let graphs = graphs(&["on | | | | X", "off | | | | X", "get | | | X"]);
    let found = candidates(&graphs, Reductions::default(), 3);
    assert_eq!(
        found,
        ["on on get", "off on get", "on off get", "off off get"]
    );
}

#[test]
fn an_unused_second_constructor_is_dropped() {
    let graphs = graphs(&["new | | I | | value", "hash | I! | | value"]);
    let unchecked = candidates(&graphs, all_but(|r| r.data_flow = false), 3);
    assert_eq!(unchecked, ["new new hash"]);
    assert_eq!(search(&graphs).sequences(3).count(), 0);
}

#[test]
fn a_second_constructor_stays_if_an_argument_can_take_it() {
    let graphs = graphs(&["new | | I", "compare | I! I | | value"]);
    assert_eq!(
        candidates(&graphs, Reductions::default(), 3),
        ["new new compare"]
    );
    assert_eq!(search(&graphs).sequences(4).count(), 0);
    assert_eq!(search(&graphs).one_receiver().sequences(3).count(), 0);
}

#[test]
fn an_array_takes_any_number_of_results() {
    let graphs = graphs(&["new | | E", "array | E | A", "sum | A"]);
    let found = candidates(&graphs, Reductions::default(), 5);
    assert_eq!(found, ["new new new array sum"]);
}

#[test]
fn calls_may_meet_in_an_object_that_static_fields_hold() {
    let graphs = graphs(&["set | | | FIRST | value", "get | | | SECOND value"]);
    assert_eq!(candidates(&graphs, Reductions::default(), 2), ["set get"]);
}

#[test]
fn one_receiver_keeps_what_builds_arguments() {
    let graphs = graphs(&[
        "item | | I",
        "weigh | I! | | | weight",
        "bag | | B",
        "add | B! I | | weight | total",
        "total | B! | | total",
    ]);
    let search = search(&graphs).one_receiver();
    let found = names(&graphs, search.sequences(5));
    assert!(found.contains(&"item weigh bag add total".into()));
    assert!(found.iter().all(|line| line.matches("bag").count() == 1));

    let without_items = search.only(|id| id.index() > 1).sequences(4);
    assert_eq!(names(&graphs, without_items), ["bag add add total"]);
}

#[test]
fn a_receiver_that_nothing_returns_costs_no_search() {
    let graphs = graphs(&["copy | T! | T", "set | T! | | | x", "get | T! | | x"]);
    assert!(!graphs.is_callable(InvokableId::new(2)));
    let mut sequences = search(&graphs).sequences(40);
    assert_eq!((sequences.next(), sequences.work()), (None, 1));
}

#[test]
fn long_sequences_come_at_once() {
    let graphs = graphs(&["new | | C", "tick | C! | | n | n"]);
    for length in [41, 63, 64, 65, 200] {
        let search = search(&graphs).one_receiver();
        let batch = search.sequences(length).next_batch(9, 3 * length as u64);
        assert_eq!(
            names(&graphs, batch),
            [format!("new{}", " tick".repeat(length - 1))]
        );
    }
}

/// The sequences that end in these nodes or below them, depth first.
fn below(tree: &PrefixTree, nodes: &[NodeId], prefix: &[InvokableId]) -> Vec<Sequence> {
    let mut found = Vec::new();
    for &node in nodes {
        let calls = [prefix, &[tree[node].call]].concat();
        found.extend(tree[node].ends_sequence.then(|| calls.clone()));
        found.extend(below(tree, &tree[node].children, &calls));
    }
    found
}

#[test]
fn grouping_shares_prefixes_across_methods_under_test() {
    let graphs = monitor();
    let batch: Vec<Sequence> = [(4, 4), (2, 2), (3, 3), (4, 3)]
        .into_iter()
        .map(|(target, length)| (InvokableId::new(target), length))
        .flat_map(|(target, length)| Search::new(&graphs, target).sequences(length))
        .collect();
    let tree = PrefixTree::new(&batch, Reductions::default());
    assert_eq!(
        names(&graphs, below(&tree, tree.roots(), &[])),
        [
            "new enable update warning",
            "new update",
            "new update update warning",
            "new update temperature",
            "new update warning"
        ]
    );
    let shape = |tree: &PrefixTree| (tree.roots().len(), tree.calls_saved());
    assert_eq!(shape(&tree), (1, 7));

    let chains = PrefixTree::new(&batch, Reductions::NONE);
    assert_eq!(shape(&chains), (5, 0));
    assert_eq!(below(&chains, chains.roots(), &[]), batch);
}

#[test]
fn each_flow_is_in_its_own_graph() {
    let graphs = graphs(&[
        "\"new\" | | S",
        "push | S! | | | size int[]",
        "same | S! S | | size int[]",
    ]);
    assert!(graphs.writers(LocationId::new(1)).eq([InvokableId::new(1)]));
    assert_eq!(
        graphs.export().to_dot(),
        r#"digraph flows {
  node [shape=box];
  subgraph cluster_define_use {
    label="define-use";
    define_use_1 [label="push"];
    define_use_2 [label="same"];
    define_use_1 -> define_use_2 [label="size"];
  }
  subgraph cluster_store_load {
    label="store-load";
    store_load_1 [label="push"];
    store_load_2 [label="same"];
    store_load_1 -> store_load_2 [label="int[]"];
  }
  subgraph cluster_return_argument {
    label="return-argument";
    return_argument_0 [label="\"new\""];
    return_argument_1 [label="push"];
    return_argument_2 [label="same"];
    return_argument_0 -> return_argument_1 [label="receiver"];
    return_argument_0 -> return_argument_2 [label="argument, receiver"];
  }
}
"#
    );
}
