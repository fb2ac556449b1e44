//! One exhaustive search by the binary.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;
use std::thread;
use std::time::Duration;

use judge::Jdk;
use serde::Deserialize;

use crate::Result;

const POLL_INTERVAL: Duration = Duration::from_millis(50);

pub struct Searcher {
    pub binary: PathBuf,
    pub jdk: Jdk,
    pub classes: PathBuf,
    pub out: PathBuf,
    pub limit: Duration,
}

/// An entry of `classes` in the binary's JSON.
#[derive(Deserialize)]
pub struct Cell {
    pub file: PathBuf,
    pub tests: usize,
    pub states: u64,
    pub paths: u64,
    pub sequences: Option<u64>,
    pub complete: bool,
    pub search_seconds: f64,
    pub leaves: Leaves,
    /// Peak resident memory, without the JVM that verifies.
    #[serde(skip)]
    pub mib: f64,
}

#[derive(Deserialize)]
pub struct Leaves {
    /// The paths through any call, not only the last.
    pub terminal: u64,
}

#[derive(Deserialize)]
struct Output {
    classes: Vec<Cell>,
}

impl Searcher {
    pub fn run(&self, class: &str, methods: &[&str], calls: usize, flags: &str) -> Result<Cell> {
        let label = format!("{class} {calls} {flags}");
        eprintln!("{label}");
        let out = self.out.join(label.replace("--", "").replace(' ', "-"));
        fs::create_dir_all(&out)?;
        let (json, log) = (out.join("report.json"), out.join("errors.log"));
        let mut child = Command::new(&self.binary)
            .args([
                "generate",
                "--json",
                "--force",
                "--exhaustive",
                "--class",
                class,
            ])
            .args(methods.iter().flat_map(|method| ["--method", method]))
            .args(["--max-calls", &calls.to_string()])
            .args(["--budget", &self.limit.as_secs_f64().to_string()])
            .args(flags.split_whitespace())
            .args(["--classpath".as_ref(), self.classes.as_path()])
            .args(["--java-home".as_ref(), self.jdk.home()])
            .args(["--out".as_ref(), out.as_path()])
            .stdout(File::create(&json)?)
            .stderr(File::create(&log)?)
            .spawn()
            .map_err(|error| format!("cannot run {}: {error}", self.binary.display()))?;
        let mut mib = f64::NAN;
        let status = loop {
            if let Some(status) = child.try_wait()? {
                break status;
            }
            mib = peak_mib(child.id()).into_iter().fold(mib, f64::max);
            thread::sleep(POLL_INTERVAL);
        };
        if !status.success() {
            return Err(format!("{label}: no suite ({status}), see {}", log.display()).into());
        }
        let mut output: Output = serde_json::from_slice(&fs::read(json)?)?;
        let cell = output.classes.pop().ok_or("`classes` is empty")?;
        Ok(Cell { mib, ..cell })
    }

    pub fn was_stopped(&self, cell: &Cell) -> bool {
        !cell.complete && cell.search_seconds >= self.limit.as_secs_f64()
    }

    /// `*` if the limit stopped it, and `?` if it is incomplete for another reason.
    pub fn mark(&self, cell: &Cell) -> &'static str {
        match (cell.complete, self.was_stopped(cell)) {
            (true, _) => "",
            (false, true) => "*",
            (false, false) => "?",
        }
    }
}

/// Linux's high-water mark, so a peak between two polls is not lost.
fn peak_mib(pid: u32) -> Option<f64> {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    let kib = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(kib.trim_end_matches("kB").trim().parse::<f64>().ok()? / 1024.0)
}
