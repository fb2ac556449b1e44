//! Generates suites for a whole library in one command, and has JUnit and JaCoCo judge them.

#[path = "support/memory.rs"]
mod memory;

use std::error::Error;
use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Command, ExitCode};

use clap::Parser;
use judge::{Jdk, Report, Suite};
use serde::Deserialize;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Fails if suitesmith crashes, or if a suite does not pass.
#[derive(Parser)]
#[command(bin_name = "cargo bench --bench library --")]
struct Options {
    /// The Maven coordinates of the library
    #[arg(long, default_value = "org.apache.commons:commons-lang3:3.12.0")]
    library: String,
    #[arg(long, default_value = "org.apache.commons.lang3")]
    package: String,
    #[arg(long, default_value = "2s")]
    budget: String,
    /// Run each suite this often in random order, on two JDKs, locales and time zones
    #[arg(long, value_name = "N")]
    repeat: Option<usize>,
    /// Judge the suites that an earlier run left, and generate none
    #[arg(long)]
    kept: bool,
    /// The suitesmith to measure [default: this build's]
    #[arg(long)]
    binary: Option<PathBuf>,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Deserialize)]
struct Output {
    classes: Vec<Class>,
}

#[derive(Deserialize)]
struct Class {
    class: String,
    status: String,
    reason: Option<String>,
    file: Option<PathBuf>,
    seconds: f64,
    tests_checked: usize,
    left_out: Vec<serde_json::Value>,
}

fn main() -> ExitCode {
    match run(&Options::parse()) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}

fn run(options: &Options) -> Result<bool> {
    let classpath = judge::jars(&[&options.library])?;
    let out = judge::workspace()
        .join("target/library")
        .join(&options.package);
    let json = out.join("report.json");
    if !options.kept {
        _ = fs::remove_dir_all(&out);
        fs::create_dir_all(&out)?;
        let binary = options
            .binary
            .clone()
            .unwrap_or(env!("CARGO_BIN_EXE_suitesmith").into());
        let usage = memory::watch(
            Command::new(binary)
                .args([
                    "generate",
                    "--json",
                    "--package",
                    &options.package,
                    "--budget",
                    &options.budget,
                ])
                .args(["--classpath", &judge::classpath(&classpath)?, "--java-home"])
                .args([Jdk::pinned()?.home(), "--out".as_ref(), &out])
                .stdout(File::create(&json)?)
                .stderr(File::create(out.join("errors.log"))?),
        )?;
        println!(
            "{:.0} s, {:.0} MiB, and {:.0} MiB for the JVM; {}",
            usage.seconds, usage.own_mib, usage.jvm_mib, usage.status
        );
    }
    let classes = serde_json::from_slice::<Output>(&fs::read(json)?)?.classes;
    let has_crashed = print_classes(&classes);
    let suite = |it: &Class| Some(Suite::new(it.file.as_ref()?, &it.class, &classpath));
    let suites: Vec<Suite> = classes.iter().filter_map(suite).collect();
    let reports = judge::run(&suites)?;
    let coverage = || reports.iter().flat_map(|it| &it.coverage);
    println!(
        "{} tests cover {} of {} branches, with {} warnings",
        reports.iter().map(|it| it.passed).sum::<usize>(),
        coverage().map(|it| it.covered).sum::<usize>(),
        coverage().map(|it| it.total).sum::<usize>(),
        reports.iter().map(|it| it.warnings.len()).sum::<usize>(),
    );
    let mut is_green = print_failures("once", &suites, &reports);
    if let Some(times) = options.repeat {
        is_green &= print_failures(
            &format!("{times} times"),
            &suites,
            &judge::repeat(&suites, times)?,
        );
    }
    Ok(is_green && !has_crashed)
}

/// Says whether some class met an internal error.
fn print_classes(classes: &[Class]) -> bool {
    let with = |status: &'static str| classes.iter().filter(move |it| it.status == status);
    let [written, skipped, failed] = ["written", "skipped", "failed"].map(|it| with(it).count());
    println!("{written} suites, {skipped} types skipped, {failed} without a suite");
    let reason = |class: &Class| class.reason.clone().unwrap_or_default();
    with("failed").for_each(|it| println!("- {}: {}", it.class, reason(it)));
    let times: Vec<f64> = with("written").map(|it| it.seconds).collect();
    let means = times
        .chunks(times.len().div_ceil(4).max(1))
        .map(|it| it.iter().sum::<f64>() / it.len() as f64);
    println!(
        "seconds a class, in each quarter of the run: {:.1?}",
        Vec::from_iter(means)
    );
    println!(
        "{} of {} tests were left out",
        classes.iter().map(|it| it.left_out.len()).sum::<usize>(),
        classes.iter().map(|it| it.tests_checked).sum::<usize>(),
    );
    with("failed").any(|it| reason(it).starts_with("internal error"))
}

fn print_failures(how_often: &str, suites: &[Suite], reports: &[Report]) -> bool {
    let passed = reports.iter().filter(|it| it.is_green()).count();
    println!("run {how_often}: {passed} of {} suites pass", suites.len());
    for (suite, report) in suites.iter().zip(reports) {
        for problem in report
            .errors
            .iter()
            .chain(&report.failed)
            .chain(&report.warnings)
            .take(3)
        {
            println!("- {}: {problem}", suite.measured[0]);
        }
    }
    passed == suites.len()
}
