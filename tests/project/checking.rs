//! Reruns, and `check`.

use std::fs;

use crate::sandbox::{SUITES, Sandbox, finish};

const SQUARE: &str = "src/test/java/shapes/SquareGeneratedTest.java";
const CIRCLE: &str = "src/test/java/shapes/round/CircleGeneratedTest.java";

#[test]
fn a_rerun_leaves_alone_what_has_not_changed() {
    let project = Sandbox::plain();
    let regenerated = |flags: &str| {
        let ran = project
            .run(&format!("generate --class ** {flags}"))
            .exits(0);
        let lines = ran
            .stdout
            .lines()
            .filter(|it| !it.contains(": unchanged, ") && !it.starts_with(' '));
        Vec::from_iter(lines.map(|line| line.split(':').next().unwrap().to_string()))
    };
    let report = || project.run("generate --class ** --json").exits(0).json();
    assert_eq!(report(), report());
    assert_eq!(regenerated(""), [""; 0]);

    project.edit("shapes/Limits.java", "100", "200");
    project.recompile("shapes/Limits.java");
    fs::remove_file(project.root.join(CIRCLE)).unwrap();
    let expected = ["shapes.Limits", "shapes.Square", "shapes.round.Circle"];
    assert_eq!(regenerated(""), expected);
    assert_eq!(regenerated("--exclude shapes --rounds 3"), ["text.Limits"]);
}

#[test]
fn check_tells_why_a_suite_is_out_of_date() {
    let project = Sandbox::plain();
    project
        .run("check")
        .exits(2)
        .says("no generated suite to check");
    project.run("generate --class ** --seed 5").exits(0);
    project.write(format!("{SUITES}/MyTest.java"), "class MyTest {}");
    project.write(CIRCLE, project.read(CIRCLE).replace('\n', "\r\n"));
    let fresh = project.run("check").exits(0);
    assert_eq!(fresh.stdout.matches(": up to date").count(), 4);

    project.edit("shapes/Limits.java", "100", "200");
    project.recompile("shapes/Limits.java");
    project.edit(CIRCLE, "assertTrue(", "assertFalse(");
    fs::remove_file(project.root.join("classes/text/Limits.class")).unwrap();
    let before = project.read(SQUARE);
    (project.run("check").exits(1))
        .says("shapes.Limits: out of date: the class changed\n  behaviour changed: sideReturns100")
        .says("(replaced by sideReturns200): was 100, now 200\n--- src/test/java/shapes/Limits")
        .says("\n-        assertEquals(100, Limits.side());\n")
        .says("\n+        assertEquals(200, Limits.side());\n")
        .says("shapes.Square: out of date: a class that it depends on changed")
        .says("shapes.round.Circle: up to date")
        .says("CircleGeneratedTest.java: your test is broken: isPoint")
        .says("text.Limits: out of date: the class is gone")
        .says("3 of 4 out of date");
    assert_eq!(project.read(SQUARE), before);
    project
        .run("check --class Corner")
        .exits(1)
        .says("it has no suite");
}

#[test]
fn other_versions_of_the_tools_change_nothing_and_a_bad_header_is_named() {
    let project = Sandbox::plain();
    let report = project
        .run("generate --class Circle --json")
        .exits(0)
        .json();
    for tool in ["suitesmith", "java", "z3"] {
        let version = report[tool].as_str().unwrap();
        project.edit(CIRCLE, &format!("{tool}={version}"), &format!("{tool}=0.0"));
    }
    let suite = project.read(CIRCLE);
    project.run("check").exits(0);
    project.run("generate --class Circle").exits(0);
    assert_eq!(project.read(CIRCLE), suite);

    for (old, new, code, cause) in [
        (
            "--seed=0",
            "--dump-queries=elsewhere",
            1,
            "--dump-queries has no place there",
        ),
        ("Format 2", "Format 3", 2, "from a newer suitesmith"),
        ("// Own:", "// Ours:", 2, "has a damaged header"),
        (
            "class CircleGeneratedTest {",
            "class CircleGeneratedTest {{",
            2,
            "is no Java class",
        ),
    ] {
        project.write(CIRCLE, suite.replace(old, new));
        project.run("check").exits(code).says(cause);
        project.run("generate --class Circle").exits(1).says(cause);
        assert_eq!(project.read(CIRCLE), suite.replace(old, new));
    }
}

#[test]
fn a_report_of_an_unchanged_suite_needs_no_cache() {
    let project = Sandbox::plain();
    let source = "package text; public class Limits { public static int share(int n) { return n > 9 ? 1 : 100 / n; } }";
    project.write("text/Limits.java", source);
    project.recompile("text/Limits.java");
    let run = |cache: &str| {
        let mut command = project.command(
            "generate --class text.Limits --rounds 8 --json --fail-on-findings --report report",
        );
        let mut json = finish(command.env("XDG_CACHE_HOME", project.root.join(cache)))
            .exits(3)
            .json();
        json["classes"][0].take()
    };

    let (first, second) = (run("one"), run("other"));

    for field in [
        "tests",
        "branches_covered",
        "lines_covered",
        "criteria",
        "mutants_killed",
        "findings",
        "rounds",
    ] {
        assert_eq!(second[field], first[field], "{field}");
    }
    assert_eq!(second["changes"], serde_json::Value::Null);
    assert!(
        project
            .read("report/report.xml")
            .contains("Limits.share(10)")
    );
}
