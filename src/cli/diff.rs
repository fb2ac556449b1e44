//! The command `diff`.

use std::ffi::OsString;
use std::process::ExitCode;

use clap::Args;

use super::{DIFFERS, Outcome, flags, print, print_json};
use crate::diff::report::Verdict;
use crate::diff::wording;
use crate::session::settings::Layers;
use crate::session::{Baseline, Client, Event, Session};

#[derive(Args)]
#[command(
    args = flags::input().chain(flags::FOR_DIFF.map(flags::named)).chain([
        flags::named("out").help("Write each difference into this root of test sources, as a test that only the old version passes"),
        flags::named("json").help("Print one JSON object").conflicts_with("markdown"),
    ]),
    after_help = "Exit codes: 0 nothing differs, 1 something does, 2 the input cannot be used."
)]
pub struct Diff {
    /// The git revision of the old version, which is built apart
    #[arg(required_unless_present = "old", conflicts_with = "old")]
    revision: Option<String>,
    /// The whole class path of the old version, written as for --classpath
    #[arg(long, value_name = "PATH", help_heading = "Input")]
    old: Vec<OsString>,
    /// Print a comment for a pull request
    #[arg(long, help_heading = "Output")]
    markdown: bool,
}

impl Diff {
    pub fn run(self, layers: &Layers, client: Client) -> Outcome {
        let settings = layers.settings()?;
        let baseline = self
            .revision
            .map_or(Baseline::Classpath(self.old), Baseline::Revision);
        baseline.check(&settings.input)?;
        let is_plain = !(self.markdown || settings.output.json);
        let on_event = &|event: Event| {
            (client.on_event)(event);
            if let Event::Compared(class) = event
                && is_plain
            {
                print(&wording::class_for_terminal(class));
            }
        };
        let mut session = Session::open(&settings.input, client)?;
        let report = session.diff(&baseline, &settings, Client { on_event, ..client })?;
        match () {
            () if is_plain => print(&wording::ending_for_terminal(&report)),
            () if self.markdown => print(wording::markdown(&report).trim_end()),
            () => print_json(&report),
        }
        Ok(match report.count(Verdict::Differs) {
            0 => ExitCode::SUCCESS,
            _ => DIFFERS.into(),
        })
    }
}
