//! Hashes of the files that define a build, which tell when it has changed.

use std::fs;
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::Xxh3;

use super::tool::{Launcher, Tool};
use crate::project::walk;

/// The endings of the names of the files that define a build.
const BUILD_FILES: [&str; 10] = [
    "pom.xml",
    "maven.config",
    "jvm.config",
    "extensions.xml",
    ".gradle",
    ".gradle.kts",
    "gradle.properties",
    "-wrapper.properties",
    ".versions.toml",
    ".lockfile",
];
const PERSONAL_BUILD_FILES: [&str; 3] = [
    ".m2/settings.xml",
    ".m2/toolchains.xml",
    ".gradle/gradle.properties",
];
const BUILD_VARIABLES: [&str; 4] = ["JAVA_HOME", "MAVEN_ARGS", "MAVEN_OPTS", "GRADLE_OPTS"];
/// What tools put into folders of these names defines no build.
const NOT_SEARCHED: [&str; 7] = [
    "target",
    "build",
    "node_modules",
    ".git",
    ".gradle",
    ".kotlin",
    ".idea",
];

/// A module may have any name.
fn may_define(folder: &Path) -> bool {
    !NOT_SEARCHED.iter().any(|name| folder.ends_with(name)) || Tool::defined_in(folder).is_some()
}

/// Of the bytes of files, and of the times of all that is in folders.
pub fn hash(paths: &[PathBuf]) -> u64 {
    let mut hasher = Xxh3::new();
    for path in paths {
        hasher.update(path.as_os_str().as_encoded_bytes());
        if path.is_file() {
            hasher.update(&fs::read(path).unwrap_or_default());
        }
        for file in walk(path, &may_define).iter().filter(|it| it.is_file()) {
            let changed = file.metadata().and_then(|it| it.modified()).ok();
            hasher.update(format!("{file:?} {changed:?}").as_bytes());
        }
    }
    hasher.digest()
}

/// A hash of all that is known to define the build before it is asked.
pub fn key(launcher: &Launcher) -> String {
    let is_sources = |it: &Path| it.ends_with("src/main/java") || it.ends_with("src/test/java");
    let mut files = walk(&launcher.root, &|it| may_define(it) && !is_sources(it));
    files.retain(|file| {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        file.is_file() && BUILD_FILES.iter().any(|ending| name.ends_with(ending))
    });
    let home = std::env::home_dir().unwrap_or_default();
    files.extend(PERSONAL_BUILD_FILES.map(|file| home.join(file)));
    let variables = BUILD_VARIABLES.map(std::env::var_os);
    let mut hasher = Xxh3::with_seed(hash(&files));
    hasher.update(format!("{:?} {variables:?}", launcher.java_home).as_bytes());
    format!("{:016x}", hasher.digest())
}
