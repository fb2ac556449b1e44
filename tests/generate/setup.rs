//! `--setup`: the user's own factories.

use crate::run::{command, fixtures, generate, stderr};

#[test]
fn a_class_with_a_long_set_up_is_covered_through_the_users_factory() {
    let run = |flags: &[&str]| generate(&fixtures("subjects/setup"), &["setup.Ledger"], flags);
    let helped = run(&["--rounds=8", "--setup=setup.Ledgers#opened"]);
    assert_eq!(helped.judged()[0].missed, []);
    assert!(helped.source(0).contains("Ledgers.opened()"));
    assert_eq!(run(&["--rounds=8"]).classes()[0]["branches_covered"], 3);
}

#[test]
fn a_set_up_that_cannot_be_used_is_named() {
    let out = tempfile::tempdir().unwrap();
    for (setup, cause) in [
        ("setup.Ledgers", "expected a class and a method"),
        ("setup.Nothing#opened", "setup.Nothing"),
        ("setup.Ledgers#open", "it has opened"),
        ("setup.Ledger#fee", "no static method fee"),
    ] {
        let mut command = command(&fixtures("subjects/setup"));
        command.args(["--class=setup.Ledger", "--setup", setup, "--out"]);
        let output = command.arg(out.path()).output().unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert!(stderr(&output).contains(cause), "{}", stderr(&output));
    }
}
