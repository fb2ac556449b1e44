//! Classes and class paths as people type them.

use std::fs;

use crate::sandbox::{Sandbox, files};

const SQUARE: &str = "shapes.Square";
const CIRCLE: &str = "shapes.round.Circle";

#[test]
fn a_class_has_many_spellings() {
    let project = Sandbox::plain();
    for name in [
        "shapes.round.Circle",
        "shapes/round/Circle.class",
        "./classes/shapes/round/Circle.class",
        "shapes/round/Circle.java",
        r"src\main\java\shapes\round\Circle.java",
        "round.Circle",
        "Circle",
        "Circle.java",
    ] {
        assert_eq!(project.chosen(&format!("--class {name}")), [CIRCLE]);
    }
    for name in [
        "shapes.Square.Corner",
        "shapes.Square$Corner",
        "Square.Corner",
        "Corner",
    ] {
        let chosen = project.chosen(&format!("--class {name}"));
        assert_eq!(chosen, ["shapes.Square$Corner"]);
    }
}

#[test]
fn packages_and_globs_choose_top_level_classes() {
    let project = Sandbox::plain();
    for (flags, expected) in [
        ("--package shapes", &["shapes.Limits", SQUARE, CIRCLE][..]),
        ("--package shapes.round", &[CIRCLE]),
        ("--class shapes.*", &["shapes.Limits", SQUARE]),
        ("--class **.C*", &[CIRCLE]),
        ("--class Lim*", &["shapes.Limits", "text.Limits"]),
        ("--class ** --exclude shapes", &["text.Limits"]),
        (
            "--package shapes --exclude Limits --exclude *.round",
            &[SQUARE],
        ),
        ("--class Square --exclude Square", &[SQUARE]),
    ] {
        assert_eq!(project.chosen(flags), expected, "{flags}");
    }
    for (flags, message) in [
        (
            "--class Limits",
            "2 classes are named Limits: shapes.Limits, text.Limits",
        ),
        ("--package shapes.rond", "did you mean shapes.round?"),
        ("--class *Dto", "no class matches *Dto"),
        ("--package text --exclude text", "--exclude leaves no class"),
        ("--package text --shard 0/2", "I from 1 to N"),
        ("", "choose classes with --class or --package"),
    ] {
        project
            .run(&format!("generate {flags}"))
            .exits(2)
            .says(message);
    }
}

#[test]
fn a_class_path_has_many_spellings() {
    let project = Sandbox::plain();
    let jar = judge::jar("org.apache.commons:commons-lang3:3.12.0").unwrap();
    project.write("lib/lang.JAR", fs::read(jar).unwrap());
    project.write("lib/notes.txt", "not a jar");
    project.write("lines", "\u{feff}# ours\r\nclasses\r\n\r\nlib/*\r\n");
    project.write("for-java", "-cp \"classes:lib/lang.JAR\"");
    let utf16 = "\u{feff}classes:lib/*".encode_utf16();
    project.write("wide", Vec::from_iter(utf16.flat_map(u16::to_le_bytes)));
    for classpath in [
        "classes:lib/*",
        ":classes/::lib/*:",
        "@lines",
        "@for-java",
        "@wide",
    ] {
        let flags = format!("--classpath {classpath} --class Circle --class MutableBoolean");
        let mutable = "org.apache.commons.lang3.mutable.MutableBoolean";
        assert_eq!(project.chosen(&flags), [CIRCLE, mutable]);
    }
    for (classpath, message) in [
        ("@absent", "cannot read absent"),
        ("libs/*", "entry libs/*"),
    ] {
        let flags = format!("generate --classpath {classpath} --class Circle");
        project.run(&flags).exits(2).says(message);
    }
}

#[test]
fn changed_takes_what_this_branch_committed_edited_or_added() {
    let project = Sandbox::plain();
    let git = |arguments| project.git(arguments);
    git("init --initial-branch trunk");
    git("add shapes");
    git("commit -m first");
    assert_eq!(project.chosen("--changed trunk"), ["text.Limits"]);
    git("checkout -b topic");
    project.edit("shapes/Square.java", "90", "45");
    git("commit -am second");
    project.edit("shapes/round/Circle.java", "2 *", "3 *");
    assert_eq!(
        project.chosen("--changed trunk --package shapes"),
        [SQUARE, CIRCLE]
    );
    assert_eq!(project.chosen("--changed HEAD --package shapes"), [CIRCLE]);
    project
        .run("generate --changed nowhere")
        .exits(2)
        .says("--changed nowhere: ");
}

#[test]
fn two_shards_write_the_files_of_one_run() {
    let project = Sandbox::plain();
    let classes = |flags: &str| {
        let ran = project.run(&format!("generate --class ** --json {flags}"));
        ran.exits(0).classes()
    };
    assert_eq!(classes("--out whole").len(), 4);
    let parts = ["1/2", "2/2"].map(|it| classes(&format!("--out parts --shard {it}")).len());
    assert_eq!(parts, [2, 2]);
    // Each machine checks just what it has written.
    for shard in [1, 2] {
        let flags = format!("--class ** --out own{shard} --shard {shard}/2");
        project.run(&format!("generate {flags}")).exits(0);
        let checked = project.run(&format!("check {flags}")).exits(0);
        assert_eq!(
            checked.stdout.matches(": up to date").count(),
            2,
            "{checked:?}"
        );
    }
    let whole = files(&project.root.join("whole"));
    assert_eq!(whole.len(), 4);
    assert_eq!(files(&project.root.join("parts")), whole);
}
