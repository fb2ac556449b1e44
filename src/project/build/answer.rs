//! What a build said of itself, and whether that still holds.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use host::home::{self, shortened};
use host::scratch::Scratch;
use itertools::{Itertools, chain};
use serde::{Deserialize, Serialize};

use super::checkstyle::Silencing;
use super::definition::{hash, key};
use super::tool::{BuildError, Launcher, Tool};
use super::{Module, Project, gradle, maven};
use crate::project::typed::ReadError;
use crate::project::{cache, walk};

pub enum Progress<'a> {
    /// The tool is about to run, for this reason.
    Building(Tool, &'a str),
    Note(&'a str),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Answer {
    pub modules: Vec<Module>,
    /// The folders of the projects that have a formatter.
    pub formatted: Vec<PathBuf>,
    asked: SystemTime,
    /// The entries of the class paths that were there after the build.
    present: Vec<PathBuf>,
    /// The files and folders that the build named as its definition, and their hash.
    definitions: (Vec<PathBuf>, u64),
    /// For each module, where people write what its classes are made from.
    inputs: Vec<Vec<PathBuf>>,
    skips_wrapper: bool,
    keeps_default_jdk: bool,
}

impl Answer {
    /// Asks the build, unless its last answer still holds. Leaves `launcher` as the build has to be started.
    pub fn current(
        launcher: &mut Launcher,
        has_old_default: bool,
        may_build: bool,
        tell: &dyn Fn(Progress),
    ) -> Result<Self, BuildError> {
        let (entry, key) = (cache::Entry::about(&launcher.root), key(launcher));
        // Shards that start together must not run the build together.
        let _lock = may_build.then(|| entry.lock());
        let (places, signs) = private_places(&launcher.root);
        let known = (entry.read::<Self>(&key)).map(|it| it.moved(&signs, &places));
        let known = known.filter(|it| hash(&it.definitions.0) == it.definitions.1);
        let answer = match known.map(|it| (it.why_outdated(), it)) {
            Some((None, answer)) => answer,
            outdated => {
                let reason = outdated.and_then(|it| it.0);
                let reason = reason
                    .as_deref()
                    .unwrap_or("the build is new or has changed");
                if !may_build {
                    return Err(BuildError::Outdated(reason.into()));
                }
                tell(Progress::Building(launcher.tool, reason));
                let answer = Self::ask_on_its_jdk(launcher, has_old_default, tell)?;
                entry.write(&key, &answer.clone().moved(&places, &signs));
                answer
            }
        };
        launcher.skips_wrapper = answer.skips_wrapper;
        launcher.java_home.take_if(|_| answer.keeps_default_jdk);
        Ok(answer)
    }

    /// With a default that is too old for us, `--java-home` is for the build only if that needs it too.
    fn ask_on_its_jdk(
        launcher: &Launcher,
        has_old_default: bool,
        tell: &dyn Fn(Progress),
    ) -> Result<Self, BuildError> {
        let on_default = Launcher {
            java_home: None,
            ..launcher.clone()
        };
        if has_old_default
            && launcher.java_home.is_some()
            && let Ok(answer) = Self::ask(&on_default, tell)
        {
            return Ok(answer);
        }
        Self::ask(launcher, tell)
    }

    fn ask(launcher: &Launcher, tell: &dyn Fn(Progress)) -> Result<Self, BuildError> {
        let asked = SystemTime::now();
        let scratch = Scratch::new().map_err(BuildError::Scratch)?;
        let arguments = match launcher.tool {
            Tool::Maven => maven::arguments(&maven::DESCRIBING, scratch.path(), launcher)?,
            Tool::Gradle => gradle::arguments(gradle::DESCRIBING, scratch.path())?,
        };
        let mut skips_wrapper = false;
        launcher.run(&arguments, scratch.path(), |why| {
            skips_wrapper = true;
            tell(Progress::Note(why));
        })?;
        let mut answer = Self {
            modules: Vec::new(),
            formatted: Vec::new(),
            asked,
            present: Vec::new(),
            definitions: Default::default(),
            inputs: Vec::new(),
            skips_wrapper,
            keeps_default_jdk: launcher.java_home.is_none(),
        };
        for project in projects(launcher, &scratch.path().join("answers"))? {
            answer.add(project);
        }
        answer.unpack_siblings();
        let entries = answer.modules.iter().flat_map(|module| &module.classpath);
        let has_files =
            |it: &&PathBuf| it.is_file() || walk(it, &|_| true).iter().any(|it| it.is_file());
        answer.present = entries.unique().filter(has_files).cloned().collect();
        answer.definitions.1 = hash(&answer.definitions.0);
        Ok(answer)
    }

    fn add(&mut self, project: Project) {
        let mut definitions = project.definitions;
        if let Some(mut module) = project.module {
            module.checkstyle = Silencing::of(&project.checkstyle, &mut definitions);
            // What generators read, such as grammars, lies beside the sources.
            let roots = chain(module.sources.clone(), [project.folder.join("src/main")]);
            (self.inputs).push(
                roots
                    .filter(|it| !it.starts_with(&module.generated))
                    .collect(),
            );
            definitions.retain(|it| !it.starts_with(&module.generated));
            self.modules.push(module);
        }
        definitions.retain(|it| !self.definitions.0.contains(it));
        self.definitions.0.extend(definitions);
        (self.formatted).extend(project.has_formatter.then_some(project.folder));
    }

    /// A module's jar falls behind whenever the user only compiles.
    fn unpack_siblings(&mut self) {
        let unpacked: Vec<_> = (self.modules.iter())
            .filter_map(|module| Some((module.jar.clone()?, module.classes.clone())))
            .collect();
        let modules = self.modules.iter_mut();
        for path in modules.flat_map(|it| [&mut it.classpath, &mut it.compile_classpath]) {
            let entries = path.iter().flat_map(|entry| {
                let sibling = unpacked.iter().find(|(jar, _)| jar == entry);
                sibling.map_or(std::slice::from_ref(entry), |(_, classes)| classes)
            });
            *path = entries.filter(|it| !is_other_file(it)).cloned().collect();
        }
    }

    /// Moves each path that lies in a folder of `from` to the matching one of `to`.
    fn moved(mut self, from: &[PathBuf], to: &[PathBuf]) -> Self {
        let paths = chain!(
            self.modules.iter_mut().flat_map(Module::paths_mut),
            self.inputs.iter_mut().flatten(),
            &mut self.formatted,
            &mut self.present,
            &mut self.definitions.0,
        );
        for path in paths {
            let mut moves = from.iter().zip(to);
            let moved = moves.find_map(|(from, to)| Some(to.join(path.strip_prefix(from).ok()?)));
            if let Some(moved) = moved {
                *path = moved;
            }
        }
        self
    }

    fn why_outdated(&self) -> Option<String> {
        for (module, inputs) in self.modules.iter().zip(&self.inputs) {
            let (name, compiled) = (&module.name, last_change(&module.classes, Path::is_file));
            let is_present = |folder| self.present.contains(folder);
            if compiled.is_none() && module.classes.iter().any(is_present) {
                return Some(format!("the classes of {name} are missing"));
            }
            // Writing a suite changes its folder, which may lie among sources or resources.
            let is_input = |it: &Path| {
                !it.starts_with(&module.tests)
                    || (it.is_file() && it.extension().is_none_or(|it| it != "java"))
            };
            // A build leaves a class alone if its source was only touched.
            if last_change(inputs, is_input) > compiled.max(Some(self.asked))
                || has_uncompiled_edit(module, self.asked)
            {
                return Some(format!(
                    "the classes of {name} are older than their sources"
                ));
            }
            // A folder that holds the output too, such as the module's own, changes with every build.
            for it in module
                .resources
                .iter()
                .filter(|it| !it.output.starts_with(&it.source))
            {
                let changed = last_change(std::slice::from_ref(&it.source), is_input);
                if changed > Some(self.asked) {
                    return Some(format!("the resources of {name} have changed"));
                }
            }
        }
        let gone = self.present.iter().find(|entry| !entry.exists())?;
        Some(format!("{} is missing", shortened(gone).display()))
    }
}

fn projects(launcher: &Launcher, answers: &Path) -> Result<Vec<Project>, ReadError> {
    let files = walk(answers, &|_| false);
    if files.is_empty() {
        let what = format!("{}'s description of the project", launcher.tool);
        return Err(ReadError::new(
            what,
            "it gave none; does the wrapper pass its arguments on?",
        ));
    }
    match launcher.tool {
        Tool::Maven => files
            .iter()
            .map(|it| maven::read(it, &launcher.root))
            .collect(),
        Tool::Gradle => {
            let mut all: Vec<_> = files.iter().map(|it| gradle::read(it)).try_collect()?;
            all.sort_by_key(|it| it.module.as_ref().map(|it| it.name.clone()));
            Ok(all)
        }
    }
}

/// An editor compiles file by file, so a new class says nothing of the others.
fn has_uncompiled_edit(module: &Module, built: SystemTime) -> bool {
    let changed = |it: &Path| it.metadata().and_then(|it| it.modified()).ok();
    let is_uncompiled = |root: &Path, source: &Path| {
        let (class, edited) = (
            source
                .strip_prefix(root)
                .unwrap_or(source)
                .with_extension("class"),
            changed(source),
        );
        edited > Some(built)
            && module
                .classes
                .iter()
                .all(|it| changed(&it.join(&class)) < edited)
    };
    let mut roots = module
        .sources
        .iter()
        .filter(|it| !it.starts_with(&module.generated));
    roots.any(|root| {
        let files = walk(root, &|_| true).into_iter();
        let mut sources = files.filter(|it| {
            it.extension().is_some_and(|it| it == "java") && !it.starts_with(&module.tests)
        });
        sources.any(|it| is_uncompiled(root, &it))
    })
}

/// A JVM passes over what is neither a folder nor an archive, such as a native library.
fn is_other_file(entry: &Path) -> bool {
    let is_archive = || fs::File::open(entry).is_ok_and(|it| zip::ZipArchive::new(it).is_ok());
    entry.extension().is_none_or(|it| it != "jar") && entry.is_file() && !is_archive()
}

/// The folders that the cache does not spell out, and what it has in their place.
fn private_places(root: &Path) -> (Vec<PathBuf>, Vec<PathBuf>) {
    let homes = home::paths().iter().enumerate();
    let homes = homes.map(|(at, home)| (home.clone(), format!("<home {at}>").into()));
    chain([(root.into(), "<project>".into())], homes).unzip()
}

/// Folders count too, since deleting a file changes only its folder.
fn last_change(folders: &[PathBuf], counts: impl Fn(&Path) -> bool) -> Option<SystemTime> {
    let enters = |it: &Path| !it.ends_with("node_modules");
    let paths = folders
        .iter()
        .flat_map(|it| chain(walk(it, &enters), [it.clone()]));
    (paths
        .filter(|it| counts(it))
        .filter_map(|it| it.metadata().ok()?.modified().ok()))
    .max()
}
