//! What JaCoCo counts in classes of which the judge runs nothing.

use std::fs;
use std::path::{Path, PathBuf};

use crate::{Coverage, Error, Jdk, Result, Suite, cache};

/// One for each class, such as `a.b.Name`, with its nested classes.
pub fn count(classpath: &[PathBuf], classes: Vec<String>) -> Result<Vec<Coverage>> {
    count_with(classpath, classes, &[])
}

/// The same, with what JaCoCo's agent has recorded in another JVM as covered.
pub fn count_recorded(
    classpath: &[PathBuf],
    classes: Vec<String>,
    recorded: &Path,
) -> Result<Vec<Coverage>> {
    let option = format!(
        "-Djudge.recorded={}",
        std::path::absolute(recorded)?.display()
    );
    count_with(classpath, classes, &[&option])
}

fn count_with(
    classpath: &[PathBuf],
    classes: Vec<String>,
    jvm_options: &[&str],
) -> Result<Vec<Coverage>> {
    let folder = tempfile::tempdir_in(cache::folder("tmp")?)?;
    let source = folder.path().join("Nothing.java");
    fs::write(&source, "class Nothing {}")?;
    let suite = Suite {
        measured: classes,
        ..Suite::new(source, "", classpath)
    };
    let report = Jdk::pinned()?.judge(&[suite], jvm_options)?.remove(0);
    match report.errors.is_empty() {
        true => Ok(report.coverage),
        false => Err(Error(report.errors.join("\n"))),
    }
}
