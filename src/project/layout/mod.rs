//! How a project lays out its files, going by `.editorconfig` and by the sources that it has.

mod editorconfig;
mod licence;
mod signs;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use itertools::Itertools;
use xxhash_rust::xxh3::xxh3_64;

use super::suite_file::has_signature;
use super::{lossy_text, walk};
use crate::java::Layout;
use editorconfig::EditorConfig;
use signs::Signs;

/// So many of a module's sources are read.
const MAX_SOURCES: usize = 200;
/// A larger file is no person's work.
const MAX_FILE_SIZE: u64 = 1 << 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileLayout {
    pub code: Layout,
    /// `"\n"` or `"\r\n"`.
    pub line_end: &'static str,
    pub has_final_newline: bool,
    /// Whole lines that end in `\n`, with the empty one that follows them, if any. It may be empty.
    pub licence: String,
    /// What could not be followed, and why.
    pub warnings: Vec<String>,
}

impl Default for FileLayout {
    fn default() -> Self {
        Self {
            code: Layout::default(),
            line_end: "\n",
            has_final_newline: true,
            licence: String::new(),
            warnings: Vec::new(),
        }
    }
}

impl FileLayout {
    /// For what is added to a text: that text's own layout, and this one where it shows none.
    pub fn continuing(self, text: &str) -> Self {
        Signs::in_text(text).applied_to(self)
    }
}

/// Remembers what it has read of each module's sources.
#[derive(Default)]
pub struct Layouts(Mutex<HashMap<[Vec<PathBuf>; 2], FileLayout>>);

impl Layouts {
    /// For a file that need not exist, given the roots of its module's test and main sources.
    pub fn of(&self, suite: &Path, tests: &[PathBuf], main: &[PathBuf]) -> FileLayout {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let usual = known.entry([tests.into(), main.into()]);
        let usual = usual.or_insert_with(|| usual_layout(tests, main)).clone();
        drop(known);
        EditorConfig::of(suite).applied_to(usual)
    }
}

fn usual_layout(tests: &[PathBuf], main: &[PathBuf]) -> FileLayout {
    let mut sources = own_sources(tests);
    if sources.is_empty() {
        sources = own_sources(main);
    }
    let signs = Vec::from_iter(sources.iter().map(|it| Signs::in_text(&it.text)));
    let mut layout = Signs::of_most(&signs).applied_to(FileLayout::default());
    match licence::shared_by(&sources) {
        Some((header, source)) if header.contains(char::REPLACEMENT_CHARACTER) => {
            let path = host::home::shown(&source.path);
            let warning = format!("the licence header of {path} is not UTF-8, so it is not copied");
            layout.warnings.push(warning);
        }
        Some((header, _)) => layout.licence = header,
        None => {}
    }
    layout
}

struct Source {
    path: PathBuf,
    text: String,
}

/// A sample from all over the module, which hardly changes when a file comes or goes.
fn own_sources(roots: &[PathBuf]) -> Vec<Source> {
    let name = |path: &PathBuf| path.file_name().unwrap_or_default().to_owned();
    let files = roots.iter().flat_map(|root| walk(root, &|_| true));
    let classes = files.filter(|it| {
        let name = name(it).to_string_lossy().into_owned();
        name.ends_with(".java") && !name.ends_with("-info.java") && !name.starts_with('.')
    });
    classes
        .sorted_by_cached_key(|it| xxh3_64(name(it).as_encoded_bytes()))
        .filter_map(|path| text_of(&path).map(|text| Source { path, text }))
        .filter(|it| !has_signature(&it.text) && !it.text.trim().is_empty())
        .take(MAX_SOURCES)
        .collect()
}

/// Reading a pipe or a device could take for ever.
fn text_of(path: &Path) -> Option<String> {
    let file = path.metadata().ok()?;
    (file.is_file() && file.len() <= MAX_FILE_SIZE)
        .then(|| lossy_text(path).trim_start_matches('\u{feff}').into())
}

/// Of two that are as common, the lesser.
fn commonest<T: Ord>(votes: impl IntoIterator<Item = T>) -> Option<T> {
    let counts = votes.into_iter().sorted().dedup_with_count();
    counts.min_by_key(|it| Reverse(it.0)).map(|it| it.1)
}
