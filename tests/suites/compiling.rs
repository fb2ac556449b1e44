use std::fs;
use std::path::Path;

use judge::Jdk;

use crate::{generate, source};

/// Each class, with what its suite has to spell. Every awkward member has a branch.
const CLASSES: [(&str, &[&str]); 16] = [
    ("Unpackaged", &["new Unpackaged.Part()"]),
    ("compiling.Bounds", &["Bounds<Integer>"]),
    ("compiling.Bridges", &[".new Grower()"]),
    (
        "compiling.CheckedExceptions",
        &["IOException.class", "throws Exception", "throws Throwable"],
    ),
    ("compiling.Enums", &["Enums.Operator.HALF"]),
    ("compiling.Guarded", &[".rank("]),
    ("compiling.OldLibrary", &["OldLibrary.fill("]),
    (
        "compiling.HiddenTypes",
        &[
            "assertThrows(IllegalStateException.class",
            "assertThrows(Exception.class",
        ],
    ),
    (
        "compiling.Inner",
        &["Inner<Integer>.Cursor.Deep", ".new Pair<>("],
    ),
    (
        "compiling.Names",
        &[r"gr\u00f6\u00dfe(", r"\ud835\udcb3$(", r"price\u20ac("],
    ),
    (
        "compiling.Overloads",
        &["of((String) null)", "of(Integer.valueOf("],
    ),
    ("compiling.SameNames", &["new SameNames.Date()"]),
    (
        "compiling.Unchecked",
        &[
            "@SuppressWarnings(\"unchecked\")",
            "@SuppressWarnings(\"rawtypes\")",
        ],
    ),
    (
        "compiling.Values",
        &["Double.NaN", "-0.0", r"'\ud800'", r#""\\u000a""#],
    ),
    ("compiling.shadow.Object", &["java.lang.Object"]),
    (
        "compiling.shadow.Test",
        &["@org.junit.", "java.lang.Integer.MAX_VALUE"],
    ),
];

/// Copies classes, and gives some names that only other languages can.
fn respell(from: &Path, to: &Path) {
    const SPELLINGS: [(&str, &str); 2] = [("_dash_", "-dash-"), ("clazz", "class")];
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        let copy = to.join(name.replace(SPELLINGS[0].0, SPELLINGS[0].1));
        if entry.path().is_dir() {
            respell(&entry.path(), &copy);
            continue;
        }
        let mut bytes = fs::read(entry.path()).unwrap();
        for (old, new) in SPELLINGS {
            while let Some(at) = bytes.windows(old.len()).position(|it| it == old.as_bytes()) {
                bytes[at..at + new.len()].copy_from_slice(new.as_bytes());
            }
        }
        fs::write(copy, bytes).unwrap();
    }
}

fn check(framework: &str) {
    let folder = tempfile::tempdir().unwrap();
    let classes = folder.path().join("classes");
    let compiled = Jdk::pinned()
        .unwrap()
        .compile("testdata/subjects/compiling", 8, &[]);
    respell(&compiled.unwrap(), &classes);
    let mut suites = generate(&classes, &CLASSES.map(|it| it.0), framework, folder.path());
    for suite in &mut suites {
        suite.release = Some(8);
    }
    let mut problems = Vec::new();
    for ((suite, report), (class, spellings)) in
        suites.iter().zip(judge::run(&suites).unwrap()).zip(CLASSES)
    {
        let text = source(suite);
        let mut complain = |problem: String| problems.push(format!("{class}: {problem}"));
        if !report.is_green()
            || !report.warnings.is_empty()
            || !report.coverage[0].missed.is_empty()
        {
            complain(format!("{report:?}"));
        }
        for missing in spellings.iter().filter(|it| !text.contains(*it)) {
            complain(format!("no `{missing}`"));
        }
        for line in text.lines() {
            let is_needless = line.contains("@SuppressWarnings") && class != "compiling.Unchecked";
            if line.len() > 120 || !line.is_ascii() || is_needless {
                complain(line.into());
            }
        }
    }
    assert!(problems.is_empty(), "{}", problems.join("\n"));
}

#[test]
fn awkward_classes_get_clean_suites_for_junit5() {
    check("junit5");
}

#[test]
fn awkward_classes_get_clean_suites_for_junit4() {
    check("junit4");
}
