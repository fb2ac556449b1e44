//! Code that reads and writes files, in a test's temporary folder.

use std::path::PathBuf;

use crate::run::{Generated, generate};

fn classes_of(release: u16) -> Vec<PathBuf> {
    let jdk = judge::Jdk::pinned().unwrap();
    vec![
        jdk.compile("testdata/subjects/files", release, &[])
            .unwrap(),
    ]
}

/// Suites that cover every branch, with no finding.
fn covering(release: u16, classes: &[&str], flags: &[&str]) -> Generated {
    let flags = [&["--rounds", "12", "--criterion", "branch"], flags].concat();
    let generated = generate(&classes_of(release), classes, &flags);
    for coverage in generated.judged() {
        assert_eq!(coverage.missed, [], "{}", coverage.class);
    }
    for class in generated.classes() {
        assert_eq!(class["findings"], serde_json::json!([]), "{class}");
    }
    generated
}

fn source_of(generated: &Generated, name: &str) -> String {
    let is_it = |it: &serde_json::Value| it["class"] == format!("files.{name}");
    generated.source(generated.classes().iter().position(is_it).unwrap())
}

fn assert_has(generated: &Generated, name: &str, texts: &[&str]) {
    let source = source_of(generated, name);
    for text in texts {
        assert!(source.contains(text), "{text}\n{source}");
    }
}

#[test]
fn files_are_inputs_and_what_was_written_is_asserted() {
    let classes = [
        "files.WordCount",
        "files.Project",
        "files.Exporter",
        "files.Journal",
    ];
    let generated = covering(11, &classes, &[]);
    assert_has(
        &generated,
        "WordCount",
        &["@TempDir Path folder;", ".txt\")"],
    );
    assert_has(
        &generated,
        "Project",
        &["pom.xml\")", "build.properties\"), \"tool"],
    );
    assert_has(
        &generated,
        "Exporter",
        &["List.of(\"title\", ", "assertFalse(Files.exists("],
    );
    assert_has(
        &generated,
        "Journal",
        &["urgent;\", Files.readString(", "@DisabledOnOs(OS.WINDOWS)"],
    );
}

#[test]
fn junit_4_and_java_8_have_their_own_ways() {
    let generated = covering(
        8,
        &["files.Project", "files.Journal"],
        &["--framework", "junit4"],
    );
    assert_has(
        &generated,
        "Project",
        &["new TemporaryFolder()", ".getBytes(StandardCharsets.UTF_8)"],
    );
    assert_has(&generated, "Journal", &["new String(Files.readAllBytes("]);
}

#[test]
fn no_test_can_change_what_is_outside_its_folder() {
    let generated = generate(&classes_of(11), &["files.Sweeper"], &["--rounds", "8"]);
    let source = source_of(&generated, "Sweeper");
    assert!(source.contains("assertTrue(Sweeper.inside("), "{source}");
    // These get to their deletions only with a folder, or with a file, that is there.
    for test in source
        .split("@Test")
        .skip(1)
        .filter(|it| !it.contains("Sweeper.inside("))
    {
        let has_folder = test.contains("createDirectories") || test.contains("folder.toFile()");
        let has_file = test.contains("createFile") || test.contains("Files.write");
        assert!(
            !if test.contains("Sweeper.rewritten(") {
                has_file
            } else {
                has_folder
            },
            "{test}"
        );
    }
}
