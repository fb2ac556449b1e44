//! Arguments, the terminal, and exit codes.

mod arguments;
mod check;
mod console;
mod diff;
mod explain;
mod flags;
mod generate;
mod inspect;
mod install;
mod interrupt;
mod invocation;
mod lsp;
mod merge;
mod races;
mod screen;
mod terminal;

use std::process::ExitCode;

use clap::CommandFactory;
use host::scratch;
use program::{ClassId, Program};

use crate::session::settings::{Layers, Recipe};
use crate::session::{Cancel, Client, Error, Event, Session};
use arguments::Command;
use console::{note, print, print_json};
use screen::Screen;

const SOME_CLASS_FAILED: u8 = 1;
const OUT_OF_DATE: u8 = 1;
const DIFFERS: u8 = 1;
const NOT_READY: u8 = 1;
const NOT_SHUT_DOWN: u8 = 1;
const BAD_INPUT: u8 = 2;
const HAS_FINDINGS: u8 = 3;
const INTERRUPTED: u8 = 130;

/// All that is done with an error here is to print it.
type Fallible<T> = Result<T, Box<dyn std::error::Error>>;
type Outcome = Result<ExitCode, Error>;

/// Runs the `suitesmith` command on the arguments of this process.
pub fn main() -> ExitCode {
    let cancel = Cancel::default();
    interrupt::listen(cancel.clone());
    let outcome = run(&cancel);
    interrupt::stop_listening();
    match outcome.and_then(|code| console::failure().map_or(Ok(code), |it| Err(it.into()))) {
        _ if cancel.is_requested() => INTERRUPTED.into(),
        Ok(code) => code,
        Err(error) => {
            note(&format!("error: {error}"));
            BAD_INPUT.into()
        }
    }
}

fn run(cancel: &Cancel) -> Fallible<ExitCode> {
    let Some((command, layers)) = invocation::parse(std::env::args_os().collect())? else {
        return Ok(ExitCode::SUCCESS);
    };
    scratch::clear_abandoned();
    let screen = Screen::default();
    let on_event = &|event: Event| screen.show(event);
    let client = Client::new(cancel, on_event);
    let outcome = match command {
        Command::Generate => generate::run(&layers, client),
        Command::Check => check::run(&layers, client),
        Command::Diff(it) => it.run(&layers, client),
        Command::Races => races::run(&layers, client),
        Command::Sequences(it) => inspect(&layers, client, &it, inspect::Sequences::run),
        Command::Graph(it) => inspect(&layers, client, &it, inspect::Graph::run),
        Command::Paths(it) => inspect(&layers, client, &*it, explain::Paths::run),
        Command::Merge(it) => it.run(&layers),
        Command::Lsp(_) => return lsp::run(layers.overrides),
        Command::Install(it) => return it.run(Command::command()),
    };
    Ok(outcome?)
}

/// Runs a command that only looks at the chosen classes.
fn inspect<C: Sync>(
    layers: &Layers,
    client: Client,
    command: &C,
    run: fn(&C, &Program, &[ClassId], &Recipe) -> Outcome,
) -> Outcome {
    let settings = layers.settings()?;
    Session::open(&settings.input, client)?.inspect(&settings, client, |program, classes| {
        run(command, program, classes, &settings.recipe)
    })?
}
