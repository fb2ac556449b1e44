//! The command `paths`, and the arguments that steer `generate`.

use clap::{Args, Subcommand};

use super::Outcome;
use crate::explain::Guidance;
use crate::program::{ClassId, Program};

#[derive(Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(&self) -> Outcome {
        match *self {}
    }
}

#[derive(Args, Clone, Debug)]
#[group(skip)]
pub struct Steering {}

impl Steering {
    pub fn guidance(&self) -> Guidance {
        Guidance {}
    }

    /// Fails on what cannot be used, before any search starts.
    pub fn check(&self, _: &Program, _: &[ClassId], _methods: &[String]) -> Result<(), String> {
        Ok(())
    }
}
