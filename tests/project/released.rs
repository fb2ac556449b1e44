//! What suitesmith 0.1.0 wrote: suites of Format 1, one of them edited, a report and a configuration.

use crate::sandbox::{SUITES, Sandbox, files};

const LIMITS: &str = "src/test/java/shapes/LimitsGeneratedTest.java";
const SQUARE: &str = "src/test/java/shapes/SquareGeneratedTest.java";

fn released() -> Sandbox {
    let project = Sandbox::plain();
    project.copy(&judge::workspace().join("testdata/projects/released"), "");
    project
}

#[test]
fn an_upgrade_alone_changes_no_suite() {
    let project = released();
    let before = files(&project.root.join(SUITES));

    let checked = project.run("check").exits(0);
    let report = project.run("generate --json").exits(0).json();

    assert_eq!(checked.stdout.matches(": up to date").count(), 4);
    assert_eq!(files(&project.root.join(SUITES)), before);
    let tests = report["classes"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| &it["tests"]);
    assert_eq!(Vec::from_iter(tests), [2, 7, 4, 3]);
}

#[test]
fn the_first_update_moves_a_suite_to_format_2() {
    let project = released();
    let [limits, square] = [LIMITS, SQUARE].map(|it| project.read(it));
    project.edit("shapes/Limits.java", "100", "200");
    project.edit(
        "shapes/Square.java",
        "return side >",
        "if (side < 0) throw new IllegalArgumentException();\nreturn side >",
    );
    ["shapes/Limits.java", "shapes/Square.java"]
        .iter()
        .for_each(|it| project.recompile(it));

    (project.run("generate").exits(0))
        .says("was 100, now 200")
        .says("your test is broken: isLargeReturnsTrue (left alone)");

    let code = |suite: &str| suite.splitn(4, '\n').last().unwrap().to_owned();
    let [new_limits, new_square] =
        [LIMITS, SQUARE].map(|it| crate::header::without_header(&project.read(it)));
    assert_eq!(new_limits, code(&limits).replace("100", "200"));
    // In an edited suite of Format 1, nothing shows which tests are still ours.
    let mut lines = new_square.lines();
    assert!(
        code(&square).lines().all(|old| lines.any(|it| it == old)),
        "{new_square}"
    );
    assert!(
        new_square.contains("assertThrows(IllegalArgumentException.class"),
        "{new_square}"
    );
    project.run("check").exits(0);
    project.edit("shapes/Limits.java", "200", "300");
    project.recompile("shapes/Limits.java");
    project.run("generate").exits(0).says("was 200, now 300");
}

#[test]
fn a_report_opens_whole() {
    let project = released();

    project.run("merge report --report merged").exits(0);

    let json = |folder: &str| {
        serde_json::from_str::<serde_json::Value>(&project.read(&format!("{folder}/report.json")))
            .unwrap()
    };
    assert_eq!(json("merged"), json("report"));
    assert_eq!(
        project.read("merged/report.xml"),
        project.read("report/report.xml")
    );
}
