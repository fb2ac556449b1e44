//! The JVM that checks suites does not outlive the program.

use std::fs;
use std::time::Duration;

use crate::files::command;

fn wait_for<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let tries = (0..6000).find_map(|_| {
        std::thread::sleep(Duration::from_millis(10));
        probe()
    });
    tries.unwrap_or_else(|| panic!("waited in vain for {what}"))
}

#[test]
fn the_jvm_ends_when_its_parent_is_killed_and_the_next_run_removes_its_folder() {
    let (out, temporary) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let classes = judge::fixtures("testdata/input/shop").unwrap();
    let mut command = command(&[classes], out.path());
    let mut parent = command.env("TMPDIR", temporary.path()).spawn().unwrap();
    // Only the JVM has this folder among its arguments, and a process that has ended has none.
    let folder = temporary.path().to_str().unwrap();
    let has_jvm = || {
        let processes = fs::read_dir("/proc").unwrap().flatten();
        (processes.filter_map(|it| fs::read_to_string(it.path().join("cmdline")).ok()))
            .any(|arguments| arguments.contains(folder))
    };
    wait_for("the JVM to start", || has_jvm().then_some(()));
    parent.kill().unwrap();
    assert_eq!(parent.wait().unwrap().code(), None);
    wait_for("the JVM to end", || (!has_jvm()).then_some(()));
    assert!(command.output().unwrap().status.success());
    assert_eq!(fs::read_dir(&temporary).unwrap().count(), 0);
}
