//! What is printed and written.

use std::fs;
use std::path::Path;

use judge::{Jdk, Suite};
use serde_json::Value;

use crate::run::{command, fixtures, json, list, stderr};

fn suites(report: &Value, classes: &Path) -> Vec<Suite> {
    let suite = |it: &Value| Suite {
        measured: Vec::new(),
        ..Suite::new(it["file"].as_str().unwrap(), "", &[classes.into()])
    };
    list(&report["classes"]).iter().map(suite).collect()
}

#[test]
fn a_finding_is_shown_as_java_and_line_by_line() {
    let flags = "--class PageViews --class Account --rounds 2 --fail-on-findings";
    let output = command("races", &[&fixtures("planted")], flags)
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(3), "{}", stderr(&output));
    let text = String::from_utf8(output.stdout).unwrap();
    let findings = text.lines().filter(|it| !it.starts_with("app."));
    insta::assert_snapshot!(Vec::from_iter(findings).join("\n"));

    let clean = command("races", &[&fixtures("correct")], flags)
        .output()
        .unwrap();
    assert_eq!(clean.status.code(), Some(0), "{}", stderr(&clean));
}

#[test]
fn the_tests_fail_until_the_bugs_are_fixed() {
    let out = tempfile::tempdir().unwrap();
    let flags = "--class Account --class IdGenerator --class Timestamps --rounds 3 --out";
    let report = json(command("races", &[&fixtures("planted")], flags).arg(out.path()));
    // Whether one of them meets its bug is a matter of luck.
    let buggy = judge::run(&suites(&report, &fixtures("planted"))).unwrap();
    let mut failures = buggy.iter().flat_map(|it| &it.failed);
    assert!(
        failures.any(|it| it.contains("but in sequence only")),
        "{buggy:?}"
    );
    for fixed in judge::run(&suites(&report, &fixtures("correct"))).unwrap() {
        assert!(
            fixed.is_green() && fixed.warnings.is_empty() && fixed.passed == 1,
            "{fixed:?}"
        );
    }
}

#[test]
fn a_test_ends_the_threads_of_its_subject_and_replaces_no_file() {
    let out = tempfile::tempdir().unwrap();
    let own = out.path().join("kinds/PooledRacesTest.java");
    fs::create_dir(out.path().join("kinds")).unwrap();
    fs::write(&own, "// mine").unwrap();
    let flags = "--class Pooled --class Janitor --framework junit4 --rounds 2 --out";
    let report = json(command("races", &[&fixtures("kinds")], flags).arg(out.path()));
    let file = |name: &str| {
        &list(&report["classes"])
            .iter()
            .find(|it| it["class"] == name)
            .unwrap()["file"]
    };
    let source = fs::read_to_string(file("kinds.Pooled").as_str().unwrap()).unwrap();
    assert!(
        source.contains("pooled.close()") && source.contains("import org.junit.Test;"),
        "{source}"
    );
    assert_eq!(fs::read_to_string(own).unwrap(), "// mine");
    assert!(file("kinds.Janitor").is_null());
}

#[test]
fn the_report_is_valid_and_merges_to_itself() {
    let folder = tempfile::tempdir().unwrap();
    let [first, merged] = ["first", "merged"].map(|it| folder.path().join(it));
    let flags = "--class JobQueue --class MailingList --rounds 3 --report";
    json(command("races", &[&fixtures("planted")], flags).arg(&first));
    let page = fs::read_to_string(first.join("index.html")).unwrap();
    assert!(
        page.contains("thread 1</th>") && page.contains("thread 2</th>"),
        "{page}"
    );

    let mut validator = Jdk::pinned().unwrap().tool("java");
    validator
        .arg(judge::workspace().join("tests/reports/Validate.java"))
        .arg(&first);
    let verdict = validator.output().unwrap();
    assert!(verdict.status.success(), "{}", stderr(&verdict));

    let mut merge = std::process::Command::new(env!("CARGO_BIN_EXE_suitesmith"));
    let output = merge
        .arg("merge")
        .arg(first.join("report.json"))
        .arg("--report")
        .arg(&merged)
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", stderr(&output));
    for file in ["report.json", "report.xml", "index.html"] {
        let [before, after] =
            [&first, &merged].map(|it| fs::read_to_string(it.join(file)).unwrap());
        assert_eq!(before, after, "{file}");
    }
}

#[test]
fn a_class_that_shows_no_intent_is_left_alone_unless_it_is_named() {
    let report = json(&mut command(
        "races",
        &[&fixtures("kinds")],
        "--package kinds --exclude Dates --exclude Window --exclude Pooled --rounds 1",
    ));
    let classes = Vec::from_iter(
        list(&report["classes"])
            .iter()
            .map(|it| it["class"].as_str().unwrap()),
    );
    assert_eq!(
        classes,
        ["kinds.Mailbox", "kinds.Roster", "kinds.Turnstile"]
    );
}

#[test]
fn a_class_that_cannot_be_set_up_is_not_called_clean() {
    let output = command("races", &[&fixtures("kinds")], "--class Broken --rounds 2")
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(
        stderr(&output).contains("no call of it could be set up"),
        "{}",
        stderr(&output)
    );
}
