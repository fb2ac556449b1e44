//! Offers the session's flags as arguments. Their values come back as a layer, not in a command's fields.

use clap::builder::{PossibleValue, PossibleValuesParser};
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Args, value_parser};

use crate::session::settings::{self, FLAGS, Flag, INPUT, Kind, Layer};

/// What `check` takes besides the flags that find and choose classes.
pub const FOR_CHECK: [&str; 3] = ["out", "tests", "jacoco"];

/// The same for `diff`, besides those for its output.
pub const FOR_DIFF: [&str; 9] = [
    "framework",
    "mocks",
    "budget",
    "rounds",
    "seed",
    "max-steps",
    "setup",
    "assume",
    "ignore-annotations",
];

/// What `races` takes besides those, and `--out`.
pub const FOR_RACES: [&str; 4] = ["total-budget", "json", "report", "fail-on-findings"];

#[derive(Args)]
#[group(skip)]
#[command(args = input())]
pub struct Input {}

pub fn input() -> impl Iterator<Item = Arg> {
    FLAGS.iter().filter(|it| it.heading == INPUT).map(argument)
}

fn flag(name: &str) -> &'static Flag {
    settings::find(name).expect("the table has it")
}

pub fn named(name: &str) -> Arg {
    argument(flag(name))
}

/// Its id is its usage, which no argument of a command's own has.
pub fn argument(of: &'static Flag) -> Arg {
    let id = |name: &&str| flag(name).usage;
    let argument = (Arg::new(of.usage).long(of.name()))
        .help(of.help)
        .help_heading(of.heading)
        .conflicts_with_all(of.conflicts.iter().map(id))
        .requires_all(of.requires.iter().map(id));
    let checked = |text: &str| of.check(text.as_ref());
    let argument = match &of.kind {
        Kind::Switch => return argument.action(ArgAction::SetTrue),
        Kind::Text => argument.value_parser(checked),
        Kind::Expression => argument.value_parser(checked).allow_hyphen_values(true),
        Kind::Choice(offers) => {
            let offer =
                |(name, help): &'static (String, _)| PossibleValue::new(&**name).help(*help);
            argument.value_parser(PossibleValuesParser::new(offers.iter().map(offer)))
        }
        Kind::Path => argument.value_parser(value_parser!(std::path::PathBuf)),
        Kind::Paths => argument.value_parser(value_parser!(std::ffi::OsString)),
    };
    let action = match of.is_repeatable {
        true => ArgAction::Append,
        false => ArgAction::Set,
    };
    (argument.value_name(of.usage.split(['<', '>']).nth(1)))
        .value_delimiter(of.takes_list().then_some(','))
        .default_value(of.default.as_deref())
        .action(action)
}

/// Those that were written out in a parsed command line.
pub fn given(matches: &ArgMatches) -> Layer {
    let mut layer = Layer::default();
    for flag in FLAGS.iter() {
        if matches.ids().any(|id| id == flag.usage)
            && matches.value_source(flag.usage) == Some(ValueSource::CommandLine)
        {
            layer.add(flag, matches.get_raw(flag.usage).into_iter().flatten());
        }
    }
    layer
}
