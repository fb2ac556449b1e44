//! Times the search on classes with state, whole and with each part off, and prints Markdown.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use clap::Parser;
use itertools::Itertools;
use judge::Jdk;
use serde::Deserialize;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Each with its folder in `testdata/subjects`, or its artifact.
const SUBJECTS: [(&str, &str); 10] = [
    ("boardgame", "Engine"),
    ("chains", "Handshake"),
    ("chains", "Keypad"),
    ("chains", "Tariff"),
    ("thesis", "Vault"),
    ("containers", "BinomialHeap"),
    ("containers", "TreeMap"),
    ("com.google.code.gson:gson:2.10", "JsonWriter"),
    ("org.apache.commons:commons-lang3:3.12.0", "StopWatch"),
    ("org.apache.commons:commons-collections4:4.2", "TreeList"),
];
const PARTS: [&str; 4] = ["graphs", "breadth", "solver", "depth"];

#[derive(Parser)]
#[command(bin_name = "cargo bench --bench sequences --")]
struct Options {
    /// Counted work, so that no rule ends one variant before another
    #[arg(long, default_value_t = 40)]
    rounds: u32,
    #[arg(long, value_delimiter = ',', default_value = "1,2,3,4,5")]
    seed: Vec<u64>,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Deserialize)]
struct Moment {
    seconds: f64,
    branches_covered: usize,
}

fn main() -> ExitCode {
    let options = Options::parse();
    match options.bench.then(|| print_table(&options)) {
        Some(Err(error)) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
        _ => ExitCode::SUCCESS,
    }
}

fn print_table(options: &Options) -> Result<()> {
    let headings = PARTS.map(|it| format!("Without {it}")).join(" | ");
    println!(
        "| Class | Branches | Whole | {headings} |\n|---|{}",
        "--:|".repeat(PARTS.len() + 2)
    );
    for (source, class) in SUBJECTS {
        let classpath = match source.contains(':') {
            true => judge::jar(source)?,
            false => judge::fixtures(Path::new("testdata/subjects").join(source))?,
        };
        let runs_without = |part| -> Result<Vec<_>> {
            let seeds = options.seed.iter();
            seeds
                .map(|&seed| timeline((&classpath, class), part, seed, options.rounds))
                .collect()
        };
        let variants = [None].into_iter().chain(PARTS.map(Some));
        let variants: Vec<_> = variants.map(runs_without).try_collect()?;
        let moments = variants.iter().flatten().flatten();
        let most = moments.map(|it| it.branches_covered).max().unwrap_or(0);
        let cells = variants.iter().map(|it| cell(it, most)).join(" | ");
        println!("| {class} | {most} | {cells} |");
    }
    Ok(())
}

/// The median time to the most branches, and how many runs got there if not all did.
fn cell(runs: &[Vec<Moment>], most: usize) -> String {
    let arrivals = runs
        .iter()
        .filter_map(|run| run.iter().find(|it| it.branches_covered == most));
    let times = arrivals
        .map(|it| it.seconds)
        .sorted_by(f64::total_cmp)
        .collect_vec();
    let median =
        (times.get(runs.len() / 2)).map_or("never".into(), |it| format!("{:.0} ms", 1000.0 * it));
    match times.len() {
        count if count == runs.len() || count == 0 => median,
        count => format!("{median} ({count})"),
    }
}

fn timeline(
    (classpath, class): (&PathBuf, &str),
    without: Option<&str>,
    seed: u64,
    rounds: u32,
) -> Result<Vec<Moment>> {
    let out = tempfile::tempdir()?;
    let output = Command::new(env!("CARGO_BIN_EXE_suitesmith"))
        .args([
            "generate",
            "--criterion=branch",
            "--class",
            class,
            "--classpath",
        ])
        .args([classpath, Path::new("--java-home"), Jdk::pinned()?.home()])
        .args([format!("--seed={seed}"), format!("--rounds={rounds}")])
        .args(without.map(|it| format!("--without={it}")))
        .args(["--out=.", "--report=."])
        .current_dir(&out)
        .output()?;
    let report = std::fs::read(out.path().join("report.json"));
    let report = report.map_err(|_| String::from_utf8_lossy(&output.stderr))?;
    let mut report: serde_json::Value = serde_json::from_slice(&report)?;
    Ok(serde_json::from_value(
        report["classes"][0]["details"]["timeline"].take(),
    )?)
}
