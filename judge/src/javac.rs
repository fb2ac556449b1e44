//! Compiles folders of Java source, once for each state of their contents.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use crate::{Error, Jdk, PINNED_JDK, Result, cache, succeed, workspace};

/// Compiles a folder, given from the repository's root, with the pinned JDK and release.
/// Returns the folder of its classes.
pub fn fixtures(folder: impl AsRef<Path>) -> Result<PathBuf> {
    Jdk::pinned()?.compile(folder, PINNED_JDK, &[])
}

impl Jdk {
    /// Like [`fixtures`], with this JDK, for any release and against a class path.
    pub fn compile(
        &self,
        folder: impl AsRef<Path>,
        release: u16,
        classpath: &[PathBuf],
    ) -> Result<PathBuf> {
        let folder = workspace().join(folder);
        let mut sources = Vec::new();
        collect_sources(&folder, &mut sources)
            .map_err(|error| Error(format!("cannot read {}: {error}", folder.display())))?;
        sources.sort();
        let mut hasher = DefaultHasher::new();
        (fs::read(self.home().join("release"))?, release, classpath).hash(&mut hasher);
        for source in &sources {
            (source.strip_prefix(&folder).ok(), fs::read(source)?).hash(&mut hasher);
        }
        let name = folder.file_name().unwrap_or_default().display();
        let parent = cache::folder("classes")?;
        let classes = parent.join(format!("{name}-{:016x}", hasher.finish()));
        let _lock = cache::lock(classes.clone())?;
        if !classes.exists() {
            let staging = tempfile::tempdir_in(parent)?;
            succeed(
                self.tool("javac")
                    .args(["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC"])
                    .args(["-g", "-proc:none", "-encoding", "UTF-8"])
                    .args(["--release", &release.to_string(), "-d"])
                    .arg(staging.path())
                    .arg("-cp")
                    .arg(join(
                        classpath
                            .iter()
                            .map(PathBuf::as_path)
                            .chain([staging.path()]),
                    )?)
                    .args(sources),
            )?;
            fs::rename(staging.keep(), &classes)?;
        }
        Ok(classes)
    }
}

/// Joins entries into a class path.
pub fn join(entries: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<String> {
    let absolute = entries.into_iter().map(std::path::absolute);
    let joined = std::env::join_paths(absolute.collect::<std::io::Result<Vec<_>>>()?)
        .map_err(|error| Error(format!("cannot build a class path: {error}")))?;
    Ok(joined.display().to_string())
}

fn collect_sources(folder: &Path, sources: &mut Vec<PathBuf>) -> std::io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            collect_sources(&path, sources)?;
        } else if path
            .extension()
            .is_some_and(|extension| extension == "java")
        {
            sources.push(path);
        }
    }
    Ok(())
}
