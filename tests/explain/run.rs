//! Runs the binary.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use judge::Jdk;
use serde_json::Value;

pub fn fixtures() -> PathBuf {
    judge::fixtures("testdata/subjects/explain").unwrap()
}

pub fn run(command: &str, classpath: &Path, class: &str, flags: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_suitesmith"))
        .env("JAVA_HOME", Jdk::pinned().unwrap().home())
        .args([
            command,
            "--class",
            &format!("explain.{class}"),
            "--classpath",
        ])
        .arg(classpath)
        .args(flags)
        .output()
        .unwrap()
}

pub fn json(output: &Output) -> Value {
    let errors = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(0), "{errors}");
    serde_json::from_slice(&output.stdout).unwrap()
}

/// The summary of a fixture's method.
pub fn paths(class: &str, method: &str, flags: &[&str]) -> Value {
    let flags = [&["--json", "--method", method], flags].concat();
    json(&run("paths", &fixtures(), class, &flags))
}

/// The message for input that cannot be used.
pub fn refusal(command: &str, class: &str, flags: &[&str]) -> String {
    let output = run(command, &fixtures(), class, flags);
    assert_eq!(output.status.code(), Some(2));
    String::from_utf8(output.stderr).unwrap()
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

/// Each path on a line, sorted: its condition, what it changes, and how it ends.
pub fn lines(summary: &Value) -> Vec<String> {
    let line = |path: &Value| {
        let changes = list(&path["changes"]).iter().map(|it| {
            format!(
                "{} = {}; ",
                text(&it["target"]),
                it["value"].as_str().unwrap_or("?")
            )
        });
        let mut ends = ["returns", "throws", "stopped"].into_iter();
        let end = ends.find_map(|it| path[it].as_str()).unwrap_or("void");
        format!(
            "{} -> {}{end}",
            text(&path["condition"]),
            String::from_iter(changes)
        )
    };
    let mut lines: Vec<String> = list(&summary["paths"]).iter().map(line).collect();
    lines.sort();
    lines
}
