//! Exit codes, messages and files.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Output;

use crate::run::{command, fixtures, stderr};

const ACCOUNT: [&str; 2] = ["--class", "com.example.Account"];

fn run(classpath: &[PathBuf], out: &Path, flags: &[&str]) -> Output {
    command(classpath)
        .args(["--rounds", "2", "--out"])
        .arg(out)
        .args(flags)
        .output()
        .unwrap()
}

#[track_caller]
fn assert_refused(classpath: &[PathBuf], flags: &[&str], expected: &[&str]) {
    let out = tempfile::tempdir().unwrap();
    let output = run(classpath, out.path(), flags);
    let message = stderr(&output);
    assert_eq!(output.status.code(), Some(2), "{message}");
    assert!(
        expected.iter().all(|part| message.contains(part)),
        "{message}"
    );
    assert!(output.stdout.is_empty() && fs::read_dir(out.path()).unwrap().next().is_none());
}

#[test]
fn names_that_do_not_exist_are_refused_with_the_nearest() {
    let classes = fixtures("example");
    assert_refused(
        &classes,
        &["--class", "com.example.Acount"],
        &[
            "com.example.Acount is not on the class path",
            "com.example.Account?",
        ],
    );
    assert_refused(
        &classes,
        &[ACCOUNT[0], ACCOUNT[1], "--method", "withdrwa"],
        &["no chosen class has a method named withdrwa", "withdraw?"],
    );
    assert_refused(
        &classes,
        &["--class", "java.util.ArrayList"],
        &["a class of the JDK"],
    );
    assert_refused(
        &classes,
        &[ACCOUNT[0], ACCOUNT[1], "--java-home", "nowhere"],
        &["nowhere (from --java-home) is not a usable JDK"],
    );
    assert_refused(&["absent.jar".into()], &ACCOUNT, &["absent.jar"]);
}

#[test]
fn damaged_files_are_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    let jar = folder.path().join("broken.jar");
    fs::write(&jar, "PK not a jar").unwrap();
    assert_refused(&[jar], &ACCOUNT, &["broken.jar", "damaged or not a jar"]);

    let name = "com/example/Account.class";
    let (mut bytes, file) = (
        fs::read(fixtures("example")[0].join(name)).unwrap(),
        folder.path().join(name),
    );
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(&file, &bytes[..bytes.len() / 2]).unwrap();
    assert_refused(
        &[folder.path().into()],
        &ACCOUNT,
        &["Account.class", "damaged or not a class file"],
    );
    bytes[7] = 70;
    fs::write(&file, &bytes).unwrap();
    assert_refused(
        &[folder.path().into()],
        &ACCOUNT,
        &["Account.class", "compiled for Java 26"],
    );
}

#[test]
fn a_missing_jdk_is_named() {
    let output = command(&fixtures("example"))
        .args(ACCOUNT)
        .env_remove("JAVA_HOME")
        .env("PATH", "")
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(stderr(&output).contains("no JDK found"));
}

#[test]
fn a_type_without_code_is_skipped() {
    let out = tempfile::tempdir().unwrap();
    let output = run(
        &fixtures("subjects/depth"),
        out.path(),
        &["--class", "depth.Gateway"],
    );
    assert_eq!(output.status.code(), Some(0));
    assert_eq!(
        String::from_utf8_lossy(&output.stdout),
        "depth.Gateway: skipped: it has no code to test\n"
    );
}

#[test]
fn an_edited_suite_stays_unless_forced() {
    let (classes, out) = (fixtures("subjects/basics"), tempfile::tempdir().unwrap());
    let flags = ["--class", "basics.Words", "--class", "basics.Version"];
    let file = |name: &str| out.path().join(format!("basics/{name}GeneratedTest.java"));
    assert_eq!(run(&classes, out.path(), &flags).status.code(), Some(0));
    let generated = fs::read_to_string(file("Words")).unwrap();
    let edited = generated.clone() + "// mine\n";
    fs::write(file("Words"), &edited).unwrap();

    let output = run(&classes, out.path(), &flags);
    assert_eq!(output.status.code(), Some(0));
    assert!(String::from_utf8_lossy(&output.stdout).starts_with("basics.Words: unchanged"));
    assert_eq!(fs::read_to_string(file("Words")).unwrap(), edited);

    assert_eq!(
        run(
            &classes,
            out.path(),
            &["--class", "basics.Words", "--force"]
        )
        .status
        .code(),
        Some(0)
    );
    assert_eq!(fs::read_to_string(file("Words")).unwrap(), generated);
}
