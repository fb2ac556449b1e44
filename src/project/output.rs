//! Writes suites so that nothing is lost: atomically, and never over a person's work.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::record::{Contents, Suite};
use crate::junit;
use crate::program::{ClassId, Program};

const DRAFT_SUFFIX: &str = ".suitesmith-draft";

#[derive(Debug, thiserror::Error)]
pub enum OutputError {
    #[error("{path} {1}; pass --force to replace it", path = .0.display())]
    Protected(PathBuf, String),
    #[error("cannot read {path}: {1}", path = .0.display())]
    Read(PathBuf, io::Error),
    #[error("cannot write {path}: {1}", path = .0.display())]
    Io(PathBuf, io::Error),
}

/// Fails unless files can be made in a folder, which need not exist yet.
pub fn check_folder(folder: &Path) -> Result<(), OutputError> {
    let existing = folder
        .ancestors()
        .find(|it| it.exists())
        .unwrap_or(Path::new("."));
    tempfile::tempfile_in(existing)
        .map(drop)
        .map_err(|error| OutputError::Io(folder.into(), error))
}

pub fn suite_path(out: &Path, program: &Program, class: ClassId) -> PathBuf {
    let folders = program.class(class).package().split('/');
    let folder = folders.fold(out.to_path_buf(), |path, part| path.join(part));
    folder.join(junit::suite_name(program, class) + ".java")
}

/// `None` if there is no such file.
pub fn read(path: &Path) -> Result<Option<Contents>, OutputError> {
    // Reading a pipe or a device could take for ever.
    if fs::metadata(path).is_ok_and(|it| !it.is_file()) {
        return Ok(Some(Contents::Foreign));
    }
    match fs::read(path) {
        Ok(bytes) => Ok(Some(Contents::parse(&String::from_utf8_lossy(&bytes)))),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(OutputError::Read(path.into(), error)),
    }
}

/// The suite that is there, if any. Fails if a file holds anything but what we wrote for `class`.
pub fn replaceable(path: &Path, class: &str) -> Result<Option<Suite>, OutputError> {
    let why_not = match read(path)? {
        None => return Ok(None),
        Some(Contents::Intact(suite)) if suite.record.class == class => return Ok(Some(suite)),
        Some(Contents::Intact(suite)) => format!("is the suite of {}", suite.record.class),
        Some(Contents::Edited(_)) => "was edited".into(),
        Some(Contents::Foreign) => "was not written by suitesmith".into(),
        Some(Contents::Unreadable(why)) => why,
    };
    Err(OutputError::Protected(path.into(), why_not))
}

/// Looks at the file once more, since it may have been edited during the search.
pub fn write_suite(path: &Path, suite: &Suite, force: bool) -> Result<(), OutputError> {
    match replaceable(path, &suite.record.class) {
        Ok(Some(old)) if old == *suite => Ok(()),
        Err(error) if !force => Err(error),
        _ => write_atomically(path, suite.to_text().as_bytes())
            .map_err(|error| OutputError::Io(path.into(), error)),
    }
}

/// Whatever happens, the path holds the old bytes or all the new ones.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().filter(|it| !it.as_os_str().is_empty());
    let folder = folder.unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    let prefix = format!(".{:08x}", crc32fast::hash(name));
    // A run that was killed between writing and renaming has left its draft.
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        if (name.to_str()).is_some_and(|it| it.starts_with(&prefix) && it.ends_with(DRAFT_SUFFIX)) {
            _ = fs::remove_file(entry.path());
        }
    }
    // Unlike the builder's own, a file made this way has the usual permissions.
    let mut draft = (tempfile::Builder::new().prefix(&prefix))
        .suffix(DRAFT_SUFFIX)
        .make_in(folder, |path| fs::File::create_new(path))?;
    draft.as_file_mut().write_all(bytes)?;
    draft.as_file().sync_all()?;
    draft.persist(path).map(drop).map_err(|error| error.error)
}
