//! The commands that show what the analysis found: `sequences` and `graph`.

use std::process::ExitCode;

use clap::{Args, ValueEnum};
use engine::catalog::Catalog;
use program::{ClassId, Program};

use super::{Outcome, flags, print, print_json};
use crate::report::candidates::{ClassGraphs, listing};
use crate::session::candidates;
use crate::session::settings::Recipe;
use crate::session::settings::values::max_calls;

#[derive(Args)]
pub struct Sequences {
    #[command(flatten)]
    input: flags::Input,
    /// The calls in a sequence, besides the one that makes the receiver
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = max_calls, help_heading = "Search")]
    max_calls: usize,
    #[command(flatten)]
    without: Without,
    /// The most candidates to list for each method
    #[arg(long, value_name = "N", default_value_t = 200, help_heading = "Output")]
    limit: usize,
    /// Print one JSON object instead of text
    #[arg(long, help_heading = "Output")]
    json: bool,
}

#[derive(Args)]
#[group(skip)]
#[command(arg = flags::named("without").help_heading("Search").hide_possible_values(true).help(
    "Switch a reduction off: influence, data-flow, partial-order, grouping, or graphs for the first three; repeatable"
))]
struct Without {}

#[derive(Args)]
pub struct Graph {
    #[command(flatten)]
    input: flags::Input,
    /// How to write the graphs
    #[arg(long, value_enum, default_value_t, help_heading = "Output")]
    format: Format,
    /// The same as --format json
    #[arg(long, conflicts_with = "format", help_heading = "Output")]
    json: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
enum Format {
    #[default]
    Dot,
    Json,
}

impl Sequences {
    pub fn run(&self, program: &Program, classes: &[ClassId], recipe: &Recipe) -> Outcome {
        let list = |&class| candidates::list(program, class, recipe, self.max_calls, self.limit);
        let lists = classes.iter().map(list);
        if self.json {
            print_json(&listing(lists));
        } else {
            lists.for_each(|list| print(list.to_string().trim_end()));
        }
        Ok(ExitCode::SUCCESS)
    }
}

impl Graph {
    pub fn run(&self, program: &Program, classes: &[ClassId], recipe: &Recipe) -> Outcome {
        let catalogs: Vec<Catalog> = (classes.iter())
            .map(|&class| Catalog::build(program, class, &recipe.methods))
            .collect();
        let all = catalogs.iter().map(|catalog| ClassGraphs {
            class: program.class(catalog.subject).java_name(),
            graphs: catalog.graphs.export(),
        });
        if self.json || self.format == Format::Json {
            print_json(&listing(all));
        } else {
            all.for_each(|class| print(class.graphs.to_dot().trim_end()));
        }
        Ok(ExitCode::SUCCESS)
    }
}
