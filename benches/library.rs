//! Generates suites for a whole library in one command, and has JUnit and JaCoCo judge them.

#[path = "support/memory.rs"]
mod memory;

use std::error::Error;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use clap::Parser;
use judge::{Jdk, Report, Suite};
use serde::Deserialize;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const JDKS: [u16; 2] = [judge::PINNED_JDK, 25];
/// `os.name`, processors, language, country and zone.
const SURROUNDINGS: [(&str, u8, &str, &str, &str); 5] = [
    ("Windows 11", 8, "tr", "TR", "Pacific/Chatham"),
    ("Mac OS X", 1, "de", "DE", "America/St_Johns"),
    ("FreeBSD", 3, "ja", "JP", "Asia/Kathmandu"),
    ("AIX", 64, "ar", "EG", "Pacific/Kiritimati"),
    ("SunOS", 16, "th", "TH", "America/Los_Angeles"),
];

/// Fails if suitesmith crashes, or if a suite does not pass.
#[derive(Parser)]
#[command(bin_name = "cargo bench --bench library --")]
struct Options {
    /// The Maven coordinates of the library
    #[arg(long, default_value = "org.apache.commons:commons-lang3:3.12.0")]
    library: String,
    #[arg(long, default_value = "org.apache.commons.lang3")]
    package: String,
    #[arg(long, default_value = "10s")]
    budget: String,
    /// Run all suites in one JVM this often on each of two JDKs, in random order and other surroundings
    #[arg(long, value_name = "N")]
    repeat: Option<usize>,
    /// Repeat in JUnit's concurrent mode
    #[arg(long, requires = "repeat")]
    concurrent: bool,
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
            "{:.0} s, {:.0} MiB, and {:.0} MiB for its JVMs; {}",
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
    let mut is_green = print_failures(&suites, &reports);
    if let Some(times) = options.repeat {
        is_green &= run_together(&out, &suites, times, options.concurrent)?;
    }
    println!("The suites are in {}.", out.display());
    Ok(is_green && !has_crashed)
}

/// Says whether every test passed every time.
fn run_together(out: &Path, suites: &[Suite], times: usize, concurrent: bool) -> Result<bool> {
    let mut classpath = suites.first().ok_or("there is no suite")?.classpath.clone();
    classpath.push(judge::jar(judge::JUNIT)?);
    classpath.push(Jdk::pinned()?.compile(out, judge::PINNED_JDK, &classpath)?);
    let name = |suite: &Suite| -> Result<String> {
        let source = std::path::absolute(&suite.source)?;
        let path = source.strip_prefix(out)?.with_extension("");
        Ok(path.display().to_string().replace('/', "."))
    };
    let mut classes = suites.iter().map(name).collect::<Result<Vec<_>>>()?;
    let (mut random, mut is_green) = (fastrand::Rng::with_seed(1), true);
    for major in JDKS {
        let surroundings = SURROUNDINGS.iter().cycle().take(times);
        for (run, (system, processors, language, country, zone)) in surroundings.enumerate() {
            random.shuffle(&mut classes);
            let options = [
                format!("-Dos.name={system}"),
                format!("-XX:ActiveProcessorCount={processors}"),
                format!("-Duser.language={language}"),
                format!("-Duser.country={country}"),
                format!("-Duser.timezone={zone}"),
                format!("-Djudge.seed={}", random.u32(..)),
                format!("-Djudge.concurrent={concurrent}"),
                ["-ea", "-da"][run % 2].to_owned(),
            ];
            let report = Jdk::find(major)?.run_together(&classpath, &classes, &options)?;
            println!(
                "together on JDK {major}, {}: {} tests pass, {} fail",
                options.join(" "),
                report.passed,
                report.failed.len()
            );
            for problem in report.errors.iter().chain(&report.failed) {
                println!("- {problem}");
            }
            is_green &= report.is_green();
        }
    }
    Ok(is_green)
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

fn print_failures(suites: &[Suite], reports: &[Report]) -> bool {
    let passed = reports.iter().filter(|it| it.is_green()).count();
    println!("each alone: {passed} of {} suites pass", suites.len());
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
