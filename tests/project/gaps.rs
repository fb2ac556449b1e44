//! `--only-gaps`: tests only for what a project's own tests miss.

use std::env::join_paths;
use std::path::PathBuf;

use judge::Jdk;
use serde_json::Value;

use crate::sandbox::{Sandbox, finish};

const SUITE: &str = "src/test/java/shop/ShippingGeneratedTest.java";
const AGENT: &str = "org.jacoco:org.jacoco.agent:0.8.14:runtime";

/// The class is compiled into `classes`, and its tests into `tested`.
fn compiled() -> (Sandbox, Vec<PathBuf>) {
    let project = Sandbox::of(&["gaps"]);
    let classpath = project.use_mockito("class = 'shop.Shipping'\nrounds = 20\nonly-gaps = true\n");
    project.recompile("main/shop/Shipping.java");
    let tests = ["test/shop/ShippingTest.java", "test/shop/CustomsTest.java"];
    project.compile(&tests, &classpath, "tested");
    (project, classpath)
}

/// Runs the project's tests under the real JaCoCo, which writes `jacoco.exec`.
fn record_coverage(project: &Sandbox, classpath: &[PathBuf]) {
    let mut java = Jdk::pinned().unwrap().tool("java");
    java.arg(format!(
        "-javaagent:{}=destfile=jacoco.exec,includes=shop.*",
        judge::jar(AGENT).unwrap().display()
    ));
    java.arg("-cp")
        .arg(join_paths(classpath.iter().chain([&"tested".into()])).unwrap());
    java.args([
        "org.junit.platform.console.ConsoleLauncher",
        "--fail-if-no-tests",
        "-p",
        "shop",
    ]);
    finish(java.current_dir(&project.root).env("LC_ALL", "C.UTF-8")).exits(0);
}

fn generate(project: &Sandbox, flags: &str) -> Value {
    project
        .run(&format!("generate --force --json {flags}"))
        .exits(0)
        .json()["classes"][0]
        .take()
}

/// By the real JaCoCo.
fn covered_by(project: &Sandbox, classpath: &[PathBuf], source: &str) -> usize {
    let suite = judge::Suite::new(project.root.join(source), "shop.Shipping", classpath);
    let report = judge::run(&[suite]).unwrap().remove(0);
    assert!(report.is_green(), "{report:?}");
    report.coverage[0].covered as usize
}

#[test]
fn it_adds_tests_for_missed_branches_and_live_mutants_from_the_states_of_yours() {
    let (project, classpath) = compiled();
    project
        .run("generate")
        .exits(2)
        .says("needs --tests or --jacoco");

    let class = generate(&project, "--tests tested");

    let (own, suite) = (&class["own_tests"], project.read(SUITE));
    assert_eq!(
        own["branches_covered"],
        covered_by(&project, &classpath, "test/shop/ShippingTest.java")
    );
    assert_eq!(
        (&own["run"], &own["not_run"]),
        (&11.into(), &serde_json::json!(["shop.CustomsTest"]))
    );
    assert_eq!(class["branches_covered"], class["branches"], "{class}");
    for gap in [
        "Shipping.days(",
        "Shipping.label(",
        "Shipping.duty(",
        "\"open sesame\"",
        "assertEquals(15, ",
    ] {
        assert!(suite.contains(gap), "{gap} is not in {suite}");
    }
    assert!(
        !suite.contains("isBulky") && !suite.contains(".price("),
        "{suite}"
    );
    assert!(covered_by(&project, &classpath, SUITE) > 0);
    project.run("check --tests tested").exits(0);
    (project.run("check").exits(2)).says("ShippingGeneratedTest.java was made with --only-gaps");
    (project.run("generate --tests tested").exits(0))
        .says("unchanged")
        .says("in all: your tests cover ")
        .says("tests of shop.CustomsTest cannot run on the SJVM");
}

#[test]
fn jacocos_data_stands_for_the_tests_that_cannot_run_here() {
    let (project, classpath) = compiled();
    record_coverage(&project, &classpath);
    let here = covered_by(&project, &classpath, "test/shop/ShippingTest.java");

    for flags in [
        "--jacoco jacoco.exec",
        "--jacoco jacoco.exec --tests tested",
    ] {
        let class = generate(&project, flags);
        assert_eq!(class["own_tests"]["branches_covered"], here + 1, "{class}");
        assert_eq!(project.read(SUITE).matches("Shipping.duty(").count(), 1);
    }

    let data = std::fs::read(project.root.join("jacoco.exec")).unwrap();
    project.write("cut.exec", &data[..data.len() - 1]);
    project.write("jacoco.xml", "<report/>");
    for (file, cause) in [
        ("cut.exec", "is cut short"),
        ("jacoco.xml", "and not a report"),
        ("none", "cannot read none"),
    ] {
        project
            .run(&format!("generate --jacoco {file}"))
            .exits(2)
            .says(cause);
    }
    project.edit("main/shop/Shipping.java", "150", "151");
    project.recompile("main/shop/Shipping.java");
    let stale = generate(&project, "--jacoco jacoco.exec");
    assert_eq!(stale["own_tests"]["branches_covered"], 0);
}

#[test]
fn a_full_suite_shrinks_to_the_gaps() {
    let (project, _) = compiled();
    project.edit("suitesmith.toml", "only-gaps = true", "");
    let full = generate(&project, "");
    assert!(project.read(SUITE).contains("isBulky"));

    let ran = project
        .run("generate --only-gaps --tests tested --json")
        .exits(0)
        .json();

    assert!(
        !project.read(SUITE).contains("isBulky"),
        "{}",
        project.read(SUITE)
    );
    assert!(ran["classes"][0]["branches_covered"].as_u64() > full["branches_covered"].as_u64());
}
