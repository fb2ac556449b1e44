//! Planted bugs are found, and their correct twins give no finding.

use serde_json::{Value, json};

use crate::run::{Generated, command, fixtures, generate};

/// Each class, with the kind of its bug and the method that has it.
const PLANTED: [(&str, &str, &str); 13] = [
    ("Average", "division_by_zero", "above"),
    ("Cell", "failed_cast", "number"),
    ("Customer", "hash_code_differs", "hashCode"),
    ("Prefix", "equals_not_symmetric", "equals"),
    ("Priority", "compare_to_not_antisymmetric", "compareTo"),
    ("Reading", "compare_to_not_transitive", "compareTo"),
    ("Ring", "index_out_of_bounds", "add"),
    ("Session", "null_dereference", "say"),
    ("Slope", "division_by_zero", "perMille"),
    ("Span", "equals_not_reflexive", "equals"),
    ("Tag", "equals_null", "equals"),
    ("Triangle", "endless_recursion", "number"),
    ("Wallet", "failed_assert", "pay"),
];

fn generate_all(package: &str) -> Generated {
    let names = PLANTED.map(|it| format!("findings.{package}.{}", it.0));
    let names = names.each_ref().map(String::as_str);
    generate(&fixtures("subjects/findings"), &names, &["--rounds=6"])
}

#[test]
fn each_planted_bug_is_found() {
    let generated = generate_all("planted");
    let found = |class: &Value| -> Value {
        let findings = class["findings"].as_array().unwrap().iter();
        findings
            .map(|it| json!([it["kind"], it["method"]]))
            .collect()
    };
    let found: Vec<Value> = generated.classes().iter().map(found).collect();
    assert_eq!(
        found,
        PLANTED.map(|(_, kind, method)| json!([[kind, method]]))
    );

    let session = &generated.class("findings.planted.Session")["findings"][0];
    assert_eq!(session["line"], 8);
    assert_eq!(
        session["sequence"],
        json!([
            "Session session = new Session();",
            "session.reset();",
            "session.say('a');"
        ])
    );
    let mut sources = (0..PLANTED.len()).map(|class| generated.source(class));
    assert!(sources.any(|it| it.contains("// Pins a likely bug: ")));
    assert_eq!(generated.judged().len(), PLANTED.len());
}

#[test]
fn the_correct_twins_give_no_finding() {
    for class in generate_all("twins").classes() {
        assert_eq!(class["findings"], json!([]), "{}", class["class"]);
    }
}

#[test]
fn findings_fail_a_run_only_on_request() {
    let code = |class: &str| {
        let out = tempfile::tempdir().unwrap();
        let mut command = command(&fixtures("subjects/findings"));
        command.args([
            "--class",
            class,
            "--rounds=6",
            "--fail-on-findings",
            "--out",
        ]);
        command.arg(out.path()).output().unwrap().status.code()
    };
    assert_eq!(
        ["findings.planted.Cell", "findings.twins.Cell"].map(code),
        [Some(3), Some(0)]
    );
}
