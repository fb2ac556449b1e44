//! Searches seven containers exhaustively in each pruning mode, and prints Markdown.

#[path = "containers/cell.rs"]
mod cell;
#[path = "support/memory.rs"]
mod memory;
#[path = "containers/subjects.rs"]
mod subjects;

use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::{Parser, ValueEnum};
use judge::{Jdk, Report, Suite};

use cell::Searcher;
use subjects::{PUBLISHED_FROM, SUBJECTS, Subject};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Measures exhaustive search beside the figures published for Rostra and Symstra. Fails if a
/// suite is missing or does not pass.
#[derive(Parser)]
#[command(bin_name = "cargo bench --bench containers --")]
struct Options {
    #[arg(
        long,
        value_enum,
        value_delimiter = ',',
        default_value = "modes,reductions,threads"
    )]
    part: Vec<Part>,
    /// Only the containers whose name contains one of these
    #[arg(long, value_delimiter = ',')]
    class: Vec<String>,
    /// The numbers of calls. Threads are compared at the last
    #[arg(long, value_delimiter = ',', default_value = "5,6,7,8,9,10")]
    calls: Vec<usize>,
    #[arg(long, value_delimiter = ',', default_value = "symbolic,concrete,none")]
    prune: Vec<String>,
    /// The search time at which a cell stops
    #[arg(long, default_value = "30s", value_parser = humantime::parse_duration)]
    limit: Duration,
    /// The suitesmith to measure [default: this build's]
    #[arg(long)]
    binary: Option<PathBuf>,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    /// Time, states, paths, tests and coverage in each pruning mode
    Modes,
    /// Sequences and paths with each reduction off
    Reductions,
    /// One thread against two, on the largest symbolic run
    Threads,
}

/// Containers have few methods, which all conflict. The others show the static reductions.
const REDUCED: [(&str, usize); 5] = [
    ("containers.BinSearchTree", 4),
    ("containers.LinkedList", 4),
    ("thesis.Vault", 5),
    ("thesis.Scales", 4),
    ("thesis.Roots", 4),
];
const REDUCTIONS: [&str; 6] = [
    "influence",
    "data-flow",
    "partial-order",
    "grouping",
    "path-criteria",
    "graphs,grouping,path-criteria",
];
const THREAD_TRIALS: usize = 3;

fn main() -> ExitCode {
    match run(&Options::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(options: &Options) -> Result<()> {
    let searcher = Searcher {
        binary: (options.binary.clone()).unwrap_or(env!("CARGO_BIN_EXE_suitesmith").into()),
        jdk: Jdk::pinned()?,
        classes: judge::fixtures("testdata/subjects")?,
        out: judge::workspace().join("target/containers"),
        limit: options.limit,
    };
    let is_chosen = |it: &&Subject| {
        options.class.is_empty() || options.class.iter().any(|part| it.name.contains(part))
    };
    let subjects: Vec<&Subject> = SUBJECTS.iter().filter(is_chosen).collect();
    if subjects.is_empty() {
        return Err("no container has such a name".into());
    }
    options.part.iter().try_for_each(|part| match part {
        Part::Modes => modes(&searcher, &subjects, options),
        Part::Reductions => reductions(&searcher),
        Part::Threads => threads(&searcher, &subjects, options),
    })
}

fn class(subject: &Subject) -> String {
    format!("containers.{}", subject.name)
}

fn modes(searcher: &Searcher, subjects: &[&Subject], options: &Options) -> Result<()> {
    for prune in &options.prune {
        let (mut cells, mut suites) = (Vec::new(), Vec::new());
        for &subject in subjects {
            for &calls in &options.calls {
                // Rostra had as many values as calls.
                let flags = match prune.as_str() {
                    "concrete" => format!("--prune concrete --values {calls}"),
                    other => format!("--prune {other}"),
                };
                let cell = searcher.run(&class(subject), subject.methods, calls, &flags)?;
                let classpath = std::slice::from_ref(&searcher.classes);
                suites.push(Suite::new(&cell.file, &class(subject), classpath));
                let was_stopped = searcher.was_stopped(&cell);
                cells.push((subject, calls, cell));
                if was_stopped {
                    break;
                }
            }
        }
        let rival = if prune == "concrete" {
            "Rostra"
        } else {
            "Symstra"
        };
        println!("## --prune {prune}\n");
        println!(
            "| class | calls | search s | in all s, MiB, JVM MiB | states | paths | tests | branches | {rival}: time, paths |"
        );
        println!("|---|--:|--:|--:|--:|--:|--:|--:|--:|");
        for ((subject, calls, cell), report) in cells.iter().zip(judge::run(&suites)?) {
            let published = if prune == "concrete" {
                subject.rostra
            } else {
                subject.symstra
            };
            let published = calls
                .checked_sub(PUBLISHED_FROM)
                .and_then(|at| published.get(at));
            println!(
                "| {} | {calls} | {}{:.3} | {} | {} | {} | {} | {} | {} |",
                subject.name,
                searcher.mark(cell),
                cell.search_seconds,
                (cell.usage.as_ref()).map_or(String::new(), |it| format!(
                    "{:.1}, {:.0}, {:.0}",
                    it.seconds, it.own_mib, it.jvm_mib
                )),
                cell.states,
                cell.paths,
                cell.tests,
                branches(subject, &report)?,
                published.unwrap_or(&""),
            );
        }
        println!();
    }
    println!(
        "`*`: stopped at the limit ({:?} for us), and longer runs were skipped. `?`: incomplete for \
         another reason. `-`: out of memory. Branches are JaCoCo's, of the methods under test and \
         their helpers. The figures of Rostra and Symstra are from table 6.2 of the JTestCraft \
         thesis. They come from other code on a machine of 2005, so only counts and growth compare.\n",
        searcher.limit
    );
    Ok(())
}

fn branches(subject: &Subject, report: &Report) -> Result<String> {
    let coverage = report.coverage.first().filter(|_| report.is_green());
    let coverage = coverage.ok_or_else(|| format!("{}: {report:?}", subject.name))?;
    let is_other = |method: &str| subject.others.iter().any(|it| method.contains(it));
    let others = coverage.missed.iter().filter(|it| is_other(&it.method));
    let (covered, total) = others.fold((coverage.covered, coverage.total), |all, line| {
        (all.0 - line.covered, all.1 - line.total)
    });
    Ok(format!("{covered}/{total}"))
}

fn reductions(searcher: &Searcher) -> Result<()> {
    println!("## Reductions\n");
    println!(
        "With `--prune none` and all methods: sequences / paths through the last call / paths through any call.\n"
    );
    let mut names = REDUCTIONS;
    names[names.len() - 1] = "any";
    println!(
        "| class | calls | all on | without {} |",
        names.join(" | without ")
    );
    println!("|---|{}", "--:|".repeat(names.len() + 2));
    for (class, calls) in REDUCED {
        let mut row = format!("| {class} | {calls} |");
        let without = REDUCTIONS.map(|parts| format!("--prune none --without {parts}"));
        for flags in ["--prune none".to_owned()].iter().chain(&without) {
            let cell = searcher.run(class, &[], calls, flags)?;
            let (mark, sequences) = (searcher.mark(&cell), cell.sequences.unwrap_or(0));
            row += &format!(
                " {mark}{sequences} / {} / {} |",
                cell.paths, cell.leaves.terminal
            );
        }
        println!("{row}");
    }
    println!();
    Ok(())
}

fn threads(searcher: &Searcher, subjects: &[&Subject], options: &Options) -> Result<()> {
    let calls = *options.calls.last().ok_or("no number of calls")?;
    let seconds = |subject: &Subject, jobs: usize| -> Result<f64> {
        let cell = searcher.run(
            &class(subject),
            subject.methods,
            calls,
            &format!("--jobs {jobs}"),
        )?;
        match cell.complete {
            true => Ok(cell.search_seconds),
            false => Err(format!("{} is not complete within the limit", subject.name).into()),
        }
    };
    let mut largest = (0.0, subjects[0]);
    for &subject in subjects {
        let time = seconds(subject, 2)?;
        if time > largest.0 {
            largest = (time, subject);
        }
    }
    let (mut one, mut two) = (f64::INFINITY, f64::INFINITY);
    for _ in 0..THREAD_TRIALS {
        one = one.min(seconds(largest.1, 1)?);
        two = two.min(seconds(largest.1, 2)?);
    }
    println!("## Threads\n");
    println!(
        "{} at {calls} calls, best of {THREAD_TRIALS}: {one:.2} s on one thread, {two:.2} s on two, \
         which is {:.2} times as fast.\n",
        largest.1.name,
        one / two
    );
    Ok(())
}
