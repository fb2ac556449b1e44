//! Text files and class paths, as people save and type them.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use itertools::Itertools;

const MAX_TEXT_BYTES: u64 = 16 << 20;
/// What stands before the class path in an argument file of `java`.
const JAVA_OPTIONS: [&str; 3] = ["--class-path", "-classpath", "-cp"];

#[derive(Debug, thiserror::Error)]
#[error("cannot read {what}: {cause}")]
pub struct ReadError {
    what: String,
    cause: String,
}

impl ReadError {
    pub fn new(what: impl ToString, cause: impl ToString) -> Self {
        let (what, cause) = (what.to_string(), cause.to_string());
        Self { what, cause }
    }
}

/// Reads UTF-8, or UTF-16 with its byte-order mark.
pub fn read_text(path: &Path) -> Result<String, ReadError> {
    let fail = |cause: String| ReadError::new(path.display(), cause);
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_TEXT_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| fail(error.to_string()))?;
    if bytes.len() as u64 > MAX_TEXT_BYTES {
        return Err(fail(format!("it is over {} MiB", MAX_TEXT_BYTES >> 20)));
    }
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    match is_malformed || text.contains('\0') {
        true => Err(fail("it is not UTF-8 text; save it as UTF-8".into())),
        false => Ok(text.into_owned()),
    }
}

/// The folders and jars that values of `--classpath` stand for.
pub fn classpath(values: &[OsString]) -> Result<Vec<PathBuf>, ReadError> {
    let mut entries = Vec::new();
    for entry in values.iter().flat_map(|value| split(value)) {
        match entry.to_str().and_then(|text| text.strip_prefix('@')) {
            Some(file) => {
                for listed in listed_entries(&read_text(Path::new(file))?) {
                    expand(listed, &mut entries)?;
                }
            }
            None => expand(entry, &mut entries)?,
        }
    }
    Ok(entries)
}

/// Empty entries are what an unset shell variable leaves behind, so they stand for nothing.
pub fn split(list: &OsStr) -> impl Iterator<Item = PathBuf> {
    std::env::split_paths(list).filter(|entry| !entry.as_os_str().is_empty())
}

fn listed_entries(text: &str) -> Vec<PathBuf> {
    let lines = text.split(['\n', '\r']).map(str::trim);
    let lists = lines.filter(|line| !line.starts_with('#')).map(|line| {
        let rest = (JAVA_OPTIONS.iter()).find_map(|option| line.strip_prefix(option));
        let list = rest.unwrap_or(line).trim_start_matches(['=', ' ', '\t']);
        list.trim_matches(['"', '\''])
    });
    lists.flat_map(|list| split(OsStr::new(list))).collect()
}

/// As for `java`, `lib/*` stands for the jars in `lib`. Here they are sorted by name.
fn expand(entry: PathBuf, entries: &mut Vec<PathBuf>) -> Result<(), ReadError> {
    if !(entry.file_name()).is_some_and(|name| name == "*" || name == "*.jar") {
        entries.push(entry);
        return Ok(());
    }
    let folder = entry.parent().filter(|it| !it.as_os_str().is_empty());
    let listing = fs::read_dir(folder.unwrap_or(Path::new(".")))
        .map_err(|error| ReadError::new(format!("class path entry {}", entry.display()), error))?;
    let jars = (listing.flatten().map(|file| file.path()))
        .filter(|file| (file.extension()).is_some_and(|it| it.eq_ignore_ascii_case("jar")));
    entries.extend(jars.sorted());
    Ok(())
}
