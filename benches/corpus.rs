//! Generates suites for library classes, has JUnit, JaCoCo and PIT judge them, and prints Markdown.

#[path = "support/dependencies.rs"]
mod dependencies;
#[path = "corpus/evosuite.rs"]
mod evosuite;
#[path = "corpus/generate.rs"]
mod generate;
#[path = "corpus/hollow.rs"]
mod hollow;
#[path = "corpus/lead.rs"]
mod lead;
#[path = "support/memory.rs"]
mod memory;
#[path = "corpus/plot.rs"]
mod plot;
#[path = "corpus/subjects.rs"]
mod subjects;
#[path = "corpus/table.rs"]
mod table;

use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use judge::{Jdk, Mutation, Report, Suite};

use generate::{Generation, Generator};
use subjects::{Sample, Subject};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Measures suitesmith on library classes. Fails if a suite does not pass, or a chosen class gets none.
#[derive(Parser)]
#[command(bin_name = "cargo bench --bench corpus --")]
struct Options {
    /// Search times for each class, with a table for each
    #[arg(long, value_delimiter = ',', default_value = "10s")]
    budget: Vec<String>,
    /// Counted work in place of time, with a table for each
    #[arg(long, value_delimiter = ',', conflicts_with = "budget")]
    rounds: Vec<u32>,
    /// A class's figures are its means over these seeds
    #[arg(long, value_delimiter = ',', default_value = "1")]
    seed: Vec<u64>,
    /// Only the classes whose name contains one of these
    #[arg(long, value_delimiter = ',')]
    class: Vec<String>,
    /// Use the classes that nobody studies
    #[arg(long)]
    held_out: bool,
    /// Use a random sample, with a table for each
    #[arg(long, value_delimiter = ',', conflicts_with = "held_out")]
    sample: Vec<Sample>,
    /// Switch parts of the search off
    #[arg(long, value_delimiter = ',', value_parser = ["solver", "graphs", "depth", "breadth", "heap-reasoning"])]
    without: Vec<String>,
    /// List the lines with branches that were missed
    #[arg(long, conflicts_with = "held_out")]
    uncovered: bool,
    /// Have PIT measure the mutation score
    #[arg(long)]
    mutation: bool,
    /// List the mutants that were not killed
    #[arg(long, requires = "mutation", conflicts_with = "held_out")]
    survivors: bool,
    /// Run each suite this often in random order, on two JDKs, locales and time zones
    #[arg(long, value_name = "N")]
    repeat: Option<usize>,
    /// Run EvoSuite too, with a search of so many seconds and the first seed, and plot coverage against time
    #[arg(long, value_name = "SECONDS", conflicts_with_all = ["sample", "kept"])]
    peer: Option<u32>,
    /// Take EvoSuite's suites and times from an earlier run with --peer
    #[arg(long, requires = "peer")]
    kept_peer: bool,
    /// Judge the suites that a run with the same options left, and generate none
    #[arg(long)]
    kept: bool,
    /// The suitesmith to measure [default: this build's]
    #[arg(long)]
    binary: Option<PathBuf>,
    /// Where suites and logs are kept [default: target/corpus]
    #[arg(long)]
    out: Option<PathBuf>,
    /// Passed on to `suitesmith generate`
    #[arg(last = true)]
    extra: Vec<String>,
}

/// One class under one limit and one seed.
struct Trial {
    seed: u64,
    generation: Generation,
    /// Holds the reason if there was no suite to judge.
    report: Report,
    mutation: Option<Mutation>,
    repeated: Option<Report>,
}

impl Trial {
    fn is_green(&self) -> bool {
        self.report.is_green() && self.repeated.as_ref().is_none_or(Report::is_green)
    }
}

struct Row<'a> {
    subject: &'a Subject,
    trials: Vec<Trial>,
}

fn main() -> ExitCode {
    let mut arguments: Vec<_> = std::env::args().collect();
    // `cargo bench` adds `--bench`. With no argument at all, this is `cargo test --all-targets`.
    if arguments.len() == 1 {
        return ExitCode::SUCCESS;
    }
    arguments.retain(|argument| argument != "--bench");
    match benchmarks(&Options::parse_from(arguments)) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}

/// Says whether every suite passed.
fn benchmarks(options: &Options) -> Result<bool> {
    if options.sample.is_empty() {
        return benchmark(options, None);
    }
    let mut all_green = true;
    for &sample in &options.sample {
        all_green &= benchmark(options, Some(sample))?;
    }
    Ok(all_green)
}

fn benchmark(options: &Options, sample: Option<Sample>) -> Result<bool> {
    let mut subjects = subjects::load(sample, options.held_out, &options.class)?;
    let built = option_env!("CARGO_BIN_EXE_suitesmith").map(PathBuf::from);
    let binary = (options.binary.clone().or(built)).ok_or("name a suitesmith with --binary")?;
    let out = (options.out.clone()).unwrap_or_else(|| judge::workspace().join("target/corpus"));
    if let Some(search_seconds) = options.peer {
        let peer = evosuite::Peer::new(&out, search_seconds, options.seed[0])?;
        for subject in &mut subjects {
            subject.evosuite = peer.measure(subject, options.kept_peer)?;
        }
    }
    let limits: Vec<_> = if options.rounds.is_empty() {
        (options.budget.iter())
            .map(|budget| format!("--budget={budget}"))
            .collect()
    } else {
        (options.rounds.iter())
            .map(|rounds| format!("--rounds={rounds}"))
            .collect()
    };
    let (mut all_green, mut runs) = (true, Vec::new());
    for limit in limits {
        let mut flags = vec![limit];
        flags.extend(
            options
                .without
                .iter()
                .map(|part| format!("--without={part}")),
        );
        flags.extend(options.extra.iter().cloned());
        let mut title = flags.join(" ");
        if let Some(sample) = sample {
            title = format!("--sample={} {title}", sample.name());
        }
        let generator = Generator {
            binary: binary.clone(),
            jdk: Jdk::pinned()?,
            out: out.join(folder_name(&title)),
            flags,
        };
        let rows = measure(&generator, &subjects, options)?;
        println!("## `{title}`, seeds {:?}\n", options.seed);
        table::print_figures(&rows);
        table::print_remarks(&rows, options);
        println!("Suites and logs are in `{}`.\n", generator.out.display());
        // A random sample holds classes that get no suite. They lower its mean.
        all_green &= (rows.iter().flat_map(|row| &row.trials))
            .filter(|trial| sample.is_none() || trial.generation.suite.is_ok())
            .all(Trial::is_green);
        runs.push(Vec::from_iter(rows.iter().map(table::time_and_coverage)));
    }
    if options.peer.is_some() {
        lead::report(&subjects, &runs, &out.join("coverage-by-time.svg"))?;
    }
    Ok(all_green)
}

fn folder_name(title: &str) -> String {
    let words = title.split(|c: char| !c.is_alphanumeric());
    words
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join("-")
}

/// Judges only after all generation, so that the two never compete for the processor.
fn measure<'a>(
    generator: &Generator,
    subjects: &'a [Subject],
    options: &Options,
) -> Result<Vec<Row<'a>>> {
    let (mut rows, mut suites) = (Vec::new(), Vec::new());
    for subject in subjects {
        let mut trials = Vec::new();
        for &seed in &options.seed {
            let generation = if options.kept {
                generator.kept(subject, seed)
            } else {
                generator.run(subject, seed)?
            };
            let mut report = Report::default();
            let summary = match &generation.suite {
                Ok(written) => {
                    suites.push(Suite::new(
                        &written.file,
                        &subject.class,
                        &subject.classpath,
                    ));
                    format!(
                        "{}/{} by its own count",
                        written.branches_covered, written.branches
                    )
                }
                Err(reason) => {
                    report.errors.push(reason.clone());
                    "no suite".to_owned()
                }
            };
            eprintln!(
                "{} (seed {seed}): {summary}, {:.1} s",
                subject.name(),
                generation.seconds
            );
            trials.push(Trial {
                seed,
                generation,
                report,
                mutation: None,
                repeated: None,
            });
        }
        rows.push(Row { subject, trials });
    }
    let judged = (rows.iter_mut().flat_map(|row| &mut row.trials))
        .filter(|trial| trial.generation.suite.is_ok());
    let reports = judge::run(&suites)?;
    let repeated = options.repeat.map(|times| judge::repeat(&suites, times));
    let mut repeated = repeated.transpose()?.into_iter().flatten();
    for ((trial, report), suite) in judged.zip(reports).zip(&suites) {
        if options.mutation && report.is_green() {
            let mutation = judge::mutate(suite)?;
            eprintln!(
                "{}: {:.1}% of {} mutants",
                suite.measured[0],
                mutation.percent(),
                mutation.total
            );
            trial.mutation = Some(mutation);
        }
        trial.report = report;
        trial.repeated = repeated.next();
    }
    Ok(rows)
}
