//! A program with all that is costly to make for it, which makes suites and their records.

use std::sync::Arc;

use engine::catalog::setups;
use indexmap::IndexSet;
use program::{ClassId, MethodId, Program};
use rustc_hash::FxHashMap;

use super::client::Client;
use super::error::Result;
use super::pipeline::{self, Job};
use super::settings::Recipe;
use super::workspace::Workspace;
use crate::explain::{ExplainError, feasibility};
use crate::project::fingerprint::Fingerprints;
use crate::project::record::Record;
use crate::report::ClassReport;
use crate::verify::{MockitoJars, Verifier};

/// Keeps only what was used last, since a build can have many modules with many jars each.
#[derive(Default)]
pub struct Warm(Option<Loaded>);

pub struct Loaded {
    modules: IndexSet<usize>,
    pub program: Arc<Program>,
    fingerprints: Fingerprints,
    /// The factories that each list of names stands for.
    setups: FxHashMap<Vec<String>, Vec<MethodId>>,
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
            setups: FxHashMap::default(),
            verifier: None,
        }))
    }
}

impl Loaded {
    fn setups(&mut self, names: &[String]) -> Result<Vec<MethodId>, ExplainError> {
        if !self.setups.contains_key(names) {
            let found = setups::find(&self.program, names)?;
            self.setups.insert(names.into(), found);
        }
        Ok(self.setups[names].clone())
    }

    /// Fails on a condition, a goal or a factory that cannot be used for these classes.
    pub fn check(&mut self, recipe: &Recipe, classes: &[ClassId]) -> Result<()> {
        feasibility::check(&self.program, classes, &recipe.methods, &recipe.guidance)?;
        self.setups(&recipe.setups)?;
        Ok(())
    }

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
        let (setups, program) = (self.setups(&recipe.setups), &*self.program);
        // Under `check`, each suite names its own factories, which may be gone.
        let setups = match &setups {
            Ok(setups) => setups,
            Err(error) => {
                let class = &program.class(class).name;
                return Ok((ClassReport::failed(class, error), None));
            }
        };
        let verifier = match &mut self.verifier {
            Some(verifier) => verifier,
            none => none.insert(
                Verifier::new(
                    program.jdk().home(),
                    &program.real_classpath(),
                    program.withheld(),
                )?
                .with_mockito(MockitoJars::of(program)),
            ),
        };
        let job = Job {
            class,
            recipe,
            setups,
            wants_details,
            client,
        };
        Ok(pipeline::generate(program, &job, verifier)?)
    }
}
