//! Generates briefly for every public class of eight libraries, and ranks what ended paths.

use std::collections::BTreeMap;
use std::error::Error;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use clap::Parser;
use rayon::prelude::*;
use ristretto_classfile::{ClassAccessFlags, ClassFile};
use serde_json::Value;

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

/// Each library, then what it needs.
const LIBRARIES: [&[&str]; 8] = [
    &["org.apache.commons:commons-lang3:3.12.0"],
    &["org.apache.commons:commons-collections4:4.2"],
    &["commons-codec:commons-codec:1.15"],
    &["org.apache.commons:commons-math3:3.6.1"],
    &["joda-time:joda-time:2.10.14"],
    &[
        "com.google.guava:guava:31.1-jre",
        "com.google.guava:failureaccess:1.0.1",
    ],
    &["com.google.code.gson:gson:2.10"],
    &["org.jsoup:jsoup:1.15.3"],
];
/// The reasons that mean that the SJVM lacks something.
const GAPS: [&str; 3] = ["missing_native", "unsupported", "failed_initialiser"];
const CLASSES_PER_PROCESS: usize = 120;

/// Ranks what ends paths in real libraries. Fails if suitesmith crashes.
#[derive(Parser)]
#[command(bin_name = "cargo bench --bench survey --")]
struct Options {
    /// Rounds of search for each class
    #[arg(long, default_value = "2")]
    rounds: String,
    /// Only the libraries whose coordinates contain one of these
    #[arg(long, value_delimiter = ',')]
    library: Vec<String>,
    /// Only every Nth class
    #[arg(long, default_value = "1")]
    every: std::num::NonZeroUsize,
    /// How many causes to list
    #[arg(long, default_value = "30")]
    top: usize,
    /// The suitesmith to measure
    #[arg(long, default_value = env!("CARGO_BIN_EXE_suitesmith"))]
    binary: PathBuf,
    /// Where suites and reports are kept [default: target/survey]
    #[arg(long)]
    out: Option<PathBuf>,
    /// Passed by Cargo
    #[arg(long, hide = true)]
    bench: bool,
}

struct Batch {
    library: &'static str,
    jars: Vec<PathBuf>,
    classes: Vec<String>,
}

#[derive(Default)]
struct Totals {
    classes: u64,
    without_suite: u64,
    methods: u64,
    blocked_by_gap: u64,
    blocked_otherwise: u64,
    tests: u64,
    differing: u64,
    left_out_otherwise: u64,
}

fn main() -> Result<ExitCode> {
    let options = Options::parse();
    let out = options
        .out
        .clone()
        .unwrap_or_else(|| judge::workspace().join("target/survey"));
    fs::create_dir_all(&out)?;
    let mut batches = Vec::new();
    for coordinates in LIBRARIES {
        let library = coordinates[0];
        if options.library.is_empty() || options.library.iter().any(|it| library.contains(it)) {
            let jars = judge::jars(coordinates)?;
            let classes: Vec<String> = public_classes(&jars[0])?
                .into_iter()
                .step_by(options.every.get())
                .collect();
            let batch = |classes: &[String]| Batch {
                library,
                jars: jars.clone(),
                classes: classes.to_vec(),
            };
            batches.extend(classes.chunks(CLASSES_PER_PROCESS).map(batch));
        }
    }
    let reports: Vec<Vec<Value>> = batches
        .par_iter()
        .with_max_len(1)
        .map(|batch| generate(&options, batch, &out))
        .collect::<Result<_>>()?;
    let classes = || {
        batches
            .iter()
            .zip(&reports)
            .flat_map(|(batch, report)| report.iter().map(|class| (batch.library, class)))
    };
    print_totals(classes());
    print_causes(classes().map(|(_, class)| class), options.top);
    let crashed: Vec<_> = classes()
        .filter(|(_, class)| text(class, "reason").starts_with("internal error"))
        .collect();
    for (_, class) in &crashed {
        println!("crashed: {}", text(class, "class"));
    }
    Ok(if crashed.is_empty() {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}

/// The top-level ones. Each one's suite takes in its nested classes.
fn public_classes(jar: &Path) -> Result<Vec<String>> {
    let mut archive = zip::ZipArchive::new(File::open(jar)?)?;
    let mut classes = Vec::new();
    for at in 0..archive.len() {
        let mut entry = archive.by_index(at)?;
        let Some(name) = entry
            .name()?
            .strip_suffix(".class")
            .filter(|it| !it.contains(['$', '-']))
            .map(|it| it.replace('/', "."))
        else {
            continue;
        };
        let mut bytes = Vec::new();
        entry.read_to_end(&mut bytes)?;
        if ClassFile::from_bytes(&bytes)?
            .access_flags
            .contains(ClassAccessFlags::PUBLIC)
        {
            classes.push(name);
        }
    }
    classes.sort();
    Ok(classes)
}

fn generate(options: &Options, batch: &Batch, out: &Path) -> Result<Vec<Value>> {
    let file = |extension: &str| out.join(format!("{}.{extension}", batch.classes[0]));
    let output = Command::new(&options.binary)
        .args([
            "generate",
            "--json",
            "--force",
            "--jobs",
            "1",
            "--rounds",
            &options.rounds,
        ])
        .args(["--classpath", &judge::classpath(&batch.jars)?])
        .args(batch.classes.iter().flat_map(|class| ["--class", class]))
        .arg("--out")
        .arg(out.join("suites"))
        .arg("--java-home")
        .arg(judge::Jdk::pinned()?.home())
        .stderr(File::create(file("log"))?)
        .output()?;
    if !matches!(output.status.code(), Some(0 | 1)) {
        return Err(format!(
            "suitesmith ended with {}; see {}",
            output.status,
            file("log").display()
        )
        .into());
    }
    fs::write(file("json"), &output.stdout)?;
    Ok(list(&serde_json::from_slice(&output.stdout)?, "classes").to_vec())
}

fn list<'a>(object: &'a Value, field: &str) -> &'a [Value] {
    object[field].as_array().map_or(&[], Vec::as_slice)
}

fn text<'a>(object: &'a Value, field: &str) -> &'a str {
    object[field].as_str().unwrap_or_default()
}

fn print_totals<'a>(classes: impl Iterator<Item = (&'a str, &'a Value)>) {
    const ALL: &str = "~all";
    let mut rows: BTreeMap<&str, Totals> = BTreeMap::new();
    for (library, class) in classes {
        for row in [library.split(':').nth(1).unwrap_or(library), ALL] {
            let totals = rows.entry(row).or_default();
            totals.classes += 1;
            totals.without_suite += u64::from(class["status"] == "failed");
            totals.methods += class["methods"]["tried"].as_u64().unwrap_or(0);
            totals.tests += class["tests_checked"].as_u64().unwrap_or(0);
            for method in list(&class["methods"], "blocked") {
                let is_gap = GAPS.contains(&text(method, "reason"));
                *(if is_gap {
                    &mut totals.blocked_by_gap
                } else {
                    &mut totals.blocked_otherwise
                }) += 1;
            }
            for test in list(class, "left_out") {
                *(if test["cause"] == "differs" {
                    &mut totals.differing
                } else {
                    &mut totals.left_out_otherwise
                }) += 1;
            }
        }
    }
    println!(
        "| Library | Classes | No suite | Methods tried | Blocked by a gap | Blocked otherwise | Tests | Differ | Left out otherwise |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|--:|");
    let share = |part: u64, whole: u64| {
        format!("{part} ({:.2}%)", 100.0 * part as f64 / whole.max(1) as f64)
    };
    for (library, it) in rows {
        println!(
            "| {} | {} | {} | {} | {} | {} | {} | {} | {} |",
            library.trim_start_matches('~'),
            it.classes,
            it.without_suite,
            it.methods,
            share(it.blocked_by_gap, it.methods),
            share(it.blocked_otherwise, it.methods),
            it.tests,
            share(it.differing, it.tests),
            it.left_out_otherwise,
        );
    }
}

fn print_causes<'a>(classes: impl Iterator<Item = &'a Value>, top: usize) {
    // For each cause: the methods that it blocked, the classes where it ended paths, and the paths.
    let mut causes: BTreeMap<(&str, &str), (u64, u64, u64)> = BTreeMap::new();
    let cause = |it: &'a Value| (text(it, "reason"), text(it, "detail"));
    for class in classes {
        for method in list(&class["methods"], "blocked") {
            causes.entry(cause(method)).or_default().0 += 1;
        }
        for ending in list(class, "endings") {
            let (_, classes, paths) = causes.entry(cause(ending)).or_default();
            *classes += 1;
            *paths += ending["paths"].as_u64().unwrap_or(0);
        }
    }
    let mut ranked: Vec<_> = causes.into_iter().collect();
    ranked.sort_by_key(|(_, counts)| std::cmp::Reverse(*counts));
    println!("\n| Reason | Detail | Methods blocked | Classes | Paths |\n|---|---|--:|--:|--:|");
    for ((reason, detail), (methods, classes, paths)) in ranked.into_iter().take(top) {
        println!("| {reason} | {detail} | {methods} | {classes} | {paths} |");
    }
}
