//! The totals of whole jars, against JaCoCo's.

use std::fs::File;

use super::Ledger;

/// Compares each top-level class of the first jar whose name starts so. The other jars are what
/// it needs.
fn totals_are_jacocos(prefix: &str, coordinates: &[&str]) {
    let jars = judge::jars(coordinates).unwrap();
    let program = crate::fixtures::open(&judge::Jdk::pinned().unwrap(), &jars);
    let archive = zip::ZipArchive::new(File::open(&jars[0]).unwrap()).unwrap();
    let files = archive.file_names_raw().map(String::from_utf8_lossy);
    let classes: Vec<_> = files
        .filter(|it| it.starts_with(prefix) && !it.contains(['$', '-']))
        .filter_map(|it| program.load(it.strip_suffix(".class")?).ok())
        .collect();
    assert!(classes.len() > 10);
    let names = classes.iter().map(|&it| program.class(it).java_name());
    let expected = judge::count(&jars, names.collect()).unwrap();
    assert_eq!(expected.len(), classes.len());

    let mut differences = Vec::new();
    for (&class, jacoco) in classes.iter().zip(expected) {
        let counts = Ledger::of(&program, &program.nest(class)).count(|_| true, |_, _| false);
        let (lines, methods) = (counts.lines.total, counts.methods.total);
        let ours = [counts.branches.len(), lines, methods];
        let theirs = [jacoco.total, jacoco.lines[1], jacoco.methods[1]];
        if ours != theirs {
            differences.push(format!("{}: {ours:?}, not {theirs:?}", jacoco.class));
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[test]
fn of_javac() {
    totals_are_jacocos("", &["commons-io:commons-io:2.6"]);
}

#[test]
fn of_ecj() {
    let package = "org/eclipse/jdt/internal/compiler/batch";
    totals_are_jacocos(package, &["org.eclipse.jdt:ecj:3.26.0"]);
}

const KOTLIN: &str = "org.jetbrains.kotlin:kotlin-stdlib:2.0.21";

#[test]
fn of_kotlin() {
    let jars = [
        "com.squareup.okhttp3:okhttp:4.12.0",
        "com.squareup.okio:okio-jvm:3.6.0",
        "org.conscrypt:conscrypt-openjdk-uber:2.5.2",
        KOTLIN,
    ];
    totals_are_jacocos("", &jars);
}

#[test]
fn of_coroutines() {
    let jar = "org.jetbrains.kotlinx:kotlinx-coroutines-core-jvm:1.9.0";
    totals_are_jacocos("kotlinx/coroutines/channels", &[jar, KOTLIN]);
}
