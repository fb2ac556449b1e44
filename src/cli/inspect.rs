//! The commands that show what the analysis found: `sequences` and `graph`.

use std::process::ExitCode;

use clap::{Args, ValueEnum};
use engine::catalog::Catalog;
use program::{ClassId, Program};

use super::arguments::{Input, Part, max_calls, reductions};
use super::{Outcome, print};
use crate::report::candidates::{ClassGraphs, Listing};
use crate::session::pipeline::candidates::{self, Request};

#[derive(Args)]
pub struct Sequences {
    #[command(flatten)]
    pub input: Input,
    /// The calls in a sequence, besides the one that makes the receiver
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = max_calls, help_heading = "Search")]
    max_calls: usize,
    /// Switch a reduction off: influence, data-flow, partial-order, grouping, or graphs for the
    /// first three; repeatable
    #[arg(
        long,
        value_enum,
        value_name = "PART",
        value_delimiter = ',',
        hide_possible_values = true,
        help_heading = "Search"
    )]
    without: Vec<Part>,
    /// The most candidates to list for each method
    #[arg(long, value_name = "N", default_value_t = 200, help_heading = "Output")]
    limit: usize,
    /// Print one JSON object instead of text
    #[arg(long, help_heading = "Output")]
    json: bool,
}

#[derive(Args)]
pub struct Graph {
    #[command(flatten)]
    pub input: Input,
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

pub fn sequences(arguments: &Sequences, program: &Program, classes: &[ClassId]) -> Outcome {
    let request = Request {
        methods: arguments.input.methods.clone(),
        max_calls: arguments.max_calls,
        limit: arguments.limit,
        reductions: reductions(&arguments.without).generation,
    };
    let lists = (classes.iter()).map(|&class| candidates::list(program, class, &request));
    if arguments.json {
        print(&serde_json::to_string_pretty(&Listing::new(
            lists.collect(),
        ))?);
    } else {
        lists.for_each(|list| print(list.to_string().trim_end()));
    }
    Ok(ExitCode::SUCCESS)
}

pub fn graph(arguments: &Graph, program: &Program, classes: &[ClassId]) -> Outcome {
    let catalogs: Vec<Catalog> = (classes.iter())
        .map(|&class| Catalog::build(program, class, &arguments.input.methods))
        .collect();
    let all = catalogs.iter().map(|catalog| ClassGraphs {
        class: program.class(catalog.subject).java_name(),
        graphs: catalog.graphs.export(),
    });
    if arguments.json || arguments.format == Format::Json {
        print(&serde_json::to_string_pretty(&Listing::new(all.collect()))?);
    } else {
        all.for_each(|class| print(class.graphs.to_dot().trim_end()));
    }
    Ok(ExitCode::SUCCESS)
}
