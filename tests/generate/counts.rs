//! What a run says that its suite covers, against what JaCoCo sees when the suite runs.

use std::path::PathBuf;

use judge::{Jdk, Suite};
use serde_json::json;

use crate::run::{Generated, command, fixtures, generate};

fn agrees_with_jacoco(jdk: &Jdk, classpath: &[PathBuf], classes: &[&str]) -> Generated {
    let home = format!("--java-home={}", jdk.home().display());
    let generated = generate(classpath, classes, &["--rounds=4", &home]);
    let suite = |name: &&str| {
        let file = generated.class(name)["file"].as_str().unwrap();
        Suite::new(file, name, classpath)
    };
    let suites: Vec<Suite> = classes.iter().map(suite).collect();
    for report in jdk.judge(&suites, &["-ea"]).unwrap() {
        assert!(report.is_green(), "{report:?}");
        let jacoco = &report.coverage[0];
        let ours = generated.class(&jacoco.class);
        assert_eq!(
            json!([
                [ours["branches_covered"], ours["branches"]],
                [ours["lines_covered"], ours["lines"]],
                [ours["methods_covered"], ours["methods_total"]],
            ]),
            json!([[jacoco.covered, jacoco.total], jacoco.lines, jacoco.methods]),
            "{jacoco:?}"
        );
    }
    generated
}

#[test]
fn the_idioms_of_javac_count_as_their_source_reads() {
    let classes = [
        "counting.Idioms",
        "counting.Holders",
        "counting.Branchless",
        "counting.Level",
        "p.EnumSwitch",
        "p.Strings",
        "p.Resources",
        "p.Asserts",
    ];
    let classpath = fixtures("counting/plain");
    let generated = agrees_with_jacoco(&Jdk::pinned().unwrap(), &classpath, &classes);
    let open = generated.class("counting.Idioms")["open_branches"].as_array();
    let mut methods: Vec<_> = open.unwrap().iter().map(|it| &it["method"]).collect();
    methods.dedup();
    assert_eq!(json!(methods), json!(["locked", "throwsHalfway"]));
    let holders = generated.class("counting.Holders");
    assert_eq!(holders["branches_covered"], 1);
    let open = holders["open_branches"].as_array().unwrap();
    assert!(
        open.iter().all(|it| it["reason"] != "out_of_time"),
        "{open:?}"
    );
}

#[test]
fn no_test_counts_on_two_stubs_having_one_class() {
    let classpath = fixtures("counting/plain");
    let source = generate(&classpath, &["counting.Handle"], &["--rounds=4"]).source(0);
    assert!(
        source.contains("assertTrue(handle.isLike(handle));"),
        "{source}"
    );
    assert_eq!(source.matches("assertTrue(handle.").count(), 1, "{source}");
}

#[test]
fn a_nan_is_written_with_the_bits_that_its_branch_needs() {
    let classpath = fixtures("counting/plain");
    let generated = agrees_with_jacoco(&Jdk::pinned().unwrap(), &classpath, &["counting.NanBits"]);
    let source = generated.source(0);
    assert_eq!(generated.classes()[0]["branches_covered"], 10, "{source}");
    for argument in [
        "ofDouble(Double.NaN)",
        "Double.longBitsToDouble(0xfff8000000000000L)",
        "Float.intBitsToFloat(0x7fc01234)",
        "Double.longBitsToDouble(0x7ff8000000000007L)",
    ] {
        assert!(source.contains(argument), "{argument}\n{source}");
    }
}

#[test]
fn patterns_count_as_their_source_reads() {
    let jdk = Jdk::find(25).unwrap();
    let classes = jdk.compile("testdata/counting/patterns", 21, &[]);
    agrees_with_jacoco(
        &jdk,
        &[classes.unwrap()],
        &["counting.Patterns", "p.Sealed", "p.RecordPattern"],
    );
}

#[test]
fn lomboks_code_does_not_count() {
    let (jdk, out) = (Jdk::pinned().unwrap(), tempfile::tempdir().unwrap());
    let compiled = std::process::Command::new(jdk.home().join("bin/javac"))
        .args(["-g", "-cp"])
        .arg(judge::jar("org.projectlombok:lombok:1.18.42").unwrap())
        .arg("-d")
        .arg(out.path())
        .arg(judge::workspace().join("testdata/counting/lombok/Bean.java"))
        .status();
    assert!(compiled.unwrap().success());
    let generated = agrees_with_jacoco(&jdk, &[out.path().into()], &["counting.Bean"]);
    let bean = &generated.classes()[0];
    assert_eq!([&bean["branches_covered"], &bean["branches"]], [2, 2]);
}

#[test]
fn kotlin_counts_as_its_source_reads() {
    let jars = judge::jars(&[
        "com.squareup.okhttp3:okhttp:4.12.0",
        "com.squareup.okio:okio-jvm:3.6.0",
        "org.jetbrains.kotlin:kotlin-stdlib:2.0.21",
    ]);
    let classes = ["okhttp3.TlsVersion", "okhttp3.Challenge"];
    agrees_with_jacoco(&Jdk::pinned().unwrap(), &jars.unwrap(), &classes);
}

#[test]
fn a_data_class_and_lateinit_add_no_branches() {
    let (jdk, out) = (Jdk::pinned().unwrap(), tempfile::tempdir().unwrap());
    let project = judge::workspace().join("testdata/counting/kotlin");
    let built = std::process::Command::new("mvn")
        .args(["--batch-mode", "--quiet", "kotlin:compile", "--file"])
        .arg(project.join("pom.xml"))
        .arg(format!("-Dout={}", out.path().display()))
        .env("JAVA_HOME", jdk.home())
        .output()
        .unwrap();
    assert!(built.status.success(), "{built:?}");
    let library = judge::jar("org.jetbrains.kotlin:kotlin-stdlib:2.0.21").unwrap();
    let classpath = [out.path().join("classes"), library];
    let generated = agrees_with_jacoco(&jdk, &classpath, &["p.Point", "p.Picker"]);
    assert_eq!(generated.class("p.Point")["branches"], 0);
}

#[test]
fn a_class_without_branches_gets_no_share_of_them() {
    let out = tempfile::tempdir().unwrap();
    let mut command = command(&fixtures("counting/plain"));
    command.args(["--class=counting.Branchless", "--rounds=2", "--out"]);
    let printed = String::from_utf8(command.arg(out.path()).output().unwrap().stdout).unwrap();
    assert!(
        printed.starts_with("counting.Branchless: no branches, 2/4 lines, 2/4 methods, "),
        "{printed}"
    );
}

#[test]
fn no_constant_is_newer_than_the_class() {
    let classes = Jdk::pinned()
        .unwrap()
        .compile("testdata/counting/release8", 8, &[]);
    let source = generate(&[classes.unwrap()], &["counting.Twice"], &["--rounds=3"]).source(0);
    assert!(
        source.contains("Twice.two()") && source.contains("new BigInteger(\"2\")"),
        "{source}"
    );
    assert!(!source.contains("TWO"), "{source}");
}
