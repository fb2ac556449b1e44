//! Runs the binary, and watches it while it does.

use std::fs::File;
use std::path::PathBuf;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use judge::Jdk;
use serde_json::Value;
use tempfile::TempDir;

/// Only a guard against a hang. Unchecked, each of these runs takes many minutes.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Run {
    pub child: Child,
    folder: TempDir,
    started: Instant,
    /// The most memory that the process was seen to have had.
    pub peak_mebibytes: u64,
}

impl Run {
    /// The flags are separated by spaces. Relative paths lie in a folder of the run's own.
    pub fn start(command: &str, class: &str, flags: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let child = Command::new(env!("CARGO_BIN_EXE_suitesmith"))
            .env("JAVA_HOME", Jdk::pinned().unwrap().home())
            .current_dir(&folder)
            .args([command, "--json", "--class", class, "--classpath"])
            .arg(judge::fixtures("testdata/control").unwrap())
            .args(flags.split(' '))
            .stdout(File::create(folder.path().join("stdout")).unwrap())
            .spawn()
            .unwrap();
        Self {
            child,
            folder,
            started: Instant::now(),
            peak_mebibytes: 0,
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn wait_until(&mut self, mut condition: impl FnMut(&mut Self) -> bool) {
        while !condition(self) {
            assert!(self.started.elapsed() < PATIENCE, "the run hangs");
            self.peak_mebibytes = self.peak_so_far().unwrap_or(self.peak_mebibytes);
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    fn peak_so_far(&self) -> Option<u64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id())).ok()?;
        let (_, rest) = status.split_once("VmHWM:")?;
        Some(rest.split_whitespace().next()?.parse::<u64>().ok()? >> 10)
    }

    pub fn exit_code(&mut self) -> Option<i32> {
        self.wait_until(|it| it.child.try_wait().unwrap().is_some());
        self.child.wait().unwrap().code()
    }

    /// What a run that succeeds prints.
    pub fn json(&mut self) -> Value {
        assert_eq!(self.exit_code(), Some(0));
        serde_json::from_slice(&std::fs::read(self.path("stdout")).unwrap()).unwrap()
    }

    /// The report on the one class, and its suite.
    pub fn generated(&mut self) -> (Value, String) {
        let report = self.json()["classes"][0].take();
        let suite = std::fs::read_to_string(self.path(report["file"].as_str().unwrap()));
        (report, suite.unwrap())
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
