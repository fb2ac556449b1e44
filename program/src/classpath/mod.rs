//! Reads files from the folders and archives of a class path.

mod jar;
mod manifest;
mod nested;

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use host::home;
use host::scratch::Scratch;
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::{InputError, starts_with_any};
use jar::Jar;

/// No real class or resource comes near this, and it keeps a zip bomb out of memory.
const MAX_FILE_BYTES: u64 = 64 << 20;
const MAX_FOLDER_DEPTH: usize = 64;
/// Below these lie the parts of an archive, and Spring Boot's launcher: no classes of the user's.
const WRAPPING: &str = "META-INF/ BOOT-INF/ WEB-INF/ org/springframework/boot/loader/";

/// The entries in the order of search, with those that manifests and nested parts add.
#[derive(Default)]
pub struct ClassPath {
    entries: Vec<Entry>,
    /// These hold the nested parts and the copies for as long as they are read.
    unpacked: Vec<Scratch>,
}

struct Entry {
    /// Where a JVM can read it.
    path: PathBuf,
    /// What javac gets instead, if it would follow the manifest to a file that is no jar, and fail.
    copy: Option<PathBuf>,
    /// Where the user would look for it.
    label: String,
    jar: Option<Jar>,
}

/// An entry as javac and a real JVM get it.
#[derive(PartialEq, Eq)]
pub struct ListedEntry {
    pub path: PathBuf,
    /// The internal names of a jar's packages. `None` leaves it open which it has.
    pub packages: Option<Vec<String>>,
}

impl From<PathBuf> for ListedEntry {
    fn from(path: PathBuf) -> Self {
        Self {
            path,
            packages: None,
        }
    }
}

/// What a name stands for in an entry.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Found {
    File,
    Folder,
}

/// The files of one entry that are no classes.
pub struct ResourceList<'a> {
    pub path: &'a Path,
    /// As the code under test asks for them.
    pub names: Vec<String>,
    entry: &'a Entry,
    /// Where they lie in the entry.
    prefix: &'static str,
}

impl ResourceList<'_> {
    pub fn is_jar(&self) -> bool {
        self.entry.jar.is_some()
    }

    pub fn read(&self, name: &str) -> Option<Vec<u8>> {
        self.entry.read(&format!("{}{name}", self.prefix))?.ok()
    }
}

impl Entry {
    fn read(&self, name: &str) -> Option<Result<Vec<u8>, String>> {
        if let Some(jar) = &self.jar {
            return jar.read(name);
        }
        let path = self.path_of(name).filter(|it| it.is_file())?;
        let file = File::open(path).map_err(|error| error.to_string());
        Some(file.and_then(read_capped))
    }

    /// Names come from the code under test, which must not read outside the class path.
    fn path_of(&self, name: &str) -> Option<PathBuf> {
        let escapes = name.starts_with('/')
            || name.contains(['\\', ':'])
            || name.split('/').any(|part| part == "..");
        (!escapes).then(|| self.path.join(name))
    }

    fn find(&self, name: &str) -> Option<Found> {
        let (is_file, is_folder) = match &self.jar {
            Some(jar) => {
                let folder = format!("{}/", name.trim_end_matches('/'));
                (jar.has(name), jar.has(&folder))
            }
            None => self.path_of(name).map(|it| (it.is_file(), it.is_dir()))?,
        };
        (is_folder.then_some(Found::Folder)).or(is_file.then_some(Found::File))
    }

    fn files(&self) -> Vec<String> {
        let mut files = Vec::new();
        match &self.jar {
            Some(jar) => files.extend(jar.names().map(String::from)),
            None => list_folder(&self.path, "", 0, &mut files),
        }
        files
    }

    fn resources(&self) -> ResourceList<'_> {
        let files = self.files();
        let is_used = |prefix: &&str| files.iter().any(|it| it.starts_with(prefix));
        let prefix = nested::CLASSES.into_iter().find(is_used);
        let prefix = prefix.filter(|_| self.jar.is_some()).unwrap_or_default();
        let names = (files.iter().filter_map(|it| it.strip_prefix(prefix)))
            .filter(|it| !it.ends_with(".class") && !it.ends_with('/'));
        ResourceList {
            path: &self.path,
            names: names.map(String::from).collect(),
            entry: self,
            prefix,
        }
    }
}

impl ClassPath {
    pub fn open(paths: &[PathBuf], java_version: u16) -> Result<Self, InputError> {
        let (mut classpath, mut seen) = (Self::default(), FxHashSet::default());
        let given = paths.iter().map(|it| (it.clone(), home::shown(it)));
        let mut pending = open_all(given, java_version)?;
        pending.reverse();
        while let Some(mut entry) = pending.pop() {
            if !seen.insert(fs::canonicalize(&entry.path).unwrap_or_else(|_| entry.path.clone())) {
                continue;
            }
            if let Some(jar) = &entry.jar {
                let unusable = |cause| InputError::Entry {
                    name: entry.label.clone(),
                    cause,
                };
                let unpacked = nested::unpack(jar).map_err(unusable)?;
                if let Some((folder, parts)) = unpacked {
                    let labelled = (parts.into_iter())
                        .map(|(path, name)| (path, format!("{}!/{name}", entry.label)));
                    classpath.entries.extend(open_all(labelled, java_version)?);
                    classpath.unpacked.push(folder);
                }
                // As on a JVM, it is no error for a manifest to name what is missing or no jar.
                let named = jar.manifest.class_path(&entry.path);
                let labelled = named.filter(|it| it.exists()).map(|path| {
                    let by = home::shown(&entry.path);
                    let label = format!("{} (named by the manifest of {by})", home::shown(&path));
                    (path, label)
                });
                let named = open_each(labelled, java_version);
                if named.iter().any(Result::is_err) {
                    let copied = jar.copy_alone(entry.path.file_name().unwrap_or_default());
                    let (folder, copy) =
                        copied.map_err(|it| unusable(format!("cannot copy it: {it}")))?;
                    classpath.unpacked.push(folder);
                    entry.copy = Some(copy);
                }
                pending.extend(named.into_iter().flatten().rev());
            }
            classpath.entries.push(entry);
        }
        Ok(classpath)
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn is_folder(&self, entry: usize) -> bool {
        self.entries[entry].jar.is_none()
    }

    pub fn paths(&self) -> Vec<PathBuf> {
        let paths = self
            .entries
            .iter()
            .map(|it| it.copy.as_ref().unwrap_or(&it.path));
        paths.cloned().collect()
    }

    pub fn listed(&self) -> Vec<ListedEntry> {
        let list = |(path, entry): (PathBuf, &Entry)| ListedEntry {
            path,
            packages: entry.jar.as_ref().map(|it| it.packages().into()),
        };
        let entries = self.paths().into_par_iter().zip(&self.entries);
        entries.map(list).collect()
    }

    /// The first entry that has the file, with its bytes or the reason why they cannot be read.
    pub fn read(&self, name: &str) -> Option<(usize, Result<Vec<u8>, String>)> {
        (0..self.len()).find_map(|entry| Some((entry, self.read_from(entry, name)?)))
    }

    pub fn guards(&self, entry: usize, package: &str) -> bool {
        (self.entries[entry].jar.as_ref()).is_some_and(|jar| jar.guards(package))
    }

    /// Each entry that has the name.
    pub fn find(&self, name: &str) -> impl Iterator<Item = (usize, Found)> {
        (self.entries.iter().enumerate()).filter_map(|(at, it)| Some((at, it.find(name)?)))
    }

    pub fn read_from(&self, entry: usize, name: &str) -> Option<Result<Vec<u8>, String>> {
        self.entries[entry].read(name)
    }

    pub fn resource_lists(&self, wants_jar: &dyn Fn(&Path) -> bool) -> Vec<ResourceList<'_>> {
        let wanted = (self.entries.iter()).filter(|it| it.jar.is_none() || wants_jar(&it.path));
        wanted.map(Entry::resources).collect()
    }

    /// The internal names of an entry's classes, sorted.
    pub fn class_names(&self, entry: usize) -> Vec<String> {
        let files = self.entries[entry].files();
        (files.iter().filter_map(|file| file.strip_suffix(".class")))
            .filter(|name| !name.ends_with("-info") && !starts_with_any(WRAPPING, name))
            .map(String::from)
            .sorted_unstable()
            .collect()
    }

    /// The files of all entries but those that another class path has too, in the same order.
    pub fn files_beside(&self, other: &Self) -> impl Iterator<Item = String> {
        let mut next = 0;
        let is_own = move |entry: &&Entry| {
            let mut later = other.entries[next..].iter();
            let shared = later.position(|it| it.path == entry.path);
            next += shared.map_or(0, |it| it + 1);
            shared.is_none()
        };
        let files = self.entries.iter().filter(is_own).flat_map(Entry::files);
        files.filter(|it| !it.is_empty() && !it.ends_with('/'))
    }

    /// Where a class was read from, for messages.
    pub fn describe(&self, entry: usize, class: &str) -> String {
        let entry = &self.entries[entry];
        match entry.jar {
            Some(_) => entry.label.clone(),
            None => home::shown(&entry.path.join(format!("{class}.class"))),
        }
    }
}

/// Opens paths with their labels. The error is that of the first one that fails.
fn open_all(
    paths: impl Iterator<Item = (PathBuf, String)>,
    java_version: u16,
) -> Result<Vec<Entry>, InputError> {
    open_each(paths, java_version).into_iter().collect()
}

fn open_each(
    paths: impl Iterator<Item = (PathBuf, String)>,
    java_version: u16,
) -> Vec<Result<Entry, InputError>> {
    let open = |(path, label): (PathBuf, String)| match jar_at(&path, java_version) {
        Ok(jar) => Ok(Entry {
            path,
            copy: None,
            label,
            jar,
        }),
        Err(cause) => Err(InputError::Entry { name: label, cause }),
    };
    Vec::from_iter(paths).into_par_iter().map(open).collect()
}

/// `None` is a folder.
fn jar_at(path: &Path, java_version: u16) -> Result<Option<Jar>, String> {
    let metadata = fs::metadata(path).map_err(|error| error.to_string())?;
    if metadata.is_dir() {
        fs::read_dir(path).map_err(|error| error.to_string())?;
        Ok(None)
    } else if !metadata.is_file() {
        Err("it is neither a folder nor a jar".into())
    } else if path.extension().is_some_and(|it| it == "class") {
        Err("it is a class file; give the folder in which its package starts".into())
    } else {
        Jar::open(path, java_version).map(Some)
    }
}

fn read_capped(reader: impl Read) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    let read = reader.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes);
    if read.map_err(|error| format!("it is damaged ({error})"))? as u64 > MAX_FILE_BYTES {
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
