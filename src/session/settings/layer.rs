//! The flags that one source gives: a command line, a table of `suitesmith.toml`, or a header.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};

use super::flag::{Flag, Kind};
use super::table::{FLAGS, find};
use super::values::Pruning;
use super::{Recipe, Settings};

/// A higher layer that has one of these replaces both.
const CHOOSERS: [&str; 2] = ["class", "package"];

/// The values of each flag, by its name. A switch has one if it is on.
#[derive(Clone, Default)]
pub struct Layer(BTreeMap<&'static str, (&'static Flag, Vec<OsString>)>);

/// In the words of the command line.
#[derive(Debug, thiserror::Error)]
pub enum FlagError {
    #[error("unexpected argument '{}' found", .0.display())]
    Unknown(OsString),
    #[error("a value is required for '{0}' but none was supplied")]
    NoValue(&'static str),
    #[error("invalid value '{value}' for '{1}': {2}", value = .0.display())]
    Invalid(OsString, &'static str, String),
    #[error("invalid value '{value}' for '{1}' [possible values: {2}]", value = .0.display())]
    NotOffered(OsString, &'static str, String),
    #[error("the argument '{0}' cannot be used multiple times")]
    Repeated(&'static str),
    #[error("the argument '{0}' cannot be used with '{1}'")]
    Conflict(&'static str, &'static str),
    #[error("the following required arguments were not provided: {0}")]
    Missing(&'static str),
    #[error("--values needs --prune concrete: the other modes solve their inputs")]
    UnusedValues,
    #[error("--{0} has no place there")]
    NotRecorded(&'static str),
}

impl Layer {
    /// Takes `--name`, `--name=value` and `--name value`.
    pub fn from_arguments(arguments: &[impl AsRef<OsStr>]) -> Result<Self, FlagError> {
        let (mut layer, mut words) = (Self::default(), arguments.iter().map(AsRef::as_ref));
        while let Some(word) = words.next() {
            let text = word.to_str().and_then(|it| it.strip_prefix("--"));
            let mut parts = text.unwrap_or_default().splitn(2, '=');
            let (flag, value) = match (parts.next().and_then(find), parts.next()) {
                (Some(flag), None) if flag.kind == Kind::Switch => (flag, Some(word)),
                (Some(flag), None) => (flag, words.next()),
                (Some(flag), Some(value)) if flag.kind != Kind::Switch => {
                    (flag, Some(value.as_ref()))
                }
                _ => return Err(FlagError::Unknown(word.into())),
            };
            layer.add(flag, [value.ok_or(FlagError::NoValue(flag.usage))?]);
        }
        Ok(layer)
    }

    /// Even with no values, the flag displaces that of a lower layer.
    pub fn add(&mut self, flag: &'static Flag, values: impl IntoIterator<Item: AsRef<OsStr>>) {
        let (_, known) = self.0.entry(flag.name()).or_insert((flag, Vec::new()));
        for value in values {
            match value.as_ref().to_str().filter(|_| flag.takes_list()) {
                Some(list) => known.extend(list.split(',').map(OsString::from)),
                None => known.push(value.as_ref().into()),
            }
        }
    }

    pub fn flags(&self) -> impl Iterator<Item = &'static Flag> + Clone {
        self.0.values().map(|(flag, _)| *flag)
    }

    /// Those that have a value.
    fn given(&self) -> impl Iterator<Item = &'static Flag> {
        self.flags().filter(|it| !self.0[it.name()].1.is_empty())
    }

    pub fn retain(&mut self, keeps: impl Fn(&Flag) -> bool) {
        self.0.retain(|_, (flag, _)| keeps(flag));
    }

    /// For a process that changes its folder.
    pub fn with_absolute_paths(mut self) -> std::io::Result<Self> {
        let paths = self.0.values_mut().filter(|it| it.0.kind == Kind::Path);
        for path in paths.flat_map(|it| &mut it.1) {
            *path = std::path::absolute(&path)?.into();
        }
        Ok(self)
    }

    /// Drops what a higher layer replaces or contradicts.
    pub fn yield_to(&mut self, higher: &Self) {
        let replaces = |a: &Flag, b: &Flag| {
            let both_choose = [a, b].iter().all(|it| CHOOSERS.contains(&it.name()));
            a.usage == b.usage || a.contradicts(b) || both_choose
        };
        self.retain(|lower| !higher.flags().any(|it| replaces(it, lower)));
    }

    pub(super) fn under(mut self, higher: &Self) -> Self {
        self.yield_to(higher);
        self.0.extend(higher.0.clone());
        self
    }

    pub fn arguments(&self) -> impl Iterator<Item = OsString> {
        (self.0.values()).flat_map(|(flag, values)| values.iter().map(|it| flag.argument(it)))
    }

    /// Leaves open what one flag requires of others, since that may come from another layer.
    pub(super) fn partial_settings(&self) -> Result<Settings, FlagError> {
        let mut settings = Settings::default();
        for flag in self.given() {
            let (usage, values) = (flag.usage, &self.0[flag.name()].1);
            if values.len() > 1 && !flag.is_repeatable {
                return Err(FlagError::Repeated(usage));
            }
            if flag.kind == Kind::Path && values[0].is_empty() {
                return Err(FlagError::NoValue(usage));
            }
            for value in values {
                (flag.store)(&mut settings, value).map_err(|cause| match flag.kind {
                    Kind::Choice(_) => FlagError::NotOffered(value.clone(), usage, cause),
                    _ => FlagError::Invalid(value.clone(), usage, cause),
                })?;
            }
            if let Some(other) = self.given().find(|it| it.contradicts(flag)) {
                return Err(FlagError::Conflict(usage, other.usage));
            }
        }
        Ok(settings)
    }

    pub fn settings(&self) -> Result<Settings, FlagError> {
        let settings = self.partial_settings()?;
        let is_missing = |flag: &&Flag| self.given().all(|it| it.usage != flag.usage);
        let mut required = self.given().filter_map(|it| find(it.requires?));
        if let Some(missing) = required.find(is_missing) {
            return Err(FlagError::Missing(missing.usage));
        }
        let Recipe { values, prune, .. } = &settings.recipe;
        match values.is_some() && *prune != Some(Pruning::Concrete) {
            true => Err(FlagError::UnusedValues),
            false => Ok(settings),
        }
    }
}

impl Recipe {
    /// The flags that a suite's header has, besides its rounds. Only the seed is there by default.
    pub fn to_header(&self) -> Vec<String> {
        let mut layer = Layer::default();
        for flag in FLAGS.iter() {
            if let Some(record) = flag.record
                && (flag.name() == "seed" || record(self) != record(&Self::default()))
            {
                layer.add(flag, record(self));
            }
        }
        let arguments = layer.arguments();
        arguments.map(|it| it.to_string_lossy().into()).collect()
    }

    /// Takes only what shapes a suite, so that a header cannot make a run write elsewhere.
    pub fn from_header(flags: &[String]) -> Result<Self, FlagError> {
        let layer = Layer::from_arguments(flags)?;
        if let Some(flag) = layer.flags().find(|it| it.record.is_none()) {
            return Err(FlagError::NotRecorded(flag.name()));
        }
        Ok(layer.settings()?.recipe)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_header_has_what_shapes_a_suite_and_reads_back() {
        let given = "--without solver,depth --values=-1,7 --prune concrete --max-calls 2 --exhaustive \
            --cover -x>0 --ignore-annotations --assume x=1 --setup A#b --max-steps 9 --rounds 3 \
            --criterion mcdc --framework junit4 --method b --method a --stats --out there";
        let header = "--assume=x=1 --cover=-x>0 --criterion=mcdc --exhaustive --framework=junit4 \
            --ignore-annotations --max-calls=2 --max-steps=9 --method=b --method=a --prune=concrete \
            --seed=0 --setup=A#b --values=-1,7 --without=solver --without=depth";
        let header_of = |text: &str| {
            let layer = Layer::from_arguments(&Vec::from_iter(text.split(' '))).unwrap();
            layer.settings().unwrap().recipe.to_header()
        };

        let flags = header_of(given);

        assert_eq!(flags.join(" "), header);
        assert_eq!(Recipe::from_header(&flags).unwrap().to_header(), flags);
        let defaults = header_of("--framework junit5 --max-steps 1000000");
        assert_eq!(defaults, ["--seed=0"]);
    }

    #[test]
    fn wrong_flags_are_named() {
        for (given, message) in [
            ("--sead 1", "unexpected argument '--sead'"),
            ("--stats=no", "unexpected argument '--stats=no'"),
            ("--seed", "a value is required for '--seed <N>'"),
            ("--seed 1 --seed 2", "cannot be used multiple times"),
            ("--framework=5", "[possible values: junit5, junit4, testng]"),
            ("--exhaustive", "were not provided: --max-calls <N>"),
            (
                "--exhaustive --max-calls=1 --values=2",
                "needs --prune concrete",
            ),
        ] {
            let layer = Layer::from_arguments(&Vec::from_iter(given.split(' ')));
            let error = layer.and_then(|it| it.settings()).err().unwrap();
            assert!(error.to_string().contains(message), "{given}: {error}");
        }
    }
}
