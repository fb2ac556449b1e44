//! Generated suites always compile and never flake, as javac and JUnit judge them.

mod compiling;
mod flaky;
mod shared_state;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use judge::{Jdk, Suite};
use serde_json::Value;

/// Generates suites in one process. The real JVM must have had nothing to reject.
fn generate(classes: &Path, names: &[&str], framework: &str, out: &Path) -> Vec<Suite> {
    let output = Command::new(env!("CARGO_BIN_EXE_suitesmith"))
        .args(["generate", "--json", "--rounds=6", "--framework", framework])
        .args(names.iter().flat_map(|name| ["--class", name]))
        .args([Path::new("--classpath"), classes, Path::new("--out"), out])
        .args([Path::new("--java-home"), Jdk::pinned().unwrap().home()])
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    let suite = |name: &&str| {
        let all = report["classes"].as_array().unwrap();
        let class = all.iter().find(|class| class["class"] == *name).unwrap();
        assert_eq!(class["left_out"], Value::Array(Vec::new()), "{name}");
        Suite::new(
            class["file"].as_str().unwrap(),
            name,
            &[PathBuf::from(classes)],
        )
    };
    names.iter().map(suite).collect()
}

fn source(suite: &Suite) -> String {
    fs::read_to_string(&suite.source).unwrap()
}
