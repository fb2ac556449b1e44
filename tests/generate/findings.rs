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

/// Each finding of a run, as its method and kind.
fn found(generated: &Generated) -> Vec<String> {
    let classes = generated.classes().iter();
    let findings = classes.flat_map(|it| it["findings"].as_array().unwrap());
    let describe = |it: &Value| format!("{} {}", it["method"], it["kind"]).replace('"', "");
    findings.map(describe).collect()
}

#[test]
fn a_failure_that_the_test_is_to_blame_for_is_no_finding() {
    let names = ["Billing", "Buffer", "Reel", "Stubbed"].map(|it| format!("blame.blameless.{it}"));
    let names = names.each_ref().map(String::as_str);
    let generated = generate(&fixtures("subjects/blame"), &names, &["--rounds=4"]);
    assert_eq!(found(&generated), [""; 0]);
}

#[test]
fn a_bug_beside_such_a_failure_is_found() {
    let classes = fixtures("subjects/blame");
    assert_eq!(
        found(&generate(&classes, &["blame.guilty.Near"], &["--rounds=4"])),
        [
            "<init> failed_assert",
            "beforeInjected division_by_zero",
            "perItem division_by_zero",
            "close null_dereference",
        ]
    );
}

#[test]
fn an_inherited_bug_is_listed_once_and_a_librarys_never() {
    let mut classpath = fixtures("subjects/blame");
    let run =
        |classpath: &[_], classes: &[&str]| found(&generate(classpath, classes, &["--rounds=2"]));
    let (base, derived) = ("blame.guilty.Base", "blame.guilty.Derived");
    assert_eq!(run(&classpath, &[derived]), ["split division_by_zero"]);
    assert_eq!(
        run(&classpath, &[base, derived]),
        ["split division_by_zero"]
    );

    let jdk = judge::Jdk::pinned().unwrap();
    classpath.push(
        jdk.compile("testdata/subjects/heir", 17, &classpath)
            .unwrap(),
    );
    assert_eq!(run(&classpath, &["heir.Heir"]), [""; 0]);
}
