//! Answers that are kept between runs. Losing one costs only time, so failures are ignored.

use std::env;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;
use solver::cancel;
use xxhash_rust::xxh3::xxh3_64;

use super::output::write_atomically;

const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// The place of one answer about one file or folder.
pub struct Entry(Option<PathBuf>);

fn folder() -> Option<PathBuf> {
    Some(host::system::cache_folder()?.join("suitesmith"))
}

/// Only the executable that stored a value reads it, so its format is free to change.
fn stamp(key: &str) -> Option<String> {
    let file = fs::metadata(env::current_exe().ok()?).ok()?;
    Some(format!("{} {:?} {key}", file.len(), file.modified().ok()?))
}

/// Removes the answers that were stored long ago.
pub fn prune() {
    let listing = folder().and_then(|folder| fs::read_dir(folder).ok());
    for entry in listing.into_iter().flatten().flatten() {
        let stored = entry.metadata().and_then(|it| it.modified());
        if stored.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > KEPT_FOR)) {
            _ = fs::remove_file(entry.path());
        }
    }
}

impl Entry {
    pub fn about(path: &Path) -> Self {
        let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
        let name = format!("{:016x}.json", xxh3_64(path.as_os_str().as_encoded_bytes()));
        Self(folder().map(|folder| folder.join(name)))
    }

    /// Makes other processes wait until the result is dropped.
    pub fn lock(&self) -> Option<File> {
        let path = self.0.as_ref()?;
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
        let bytes = fs::read(self.0.as_ref()?).ok()?;
        let (stored, value): (String, T) = serde_json::from_slice(&bytes).ok()?;
        (stored == stamp(key)?).then_some(value)
    }

    pub fn forget(&self) {
        _ = self.0.as_ref().map(fs::remove_file);
    }

    pub fn write(&self, key: &str, value: &impl Serialize) {
        if let (Some(path), Some(stamp)) = (&self.0, stamp(key))
            && let Ok(json) = serde_json::to_vec(&(stamp, value))
        {
            _ = write_atomically(path, &json);
        }
    }
}
