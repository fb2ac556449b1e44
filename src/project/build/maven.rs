//! Reads the modules of a Maven build from its effective POM and its class paths.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};

use roxmltree::{Document, Node};

use super::{Module, version_numbers};
use crate::project::typed;

/// At fixed versions, so that what they print does not change under us.
const CLASSPATH_GOAL: &str =
    "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:build-classpath";
const POM_GOAL: &str = "org.apache.maven.plugins:maven-help-plugin:3.4.0:effective-pom";
const FIRST_SUREFIRE_FOR_JUNIT5: [u16; 2] = [2, 22];

pub fn describe(
    scratch: &Path,
    run: impl FnOnce(&[OsString]) -> Result<(), String>,
) -> Result<Vec<Module>, String> {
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
        property(
            "-Dmdep.outputFile",
            "${project.groupId}+${project.artifactId}",
        ),
        "-DoutputEncoding=UTF-8".into(),
        POM_GOAL.into(),
        property("-Doutput", "pom"),
    ])?;
    let unreadable = |cause: String| format!("cannot read Maven's effective POM: {cause}");
    let pom = fs::read(scratch.join("pom")).map_err(|error| unreadable(error.to_string()))?;
    let pom = String::from_utf8_lossy(&pom);
    let pom = Document::parse(&pom).map_err(|error| unreadable(error.to_string()))?;
    let root = pom.root_element();
    (root.children().chain([root]))
        .filter(|it| it.has_tag_name("project") && text(*it, "packaging") != Some("pom"))
        .map(|project| {
            module(project, scratch).ok_or_else(|| unreadable("a module is incomplete".into()))
        })
        .collect()
}

fn child<'a>(node: Node<'a, 'a>, path: &str) -> Option<Node<'a, 'a>> {
    path.split('/').try_fold(node, |node, name| {
        node.children().find(|it| it.has_tag_name(name))
    })
}

fn text<'a>(node: Node<'a, 'a>, path: &str) -> Option<&'a str> {
    child(node, path)?.text()
}

fn plugin<'a>(project: Node<'a, 'a>, name: &str) -> Option<Node<'a, 'a>> {
    let mut plugins = child(project, "build/plugins")?.children();
    plugins.find(|it| text(*it, "artifactId") == Some(name))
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

fn module(project: Node, scratch: &Path) -> Option<Module> {
    let folder = |name| text(project, &format!("build/{name}")).map(PathBuf::from);
    let (group, name) = (text(project, "groupId")?, text(project, "artifactId")?);
    let dependencies = fs::read_to_string(scratch.join(format!("{group}+{name}"))).ok()?;
    let classes = folder("outputDirectory")?;
    let mut classpath = vec![folder("testOutputDirectory")?, classes.clone()];
    classpath.extend(typed::split(OsStr::new(dependencies.trim())));
    let jar = format!("{}.jar", text(project, "build/finalName")?);
    let surefire = plugin(project, "maven-surefire-plugin").and_then(|it| text(it, "version"));
    Some(Module {
        name: name.into(),
        sources: vec![folder("sourceDirectory")?],
        classes: vec![classes],
        jar: Some(folder("directory")?.join(jar)),
        tests: folder("testSourceDirectory")?,
        classpath,
        release: release(project),
        java_home: None,
        runs_junit5: surefire
            .is_none_or(|it| *version_numbers(it) >= *FIRST_SUREFIRE_FOR_JUNIT5.as_slice()),
    })
}
