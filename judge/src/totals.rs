//! What JaCoCo counts in classes of which nothing has run.

use std::fs;
use std::path::PathBuf;

use crate::{Coverage, Error, Result, Suite, cache, run};

/// One for each class, such as `a.b.Name`, with its nested classes.
pub fn count(classpath: &[PathBuf], classes: Vec<String>) -> Result<Vec<Coverage>> {
    let folder = tempfile::tempdir_in(cache::folder("tmp")?)?;
    let source = folder.path().join("Nothing.java");
    fs::write(&source, "class Nothing {}")?;
    let suite = Suite {
        measured: classes,
        ..Suite::new(source, "", classpath)
    };
    let report = run(&[suite])?.remove(0);
    match report.errors.is_empty() {
        true => Ok(report.coverage),
        false => Err(Error(report.errors.join("\n"))),
    }
}
