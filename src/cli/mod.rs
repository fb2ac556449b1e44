//! Arguments, the order of a command's steps, and exit codes.

mod arguments;
mod check;
mod choices;
mod config;
mod console;
mod exhaustive;
mod explain;
pub mod flags;
mod generate;
mod inspect;
mod install;
mod interrupt;
mod invocation;
mod plan;
pub mod recipe;
mod reporting;
mod rerun;
mod timetable;
pub mod workspace;

use std::process::ExitCode;

use host::scratch;
use program::{ClassId, Program};

use crate::project::selection;
use arguments::{Command, Input};
use console::{note, print};
use workspace::{Fallible, Workspace};

const SOME_CLASS_FAILED: u8 = 1;
const OUT_OF_DATE: u8 = 1;
const NOT_READY: u8 = 1;
const BAD_INPUT: u8 = 2;
const HAS_FINDINGS: u8 = 3;
const INTERRUPTED: u8 = 130;

/// Natives call back into Java, so a deep Java stack can be a deep Rust stack.
const STACK_BYTES: usize = 128 << 20;

type Outcome = Fallible<ExitCode>;

/// Runs the `suitesmith` command on the arguments of this process.
pub fn main() -> ExitCode {
    interrupt::listen();
    let outcome = run().and_then(|code| console::failure().map_or(Ok(code), |it| Err(it.into())));
    interrupt::stop_listening();
    outcome.unwrap_or_else(|error| {
        note(&format!("error: {error}"));
        ExitCode::from(BAD_INPUT)
    })
}

fn run() -> Outcome {
    let Some((command, layers)) = invocation::parse(std::env::args_os().collect())? else {
        return Ok(ExitCode::SUCCESS);
    };
    scratch::clear_abandoned();
    match command {
        Command::Generate(arguments) => {
            on_workers(&arguments.input, || generate::run(&arguments, &layers))
        }
        Command::Check(arguments) => on_workers(&arguments.input, || check::run(&arguments)),
        Command::Sequences(arguments) => with_input(&arguments.input, |program, classes| {
            inspect::sequences(&arguments, program, classes)
        }),
        Command::Graph(arguments) => with_input(&arguments.input, |program, classes| {
            inspect::graph(&arguments, program, classes)
        }),
        Command::Explain(command) => command.run(),
        Command::Reporting(command) => command.run(),
        Command::Install(command) => command.run(),
    }
}

pub fn on_workers<T: Send>(
    input: &Input,
    work: impl FnOnce() -> Fallible<T> + Send,
) -> Fallible<T> {
    let threads = rayon::ThreadPoolBuilder::new().num_threads(input.jobs.map_or(0, usize::from));
    threads.stack_size(STACK_BYTES).build()?.install(work)
}

/// Loads the chosen classes, and runs a command on the worker threads.
fn with_input(
    input: &Input,
    command: impl FnOnce(&Program, &[ClassId]) -> Outcome + Send,
) -> Outcome {
    on_workers(input, || {
        let (share, workspace) = (input.share()?, Workspace::open(input)?);
        let chosen = workspace.choose(input)?;
        let program = workspace.program(chosen.iter().map(|it| it.module))?;
        let (mut classes, mut methods) = (Vec::new(), Vec::new());
        for chosen in chosen {
            match selection::load(&program, &chosen.name) {
                Ok(class) => {
                    methods.extend(selection::method_names(&program, class));
                    classes.extend(share.holds(&chosen.name).then_some(class));
                }
                Err(error) if chosen.is_named => return Err(error.into()),
                Err(error) => note(&format!("warning: {error}")),
            }
        }
        selection::check_methods(&input.methods, &methods)?;
        command(&program, &classes)
    })
}
