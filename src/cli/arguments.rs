//! The commands.

use clap::Parser;

use super::flags;
use crate::session::settings::{FLAGS, INPUT};

/// Reads compiled Java classes and writes JUnit suites for them.
#[derive(Parser)]
#[command(name = "suitesmith", version)]
pub enum Command {
    /// Write a JUnit suite for each class
    #[command(
        args = FLAGS.iter().map(flags::argument),
        after_help = "Exit codes: 0 suites written, 1 some class got none, 2 the input cannot be used, 3 findings with --fail-on-findings."
    )]
    Generate,
    /// Show what `generate` would change in each suite, and why
    #[command(
        args = flags::input().chain(flags::FOR_CHECK.map(|it| flags::named(it).help_heading(INPUT))),
        mut_arg(flags::named("method").get_id(), |flag| flag.hide(true)),
        after_help = "Exit codes: 0 all suites are up to date, 1 some suite is not, 2 the input cannot be used."
    )]
    Check,
    /// Show on which calls two versions behave differently, or prove that they do not
    Diff(super::diff::Diff),
    /// Find calls that do on several threads what no sequential order of them does
    #[command(
        args = flags::input().chain(flags::FOR_DIFF.map(flags::named)).chain(flags::FOR_RACES.map(flags::named)).chain([
            flags::named("out").help("Write a test for each finding into this root of test sources"),
        ]),
        mut_arg(flags::named("method").get_id(), |flag| flag.help("Have the threads call only the methods of this name; repeatable")),
        after_help = "Exit codes: 0 all classes were searched, 1 some class could not be, 2 the input cannot be used, 3 findings with --fail-on-findings."
    )]
    Races,
    /// List the candidate sequences for each method, and what each reduction removed
    Sequences(super::inspect::Sequences),
    /// Write the define-use, store-load and return-argument graphs
    Graph(super::inspect::Graph),
    /// Print each path of a method: its condition, result, changed fields and an example
    Paths(Box<super::explain::Paths>),
    /// Join the reports of shards into one
    Merge(super::merge::Merge),
    /// Serve an editor by the Language Server Protocol, on stdin and stdout
    Lsp(super::lsp::Lsp),
    #[command(flatten)]
    Install(super::install::Command),
}
