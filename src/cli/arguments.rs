//! The commands.

use clap::{Parser, Subcommand};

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
    Generate(super::generate::Generate),
    /// Generate each suite again as its header records, and show what differs
    #[command(
        after_help = "Exit codes: 0 all suites are up to date, 1 some suite is not, 2 the input cannot be used."
    )]
    Check(super::check::Check),
    /// List the candidate sequences for each method, and what each reduction removed
    Sequences(super::inspect::Sequences),
    /// Write the define-use, store-load and return-argument graphs
    Graph(super::inspect::Graph),
    /// Print each path of a method: its condition, result, changed fields and an example
    Paths(Box<super::explain::Paths>),
    /// Join the reports of shards into one
    Merge(super::merge::Merge),
    #[command(flatten)]
    Install(super::install::Command),
}
