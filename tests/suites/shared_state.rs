//! Suites that use static state, in one JVM with each other and with a user's own tests.

use std::path::Path;
use std::process::Command;

use judge::{JUNIT, Jdk, PINNED_JDK};

use crate::{generate, source};

const SUBJECTS: &str = "testdata/subjects/shared_state";

/// Each class, with whether all its branches can be covered, and what its suite has to say.
/// No test may call a method named `forbidden...`, or assert what an `unstable...` one returns.
const CLASSES: [(&str, bool, &[&str]); 13] = [
    ("shared.Adder", true, &["Registry.count = originalCount;"]),
    (
        "shared.Client",
        false,
        &["assertEquals(\"''\", Client.quote(true))"],
    ),
    (
        "shared.Config",
        true,
        &["Config.getInstance().setRetries(originalRetries);"],
    ),
    ("shared.Context", true, &["Context.setUser(originalUser);"]),
    (
        "shared.Defaults",
        true,
        &["Defaults.setWidth(80);", "assertEquals(80, "],
    ),
    ("shared.Hidden", false, &["assertEquals(42, "]),
    (
        "shared.Machine",
        true,
        &[
            "Locale.setDefault(originalLocale);",
            "TimeZone.setDefault(originalTimeZone);",
            "assertTrue(Machine.cancel(true))",
        ],
    ),
    ("shared.Odometer", false, &["Odometer.twice("]),
    (
        "shared.Plugins",
        true,
        &[
            "assertEquals(1, Plugins.register(",
            "assertEquals(1, Plugins.call())",
        ],
    ),
    ("shared.Sum", true, &["assertEquals(80000, Sum.by4())"]),
    (
        "shared.Ticket",
        true,
        &["assertEquals(\"row 2\", ", ".seat())"],
    ),
    (
        "shared.Viewer",
        true,
        &[
            "assertEquals(7, Viewer.total())",
            "assertEquals(\"<null>\", Viewer.user())",
            "assertEquals(4, Viewer.retries())",
        ],
    ),
    (
        "shared.Wrapped",
        false,
        &[".shout(", "Wrapped.pad(", "Wrapped.quote("],
    ),
];

fn check(framework: &str, exclusion: &str, bystanders: &[&str]) {
    let (jdk, out) = (Jdk::pinned().unwrap(), tempfile::tempdir().unwrap());
    let classes = judge::fixtures(SUBJECTS).unwrap();
    let suites = generate(&classes, &CLASSES.map(|it| it.0), framework, out.path());
    let mut problems = Vec::new();
    for ((suite, report), (class, is_coverable, phrases)) in
        suites.iter().zip(judge::run(&suites).unwrap()).zip(CLASSES)
    {
        let text = source(suite);
        let mut complain = |problem: String| problems.push(format!("{class}: {problem}\n{text}"));
        let lacks_branches = is_coverable && !report.coverage[0].missed.is_empty();
        if !report.is_green() || !report.warnings.is_empty() || lacks_branches {
            complain(format!("{report:?}"));
        }
        for missing in phrases.iter().filter(|it| !text.contains(*it)) {
            complain(format!("no `{missing}`"));
        }
        let needs_no_lock = ["shared.Context", "shared.Hidden", "shared.Odometer"].contains(&class);
        if text.contains(exclusion) == needs_no_lock {
            complain(format!("wrong about `{exclusion}`"));
        }
        // What the constructor's id would have shown is not all that it does.
        if text.contains("assertDoesNotThrow(() -> new Ticket(") {
            complain("a test asserts nothing".into());
        }
        for line in text.lines() {
            let asserts_unstable = line.contains(".unstable") && line.contains("assertEquals");
            if line.contains(".forbidden") || asserts_unstable {
                complain(line.into());
            }
        }
    }

    let mut classpath = vec![classes, judge::jar(JUNIT).unwrap()];
    for folder in [Path::new("testdata/neighbours"), out.path()] {
        classpath.push(jdk.compile(folder, PINNED_JDK, &classpath).unwrap());
    }
    let names = CLASSES.map(|it| format!("{}GeneratedTest", it.0));
    let watched = names.iter().flat_map(|name| [name, "shared.Witness"]);
    let forward: Vec<&str> = ["shared.Witness"].into_iter().chain(watched).collect();
    let backward = forward.iter().rev().copied();
    let after_untidy = ["shared.Untidy"].into_iter().chain(backward).collect();
    let all = names.iter().map(String::as_str);
    let at_once = all.chain(bystanders.iter().copied()).collect();
    for (order, option) in [
        (forward.clone(), "-Djudge.seed=1"),
        (after_untidy, "-Djudge.seed=2"),
        (at_once, "-Djudge.concurrent=true"),
    ] {
        let report = jdk.run_together(&classpath, &order, &[option]).unwrap();
        if !report.is_green() {
            problems.push(format!("{option}: {report:?}"));
        }
    }
    assert!(problems.is_empty(), "{}", problems.join("\n"));
}

#[test]
fn suites_for_junit5_pass_beside_any_other_test() {
    check("junit5", "@Isolated", &["shared.Bystander"]);
}

#[test]
fn suites_for_junit4_pass_beside_any_other_test() {
    check("junit4", "synchronized (Test.class)", &[]);
}

#[test]
fn a_class_whose_every_test_would_leave_a_trace_gets_the_field_named() {
    let out = tempfile::tempdir().unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_suitesmith"))
        .args(["generate", "--json", "--rounds=2", "--class=shared.Census"])
        .args([
            Path::new("--classpath"),
            &judge::fixtures(SUBJECTS).unwrap(),
        ])
        .args([Path::new("--java-home"), Jdk::pinned().unwrap().home()])
        .args([Path::new("--out"), out.path()])
        .output()
        .unwrap();
    let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    let reason = report["classes"][0]["reason"].as_str().unwrap_or_default();
    assert!(reason.ends_with("put back: shared.Census.born"), "{report}");
}
