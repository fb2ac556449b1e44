//! `suitesmith merge`.

use std::fs;

use serde_json::Value;

use crate::run::{SHARED, generate, items, read_json, refuse, sources, succeed, suitesmith};

fn without_times(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(without_times),
        Value::Object(fields) => {
            fields.remove("seconds");
            fields.values_mut().for_each(without_times);
        }
        _ => {}
    }
}

#[test]
fn two_shards_give_the_report_of_one_run() {
    let folder = tempfile::tempdir().unwrap();
    let run = |flags: &[&str]| {
        let mut command = generate(&SHARED.classes, folder.path());
        let classes =
            ["Markup", "Counter", "Account", "Hard"].map(|it| format!("--class=reports.{it}"));
        let output = succeed(command.args(classes).args(["--rounds", "2"]).args(flags));
        // No later run may take over what this one wrote.
        fs::remove_dir_all(folder.path().join("suites")).unwrap();
        serde_json::from_slice::<Value>(&output.stdout).unwrap()
    };
    run(&["--report", "whole"]);
    for shard in ["1", "2"] {
        let printed = run(&["--shard", &format!("{shard}/2"), "--report", shard]);
        assert!(!items(&printed["classes"]).is_empty());
    }
    succeed(suitesmith("merge").current_dir(&folder).args([
        "2",
        "1/report.json",
        "--report",
        "merged",
    ]));

    let [whole, merged] = ["whole", "merged"].map(|name| {
        let mut report = read_json(&folder.path().join(name).join("report.json"));
        without_times(&mut report);
        report
    });
    assert_eq!(items(&whole["classes"]).len(), 4);
    assert_eq!(merged, whole);
}

#[test]
fn any_split_gives_the_same_bytes() {
    let folder = tempfile::tempdir().unwrap();
    let mut merge = suitesmith("merge");
    for (at, class) in items(&SHARED.stored["classes"]).iter().enumerate().rev() {
        let mut part = SHARED.stored.clone();
        part["classes"] = vec![class.clone()].into();
        // As Windows tools save it.
        let text = format!("\u{feff}{part:#}").replace('\n', "\r\n");
        let bytes = match at % 2 {
            0 => text.into_bytes(),
            _ => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        };
        let path = folder.path().join(format!("{at}.json"));
        fs::write(&path, bytes).unwrap();
        merge.arg(path);
    }
    let output = succeed(
        merge
            .args(["--json", "--report"])
            .arg(folder.path())
            .arg("--sources")
            .arg(sources()),
    );

    for name in ["report.json", "report.xml", "index.html"] {
        let read = |folder: &std::path::Path| fs::read(folder.join(name)).unwrap();
        assert!(
            read(folder.path()) == read(&SHARED.folder),
            "{name} differs"
        );
    }
    assert_eq!(
        serde_json::from_slice::<Value>(&output.stdout).unwrap(),
        SHARED.printed
    );
}

#[test]
fn what_cannot_be_merged_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let good = SHARED.printed.to_string();
    let changed = |field: &str, value: Value| {
        let mut report = SHARED.printed.clone();
        report[field] = value;
        report.to_string()
    };
    fs::write(folder.path().join("good.json"), &good).unwrap();
    let cases = [
        (String::new(), "is damaged"),
        (good[..good.len() / 2].into(), "is damaged"),
        (r#"{"version": 1, "classes": []}"#.into(), "is no report"),
        (changed("classes", vec![1].into()), "is damaged"),
        (
            r#"{"version": 2, "suitesmith": "9.0.0"}"#.into(),
            "merge it with suitesmith 9.0.0",
        ),
        (changed("seed", 7.into()), "seed 7"),
        (changed("java", "11.0.1".into()), "Java 11.0.1"),
        (good.clone(), "reports.Account is in both"),
    ];
    let merge = |other: &str, words: &str| {
        let mut command = suitesmith("merge");
        refuse(
            command
                .current_dir(&folder)
                .args(["good.json", other, "--report", "out"]),
            &[other, words],
        );
    };
    for (text, words) in cases {
        fs::write(folder.path().join("bad.json"), text).unwrap();
        merge("bad.json", words);
    }
    merge("absent.json", "cannot read");
    assert!(!folder.path().join("out").exists());
}

#[test]
fn wrong_numbers_in_a_report_cause_no_panic() {
    fn spoil(value: &mut Value, rng: &mut fastrand::Rng) {
        match value {
            Value::Number(_) if rng.u8(..4) == 0 => {
                *value = [0, 1, 3, 60_000][rng.usize(..4)].into()
            }
            Value::Array(items) if rng.u8(..12) == 0 => items.clear(),
            Value::Array(items) => items.iter_mut().for_each(|it| spoil(it, rng)),
            Value::Object(fields) => fields.values_mut().for_each(|it| spoil(it, rng)),
            _ => {}
        }
    }
    let folder = tempfile::tempdir().unwrap();
    for seed in 0..20 {
        let mut report = SHARED.stored.clone();
        spoil(&mut report["classes"], &mut fastrand::Rng::with_seed(seed));
        crate::run::render(&report, folder.path());
    }
}

#[test]
fn two_modules_may_have_a_class_of_one_name() {
    let folder = tempfile::tempdir().unwrap();
    let mut report = SHARED.printed.clone();
    report["classes"] = vec![report["classes"][0].clone(); 2].into();
    crate::run::render(&report, folder.path());
    assert_eq!(read_json(&folder.path().join("report.json")), report);
}

#[test]
fn a_report_without_lines_and_methods_claims_none() {
    let folder = tempfile::tempdir().unwrap();
    let mut older = SHARED.stored.clone();
    for class in older["classes"].as_array_mut().unwrap() {
        for field in ["lines", "lines_covered", "methods_total", "methods_covered"] {
            class.as_object_mut().unwrap().remove(field);
        }
    }
    assert_ne!(older, SHARED.stored);
    fs::write(folder.path().join("older.json"), older.to_string()).unwrap();
    let mut merge = suitesmith("merge");
    let output = succeed(
        merge
            .current_dir(&folder)
            .args(["older.json", "--report", "all"]),
    );
    let printed = String::from_utf8(output.stdout).unwrap();
    assert!(
        printed.contains(" branches (") && !printed.contains(" lines"),
        "{printed}"
    );
    assert_eq!(read_json(&folder.path().join("all/report.json")), older);
}
