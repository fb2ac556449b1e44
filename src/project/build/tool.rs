//! Finds the root of a build, and runs its tool.

use std::ffi::{OsStr, OsString};
use std::io::{self, ErrorKind, Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};

use host::child::Child;
use host::home::{hidden_in, shown};
use host::system::script_name;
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
    #[error("cannot prepare a temporary folder: {0}")]
    Scratch(io::Error),
    #[error(
        "cannot compile the extension through which Maven is asked, which takes a full JDK: {0}"
    )]
    Extension(io::Error),
    #[error("cannot run {program}: {2}; install {0}, or pass --classpath", program = .1.display())]
    Start(Tool, PathBuf, io::Error),
    #[error("{} failed in {} ({status}); mend the build, or pass --classpath\n{last_lines}", program.display(), root.display())]
    Failed {
        program: PathBuf,
        root: PathBuf,
        status: ExitStatus,
        last_lines: String,
    },
    /// For a caller that does not let the build run.
    #[error("{0}")]
    Outdated(String),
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

    fn wrapper(self) -> String {
        match self {
            Self::Maven => script_name("mvnw", "cmd"),
            Self::Gradle => script_name("gradlew", "bat"),
        }
    }

    fn installed(self) -> String {
        match self {
            Self::Maven => script_name("mvn", "cmd"),
            Self::Gradle => script_name("gradle", "bat"),
        }
    }
}

/// How a build's tool is started.
#[derive(Clone)]
pub struct Launcher {
    pub tool: Tool,
    pub root: PathBuf,
    /// For the build, in place of the one that it would take.
    pub java_home: Option<PathBuf>,
    /// The JDK that suitesmith runs on.
    pub our_jdk: PathBuf,
    /// Whether the wrapper is known not to start.
    pub skips_wrapper: bool,
}

impl Launcher {
    /// Runs the wrapper, else the installed tool. Once the tool is up, our script or extension makes
    /// the file `started` in `scratch`. `on_fallback` hears why a wrapper could not start.
    pub fn run(
        &self,
        arguments: &[OsString],
        scratch: &Path,
        on_fallback: impl FnOnce(&str),
    ) -> Result<(), BuildError> {
        let (wrapper, installed) = (self.root.join(self.tool.wrapper()), self.tool.installed());
        if self.skips_wrapper || !wrapper.is_file() {
            return self.start(installed.as_ref(), arguments);
        }
        let has_started = || scratch.join("started").exists();
        let failure = match self.start(&wrapper, arguments) {
            Err(failure) if !has_started() => failure,
            outcome => return outcome,
        };
        let outcome = self.start(installed.as_ref(), arguments);
        if !has_started() {
            return Err(failure);
        }
        let (wrapper, cause) = (self.tool.wrapper(), hidden_in(&failure.cause()));
        on_fallback(&format!(
            "{wrapper} cannot start, so the installed {installed} is used: {cause}"
        ));
        outcome
    }

    fn start(&self, program: &Path, arguments: &[OsString]) -> Result<(), BuildError> {
        let java_home = (self.java_home.as_ref()).and_then(|it| std::path::absolute(it).ok());
        let run = |mut command: Command| {
            command.envs(java_home.iter().map(|home| ("JAVA_HOME", home)));
            command.args(arguments).current_dir(&self.root);
            // So short a run never earns back what the optimising compiler costs.
            let mut options = OsString::from("-XX:TieredStopAtLevel=1 ");
            options.extend(std::env::var_os("MAVEN_OPTS"));
            command.env("MAVEN_OPTS", options);
            run_to_end(command)
        };
        let output = match run(Command::new(program)) {
            // A wrapper that came through a zip file or Windows is no longer executable.
            Err(error) if error.kind() == ErrorKind::PermissionDenied && program.is_absolute() => {
                let mut shell = Command::new("sh");
                shell.arg(program);
                run(shell)
            }
            output => output,
        };
        match output.map_err(|it| BuildError::Start(self.tool, program.into(), it))? {
            (status, _) if status.success() => Ok(()),
            (status, printed) => Err(BuildError::Failed {
                program: program.into(),
                root: self.root.clone(),
                status,
                last_lines: last_lines(&printed),
            }),
        }
    }
}

impl BuildError {
    /// Without a remedy, which depends on what the tool was run for.
    pub fn cause(&self) -> String {
        match self {
            Self::Start(_, program, error) => format!("cannot run {}: {error}", shown(program)),
            Self::Failed {
                status, last_lines, ..
            } => format!("{status}\n{last_lines}").trim().into(),
            other => other.to_string(),
        }
    }
}

/// The argument that gives Maven or Gradle a property.
pub fn property(name: &str, path: &Path) -> OsString {
    [OsStr::new(&format!("-D{name}=")), path.as_os_str()].join(OsStr::new(""))
}

/// With all that the program printed. Cancelling ends it.
pub fn run_to_end(mut command: Command) -> io::Result<(ExitStatus, String)> {
    // Unlike a pipe, a file is not held open by a daemon that the build leaves running.
    let (mut log, mut printed) = (tempfile::tempfile()?, Vec::new());
    command.stdout(log.try_clone()?).stderr(log.try_clone()?);
    command.stdin(Stdio::null());
    let status = Child::spawn(command)?.wait_unless(cancel::is_requested)?;
    cancel::checkpoint();
    log.rewind().and_then(|()| log.read_to_end(&mut printed))?;
    Ok((status, String::from_utf8_lossy(&printed).into()))
}

/// Without the frames of a stack trace, which would push the cause out.
pub fn last_lines(printed: &str) -> String {
    // Even in batch mode, some builds of Maven print this.
    let printed = printed.replace("\x1b[0m", "");
    let lines = printed.trim().lines().filter(|it| !it.starts_with("\tat "));
    lines.tail(SHOWN_LINES).join("\n")
}

/// Climbs to each project that has the last one as a module, since modules need their siblings.
fn maven_root(module: &Path) -> &Path {
    module.ancestors().skip(1).fold(module, |root, above| {
        let pom = lossy_text(&above.join("pom.xml"));
        let values =
            |tag| (pom.split(tag).skip(1)).filter_map(|rest| Some(rest.split('<').next()?.trim()));
        let listed = Vec::from_iter(values("<module>").chain(values("<subproject>")));
        let is_root = |name: &&str| above.join(name.trim_end_matches("pom.xml")) == root;
        // In Maven 4, a POM that lists none has one in each of its folders.
        let finds_them = listed.is_empty()
            && values("<packaging>").any(|it| it == "pom")
            && (pom.contains("/POM/4.1") || values("<modelVersion>").any(|it| it != "4.0.0"))
            && root.parent() == Some(above);
        if finds_them || listed.iter().any(is_root) {
            above
        } else {
            root
        }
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

        let launcher = Launcher {
            tool: Tool::Maven,
            root: root.path().into(),
            java_home: None,
            our_jdk: PathBuf::new(),
            skips_wrapper: false,
        };
        let outcome = cancel.run(|| launcher.run(&[], root.path(), |_| {}));
        assert!(outcome.is_none());
        assert!(!root.path().join("finished").exists());
    }
}
