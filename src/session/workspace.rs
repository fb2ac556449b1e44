//! The modules that a session works on: those of the build, or one made of `--classpath`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexSet;
use itertools::Itertools;
use program::{Jdk, Program};

use super::client::Client;
use super::error::{Error, Result};
use super::events::Event;
use super::settings::Input;
use crate::project::build::{Build, Module, Resources, Tool};
use crate::project::selection::{Choice, Chosen};
use crate::project::{resources, typed};

const DEFAULT_TESTS: &str = "src/test/java";

pub struct Workspace {
    /// `None` with `--classpath`.
    pub tool: Option<Tool>,
    pub modules: Vec<Module>,
    resources: Vec<Resources>,
    java_home: Option<PathBuf>,
    /// For each module, the classes that can be chosen. In a build these lack their dependencies.
    inventories: Vec<Arc<Program>>,
}

impl Workspace {
    pub fn open(input: &Input, client: Client) -> Result<Self> {
        let mut java_home = input.java_home.clone();
        let jdk = Jdk::locate(java_home.as_deref())?;
        let (tool, modules, resources) = if input.classpath.is_empty() {
            let here = std::env::current_dir().map_err(Error::NoCurrentFolder)?;
            let on_build = |tool, reason: &str| client.tell(Event::Building { tool, reason });
            let build =
                Build::around(&here, java_home.as_deref(), on_build)?.ok_or(Error::NoBuild)?;
            let newest = build.modules.iter().max_by_key(|module| module.release);
            if let Some(module) = newest.filter(|it| it.release > Some(jdk.major())) {
                java_home = Some(newer_jdk(module, &jdk, input)?);
            }
            (Some(build.tool), build.modules, build.resources)
        } else {
            let classpath = typed::classpath(&input.classpath)?;
            let module = Module::of_classpath(classpath, DEFAULT_TESTS.into());
            (None, vec![module], Vec::new())
        };
        let inventory = |module: &Module| {
            let program = open_program(java_home.as_deref(), &module.classes)?;
            // Without a build, this is also the program that runs.
            Ok(Arc::new(match tool {
                Some(_) => program,
                None => resources::withhold_private(program, &[]),
            }))
        };
        let inventories = modules.iter().map(inventory).collect::<Result<_>>()?;
        Ok(Self {
            tool,
            modules,
            resources,
            java_home,
            inventories,
        })
    }

    pub fn inventories(&self) -> Vec<&Program> {
        self.inventories.iter().map(Arc::as_ref).collect()
    }

    pub fn choose(&self, choice: &Choice) -> Result<Vec<Chosen>> {
        if self.tool.is_none() && choice.is_everything() && choice.changed.is_none() {
            return Err(Error::NothingChosen);
        }
        Ok(choice.among(&self.inventories())?)
    }

    /// All that these modules can see.
    pub fn program(&self, modules: &IndexSet<usize>) -> Result<Arc<Program>> {
        if self.tool.is_none() {
            return Ok(self.inventories[0].clone());
        }
        let modules = modules.iter().map(|&at| &self.modules[at]);
        let entries = modules.clone().flat_map(|it| &it.classpath).unique();
        let program = open_program(self.java_home.as_deref(), &entries.cloned().collect_vec())?;
        let program = resources::withhold_private(program, &self.resources);
        let properties = modules.flat_map(|it| it.test_properties.iter().cloned());
        Ok(Arc::new(program.with_build_properties(properties)))
    }
}

fn open_program(java_home: Option<&Path>, classpath: &[PathBuf]) -> Result<Program> {
    Ok(Program::open(Jdk::locate(java_home)?, classpath)?)
}

/// The build's own JDK, for a module that is too new for the default one.
fn newer_jdk(module: &Module, jdk: &Jdk, input: &Input) -> Result<PathBuf> {
    let toolchain = (module.java_home.clone()).filter(|_| input.java_home.is_none());
    toolchain.ok_or_else(|| Error::OldJdk {
        module: module.name.clone(),
        release: module.release.unwrap_or_default(),
        jdk: jdk.major(),
    })
}
