//! A program with all that is costly to make for it, which makes suites.

use std::sync::{Arc, Mutex, PoisonError};

use engine::catalog::setups;
use indexmap::IndexSet;
use program::{ClassId, MethodId, Program};
use rustc_hash::{FxHashMap, FxHashSet};

use super::client::Client;
use super::error::Result;
use super::events::Event;
use super::own_tests;
use super::pipeline::{self, Depth, Earlier, Job, Product};
use super::settings::{Input, Recipe};
use super::workspace::Workspace;
use crate::existing::project::ProjectTests;
use crate::explain::{ExplainError, feasibility};
use crate::project::build::Module;
use crate::project::fingerprint::Fingerprints;
use crate::project::selection::java_name;
use crate::report::ClassReport;
use crate::verify::Verifier;

/// Keeps only what was used last, since a build can have many modules with many jars each.
pub struct Warm {
    input: Input,
    modules: IndexSet<usize>,
    /// One for each class that was under way at once. They share all but the JVM.
    lanes: Vec<Loaded>,
    /// That of an earlier program, whose archives are as they were.
    inherited: Option<Verifier>,
}

pub struct Loaded {
    pub program: Arc<Program>,
    pub shared: Arc<Shared>,
    /// The factories that each list of names stands for.
    setups: FxHashMap<Vec<String>, Vec<MethodId>>,
    verifier: Option<Verifier>,
}

pub struct Shared {
    input: Input,
    pub fingerprints: Fingerprints,
    project_tests: Mutex<Option<ProjectTests>>,
    /// Those that were told already.
    warnings: Mutex<FxHashSet<String>>,
}

impl Warm {
    pub fn new(input: &Input) -> Self {
        Self {
            input: input.clone(),
            modules: IndexSet::new(),
            lanes: Vec::new(),
            inherited: None,
        }
    }

    /// Takes over a running JVM.
    pub fn succeed(&mut self, earlier: Self) {
        let running = earlier.lanes.into_iter().find_map(|it| it.verifier);
        self.inherited = running.or(earlier.inherited);
    }

    pub fn load(
        &mut self,
        workspace: &Workspace,
        modules: impl IntoIterator<Item = usize>,
    ) -> Result<&mut Loaded> {
        let modules = IndexSet::from_iter(modules);
        if self.lanes.is_empty() || self.modules.iter().ne(&modules) {
            self.lanes.clear();
            let program = workspace.program(&modules)?;
            let shared = Shared {
                input: self.input.clone(),
                fingerprints: Fingerprints::new(program.clone()),
                project_tests: Mutex::default(),
                warnings: Mutex::default(),
            };
            let verifier = self.inherited.take().filter(|it| it.suits(&program));
            let first = Loaded {
                verifier,
                ..Loaded::new(program, shared.into())
            };
            (self.modules, self.lanes) = (modules, vec![first]);
        }
        Ok(&mut self.lanes[0])
    }

    /// A module for so many classes at once.
    pub fn lanes(
        &mut self,
        workspace: &Workspace,
        module: usize,
        count: usize,
    ) -> Result<&mut [Loaded]> {
        let first = self.load(workspace, [module])?;
        let (program, shared) = (first.program.clone(), first.shared.clone());
        while self.lanes.len() < count {
            self.lanes
                .push(Loaded::new(program.clone(), shared.clone()));
        }
        Ok(&mut self.lanes[..count])
    }
}

impl Loaded {
    fn new(program: Arc<Program>, shared: Arc<Shared>) -> Self {
        Self {
            program,
            shared,
            setups: FxHashMap::default(),
            verifier: None,
        }
    }

    pub fn warn_once(&self, warning: &str, client: Client) {
        let mut told = self
            .shared
            .warnings
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        if told.insert(warning.into()) {
            client.tell(Event::Warning(warning));
        }
    }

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
        Ok(match &mut self.verifier {
            Some(verifier) => verifier,
            none => none.insert(Verifier::of(&self.program)?),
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
        let shared = self.shared.clone();
        let lock = || {
            shared
                .project_tests
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
        };
        let mut project_tests = recipe.only_gaps.then(lock);
        if let Some(unknown @ None) = project_tests.as_deref_mut() {
            let verifier = self.verifier()?;
            *unknown = Some(own_tests::gather(
                &program,
                verifier,
                &shared.input,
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
            project_tests: project_tests.as_deref_mut().and_then(Option::as_mut),
            client,
        };
        // A thread that is idle meanwhile reads the dependencies, by which a rerun is judged too.
        let verifier = self.verifier()?;
        let (made, broken) = rayon::join(
            || pipeline::generate(&program, &mut job, verifier),
            || shared.fingerprints.with_compile_errors(class),
        );
        let Some(broken) = broken.map(|it| java_name(&it)) else {
            return Ok(made?);
        };
        let reason = format!(
            "an editor compiled {broken} with errors; mend its source, and compile it again"
        );
        Ok((
            ClassReport::failed(&program.class(class).name, reason),
            Product::Nothing,
        ))
    }
}
