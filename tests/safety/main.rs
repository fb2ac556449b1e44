//! Suites do no harm where they run unconfined, and assert nothing that differs there.

mod family;
mod unstable;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use judge::Jdk;
use serde_json::Value;

/// A machine that differs from the one that generates in all that a JVM can be told.
const ELSEWHERE: [&str; 12] = [
    "-Dos.name=Windows 11",
    "-Duser.name=eve",
    "-Duser.language=de",
    "-Duser.country=DE",
    "-Duser.timezone=Asia/Tokyo",
    "-Dfile.encoding=ISO-8859-1",
    "-Dline.separator=\r\n",
    "-Dapp.mode=test",
    "-Dbasedir=project",
    "-XX:ActiveProcessorCount=8",
    "-Xmx96m",
    "-XX:TieredStopAtLevel=1",
];

/// The report of a run on every class in a folder.
fn generate(classes: &Path, out: &Path, environment: &[(&str, &Path)]) -> Vec<Value> {
    let output = Command::new(env!("CARGO_BIN_EXE_suitesmith"))
        .args(["generate", "--json", "--rounds=6", "--class=**"])
        // With instructions as goals, a call gets its test even if there is nothing to assert.
        .args(["branch", "instruction", "mutation"].map(|it| format!("--criterion={it}")))
        .args([Path::new("--classpath"), classes, Path::new("--out"), out])
        .args([Path::new("--java-home"), Jdk::pinned().unwrap().home()])
        .envs(environment.iter().copied())
        .output()
        .unwrap();
    let report: Value = serde_json::from_slice(&output.stdout)
        .unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&output.stderr)));
    report["classes"].as_array().unwrap().clone()
}

fn class<'a>(report: &'a [Value], name: &str) -> &'a Value {
    report.iter().find(|it| it["class"] == name).unwrap()
}

fn suite_of(class: &Value) -> String {
    let file = class["file"].as_str();
    fs::read_to_string(file.unwrap_or_else(|| panic!("{}", class["reason"]))).unwrap()
}

fn succeed(command: &mut Command) -> Output {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{output:?}");
    output
}

fn compile(sources: &[PathBuf], classpath: &[&Path], out: &Path) {
    let mut javac = Jdk::pinned().unwrap().tool("javac");
    javac.args(["-g", "-cp", &judge::classpath(classpath).unwrap(), "-d"]);
    succeed(javac.arg(out).args(sources));
}

fn java_elsewhere(major: u16, classpath: &[&Path]) -> Command {
    let mut java = Jdk::find(major).unwrap().tool("java");
    java.args(ELSEWHERE).env("DEMO_MODE", "ci");
    java.args(["-cp", &judge::classpath(classpath).unwrap()]);
    java
}

/// Runs all the suites of a report together and unconfined, on the pinned JDK and on the newest.
fn pass_elsewhere(report: &[Value], classes: &Path, environment: &[(&str, &Path)]) {
    let (tests, junit) = (
        tempfile::tempdir().unwrap(),
        judge::jar(judge::JUNIT).unwrap(),
    );
    let files = report.iter().filter_map(|it| it["file"].as_str());
    let files: Vec<PathBuf> = files.map(PathBuf::from).collect();
    compile(&files, &[classes, &junit], tests.path());
    for major in [judge::PINNED_JDK, 25] {
        let mut java = java_elsewhere(major, &[classes, tests.path(), &junit]);
        java.arg("org.junit.platform.console.ConsoleLauncher")
            .args(["--fail-if-no-tests", "--details=none", "--scan-classpath"])
            .arg(tests.path());
        let output = java.envs(environment.iter().copied()).output().unwrap();
        let printed = String::from_utf8_lossy(&output.stdout);
        assert!(output.status.success(), "JDK {major}: {printed}");
    }
}
