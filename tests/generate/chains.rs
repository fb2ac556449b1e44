//! Branches that take a whole sequence of calls.

use crate::run::{fixtures, generate};

const CLASSES: [&str; 3] = ["chains.Handshake", "chains.Keypad", "chains.Tariff"];

#[test]
fn nine_calls_in_one_order_are_found_and_so_are_the_arguments_of_three_together() {
    let judged = generate(&fixtures("subjects/chains"), &CLASSES, &["--rounds=16"]).judged();

    let covered = Vec::from_iter(judged.iter().map(|it| (it.covered, it.total)));
    assert_eq!(covered, [(2, 2); 3]);
}

#[test]
fn it_is_the_graphs_that_lead_through_a_table() {
    let flags = ["--rounds=16", "--without=graphs"];
    let generated = generate(&fixtures("subjects/chains"), &CLASSES[..1], &flags);

    assert_eq!(generated.classes()[0]["branches_covered"], 1);
}
