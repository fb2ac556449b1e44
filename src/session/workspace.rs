//! The modules that a session works on: those of the build, or one made of `--classpath`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use host::home::shown;
use indexmap::IndexSet;
use itertools::Itertools;
use program::{Jdk, Program};

use super::client::Client;
use super::error::{Error, Result};
use super::events::Event;
use super::settings::Input;
use crate::project::build::format::{Format, Formatter};
use crate::project::build::jdks::{self, Jdks};
use crate::project::build::{Build, Module, Progress, Resources, Tool};
use crate::project::selection::{Choice, Chosen};
use crate::project::{resources, typed};

const DEFAULT_TESTS: &str = "src/test/java";

pub struct Workspace {
    /// `None` with `--classpath`.
    pub tool: Option<Tool>,
    pub modules: Vec<Module>,
    resources: Vec<Resources>,
    formatter: Formatter,
    /// For each module, the classes that can be chosen, on the JDK for its tests. In a build these
    /// lack their dependencies.
    inventories: Vec<Arc<Program>>,
}

/// What a project consists of. None of its classes is read yet.
pub struct Description {
    jdks: Jdks,
    tool: Option<Tool>,
    pub modules: Vec<Module>,
    resources: Vec<Resources>,
    formatter: Formatter,
}

impl Description {
    /// Without a class path, it asks the build around a folder, or else around the current one.
    pub fn of(
        input: &Input,
        folder: Option<&Path>,
        may_build: bool,
        client: Client,
    ) -> Result<Self> {
        let jdks = Jdks::find(input.java_home.as_deref())?;
        if jdks.has_old_default && jdks.given.is_none() {
            let (major, home) = (jdks.ours.major(), shown(jdks.ours.home()));
            let note = format!(
                "your Java is too old to make suites on, so they are made on Java {major} in {home}"
            );
            client.tell(Event::Note(&note));
        }
        if !input.classpath.is_empty() {
            let classpath = typed::classpath(&input.classpath)?;
            return Ok(Self {
                jdks,
                tool: None,
                modules: vec![Module::of_classpath(classpath, DEFAULT_TESTS.into())],
                resources: Vec::new(),
                formatter: Formatter::default(),
            });
        }
        let here = folder.map_or_else(std::env::current_dir, |it| Ok(it.into()));
        let here = here.map_err(Error::NoCurrentFolder)?;
        let tell = |progress: Progress| match progress {
            Progress::Building(tool, reason) => client.tell(Event::Building { tool, reason }),
            Progress::Note(note) => client.tell(Event::Note(note)),
        };
        let build = Build::around(&here, &jdks, may_build, &tell)?.ok_or(Error::NoBuild)?;
        Ok(Self {
            jdks,
            tool: Some(build.tool),
            modules: build.modules,
            resources: build.resources,
            formatter: build.formatter,
        })
    }

    pub fn open(self, client: Client) -> Result<Workspace> {
        let inventories = match self.tool {
            // Without a build, this is also the program that runs.
            None => {
                let program = Program::open(self.jdks.ours, &self.modules[0].classpath)?;
                vec![Arc::new(resources::withhold_private(program, &[]))]
            }
            Some(_) => {
                let inventory = |module: &Module| {
                    let jdk = jdk_for(module, &self.jdks, client)?;
                    Ok(Arc::new(Program::open(jdk, &module.classes)?))
                };
                self.modules.iter().map(inventory).collect::<Result<_>>()?
            }
        };
        Ok(Workspace {
            tool: self.tool,
            modules: self.modules,
            resources: self.resources,
            formatter: self.formatter,
            inventories,
        })
    }
}

impl Workspace {
    pub fn open(input: &Input, client: Client) -> Result<Self> {
        Self::open_at(input, None, client)
    }

    pub fn open_at(input: &Input, folder: Option<&Path>, client: Client) -> Result<Self> {
        Description::of(input, folder, true, client)?.open(client)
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
        let jdks = modules.iter().map(|&at| self.inventories[at].jdk());
        let newest = jdks
            .max_by_key(|it| it.major())
            .or(self.inventories.first().map(|it| it.jdk()));
        let jdk = Jdk::locate(newest.map(Jdk::home))?;
        let modules = modules.iter().map(|&at| &self.modules[at]);
        let entries = |path: fn(&Module) -> &Vec<PathBuf>| {
            modules
                .clone()
                .flat_map(path)
                .unique()
                .cloned()
                .collect_vec()
        };
        let (run, compile) = (
            entries(|it| &it.classpath),
            entries(|it| &it.compile_classpath),
        );
        let mut program = Program::open(jdk, &run)?.compiling_against(&run, &compile)?;
        if let Ok(module) = modules.clone().exactly_one()
            && module.uses_module_path
        {
            program = program.in_module_of(&module.classes)?;
        }
        let program = resources::withhold_private(program, &self.resources);
        let program = program.with_suite_suffix(modules.clone().next().map(Module::suite_suffix));
        let properties = modules.flat_map(|it| it.test_properties.iter().cloned());
        Ok(Arc::new(program.with_build_properties(properties)))
    }

    /// Has the files that a run wrote formatted, with at most one run of the build's tool. A failure
    /// is a warning, and leaves them as they were.
    pub fn format(&self, files: &[PathBuf], format: &Format, client: Client) {
        let on_start =
            |name: &str| client.tell(Event::Note(&format!("running {name} on the suites")));
        if let Err(error) = self.formatter.format(files, format, on_start) {
            client.tell(Event::Warning(&error.to_string()));
        }
    }
}

/// The one that the build runs a module's tests on, since the library's answers differ by release.
fn jdk_for(module: &Module, jdks: &Jdks, client: Client) -> Result<Jdk> {
    let (name, ours) = (&module.name, jdks.ours.major());
    let jdk = match module.java_home.as_deref().and_then(jdks::usable) {
        Some(toolchain) if jdks.given.is_none() => toolchain,
        toolchain => {
            if let Some(major) = toolchain.map(|it| it.major()).filter(|it| *it != ours) {
                client.tell(Event::Warning(&format!(
                    "the build runs the tests of {name} on Java {major}, where those made on Java {ours} \
                     may fail; leave --java-home out"
                )));
            }
            Jdk::locate(Some(jdks.ours.home()))?
        }
    };
    match module.release.filter(|it| *it > jdk.major()) {
        Some(release) => Err(Error::OldJdk {
            module: name.clone(),
            release,
            jdk: jdk.major(),
        }),
        None => Ok(jdk),
    }
}
