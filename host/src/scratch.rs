//! Temporary folders that only their user can read, and that a later run clears if this one is killed.
//!
//! Each holds a file that is locked for as long as its process lives.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::system;

const PREFIX: &str = "suitesmith-";
const LOCK: &str = "suitesmith.lock";
const CONTENTS: &str = "files";
/// What the contents are renamed to while they are removed.
const DISCARDED: &str = "discarded";
/// A try fails only for a write that was under way at the renaming, and few can be.
const REMOVAL_TRIES: usize = 100;

static LIVE: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn live() -> MutexGuard<'static, Vec<PathBuf>> {
    LIVE.lock().unwrap_or_else(PoisonError::into_inner)
}

pub struct Scratch {
    folder: PathBuf,
    contents: PathBuf,
    _lock: File,
}

impl Scratch {
    pub fn new() -> io::Result<Self> {
        let mut live = live();
        let mut builder = tempfile::Builder::new();
        system::make_private(&mut builder);
        // A JVM names its folder by the real path, and we must know that in its messages.
        let parent = system::real_path(&std::env::temp_dir())?;
        let folder = builder.prefix(PREFIX).tempdir_in(parent)?;
        // The file gets its name once it is locked, so no other run can take us for dead.
        let lock = tempfile::NamedTempFile::new_in(&folder)?;
        let lock = match lock.as_file().lock() {
            Ok(()) => lock.persist(folder.path().join(LOCK))?,
            Err(_) => lock.into_file(),
        };
        let contents = folder.path().join(CONTENTS);
        fs::create_dir(&contents)?;
        let folder = folder.keep();
        live.push(folder.clone());
        Ok(Self {
            folder,
            contents,
            _lock: lock,
        })
    }

    pub fn path(&self) -> &Path {
        &self.contents
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let mut live = live();
        remove(&self.folder);
        live.retain(|it| *it != self.folder);
    }
}

/// The lock goes last, so that a removal which is cut short is taken up again.
fn remove(folder: &Path) {
    let (contents, discarded) = (folder.join(CONTENTS), folder.join(DISCARDED));
    // Whoever is still writing knows only the old name, and so cannot refill what is emptied.
    _ = fs::rename(&contents, &discarded);
    let is_refilled = |error: io::Error| error.kind() == io::ErrorKind::DirectoryNotEmpty;
    (0..REMOVAL_TRIES).find(|_| !fs::remove_dir_all(&discarded).is_err_and(is_refilled));
    if !contents.exists() && !discarded.exists() {
        _ = fs::remove_file(folder.join(LOCK));
        _ = fs::remove_dir(folder);
    }
}

/// For a process that is about to exit: whoever makes or drops a folder afterwards waits for ever.
pub fn remove_all() {
    let live = live();
    live.iter().for_each(|folder| remove(folder));
    std::mem::forget(live);
}

/// Removes the folders of this user's runs that were killed.
pub fn clear_abandoned() {
    let listing = fs::read_dir(std::env::temp_dir());
    for entry in listing.into_iter().flatten().flatten() {
        let (folder, name) = (entry.path(), entry.file_name());
        if name.as_encoded_bytes().starts_with(PREFIX.as_bytes())
            && entry
                .metadata()
                .is_ok_and(|it| it.is_dir() && system::is_ours(&it))
            && fs::symlink_metadata(folder.join(LOCK)).is_ok_and(|it| it.is_file())
            && let Ok(lock) = File::options().write(true).open(folder.join(LOCK))
            && lock.try_lock().is_ok()
        {
            remove(&folder);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;
    use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

    use super::*;

    #[test]
    fn a_folder_goes_even_while_it_is_being_written_to() {
        let scratch = Scratch::new().unwrap();
        let (folder, contents) = (scratch.folder.clone(), scratch.contents.clone());
        let (under_way, is_over) = (Barrier::new(2), AtomicBool::new(false));
        std::thread::scope(|scope| {
            scope.spawn(|| {
                for number in (0..).take_while(|_| !is_over.load(Relaxed)) {
                    _ = fs::write(contents.join(format!("{number}")), "");
                    if number == 2000 {
                        under_way.wait();
                    }
                }
            });
            under_way.wait();
            drop(scratch);
            is_over.store(true, Relaxed);
        });
        assert!(!folder.exists());
    }
}
