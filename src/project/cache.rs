//! Answers that are kept between runs. Losing one costs only time, so failures are ignored.

use std::env;
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;
use solver::cancel;
use xxhash_rust::xxh3::xxh3_64;

const DAY: Duration = Duration::from_secs(24 * 60 * 60);
const KEPT_FOR: Duration = DAY.saturating_mul(30);

/// The place of one answer about one file or folder.
pub struct Entry {
    file: Option<PathBuf>,
    /// Only the executable that stored a value reads it, so its format is free to change.
    executable: Option<String>,
}

fn folder() -> Option<PathBuf> {
    Some(host::system::cache_folder()?.join("suitesmith"))
}

fn executable() -> Option<String> {
    let file = fs::metadata(env::current_exe().ok()?).ok()?;
    Some(format!("{} {:?}", file.len(), file.modified().ok()?))
}

/// Readers see the old bytes or the new. A crash may damage the file, and so it is not synced.
fn store(file: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = file.parent().unwrap_or(file);
    fs::create_dir_all(folder)?;
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    draft.write_all(bytes)?;
    draft.persist(file)?;
    Ok(())
}

fn age(file: &Path) -> Option<Duration> {
    fs::symlink_metadata(file)
        .ok()?
        .modified()
        .ok()?
        .elapsed()
        .ok()
}

/// Removes the answers that were stored long ago. It looks for them once a day.
pub fn prune() {
    let last_time = Entry::of_content(0);
    if last_time
        .file
        .as_deref()
        .and_then(age)
        .is_some_and(|it| it < DAY)
    {
        return;
    }
    last_time.write("", &());
    let listing = folder().and_then(|folder| fs::read_dir(folder).ok());
    for entry in listing.into_iter().flatten().flatten() {
        if age(&entry.path()).is_some_and(|it| it > KEPT_FOR) {
            _ = fs::remove_file(entry.path());
        }
    }
}

impl Entry {
    pub fn about(path: &Path) -> Self {
        let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
        Self {
            executable: executable(),
            ..Self::of_content(xxh3_64(path.as_os_str().as_encoded_bytes()))
        }
    }

    /// For what follows from the hashed content alone, and so serves any executable.
    pub fn of_content(hash: u64) -> Self {
        Self {
            file: folder().map(|folder| folder.join(format!("{hash:016x}.json"))),
            executable: Some(String::new()),
        }
    }

    fn stamp(&self, key: &str) -> Option<String> {
        Some(format!("{} {key}", self.executable.as_ref()?))
    }

    /// The place of a file that goes with the answer.
    pub fn attachment(&self) -> Option<PathBuf> {
        Some(self.file.as_ref()?.with_extension("bin"))
    }

    pub fn attach(&self, bytes: &[u8]) -> Option<PathBuf> {
        (self.attachment()).filter(|it| store(it, bytes).is_ok())
    }

    /// Makes other processes wait until the result is dropped.
    pub fn lock(&self) -> Option<File> {
        let path = self.file.as_ref()?;
        fs::create_dir_all(path.parent()?).ok()?;
        let file = File::create(path.with_extension("lock")).ok()?;
        loop {
            match file.try_lock() {
                Err(TryLockError::WouldBlock) => std::thread::sleep(cancel::POLL),
                result => return result.ok().map(|()| file),
            }
            cancel::checkpoint();
        }
    }

    /// `key` holds all that the answer depends on.
    pub fn read<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        let bytes = fs::read(self.file.as_ref()?).ok()?;
        let (stored, value): (String, T) = serde_json::from_slice(&bytes).ok()?;
        (stored == self.stamp(key)?).then_some(value)
    }

    pub fn forget(&self) {
        _ = self.file.as_ref().map(fs::remove_file);
    }

    pub fn write(&self, key: &str, value: &impl Serialize) {
        if let (Some(path), Some(stamp)) = (&self.file, self.stamp(key))
            && let Ok(json) = serde_json::to_vec(&(stamp, value))
        {
            _ = store(path, &json);
        }
    }
}
