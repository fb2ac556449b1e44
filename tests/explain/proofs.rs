//! "Complete" and "infeasible" are not said over identity, static state or a JVM's surroundings.

use serde_json::Value;

use crate::run::{json, lines, list, run, text};

fn explained(command: &str, class: &str, flags: &[&str]) -> Value {
    let classes = judge::fixtures("testdata/proofs").unwrap();
    json(&run(
        command,
        &classes,
        class,
        &[flags, &["--json"]].concat(),
    ))
}

#[test]
fn a_summary_names_what_it_took_for_granted() {
    let explanation = explained("paths", "Traps", &[]);

    for (bound, methods) in [
        ("identity", "same passedTwice rare literal swapped origin"),
        ("surroundings", "interrupted"),
        ("imprecise", "property locale"),
        (
            "static_state",
            "table aliasedTable leakedTable early perThread",
        ),
        ("max_length", "lengthy"),
    ] {
        for method in methods.split(' ') {
            let is_it = |it: &Value| text(&it["method"]).starts_with(&format!("Traps.{method}("));
            let summaries = list(&explanation["summaries"]);
            let at = summaries.iter().position(is_it).unwrap();
            let cuts = list(&summaries[at]["cuts"]);
            assert!(
                cuts.iter().any(|it| it["bound"] == bound),
                "{method}: {cuts:?}"
            );
            let mut paths = list(&explanation["paths"]).iter();
            let has_inexact_path = paths.any(|it| it["summary"] == at && it["exact"] == false);
            assert!(has_inexact_path || bound == "max_length", "{method}");
        }
    }
}

#[test]
fn what_only_looks_doubtful_stays_complete() {
    for (method, expected) in [
        (
            "registered",
            &["Registry.count <= 0 -> 0", "Registry.count > 0 -> 77"][..],
        ),
        ("constants", &["!isFirst -> 92", "isFirst -> 31"]),
        ("neverEqual", &["true -> 0"]),
    ] {
        let summary = explained("paths", "Sound", &["--method", method]);
        assert_eq!(lines(&summary), expected);
        assert_eq!(summary["complete"], true, "{method}");
    }
    assert_eq!(
        explained("paths", "Sound", &["--method", "onlyRead"])["complete"],
        true
    );
}

#[test]
fn a_final_field_is_tried_as_null_unless_every_constructor_fills_it() {
    let summary = explained("paths", "Named", &["--method", "score"]);
    assert_eq!(lines(&summary), ["name != null -> 0", "name == null -> 77"]);
}

#[test]
fn an_assumption_that_two_inputs_are_one_is_not_called_impossible() {
    let assuming = |method| {
        explained(
            "paths",
            "Traps",
            &["--method", method, "--assume", "a != null && a == b"],
        )
    };
    assert_eq!(assuming("passedTwice")["complete"], false);
    for method in ["oneArray", "equal", "overwritten"] {
        let summary = assuming(method);
        assert!(
            summary["complete"] == true && summary["paths"][0]["returns"] == "77",
            "{summary}"
        );
    }
}

#[test]
fn the_solver_finds_the_number_that_shares_a_box() {
    let out = tempfile::tempdir().unwrap();
    let out = out.path().to_str().unwrap();
    let flags = [
        "--method",
        "rare",
        "--cover",
        "result == 77",
        "--rounds",
        "6",
        "--out",
        out,
    ];

    let goal = &explained("generate", "Traps", &flags)["classes"][0]["user_goals"][0];

    assert!(goal["test"].is_string(), "{goal}");
}

#[test]
fn no_goal_on_a_result_that_varies_is_called_infeasible() {
    let out = tempfile::tempdir().unwrap();
    let mut flags = vec!["--json", "--method", "processors", "--rounds", "2"];
    flags.extend([
        "--cover",
        "result == 77",
        "--out",
        out.path().to_str().unwrap(),
    ]);
    let classes = judge::fixtures("testdata/proofs").unwrap();

    let output = run("generate", &classes, "Traps", &flags);

    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    let reason = text(&report["classes"][0]["user_goals"][0]["reason"]);
    assert!(!reason.starts_with("it is infeasible"), "{reason}");
}

/// The report on a fixture, after the round in which proofs are tried.
fn proved(class: &str, criteria: &str) -> Value {
    let out = tempfile::tempdir().unwrap();
    let out = out.path().to_str().unwrap();
    let flags = ["--rounds", "5", "--criterion", criteria, "--out", out];
    explained("generate", class, &flags)["classes"][0].take()
}

#[track_caller]
fn has_only_infeasible_branches_open(class: &str, count: usize) {
    let report = proved(class, "branch");
    let open = list(&report["open_branches"]).iter();
    let reasons = Vec::from_iter(open.map(|it| text(&it["reason"])));
    assert_eq!(reasons, vec!["infeasible"; count], "{report}");
}

#[test]
fn a_branch_is_proved_infeasible_over_fields_enums_and_boxes() {
    has_only_infeasible_branches_open("Dead", 3);
}

#[test]
fn a_branch_is_proved_infeasible_over_linked_objects_unless_a_subclass_may_reach_it() {
    let infeasible = |class| proved(class, "branch")["criteria"][0]["infeasible"].take();

    assert_eq!([infeasible("Linked"), infeasible("Tangled")], [2, 0]);
}

#[test]
fn a_branch_is_proved_infeasible_by_the_callers_and_invariants_of_its_class() {
    has_only_infeasible_branches_open("Kept", 6);
}

#[test]
fn what_only_another_program_can_reach_is_not_proved_infeasible() {
    let report = proved("Dormant", "branch,overflow,def-use");

    assert_eq!(list(&report["criteria"]).len(), 3);
    for criterion in list(&report["criteria"]) {
        assert!(
            criterion["infeasible"] == 0 && criterion["open"] != 0,
            "{report}"
        );
    }
}

#[test]
fn the_state_of_the_jvm_and_of_other_classes_is_no_constant() {
    let report = proved("Ambient", "branch");

    let open = list(&report["open_branches"]);
    let proved = open.iter().filter(|it| it["reason"] == "infeasible");
    let proved = Vec::from_iter(proved.map(|it| text(&it["method"])));
    assert!(
        open.len() > 10 && proved.len() == 1 && proved[0].contains("never"),
        "{report}"
    );
}
