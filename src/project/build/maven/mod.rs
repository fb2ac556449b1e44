//! Has a Maven build describe its modules or format files, through an extension.

mod extension;
mod pom;
mod surefire;

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use itertools::chain;
use roxmltree::Document;

use super::checkstyle::Checkstyle;
use super::tool::{BuildError, Launcher, property};
use super::{Module, Project, Resources, version_numbers};
use crate::project::typed::ReadError;
use pom::{Element, Execution, base, facts, items, plugin, text, texts};

/// It does next to nothing, but has Maven resolve what the tests depend on.
const RESOLVING_GOAL: &str = "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:properties";
/// What a build cache restores is a jar, and not the folder of classes.
const OPTIONS: [&str; 3] = [
    "--batch-mode",
    "--quiet",
    "-Dmaven.build.cache.enabled=false",
];
const COMPILER: &str = "maven-compiler-plugin";
const CHECKSTYLE: &str = "maven-checkstyle-plugin";
const PMD: &str = "maven-pmd-plugin";

/// Only after `test-compile` can a module depend on another's tests. The extension skips their compiler.
pub const DESCRIBING: [&str; 2] = ["test-compile", RESOLVING_GOAL];
pub const FORMATTING: [&str; 1] = ["validate"];

pub fn arguments(
    goals: &[&str],
    scratch: &Path,
    launcher: &Launcher,
) -> Result<Vec<OsString>, BuildError> {
    let extension = extension::install(scratch, &launcher.our_jdk)?;
    let properties = [
        property("maven.ext.class.path", &extension),
        property("suitesmith.folder", scratch),
    ];
    let words = chain(&OPTIONS, goals);
    Ok(chain(properties, words.map(OsString::from)).collect())
}

/// Takes a file that the extension wrote.
pub fn read(file: &Path, root: &Path) -> Result<Project, ReadError> {
    let unreadable = |cause: String| ReadError::new("Maven's effective POM", cause);
    let pom = fs::read_to_string(file).map_err(|error| unreadable(error.to_string()))?;
    let pom = Document::parse(&pom).map_err(|error| unreadable(error.to_string()))?;
    let project = pom.root_element();
    let module = (text(project, "packaging") != Some("pom"))
        .then(|| module(project, root).ok_or_else(|| unreadable("a module is incomplete".into())));
    Ok(Project {
        folder: base(project),
        module: module.transpose()?,
        definitions: facts(project, "poms").map(PathBuf::from).collect(),
        has_formatter: facts(project, "formats").eq(["true"]),
        checkstyle: checkstyle(project),
    })
}

fn module(project: Element, root: &Path) -> Option<Module> {
    let base = base(project);
    let folder = |name| text(project, &format!("build/{name}")).map(|it| base.join(it));
    let paths = |name| Vec::from_iter(facts(project, name).map(|it| base.join(it)));
    let (classes, generated) = (folder("outputDirectory")?, folder("directory")?);
    let mut classpath = vec![folder("testOutputDirectory")?, classes.clone()];
    let dependencies = facts(project, "dependencies").filter_map(|it| it.split_once(' '));
    classpath.extend(dependencies.map(|it| it.1.into()));
    let jar = format!("{}.jar", text(project, "build/finalName")?);
    let resources = [("resources", &classes), ("testResources", &classpath[0])]
        .map(|(list, output)| resources(project, list, output, &generated));
    let compilers = Execution::all(project, COMPILER, &["testCompile"]);
    let compiler = compilers.first();
    let test_sources = paths("testSources");
    let written = test_sources.iter().find(|it| !it.starts_with(&generated));
    let mut module = Module {
        name: text(project, "artifactId")?.into(),
        sources: paths("sources"),
        classes: vec![classes],
        jar: Some(generated.join(jar)),
        tests: written.cloned().or(folder("testSourceDirectory"))?,
        test_sources,
        coverage_data: coverage_data(project, &generated),
        compile_classpath: classpath.clone(),
        classpath,
        uses_module_path: compiler.and_then(|it| it.element("useModulePath")?.text())
            != Some("false"),
        release: release(project),
        encoding: (compiler.and_then(|it| it.value("encoding", "project.build.sourceEncoding")))
            .map(String::from),
        java_home: paths("jdk").pop(),
        resources: resources.concat(),
        pmd_warnings: pmd_warnings(project),
        generated,
        ..Module::default()
    };
    surefire::describe(project, root, &mut module);
    Some(module)
}

fn release(project: Element) -> Option<u16> {
    let compiler = *Execution::all(project, COMPILER, &["compile"]).first()?;
    let level = |name| compiler.value(name, &format!("maven.compiler.{name}"));
    match version_numbers(level("release").or(level("target"))?)[..] {
        [1, release, ..] | [release, ..] => Some(release),
        [] => None,
    }
}

/// `list` is `resources` or `testResources`. What lies in `generated` is no source.
fn resources(project: Element, list: &str, output: &Path, generated: &Path) -> Vec<Resources> {
    let read = |resource| {
        let mut filtered = texts(resource, "includes");
        if text(resource, "filtering") != Some("true") {
            filtered.clear();
        } else if filtered.is_empty() {
            filtered.push("**".into());
        }
        let target = output.join(text(resource, "targetPath").unwrap_or_default());
        Some(Resources {
            source: base(project).join(text(resource, "directory")?),
            output: output.into(),
            prefix: target.strip_prefix(output).ok()?.into(),
            filtered,
            excluded: texts(resource, "excludes"),
        })
    };
    let resources = items(project, &format!("build/{list}")).filter_map(read);
    (resources.filter(|it| !it.source.starts_with(generated))).collect()
}

/// The agent for integration tests has a goal of its own.
fn coverage_data(project: Element, generated: &Path) -> Vec<PathBuf> {
    let agents = Execution::all(project, "jacoco-maven-plugin", &["prepare-agent"]);
    let configured = agents
        .iter()
        .find_map(|it| it.value("destFile", "jacoco.destFile"));
    vec![configured.map_or(generated.join("jacoco.exec"), |it| base(project).join(it))]
}

/// CPD, which finds copied code, comes with the plug-in but has its own word.
fn pmd_warnings(project: Element) -> Vec<String> {
    let reads_tests = |runs: Vec<Execution>| {
        (runs.iter()).any(|it| it.element("includeTests").and_then(|it| it.text()) == Some("true"))
    };
    let pmd = reads_tests(Execution::all(project, PMD, &["check", "pmd"]));
    let cpd = reads_tests(Execution::bound(project, PMD, &["cpd-check", "cpd"]));
    chain(pmd.then(|| "PMD".into()), cpd.then(|| "CPD-START".into())).collect()
}

/// Its runs that read the test sources.
fn checkstyle(project: Element) -> Vec<Checkstyle> {
    let reads_tests = |run: &Execution| {
        let mut roots = run
            .list("sourceDirectories", "")
            .into_iter()
            .map(|it| base(project).join(it));
        let has_tests =
            |root| facts(project, "testSources").any(|it| Path::new(it).starts_with(&root));
        !run.is_on("skip", "checkstyle.skip")
            && (run.is_on("includeTestSourceDirectory", "") || roots.any(has_tests))
    };
    // Its files may also lie in the jars that the plug-in depends on.
    let jars = (plugin(project, CHECKSTYLE).into_iter())
        .flat_map(|it| items(it, "dependencies"))
        .filter_map(|it| {
            let (name, version) = (text(it, "artifactId")?, text(it, "version")?);
            let group = text(it, "groupId")?.replace('.', "/");
            let repository = Path::new(facts(project, "repository").next()?);
            Some(repository.join(format!("{group}/{name}/{version}/{name}-{version}.jar")))
        });
    let places = Vec::from_iter(base(project).ancestors().map(PathBuf::from).chain(jars));
    let read = |run: Execution| Checkstyle {
        rules: (run
            .element("checkstyleRules")
            .and_then(|it| it.first_element_child()))
        .map(|it| it.document().input_text()[it.range()].into()),
        config: (run.value("configLocation", "checkstyle.config.location")).map(String::from),
        suppressions: (run.value("suppressionsLocation", "checkstyle.suppressions.location"))
            .map(String::from),
        excludes: run.list("excludes", "checkstyle.excludes"),
        places: places.clone(),
    };
    let runs = Execution::all(project, CHECKSTYLE, &["check", "checkstyle"]);
    runs.into_iter().filter(reads_tests).map(read).collect()
}
