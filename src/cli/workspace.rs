//! The modules that a command works on: those of the build, or one made of `--classpath`.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexSet;
use program::{Jdk, Program};

use super::arguments::Input;
use super::note;
use crate::project::build::{Build, Module, Resources, Tool};
use crate::project::changes::Changes;
use crate::project::selection::{Choice, Chosen};
use crate::project::{resources, typed};
use crate::verify::Verifier;

const DEFAULT_TESTS: &str = "src/test/java";

pub type Fallible<T> = Result<T, Box<dyn Error + Send + Sync>>;

pub struct Workspace {
    /// `None` with `--classpath`.
    pub tool: Option<Tool>,
    pub modules: Vec<Module>,
    resources: Vec<Resources>,
    java_home: Option<PathBuf>,
    /// For each module, the classes that can be chosen. In a build these lack their dependencies.
    inventories: Vec<Arc<Program>>,
}

/// What `--changed` and `--shard` leave of the chosen classes.
pub struct Share<'a> {
    input: &'a Input,
    changes: Option<Changes>,
}

impl Workspace {
    pub fn open(input: &Input) -> Fallible<Self> {
        let mut java_home = input.java_home.clone();
        let jdk = Jdk::locate(java_home.as_deref())?;
        let (tool, modules, resources) = if input.classpath.is_empty() {
            let say = |text: &str| note(&format!("note: {text}"));
            let build = Build::around(&std::env::current_dir()?, java_home.as_deref(), say)?
                .ok_or(
                    "there is no pom.xml or build.gradle in or above this folder; pass --classpath",
                )?;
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
        let inventories = modules.iter().map(inventory).collect::<Fallible<_>>()?;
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

    pub fn choose(&self, input: &Input) -> Fallible<Vec<Chosen>> {
        let choice = input.choice();
        if self.tool.is_none() && choice.is_everything() && input.changed.is_none() {
            return Err("with --classpath, choose classes with --class or --package".into());
        }
        Ok(choice.among(&self.inventories())?)
    }

    pub fn verifier(program: &Program) -> Fallible<Verifier> {
        Ok(Verifier::start(
            program.jdk().home(),
            &program.real_classpath(),
            program.withheld(),
        )?)
    }

    /// All that these modules can see.
    pub fn program(&self, modules: impl IntoIterator<Item = usize>) -> Fallible<Arc<Program>> {
        if self.tool.is_none() {
            return Ok(self.inventories[0].clone());
        }
        let modules: IndexSet<_> = modules.into_iter().collect();
        let modules = modules.iter().map(|&at| &self.modules[at]);
        let entries = modules.clone().flat_map(|it| &it.classpath);
        let entries: IndexSet<_> = entries.cloned().collect();
        let program = open_program(self.java_home.as_deref(), &Vec::from_iter(entries))?;
        let program = resources::withhold_private(program, &self.resources);
        let properties = modules.flat_map(|it| it.test_properties.iter().cloned());
        Ok(Arc::new(program.with_build_properties(properties)))
    }
}

fn open_program(java_home: Option<&Path>, classpath: &[PathBuf]) -> Fallible<Program> {
    Ok(Program::open(Jdk::locate(java_home)?, classpath)?)
}

/// The build's own JDK, for a module that is too new for the default one.
fn newer_jdk(module: &Module, jdk: &Jdk, input: &Input) -> Result<PathBuf, String> {
    let toolchain = (module.java_home.clone()).filter(|_| input.java_home.is_none());
    toolchain.ok_or_else(|| {
        format!(
            "{} is built for Java {}, but the JDK is Java {}; pass a newer one with --java-home",
            module.name,
            module.release.unwrap_or_default(),
            jdk.major()
        )
    })
}

impl Input {
    pub fn choice(&self) -> Choice<'_> {
        Choice {
            classes: &self.classes,
            packages: &self.packages,
            excluded: &self.excluded,
        }
    }

    pub fn share(&self) -> Result<Share<'_>, String> {
        Ok(Share {
            input: self,
            changes: self.changed.as_deref().map(Changes::since).transpose()?,
        })
    }
}

impl Share<'_> {
    /// Takes an internal name.
    pub fn holds(&self, class: &str) -> bool {
        self.input.shard.is_none_or(|shard| shard.holds(class))
            && self.changes.as_ref().is_none_or(|it| it.touch(class))
    }
}
