//! Runs the cases in `testdata/differential` on the SJVM and on `java`.
//!
//! A case is a public static method without parameters that returns an object. Each folder is
//! named after the release that its files need.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::{describe, settled, with_vm};
use crate::fixtures::open;
use crate::{Settings, Vm};

const FOLDER: &str = "testdata/differential";

/// What each case gives, by `Class.method`.
type Results = BTreeMap<String, String>;

fn real_results(jdk: &judge::Jdk, classpath: &[PathBuf], classes: &[String]) -> Results {
    let pinned = judge::Jdk::pinned().unwrap();
    let runner = pinned.compile(format!("{FOLDER}/runner"), 11, &[]).unwrap();
    let output = (jdk.tool("java"))
        .args(["-ea", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"])
        .args(["-Duser.language=en", "-Duser.country=US"])
        .args(["-Dfile.encoding=UTF-8", "-Duser.timezone=UTC", "-cp"])
        .arg(std::env::join_paths(classpath.iter().chain([&runner])).unwrap())
        .arg("Runner")
        .args(classes)
        .output()
        .unwrap();
    let complaint = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{complaint}");
    let printed = String::from_utf8(output.stdout).unwrap();
    let cases = printed.split_terminator('\u{1e}');
    (cases.map(|case| case.split_once('=').unwrap()))
        .map(|(name, result)| (name.into(), result.into()))
        .collect()
}

/// The cases that show paths, stacks, locale data, long numbers or the JDK's own classes. Those named
/// `levels` are unstable too.
const UNSTABLE: &[&str] = &[
    "Containers.inMemoryStreams",
    "Containers.printing",
    "Containers.time",
    "Handles.walk",
    "Language.classQueries",
    "Language.plainCollections",
    "Questions.places",
    "Text.charsets",
    "Text.collation",
    "Text.dateFormats",
    "Text.decimalFormats",
    "Text.formatInGerman",
];

/// Fails unless the SJVM agrees with a real JVM on every case of these classes.
pub fn compare(jdk: &judge::Jdk, classpath: &[PathBuf], classes: &[String]) -> Results {
    let (expected, program) = (real_results(jdk, classpath, classes), open(jdk, classpath));
    let mut differences = String::new();
    for class in classes {
        let prefix = format!("{class}.");
        let cases = Vec::from_iter(expected.iter().filter(|it| it.0.starts_with(&prefix)));
        assert!(!cases.is_empty(), "{class} has no case");
        // The lambdas of one class would count among the callbacks of the next.
        with_vm(&program, Settings::default(), |vm| {
            for (case, expected) in cases {
                let actual = simulated(vm, case);
                if actual != *expected {
                    differences += &format!("{case}\n  java: {expected}\n  SJVM: {actual}\n");
                }
            }
        });
    }
    let major = jdk.major();
    assert!(differences.is_empty(), "on JDK {major}:\n{differences}");
    expected
}

fn simulated(vm: &mut Vm, case: &str) -> String {
    let (class, name) = case.split_once('.').unwrap();
    let mut methods = vm.program.methods_of(vm.program.load(class).unwrap());
    let method = methods.find(|it| it.name == name && it.arguments.is_empty());
    let call = |vm: &mut Vm| vm.call(method.unwrap().id, &[]);
    settled(vm, call, |vm, result| {
        let is_unstable = UNSTABLE.contains(&case) || name == "levels";
        let remark = match (vm.events.unstable_control, is_unstable) {
            (true, false) => " (unstable)",
            (false, true) => " (stable)",
            _ => "",
        };
        describe(vm, result) + remark
    })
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
        let javac = judge::Jdk::find(if release <= 17 { 17 } else { 25 }).unwrap();
        classpath.push(javac.compile(&folder, release, &[]).unwrap());
        classes.extend(names_in(&folder).filter_map(|it| Some(it.strip_suffix(".java")?.into())));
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

/// Each class in the folder `logging`, with jars that it runs on.
#[rustfmt::skip]
const LOGGERS: [(&str, &[&str]); 11] = [
    ("Slf4j", &["org.slf4j:slf4j-api:1.7.36"]),
    ("Slf4j", &["org.slf4j:slf4j-api:2.0.13"]),
    ("Log4j", &["log4j:log4j:1.2.17"]),
    ("Log4j", &["ch.qos.reload4j:reload4j:1.2.25"]),
    ("Log4j2", &["org.apache.logging.log4j:log4j-api:2.23.1"]),
    ("Commons", &["commons-logging:commons-logging:1.2"]),
    ("Commons", &["commons-logging:commons-logging:1.3.4"]),
    ("Commons", &["org.springframework:spring-jcl:6.1.13"]),
    ("Jboss", &["org.jboss.logging:jboss-logging:3.5.3.Final"]),
    ("Netty", &["io.netty:netty-common:4.1.113.Final"]),
    ("Flogger", &["com.google.flogger:flogger:0.8", "com.google.flogger:flogger-system-backend:0.8"]),
];

#[test]
fn loggers_log_nowhere() {
    let jdk = judge::Jdk::pinned().unwrap();
    let all = Vec::from_iter(LOGGERS.iter().flat_map(|it| it.1).copied());
    let all = judge::jars(&all).unwrap();
    let classes = jdk.compile(format!("{FOLDER}/logging"), 11, &all).unwrap();
    for (class, jars) in LOGGERS {
        let classpath = [vec![classes.clone()], judge::jars(jars).unwrap()].concat();
        compare(&jdk, &classpath, &[class.into()]);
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
