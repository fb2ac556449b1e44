//! Runs `diff` on fixes between releases of libraries, and on edits of the Spring Boot fixture.

#[path = "changes/boot.rs"]
mod boot;
#[path = "support/dependencies.rs"]
mod dependencies;

use std::error::Error;
use std::fs;
use std::path::PathBuf;
use std::process::{Command, ExitCode};
use std::time::Instant;

use clap::{Parser, ValueEnum};
use itertools::Itertools;
use judge::Jdk;
use serde::Deserialize;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum, strum::Display)]
#[strum(serialize_all = "lowercase")]
enum Set {
    Fixes,
    Regressions,
    Refactorings,
}

/// Fails on a wrong verdict: a refactoring that differs, or any other change that is the same.
#[derive(Parser)]
#[command(bin_name = "cargo bench --bench changes --")]
struct Options {
    /// Only the changes whose description has one of these texts
    filters: Vec<String>,
    #[arg(
        long,
        value_delimiter = ',',
        default_value = "fixes,regressions,refactorings"
    )]
    set: Vec<Set>,
    /// Counted work in place of the default budget
    #[arg(long)]
    rounds: Option<u64>,
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// The suitesmith to measure [default: this build's]
    #[arg(long)]
    binary: Option<PathBuf>,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

/// Two versions, and where they are compared.
struct Pair {
    what: String,
    classpaths: [Vec<PathBuf>; 2],
    /// As flags.
    choice: [String; 2],
    /// Any difference counts if there is none.
    fix: Option<Fix>,
}

/// What a difference has to look like to be the documented one.
struct Fix {
    methods: Vec<String>,
    /// A part of the calls or the old outcome, and one of the new outcome.
    outcomes: [String; 2],
}

#[derive(Deserialize)]
struct Report {
    classes: Vec<Class>,
}

#[derive(Deserialize)]
struct Class {
    verdict: Verdict,
    methods: Vec<Method>,
}

#[derive(Deserialize)]
struct Method {
    method: String,
    verdict: Verdict,
    differences: Vec<Difference>,
}

#[derive(Deserialize)]
struct Difference {
    sequence: Vec<String>,
    old: String,
    new: String,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
enum Verdict {
    Differs,
    NoDifferenceFound,
    Same,
}

fn main() -> ExitCode {
    let options = Options::parse();
    let sets = options.set.iter().map(|&it| measure(it, &options));
    match sets.collect::<Result<Vec<bool>>>() {
        Ok(all) if all.contains(&false) => ExitCode::FAILURE,
        Ok(_) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}

/// Says whether no verdict is wrong.
fn measure(set: Set, options: &Options) -> Result<bool> {
    let is_wanted = |what: &str| {
        options.filters.is_empty() || options.filters.iter().any(|it| what.contains(it))
    };
    let out = judge::workspace().join(format!("target/changes/{set}"));
    fs::create_dir_all(&out)?;
    let pairs = match set {
        Set::Fixes => fixes(is_wanted)?,
        Set::Regressions => boot::pairs(include_str!("changes/regressions.toml"), is_wanted)?,
        Set::Refactorings => boot::pairs(include_str!("changes/refactorings.toml"), is_wanted)?,
    };
    let (mut verdicts, mut seconds) = (Vec::new(), 0.0);
    for (number, pair) in &pairs {
        let started = Instant::now();
        let json = diff(pair, options)?;
        let (verdict, time) = (verdict(pair, &json)?, started.elapsed().as_secs_f64());
        println!("{number:2}  {verdict:19} {time:4.1} s  {}", pair.what);
        fs::write(out.join(format!("{number}.json")), json)?;
        verdicts.push(verdict);
        seconds += time / pairs.len() as f64;
    }
    let counts = verdicts.iter().sorted().dedup_with_count();
    let counts = counts.map(|it| format!("{} {}", it.0, it.1)).join(", ");
    println!("{set}: {counts}; {seconds:.1} s each");
    println!("The reports are in {}.\n", out.display());
    Ok(!verdicts.contains(&match set {
        Set::Refactorings => Verdict::Differs,
        Set::Fixes | Set::Regressions => Verdict::Same,
    }))
}

/// Each with its number in the table.
fn fixes(is_wanted: impl Fn(&str) -> bool) -> Result<Vec<(usize, Pair)>> {
    let mut pairs = Vec::new();
    for (number, line) in include_str!("changes/fixes.tsv")
        .lines()
        .enumerate()
        .skip(1)
    {
        let (class, artifact, old, new, issue, methods, was, is, _) =
            (line.split('\t').collect_tuple())
                .ok_or_else(|| format!("line {number} of the fixes has not nine columns"))?;
        let what = format!("{issue} in {class}");
        if is_wanted(&what) {
            let jars = |version| dependencies::resolve(&[&format!("{artifact}:{version}")]);
            let pair = Pair {
                what,
                classpaths: [jars(old)?, jars(new)?],
                choice: ["--class", class].map(String::from),
                fix: Some(Fix {
                    methods: methods.split(',').map(String::from).collect(),
                    outcomes: [was, is].map(String::from),
                }),
            };
            pairs.push((number, pair));
        }
    }
    Ok(pairs)
}

fn diff(pair: &Pair, options: &Options) -> Result<Vec<u8>> {
    let own = env!("CARGO_BIN_EXE_suitesmith").into();
    let output = Command::new(options.binary.clone().unwrap_or(own))
        .args(["diff", "--json", &format!("--seed={}", options.seed)])
        .args(["--old", &judge::classpath(&pair.classpaths[0])?])
        .args(["--classpath", &judge::classpath(&pair.classpaths[1])?])
        .args(&pair.choice)
        .args(options.rounds.map(|it| format!("--rounds={it}")))
        .env("JAVA_HOME", Jdk::pinned()?.home())
        .output()?;
    match output.status.code() {
        Some(0 | 1) => Ok(output.stdout),
        _ => Err(format!("{}: {}", pair.what, String::from_utf8_lossy(&output.stderr)).into()),
    }
}

/// The worst of the methods that count. A change that touches no class is the same.
fn verdict(pair: &Pair, json: &[u8]) -> Result<Verdict> {
    let classes = serde_json::from_slice::<Report>(json)?.classes;
    let worst = match &pair.fix {
        None => classes.iter().map(|it| it.verdict).min(),
        Some(fix) => (classes.iter().flat_map(|it| &it.methods))
            .filter_map(|it| fix.verdict(it))
            .min(),
    };
    Ok(worst.unwrap_or(Verdict::Same))
}

impl Fix {
    /// `None` for a method that it is not about.
    fn verdict(&self, method: &Method) -> Option<Verdict> {
        let name = method.method.split('(').next()?;
        let name = if name.starts_with("new ") {
            "<init>"
        } else {
            name
        };
        let [was, is] = &self.outcomes;
        let is_shown = method.differences.iter().any(|it| {
            let mut old = it.sequence.iter().chain([&it.old]);
            old.any(|it| it.contains(was)) && it.new.contains(is)
        });
        (self.methods.iter().any(|it| it == name)).then_some(match is_shown {
            true => Verdict::Differs,
            false => method.verdict.max(Verdict::NoDifferenceFound),
        })
    }
}
