//! One jar, as a JVM of our version sees it.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use host::scratch::Scratch;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::manifest::{self, Manifest};
use super::read_capped;

const MANIFEST: &str = "META-INF/MANIFEST.MF";
const MAX_FILES: usize = 1 << 20;
/// A JVM ignores the versions before this one.
const FIRST_VERSION: u16 = 8;

pub struct Jar {
    archive: ZipArchive<OnDemand>,
    /// The positions of the files in `META-INF/versions` that take the place of others.
    versioned: FxHashMap<String, usize>,
    pub manifest: Manifest,
    is_signed: bool,
    packages: OnceLock<Vec<String>>,
}

fn is_signature(name: &[u8]) -> bool {
    let Some((folder, file)) = name.split_at_checked("META-INF/".len()) else {
        return false;
    };
    folder.eq_ignore_ascii_case(b"META-INF/")
        && !file.contains(&b'/')
        && file.to_ascii_uppercase().ends_with(b".SF")
}

impl Jar {
    pub fn open(path: &Path, java_version: u16) -> Result<Self, String> {
        let mut file = OnDemand {
            path: path.into(),
            file: None,
        };
        file.opened().map_err(|error| error.to_string())?;
        let archive = ZipArchive::new(file)
            .map_err(|error| format!("it is damaged or not a jar ({error})"))?;
        if archive.len() > MAX_FILES {
            return Err(format!("it holds more than {MAX_FILES} files"));
        }
        let mut jar = Self {
            archive: archive.clone(),
            versioned: FxHashMap::default(),
            manifest: Manifest::default(),
            is_signed: archive.file_names_raw().any(is_signature),
            packages: OnceLock::new(),
        };
        if let Some(manifest) = jar.read(MANIFEST) {
            let bytes = manifest.map_err(|cause| format!("its manifest: {cause}"))?;
            jar.manifest = Manifest::parse(&bytes);
        }
        if jar.manifest.is_multi_release {
            jar.versioned = jar.versions_up_to(java_version);
        }
        Ok(jar)
    }

    /// The archive, with a file handle of its own.
    pub fn archive(&self) -> ZipArchive<OnDemand> {
        self.archive.clone()
    }

    /// The names in the archive, by position. A JVM reads them as UTF-8, whatever their flags say.
    pub fn stored_names(&self) -> impl Iterator<Item = (usize, &str)> {
        let names = self.archive.file_names_raw().enumerate();
        names.filter_map(|(at, name)| Some((at, str::from_utf8(name).ok()?)))
    }

    /// Each name that can be read, once.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        (self.stored_names().map(|(_, name)| name))
            .filter(|&name| !self.versioned.contains_key(name))
            .chain(self.versioned.keys().map(String::as_str))
    }

    /// Those that hold a class.
    pub fn packages(&self) -> &[String] {
        self.packages.get_or_init(|| {
            let classes = self.names().filter(|it| it.ends_with(".class"));
            let packages = classes.map(|it| it.rsplit_once('/').unwrap_or_default().0);
            packages.dedup().unique().map(String::from).collect()
        })
    }

    fn position(&self, name: &str) -> Option<usize> {
        (self.versioned.get(name).copied())
            .or_else(|| self.archive.index_for_name_raw(name.as_bytes()))
    }

    /// Whether a JVM refuses a class from elsewhere in this package: the jar seals it, or is signed.
    pub fn guards(&self, package: &str) -> bool {
        self.is_signed || self.manifest.seals(package)
    }

    pub fn has(&self, name: &str) -> bool {
        self.position(name).is_some()
    }

    pub fn read(&self, name: &str) -> Option<Result<Vec<u8>, String>> {
        let at = self.position(name)?;
        Some(match self.archive().by_index(at) {
            Ok(file) => read_capped(file),
            Err(error) => Err(format!("it is damaged ({error})")),
        })
    }

    /// A copy whose manifest names no other entry. A signature would no longer fit, so it has none.
    pub fn copy_alone(&self, name: &OsStr) -> io::Result<(Scratch, PathBuf)> {
        let (folder, mut archive) = (Scratch::new()?, self.archive());
        let path = folder.path().join(name);
        let mut copy = ZipWriter::new(BufWriter::new(File::create(&path)?));
        let text = self.read(MANIFEST).transpose().map_err(io::Error::other)?;
        copy.start_file(MANIFEST, SimpleFileOptions::default())?;
        copy.write_all(&manifest::without_class_path(&text.unwrap_or_default()))?;
        for (at, name) in self.stored_names() {
            if name != MANIFEST && !is_signature(name.as_bytes()) {
                copy.raw_copy_file(archive.by_index_raw(at)?)?;
            }
        }
        copy.finish()?.flush()?;
        Ok((folder, path))
    }

    fn versions_up_to(&self, java_version: u16) -> FxHashMap<String, usize> {
        let mut versioned: Vec<(u16, &str, usize)> = (self.stored_names())
            .filter_map(|(at, name)| {
                let (version, name) = name.strip_prefix("META-INF/versions/")?.split_once('/')?;
                Some((version.parse().ok()?, name, at))
            })
            .filter(|(version, name, _)| {
                (FIRST_VERSION..=java_version).contains(version) && !name.starts_with("META-INF/")
            })
            .collect();
        versioned.sort_unstable();
        (versioned.into_iter().map(|(_, name, at)| (name.into(), at))).collect()
    }
}

/// A file whose copies open it anew when they are first read. So threads read a jar side by side,
/// and a class path may have more jars than a process may have open files.
pub struct OnDemand {
    path: Arc<Path>,
    file: Option<BufReader<File>>,
}

impl OnDemand {
    fn opened(&mut self) -> io::Result<&mut BufReader<File>> {
        match &mut self.file {
            Some(file) => Ok(file),
            closed => Ok(closed.insert(BufReader::new(File::open(&self.path)?))),
        }
    }
}

impl Clone for OnDemand {
    fn clone(&self) -> Self {
        Self {
            path: self.path.clone(),
            file: None,
        }
    }
}

impl Read for OnDemand {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.opened()?.read(buffer)
    }
}

impl Seek for OnDemand {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.opened()?.seek(to)
    }

    // The default would empty the buffer.
    fn stream_position(&mut self) -> io::Result<u64> {
        self.opened()?.stream_position()
    }
}
