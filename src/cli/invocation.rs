//! Joins the command line with `suitesmith.toml`.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{CommandFactory, Parser};

use super::arguments::Command;
use super::{console, flags};
use crate::session::settings::{Config, ConfigError, Layers, Scope};

/// `None` after `--help` or `--version`. Exits, as clap does, on a command line that is wrong in itself.
pub fn parse(mut arguments: Vec<OsString>) -> Result<Option<(Command, Layers)>, ConfigError> {
    // The first reading forgives errors, since the file may hold what a flag requires.
    let mut cli = Command::command().ignore_errors(true);
    let matches = cli.try_get_matches_from_mut(&arguments).unwrap_or_default();
    let (mut layers, config) = (Layers::default(), flags::named("config"));
    if let Some((name, matches)) = matches.subcommand()
        && let Some(command) = cli.find_subcommand(name)
    {
        layers.overrides = flags::given(matches);
        if command.get_arguments().any(|it| *it == config) {
            let path = matches.get_one::<PathBuf>(config.get_id().as_str());
            layers.config = Config::load(path.map(PathBuf::as_path))?;
        }
        layers.config.flags.retain(|flag| match name {
            "generate" => true,
            "check" => flag.scope == Scope::Input || flags::FOR_CHECK.contains(&flag.name()),
            "diff" | "races" => {
                flag.scope == Scope::Input || flags::FOR_DIFF.contains(&flag.name())
            }
            _ => flag.scope == Scope::Input,
        });
        let mut defaults = layers.config.flags.clone();
        defaults.yield_to(&layers.overrides);
        arguments.splice(2..2, defaults.arguments());
    }
    match Command::try_parse_from(arguments) {
        Ok(command) => Ok(Some((command, layers))),
        Err(error) if error.use_stderr() => error.exit(),
        Err(help) => {
            console::printed(help.print());
            Ok(None)
        }
    }
}
