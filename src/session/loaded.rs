//! A program with all that is costly to make for it, which makes suites and their records.

use std::sync::Arc;

use indexmap::IndexSet;
use program::{ClassId, Program};

use super::client::Client;
use super::error::Result;
use super::pipeline::{self, Job};
use super::settings::Recipe;
use super::workspace::Workspace;
use crate::project::fingerprint::Fingerprints;
use crate::project::record::Record;
use crate::report::ClassReport;
use crate::verify::Verifier;

/// Keeps only what was used last, since a build can have many modules with many jars each.
#[derive(Default)]
pub struct Warm(Option<Loaded>);

pub struct Loaded {
    modules: IndexSet<usize>,
    pub program: Arc<Program>,
    fingerprints: Fingerprints,
    verifier: Option<Verifier>,
}

impl Warm {
    pub fn load(
        &mut self,
        workspace: &Workspace,
        modules: impl IntoIterator<Item = usize>,
    ) -> Result<&mut Loaded> {
        let modules = IndexSet::from_iter(modules);
        if let Some(loaded) = self.0.take().filter(|it| it.modules.iter().eq(&modules)) {
            return Ok(self.0.insert(loaded));
        }
        let program = workspace.program(&modules)?;
        Ok(self.0.insert(Loaded {
            modules,
            fingerprints: Fingerprints::new(program.clone()),
            program,
            verifier: None,
        }))
    }
}

impl Loaded {
    /// The record that a suite with this source would get today.
    pub fn record(&mut self, class: ClassId, recipe: &Recipe, rounds: u64, source: &str) -> Record {
        Record {
            class: self.program.class(class).java_name(),
            rounds,
            flags: recipe.to_header(),
            suitesmith: env!("CARGO_PKG_VERSION").into(),
            java: self.program.jdk().version().into(),
            z3: solver::z3_version(),
            class_hash: self.fingerprints.of_class(class),
            dependency_hash: self.fingerprints.of_dependencies(class, source),
        }
    }

    /// The report and the source of a suite. Fails only if no class could get a suite.
    pub fn make(
        &mut self,
        class: ClassId,
        recipe: &Recipe,
        wants_details: bool,
        client: Client,
    ) -> Result<(ClassReport, Option<String>)> {
        let program = &*self.program;
        let verifier = match &mut self.verifier {
            Some(verifier) => verifier,
            none => none.insert(Verifier::new(
                program.jdk().home(),
                &program.real_classpath(),
                program.withheld(),
            )?),
        };
        // An exhaustive search reports its time, so it gets the cores to itself.
        match recipe.exhaustive {
            true => verifier.try_starting()?,
            false => verifier.warm_up()?,
        }
        let job = Job {
            class,
            recipe,
            wants_details,
            client,
        };
        Ok(pipeline::generate(program, &job, verifier))
    }
}
