//! Finds the root of a build, and runs its tool.

use std::ffi::OsString;
use std::io::{self, ErrorKind, Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};

use host::child::Child;
use itertools::Itertools;
use solver::cancel;

use crate::project::lossy_text;
use crate::project::typed::ReadError;

const SHOWN_LINES: usize = 30;
const GRADLE_SETTINGS: [&str; 2] = ["settings.gradle", "settings.gradle.kts"];
const GRADLE_SCRIPTS: [&str; 2] = ["build.gradle", "build.gradle.kts"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum Tool {
    Maven,
    Gradle,
}

#[derive(Debug, thiserror::Error)]
pub enum BuildError {
    #[error("cannot make a temporary folder: {0}")]
    Scratch(io::Error),
    #[error("cannot write {path}: {1}", path = .0.display())]
    Script(PathBuf, io::Error),
    #[error("cannot run {program}: {2}; install {0}, or pass --classpath", program = .1.display())]
    Start(Tool, PathBuf, io::Error),
    #[error("{} failed in {} ({status}); mend the build, or pass --classpath\n{last_lines}", program.display(), root.display())]
    Failed {
        program: PathBuf,
        root: PathBuf,
        status: ExitStatus,
        last_lines: String,
    },
    #[error(transparent)]
    Answer(#[from] ReadError),
}

fn has_any(folder: &Path, names: &[&str]) -> bool {
    names.iter().any(|name| folder.join(name).is_file())
}

impl Tool {
    /// The tool and the root of the build that a folder lies in.
    pub fn around(folder: &Path) -> Option<(Self, PathBuf)> {
        folder.ancestors().find_map(|folder| {
            let tool = Self::defined_in(folder)?;
            let root = match tool {
                Self::Maven => Some(maven_root(folder)),
                Self::Gradle => folder.ancestors().find(|it| has_any(it, &GRADLE_SETTINGS)),
            };
            Some((tool, root.unwrap_or(folder).into()))
        })
    }

    /// The tool whose build file lies in this very folder.
    pub fn defined_in(folder: &Path) -> Option<Self> {
        if has_any(folder, &["pom.xml"]) {
            return Some(Self::Maven);
        }
        (has_any(folder, &GRADLE_SCRIPTS) || has_any(folder, &GRADLE_SETTINGS))
            .then_some(Self::Gradle)
    }

    /// The project's wrapper if it has one, else the installed tool.
    fn program(self, root: &Path) -> PathBuf {
        let (wrapper, installed) = match (self, cfg!(windows)) {
            (Self::Maven, false) => ("mvnw", "mvn"),
            (Self::Maven, true) => ("mvnw.cmd", "mvn.cmd"),
            (Self::Gradle, false) => ("gradlew", "gradle"),
            (Self::Gradle, true) => ("gradlew.bat", "gradle.bat"),
        };
        let wrapper = Some(root.join(wrapper)).filter(|it| it.is_file());
        wrapper.unwrap_or(installed.into())
    }

    pub(super) fn run(
        self,
        root: &Path,
        java_home: Option<&Path>,
        arguments: &[OsString],
    ) -> Result<(), BuildError> {
        let program = self.program(root);
        let java_home = java_home.and_then(|home| std::path::absolute(home).ok());
        let run = |mut command: Command| -> io::Result<_> {
            // Unlike a pipe, a file is not held open by a daemon that the build leaves running.
            let (mut log, mut printed) = (tempfile::tempfile()?, Vec::new());
            command.envs(java_home.iter().map(|home| ("JAVA_HOME", home)));
            command.args(arguments).current_dir(root);
            command.stdout(log.try_clone()?).stderr(log.try_clone()?);
            command.stdin(Stdio::null());
            let status = Child::spawn(command)?.wait_unless(cancel::is_requested)?;
            cancel::checkpoint();
            log.rewind().and_then(|()| log.read_to_end(&mut printed))?;
            Ok((status, printed))
        };
        let output = match run(Command::new(&program)) {
            // A wrapper that came through a zip file or Windows is no longer executable.
            Err(error) if error.kind() == ErrorKind::PermissionDenied && program.is_absolute() => {
                let mut shell = Command::new("sh");
                shell.arg(&program);
                run(shell)
            }
            output => output,
        };
        let (status, printed) =
            output.map_err(|it| BuildError::Start(self, program.clone(), it))?;
        if status.success() {
            return Ok(());
        }
        let printed = String::from_utf8_lossy(&printed);
        Err(BuildError::Failed {
            program,
            root: root.into(),
            status,
            last_lines: printed.trim().lines().tail(SHOWN_LINES).join("\n"),
        })
    }
}

/// Climbs to each project that lists the last one as a module, since modules need their siblings.
fn maven_root(module: &Path) -> &Path {
    module.ancestors().skip(1).fold(module, |root, above| {
        let pom = lossy_text(&above.join("pom.xml"));
        let mut listed = (pom.split("<module>").skip(1)).filter_map(|rest| rest.split('<').next());
        let is_root = |name: &str| above.join(name.trim().trim_end_matches("pom.xml")) == root;
        if listed.any(is_root) { above } else { root }
    })
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn cancelling_ends_a_build_that_hangs() {
        let (root, cancel) = (tempfile::tempdir().unwrap(), cancel::Cancel::default());
        std::fs::write(root.path().join("mvnw"), "sleep 600; touch finished").unwrap();
        cancel.request();

        let outcome = cancel.run(|| Tool::Maven.run(root.path(), None, &[]));
        assert!(outcome.is_none());
        assert!(!root.path().join("finished").exists());
    }
}
