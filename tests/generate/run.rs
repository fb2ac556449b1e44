//! Runs the binary, and hands what it wrote to the judges.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use judge::{Coverage, Jdk, Suite};
use serde_json::Value;
use tempfile::TempDir;

/// With these, a call gets its test even if there is nothing to assert.
pub const EVERY_CALL: [&str; 4] = [
    "--rounds=4",
    "--criterion=branch",
    "--criterion=instruction",
    "--criterion=mutation",
];

pub fn fixtures(folder: &str) -> Vec<PathBuf> {
    vec![judge::fixtures(Path::new("testdata").join(folder)).unwrap()]
}

/// `generate` on the pinned JDK, with no class and no output folder yet.
pub fn command(classpath: &[PathBuf]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_suitesmith"));
    command.env("JAVA_HOME", Jdk::pinned().unwrap().home());
    command.args([
        "generate",
        "--classpath",
        &judge::classpath(classpath).unwrap(),
    ]);
    command
}

pub fn stderr(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into()
}

pub struct Generated {
    pub report: Value,
    classpath: Vec<PathBuf>,
    _out: TempDir,
}

/// Generates suites that must all be written, with no test left out.
pub fn generate(classpath: &[PathBuf], classes: &[&str], flags: &[&str]) -> Generated {
    let out = tempfile::tempdir().unwrap();
    let output = command(classpath)
        .args(classes.iter().flat_map(|class| ["--class", class]))
        .args(flags)
        .args(["--json", "--out"])
        .arg(out.path())
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(0), "{}", stderr(&output));
    let report = serde_json::from_slice(&output.stdout).unwrap();
    let generated = Generated {
        report,
        classpath: classpath.to_vec(),
        _out: out,
    };
    for class in generated.classes() {
        assert_eq!(
            class["left_out"],
            Value::Array(Vec::new()),
            "{}",
            class["class"]
        );
    }
    generated
}

impl Generated {
    pub fn classes(&self) -> &[Value] {
        self.report["classes"].as_array().unwrap()
    }

    pub fn class(&self, name: &str) -> &Value {
        self.classes()
            .iter()
            .find(|it| it["class"] == name)
            .unwrap()
    }

    pub fn source(&self, class: usize) -> String {
        fs::read_to_string(self.classes()[class]["file"].as_str().unwrap()).unwrap()
    }

    /// JaCoCo's figures for each class. Every suite must compile cleanly and pass.
    pub fn judged(&self) -> Vec<Coverage> {
        let suite = |it: &Value| {
            Suite::new(
                it["file"].as_str().unwrap(),
                it["class"].as_str().unwrap(),
                &self.classpath,
            )
        };
        let reports = judge::run(&self.classes().iter().map(suite).collect::<Vec<_>>()).unwrap();
        for (report, class) in reports.iter().zip(self.classes()) {
            assert!(
                report.is_green() && report.warnings.is_empty(),
                "{}: {report:?}",
                class["class"]
            );
            assert_eq!(class["tests"], report.passed);
        }
        reports
            .into_iter()
            .flat_map(|report| report.coverage)
            .collect()
    }
}
