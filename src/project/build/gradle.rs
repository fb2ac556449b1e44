//! Has a Gradle build describe its modules, through an init script.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::Path;

use super::{BuildError, Module};
use crate::project::typed::ReadError;
use crate::project::walk;

const SCRIPT: &str = include_str!("describe.gradle");

pub fn describe(
    scratch: &Path,
    run: impl FnOnce(&[OsString]) -> Result<(), BuildError>,
) -> Result<Vec<Module>, BuildError> {
    let (script, answers) = (scratch.join("describe.gradle"), scratch.join("modules"));
    (fs::create_dir(&answers).and_then(|()| fs::write(&script, SCRIPT)))
        .map_err(|error| BuildError::Script(script.clone(), error))?;
    run(&[
        "--quiet".into(),
        "--no-daemon".into(),
        // Unlike the flag, the property does not upset a Gradle that is too old to know it.
        "-Dorg.gradle.configuration-cache=false".into(),
        [OsStr::new("-Dsuitesmith.modules="), answers.as_os_str()].join(OsStr::new("")),
        "--init-script".into(),
        script.into(),
        "describeForSuitesmith".into(),
    ])?;
    let read = |file| -> std::io::Result<Module> { Ok(serde_json::from_slice(&fs::read(file)?)?) };
    let mut modules = (walk(&answers, &|_| false).into_iter().map(read))
        .collect::<Result<Vec<_>, _>>()
        .map_err(|error| ReadError::new("Gradle's description of a module", error))?;
    modules.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(modules)
}
