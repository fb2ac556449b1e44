//! Reads `suitesmith.toml`, whose keys are the flags of `generate`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use host::home::shortened;
use itertools::Itertools;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::Settings;
use super::flag::{Flag, Kind, Scope};
use super::layer::{FlagError, Layer};
use super::table::{FLAGS, find};
use crate::project::suggestion::did_you_mean;
use crate::project::typed::{self, ReadError};

const FILE_NAME: &str = "suitesmith.toml";
const VERSION: &str = "1";
const OWN_KEYS: [&str; 2] = ["version", "classes"];

/// Where the flags of a run come from. Each layer beats those before it.
#[derive(Default)]
pub struct Layers {
    pub config: Config,
    pub overrides: Layer,
}

#[derive(Default)]
pub struct Config {
    pub path: PathBuf,
    pub flags: Layer,
    /// In the order of the file.
    pub sections: Vec<Section>,
}

/// A table `[classes."NAME"]`.
pub struct Section {
    /// Anything that `--class` takes.
    pub classes: String,
    pub flags: Layer,
}

#[derive(Debug, thiserror::Error)]
pub enum ConfigError {
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error("{path}, line {1}: {2}", path = .0.display())]
    Mistake(PathBuf, usize, String),
}

/// The byte at which something is wrong, and what.
type Fault = (usize, String);
type Entry<'a> = (&'a str, usize, &'a DeValue<'a>);

impl Layers {
    /// The flags of a class for which the sections at these positions hold.
    pub fn with(&self, sections: &[usize]) -> Layer {
        let sections = sections.iter().map(|&at| &self.config.sections[at].flags);
        (sections.chain([&self.overrides])).fold(self.config.flags.clone(), Layer::under)
    }

    /// Those of the whole run.
    pub fn settings(&self) -> Result<Settings, FlagError> {
        self.with(&[]).settings()
    }
}

impl Config {
    /// The file in or above a folder.
    pub fn nearest(folder: &Path) -> Option<PathBuf> {
        let mut places = folder.ancestors().map(|it| it.join(FILE_NAME));
        places.find(|it| it.is_file())
    }

    /// Reads the given file, else the nearest one in or above the current folder.
    pub fn load(given: Option<&Path>) -> Result<Self, ConfigError> {
        let here = std::env::current_dir().unwrap_or_default();
        let found = || Self::nearest(&here).map(|it| shortened(&it));
        let Some(path) = given.map(PathBuf::from).or_else(found) else {
            return Ok(Self::default());
        };
        let text = typed::read_text(&path)?;
        Self::parse(&path, &text).map_err(|(at, message)| {
            let line = 1 + text.bytes().take(at).filter(|&it| it == b'\n').count();
            ConfigError::Mistake(path, line, message)
        })
    }

    fn parse(path: &Path, text: &str) -> Result<Self, Fault> {
        let table = DeTable::parse(text).map_err(|error| {
            let at = error.span().map_or(0, |span| span.start);
            (at, error.message().to_string())
        })?;
        let folder = path.parent().unwrap_or(Path::new(""));
        let is_own = |(key, ..): &Entry| OWN_KEYS.contains(key);
        let (own, rest): (Vec<_>, Vec<_>) = entries(table.get_ref()).partition(is_own);
        // Before all else: a later version may have keys that this one does not know.
        if let Some(&(_, at, version)) = own.iter().find(|(key, ..)| *key == "version")
            && scalar(version).as_deref() != Some(VERSION)
        {
            return Err((at, format!("this suitesmith reads only version {VERSION}")));
        }
        let mut config = Self {
            path: path.into(),
            flags: read_flags(&rest, folder, false)?,
            sections: Vec::new(),
        };
        for &(_, at, value) in own.iter().filter(|(key, ..)| *key == "classes") {
            for (classes, at, value) in section_entries(at, value)? {
                config.sections.push(Section {
                    classes: classes.into(),
                    flags: read_flags(&section_entries(at, value)?, folder, true)?,
                });
            }
        }
        Ok(config)
    }
}

fn entries<'a>(table: &'a DeTable<'a>) -> impl Iterator<Item = Entry<'a>> {
    (table.iter())
        .map(|(key, value)| (key.get_ref().as_ref(), key.span().start, value.get_ref()))
        .sorted_by_key(|&(_, at, _)| at)
}

fn section_entries<'a>(at: usize, value: &'a DeValue<'a>) -> Result<Vec<Entry<'a>>, Fault> {
    let advice = r#"expected a table such as [classes."a.b.C"]; `class` chooses classes"#;
    let table = value.as_table().ok_or((at, advice.into()))?;
    Ok(entries(table).collect())
}

fn read_flags(entries: &[Entry], folder: &Path, is_section: bool) -> Result<Layer, Fault> {
    let mut flags = Layer::default();
    for &(key, at, value) in entries {
        let fault = |message| (at, message);
        if is_section && matches!(value, DeValue::Table(_)) {
            let example = r#"[classes."a.b.C"]"#;
            return Err(fault(format!("put a name with dots in quotes: {example}")));
        }
        let flag = find(key).filter(|_| key != "config").ok_or_else(|| {
            let known = FLAGS.iter().map(Flag::name).chain(OWN_KEYS);
            let others = known.filter(|it| *it != "config").map(String::from);
            let hint = did_you_mean(key.trim_start_matches('-'), others);
            fault(format!("unknown key `{key}`{hint}"))
        })?;
        if is_section && flag.scope != Scope::Class {
            let message = format!("`{key}` holds for the whole run; move it above the first table");
            return Err(fault(message));
        }
        match (&flag.kind, value) {
            (Kind::Switch, &DeValue::Boolean(is_on)) => flags.add(flag, is_on.then_some("true")),
            (Kind::Switch, _) => return Err(fault(format!("`{key}` takes true or false"))),
            _ => flags.add(flag, values(flag, value, folder).map_err(fault)?),
        }
        (flags.partial_settings()).map_err(|error| fault(error.to_string()))?;
    }
    Ok(flags)
}

fn scalar(value: &DeValue) -> Option<String> {
    Some(match value {
        DeValue::String(text) => text.to_string(),
        DeValue::Integer(it) => (i128::from_str_radix(it.as_str(), it.radix()).ok()?).to_string(),
        DeValue::Float(number) => number.as_str().into(),
        DeValue::Boolean(truth) => truth.to_string(),
        DeValue::Datetime(_) | DeValue::Array(_) | DeValue::Table(_) => return None,
    })
}

fn values(flag: &Flag, value: &DeValue, folder: &Path) -> Result<Vec<OsString>, String> {
    let key = flag.name();
    let texts: Option<Vec<_>> = match value {
        DeValue::Array(items) => items.iter().map(Spanned::get_ref).map(scalar).collect(),
        _ => scalar(value).map(|text| vec![text]),
    };
    let texts = texts.ok_or_else(|| format!("`{key}` takes text, a number, or a list of those"))?;
    if texts.len() > 1 && !flag.is_repeatable {
        return Err(format!("`{key}` takes one value"));
    }
    // Paths start at the file, so that it means the same from any folder.
    let texts = texts.iter().map(OsString::from);
    Ok(match flag.kind {
        Kind::Path => texts.map(|path| folder.join(path).into()).collect(),
        Kind::Paths => {
            let entries = texts.flat_map(|list| typed::split(&list).collect_vec());
            entries.map(|entry| entry_from(folder, &entry)).collect()
        }
        _ => texts.collect(),
    })
}

fn entry_from(folder: &Path, entry: &Path) -> OsString {
    match entry.to_str().and_then(|text| text.strip_prefix('@')) {
        Some(file) => OsString::from_iter(["@".into(), folder.join(file).into_os_string()]),
        None => folder.join(entry).into(),
    }
}
