//! Arguments and exit codes.

mod arguments;
mod exhaustive;
mod explain;
mod inspect;
mod reporting;

use std::error::Error;
use std::io::Write;
use std::process::ExitCode;

use clap::Parser;

use crate::pipeline;
use crate::program::{ClassId, Jdk, Program};
use crate::project::{output, selection};
use crate::report::{Report, Status, terminal};
use crate::verify::Verifier;
use arguments::{Cli, Command, Generate, Input};

const SOME_CLASS_FAILED: u8 = 1;
const BAD_INPUT: u8 = 2;
const HAS_FINDINGS: u8 = 3;

/// Natives call back into Java, so a deep Java stack can be a deep Rust stack.
const STACK_BYTES: usize = 128 << 20;

type Outcome = Result<ExitCode, Box<dyn Error + Send + Sync>>;

/// Runs the `suitesmith` command on the arguments of this process.
pub fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Generate(arguments) => with_input(&arguments.input, |program, classes| {
            generate(&arguments, program, classes)
        }),
        Command::Sequences(arguments) => with_input(&arguments.input, |program, classes| {
            inspect::sequences(&arguments, program, classes)
        }),
        Command::Graph(arguments) => with_input(&arguments.input, |program, classes| {
            inspect::graph(&arguments, program, classes)
        }),
        Command::Explain(command) => command.run(),
        Command::Reporting(command) => command.run(),
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::from(BAD_INPUT)
    })
}

/// Loads the chosen classes, and runs a command on the worker threads.
fn with_input(
    input: &Input,
    command: impl FnOnce(&Program, &[ClassId]) -> Outcome + Send,
) -> Outcome {
    let threads = rayon::ThreadPoolBuilder::new().num_threads(input.jobs.map_or(0, usize::from));
    threads.stack_size(STACK_BYTES).build()?.install(|| {
        let program = Program::open(Jdk::locate(input.java_home.as_deref())?, &input.classpath())?;
        let choice = selection::Choice {
            classes: &input.classes,
            packages: &input.packages,
            excluded: &input.excluded,
        };
        let (mut classes, mut methods) = (Vec::new(), Vec::new());
        for chosen in choice.among(&[&program])? {
            match selection::load(&program, &chosen.name) {
                Ok(class) => {
                    methods.extend(selection::method_names(&program, class));
                    if input.shard.is_none_or(|shard| shard.holds(&chosen.name)) {
                        classes.push(class);
                    }
                }
                Err(error) if chosen.is_named => return Err(error.into()),
                Err(error) => eprintln!("warning: {error}"),
            }
        }
        selection::check_methods(&input.methods, &methods)?;
        command(&program, &classes)
    })
}

/// A reader that has gone away, such as `head`, is no reason to stop writing suites.
fn print(text: &str) {
    _ = writeln!(std::io::stdout(), "{text}");
}

fn generate(arguments: &Generate, program: &Program, classes: &[ClassId]) -> Outcome {
    arguments.exhaustive.check()?;
    let settings = arguments.settings();
    arguments
        .steering
        .check(program, classes, &settings.methods)?;
    crate::analysis::catalog::setups::find(program, &settings.setups)?;
    arguments.reporting.check()?;
    output::check_folder(&arguments.out)?;
    let mut verifier = Verifier::start(program.jdk().home(), &arguments.input.classpath())?;
    let mut report = Report::new(program.jdk().version(), arguments.seed);
    for &class in classes {
        let file = output::suite_path(&arguments.out, program, class);
        let class = output::write_generated(
            &file,
            arguments.force,
            program.class(class).java_name(),
            || pipeline::generate(program, class, &settings, &mut verifier),
        );
        match class.status {
            Status::Failed => eprintln!("{}", terminal::summary(&class)),
            _ if arguments.json => {}
            _ if arguments.criteria.is_empty() => print(&terminal::summary(&class)),
            _ => print(&(terminal::summary(&class) + &terminal::criteria(&class))),
        }
        eprint!("{}", terminal::notes(&class));
        report.classes.push(class);
    }
    arguments.reporting.write(&mut report)?;
    if arguments.json {
        print(&serde_json::to_string_pretty(&report)?);
    }
    let has_failed = report
        .classes
        .iter()
        .any(|class| class.status == Status::Failed);
    let has_findings = report.classes.iter().any(|it| !it.findings.is_empty());
    Ok(if has_findings && arguments.fail_on_findings {
        ExitCode::from(HAS_FINDINGS)
    } else if has_failed {
        ExitCode::from(SOME_CLASS_FAILED)
    } else {
        ExitCode::SUCCESS
    })
}
