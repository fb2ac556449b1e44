//! One exhaustive search by the binary.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;

use std::time::Duration;

use judge::Jdk;
use serde::Deserialize;

use crate::{Result, memory};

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
    #[serde(skip)]
    pub usage: Option<memory::Usage>,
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
        let usage = memory::watch(
            Command::new(&self.binary)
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
                .stderr(File::create(&log)?),
        )?;
        let status = usage.status;
        if !status.success() {
            return Err(format!("{label}: no suite ({status}), see {}", log.display()).into());
        }
        let mut output: Output = serde_json::from_slice(&fs::read(json)?)?;
        let cell = output.classes.pop().ok_or("`classes` is empty")?;
        Ok(Cell {
            usage: Some(usage),
            ..cell
        })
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
