//! The totals of whole jars, against JaCoCo's.

use std::fs::File;

use super::Ledger;
use crate::program::{Jdk, Program};

/// Compares each top-level class of the first jar. The others are what it needs.
fn totals_are_jacocos(coordinates: &[&str]) {
    let jars = judge::jars(coordinates).unwrap();
    let jdk = Jdk::locate(Some(judge::Jdk::pinned().unwrap().home())).unwrap();
    let program = Program::open(jdk, &jars).unwrap();
    let archive = zip::ZipArchive::new(File::open(&jars[0]).unwrap()).unwrap();
    let files = archive.file_names_raw().map(String::from_utf8_lossy);
    let classes: Vec<_> = files
        .filter(|it| !it.contains(['$', '-']))
        .filter_map(|it| program.load(it.strip_suffix(".class")?).ok())
        .collect();
    assert!(classes.len() > 20);
    let names = classes.iter().map(|&it| program.class(it).java_name());
    let expected = judge::count(&jars, names.collect()).unwrap();
    assert_eq!(expected.len(), classes.len());

    let mut differences = Vec::new();
    for (&class, jacoco) in classes.iter().zip(expected) {
        let counts = Ledger::of(&program, &program.nest(class)).count(|_| true, |_, _| false);
        let ours = [
            counts.branches.len(),
            counts.lines.total,
            counts.methods.total,
        ];
        let theirs = [jacoco.total, jacoco.lines[1], jacoco.methods[1]];
        if ours != theirs {
            differences.push(format!("{}: {ours:?}, not {theirs:?}", jacoco.class));
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[test]
fn of_javac() {
    totals_are_jacocos(&["org.apache.commons:commons-lang3:3.12.0"]);
    totals_are_jacocos(&["commons-io:commons-io:2.6"]);
}

#[test]
fn of_ecj() {
    totals_are_jacocos(&["org.eclipse.jdt:ecj:3.26.0"]);
}

#[test]
fn of_kotlin() {
    let library = "org.jetbrains.kotlin:kotlin-stdlib:2.0.21";
    let okio = "com.squareup.okio:okio-jvm:3.6.0";
    totals_are_jacocos(&["com.squareup.okhttp3:okhttp:4.12.0", okio, library]);
    totals_are_jacocos(&[
        "org.jetbrains.kotlinx:kotlinx-coroutines-core-jvm:1.9.0",
        library,
    ]);
}
