//! Reads how Maven runs a module's tests.

use std::path::{Path, PathBuf};

use roxmltree::Node;

use super::pom::{Element, Execution, base, facts, items, plugin, text};
use crate::project::build::filter::Filter;
use crate::project::build::{Module, Surefire, ant, properties};
use crate::project::lossy_text;

const SUREFIRE: &str = "maven-surefire-plugin";
const TESTNG_SETTINGS: [&str; 4] = [
    "suiteXmlFiles",
    "properties",
    "objectFactory",
    "testNGArtifactName",
];
/// Maven takes arguments from these.
const CONFIG_FILES: [&str; 2] = [".mvn/maven.config", ".mvn/jvm.config"];

/// Fills in what follows from Surefire's settings.
pub fn describe(project: Element, root: &Path, module: &mut Module) {
    let (base, runs) = (
        base(project),
        Execution::bound(project, SUREFIRE, &["test"]),
    );
    let surefire = surefire(project);
    module.runs_junit5 = surefire.runs_junit5();
    module.surefire = Some(surefire);
    module.filters = runs.iter().map(|it| filter(*it, &base)).collect();
    module.test_properties = test_properties(project, root);
    module.test_property_files = (settings(project, "systemPropertiesFile"))
        .filter_map(|it| it.text())
        .chain(property_values(project, "surefire.systemPropertiesFile"))
        .map(|it| base.join(it.trim()))
        .collect();
    let Some(&run) = runs.first() else {
        return;
    };
    if let Some(java) = run.value("jvm", "jvm") {
        module.java_home = base.join(java).ancestors().nth(2).map(PathBuf::from);
    }
    let excluded = run.list(
        "classpathDependencyExcludes",
        "maven.test.dependency.excludes",
    );
    for (name, file) in facts(project, "dependencies").filter_map(|it| it.split_once(' ')) {
        if excluded
            .iter()
            .any(|it| ant::matches(it, name) == Some(true))
        {
            module.classpath.retain(|it| it != Path::new(file));
        }
    }
    let added = run.list(
        "additionalClasspathElements",
        "maven.test.additionalClasspath",
    );
    module
        .classpath
        .extend(added.iter().map(|it| base.join(it)));
}

fn surefire(project: Element) -> Surefire {
    let plugin = plugin(project, SUREFIRE);
    let dependencies = plugin.into_iter().flat_map(|it| items(it, "dependencies"));
    let names = Vec::from_iter(dependencies.filter_map(|it| text(it, "artifactId")));
    let is_provider = |name: &&str| {
        name.starts_with("surefire-junit")
            || ["surefire-testng", "junit-platform-surefire-provider"].contains(name)
    };
    let mut settings = (TESTNG_SETTINGS.iter()).flat_map(|it| settings(project, it));
    let mut suite_files = property_values(project, "surefire.suiteXmlFiles");
    Surefire {
        version: plugin.and_then(|it| text(it, "version")).map(String::from),
        has_jupiter_engine: names.contains(&"junit-jupiter-engine"),
        providers: names
            .into_iter()
            .filter(is_provider)
            .map(String::from)
            .collect(),
        has_testng_settings: settings.next().is_some() || suite_files.next().is_some(),
    }
}

fn filter(run: Execution, base: &Path) -> Filter {
    let patterns = |name: &str| {
        let file = run.value(&format!("{name}File"), &format!("surefire.{name}File"));
        let text = file
            .map(|it| lossy_text(&base.join(it)))
            .unwrap_or_default();
        let lines = text.lines().filter(|it| !it.trim().starts_with('#'));
        let mut all = run.list(name, &format!("surefire.{name}"));
        all.extend(lines.map(String::from));
        all
    };
    let (includes, excludes) = match run.value("test", "test") {
        Some(test) => (vec![test.into()], Vec::new()),
        None => (patterns("includes"), patterns("excludes")),
    };
    let suite_files = run.list("suiteXmlFiles", "surefire.suiteXmlFiles");
    let mut filter = Filter {
        is_skipped: run.is_on("skipTests", "skipTests") || run.is_on("skip", "maven.test.skip"),
        tags: Vec::from_iter(run.value("groups", "groups").map(String::from)),
        suite_files: suite_files.iter().map(|it| base.join(it)).collect(),
        ..Filter::default()
    };
    for (list, is_included) in [(includes, true), (excludes, false)] {
        let all = list.iter().flat_map(|it| it.split(',')).map(str::trim);
        // A pattern that names methods takes in or leaves out none of ours.
        for pattern in all.filter(|it| !it.is_empty() && (is_included || !it.contains('#'))) {
            match pattern.strip_prefix('!') {
                None if is_included => filter.includes.push(of_class_files(pattern)),
                negated => filter
                    .excludes
                    .push(of_class_files(negated.unwrap_or(pattern))),
            }
        }
    }
    filter
}

/// Surefire also takes sources and names of classes, and looks for each in every package.
fn of_class_files(pattern: &str) -> String {
    if pattern.starts_with(ant::REGEX) {
        return pattern.into();
    }
    let ending = [".java", ".class", ".*"]
        .iter()
        .find_map(|it| pattern.strip_suffix(it));
    let path = ending.unwrap_or(pattern).replace('.', "/");
    let extension = if path.ends_with("/**") { "" } else { ".class" };
    format!("**/{}{extension}", path.trim_start_matches("**/"))
}

/// Surefire's settings of one name, also in profiles that are only active elsewhere.
fn settings<'a>(project: Element<'a>, name: &str) -> impl Iterator<Item = Element<'a>> {
    let plugins = project.descendants().filter(|it| it.has_tag_name("plugin"));
    (plugins.filter(|it| text(*it, "artifactId") == Some(SUREFIRE)))
        .flat_map(|it| it.descendants())
        .filter(move |it| it.has_tag_name(name))
}

/// The values of a property, also in profiles.
fn property_values<'a>(project: Element<'a>, name: &str) -> impl Iterator<Item = &'a str> {
    let lists = (project.descendants()).filter(|it| it.has_tag_name("properties"));
    lists.filter_map(move |it| text(it, name))
}

fn test_properties(project: Element, root: &Path) -> Vec<String> {
    let lists = ["systemPropertyVariables", "systemProperties"].into_iter();
    let entries = (lists.flat_map(|it| settings(project, it)))
        .flat_map(|list| list.children().filter(Node::is_element));
    let mut names: Vec<String> = entries
        .map(|it| text(it, "name").unwrap_or(it.tag_name().name()).into())
        .collect();
    let configured = settings(project, "argLine").filter_map(|it| it.text());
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_spelling_of_a_pattern_finds_the_class_file() {
        let finds = |it| ant::matches(&of_class_files(it), "a/b/SumTest.class").unwrap();
        for pattern in [
            "**/*Test.java",
            "SumTest",
            "a.b.Sum*",
            "b/*.*",
            "a/**",
            "%regex[.*Test.class]",
        ] {
            assert!(finds(pattern), "{pattern}");
        }
        for pattern in ["**/*Tests.java", "Sum", "a/*Test.java", "%regex[SumTest]"] {
            assert!(!finds(pattern), "{pattern}");
        }
    }
}
