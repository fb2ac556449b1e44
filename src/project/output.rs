//! Writes suites so that nothing is lost: atomically, and never over a person's work.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use host::home::shown;
use program::{ClassId, Program};

use super::suite_file::{Contents, SuiteFile};
use crate::junit;

const DRAFT_SUFFIX: &str = ".suitesmith-draft";
/// As many as Linux follows.
const MAX_LINKS: usize = 40;

#[derive(Debug, thiserror::Error)]
pub enum OutputError {
    #[error("{path} {1}; pass --force to replace it", path = shown(.0))]
    Protected(PathBuf, String),
    #[error("{path} changed during the run, so it stays; run again", path = shown(.0))]
    Overtaken(PathBuf),
    #[error("{path} has unsaved edits, so it stays; save or discard them, and run again", path = shown(.0))]
    Unsaved(PathBuf),
    #[error("{path} is not a file; move it away", path = shown(.0))]
    NoFile(PathBuf),
    #[error("cannot keep a copy of {path}, so it stays: {1}", path = shown(.0))]
    Copy(PathBuf, io::Error),
    #[error("cannot read {path}: {1}", path = shown(.0))]
    Read(PathBuf, io::Error),
    #[error("cannot write {path}: {1}", path = shown(.0))]
    Io(PathBuf, io::Error),
}

/// Fails unless files can be made in a folder, which need not exist yet.
pub fn check_folder(folder: &Path) -> Result<(), OutputError> {
    let existing = folder.ancestors().find(|it| it.exists());
    tempfile::tempfile_in(existing.unwrap_or(Path::new(".")))
        .map(drop)
        .map_err(|error| OutputError::Io(folder.into(), error))
}

pub fn suite_path(out: &Path, program: &Program, class: ClassId) -> PathBuf {
    let package = junit::suite_package(program, class);
    let folders = package.split('/');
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
        Ok(bytes) => Ok(Some(Contents::parse(bytes))),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(OutputError::Read(path.into(), error)),
    }
}

/// The suite that is there, if any. Fails if a file holds anything but a suite of `class`.
pub fn suite_at(path: &Path, class: &str) -> Result<Option<SuiteFile>, OutputError> {
    let why_not = match read(path)? {
        Some(_) if !path.is_file() => return Err(OutputError::NoFile(path.into())),
        None => return Ok(None),
        Some(Contents::Suite(suite)) if suite.record.class == class => return Ok(Some(*suite)),
        Some(Contents::Suite(suite)) => format!("is the suite of {}", suite.record.class),
        Some(Contents::Foreign) => "was not written by suitesmith".into(),
        Some(Contents::Unreadable(why)) => why,
    };
    Err(OutputError::Protected(path.into(), why_not))
}

/// Writes a suite, or with `None` removes it, if the file still holds what it did before the search.
/// Returns where the copy is, if one is to be kept.
pub fn replace(
    path: &Path,
    (old, new): (Option<&[u8]>, Option<&[u8]>),
    keeps_copy: bool,
) -> Result<Option<PathBuf>, OutputError> {
    let now = path.is_file().then(|| fs::read(path)).transpose();
    if now
        .map_err(|error| OutputError::Read(path.into(), error))?
        .as_deref()
        != old
    {
        return Err(OutputError::Overtaken(path.into()));
    }
    let copy = (keeps_copy && old.is_some() && old != new)
        .then(|| keep_copy(path))
        .transpose();
    let copy = copy.map_err(|error| OutputError::Copy(path.into(), error))?;
    let done = match new {
        _ if old == new => Ok(()),
        Some(bytes) => write_atomically(path, bytes),
        None => fs::remove_file(path),
    };
    done.map(|()| copy)
        .map_err(|error| OutputError::Io(path.into(), error))
}

/// Writes a class of tests of some kind, which `text` has under its first name. An earlier run's tests
/// may have been kept, so a file that holds anything else stays. Returns the path as it is shown.
pub fn write_numbered(
    out: &Path,
    (program, class): (&Program, ClassId),
    kind: &str,
    text: &str,
) -> Result<String, OutputError> {
    let (name, folder) = (
        |number| junit::named_suite(program, class, kind, number),
        suite_path(out, program, class),
    );
    let versions = (1..).map(|it| {
        (
            folder.with_file_name(name(it) + ".java"),
            text.replace(&name(1), &name(it)),
        )
    });
    Ok(shown(&write_beside(versions)?))
}

/// Writes the first of these files whose place is free, unless one before it is there already.
fn write_beside(files: impl Iterator<Item = (PathBuf, String)>) -> Result<PathBuf, OutputError> {
    let mut files = files.filter(|(path, text)| {
        fs::symlink_metadata(path).is_err()
            || (path.is_file() && fs::read(path).is_ok_and(|it| it == text.as_bytes()))
    });
    let (path, text) = files.next().unwrap_or_default();
    let write = || Ok(draft_for(&path, text.as_bytes())?.persist_noclobber(&path)?);
    match (!path.exists()).then(write) {
        Some(Err(error)) => Err(OutputError::Io(path, error)),
        _ => Ok(path),
    }
}

/// Beside the file, where no build cleans it away, and under a name that none compiles.
fn keep_copy(path: &Path) -> io::Result<PathBuf> {
    let mut draft = draft_for(path, &fs::read(path)?)?;
    let mut number = 1;
    loop {
        let copy = path.with_added_extension(format!("{number}.bak"));
        match draft.persist_noclobber(&copy) {
            Ok(_) => return Ok(copy),
            Err(taken) if taken.error.kind() == io::ErrorKind::AlreadyExists => draft = taken.file,
            Err(failure) => return Err(failure.error),
        }
        number += 1;
    }
}

/// Whatever happens, the path holds the old bytes or all the new ones. A link stays a link.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = behind_links(path)?;
    draft_for(&path, bytes)?.persist(&path)?;
    Ok(())
}

/// Unlike a canonical path, this need not exist.
fn behind_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_path_buf();
    for _ in 0..MAX_LINKS {
        match fs::read_link(&path) {
            Ok(target) => path = path.parent().unwrap_or(&path).join(target),
            Err(_) if path.exists() && !path.is_file() => {
                return Err(io::Error::other("it is not a file"));
            }
            Err(_) => return Ok(path),
        }
    }
    Err(io::Error::other("its links form a cycle"))
}

/// The folder of a file's drafts, and what their names start with.
fn place_of_drafts(path: &Path) -> (&Path, String) {
    let folder = path.parent().filter(|it| !it.as_os_str().is_empty());
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    let prefix = format!(".{:08x}", crc32fast::hash(name));
    (folder.unwrap_or(Path::new(".")), prefix)
}

/// A run that was killed between writing and renaming has left its draft.
pub fn remove_drafts(path: &Path) {
    let Ok(path) = behind_links(path) else { return };
    let (folder, prefix) = place_of_drafts(&path);
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        if (name.to_str()).is_some_and(|it| it.starts_with(&prefix) && it.ends_with(DRAFT_SUFFIX)) {
            _ = fs::remove_file(entry.path());
        }
    }
}

/// A hidden file beside `path`, with that file's mode and owner.
fn draft_for(path: &Path, bytes: &[u8]) -> io::Result<tempfile::NamedTempFile> {
    let (folder, prefix) = place_of_drafts(path);
    fs::create_dir_all(folder)?;
    remove_drafts(path);
    // Unlike the builder's own, a file made this way has the usual permissions.
    let mut draft = (tempfile::Builder::new().prefix(&prefix))
        .suffix(DRAFT_SUFFIX)
        .make_in(folder, |path| fs::File::create_new(path))?;
    if let Ok(old) = fs::metadata(path) {
        host::system::copy_owner(&old, draft.as_file());
        // A file system without modes may refuse even the one that the draft has.
        if draft.as_file().metadata()?.permissions() != old.permissions() {
            draft.as_file().set_permissions(old.permissions())?;
        }
    }
    draft.as_file_mut().write_all(bytes)?;
    draft.as_file().sync_all()?;
    Ok(draft)
}
