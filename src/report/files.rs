//! The files of `--report`. Each is replaced atomically, and only if it is one of ours.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::sources::Sources;
use super::{Report, page, xml};
use crate::project::output::{OutputError, check_folder, write_atomically};
use crate::project::typed::{self, ReadError};

pub const JSON: &str = "report.json";
pub const PAGE: &str = "index.html";

/// Each name, and what such a file has in its first bytes if we wrote it.
const FILES: [(&str, &str); 4] = [
    (JSON, "\"suitesmith\":"),
    ("report.xml", "<suitesmith-report "),
    ("report.xsd", "schema of suitesmith-report"),
    (PAGE, "<meta name=\"generator\" content=\"suitesmith"),
];
const FIRST_BYTES: u64 = 256;

#[derive(Debug, thiserror::Error)]
pub enum FilesError {
    #[error(transparent)]
    Sources(#[from] ReadError),
    #[error(transparent)]
    Folder(#[from] OutputError),
    #[error("{} was not written by suitesmith; move it, or give --report another folder", .0.display())]
    Foreign(PathBuf),
    #[error("cannot write {path}: {1}", path = .0.display())]
    Write(PathBuf, io::Error),
}

/// Where the files go, if anywhere.
#[derive(Clone, Default)]
pub struct Reporting {
    pub folder: Option<PathBuf>,
    /// Lists of the folders and jars whose sources the page shows.
    pub sources: Vec<OsString>,
}

impl Reporting {
    /// Whether each class's report should hold what only the files need.
    pub fn wants_details(&self) -> bool {
        self.folder.is_some()
    }

    fn sources(&self) -> Result<Sources, ReadError> {
        Sources::open(self.sources.iter().flat_map(|it| typed::split(it)))
    }

    /// Fails on what cannot be used, before any search starts.
    pub fn check(&self) -> Result<(), FilesError> {
        self.sources()?;
        self.folder.as_deref().map_or(Ok(()), check)
    }

    /// Writes the files, and takes out of the report what only they hold. Returns the source files
    /// that were not found, or do not fit their classes.
    pub fn write(&self, report: &mut Report) -> Result<Vec<String>, FilesError> {
        let missing = match &self.folder {
            Some(folder) => write(folder, report, &mut self.sources()?)?,
            None => Vec::new(),
        };
        report.classes.iter_mut().for_each(|it| it.details = None);
        Ok(missing)
    }
}

/// Fails unless a report can go into a folder, which need not exist yet.
fn check(folder: &Path) -> Result<(), FilesError> {
    check_folder(folder)?;
    for (name, mark) in FILES {
        let (path, mut start) = (folder.join(name), Vec::new());
        if path.is_file() {
            File::open(&path)
                .and_then(|it| it.take(FIRST_BYTES).read_to_end(&mut start))
                .map_err(|it| FilesError::Write(path.clone(), it))?;
        }
        let is_ours = start.is_empty() || String::from_utf8_lossy(&start).contains(mark);
        if path.exists() && !(path.is_file() && is_ours) {
            return Err(FilesError::Foreign(path));
        }
    }
    Ok(())
}

fn write(folder: &Path, report: &Report, sources: &mut Sources) -> Result<Vec<String>, FilesError> {
    check(folder)?;
    let mut report = report.clone();
    report.classes.sort_by(|a, b| a.class.cmp(&b.class));
    let json = serde_json::to_string(&report);
    let json = json.map_err(|it| FilesError::Write(folder.join(JSON), it.into()))? + "\n";
    let (page, missing) = page::write(&report, sources);
    let texts = [json, xml::write(&report), xml::SCHEMA.into(), page];
    for ((name, _), text) in FILES.into_iter().zip(texts) {
        let path = folder.join(name);
        write_atomically(&path, text.as_bytes()).map_err(|it| FilesError::Write(path, it))?;
    }
    Ok(missing)
}
