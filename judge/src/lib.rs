//! Has the real javac, JUnit, JaCoCo and PIT judge suites, for tests and benchmarks.
//!
//! What is fetched or compiled is kept under the workspace's `target/`, and may be asked for
//! by many threads and processes at once.

mod cache;
mod jars;
mod javac;
mod jdk;
mod junit;
mod pit;
mod report;
mod totals;

use std::fmt;
use std::path::Path;
use std::process::Command;

pub use jars::{JACOCO_AGENT, JUNIT, MOCKITO, jar, jars};
pub use javac::{fixtures, join as classpath};
pub use jdk::{Jdk, PINNED_JDK};
pub use junit::{Suite, repeat, run};
pub use pit::{Mutation, Survivor, mutate};
pub use report::{Coverage, MissedLine, Report};
pub use totals::{count, count_recorded};

pub type Result<T> = std::result::Result<T, Error>;

/// A message for whoever runs the tests. `unwrap` prints it as it is.
pub struct Error(String);

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Error {
        Error(error.to_string())
    }
}

/// The root of the repository.
pub fn workspace() -> &'static Path {
    let judge = Path::new(env!("CARGO_MANIFEST_DIR"));
    judge.parent().expect("the judge lies in the workspace")
}

/// Runs a tool to its end. If it fails, the error holds all that it printed.
fn succeed(command: &mut Command) -> Result<()> {
    let tool = command.get_program().display().to_string();
    let output = command
        .output()
        .map_err(|error| Error(format!("cannot run {tool}: {error}. Run scripts/setup.")))?;
    if output.status.success() {
        return Ok(());
    }
    Err(Error(format!(
        "{tool} failed ({}):\n{}{}",
        output.status,
        String::from_utf8_lossy(&output.stdout),
        String::from_utf8_lossy(&output.stderr)
    )))
}
