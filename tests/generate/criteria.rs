//! Each criterion's goals, against counts that were worked out from the fixtures' source.
//! A default constructor has one path, and two runs of instructions.

use serde_json::json;

use crate::run::{fixtures, generate};

/// Each class comes with its goals: covered, proved infeasible, and open.
fn check(criterion: &str, expected: &[(&str, [u32; 3])]) {
    let names: Vec<String> = expected
        .iter()
        .map(|it| format!("criteria.{}", it.0))
        .collect();
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    let flags = ["--rounds=10", "--criterion", criterion];
    let generated = generate(&fixtures("subjects/criteria"), &names, &flags);
    for (name, (_, [covered, infeasible, open])) in names.iter().zip(expected) {
        let entry = json!([{"criterion": criterion, "covered": covered, "infeasible": infeasible, "open": open}]);
        assert_eq!(generated.class(name)["criteria"], entry, "{name}");
    }
}

#[test]
fn a_branch_is_infeasible_only_where_that_is_proved() {
    check("branch", &[("Gate", [1, 0, 1]), ("Grade", [5, 1, 0])]);
}

#[test]
fn instructions() {
    check("instruction", &[("Digits", [6, 0, 0]), ("Fare", [9, 0, 0])]);
}

#[test]
fn def_use_chains_run_through_handlers_loops_and_calls() {
    check(
        "def-use",
        &[
            ("Digits", [8, 0, 0]),
            ("Meter", [5, 0, 0]),
            ("Quotient", [11, 0, 0]),
        ],
    );
}

#[test]
fn exceptions() {
    check("exception", &[("Lookup", [5, 0, 0])]);
}

#[test]
fn boundaries() {
    check("boundary", &[("Fare", [6, 0, 0])]);
}

#[test]
fn overflows() {
    check("overflow", &[("Sums", [5, 1, 0])]);
}

#[test]
fn conditions_that_decide() {
    check("mcdc", &[("Fare", [8, 0, 0])]);
}

#[test]
fn paths() {
    check("path", &[("Fare", [8, 3, 0])]);
}

#[test]
fn all_criteria_combine_into_a_suite_that_passes() {
    let all = "instruction,branch,exit,def-use,exception,boundary,overflow,mcdc,path,mutation";
    let flags = ["--rounds=10", "--criterion", all];
    let generated = generate(&fixtures("subjects/criteria"), &["criteria.Fare"], &flags);
    assert_eq!(generated.judged()[0].missed, []);
    let criteria = generated.classes()[0]["criteria"].as_array().unwrap();
    assert_eq!(criteria.len(), 10);
    assert!(criteria.iter().all(|it| it["open"] == 0), "{criteria:?}");
}
