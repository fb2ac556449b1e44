//! Reads files from the folders and jars of a class path.

use std::fs::{self, File};
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use zip::ZipArchive;

use super::InputError;

/// No real class or resource comes near this, and it keeps a zip bomb out of memory.
const MAX_FILE_BYTES: u64 = 64 << 20;
const MAX_FOLDER_DEPTH: usize = 64;

pub struct ClassPath {
    entries: Vec<Entry>,
}

struct Entry {
    path: PathBuf,
    jar: Option<Jar>,
}

struct Jar {
    archive: Mutex<ZipArchive<BufReader<File>>>,
    /// Positions in the archive, by the name that a JVM of our version would see.
    files: FxHashMap<String, usize>,
}

impl ClassPath {
    pub fn open(paths: &[PathBuf], java_version: u16) -> Result<Self, InputError> {
        let opened: Vec<_> = paths
            .par_iter()
            .map(|path| {
                Entry::open(path, java_version).map_err(|cause| InputError::Entry {
                    path: path.clone(),
                    cause,
                })
            })
            .collect();
        let entries = opened.into_iter().collect::<Result<_, _>>()?;
        Ok(Self { entries })
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// The first entry that has the file, with its bytes or the reason why they cannot be read.
    pub fn read(&self, name: &str) -> Option<(usize, Result<Vec<u8>, String>)> {
        (0..self.len()).find_map(|entry| Some((entry, self.read_from(entry, name)?)))
    }

    pub fn read_from(&self, entry: usize, name: &str) -> Option<Result<Vec<u8>, String>> {
        let entry = &self.entries[entry];
        if let Some(jar) = &entry.jar {
            return Some(jar.read(*jar.files.get(name)?));
        }
        // Names come from the code under test, which must not read outside the class path.
        let escapes = name.starts_with('/')
            || name.contains(['\\', ':'])
            || name.split('/').any(|part| part == "..");
        let path = entry.path.join(name);
        (!escapes && path.is_file()).then(|| {
            File::open(path)
                .map_err(|error| error.to_string())
                .and_then(read_capped)
        })
    }

    /// The internal names of an entry's classes, sorted.
    pub fn class_names(&self, entry: usize) -> Vec<String> {
        let entry = &self.entries[entry];
        let mut files = Vec::new();
        match &entry.jar {
            Some(jar) => files.extend(jar.files.keys().cloned()),
            None => list_folder(&entry.path, "", 0, &mut files),
        }
        let mut names: Vec<String> = files
            .iter()
            .filter_map(|file| file.strip_suffix(".class"))
            .filter(|name| !name.starts_with("META-INF/") && !name.ends_with("-info"))
            .map(String::from)
            .collect();
        names.sort_unstable();
        names
    }

    /// Where a class was read from, for messages.
    pub fn describe(&self, entry: usize, class: &str) -> String {
        let entry = &self.entries[entry];
        match entry.jar {
            Some(_) => entry.path.display().to_string(),
            None => entry
                .path
                .join(format!("{class}.class"))
                .display()
                .to_string(),
        }
    }
}

impl Entry {
    fn open(path: &Path, java_version: u16) -> Result<Self, String> {
        let metadata = fs::metadata(path).map_err(|error| error.to_string())?;
        let jar = if metadata.is_dir() {
            None
        } else if metadata.is_file() {
            Some(Jar::open(path, java_version)?)
        } else {
            return Err("it is neither a folder nor a jar".into());
        };
        Ok(Self {
            path: path.into(),
            jar,
        })
    }
}

impl Jar {
    fn open(path: &Path, java_version: u16) -> Result<Self, String> {
        let file = File::open(path).map_err(|error| error.to_string())?;
        let archive = ZipArchive::new(BufReader::new(file))
            .map_err(|error| format!("it is damaged or not a jar ({error})"))?;
        let files = (0..archive.len())
            .filter_map(|at| Some((archive.name_for_index(at)?.ok()?.into_owned(), at)))
            .collect();
        let mut jar = Self {
            archive: Mutex::new(archive),
            files,
        };
        if jar.is_multi_release() {
            jar.prefer_versions_up_to(java_version);
        }
        Ok(jar)
    }

    fn is_multi_release(&self) -> bool {
        let manifest = self.files.get("META-INF/MANIFEST.MF");
        manifest
            .and_then(|&at| self.read(at).ok())
            .is_some_and(|manifest| {
                String::from_utf8_lossy(&manifest)
                    .lines()
                    .any(|line| line.trim().eq_ignore_ascii_case("Multi-Release: true"))
            })
    }

    fn prefer_versions_up_to(&mut self, java_version: u16) {
        let mut versioned: Vec<(u16, String, usize)> = (self.files.iter())
            .filter_map(|(name, &at)| {
                let (version, name) = name.strip_prefix("META-INF/versions/")?.split_once('/')?;
                Some((version.parse().ok()?, name.into(), at))
            })
            .filter(|(version, ..)| *version <= java_version)
            .collect();
        versioned.sort_unstable();
        self.files
            .extend(versioned.into_iter().map(|(_, name, at)| (name, at)));
    }

    fn read(&self, at: usize) -> Result<Vec<u8>, String> {
        let mut archive = self.archive.lock().unwrap_or_else(PoisonError::into_inner);
        read_capped(archive.by_index(at).map_err(|error| error.to_string())?)
    }
}

fn read_capped(reader: impl Read) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    let read = reader.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes);
    if read.map_err(|error| error.to_string())? as u64 > MAX_FILE_BYTES {
        return Err(format!("it is larger than {} MiB", MAX_FILE_BYTES >> 20));
    }
    Ok(bytes)
}

fn list_folder(folder: &Path, prefix: &str, depth: usize, files: &mut Vec<String>) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
        // Links to folders are not followed: they can form cycles.
        if !entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            files.push(name);
        } else if depth < MAX_FOLDER_DEPTH {
            list_folder(&entry.path(), &format!("{name}/"), depth + 1, files);
        }
    }
}
