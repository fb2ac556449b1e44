//! The command `paths`, and the arguments that steer `generate`.

use std::process::ExitCode;

use clap::builder::RangedU64ValueParser;
use clap::{Args, Subcommand};
use engine::goals::Criteria;
use engine::harness::steering::Guidance;
use program::{ClassId, Program};
use sjvm::Limits;

use super::arguments::Input;
use super::{Outcome, print, with_input};
use crate::explain::{self, Bounds, Request, feasibility};

/// What the solver may spend on each path that is allowed: about a quarter of a second.
const WORK_PER_PATH: u64 = 50_000_000;

#[derive(Subcommand)]
pub enum Command {
    /// Print each path of a method: its condition, result, changed fields and an example
    Paths(Paths),
}

#[derive(Args)]
pub struct Paths {
    #[command(flatten)]
    input: Input,
    /// Print one JSON object instead of text
    #[arg(long, help_heading = "Output")]
    json: bool,

    #[command(flatten)]
    preconditions: Preconditions,
    /// Give a parameter or a field one value, such as limit=10; repeatable
    #[arg(long, value_name = "NAME=VALUE", help_heading = "State")]
    fix: Vec<String>,
    /// Leave a field open that would keep its value, such as account.balance; repeatable
    #[arg(long, value_name = "FIELD", help_heading = "State")]
    symbolic: Vec<String>,
    /// A static factory whose result is the receiver, or else an argument; repeatable
    #[arg(long, value_name = "CLASS#METHOD", help_heading = "State")]
    setup: Vec<String>,
    /// A main or a test to run, and to explore from at each call of the method
    #[arg(
        long,
        value_name = "CLASS#METHOD",
        conflicts_with = "setup",
        help_heading = "State"
    )]
    from: Option<String>,

    /// The paths to explore for each method and state
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = up_to(1_000_000), help_heading = "Bounds")]
    max_paths: usize,
    /// The length of strings and arrays that are inputs
    #[arg(long, value_name = "N", default_value_t = 16, value_parser = up_to(128), help_heading = "Bounds")]
    max_length: usize,
    /// The instructions that one path may run
    #[arg(long, value_name = "N", default_value_t = Limits::default().steps, value_parser = clap::value_parser!(u64).range(1..), help_heading = "Bounds")]
    max_steps: u64,
    /// The calls of a --from run to explore
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = up_to(1_000_000), help_heading = "Bounds")]
    max_states: usize,
    /// Time for all the methods together, such as 500ms, 10s or 2m [default: no limit]
    #[arg(long, value_name = "TIME", value_parser = super::arguments::duration, help_heading = "Bounds")]
    budget: Option<std::time::Duration>,
}

fn up_to(most: u64) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=most)
}

impl Command {
    pub fn run(&self) -> Outcome {
        let Self::Paths(paths) = self;
        with_input(&paths.input, |program, classes| {
            let methods = explain::chosen_methods(program, classes, &paths.input.methods);
            let explanation = explain::explain(program, &methods, &paths.request())?;
            print(&if paths.json {
                explanation.json()?
            } else {
                explanation.to_string()
            });
            Ok(ExitCode::SUCCESS)
        })
    }
}

impl Paths {
    fn request(&self) -> Request {
        Request {
            guidance: self.preconditions.guidance(),
            fixed: self.fix.clone(),
            symbolic: self.symbolic.clone(),
            setups: self.setup.clone(),
            from: self.from.clone(),
            bounds: Bounds {
                paths: self.max_paths,
                length: self.max_length,
                work: WORK_PER_PATH * (self.max_paths as u64).max(100),
            },
            max_steps: self.max_steps,
            max_states: self.max_states,
            budget: self.budget,
        }
    }
}

#[derive(Args, Clone, Debug)]
#[group(skip)]
struct Preconditions {
    /// A Java condition on parameters and fields that every call meets; repeatable
    #[arg(
        long,
        value_name = "CONDITION",
        allow_hyphen_values = true,
        help_heading = "Steering"
    )]
    assume: Vec<String>,
    /// Also make calls that break @NotNull, @Min, @Size and their kin
    #[arg(long, help_heading = "Steering")]
    ignore_annotations: bool,
}

impl Preconditions {
    fn guidance(&self) -> Guidance {
        Guidance {
            assumptions: self.assume.clone(),
            goals: Vec::new(),
            ignores_annotations: self.ignore_annotations,
        }
    }
}

#[derive(Args, Clone, Debug)]
#[group(skip)]
pub struct Steering {
    #[command(flatten)]
    preconditions: Preconditions,
    /// A line such as Account.java:42, or a condition such as "result < 0", to write a test for; repeatable
    #[arg(
        long,
        value_name = "GOAL",
        allow_hyphen_values = true,
        help_heading = "Steering"
    )]
    cover: Vec<String>,
}

impl Steering {
    pub fn guidance(&self) -> Guidance {
        Guidance {
            goals: self.cover.clone(),
            ..self.preconditions.guidance()
        }
    }

    /// The criteria where the user names none. Goals of their own take the place of the usual ones.
    pub fn default_criteria(&self) -> Criteria {
        if self.cover.is_empty() {
            Criteria::default()
        } else {
            Criteria::NONE
        }
    }

    /// Fails on what cannot be used, before any search starts.
    pub fn check(
        &self,
        program: &Program,
        classes: &[ClassId],
        methods: &[String],
    ) -> Result<(), String> {
        feasibility::check(program, classes, methods, &self.guidance())
    }
}
