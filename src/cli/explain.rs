//! The command `paths`.

use std::process::ExitCode;

use clap::Args;
use clap::builder::RangedU64ValueParser;
use program::{ClassId, Program};

use super::{Outcome, flags, print, print_json};
use crate::explain::{self, Bounds, Request};
use crate::session::settings::Recipe;
use crate::session::settings::values::duration;

#[derive(Args)]
pub struct Paths {
    #[command(flatten)]
    input: flags::Input,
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
    #[arg(long, value_name = "N", default_value_t = Request::default().bounds.paths, value_parser = up_to(1_000_000), help_heading = "Bounds")]
    max_paths: usize,
    /// The length of strings and arrays that are inputs
    #[arg(long, value_name = "N", default_value_t = Request::default().bounds.length, value_parser = up_to(128), help_heading = "Bounds")]
    max_length: usize,
    /// The objects that the inputs of one path may lead to
    #[arg(long, value_name = "N", default_value_t = Request::default().bounds.objects, value_parser = up_to(64), help_heading = "Bounds")]
    max_objects: usize,
    /// The instructions that one path may run
    #[arg(long, value_name = "N", default_value_t = Request::default().max_steps, value_parser = clap::value_parser!(u64).range(1..), help_heading = "Bounds")]
    max_steps: u64,
    /// The calls of a --from run to explore
    #[arg(long, value_name = "N", default_value_t = Request::default().max_states, value_parser = up_to(1_000_000), help_heading = "Bounds")]
    max_states: usize,
    /// Time for all the methods together, such as 500ms, 10s or 2m [default: no limit]
    #[arg(long, value_name = "TIME", value_parser = duration, help_heading = "Bounds")]
    budget: Option<std::time::Duration>,
}

fn up_to(most: u64) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=most)
}

impl Paths {
    pub fn run(&self, program: &Program, classes: &[ClassId], recipe: &Recipe) -> Outcome {
        let request = Request {
            guidance: recipe.guidance.clone(),
            fixed: self.fix.clone(),
            symbolic: self.symbolic.clone(),
            setups: self.setup.clone(),
            from: self.from.clone(),
            bounds: Bounds {
                paths: self.max_paths,
                length: self.max_length,
                objects: self.max_objects,
                work: Request::work_for(self.max_paths),
            },
            max_steps: self.max_steps,
            max_states: self.max_states,
            budget: self.budget,
        };
        let methods = explain::chosen_methods(program, classes, &recipe.methods);
        let explanation = explain::explain(program, &methods, &request)?;
        match self.json {
            true => print_json(&explanation.document()),
            false => print(&explanation.to_string()),
        }
        Ok(ExitCode::SUCCESS)
    }
}

#[derive(Args)]
#[group(skip)]
#[command(args = ["assume", "ignore-annotations"].map(flags::named))]
struct Preconditions {}
