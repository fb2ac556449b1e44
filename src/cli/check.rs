//! The command `check`.

use std::process::ExitCode;

use clap::Args;

use super::{OUT_OF_DATE, Outcome, flags, note};
use crate::session::settings::{INPUT, Layers};
use crate::session::{Client, Session};

#[derive(Args)]
#[command(arg = flags::named("out").help_heading(INPUT))]
#[command(mut_arg(flags::named("method").get_id(), |flag| flag.hide(true)))]
pub struct Check {
    #[command(flatten)]
    input: flags::Input,
}

pub fn run(layers: &Layers, client: Client) -> Outcome {
    let settings = layers.settings()?;
    if !settings.recipe.methods.is_empty() {
        return Err("check takes no --method: each suite records its own".into());
    }
    let tally = Session::open(&settings.input, client)?.check(&settings, client)?;
    if tally.outdated == 0 {
        return Ok(ExitCode::SUCCESS);
    }
    note(&format!(
        "{} of {} out of date; `suitesmith generate` writes suites anew",
        tally.outdated, tally.checked
    ));
    Ok(OUT_OF_DATE.into())
}
