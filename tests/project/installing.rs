//! `doctor`, completions, man pages, the reference, and the Rust API.

use std::fs;

use suitesmith::Generator;

use crate::header::without_header;
use crate::sandbox::{Sandbox, files};

#[test]
fn doctor_tries_the_jdk_and_z3() {
    let project = Sandbox::of(&[]);
    project
        .run("doctor")
        .exits(0)
        .says("ok: JDK 17")
        .says("writes only to its own folder, enforced by Landlock")
        .says("opens no connection, enforced by seccomp")
        .says("ok: Z3 4.");
    let without_jdk = project.run("doctor --java-home nowhere").exits(1);
    without_jdk.says("failed: JDK: nowhere").says("ok: Z3");
}

#[test]
fn a_relative_cache_home_is_ignored() {
    let project = Sandbox::plain();
    let mut command = project.command("generate --class Circle");
    command.env("XDG_CACHE_HOME", "relative");
    command.env("HOME", project.root.join("home"));
    assert!(command.output().unwrap().status.success());
    assert!(!project.root.join("relative").exists());
    let kept = fs::read_dir(project.root.join("home/.cache/suitesmith"));
    assert_ne!(kept.unwrap().count(), 0);
}

#[test]
fn completions_and_man_pages_know_the_flags() {
    let project = Sandbox::of(&[]);
    for shell in ["bash", "zsh", "fish", "powershell"] {
        project
            .run(&format!("completions {shell}"))
            .exits(0)
            .says("total-budget");
    }
    project.run("man pages").exits(0);
    assert!(
        project
            .read("pages/suitesmith.1")
            .contains(r"suitesmith\-check")
    );
    assert!(
        project
            .read("pages/suitesmith-generate.1")
            .contains(r"total\-budget")
    );
}

#[test]
fn the_reference_has_every_command_and_flag() {
    let project = Sandbox::of(&[]);
    let reference = fs::read_to_string(judge::workspace().join("docs/command-line.md")).unwrap();
    let help = project.run("-h").exits(0).stdout;
    let listed = help.lines().skip_while(|it| *it != "Commands:").skip(1);
    let commands: Vec<_> = listed
        .map_while(|it| it.split_whitespace().next())
        .collect();
    assert!(commands.contains(&"generate"));
    for command in commands.into_iter().filter(|it| *it != "help") {
        let help = project.run(&format!("{command} -h")).exits(0).stdout;
        let first_words = help.lines().filter_map(|it| it.split_whitespace().next());
        for word in first_words
            .filter(|it| it.starts_with("--"))
            .chain([command])
        {
            assert!(reference.contains(&format!("`{word}")), "{command}: {word}");
        }
    }
}

#[test]
fn the_api_gives_the_suite_of_the_command_line() {
    let project = Sandbox::plain();
    project.run("generate --class Circle --seed 4").exits(0);
    let written = project.read("src/test/java/shapes/round/CircleGeneratedTest.java");
    let generator = Generator::new([project.root.join("classes")])
        .flags(["--rounds", "2", "--seed=4", "--java-home"])
        .flags([judge::Jdk::pinned().unwrap().home()]);
    let suite = generator.generate("Circle").unwrap();
    assert_eq!(without_header(&written), suite.source);
    assert_eq!((suite.branches_covered, suite.branches), (2, 2));

    let misspelt = generator.generate("Circel").unwrap_err().to_string();
    assert!(misspelt.ends_with("did you mean shapes.round.Circle?"));
    let refused = generator.flags(["--json"]).generate("Circle").unwrap_err();
    assert_eq!(refused.to_string(), "--json is only for the command line");
}

#[test]
fn a_damaged_cache_costs_no_suite_and_is_mended() {
    let project = Sandbox::plain();
    let cache = project.root.with_file_name("cache");
    fs::remove_dir_all(&cache).unwrap();
    let generate = |out: &str| {
        project
            .run(&format!("generate --class Circle --out {out}"))
            .exits(0);
        files(&project.root.join(out))
    };
    let archive = || {
        let mut all = files(&cache).into_iter();
        all.find(|it| it.0.extension().is_some_and(|it| it == "bin"))
            .unwrap()
    };
    let cold = generate("cold");
    let (path, whole) = archive();
    assert_eq!(generate("warm"), cold);
    assert!(archive().1 == whole);

    let mut damaged = whole;
    damaged[4096..].fill(0xFF);
    fs::write(cache.join(path), &damaged).unwrap();

    assert_eq!(generate("mended"), cold);
    assert!(archive().1 != damaged);
}
