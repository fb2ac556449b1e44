//! Ctrl-C reaches us while Z3 runs.

use std::process::Command;

use crate::run::Run;

/// Only Z3's circuits take this much.
const IN_Z3_MEBIBYTES: u64 = 80;

#[test]
fn one_interrupt_ends_a_run_that_is_in_z3() {
    for (command, flags) in [
        ("generate", "--exhaustive --max-calls 1"),
        ("paths", "--max-paths 1000"),
    ] {
        let flags = format!("--jobs 1 --method scramble {flags}");
        let mut run = Run::start(command, "NonLinear", &flags);
        run.wait_until(|it| {
            assert!(it.child.try_wait().unwrap().is_none(), "Z3 was never busy");
            it.peak_mebibytes > IN_Z3_MEBIBYTES
        });

        let mut kill = Command::new("sh");
        kill.args(["-c", &format!("kill -INT {}", run.child.id())]);
        assert!(kill.status().unwrap().success());

        assert_eq!(run.exit_code(), Some(130), "{command}");
    }
}
