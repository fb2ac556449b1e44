//! The editor's buffers, and how they stand to their files.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use host::system::real_path;
use itertools::Itertools;
use lsp_types::Uri;
use url::Url;

use super::source::{self, Source, with_newlines};
use super::wire::{Answer, Refusal};

/// A file as the client names it.
#[derive(Clone)]
pub struct File {
    pub uri: Uri,
    pub path: PathBuf,
    /// The same whichever links lead to it.
    pub key: PathBuf,
}

#[derive(Default)]
pub struct Documents(Mutex<HashMap<PathBuf, Document>>);

struct Document {
    file: File,
    text: String,
    /// What the buffer held when it last agreed with its file, which may have changed since.
    unedited: Option<String>,
    source: Option<Arc<Source>>,
}

impl File {
    pub fn named(uri: Uri) -> Answer<Self> {
        let url = Url::parse(&uri.0).ok().filter(|it| it.scheme() == "file");
        let path = url.and_then(|it| it.to_file_path().ok());
        let path =
            path.ok_or_else(|| Refusal::invalid(format!("{uri} is no file on this machine")))?;
        Ok(Self {
            uri,
            key: key_of(&path),
            path,
        })
    }

    /// Takes an absolute path.
    pub fn at(path: PathBuf) -> Option<Self> {
        let uri = Uri(Url::from_file_path(&path).ok()?.into());
        Some(Self {
            uri,
            key: key_of(&path),
            path,
        })
    }

    /// Whether it is no test, and no helper in a folder such as `src/test` or `src/integrationTest`.
    pub fn is_under_test(&self, source: &Source) -> bool {
        let folders = self.path.iter().map(|it| it.to_string_lossy());
        let source_set = folders
            .tuple_windows()
            .filter(|(above, _)| above == "src")
            .last();
        let is_for_tests = source_set.is_some_and(|(_, it)| {
            ["test", "testFixtures"].contains(&&*it)
                || it.ends_with("Test")
                || it.ends_with("-test")
        });
        !source.has_tests && !is_for_tests
    }

    pub fn name(&self) -> String {
        self.path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into()
    }
}

/// A buffer may outlast its file, and that file's folder.
pub fn key_of(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let real = path.ancestors().find_map(|base| {
        let below = path.strip_prefix(base).ok()?;
        Some(PathBuf::from_iter(
            real_path(base).ok()?.iter().chain(below),
        ))
    });
    real.unwrap_or(path)
}

/// The error has a text that is not UTF-8, as far as that can be read.
fn stored(path: &Path) -> Option<Result<String, String>> {
    // Reading a pipe or a device could take for ever.
    fs::metadata(path).ok().filter(|it| it.is_file())?;
    let bytes = fs::read(path).ok()?;
    let (text, is_malformed) = encoding_rs::UTF_8.decode_with_bom_removal(&bytes);
    let text = with_newlines(&text);
    Some(if is_malformed { Err(text) } else { Ok(text) })
}

impl Document {
    /// Editors differ on the byte-order mark, and on the last line's end.
    fn agrees_with_file(&self) -> bool {
        let core = |it: &'_ str| {
            it.trim_start_matches('\u{feff}')
                .trim_end_matches('\n')
                .to_owned()
        };
        matches!(stored(&self.file.path), Some(Ok(text)) if core(&text) == core(&self.text))
    }

    fn is_unsaved(&self) -> bool {
        self.unedited.as_ref() != Some(&self.text) && !self.agrees_with_file()
    }
}

impl Documents {
    fn all(&self) -> MutexGuard<'_, HashMap<PathBuf, Document>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// An editor may open a file with the unsaved edits of its last run.
    pub fn open(&self, file: File, text: &str) {
        let mut document = Document {
            file,
            text: with_newlines(text),
            unedited: None,
            source: None,
        };
        // Only the editor knows the file's encoding.
        let is_in_other_encoding = matches!(stored(&document.file.path), Some(Err(_)));
        if is_in_other_encoding || document.agrees_with_file() {
            document.unedited = Some(document.text.clone());
        }
        self.all().insert(document.file.key.clone(), document);
    }

    pub fn change(&self, file: &File, text: &str) {
        if let Some(document) = self.all().get_mut(&file.key) {
            (document.text, document.source) = (with_newlines(text), None);
            if document.agrees_with_file() {
                document.unedited = Some(document.text.clone());
            }
        }
    }

    /// The buffer has changed in a way that we do not know, so it counts as unsaved.
    pub fn lose_track(&self, file: &File) {
        self.change(file, "\0");
    }

    pub fn save(&self, file: &File) {
        if let Some(document) = self.all().get_mut(&file.key) {
            document.unedited = Some(document.text.clone());
        }
    }

    pub fn close(&self, file: &File) {
        self.all().remove(&file.key);
    }

    pub fn is_unsaved(&self, path: &Path) -> bool {
        self.all()
            .get(&key_of(path))
            .is_some_and(Document::is_unsaved)
    }

    /// Those in or below a folder.
    pub fn unsaved(&self, folder: &Path) -> Vec<File> {
        let (all, folder) = (self.all(), key_of(folder));
        let unsaved = all
            .values()
            .filter(|it| it.file.key.starts_with(&folder) && it.is_unsaved());
        let mut files = Vec::from_iter(unsaved.map(|it| it.file.clone()));
        files.sort_by(|a, b| a.key.cmp(&b.key));
        files
    }

    /// As the user sees it.
    pub fn current(&self, file: &File) -> Arc<Source> {
        let buffered = self
            .all()
            .get_mut(&file.key)
            .map(|Document { text, source, .. }| {
                source
                    .get_or_insert_with(|| Source::of(text).into())
                    .clone()
            });
        buffered.unwrap_or_else(|| Source::of(&self.saved(file).unwrap_or_default()).into())
    }

    /// As a compiler sees it.
    pub fn saved(&self, file: &File) -> Answer<String> {
        let name = file.name();
        let text = stored(&file.path)
            .ok_or_else(|| Refusal::failed(format!("cannot read {name}; is it saved?")))?;
        let in_buffer = || self.all().get(&file.key)?.unedited.clone();
        let text = text.unwrap_or_else(|lossy| in_buffer().unwrap_or(lossy));
        match text.len() > source::MAX_BYTES {
            true => Err(Refusal::failed(format!(
                "{name} is over {} MiB",
                source::MAX_BYTES >> 20
            ))),
            false => Ok(text),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_source_sets_of_tests_get_no_lenses() {
        for (folder, expected) in [
            ("src/test/java", false),
            ("src/integrationTest/java", false),
            ("src/test/resources/app/src/main/java", true),
            ("src/contest", true),
        ] {
            let file = File::at(Path::new("/").join(folder).join("A.java")).unwrap();
            assert_eq!(file.is_under_test(&Source::default()), expected, "{folder}");
        }
    }
}
