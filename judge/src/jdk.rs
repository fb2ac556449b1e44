//! Finds installed JDKs by major version. `scripts/setup` looks in the same places.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::{Error, Result, workspace};

/// The major version that snapshots and coverage figures hold for.
pub const PINNED_JDK: u16 = 17;
const OLDEST_JDK: u16 = 11;
pub(crate) const NEWEST_JDK: u16 = 25;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Jdk {
    home: PathBuf,
    major: u16,
}

impl Jdk {
    pub fn pinned() -> Result<Jdk> {
        Jdk::find(PINNED_JDK)
    }

    /// The JDK that `SUITESMITH_JDK_<major>` names, else the first of that version in
    /// `JAVA_HOME`, `target/tools` and the usual folders.
    pub fn find(major: u16) -> Result<Jdk> {
        let variable = format!("SUITESMITH_JDK_{major}");
        if let Some(home) = env::var_os(&variable) {
            return (Jdk::at(Path::new(&home)).filter(|jdk| jdk.major == major)).ok_or_else(|| {
                Error(format!(
                    "{variable} is {}, which is no JDK {major}",
                    home.display()
                ))
            });
        }
        let found = discover();
        if let Some(jdk) = found.iter().find(|jdk| jdk.major == major) {
            return Ok(jdk.clone());
        }
        let others: Vec<_> = (found.iter())
            .map(|jdk| format!("{} at {}", jdk.major, jdk.home.display()))
            .collect();
        Err(Error(format!(
            "JDK {major} is needed, and the JDKs found are [{}]. \
             Run scripts/setup, or install one and set {variable} to its home.",
            others.join(", ")
        )))
    }

    /// One JDK for each supported major version that is installed, oldest first.
    pub fn installed() -> Vec<Jdk> {
        (OLDEST_JDK..=NEWEST_JDK)
            .filter_map(|major| Jdk::find(major).ok())
            .collect()
    }

    pub fn home(&self) -> &Path {
        &self.home
    }

    pub fn major(&self) -> u16 {
        self.major
    }

    /// A program of this JDK, such as `java` or `javac`.
    pub fn tool(&self, name: &str) -> Command {
        let mut command = Command::new(self.home.join("bin").join(name));
        command.env("LC_ALL", "C.UTF-8");
        command
    }

    /// Conda and macOS keep the home below the folder that they install.
    fn at(folder: &Path) -> Option<Jdk> {
        ["", "lib/jvm", "Contents/Home"].iter().find_map(|below| {
            let home = folder.join(below).canonicalize().ok()?;
            let release = fs::read_to_string(home.join("release")).ok()?;
            let version =
                (release.lines()).find_map(|line| line.strip_prefix("JAVA_VERSION=\""))?;
            let version = version.strip_prefix("1.").unwrap_or(version);
            let major = version.split(['.', '"', '-']).next()?.parse().ok()?;
            home.join("bin/javac")
                .exists()
                .then_some(Jdk { home, major })
        })
    }
}

fn discover() -> Vec<Jdk> {
    let mut folders: Vec<PathBuf> = env::var_os("JAVA_HOME")
        .into_iter()
        .map(Into::into)
        .collect();
    let user = env::home_dir().unwrap_or_default();
    for parent in [
        workspace().join("target/tools"),
        "/usr/lib/jvm".into(),
        "/opt/jdks".into(),
        "/opt/java".into(),
        "/Library/Java/JavaVirtualMachines".into(),
        user.join(".sdkman/candidates/java"),
        user.join(".jdks"),
    ] {
        let entries = fs::read_dir(parent).into_iter().flatten().flatten();
        let mut children: Vec<_> = entries.map(|entry| entry.path()).collect();
        children.sort();
        folders.extend(children);
    }
    let mut found = Vec::new();
    for jdk in folders.iter().filter_map(|folder| Jdk::at(folder)) {
        if !found.contains(&jdk) {
            found.push(jdk);
        }
    }
    found
}
