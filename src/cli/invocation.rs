//! Joins the command line with `suitesmith.toml`.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{CommandFactory, Parser};

use super::arguments::{Cli, Command};
use super::config::Config;
use super::console;
use super::flags::{self, Flags};

/// Where the flags of a run came from. Each layer beats those before it.
#[derive(Default)]
pub struct Layers {
    pub config: Config,
    pub command_line: Flags,
}

/// `None` after `--help` or `--version`. Exits, as clap does, on a command line that is wrong in itself.
pub fn parse(mut arguments: Vec<OsString>) -> Result<Option<(Command, Layers)>, String> {
    // The first reading forgives errors, since the file may hold what a flag requires.
    let mut cli = Cli::command().ignore_errors(true);
    let matches = cli.try_get_matches_from_mut(&arguments).unwrap_or_default();
    let mut layers = Layers::default();
    if let Some((name, matches)) = matches.subcommand()
        && let Some(command) = cli.find_subcommand(name)
        && let Ok(path) = matches.try_get_one::<PathBuf>("config")
        && command.get_arguments().any(|it| it.get_id() == "config")
    {
        layers.config = Config::load(path.map(PathBuf::as_path))?;
        layers.command_line = Flags::given(command, matches);
        let mut defaults = layers.config.flags.clone();
        defaults.retain(|flag| match name {
            "generate" => true,
            "check" => flags::is_input(flag) || flag == "out",
            _ => flags::is_input(flag),
        });
        defaults.yield_to(&layers.command_line);
        arguments.splice(2..2, defaults.arguments().cloned());
    }
    match Cli::try_parse_from(arguments) {
        Ok(cli) => Ok(Some((cli.command, layers))),
        Err(error) if error.use_stderr() => error.exit(),
        Err(help) => {
            console::printed(help.print());
            Ok(None)
        }
    }
}
