//! A program with all that is costly to make for it, which makes suites.

use std::sync::Arc;

use engine::catalog::setups;
use indexmap::IndexSet;
use program::{ClassId, MethodId, Program};
use rustc_hash::{FxHashMap, FxHashSet};

use super::client::Client;
use super::error::Result;
use super::own_tests;
use super::pipeline::{self, Depth, Earlier, Job, Product};
use super::settings::{Input, Recipe};
use super::workspace::Workspace;
use crate::existing::project::ProjectTests;
use crate::explain::{ExplainError, feasibility};
use crate::project::build::Module;
use crate::project::fingerprint::Fingerprints;
use crate::report::ClassReport;
use crate::verify::{MockitoJars, Verifier};

/// Keeps only what was used last, since a build can have many modules with many jars each.
pub struct Warm {
    input: Input,
    loaded: Option<Loaded>,
}

pub struct Loaded {
    modules: IndexSet<usize>,
    pub program: Arc<Program>,
    input: Input,
    pub fingerprints: Fingerprints,
    /// The factories that each list of names stands for.
    setups: FxHashMap<Vec<String>, Vec<MethodId>>,
    verifier: Option<Verifier>,
    project_tests: Option<ProjectTests>,
    /// Those that were told already.
    pub warnings: FxHashSet<String>,
}

impl Warm {
    pub fn new(input: &Input) -> Self {
        Self {
            input: input.clone(),
            loaded: None,
        }
    }

    pub fn load(
        &mut self,
        workspace: &Workspace,
        modules: impl IntoIterator<Item = usize>,
    ) -> Result<&mut Loaded> {
        let modules = IndexSet::from_iter(modules);
        if let Some(loaded) = self
            .loaded
            .take()
            .filter(|it| it.modules.iter().eq(&modules))
        {
            return Ok(self.loaded.insert(loaded));
        }
        let program = workspace.program(&modules)?;
        Ok(self.loaded.insert(Loaded {
            modules,
            fingerprints: Fingerprints::new(program.clone()),
            program,
            setups: FxHashMap::default(),
            verifier: None,
            input: self.input.clone(),
            project_tests: None,
            warnings: FxHashSet::default(),
        }))
    }
}

impl Loaded {
    pub fn setups(&mut self, names: &[String]) -> Result<Vec<MethodId>, ExplainError> {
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

    pub fn verifier(&mut self) -> Result<&mut Verifier> {
        let program = &*self.program;
        Ok(match &mut self.verifier {
            Some(verifier) => verifier,
            none => none.insert(
                Verifier::new(
                    program.jdk().home(),
                    &program.real_classpath(),
                    program.withheld(),
                )?
                .compiling_against(&program.compile_classpath())?
                .with_mockito(MockitoJars::of(program)),
            ),
        })
    }

    /// Fails only if no class could get a suite.
    pub fn make(
        &mut self,
        class: ClassId,
        (recipe, depth): (&Recipe, Depth),
        earlier: Option<Earlier>,
        module: Option<&Module>,
        client: Client,
    ) -> Result<(ClassReport, Product)> {
        let (setups, program) = (self.setups(&recipe.setups), self.program.clone());
        // Under `check`, each suite names its own factories, which may be gone.
        let setups = match &setups {
            Ok(setups) => setups,
            Err(error) => {
                let class = &program.class(class).name;
                return Ok((ClassReport::failed(class, error), Product::Nothing));
            }
        };
        let mut project_tests = self.project_tests.take();
        if recipe.only_gaps && project_tests.is_none() {
            let input = self.input.clone();
            project_tests = Some(own_tests::gather(
                &program,
                self.verifier()?,
                &input,
                module,
                client,
            )?);
        }
        let mut job = Job {
            class,
            recipe,
            setups,
            depth,
            earlier,
            project_tests: project_tests.as_mut().filter(|_| recipe.only_gaps),
            client,
        };
        let made = pipeline::generate(&program, &mut job, self.verifier()?);
        self.project_tests = project_tests;
        // Only a suite that goes into a project will be updated.
        if module.is_some() {
            self.verifier()?.fill_cache(&program);
        }
        Ok(made?)
    }
}
