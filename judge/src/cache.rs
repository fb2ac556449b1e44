//! Folders under `target/` that one process at a time may fill.

use std::fs::{self, File};
use std::path::PathBuf;

use crate::{Result, workspace};

pub fn folder(name: &str) -> Result<PathBuf> {
    let folder = workspace().join("target").join(name);
    fs::create_dir_all(&folder)?;
    Ok(folder)
}

/// Waits for every other thread and process to drop its lock on `path`.
pub fn lock(path: PathBuf) -> Result<File> {
    let mut name = path.into_os_string();
    name.push(".lock");
    let file = File::create(name)?;
    file.lock()?;
    Ok(file)
}
