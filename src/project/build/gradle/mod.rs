//! Has a Gradle build describe its modules or format files, through an init script.

use std::ffi::OsString;
use std::fs;
use std::path::Path;

use super::Project;
use super::tool::{BuildError, property};
use crate::project::typed::ReadError;

pub const DESCRIBING: &str = include_str!("describe.gradle");
pub const FORMATTING: &str = include_str!("format.gradle");
const COMMON: &str = include_str!("common.gradle");

const OPTIONS: [&str; 7] = [
    "--quiet",
    "--no-daemon",
    "--warning-mode=none",
    // Unlike flags, properties do not upset a Gradle that is too old to know them.
    "-Dorg.gradle.configuration-cache=false",
    "-Dorg.gradle.isolated-projects=false",
    "-Dorg.gradle.unsafe.isolated-projects=false",
    "-Dorg.gradle.configureondemand=false",
];

pub fn arguments(script: &str, scratch: &Path) -> Result<Vec<OsString>, BuildError> {
    let file = scratch.join("init.gradle");
    fs::write(&file, [COMMON, script].concat()).map_err(BuildError::Scratch)?;
    let mut arguments = Vec::from(OPTIONS.map(OsString::from));
    arguments.push(property("suitesmith.folder", scratch));
    arguments.extend(["--init-script".into(), file.into(), "forSuitesmith".into()]);
    Ok(arguments)
}

/// Takes a file that `describe.gradle` wrote.
pub fn read(file: &Path) -> Result<Project, ReadError> {
    let read = || -> std::io::Result<_> { Ok(serde_json::from_slice(&fs::read(file)?)?) };
    read().map_err(|error| ReadError::new("Gradle's description of a module", error))
}
