//! Runs the cases in `testdata/differential` on the SJVM and on `java`.
//!
//! A case is a public static method without parameters that returns an object. Each folder is
//! named after the release that its files need.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::{describe, on_large_stack, open, settled};
use crate::{Settings, Vm, WatchPlan};

const FOLDER: &str = "testdata/differential";

/// What each case of these classes gives on a real JVM, by `Class.method`.
pub fn real_results(
    jdk: &judge::Jdk,
    classpath: &[PathBuf],
    classes: &[String],
) -> BTreeMap<String, String> {
    let runner = judge::Jdk::pinned()
        .unwrap()
        .compile(format!("{FOLDER}/runner"), 11, &[])
        .unwrap();
    let output = (jdk.tool("java"))
        .args([
            "-ea",
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-Dfile.encoding=UTF-8",
        ])
        .args([
            "-Duser.language=en",
            "-Duser.country=US",
            "-Duser.timezone=UTC",
            "-cp",
        ])
        .arg(std::env::join_paths(classpath.iter().chain([&runner])).unwrap())
        .arg("Runner")
        .args(classes)
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    let printed = String::from_utf8(output.stdout).unwrap();
    let cases = printed
        .split_terminator('\u{1e}')
        .map(|case| case.split_once('=').unwrap());
    cases
        .map(|(name, result)| (name.into(), result.into()))
        .collect()
}

/// The cases that show paths, log levels, locale data, long numbers or the JDK's own classes.
const UNSTABLE: [&str; 11] = [
    "Containers.inMemoryStreams",
    "Containers.printing",
    "Containers.time",
    "Language.classQueries",
    "Language.plainCollections",
    "Logging.levels",
    "Text.charsets",
    "Text.collation",
    "Text.dateFormats",
    "Text.decimalFormats",
    "Text.formatInGerman",
];

/// Fails unless the SJVM agrees with a real JVM on every case of these classes.
pub fn compare(jdk: &judge::Jdk, classpath: &[PathBuf], classes: &[String]) {
    let expected = real_results(jdk, classpath, classes);
    for class in classes {
        let prefix = format!("{class}.");
        assert!(
            expected.keys().any(|case| case.starts_with(&prefix)),
            "{class} has no case"
        );
    }
    let (program, plan) = (open(jdk, classpath), WatchPlan::default());
    let differences = on_large_stack(|| {
        let new_vm = || Vm::new(&program, Settings::default(), &plan).unwrap();
        let (mut vm, mut previous) = (new_vm(), None);
        let mut differences = String::new();
        for (case, expected) in &expected {
            let (class, name) = case.split_once('.').unwrap();
            // The lambdas of one class would count among the callbacks of the next.
            if previous.replace(class).is_some_and(|it| it != class) {
                vm = new_vm();
            }
            let mut methods = program.methods_of(program.load(class).unwrap());
            let method = methods
                .find(|it| it.name == name && it.arguments.is_empty())
                .unwrap();
            let actual = settled(
                &mut vm,
                |vm| vm.call(method.id, &[]),
                |vm, result| {
                    let is_unstable = vm.events.unstable_control;
                    let remark = match (is_unstable, UNSTABLE.contains(&case.as_str())) {
                        (true, false) => " (unstable)",
                        (false, true) => " (stable)",
                        _ => "",
                    };
                    describe(vm, result) + remark
                },
            );
            if actual != *expected {
                differences += &format!("{case}\n  java: {expected}\n  SJVM: {actual}\n");
            }
        }
        differences
    });
    assert!(
        differences.is_empty(),
        "on JDK {}:\n{differences}",
        jdk.major()
    );
}

fn names_in(folder: &Path) -> impl Iterator<Item = String> + use<> {
    let entries = fs::read_dir(judge::workspace().join(folder)).unwrap();
    entries.map(|entry| entry.unwrap().file_name().into_string().unwrap())
}

fn check(jdk: &judge::Jdk) {
    let (mut classpath, mut classes) = (Vec::new(), Vec::new());
    let releases = names_in(FOLDER.as_ref()).filter_map(|name| name.parse::<u16>().ok());
    for release in releases.filter(|&release| release <= jdk.major()) {
        let folder = Path::new(FOLDER).join(release.to_string());
        let major = if release <= 17 { 17 } else { 25 };
        classpath.push(
            judge::Jdk::find(major)
                .unwrap()
                .compile(&folder, release, &[])
                .unwrap(),
        );
        classes
            .extend(names_in(&folder).filter_map(|name| Some(name.strip_suffix(".java")?.into())));
    }
    classpath.push(judge::workspace().join(FOLDER).join("resources"));
    compare(jdk, &classpath, &classes);
}

#[test]
fn agrees_with_jdk_17() {
    check(&judge::Jdk::find(17).unwrap());
}

#[test]
fn agrees_with_jdk_25() {
    check(&judge::Jdk::find(25).unwrap());
}

#[test]
fn slf4j_logs_nowhere() {
    let jdk = judge::Jdk::pinned().unwrap();
    let apis = ["org.slf4j:slf4j-api:1.7.36", "org.slf4j:slf4j-api:2.0.13"];
    let apis = judge::jars(&apis).unwrap();
    let classes = jdk
        .compile(format!("{FOLDER}/slf4j"), 11, &apis[..1])
        .unwrap();
    for api in apis {
        compare(&jdk, &[classes.clone(), api], &["Logging".into()]);
    }
}

#[test]
fn agrees_with_jdk_11() {
    check(&judge::Jdk::find(11).unwrap());
}

#[test]
fn agrees_with_jdk_21() {
    check(&judge::Jdk::find(21).unwrap());
}
