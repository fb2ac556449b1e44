//! Class files that are only data.

use std::path::Path;
use std::process::{Command, Output};

use serde_json::Value;

use crate::files::{TAX, TILL, compiled, java_home, write};

fn generate(classes: &Path, choice: &[&str]) -> Output {
    let out = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_suitesmith"));
    command.env("JAVA_HOME", java_home()).current_dir(&out);
    command.args(["generate", "--rounds=1", "--json", "--out=.", "--classpath"]);
    command.arg(classes).args(choice).output().unwrap()
}

#[test]
fn class_files_among_resources_are_not_chosen() {
    let (folder, till) = (tempfile::tempdir().unwrap(), compiled("shop", TILL));
    let too_new = [&till[..6], &[0, 99], &till[8..]].concat();
    for (name, bytes) in [
        (TILL, &till[..]),
        (TAX, &compiled("shop", TAX)),
        ("Till.class", &till),
        ("shop/Sample.class", &too_new),
        ("samples/shop/Till.class", &till),
        ("META-INF/agent/Till.class", &till),
        ("test-data/Empty.class", b""),
    ] {
        write(&folder, name, bytes);
    }
    for (choice, expected) in [
        (&["--class=**"][..], &["shop.Tax", "shop.Till"][..]),
        (&["--package=shop"], &["shop.Tax", "shop.Till"]),
        (&["--class=Till"], &["shop.Till"]),
    ] {
        let output = generate(folder.path(), choice);
        assert!(output.status.success(), "{output:?}");
        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        let classes = report["classes"].as_array().unwrap().iter();
        let names = Vec::from_iter(classes.map(|it| it["class"].as_str().unwrap()));
        assert_eq!(names, expected);
    }
}

#[test]
fn a_class_path_that_starts_in_the_wrong_folder_is_no_heap_of_resources() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path().join("classes"), TILL, &compiled("shop", TILL));
    let output = generate(folder.path(), &["--class=**"]);
    let said = [output.stdout, output.stderr].concat();
    assert!(!output.status.success());
    assert!(String::from_utf8_lossy(&said).contains("it holds class shop.Till"));
}
