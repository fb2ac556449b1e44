//! Assumptions, annotations and the user's own goals.

use judge::Suite;
use serde_json::Value;

use crate::run::{fixtures, json, lines, list, paths, refusal, run, text};

/// The report on a fixture, and its suite, which passes under JUnit.
fn generate(class: &str, flags: &[&str]) -> (Value, String) {
    let out = tempfile::tempdir().unwrap();
    let flags = [flags, &["--json", "--out", out.path().to_str().unwrap()]].concat();
    let report = json(&run("generate", &fixtures(), class, &flags))["classes"][0].take();
    let file = text(&report["file"]);
    let judged = judge::run(&[Suite::new(file, text(&report["class"]), &[fixtures()])]).unwrap();
    assert!(
        judged[0].is_green() && report["tests"] == judged[0].passed,
        "{judged:?}"
    );
    let source = std::fs::read_to_string(file).unwrap();
    (report, source)
}

/// The body of the test for a goal.
fn test_for<'a>((report, source): &'a (Value, String), goal: &str) -> &'a str {
    let found = list(&report["user_goals"])
        .iter()
        .find(|it| it["goal"] == goal)
        .unwrap();
    let name = found["test"].as_str().unwrap_or_else(|| panic!("{found}"));
    let (_, body) = source.split_once(&format!("void {name}()")).unwrap();
    body.split_once("\n    }").unwrap().0
}

#[test]
fn the_executive_gets_a_test_for_each_rule_and_outcome_and_for_its_fault() {
    const PLANTED: &str = "broken != 0 && result == Abort.NONE";
    let aborts = [
        "TO_ORBIT",
        "ONCE_AROUND",
        "DOWNRANGE",
        "RETURN",
        "SEPARATE",
        "HIGH_ESCAPE",
        "LOW_ESCAPE",
    ];
    let rules: Vec<String> = (0..27)
        .map(|rule| format!("broken == 1 << {rule}"))
        .collect();
    let outcomes =
        aborts.map(|it| format!("result == Abort.{it} && Integer.bitCount(broken) == 1"));
    let goals = rules
        .iter()
        .chain(&outcomes)
        .map(String::as_str)
        .chain([PLANTED]);
    let mut flags: Vec<&str> = goals.flat_map(|it| ["--cover", it]).collect();
    flags.extend([
        "--assume",
        "altitude >= 500 && speed >= 0 && seconds >= 0 && fuel >= 0",
    ]);
    flags.extend(["--method", "decide", "--rounds", "2"]);

    let generated = generate("Executive", &flags);

    // JUnit has run these assertions, so each test breaks exactly the rule that it is for.
    let breaks = |rule: usize| format!("assertEquals({}, executive.broken());", 1 << rule);
    for (rule, goal) in rules.iter().enumerate() {
        assert!(test_for(&generated, goal).contains(&breaks(rule)), "{goal}");
    }
    for (abort, goal) in aborts.iter().zip(&outcomes) {
        let test = test_for(&generated, goal);
        assert!(
            test.contains(abort) && (0..27).any(|it| test.contains(&breaks(it))),
            "{test}"
        );
    }
    let planted = test_for(&generated, PLANTED);
    assert!(
        planted.contains("Abort.NONE") && planted.contains(&breaks(19)),
        "{planted}"
    );
    for call in generated.1.split(".decide(").skip(1) {
        let altitude = call.split_once(',').unwrap().0.trim();
        assert!(altitude.starts_with("Integer.MAX") || altitude.parse::<i32>().unwrap() >= 500);
    }
}

#[test]
fn a_goal_gets_its_shortest_test_or_a_reason() {
    const FROZEN: &str = "thrown instanceof IllegalStateException && amount == 4";
    let goals = [
        "Account.java:37",
        FROZEN,
        "result > 0 && amount < 0",
        "result == 777 && amount > 900",
    ];
    let mut flags: Vec<&str> = goals.iter().flat_map(|it| ["--cover", it]).collect();
    flags.extend(["--rounds", "4"]);

    let generated = generate("Account", &flags);

    assert_eq!(generated.0["tests"], 2);
    assert_eq!(
        test_for(&generated, goals[0]).matches(".withdraw(").count(),
        3
    );
    let frozen = test_for(&generated, FROZEN);
    assert!(
        frozen.contains("freeze()") && frozen.matches(".withdraw(").count() == 1,
        "{frozen}"
    );
    let reason = |at: usize| text(&generated.0["user_goals"][at]["reason"]);
    assert!(reason(2).starts_with("it is infeasible"), "{}", reason(2));
    // Some values of the fields would meet this one, though no calls may lead to them.
    assert!(
        reason(3).contains("nor proved it infeasible"),
        "{}",
        reason(3)
    );
}

#[test]
fn annotations_of_every_retention_and_target_are_honoured() {
    assert_eq!(
        lines(&paths("Order", "price", &[])),
        ["count <= 1004 -> 3", "count > 1004 -> 2"]
    );
    assert_eq!(
        lines(&paths("Order", "pack", &[])),
        ["code != null -> 1", "code == null -> 0"]
    );
    assert_eq!(
        lines(&paths("Order", "count", &[])),
        ["items != null -> 1", "items == null -> 0"]
    );
    assert!(
        lines(&paths("Order", "price", &["--ignore-annotations"]))
            .contains(&"item == null -> -1".into())
    );

    let (_, source) = generate("Order", &["--rounds", "2", "--criterion", "branch"]);
    for call in [
        "2, Order.price(",
        "3, Order.price(",
        "0, Order.pack(",
        "1, Order.pack(",
    ] {
        assert!(source.contains(call), "{source}");
    }
    assert!(!source.contains("assertEquals(-1"), "{source}");
}

#[test]
fn an_assumption_that_cannot_hold_is_pointed_at() {
    let expected = "\
error: --assume, column 30: this cannot hold together with what is assumed before it, in Account.withdraw(int amount)
  amount > 5 && balance > 0 && amount < 3 && overdraft > 0
                               ^^^^^^^^^^
";
    let flags = [
        "--assume",
        "amount > 5 && balance > 0 && amount < 3 && overdraft > 0",
    ];
    for command in ["paths", "generate"] {
        assert_eq!(refusal(command, "Account", &flags), expected);
    }
    for (class, flag, value, cause) in [
        (
            "Order",
            "--assume",
            "count < 9",
            "cannot hold together with the annotations",
        ),
        (
            "Order",
            "--assume",
            "item.length() < 0",
            "this cannot hold, in Order.price",
        ),
        (
            "Account",
            "--assume",
            "amount >",
            "column 9: expected a value",
        ),
        (
            "Account",
            "--cover",
            "Account.java:35",
            "the nearest line with code is 36",
        ),
        ("Account", "--cover", "Lock.java:37", "no code on this line"),
        ("Account", "--cover", "result.isEmpty()", "column 1: "),
    ] {
        let message = refusal("generate", class, &[flag, value]);
        assert!(message.contains(cause), "{message}");
    }
}
