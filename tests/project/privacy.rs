//! Nothing private reaches a suite, a report, the cache or the terminal.

use std::fs;

use crate::sandbox::{Sandbox, files, finish};

const SUITE: &str = "app/src/test/java/app/ConfGeneratedTest.java";
const FILTERED: &str = "app.properties, which the build filters";
const SECRET: &str = "made-up-secret";

/// `app` reads the resources of `conf`, of which git ignores one.
fn project(layers: &[&str]) -> Sandbox {
    let project = Sandbox::of(layers);
    project.write("conf/src/main/resources/local.txt", SECRET);
    project.write(".gitignore", "local.txt\ntarget\nbuild\nclasses\n");
    project.git("init --quiet");
    project
}

/// Generates with the project in the home folder, and looks at all that is written.
#[track_caller]
fn generate(project: &Sandbox, flags: &str, reasons: &[&str]) {
    let home = project.root.parent().unwrap();
    let mut command = project.command("generate --rounds 2 --class app.Conf --force");
    (command.args(flags.split_whitespace()))
        .arg("--report")
        .arg(project.root.join("report"))
        .arg("--out")
        .arg(project.root.join("app/src/test/java"))
        .env("HOME", home)
        .envs([("DEMO_TOKEN", SECRET), ("DEMO_DB", SECRET)]);
    let ran = finish(&mut command).exits(0);
    let mut written = files(&home.join("cache"));
    assert!(!written.is_empty());
    written.extend(files(&project.root.join("report")));
    written.insert(SUITE.into(), project.read(SUITE).into());
    written.insert("terminal".into(), format!("{ran:?}").into());
    let real_home = std::env::home_dir().unwrap().join("");
    for (file, bytes) in written {
        let text = String::from_utf8_lossy(&bytes);
        for private in [SECRET, home.to_str().unwrap(), real_home.to_str().unwrap()] {
            assert!(!text.contains(private), "{private} is in {file:?}:\n{text}");
        }
    }
    assert!(project.read(SUITE).contains("\"good morning\""));
    let report = project.read("report/report.json");
    for reason in reasons.iter().chain(&["local.txt, which git ignores"]) {
        assert!(report.contains(reason), "{reason} is not in {report}");
    }
}

/// The cached description is the one place outside the SJVM where these names show.
fn knows_the_test_properties(project: &Sandbox) {
    let cache = files(&project.root.with_file_name("cache"));
    let cache = Vec::from_iter(cache.into_values().flatten());
    let cache = String::from_utf8_lossy(&cache);
    assert!(cache.contains("\"app.mode\"") && cache.contains("\"app.key\""));
}

#[test]
fn what_maven_filters_or_git_ignores_is_withheld() {
    let project = project(&["private"]);
    let unfilled = "unfilled.properties, which the build filters";
    generate(&project, "", &[FILTERED, unfilled]);
    knows_the_test_properties(&project);
    let filtered = project.read("conf/target/classes/app.properties");
    assert!(filtered.contains(SECRET));

    // The same holds for the build's output when the build is not asked, in folders and in a jar.
    let mut jar = judge::Jdk::pinned().unwrap().tool("jar");
    jar.args([
        "cf",
        "conf/target/conf.jar",
        "-C",
        "conf/target/classes",
        ".",
    ]);
    finish(jar.current_dir(&project.root).env("LC_ALL", "C.UTF-8")).exits(0);
    for conf in ["classes", "conf.jar"] {
        let flags = format!("--classpath app/target/classes:conf/target/{conf}");
        generate(&project, &flags, &[FILTERED]);
    }

    // In a folder of no build, a copy of a file that git does not ignore is public.
    for module in ["app", "conf"] {
        for (file, bytes) in files(&project.root.join(module).join("target/classes")) {
            project.write(project.root.join("classes").join(file), bytes);
        }
    }
    let ignored = "app.properties, which git ignores";
    generate(&project, "--classpath classes", &[ignored]);
}

#[test]
fn what_is_filtered_or_ignored_is_withheld_with_gradle() {
    let project = project(&["private", "private-gradle"]);
    for pom in ["pom.xml", "app/pom.xml", "conf/pom.xml"] {
        fs::remove_file(project.root.join(pom)).unwrap();
    }
    generate(&project, "", &[FILTERED]);
    knows_the_test_properties(&project);
}

#[test]
fn errors_and_reports_do_not_name_the_home_folder() {
    let project = Sandbox::plain();
    let home = project.root.parent().unwrap();
    project.write("classes/shapes/Broken.class", "not a class");
    let run = |classes: &str| {
        let mut command = project.command("generate --json --class **.Broken --classpath");
        command.arg(project.root.join(classes));
        command.arg("--out").arg(project.root.join("out"));
        let ran = finish(command.env("HOME", home).current_dir("/"));
        assert!(!format!("{ran:?}").contains(&home.to_str().unwrap()[1..]));
        ran
    };
    run("gone").exits(2).says("~/my café/gone");
    let report = run("classes").exits(1).json();
    let reason = report["classes"][0]["reason"].as_str().unwrap();
    assert!(reason.contains("~/my café/classes/shapes/Broken.class"));
}
