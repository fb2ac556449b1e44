//! Runs the binary.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use judge::Jdk;
use serde_json::Value;

pub fn fixtures(folder: &str) -> PathBuf {
    judge::fixtures(Path::new("testdata/races").join(folder)).unwrap()
}

/// A command on the pinned JDK. The flags are separated by spaces.
pub fn command(name: &str, classpath: &[&Path], flags: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_suitesmith"));
    command.env("JAVA_HOME", Jdk::pinned().unwrap().home());
    command.arg(name);
    if !classpath.is_empty() {
        command.args(["--classpath", &judge::classpath(classpath).unwrap()]);
    }
    command.args(flags.split_whitespace());
    command
}

pub fn stderr(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into()
}

pub fn json(command: &mut Command) -> Value {
    let output = command.arg("--json").output().unwrap();
    assert_eq!(output.status.code(), Some(0), "{}", stderr(&output));
    serde_json::from_slice(&output.stdout).unwrap()
}

/// The classes of the report.
pub fn races(classpath: &[&Path], flags: &str) -> Vec<Value> {
    list(&json(&mut command("races", classpath, flags))["classes"]).into()
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}
