use std::fs;
use std::path::Path;

use suitesmith_judge::{Jdk, Suite, fixtures, jar, mutate, repeat, run};

#[test]
fn each_suite_of_a_batch_gets_its_own_verdict() {
    const JUNIT5: &str = "org.junit.jupiter.api";
    let folder = tempfile::tempdir().unwrap();
    let classpath = [fixtures("testdata/judge").unwrap()];
    let suite = |name: &str, junit: &str, body: &str| {
        let file = folder.path().join(format!("{name}.java"));
        let test = format!("@{junit}.Test public void t() {{ {body} }}");
        fs::write(
            &file,
            format!("package judge; public class {name} {{ {test} }}"),
        )
        .unwrap();
        Suite::new(file, "judge.Sign", &classpath)
    };
    let suites = [
        suite(
            "Wide",
            JUNIT5,
            "Sign.of(-1); Sign.of(0); Sign.Parity.isEven(1);",
        ),
        suite("Narrow", "org.junit", "Sign.of((int) -1); new Integer(1);"),
        suite("Broken", JUNIT5, "Sign.missing();"),
        suite("Exits", JUNIT5, "System.exit(0);"),
        suite("Fails", JUNIT5, "assert Sign.of(1) == 0;"),
    ];
    let [wide, narrow, broken, exits, fails] = &run(&suites).unwrap()[..] else {
        panic!("a report for each suite");
    };

    assert!(wide.is_green() && wide.warnings.is_empty(), "{wide:?}");
    let coverage = &wide.coverage[0];
    assert_eq!((coverage.covered, coverage.total), (4, 6));
    assert_eq!(
        coverage
            .missed
            .iter()
            .map(ToString::to_string)
            .collect::<Vec<_>>(),
        [
            "line 9: 1/2 in Sign.of(int)",
            "line 14: 1/2 in Sign$Parity.isEven(long)"
        ]
    );
    assert_eq!((narrow.passed, narrow.coverage[0].covered), (1, 1));
    assert_eq!((narrow.warnings.len(), narrow.deprecations), (1, 1));
    assert!(broken.errors[0].contains("cannot find symbol"));
    assert!(exits.errors[0].contains("the JVM ended"));
    assert_eq!(fails.failed, ["t(): java.lang.AssertionError"]);
    assert!(!broken.is_green() && !exits.is_green() && !fails.is_green());
}

fn suite_of(folder: &Path, name: &str, members: &str) -> Suite {
    let file = folder.join(format!("{name}.java"));
    fs::write(
        &file,
        format!("package judge; public class {name} {{ {members} }}"),
    )
    .unwrap();
    Suite::new(file, "judge.Sign", &[fixtures("testdata/judge").unwrap()])
}

#[test]
fn pit_names_the_mutants_that_survive() {
    let folder = tempfile::tempdir().unwrap();
    let test = "@org.junit.jupiter.api.Test void t() { assert Sign.of(-5) == -1; }";
    let mutation = mutate(&suite_of(folder.path(), "Weak", test)).unwrap();
    let survivors: Vec<_> = mutation.survivors.iter().map(ToString::to_string).collect();
    assert_eq!(mutation.total - survivors.len(), 2, "{survivors:#?}");
    assert!(
        survivors[0].ends_with("ConditionalsBoundary survived in Sign.of"),
        "{survivors:#?}"
    );
    assert!(
        survivors.contains(&"line 14: Math unreached in Sign$Parity.isEven".to_owned()),
        "{survivors:#?}"
    );
}

#[test]
fn repeated_runs_expose_order_and_surroundings() {
    let folder = tempfile::tempdir().unwrap();
    let suite = |name: &str, junit: &str, condition: &str| {
        let members = format!(
            "static boolean ran;
             @{junit}.Test public void a() {{ ran = true; }}
             @{junit}.Test public void b() {{ org.junit.Assert.assertTrue({condition}); }}"
        );
        suite_of(folder.path(), name, &members)
    };
    let junit5 = "org.junit.jupiter.api";
    let suites = [
        suite("Steady", junit5, "true"),
        suite("Order5", junit5, "ran"),
        suite("Order4", "org.junit", "ran"),
        suite("Turkish", junit5, r#""i".toUpperCase().equals("I")"#),
        suite("Zone", junit5, "new java.util.Date(0).getHours() == 0"),
        suite("Asserts", junit5, "Sign.class.desiredAssertionStatus()"),
        suite("Version", junit5, "Runtime.version().feature() == 17"),
    ];
    let reports = repeat(&suites, 8).unwrap();
    assert_eq!((reports[0].passed, reports[0].is_green()), (16, true));
    for report in &reports[1..] {
        assert!((1..8).contains(&report.failed.len()), "{report:?}");
    }
}

#[test]
fn what_is_missing_is_named() {
    let message = Jdk::find(3).unwrap_err().to_string();
    assert!(
        message.contains("17 at /") && message.contains("SUITESMITH_JDK_3"),
        "{message}"
    );
    assert!(
        jar("junit")
            .unwrap_err()
            .to_string()
            .contains("group:artifact:version")
    );
    assert!(
        fixtures("testdata/absent")
            .unwrap_err()
            .to_string()
            .contains("testdata/absent")
    );
}
