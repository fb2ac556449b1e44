//! The command `merge`, and the arguments that ask for a report.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, Subcommand};

use super::{Outcome, note, print};
use crate::report::sources::Sources;
use crate::report::{Report, files, merge, terminal};

#[derive(Subcommand)]
pub enum Command {
    /// Join the reports of shards into one
    Merge(Merge),
}

#[derive(Args)]
pub struct Merge {
    /// The output of `generate --json`, or a folder of `generate --report`
    #[arg(value_name = "REPORT", required = true)]
    reports: Vec<PathBuf>,
    /// Print one JSON object instead of a line for each class
    #[arg(long, help_heading = "Output")]
    json: bool,
    #[command(flatten)]
    reporting: Reporting,
}

impl Command {
    pub fn run(&self) -> Outcome {
        let Self::Merge(arguments) = self;
        arguments.reporting.check()?;
        let mut report = merge::merge(&arguments.reports)?;
        arguments.reporting.write(&mut report)?;
        if arguments.json {
            print(&serde_json::to_string_pretty(&report)?);
        } else {
            (report.classes.iter()).for_each(|class| print(&terminal::summary(class)));
        }
        Ok(ExitCode::SUCCESS)
    }
}

#[derive(Args, Clone, Debug)]
#[group(skip)]
pub struct Reporting {
    /// Write a report into this folder, as an HTML page, JSON and XML
    #[arg(long, value_name = "DIR", help_heading = "Output")]
    report: Option<PathBuf>,
    /// The source folders and jars that the report shows, separated as for `java -cp`
    #[arg(
        long,
        value_name = "PATH",
        requires = "report",
        help_heading = "Output"
    )]
    sources: Vec<OsString>,
}

impl Reporting {
    /// Whether each class's report should hold what only the files need.
    pub fn wants_details(&self) -> bool {
        self.report.is_some()
    }

    fn sources(&self) -> Result<Sources, String> {
        let paths = self.sources.iter().flat_map(std::env::split_paths);
        Sources::open(paths.filter(|it| !it.as_os_str().is_empty()))
    }

    /// Fails on what cannot be used, before any search starts.
    pub fn check(&self) -> Result<(), String> {
        self.sources()?;
        self.report.as_deref().map_or(Ok(()), files::check)
    }

    /// Writes the files, and takes out of the report what only they hold.
    pub fn write(&self, report: &mut Report) -> Result<(), String> {
        if let Some(folder) = &self.report {
            let missing = files::write(folder, report, &mut self.sources()?)?;
            note(&terminal::report_written(
                &folder.join(files::PAGE),
                &missing,
            ));
        }
        report.classes.iter_mut().for_each(|it| it.details = None);
        Ok(())
    }
}
