//! The command `check`.

use std::process::ExitCode;

use super::{OUT_OF_DATE, Outcome, note};
use crate::session::settings::Layers;
use crate::session::{Client, Error, Session};

pub fn run(layers: &Layers, client: Client) -> Outcome {
    let settings = layers.settings()?;
    if !settings.recipe.methods.is_empty() {
        return Err(Error::MethodInCheck);
    }
    let tally = Session::open(&settings.input, client)?.check(&settings, client)?;
    if tally.outdated == 0 {
        return Ok(ExitCode::SUCCESS);
    }
    note(&format!(
        "{} of {} out of date; `suitesmith generate` updates suites",
        tally.outdated, tally.checked
    ));
    Ok(OUT_OF_DATE.into())
}
