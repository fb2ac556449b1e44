//! The command `merge`, and the arguments that ask `generate` for reports.

use clap::{Args, Subcommand};

use super::Outcome;
use crate::report::Report;

#[derive(Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(&self) -> Outcome {
        match *self {}
    }
}

#[derive(Args, Clone, Debug)]
#[group(skip)]
pub struct Reporting {}

impl Reporting {
    /// Whether each class's report should hold what only the pages need.
    pub fn wants_details(&self) -> bool {
        false
    }

    /// Fails on what cannot be used, before any search starts.
    pub fn check(&self) -> Result<(), String> {
        Ok(())
    }

    pub fn write(&self, _: &mut Report) -> Result<(), String> {
        Ok(())
    }
}
