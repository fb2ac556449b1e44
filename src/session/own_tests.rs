//! Finds the project's own tests, and what JaCoCo saw of them.

use host::home::shown;
use program::Program;

use super::client::Client;
use super::error::{Error, Result};
use super::events::Event;
use super::settings::Input;
use crate::existing::coverage_data::CoverageData;
use crate::existing::project::{self, ProjectTests};
use crate::junit::suite_stem;
use crate::project::build::Module;
use crate::project::typed;
use crate::report::plural;
use crate::verify::Verifier;

pub fn gather(
    program: &Program,
    verifier: &mut Verifier,
    input: &Input,
    module: Option<&Module>,
    client: Client,
) -> Result<ProjectTests> {
    let module = module.filter(|_| input.classpath.is_empty());
    let data = coverage_data(input, module, client)?;
    let classes = match module {
        _ if !input.tests.is_empty() => {
            project::read_compiled(program.jdk().home(), &typed::classpath(&input.tests)?)?
        }
        None if data.is_none() => return Err(Error::NoOwnTests),
        None => Vec::new(),
        Some(module) => {
            let (classes, uncompiled) = project::compile(&module.test_sources, verifier)?;
            if let Some(first) = uncompiled.first() {
                let (count, first) = (plural(uncompiled.len(), "test source"), shown(first));
                let warning = format!(
                    "javac alone rejects {count}, such as {first}; to count those, have your build compile them, and pass --tests"
                );
                client.tell(Event::Warning(&warning));
            }
            classes
        }
    };
    ProjectTests::new(program, verifier, classes, data).map_err(Error::from)
}

fn coverage_data(
    input: &Input,
    module: Option<&Module>,
    client: Client,
) -> Result<Option<CoverageData>> {
    let is_named = !input.coverage_data.is_empty();
    let of_build = module
        .iter()
        .flat_map(|it| &it.coverage_data)
        .filter(|it| !is_named && it.exists());
    let files = Vec::from_iter(input.coverage_data.iter().chain(of_build));
    let (mut data, Some(first)) = (CoverageData::default(), files.first().map(|it| shown(it)))
    else {
        return Ok(None);
    };
    match files.iter().try_for_each(|it| data.read(it)) {
        Err(error) if is_named => return Err(error.into()),
        Err(error) => {
            client.tell(Event::Warning(&error.to_string()));
            return Ok(None);
        }
        Ok(()) => {}
    }
    let is_deleted_suite = |name: &str| {
        suite_stem(name).is_some()
            && module.is_some_and(|it| !it.tests.join(format!("{name}.java")).exists())
    };
    if data.class_names().any(is_deleted_suite) {
        let used = if is_named { "" } else { ", so it is not used" };
        let warning = format!(
            "{first} also counts generated suites that are gone{used}; clean the build, and run your tests again"
        );
        client.tell(Event::Warning(&warning));
        return Ok(is_named.then_some(data));
    }
    if !is_named {
        client.tell(Event::Note(&format!(
            "what your tests cover is also read from {first}"
        )));
    }
    Ok(Some(data))
}
