//! A flag is a setting's name and syntax, wherever it is given as text.

use std::ffi::{OsStr, OsString};
use std::fmt::Display;
use std::path::PathBuf;
use std::str::FromStr;

use itertools::Itertools;
use strum::{EnumMessage, VariantArray};

use super::{Recipe, Settings};

type Field<F> = fn(&mut Settings) -> &mut F;
type Read<T> = Box<dyn Fn(&OsStr) -> Result<T, String> + Send + Sync>;
type Store = Box<dyn Fn(&mut Settings, &OsStr) -> Result<(), String> + Send + Sync>;

pub struct Flag {
    /// Such as `--budget <TIME>`.
    pub usage: &'static str,
    pub help: &'static str,
    pub heading: &'static str,
    pub scope: Scope,
    pub kind: Kind,
    pub is_repeatable: bool,
    /// What a header would have for it if it is not given.
    pub default: Option<String>,
    pub requires: Option<&'static str>,
    pub conflicts: &'static [&'static str],
    /// The values that a suite's header has for it, if it shapes the suite.
    pub(super) record: Option<fn(&Recipe) -> Vec<String>>,
    pub(super) store: Store,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// It says where the classes are, or which of them to take.
    Input,
    Run,
    /// It can differ from class to class.
    Class,
}

#[derive(PartialEq, Eq)]
pub enum Kind {
    Switch,
    Text,
    /// Text that may start with a minus.
    Expression,
    /// Each name, with its help.
    Choice(Vec<(String, Option<&'static str>)>),
    Path,
    /// Paths that are separated as for `java -cp`.
    Paths,
}

pub struct Syntax<T>(Kind, Read<T>);

pub fn text<T: 'static, E: Display + 'static>(parse: fn(&str) -> Result<T, E>) -> Syntax<T> {
    let read = move |value: &OsStr| {
        parse(value.to_str().ok_or("it is not UTF-8")?).map_err(|error| error.to_string())
    };
    Syntax(Kind::Text, Box::new(read))
}

pub fn expression<T: FromStr<Err: Display> + 'static>() -> Syntax<T> {
    Syntax(Kind::Expression, text(T::from_str).1)
}

/// The variants of an enum, with their comments as help.
pub fn choice<T: VariantArray + EnumMessage + Display + Copy>() -> Syntax<T> {
    let offer = |it: &T| (it.to_string(), it.get_documentation().map(str::trim));
    let offers = T::VARIANTS.iter().map(offer).collect();
    let read = |value: &OsStr| {
        let found = T::VARIANTS.iter().find(|it| *value == *it.to_string());
        found.copied().ok_or_else(|| T::VARIANTS.iter().join(", "))
    };
    Syntax(Kind::Choice(offers), Box::new(read))
}

pub fn path() -> Syntax<PathBuf> {
    Syntax(Kind::Path, Box::new(|value| Ok(value.into())))
}

pub fn paths() -> Syntax<OsString> {
    Syntax(Kind::Paths, Box::new(|value| Ok(value.into())))
}

/// `F` is the value, or an `Option` of it.
pub fn one<T: 'static, F: From<T> + 'static>(
    usage: &'static str,
    field: Field<F>,
    syntax: Syntax<T>,
) -> Flag {
    Flag::new(usage, syntax, move |settings, it| {
        *field(settings) = it.into()
    })
}

pub fn many<T: 'static>(usage: &'static str, field: Field<Vec<T>>, syntax: Syntax<T>) -> Flag {
    let mut flag = Flag::new(usage, syntax, move |settings, it| field(settings).push(it));
    flag.is_repeatable = true;
    flag
}

pub fn switch(usage: &'static str, field: Field<bool>) -> Flag {
    one(usage, field, Syntax(Kind::Switch, Box::new(|_| Ok(true))))
}

impl Flag {
    fn new<T: 'static>(
        usage: &'static str,
        Syntax(kind, read): Syntax<T>,
        put: impl Fn(&mut Settings, T) + Send + Sync + 'static,
    ) -> Self {
        Self {
            usage,
            help: "",
            heading: "",
            scope: Scope::Class,
            kind,
            is_repeatable: false,
            default: None,
            requires: None,
            conflicts: &[],
            record: None,
            store: Box::new(move |settings, value| read(value).map(|it| put(settings, it))),
        }
    }

    pub(super) fn help(self, help: &'static str) -> Self {
        Self { help, ..self }
    }

    pub(super) fn scope(self, scope: Scope) -> Self {
        Self { scope, ..self }
    }

    pub(super) fn requires(mut self, name: &'static str) -> Self {
        self.requires = Some(name);
        self
    }

    pub(super) fn conflicts(self, conflicts: &'static [&'static str]) -> Self {
        Self { conflicts, ..self }
    }

    pub(super) fn recorded(mut self, values: fn(&Recipe) -> Vec<String>) -> Self {
        (self.record, self.default) = (Some(values), values(&Recipe::default()).pop());
        self
    }

    /// Without its dashes.
    pub fn name(&self) -> &'static str {
        self.usage[2..].split(' ').next().unwrap_or_default()
    }

    /// Whether one value may name several, with commas between them.
    pub fn takes_list(&self) -> bool {
        self.is_repeatable && matches!(self.kind, Kind::Choice(_))
    }

    /// Says what is wrong with a value.
    pub fn check(&self, value: &OsStr) -> Result<(), String> {
        (self.store)(&mut Settings::default(), value)
    }

    pub(super) fn contradicts(&self, other: &Self) -> bool {
        self.conflicts.contains(&other.name()) || other.conflicts.contains(&self.name())
    }

    /// The word of a command line that gives it this value.
    pub(super) fn argument(&self, value: &OsStr) -> OsString {
        let flag = OsString::from(format!("--{}", self.name()));
        match self.kind {
            Kind::Switch => flag,
            _ => [&*flag, value].join(OsStr::new("=")),
        }
    }
}
