//! Fixed values, set-ups and real runs as the state that `paths` starts from.

use serde_json::json;

use crate::run::{lines, list, paths, refusal, text};

#[test]
fn parameters_can_be_fixed_and_fields_left_open() {
    let flags = [
        "--setup",
        "explain.Account#funded",
        "--symbolic",
        "balance",
        "--fix",
        "amount=7",
    ];
    assert_eq!(
        lines(&paths("Account", "withdraw", &flags)),
        [
            "balance + 50 < 7 -> IllegalArgumentException",
            "balance + 50 >= 7 -> balance = balance - 7; withdrawals = 1; balance - 7"
        ]
    );
    let frozen = paths("Account", "withdraw", &["--fix", "state = State.FROZEN"]);
    assert_eq!(lines(&frozen), ["true -> IllegalStateException"]);
    assert_eq!(
        lines(&paths("Shapes", "total", &["--fix", "items={1, 2, 4}"])),
        ["true -> 7"]
    );
}

#[test]
fn a_long_set_up_is_explored_from_a_factory_or_a_test() {
    let opened = [
        "amount <= 500 -> stock = 500 - amount; amount",
        "amount > 500 -> 0",
    ];
    for flags in [
        ["--setup", "explain.LockDemo#opened"],
        ["--from", "explain.LockDemo#takesOne"],
    ] {
        let summary = paths("Lock", "take", &flags);
        assert_eq!(lines(&summary), opened);
        assert_eq!(summary["complete"], true);
    }
}

#[test]
fn a_run_is_explored_at_each_call_and_proposes_an_assumption() {
    let found = paths("Lock", "take", &["--from", "explain.LockDemo#main"]);

    let calls = list(&found["summaries"])
        .iter()
        .map(|it| it["calls"].clone());
    assert_eq!(Vec::from_iter(calls), [json!([1]), json!([2, 3])]);
    assert!(lines(&found).contains(&"amount <= 380 -> stock = 380 - amount; amount".into()));
    let proposed = text(&found["runs"][0]["assume"]);
    assert_eq!(proposed, "amount >= 30 && amount <= 900");

    let flags = [
        "--from",
        "explain.LockDemo#main",
        "--max-states",
        "1",
        "--assume",
        proposed,
    ];
    let narrowed = paths("Lock", "take", &flags);
    assert_eq!(narrowed["summaries"][0]["cuts"][0]["bound"], "max_states");
    for path in list(&narrowed["paths"]) {
        let amount: i32 = text(&path["example"]["amount"]).parse().unwrap();
        assert!((30..=900).contains(&amount));
    }
}

#[test]
fn a_state_that_cannot_be_had_is_refused() {
    for (flag, value, cause) in [
        (
            "--from",
            "explain.LockDemo#takesNothing",
            "never calls the method",
        ),
        ("--from", "explain.LockDemo#mian", "did you mean main?"),
        (
            "--from",
            "explain.LockDemo",
            "expected a class and a method",
        ),
        (
            "--setup",
            "explain.Account#funded",
            "fits neither the receiver nor",
        ),
        ("--fix", "amount", "expected a name and a value"),
        ("--fix", "amount=\"a\"", "expected int, but this is String"),
        (
            "--fix",
            "amount=1/0",
            "it threw java.lang.ArithmeticException",
        ),
        ("--symbolic", "stok", "stok is no field"),
    ] {
        let message = refusal("paths", "Lock", &["--method", "take", flag, value]);
        assert!(message.contains(cause), "{message}");
    }
}
