//! The command on the two versions in `testdata/versions`.

use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use itertools::Itertools;
use judge::{Jdk, Suite};
use serde_json::{Value, json};

/// Each version with Mockito.
fn classpaths() -> [Vec<PathBuf>; 2] {
    ["old", "new"].map(|it| {
        let classes = judge::fixtures(format!("testdata/versions/{it}")).unwrap();
        [vec![classes], judge::jars(&judge::MOCKITO).unwrap()].concat()
    })
}

#[track_caller]
fn diff(flags: &str, code: i32) -> String {
    let [old, new] = classpaths().map(|it| judge::classpath(it).unwrap());
    let output = Command::new(env!("CARGO_BIN_EXE_suitesmith"))
        .env("JAVA_HOME", Jdk::pinned().unwrap().home())
        .args(["diff", "--old", &old, "--classpath", &new])
        .args(flags.split('|'))
        .output()
        .unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(code), "{printed}");
    printed
}

/// Of the whole package.
static REPORT: LazyLock<Value> = LazyLock::new(|| {
    let out = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("differences");
    _ = std::fs::remove_dir_all(&out);
    let flags = format!("--package=shop|--rounds=10|--json|--out|{}", out.display());
    serde_json::from_str(&diff(&flags, 1)).unwrap()
});

fn all(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().unwrap().iter()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

fn class(name: &str) -> &'static Value {
    let name = format!("shop.{name}");
    (all(&REPORT["classes"]).find(|it| it["class"] == name)).unwrap()
}

/// The first of a method's differences, on one line.
fn difference(name: &str, method: &str) -> String {
    let method = all(&class(name)["methods"]).find(|it| it["method"] == method);
    let it = &method.unwrap()["differences"][0];
    let sequence = all(&it["sequence"]).map(text).join(" ");
    format!("{sequence} | {} | {}", text(&it["old"]), text(&it["new"]))
}

#[test]
fn each_class_that_a_change_can_affect_gets_a_verdict_and_each_method() {
    let line = |class: &Value| {
        let told = all(&class["methods"]).filter(|it| it["changed"] == true);
        let mut methods =
            told.map(|it| format!("{} {}", text(&it["method"]), text(&it["verdict"])));
        let (name, verdict) = (text(&class["class"]), text(&class["verdict"]));
        format!("{name} {verdict}: {}", methods.join(", "))
    };
    insta::assert_snapshot!(all(&REPORT["classes"]).map(line).join("\n"), @"");
}

#[test]
fn a_difference_shows_in_a_result_an_exception_a_later_call_a_collaborator_or_an_endless_run() {
    let methods = [
        ("Invoice", "gross(int)"),
        ("Meter", "band(int)"),
        ("Meter", "share(int, int)"),
        ("Meter", "read(int)"),
        ("Loans", "remind(String, int)"),
        ("Meter", "halvings(int)"),
    ];
    insta::assert_snapshot!(methods.map(|it| difference(it.0, it.1)).join("\n"), @"");
}

#[test]
fn what_cannot_be_compared_is_listed() {
    assert_eq!(
        class("Cart")["listed"],
        json!([{"kind": "removed", "member": "void clear()", "old": null, "new": null}])
    );
}

#[test]
fn a_change_without_a_difference_says_how_much_of_it_was_reached() {
    let (tally, hooked) = (class("Tally"), class("Hooked"));
    assert_ne!(tally["changed_lines"], 0);
    assert_eq!(tally["reached_lines"], tally["changed_lines"]);
    assert_eq!(hooked["changed_lines"], 1);
    assert_eq!(hooked["reached_lines"], 0);
}

#[test]
fn the_written_tests_pass_on_the_old_version_and_fail_on_the_new() {
    let classes = Vec::from_iter(all(&REPORT["classes"]));
    let suites = classpaths().map(|classpath| {
        let of_class = |class: &&Value| {
            let suite = |it| Suite::new(text(it), text(&class["class"]), &classpath);
            all(&class["files"]).map(suite).collect_vec()
        };
        classes.iter().flat_map(of_class).collect_vec()
    });
    let reports = judge::run(&suites.concat()).unwrap();
    let (old, new) = reports.split_at(suites[0].len());

    let methods = classes.iter().flat_map(|it| all(&it["methods"]));
    let count = methods.flat_map(|it| all(&it["differences"])).count();
    assert!(
        old.iter().all(|it| it.is_green() && it.warnings.is_empty()),
        "{old:#?}"
    );
    assert_eq!(old.iter().map(|it| it.passed).sum::<usize>(), count);
    assert_eq!(new.iter().map(|it| it.failed.len()).sum::<usize>(), count);
}

#[test]
fn text_from_the_code_stays_text_in_markdown() {
    insta::assert_snapshot!(diff("--class=Banner|--rounds=2|--markdown", 1), @"");
}

#[test]
fn nothing_differs_in_a_refactoring_or_in_the_methods_that_were_not_chosen() {
    insta::assert_snapshot!(diff("--class=Tidy|--class=Untouched", 0), @"");
    diff("--class=Invoice|--method=title", 0);
}

#[test]
fn input_that_cannot_be_used_is_refused() {
    assert!(diff("--class=Invoise", 2).contains("did you mean shop.Invoice?"));
    assert!(diff("--class=Invoice|--method=gros", 2).contains("gross"));
    assert!(diff("--class=Invoice|--old=no-such.jar", 2).contains("no-such.jar"));
}
