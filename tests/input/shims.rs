//! A `java` on the path that is a script, as version managers install it.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::process::Output;

use crate::files::{command, java_home, write};

/// The link and the folder `lib/modules` are what `/usr` may have.
fn generate_through(script: &str, root: &Path) -> Output {
    let script = write(
        root,
        "bin/manager",
        format!("#!/bin/sh\n{script}\n").as_bytes(),
    );
    fs::set_permissions(&script, Permissions::from_mode(0o755)).unwrap();
    symlink(script, root.join("bin/java")).unwrap();
    fs::create_dir_all(root.join("lib/modules")).unwrap();
    let mut command = command(&[judge::fixtures("testdata/input/shop").unwrap()], root);
    command
        .env_remove("JAVA_HOME")
        .env("PATH", root.join("bin"));
    command.arg("--rounds=1").output().unwrap()
}

#[test]
fn a_shim_is_asked_once_for_its_jdk() {
    let root = tempfile::tempdir().unwrap();
    let script = format!(
        "echo asked >>log; echo 'a greeting'; exec \"{}/bin/${{0##*/}}\" \"$@\"",
        java_home().display()
    );
    let output = generate_through(&script, root.path());
    assert!(output.status.success(), "{output:?}");
    assert!(root.path().join("shop/TillGeneratedTest.java").is_file());
    assert_eq!(fs::read(root.path().join("log")).unwrap(), b"asked\n");
}

#[test]
fn a_shim_without_a_jdk_is_quoted() {
    let root = tempfile::tempdir().unwrap();
    let output = generate_through("echo 'No version is set' >&2; exit 126", root.path());
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(2));
    let cause = "bin/java (from the PATH) does not lead to a JDK: it says `No version is set`";
    assert!(message.contains(cause), "{message}");
}
