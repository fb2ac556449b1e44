//! Asks Maven or Gradle what a project consists of, and has it compile what is out of date.

mod advice;
mod answer;
mod ant;
mod checkstyle;
mod definition;
mod filter;
pub mod format;
mod gradle;
mod habits;
pub mod jdks;
mod maven;
mod properties;
mod resources;
mod tool;

use std::path::{Path, PathBuf};

use host::home::shortened;
use itertools::chain;
use serde::{Deserialize, Serialize};

use super::lossy_text;
use answer::Answer;
pub use answer::Progress;
use checkstyle::{Checkstyle, Silencing};
use filter::Filter;
use jdks::Jdks;
pub use resources::Resources;
use tool::Launcher;
pub use tool::{BuildError, Tool};

/// A part of a build with classes of its own.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Module {
    pub name: String,
    pub sources: Vec<PathBuf>,
    /// The folders of its compiled classes and resources.
    pub classes: Vec<PathBuf>,
    /// The folder for all that the build makes.
    generated: PathBuf,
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
    /// What its tests are compiled against.
    pub compile_classpath: Vec<PathBuf>,
    /// Whether its tests become part of its Java module, if it has a descriptor.
    pub uses_module_path: bool,
    pub release: Option<u16>,
    /// That of its test sources, if the build says.
    encoding: Option<String>,
    /// The JDK that the build runs its tests on, if the build says.
    pub java_home: Option<PathBuf>,
    /// Whether the build would run JUnit 5 tests, given the library.
    pub runs_junit5: bool,
    /// The names of the system properties that the build gives its tests.
    pub test_properties: Vec<String>,
    /// Files that define more of those.
    pub test_property_files: Vec<PathBuf>,
    pub resources: Vec<Resources>,
    /// One for each run of its tests that the build makes.
    filters: Vec<Filter>,
    /// What `@SuppressWarnings` takes to keep the build's PMD from a suite.
    pmd_warnings: Vec<String>,
    /// The same for Checkstyle.
    checkstyle: Silencing,
    /// Under Maven.
    surefire: Option<Surefire>,
    /// Under Gradle: whether the task `test` is set to TestNG.
    uses_testng: bool,
    /// From Gradle 9 on, a build has to name JUnit's launcher.
    needs_launcher: bool,
    has_kotlin_script: bool,
}

/// Maven's runner of tests.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Surefire {
    version: Option<String>,
    /// Those that the POM names. With none, Surefire chooses one by the class path.
    providers: Vec<String>,
    /// Whether the POM gives it Jupiter's engine, in place of the tests.
    has_jupiter_engine: bool,
    /// Suite files, listeners and the like, which only TestNG's own provider reads.
    has_testng_settings: bool,
}

/// What a suite has to hold so that the build's Checkstyle and PMD pass over it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Suppressions {
    /// For `@SuppressWarnings` on the class.
    pub warnings: Vec<String>,
    /// A whole line, to stand before `package` and after any licence.
    pub opening_comment: Option<String>,
}

impl Module {
    /// Folders and jars that no build describes.
    pub fn of_classpath(classpath: Vec<PathBuf>, tests: PathBuf) -> Self {
        Self {
            classes: classpath.clone(),
            compile_classpath: classpath.clone(),
            classpath,
            runs_junit5: true,
            test_sources: vec![tests.clone()],
            tests,
            ..Self::default()
        }
    }

    pub fn suppressions(&self) -> Suppressions {
        let checkstyle = self
            .checkstyle
            .obeys_annotation
            .then(|| "checkstyle:all".into());
        Suppressions {
            warnings: chain(checkstyle, self.pmd_warnings.clone()).collect(),
            opening_comment: self.checkstyle.comment.clone(),
        }
    }

    fn paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let resources = self.resources.iter_mut();
        (self.sources.iter_mut().chain(&mut self.classes))
            .chain(self.jar.iter_mut().chain(&mut self.java_home))
            .chain([&mut self.tests, &mut self.generated])
            .chain(self.test_sources.iter_mut().chain(&mut self.coverage_data))
            .chain(self.classpath.iter_mut().chain(&mut self.compile_classpath))
            .chain(self.filters.iter_mut().flat_map(|it| &mut it.suite_files))
            .chain(&mut self.test_property_files)
            .chain(resources.flat_map(|it| [&mut it.source, &mut it.output]))
    }
}

/// What the tool says of one POM or Gradle project.
#[derive(Deserialize)]
struct Project {
    folder: PathBuf,
    /// `None` if it only holds others.
    module: Option<Module>,
    /// Files and folders that define it, and may lie anywhere.
    definitions: Vec<PathBuf>,
    has_formatter: bool,
    checkstyle: Vec<Checkstyle>,
}

pub struct Build {
    pub modules: Vec<Module>,
    /// Of all modules, since one has its siblings on its class path.
    pub resources: Vec<Resources>,
    pub formatter: format::Formatter,
    pub tool: Tool,
}

impl Build {
    /// The modules that lie below `folder`, or the one that it lies in. `None` outside a project.
    pub fn around(
        folder: &Path,
        jdks: &Jdks,
        may_build: bool,
        tell: &dyn Fn(Progress),
    ) -> Result<Option<Self>, BuildError> {
        let Some((tool, root)) = Tool::around(folder) else {
            return Ok(None);
        };
        let mut launcher = Launcher {
            tool,
            root,
            java_home: jdks.given.clone(),
            our_jdk: jdks.ours.home().into(),
            skips_wrapper: false,
        };
        let answer = Answer::current(&mut launcher, jdks.has_old_default, may_build, tell)?;
        let mut modules = answer.modules;
        let resources = modules.iter().flat_map(|it| it.resources.clone()).collect();
        let lies_in =
            |module: &Module, folder| module.sources.iter().any(|it| it.starts_with(folder));
        let mut scopes = folder.ancestors().take_while(|it| *it != launcher.root);
        if let Some(scope) = scopes.find(|it| modules.iter().any(|module| lies_in(module, *it))) {
            modules.retain(|module| lies_in(module, scope));
        }
        for module in &mut modules {
            module.classes.retain(|it| it.exists());
            module.classpath.retain(|it| it.exists());
            module.compile_classpath.retain(|it| it.exists());
            for root in module.test_sources.iter_mut().chain([&mut module.tests]) {
                *root = shortened(root);
            }
            let files = module.test_property_files.iter();
            (module.test_properties).extend(files.flat_map(|it| properties::keys(&lossy_text(it))));
        }
        Ok(Some(Self {
            modules,
            resources,
            formatter: format::Formatter::of_build(launcher, answer.formatted),
            tool,
        }))
    }
}

/// The numbers that a version starts with: 3, 0, 0 for `3.0.0-M4`.
fn version_numbers(version: &str) -> Vec<u16> {
    let parts = version.trim().split(['.', '-']);
    parts.map_while(|part| part.parse::<u16>().ok()).collect()
}
