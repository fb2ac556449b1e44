//! The command `lsp`.

use std::process::ExitCode;

use clap::Args;

use super::{Fallible, NOT_SHUT_DOWN, flags};
use crate::session::settings::Layer;

#[derive(Args)]
#[command(args = ["java-home", "jobs"].map(flags::named))]
pub struct Lsp {
    /// Changes nothing; some editors pass it
    #[arg(long)]
    stdio: bool,
}

pub fn run(flags: Layer) -> Fallible<ExitCode> {
    Ok(match crate::lsp::serve(flags.with_absolute_paths()?) {
        true => ExitCode::SUCCESS,
        false => NOT_SHUT_DOWN.into(),
    })
}
