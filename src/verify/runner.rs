//! Our Java side in compiled form, with an archive of the JDK's classes that it loads.
//!
//! Both come from the cache. If they are not there, a JVM that sees nothing of the user's makes them.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Instant;
use std::{env, fs, io};

use serde::{Deserialize, Serialize};
use solver::cancel;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::jvm::{Event, Installation, Jvm, Silence};
use super::{PATIENCE, VerifyError, stand_in};
use crate::project::cache::Entry;
use crate::project::walk;

const LAUNCHER: &str = include_str!("java/Launcher.java");
const SOURCES: [(&str, &str); 15] = [
    ("Checks", include_str!("java/Checks.java")),
    ("ClassPath", include_str!("java/ClassPath.java")),
    ("Events", include_str!("java/Events.java")),
    ("Folder", include_str!("java/Folder.java")),
    ("Hidden", include_str!("java/Hidden.java")),
    ("Main", include_str!("java/Main.java")),
    ("Mocks", include_str!("java/Mocks.java")),
    ("Pass", include_str!("java/Pass.java")),
    ("Rows", include_str!("java/Rows.java")),
    ("SuiteCompiler", include_str!("java/SuiteCompiler.java")),
    ("TestCompiler", include_str!("java/TestCompiler.java")),
    // These run on the SJVM.
    ("Doubles", include_str!("java/sjvm/Doubles.java")),
    ("Driver", include_str!("java/sjvm/Driver.java")),
    ("Marks", include_str!("java/sjvm/Marks.java")),
    ("Rows", include_str!("java/sjvm/Rows.java")),
];
const NEW_ARCHIVE: &str = "archive.jsa";

/// Class files by internal name.
pub type Classes = Vec<(String, Vec<u8>)>;

/// The runner of one installation.
pub struct Runner {
    sources: Vec<(&'static str, String)>,
    entry: Entry,
    stage: Stage,
}

enum Stage {
    Absent,
    Compiling(Jvm),
    /// With the archive, if there is one.
    Compiled(Option<PathBuf>),
}

#[derive(Serialize, Deserialize)]
struct Cached {
    classes: Classes,
    /// A JVM would crash on a damaged archive. Not every JDK makes one.
    archive_hash: Option<u64>,
}

impl Runner {
    pub fn new(installation: &Installation) -> Self {
        let own = SOURCES.map(|(name, text)| (name, text.to_owned()));
        let sources = Vec::from_iter(own.into_iter().chain(stand_in::sources()));
        let mut hasher = Xxh3::new();
        for text in (sources.iter().map(|it| &*it.1)).chain([LAUNCHER, &installation.jdk_identity])
        {
            hasher.update(text.as_bytes());
        }
        Self {
            sources,
            entry: Entry::of_content(hasher.digest()),
            stage: Stage::Absent,
        }
    }

    /// Says whether it has only just started to compile, so that a launch would have to wait.
    pub fn prepare(&mut self, installation: &Installation) -> Result<bool, VerifyError> {
        let Stage::Absent = self.stage else {
            return Ok(false);
        };
        self.stage = match self.take_from_cache(installation.folder.path())? {
            Stage::Absent => Stage::Compiling(self.start_compiler(installation, true)?),
            compiled => compiled,
        };
        Ok(matches!(self.stage, Stage::Compiling(_)))
    }

    pub fn launch(&mut self, installation: &Installation) -> Result<Jvm, VerifyError> {
        self.prepare(installation)?;
        let archive = match std::mem::replace(&mut self.stage, Stage::Absent) {
            Stage::Compiling(compiler) => self.await_compiler(installation, compiler)?,
            Stage::Compiled(archive) => archive,
            Stage::Absent => None,
        };
        // The option takes a list of paths. A JVM does without an archive that is gone by now.
        let usable = archive.iter().filter(|it| env::join_paths([it]).is_ok());
        let mut arguments = Vec::from_iter(usable.map(|it| option("-XX:SharedArchiveFile=", it)));
        arguments.extend([
            "suitesmith.verify.Main".into(),
            installation.folder.path().into(),
        ]);
        self.stage = Stage::Compiled(archive);
        installation.launch_with(&arguments)
    }

    fn take_from_cache(&self, root: &Path) -> io::Result<Stage> {
        let archive = self.entry.attachment();
        let is_whole = |it: &Cached| {
            (it.archive_hash).is_none_or(|hash| archive.as_deref().and_then(hash_of) == Some(hash))
        };
        let Some(cached) = self.entry.read("").filter(is_whole) else {
            return Ok(Stage::Absent);
        };
        for (name, bytes) in cached.classes {
            store_class(&root.join("classes"), &name, &bytes)?;
        }
        Ok(Stage::Compiled(cached.archive_hash.and(archive)))
    }

    fn start_compiler(
        &self,
        installation: &Installation,
        archives: bool,
    ) -> Result<Jvm, VerifyError> {
        let root = installation.folder.path();
        let launcher = root.join("Launcher.java");
        fs::write(&launcher, LAUNCHER)?;
        for (index, (name, text)) in self.sources.iter().enumerate() {
            // A folder each, because both JUnits have a `Test`.
            let place = root.join("sources").join(index.to_string());
            fs::create_dir_all(&place)?;
            fs::write(place.join(format!("{name}.java")), text)?;
        }
        let archive =
            archives.then(|| option("-XX:ArchiveClassesAtExit=", &root.join(NEW_ARCHIVE)));
        installation.spawn(&Vec::from_iter(
            archive.into_iter().chain([launcher.into(), root.into()]),
        ))
    }

    /// Fills the cache, and returns the archive in it.
    fn await_compiler(
        &self,
        installation: &Installation,
        mut compiler: Jvm,
    ) -> Result<Option<PathBuf>, VerifyError> {
        let mut reply = compiler.receive(PATIENCE);
        // Java 11 refuses to make an archive, as does a JDK that has none of its own.
        if let Err(Silence::Exited { .. }) = reply {
            compiler = self.start_compiler(installation, false)?;
            reply = compiler.receive(PATIENCE);
        }
        if !matches!(reply, Ok(Event::Done)) {
            return Err(installation.explain(reply));
        }
        let (root, since) = (installation.folder.path(), Instant::now());
        let status = (compiler.child)
            .wait_unless(|| cancel::is_requested() || since.elapsed() > PATIENCE)?;
        cancel::checkpoint();
        let archive = fs::read(root.join(NEW_ARCHIVE))
            .ok()
            .filter(|_| status.success());
        let kept = archive.as_ref().and_then(|it| self.entry.attach(it));
        let cached = Cached {
            classes: classes_in(&root.join("classes")),
            archive_hash: archive.as_deref().map(xxh3_64),
        };
        self.entry.write("", &cached);
        Ok(kept)
    }
}

fn option(name: &str, path: &Path) -> OsString {
    OsString::from_iter([name.as_ref(), path.as_os_str()])
}

fn hash_of(file: &Path) -> Option<u64> {
    Some(xxh3_64(&fs::read(file).ok()?))
}

pub fn store_class(folder: &Path, name: &str, bytes: &[u8]) -> io::Result<()> {
    let file = folder.join(format!("{name}.class"));
    fs::create_dir_all(file.parent().unwrap_or(folder)).and_then(|()| fs::write(file, bytes))
}

pub fn classes_in(folder: &Path) -> Classes {
    let read = |file: PathBuf| {
        let parts = file
            .strip_prefix(folder)
            .ok()?
            .iter()
            .map(|it| it.to_string_lossy());
        let name = Vec::from_iter(parts).join("/");
        Some((name.strip_suffix(".class")?.into(), fs::read(&file).ok()?))
    };
    walk(folder, &|_| true)
        .into_iter()
        .filter_map(read)
        .collect()
}
