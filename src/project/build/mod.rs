//! Asks Maven or Gradle what a project consists of, and has it compile what is out of date.

mod advice;
mod gradle;
mod habits;
mod maven;
mod properties;
mod resources;
mod tool;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use host::home::{self, shortened};
use host::scratch::Scratch;
use itertools::{Itertools, chain};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::{cache, lossy_text, walk};
pub use resources::Resources;
pub use tool::{BuildError, Tool};

/// The endings of the names of the files that define a build.
const BUILD_FILES: [&str; 10] = [
    "pom.xml",
    "maven.config",
    "jvm.config",
    "extensions.xml",
    ".gradle",
    ".gradle.kts",
    "gradle.properties",
    "-wrapper.properties",
    ".versions.toml",
    ".lockfile",
];
const PERSONAL_BUILD_FILES: [&str; 2] = [".m2/settings.xml", ".gradle/gradle.properties"];
const BUILD_VARIABLES: [&str; 3] = ["MAVEN_ARGS", "MAVEN_OPTS", "GRADLE_OPTS"];
const NOT_SEARCHED: [&str; 6] = ["target", "build", "java", "node_modules", ".git", ".gradle"];

/// A part of a build with classes of its own.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Module {
    pub name: String,
    pub sources: Vec<PathBuf>,
    /// The folders of its compiled classes and resources.
    pub classes: Vec<PathBuf>,
    /// The jar that the build packs those into.
    pub jar: Option<PathBuf>,
    /// The root of test sources that suites are written to.
    pub tests: PathBuf,
    /// All roots of its test sources, which need not exist.
    pub test_sources: Vec<PathBuf>,
    /// Where JaCoCo's plug-in writes what its unit tests cover. The files need not exist.
    pub coverage_data: Vec<PathBuf>,
    /// What its tests run with.
    pub classpath: Vec<PathBuf>,
    pub release: Option<u16>,
    /// That of its test sources, if the build says.
    encoding: Option<String>,
    /// The JDK that the build compiles it with, if the build says.
    pub java_home: Option<PathBuf>,
    /// Whether the build would run JUnit 5 tests, given the library.
    pub runs_junit5: bool,
    /// The names of the system properties that the build gives its tests.
    pub test_properties: Vec<String>,
    /// Files that define more of those.
    pub test_property_files: Vec<PathBuf>,
    pub resources: Vec<Resources>,
    /// Under Maven.
    surefire: Option<Surefire>,
    /// Under Gradle: whether the task `test` is set to TestNG.
    uses_testng: bool,
    has_kotlin_script: bool,
}

/// Maven's runner of tests.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Surefire {
    version: Option<String>,
    /// Those that the POM names. With none, Surefire chooses one by the class path.
    providers: Vec<String>,
    /// Suite files, listeners and the like, which only TestNG's own provider reads.
    has_testng_settings: bool,
}

impl Module {
    /// Folders and jars that no build describes.
    pub fn of_classpath(classpath: Vec<PathBuf>, tests: PathBuf) -> Self {
        Self {
            classes: classpath.clone(),
            classpath,
            test_sources: vec![tests.clone()],
            tests,
            ..Self::default()
        }
    }

    fn paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let resources = self.resources.iter_mut();
        (self.sources.iter_mut().chain(&mut self.classes))
            .chain(self.jar.iter_mut().chain(&mut self.java_home))
            .chain([&mut self.tests])
            .chain(self.test_sources.iter_mut().chain(&mut self.coverage_data))
            .chain(&mut self.classpath)
            .chain(&mut self.test_property_files)
            .chain(resources.flat_map(|it| [&mut it.source, &mut it.output]))
    }
}

pub struct Build {
    pub tool: Tool,
    pub modules: Vec<Module>,
    /// Of all modules, since one has its siblings on its class path.
    pub resources: Vec<Resources>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Answer {
    modules: Vec<Module>,
    asked: SystemTime,
    /// The entries of the class paths that were there after the build.
    present: Vec<PathBuf>,
}

impl Build {
    /// The modules that lie below `folder`, or the one that it lies in. `None` outside a project.
    /// `on_build` hears why the tool is about to run.
    pub fn around(
        folder: &Path,
        java_home: Option<&Path>,
        on_build: impl Fn(Tool, &str),
    ) -> Result<Option<Self>, BuildError> {
        let Some((tool, root)) = Tool::around(folder) else {
            return Ok(None);
        };
        let (entry, key) = (cache::Entry::about(&root), definition(&root, java_home));
        // Shards that start together must not run the build together.
        let _lock = entry.lock();
        let (places, signs) = private_places(&root);
        let known = (entry.read::<Answer>(&key)).map(|it| it.moved(&signs, &places));
        let reason = match &known {
            Some(answer) => answer.why_outdated(),
            None => Some("the build is new or has changed".into()),
        };
        let mut modules = known.map(|it| it.modules).unwrap_or_default();
        if let Some(reason) = reason {
            on_build(tool, &reason);
            let answer = Answer::ask(tool, &root, java_home)?;
            entry.write(&key, &answer.clone().moved(&places, &signs));
            modules = answer.modules;
        }
        let resources = modules.iter().flat_map(|it| it.resources.clone()).collect();
        let lies_in =
            |module: &Module, folder| module.sources.iter().any(|it| it.starts_with(folder));
        let mut scopes = folder.ancestors().take_while(|it| *it != root);
        if let Some(scope) = scopes.find(|it| modules.iter().any(|module| lies_in(module, *it))) {
            modules.retain(|module| lies_in(module, scope));
        }
        for module in &mut modules {
            module.classes.retain(|it| it.exists());
            module.classpath.retain(|it| it.exists());
            for root in module.test_sources.iter_mut().chain([&mut module.tests]) {
                *root = shortened(root);
            }
            let files = module.test_property_files.iter();
            (module.test_properties).extend(files.flat_map(|it| properties::keys(&lossy_text(it))));
        }
        Ok(Some(Self {
            tool,
            modules,
            resources,
        }))
    }
}

/// The folders that the cache does not spell out, and what it has in their place.
fn private_places(root: &Path) -> (Vec<PathBuf>, Vec<PathBuf>) {
    let homes = home::paths().iter().enumerate();
    let homes = homes.map(|(at, home)| (home.clone(), format!("<home {at}>").into()));
    chain([(root.into(), "<project>".into())], homes).unzip()
}

impl Answer {
    /// Moves each path that lies in a folder of `from` to the matching one of `to`.
    fn moved(mut self, from: &[PathBuf], to: &[PathBuf]) -> Self {
        let paths = self.modules.iter_mut().flat_map(Module::paths_mut);
        for path in paths.chain(&mut self.present) {
            let mut moves = from.iter().zip(to);
            let moved = moves.find_map(|(from, to)| Some(to.join(path.strip_prefix(from).ok()?)));
            if let Some(moved) = moved {
                *path = moved;
            }
        }
        self
    }

    fn ask(tool: Tool, root: &Path, java_home: Option<&Path>) -> Result<Self, BuildError> {
        let asked = SystemTime::now();
        let scratch = Scratch::new().map_err(BuildError::Scratch)?;
        let run = |arguments: &[_]| tool.run(root, java_home, arguments);
        let mut modules = match tool {
            Tool::Maven => maven::describe(root, scratch.path(), run)?,
            Tool::Gradle => gradle::describe(scratch.path(), run)?,
        };
        // A module's jar falls behind whenever the user only compiles.
        let unpacked: Vec<_> = (modules.iter())
            .filter_map(|module| Some((module.jar.clone()?, module.classes.clone())))
            .collect();
        for module in &mut modules {
            let entries = module.classpath.iter().flat_map(|entry| {
                let sibling = unpacked.iter().find(|(jar, _)| jar == entry);
                sibling.map_or(std::slice::from_ref(entry), |(_, classes)| classes)
            });
            // Maven lists a dependency of type `pom` as well.
            let entries = entries.filter(|it| it.extension().is_none_or(|it| it != "pom"));
            module.classpath = entries.cloned().collect();
        }
        let entries = modules.iter().flat_map(|module| &module.classpath);
        let present = entries.filter(|it| it.exists()).sorted().dedup();
        Ok(Self {
            present: present.cloned().collect(),
            modules,
            asked,
        })
    }

    fn why_outdated(&self) -> Option<String> {
        for module in &self.modules {
            let (name, compiled) = (&module.name, last_change(&module.classes));
            let is_present = |folder| self.present.contains(folder);
            if compiled.is_none() && module.classes.iter().any(is_present) {
                return Some(format!("the classes of {name} are missing"));
            }
            let resources = module.resources.iter();
            // A folder that holds the output too, such as the module's own, changes with every build.
            let resources = resources.filter(|it| {
                module.classes.contains(&it.output) && !it.output.starts_with(&it.source)
            });
            let mut sources = module.sources.clone();
            sources.extend(resources.map(|it| it.source.clone()));
            // A build leaves a class alone if its source was only touched.
            if last_change(&sources) > compiled.max(Some(self.asked)) {
                return Some(format!(
                    "the classes of {name} are older than their sources"
                ));
            }
        }
        let gone = self.present.iter().find(|entry| !entry.exists())?;
        Some(format!("{} is missing", shortened(gone).display()))
    }
}

/// Folders count too, since deleting a file changes only its folder.
fn last_change(folders: &[PathBuf]) -> Option<SystemTime> {
    let paths = folders.iter().flat_map(|folder| walk(folder, &|_| true));
    (paths.filter_map(|path| path.metadata().ok()?.modified().ok())).max()
}

/// A hash of all that defines the build.
fn definition(root: &Path, java_home: Option<&Path>) -> String {
    let enters = |folder: &Path| !NOT_SEARCHED.iter().any(|name| folder.ends_with(name));
    let mut files = walk(root, &enters);
    files.retain(|file| {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        file.is_file() && BUILD_FILES.iter().any(|ending| name.ends_with(ending))
    });
    let home = std::env::home_dir().unwrap_or_default();
    files.extend(PERSONAL_BUILD_FILES.map(|file| home.join(file)));
    let mut hasher = Xxh3::new();
    for file in files {
        hasher.update(file.as_os_str().as_encoded_bytes());
        hasher.update(&fs::read(file).unwrap_or_default());
    }
    let java_home = java_home.map_or_else(|| std::env::var_os("JAVA_HOME"), |it| Some(it.into()));
    let variables = BUILD_VARIABLES.map(std::env::var_os);
    hasher.update(format!("{java_home:?} {variables:?}").as_bytes());
    format!("{:016x}", hasher.digest())
}

/// The numbers that a version starts with: 3, 0, 0 for `3.0.0-M4`.
fn version_numbers(version: &str) -> Vec<u16> {
    let parts = version.trim().split(['.', '-']);
    parts.map_while(|part| part.parse().ok()).collect()
}
