//! The user's side of a run: their build, the classes that they name, and the files that they get.

pub mod build;
pub mod cache;
pub mod changes;
pub mod checkout;
pub mod fingerprint;
mod git;
pub mod layout;
pub mod output;
pub mod pattern;
pub mod resources;
pub mod selection;
pub mod shard;
pub mod suggestion;
pub mod suite_file;
pub mod syntax;
pub mod typed;

use std::fs;
use std::path::{Path, PathBuf};

/// Deeper folders are not searched.
const MAX_FOLDER_DEPTH: usize = 64;

/// Empty if the file cannot be read.
pub fn lossy_text(file: &Path) -> String {
    String::from_utf8_lossy(&fs::read(file).unwrap_or_default()).into()
}

/// Everything below a folder, sorted. Links to folders are not followed: they can form cycles.
pub fn walk(folder: &Path, enters: &impl Fn(&Path) -> bool) -> Vec<PathBuf> {
    let (mut found, mut open) = (Vec::new(), vec![(folder.to_path_buf(), 0)]);
    while let Some((folder, depth)) = open.pop() {
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let (path, is_folder) = (entry.path(), entry.file_type().is_ok_and(|it| it.is_dir()));
            if is_folder && depth < MAX_FOLDER_DEPTH && enters(&path) {
                open.push((path.clone(), depth + 1));
            }
            found.push(path);
        }
    }
    found.sort();
    found
}
