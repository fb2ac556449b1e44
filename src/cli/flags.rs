//! The flags of `generate` as data, so that they can be layered, stored and parsed again.
//!
//! Everything here is read from clap's definition: a new flag needs no change.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::sync::LazyLock;

use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Args, Command, CommandFactory, FromArgMatches};

use super::arguments::{Cli, Generate, Input};
use super::reporting::Reporting;

/// Besides those of `Input` and `Reporting`, the flags that cannot differ between classes.
const FOR_THE_RUN: [&str; 5] = ["out", "force", "json", "fail-on-findings", "total-budget"];
/// The flags for a class that leave its suite as it is, once the rounds are known.
const NOT_RECORDED: [&str; 4] = ["budget", "rounds", "stats", "dump-queries"];
/// A higher layer that has one of these replaces both.
const CHOOSERS: [&str; 2] = ["class", "package"];

static GENERATE: LazyLock<Command> = LazyLock::new(|| {
    let mut cli = Cli::command();
    cli.build();
    let generate = cli.find_subcommand("generate").cloned();
    generate
        .expect("generate is a command")
        .no_binary_name(true)
});

/// The arguments that each flag adds to a command line, by its name. A switch that is off adds none.
#[derive(Clone, Debug, Default)]
pub struct Flags(BTreeMap<String, Vec<OsString>>);

pub fn all() -> impl Iterator<Item = (&'static str, &'static Arg)> {
    let named = (GENERATE.get_arguments()).filter_map(|flag| Some((flag.get_long()?, flag)));
    named.filter(|(name, _)| *name != "help")
}

pub fn find(name: &str) -> Option<&'static Arg> {
    all().find(|(it, _)| *it == name).map(|(_, flag)| flag)
}

fn belongs_to<Group: Args>(name: &str) -> bool {
    let group = Group::augment_args(Command::new("group"));
    group.get_arguments().any(|it| it.get_long() == Some(name))
}

/// Whether it says where the classes are, or which of them to take.
pub fn is_input(name: &str) -> bool {
    name != "method" && belongs_to::<Input>(name)
}

pub fn is_for_a_class(name: &str) -> bool {
    !(is_input(name) || belongs_to::<Reporting>(name) || FOR_THE_RUN.contains(&name))
}

fn is_recorded(name: &str) -> bool {
    is_for_a_class(name) && !NOT_RECORDED.contains(&name)
}

fn replaces(higher: &str, lower: &str) -> bool {
    let conflicts = |a, b| {
        let others = find(a).map(|flag| GENERATE.get_arg_conflicts_with(flag));
        others.is_some_and(|others| others.iter().any(|it| it.get_long() == Some(b)))
    };
    higher == lower
        || conflicts(higher, lower)
        || conflicts(lower, higher)
        || (CHOOSERS.contains(&higher) && CHOOSERS.contains(&lower))
}

/// Clap's message on one line, without its advice on usage.
pub fn describe(error: &clap::Error) -> String {
    let text = error.to_string();
    let message = text.split("\n\n").next().unwrap_or_default();
    let words: Vec<_> = message.split_whitespace().skip(1).collect();
    words.join(" ")
}

fn argument(name: &str, value: &OsStr) -> OsString {
    [OsStr::new(&format!("--{name}")), value].join(OsStr::new("="))
}

impl Flags {
    /// Those that were written out in a parsed command line.
    pub fn given(command: &Command, matches: &ArgMatches) -> Self {
        let mut flags = Self::default();
        for flag in command.get_arguments() {
            let id = flag.get_id().as_str();
            if let Some(name) = flag.get_long()
                && matches.value_source(id) == Some(ValueSource::CommandLine)
            {
                match flag.get_action().takes_values() {
                    true => flags.set(name, matches.get_raw(id).into_iter().flatten()),
                    false => flags.switch(name, true),
                }
            }
        }
        flags
    }

    pub fn from_arguments(arguments: impl IntoIterator<Item = OsString>) -> Result<Self, String> {
        let matches = GENERATE.clone().try_get_matches_from(arguments);
        Ok(Self::given(
            &GENERATE,
            &matches.map_err(|it| describe(&it))?,
        ))
    }

    /// Takes only what shapes a suite, so that a header cannot make a run write elsewhere.
    pub fn from_record(recorded: &[String]) -> Result<Self, String> {
        let flags = Self::from_arguments(recorded.iter().map(OsString::from))?;
        match flags.0.keys().find(|name| !is_recorded(name)) {
            Some(name) => Err(format!("--{name} has no place there")),
            None => Ok(flags),
        }
    }

    pub fn set(&mut self, name: &str, values: impl IntoIterator<Item = impl AsRef<OsStr>>) {
        let arguments = values.into_iter().map(|it| argument(name, it.as_ref()));
        self.0.insert(name.into(), arguments.collect());
    }

    pub fn switch(&mut self, name: &str, is_on: bool) {
        let arguments = is_on.then(|| format!("--{name}").into());
        self.0.insert(name.into(), arguments.into_iter().collect());
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub fn retain(&mut self, keeps: impl Fn(&str) -> bool) {
        self.0.retain(|name, _| keeps(name));
    }

    /// Drops what a higher layer replaces or contradicts.
    pub fn yield_to(&mut self, higher: &Self) {
        self.retain(|lower| !higher.names().any(|higher| replaces(higher, lower)));
    }

    pub fn under(mut self, higher: &Self) -> Self {
        self.yield_to(higher);
        self.0.extend(higher.0.clone());
        self
    }

    pub fn arguments(&self) -> impl Iterator<Item = &OsString> {
        self.0.values().flatten()
    }

    pub fn matches(&self) -> Result<ArgMatches, clap::Error> {
        GENERATE.clone().try_get_matches_from(self.arguments())
    }

    /// The arguments, and the flags that a suite's header records for them.
    pub fn parse(&self) -> Result<(Generate, Vec<String>), String> {
        let matches = self.matches().map_err(|error| describe(&error))?;
        let generate = Generate::from_arg_matches(&matches).map_err(|error| describe(&error))?;
        let mut flags = Self::given(&GENERATE, &matches);
        // The same settings give the same header, whether or not a default was spelled out.
        flags.0.retain(|name, arguments| {
            let defaults = find(name).map_or(&[][..], Arg::get_default_values);
            is_recorded(name)
                && !(defaults.iter().map(|it| argument(name, it))).eq(arguments.clone())
        });
        flags.set("seed", [generate.seed.to_string()]);
        let recorded = flags.arguments().map(|it| it.to_string_lossy().into());
        Ok((generate, recorded.collect()))
    }
}
