//! The command `merge`.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;

use super::{Outcome, flags, print, terminal};
use crate::report::merge;
use crate::report::summary::summary;
use crate::session::settings::Layers;

#[derive(Args)]
#[command(args = ["json", "report", "sources"].map(flags::named))]
pub struct Merge {
    /// The output of `generate --json`, or a folder of `generate --report`
    #[arg(value_name = "REPORT", required = true)]
    reports: Vec<PathBuf>,
}

impl Merge {
    pub fn run(&self, layers: &Layers) -> Outcome {
        let output = layers.settings()?.output;
        output.reporting.check()?;
        let mut report = merge::merge(&self.reports)?;
        terminal::publish(&mut report, &output)?;
        if !output.json {
            (report.classes.iter()).for_each(|class| print(&summary(class)));
        }
        Ok(ExitCode::SUCCESS)
    }
}
