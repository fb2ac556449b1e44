//! Reads the modules of a Maven build from its effective POM and its class paths.

use std::ffi::{OsStr, OsString};
use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};

use roxmltree::{Document, Node};

use super::{BuildError, Module, Resources, Surefire, properties, version_numbers};
use crate::project::lossy_text;
use crate::project::typed::{self, ReadError};

/// At fixed versions, so that what they print does not change under us.
const CLASSPATH_GOAL: &str =
    "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:build-classpath";
const POM_GOAL: &str = "org.apache.maven.plugins:maven-help-plugin:3.4.0:effective-pom";
const CLASSPATH_FILE: &str = "${project.groupId}+${project.artifactId}";
const SUREFIRE: &str = "maven-surefire-plugin";
const TESTNG_SETTINGS: [&str; 4] = [
    "suiteXmlFiles",
    "properties",
    "objectFactory",
    "testNGArtifactName",
];
/// Maven takes arguments from these.
const CONFIG_FILES: [&str; 2] = [".mvn/maven.config", ".mvn/jvm.config"];

pub fn describe(
    folder: &Path,
    scratch: &Path,
    run: impl FnOnce(&[OsString]) -> Result<(), BuildError>,
) -> Result<Vec<Module>, BuildError> {
    let property = |name: &str, file: &str| {
        [OsStr::new(name), scratch.join(file).as_os_str()].join(OsStr::new("="))
    };
    run(&[
        "--batch-mode".into(),
        "--quiet".into(),
        // Only after this phase can a module depend on another's tests. They are not compiled,
        // since an outdated suite must not stand in the way of a new one.
        "test-compile".into(),
        "-Dmaven.test.skip=true".into(),
        CLASSPATH_GOAL.into(),
        property("-Dmdep.outputFile", CLASSPATH_FILE),
        "-DoutputEncoding=UTF-8".into(),
        POM_GOAL.into(),
        property("-Doutput", "pom"),
    ])?;
    let unreadable = |cause: &dyn Display| ReadError::new("Maven's effective POM", cause);
    let pom = fs::read(scratch.join("pom")).map_err(|error| unreadable(&error))?;
    let pom = String::from_utf8_lossy(&pom);
    let pom = Document::parse(&pom).map_err(|error| unreadable(&error))?;
    let root = pom.root_element();
    let modules: Option<_> = (root.children().chain([root]))
        .filter(|it| it.has_tag_name("project") && text(*it, "packaging") != Some("pom"))
        .map(|project| module(project, folder, scratch))
        .collect();
    Ok(modules.ok_or_else(|| unreadable(&"a module is incomplete"))?)
}

fn child<'a>(node: Node<'a, 'a>, path: &str) -> Option<Node<'a, 'a>> {
    path.split('/').try_fold(node, |node, name| {
        node.children().find(|it| it.has_tag_name(name))
    })
}

fn text<'a>(node: Node<'a, 'a>, path: &str) -> Option<&'a str> {
    child(node, path)?.text()
}

/// The elements in a list.
fn items<'a>(node: Node<'a, 'a>, list: &str) -> impl Iterator<Item = Node<'a, 'a>> + use<'a> {
    let nodes = child(node, list).into_iter().flat_map(|it| it.children());
    nodes.filter(Node::is_element)
}

fn plugin<'a>(project: Node<'a, 'a>, name: &str) -> Option<Node<'a, 'a>> {
    items(project, "build/plugins").find(|it| text(*it, "artifactId") == Some(name))
}

fn release(project: Node) -> Option<u16> {
    let compiler = plugin(project, "maven-compiler-plugin");
    let level = ["release", "target"].into_iter().find_map(|setting| {
        let configured = compiler.and_then(|it| text(it, &format!("configuration/{setting}")));
        configured.or_else(|| text(project, &format!("properties/maven.compiler.{setting}")))
    })?;
    match version_numbers(level)[..] {
        [1, release, ..] | [release, ..] => Some(release),
        [] => None,
    }
}

/// Surefire's settings of one name, also in profiles that are only active elsewhere.
fn surefire_settings<'a>(project: Node<'a, 'a>, name: &str) -> impl Iterator<Item = Node<'a, 'a>> {
    let plugins = project.descendants().filter(|it| it.has_tag_name("plugin"));
    (plugins.filter(|it| text(*it, "artifactId") == Some(SUREFIRE)))
        .flat_map(|it| it.descendants())
        .filter(move |it| it.has_tag_name(name))
}

/// The values of a property, also in profiles.
fn property_values<'a>(project: Node<'a, 'a>, name: &str) -> impl Iterator<Item = &'a str> {
    let lists = (project.descendants()).filter(|it| it.has_tag_name("properties"));
    lists.filter_map(move |it| text(it, name))
}

fn test_properties(project: Node, root: &Path) -> Vec<String> {
    let lists = ["systemPropertyVariables", "systemProperties"].into_iter();
    let entries = (lists.flat_map(|it| surefire_settings(project, it)))
        .flat_map(|list| list.children().filter(Node::is_element));
    let mut names: Vec<String> = entries
        .map(|it| text(it, "name").unwrap_or(it.tag_name().name()).into())
        .collect();
    let configured = surefire_settings(project, "argLine").filter_map(|it| it.text());
    for line in configured.chain(property_values(project, "argLine")) {
        // Surefire itself replaces `@{name}`.
        let late = (line.split("@{").skip(1)).filter_map(|rest| rest.split('}').next());
        let parts = late.flat_map(|name| property_values(project, name));
        names.extend(parts.chain([line]).flat_map(properties::in_arguments));
    }
    let base = root.ancestors().find(|it| it.join(".mvn").is_dir());
    for file in CONFIG_FILES {
        let arguments = lossy_text(&base.unwrap_or(root).join(file));
        names.extend(properties::in_arguments(&arguments));
    }
    names
}

fn texts<'a>(node: Node<'a, 'a>, list: &str) -> Vec<String> {
    Vec::from_iter(items(node, list).filter_map(|it| Some(it.text()?.trim().into())))
}

fn surefire(project: Node) -> Surefire {
    let plugin = plugin(project, SUREFIRE);
    let dependencies = plugin.into_iter().flat_map(|it| items(it, "dependencies"));
    let names = dependencies.filter_map(|it| text(it, "artifactId"));
    let is_provider = |name: &&str| {
        name.starts_with("surefire-junit")
            || ["surefire-testng", "junit-platform-surefire-provider"].contains(name)
    };
    let mut settings = (TESTNG_SETTINGS.iter()).flat_map(|it| surefire_settings(project, it));
    let mut suite_files = property_values(project, "surefire.suiteXmlFiles");
    Surefire {
        version: plugin.and_then(|it| text(it, "version")).map(String::from),
        providers: names.filter(is_provider).map(String::from).collect(),
        has_testng_settings: settings.next().is_some() || suite_files.next().is_some(),
    }
}

/// `list` is `resources` or `testResources`. What lies in `generated` is no source.
fn resources(project: Node, list: &str, output: &Path, generated: &Path) -> Vec<Resources> {
    let read = |resource| {
        let mut filtered = texts(resource, "includes");
        if text(resource, "filtering") != Some("true") {
            filtered.clear();
        } else if filtered.is_empty() {
            filtered.push("**".into());
        }
        let target = output.join(text(resource, "targetPath").unwrap_or_default());
        Some(Resources {
            source: text(resource, "directory")?.into(),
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
fn coverage_data(project: Node, base: &Path, generated: &Path) -> Vec<PathBuf> {
    let jacoco = plugin(project, "jacoco-maven-plugin");
    let executions = jacoco.into_iter().flat_map(|it| items(it, "executions"));
    let configured = executions
        .filter(|it| texts(*it, "goals").contains(&"prepare-agent".into()))
        .chain(jacoco)
        .find_map(|it| text(it, "configuration/destFile"))
        .or(text(project, "properties/jacoco.destFile"));
    vec![configured.map_or(generated.join("jacoco.exec"), |it| base.join(it.trim()))]
}

fn module(project: Node, root: &Path, scratch: &Path) -> Option<Module> {
    let folder = |name| text(project, &format!("build/{name}")).map(PathBuf::from);
    let (group, name) = (text(project, "groupId")?, text(project, "artifactId")?);
    let dependencies = fs::read_to_string(scratch.join(format!("{group}+{name}"))).ok()?;
    let classes = folder("outputDirectory")?;
    let mut classpath = vec![folder("testOutputDirectory")?, classes.clone()];
    classpath.extend(typed::split(OsStr::new(dependencies.trim())));
    let jar = format!("{}.jar", text(project, "build/finalName")?);
    let (surefire, generated) = (surefire(project), folder("directory")?);
    let resources = [("resources", &classes), ("testResources", &classpath[0])]
        .map(|(list, output)| resources(project, list, output, &generated));
    // The effective POM does not name the module's own folder.
    let base = folder("sourceDirectory")?;
    let base = base.ancestors().find(|it| it.join("pom.xml").is_file());
    let property_files = (surefire_settings(project, "systemPropertiesFile"))
        .filter_map(|it| it.text())
        .chain(property_values(project, "surefire.systemPropertiesFile"));
    Some(Module {
        name: name.into(),
        sources: vec![folder("sourceDirectory")?],
        classes: vec![classes],
        jar: Some(generated.join(jar)),
        tests: folder("testSourceDirectory")?,
        test_sources: vec![folder("testSourceDirectory")?],
        coverage_data: coverage_data(project, base.unwrap_or(root), &generated),
        classpath,
        release: release(project),
        encoding: (plugin(project, "maven-compiler-plugin"))
            .and_then(|it| text(it, "configuration/encoding"))
            .or(text(project, "properties/project.build.sourceEncoding"))
            .map(String::from),
        runs_junit5: surefire.runs_junit5(),
        surefire: Some(surefire),
        resources: resources.concat(),
        test_properties: test_properties(project, root),
        test_property_files: (property_files.map(|it| base.unwrap_or(root).join(it.trim())))
            .collect(),
        ..Module::default()
    })
}
