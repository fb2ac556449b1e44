//! The command line.

use std::ffi::OsString;
use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser, Subcommand, ValueEnum};
use engine::goals::{Criteria, Criterion};
use sjvm;

use crate::junit::Framework;
use crate::project::pattern::Pattern;
use crate::project::shard::Shard;
use crate::session::pipeline::{Budget, Settings};

const DEFAULT_BUDGET: Duration = Duration::from_secs(10);

/// Reads compiled Java classes and writes JUnit suites for them.
#[derive(Parser)]
#[command(name = "suitesmith", version)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Write a JUnit suite for each class
    #[command(
        after_help = "Exit codes: 0 suites written, 1 some class got none, 2 the input cannot be used, 3 findings with --fail-on-findings."
    )]
    Generate(Box<Generate>),
    /// Generate each suite again as its header records, and show what differs
    #[command(
        after_help = "Exit codes: 0 all suites are up to date, 1 some suite is not, 2 the input cannot be used."
    )]
    Check(Box<super::check::Check>),
    /// List the candidate sequences for each method, and what each reduction removed
    Sequences(super::inspect::Sequences),
    /// Write the define-use, store-load and return-argument graphs
    Graph(super::inspect::Graph),
    #[command(flatten)]
    Explain(Box<super::explain::Command>),
    #[command(flatten)]
    Reporting(super::reporting::Command),
    #[command(flatten)]
    Install(super::install::Command),
}

#[derive(Args)]
#[command(next_help_heading = "Input")]
pub struct Input {
    /// Folders, jars, 'lib/*' or @FILE, separated as for `java -cp` [default: ask Maven or Gradle]
    #[arg(long, value_name = "PATH")]
    pub classpath: Vec<OsString>,
    /// A class: its full or simple name, its file, or a glob such as 'a.b.*Service'; repeatable
    #[arg(long = "class", value_name = "NAME")]
    pub classes: Vec<String>,
    /// Every class in this package and below it; repeatable
    #[arg(long = "package", value_name = "NAME")]
    pub packages: Vec<Pattern>,
    /// Leave out the classes or packages that match, such as '*Dto'; repeatable
    #[arg(long = "exclude", value_name = "GLOB")]
    pub excluded: Vec<Pattern>,
    /// Take only the classes whose sources changed since this branch left a git revision
    #[arg(long, value_name = "REVISION")]
    pub changed: Option<String>,
    /// Take only the I-th of N stable shares of the classes, such as 1/4
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
    /// Test only the methods of this name; repeatable
    #[arg(long = "method", value_name = "NAME")]
    pub methods: Vec<String>,
    /// The JDK to use [default: JAVA_HOME, else the `java` on the path]
    #[arg(long, value_name = "DIR")]
    pub java_home: Option<PathBuf>,
    /// Threads to use, which changes no result [default: one for each core]
    #[arg(long, value_name = "N", value_parser = jobs)]
    pub jobs: Option<NonZeroUsize>,
    /// The file with more flags [default: the nearest suitesmith.toml]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

#[derive(Args)]
pub struct Generate {
    #[command(flatten)]
    pub input: Input,

    /// The root of the test sources [default: as the build says, else src/test/java]
    #[arg(long, value_name = "DIR", help_heading = "Output")]
    pub out: Option<PathBuf>,
    /// The JUnit version to write for [default: as the build says, else junit5]
    #[arg(
        long,
        value_enum,
        default_value_t,
        hide_default_value = true,
        help_heading = "Output"
    )]
    pub framework: Framework,
    /// Generate every suite anew, even one that is unchanged, edited, or not from suitesmith;
    /// a copy of your work is kept
    #[arg(long, help_heading = "Output")]
    pub force: bool,
    /// Print one JSON object instead of a line for each class
    #[arg(long, help_heading = "Output")]
    pub json: bool,
    /// Exit with code 3 if a likely bug is found
    #[arg(long, help_heading = "Output")]
    pub fail_on_findings: bool,
    #[command(flatten)]
    pub reporting: super::reporting::Reporting,

    /// What the suite should cover; repeatable [default: branch,exit,mutation]
    #[arg(
        long = "criterion",
        value_enum,
        value_name = "NAME",
        value_delimiter = ',',
        value_parser = super::choices::one_of::<Criterion>(),
        help_heading = "Search"
    )]
    pub criteria: Vec<Criterion>,
    /// Search time for each class, such as 500ms, 10s or 2m [default: 10s]
    #[arg(long, value_name = "TIME", value_parser = duration, help_heading = "Search")]
    budget: Option<Duration>,
    /// Time for the whole run, spread over the classes by their size
    #[arg(long, value_name = "TIME", value_parser = duration, conflicts_with_all = ["budget", "rounds"], help_heading = "Search")]
    pub total_budget: Option<Duration>,
    /// Rounds of counted work in place of time, for the same suite on every run
    #[arg(
        long,
        value_name = "N",
        conflicts_with = "budget",
        help_heading = "Search"
    )]
    rounds: Option<u64>,
    /// The seed of all random choices
    #[arg(long, value_name = "N", default_value_t = 0, help_heading = "Search")]
    pub seed: u64,
    /// The instructions that one path may run
    #[arg(long, value_name = "N", help_heading = "Search", default_value_t = NonZeroU64::new(sjvm::Limits::default().steps).unwrap_or(NonZeroU64::MIN))]
    max_steps: NonZeroU64,

    /// A static factory of your own, such as a.b.Fixtures#account, that tests may call; repeatable
    #[arg(long = "setup", value_name = "CLASS#METHOD", help_heading = "Search")]
    pub setups: Vec<String>,
    #[command(flatten)]
    pub steering: super::explain::Steering,

    #[command(flatten)]
    pub exhaustive: super::exhaustive::Exhaustive,

    /// Print what each layer of the solver settled, and its time
    #[arg(long, help_heading = "Measuring")]
    stats: bool,
    /// Write each distinct solver query into this folder, as SMT-LIB
    #[arg(long, value_name = "DIR", help_heading = "Measuring")]
    dump_queries: Option<PathBuf>,
    /// Switch a part of the search off; repeatable
    #[arg(
        long,
        value_enum,
        value_name = "PART",
        value_delimiter = ',',
        help_heading = "Measuring"
    )]
    without: Vec<Part>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Part {
    Solver,
    /// Includes influence, data-flow and partial-order
    Graphs,
    Depth,
    Breadth,
    /// Keep calls that influence no later one
    Influence,
    /// Keep candidates whose calls no choice of arguments can link
    DataFlow,
    /// Keep every order of calls that commute
    PartialOrder,
    /// Explore a common prefix once for each candidate
    Grouping,
    /// Go on with executed paths on which a call had no influence
    PathCriteria,
    /// Fork over the values of a symbolic array index instead
    HeapReasoning,
}

pub fn reductions(without: &[Part]) -> engine::search::candidates::Reductions {
    let has = |part| !without.contains(&part);
    engine::search::candidates::Reductions {
        generation: seqgen::Reductions {
            influence: has(Part::Graphs) && has(Part::Influence),
            data_flow: has(Part::Graphs) && has(Part::DataFlow),
            partial_order: has(Part::Graphs) && has(Part::PartialOrder),
            grouping: has(Part::Grouping),
        },
        path_criteria: has(Part::PathCriteria),
    }
}

pub fn duration(text: &str) -> Result<Duration, String> {
    let seconds = text
        .parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let parsed = seconds.or_else(|| humantime::parse_duration(text).ok());
    parsed
        .filter(|time| !time.is_zero())
        .ok_or_else(|| "expected a time above zero, such as 500ms, 10s or 2m".into())
}

pub fn max_calls(text: &str) -> Result<usize, String> {
    const MAX: usize = engine::search::candidates::MAX_STEPS - 1;
    let calls = text.parse().ok().filter(|&calls| calls <= MAX);
    calls.ok_or_else(|| format!("expected a number from 0 to {MAX}"))
}

fn jobs(text: &str) -> Result<NonZeroUsize, String> {
    const MAX: usize = 1024;
    text.parse()
        .ok()
        .filter(|jobs: &NonZeroUsize| jobs.get() <= MAX)
        .ok_or_else(|| format!("expected a number from 1 to {MAX}"))
}

impl Generate {
    /// Whether the search itself is of interest, and not only its suite.
    pub fn is_measuring(&self) -> bool {
        self.stats || self.dump_queries.is_some()
    }

    pub fn settings(&self) -> Settings {
        let has = |part| !self.without.contains(&part);
        let exhaustive = self.exhaustive.extent(!self.input.methods.is_empty());
        Settings {
            methods: self.input.methods.clone(),
            criteria: match self.criteria.is_empty() {
                true if exhaustive.is_some() => Criteria::NONE.with(Criterion::Branch),
                true => self.steering.default_criteria(),
                false => self.criteria.iter().copied().collect(),
            },
            guidance: self.steering.guidance(),
            setups: self.setups.clone(),
            budget: match (self.rounds, self.budget) {
                (Some(rounds), _) => Budget::Rounds(rounds),
                (None, Some(time)) => Budget::Time(time),
                (None, None) if exhaustive.is_some() => Budget::Rounds(u64::MAX),
                (None, None) => Budget::Time(DEFAULT_BUDGET),
            },
            exhaustive,
            framework: self.framework,
            wants_details: self.reporting.wants_details(),
            solver_stats: self.stats,
            machine: sjvm::Settings {
                limits: sjvm::Limits {
                    steps: self.max_steps.get(),
                    ..sjvm::Limits::default()
                },
                symbolic_index: if has(Part::HeapReasoning) {
                    sjvm::SymbolicIndex::Reason
                } else {
                    sjvm::SymbolicIndex::Simulate
                },
                ..sjvm::Settings::default()
            },
            search: engine::search::Options {
                seed: self.seed,
                solver: has(Part::Solver),
                graphs: has(Part::Graphs),
                depth: has(Part::Depth),
                breadth: has(Part::Breadth),
                reductions: reductions(&self.without),
                solver_config: solver::Config {
                    dump: self.dump_queries.clone(),
                    ..solver::Config::default()
                },
            },
        }
    }
}
