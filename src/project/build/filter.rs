//! Which classes a build's runner takes for tests, and what to do if a suite is not among them.

use std::path::PathBuf;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Module, Tool, ant};
use crate::junit::{Framework, SUITE_SUFFIXES, suite_stem};
use crate::project::{lossy_text, walk};

/// Of one execution of Surefire, or one task of Gradle. An empty list of what to take takes all.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Filter {
    pub is_skipped: bool,
    /// Ant patterns for class files.
    pub includes: Vec<String>,
    pub excludes: Vec<String>,
    /// Gradle's patterns for the names of classes and their methods.
    pub included_names: Vec<String>,
    pub excluded_names: Vec<String>,
    /// Expressions over tags, categories or groups, of which a test has to meet one.
    pub tags: Vec<String>,
    /// TestNG's own lists of tests.
    pub suite_files: Vec<PathBuf>,
    /// Whether Jupiter's engine is switched off.
    pub lacks_jupiter: bool,
}

#[derive(Debug, PartialEq)]
enum Obstacle<'a> {
    Skipped,
    Files(&'a [String]),
    Names(&'a [String]),
    Excluded(&'a str),
    Tags(&'a [String]),
    Unlisted,
    Engine,
}

impl Filter {
    /// `class` is an internal name. What we cannot read is no obstacle.
    fn obstacle(&self, class: &str, framework: Framework) -> Option<Obstacle<'_>> {
        let (file, name) = (format!("{class}.class"), class.replace('/', "."));
        let lacks = |list: &[String], takes: &dyn Fn(&str) -> bool| {
            !list.is_empty() && !list.iter().any(|it| takes(it))
        };
        let is_listed = |file: &PathBuf| {
            let text = lossy_text(file);
            text.contains(&name) || text.contains("<package ")
        };
        let excluded = (self.excludes.iter())
            .find(|it| ant::matches(it, &file) == Some(true))
            .or(self
                .excluded_names
                .iter()
                .find(|it| matches_name(it, &name)));
        Some(match () {
            () if self.is_skipped => Obstacle::Skipped,
            () if self.lacks_jupiter && framework == Framework::Junit5 => Obstacle::Engine,
            () if lacks(&self.tags, &takes_untagged) => Obstacle::Tags(&self.tags),
            // Suite files take the place of all patterns.
            () if framework == Framework::Testng && !self.suite_files.is_empty() => {
                (!self.suite_files.iter().any(is_listed)).then_some(Obstacle::Unlisted)?
            }
            () if lacks(&self.includes, &|it| ant::matches(it, &file) != Some(false)) => {
                Obstacle::Files(&self.includes)
            }
            () if lacks(&self.included_names, &|it| matches_name(it, &name)) => {
                Obstacle::Names(&self.included_names)
            }
            () => Obstacle::Excluded(excluded?),
        })
    }
}

impl Module {
    /// That of the suites which it has, else the first that its runner takes.
    pub fn suite_suffix(&self) -> &'static str {
        let suite = self.suites().next();
        let fits = |suffix: &&str| match &suite {
            Some(suite) => suite.ends_with(suffix),
            None => (self.filters.iter()).any(|it| {
                it.obstacle(&format!("a/Name{suffix}"), Framework::Junit4)
                    .is_none()
            }),
        };
        SUITE_SUFFIXES
            .into_iter()
            .find(fits)
            .unwrap_or(SUITE_SUFFIXES[0])
    }

    /// Their internal names.
    fn suites(&self) -> impl Iterator<Item = String> {
        walk(&self.tests, &|_| true).into_iter().filter_map(|file| {
            let below = file.strip_prefix(&self.tests).ok()?.iter();
            let path = below.map(|it| it.to_string_lossy()).join("/");
            let class = path.strip_suffix(".java")?;
            suite_stem(class).map(|_| class.to_string())
        })
    }

    /// For the first suite among its tests that no run takes.
    pub(super) fn advice_on_filters(&self, tool: Tool, framework: Framework) -> Option<String> {
        self.suites().find_map(|class| {
            let obstacles = self.filters.iter().map(|it| it.obstacle(&class, framework));
            let obstacles: Vec<_> = obstacles.collect::<Option<_>>()?;
            let obstacle = obstacles
                .iter()
                .min_by_key(|it| **it == Obstacle::Skipped)?;
            let (name, class) = (&self.name, class.replace('/', "."));
            let cause = obstacle.explained(tool, framework, self.suite_suffix());
            Some(format!("{name} would not run {class}: {cause}"))
        })
    }
}

impl Obstacle<'_> {
    fn explained(&self, tool: Tool, framework: Framework, suffix: &str) -> String {
        let runner = match tool {
            Tool::Maven => "maven-surefire-plugin",
            Tool::Gradle => "the task `test`",
        };
        let add = |xml: &str, call: &str| match tool {
            Tool::Maven => format!("Add to the plug-in's <configuration> in pom.xml:\n    {xml}"),
            Tool::Gradle => {
                format!("Add to the build script:\n    tasks.test {{\n        {call}\n    }}")
            }
        };
        let only = |list: &[String]| format!("takes only {}", list.join(", "));
        let (cause, remedy) = match *self {
            Self::Skipped => (
                "is switched off".into(),
                "Switch it on to run the suites".into(),
            ),
            Self::Files(list) if tool == Tool::Maven => (
                only(list),
                format!(
                    "Add to its <includes> in pom.xml:\n    <include>**/*{suffix}.java</include>"
                ),
            ),
            Self::Files(list) => (
                only(list),
                add("", &format!("include(\"**/*{suffix}.class\")")),
            ),
            Self::Names(list) => (
                only(list),
                add("", &format!("filter.includeTestsMatching(\"*{suffix}\")")),
            ),
            Self::Excluded(pattern) => (
                format!("leaves out {pattern}"),
                format!("Narrow that pattern, so that it spares *{suffix}"),
            ),
            Self::Tags(list) => (
                format!(
                    "takes only tests marked {}, and suites have no mark",
                    list.join(", ")
                ),
                match framework {
                    Framework::Junit5 => add(
                        &format!(
                            "<groups>{} | none()</groups>",
                            list.join(", ").replace('&', "&amp;")
                        ),
                        "useJUnitPlatform { includeTags(\"none()\") }",
                    ),
                    _ => "Have it name the groups to leave out instead".into(),
                },
            ),
            Self::Unlisted => (
                "takes only what its suite files list".into(),
                "Add the class, or its <package>, to one of them".into(),
            ),
            Self::Engine => (
                "leaves out the engine junit-jupiter".into(),
                "Name it in includeEngines, and not in excludeEngines".into(),
            ),
        };
        format!("{runner} {cause}.\n  {remedy}")
    }
}

/// Whether one of Gradle's patterns holds for all tests of a class. One that starts with a capital
/// is for the simple name.
fn matches_name(pattern: &str, class: &str) -> bool {
    let name = match pattern.starts_with(char::is_uppercase) {
        true => program::simple_name(&class.replace('.', "/")).into(),
        false => class.to_string(),
    };
    let regex = pattern.split('*').map(regex::escape).join(".*");
    [format!("{name}.?"), name]
        .iter()
        .any(|it| ant::matches_whole(&regex, it) == Some(true))
}

/// Evaluates an expression of JUnit or Surefire for a test that has no tag.
fn takes_untagged(expression: &str) -> bool {
    let words = [
        ("none()", "!x"),
        ("any()", "x"),
        (" AND ", "&"),
        (" OR ", "|"),
        ("NOT ", "!"),
        ("||", "|"),
    ];
    let expression = (words.iter()).fold(expression.to_string(), |it, (a, b)| it.replace(a, b));
    // For each open bracket: whether an alternative held, whether this one does so far, and a pending `!`.
    const FRESH: (bool, bool, bool) = (false, true, false);
    let (mut outer, mut level, mut is_in_tag) = (Vec::new(), FRESH, false);
    for char in expression.chars().filter(|it| !it.is_whitespace()) {
        let starts_tag = !std::mem::replace(&mut is_in_tag, !"()|,&!".contains(char));
        match char {
            '(' => outer.push(std::mem::replace(&mut level, FRESH)),
            ')' => {
                let (held, holds, is_negated) = outer.pop().unwrap_or(FRESH);
                level = (held, holds && (level.0 || level.1) != is_negated, false);
            }
            '|' | ',' => level = (level.0 || level.1, true, false),
            '!' => level.2 = !level.2,
            '&' => {}
            _ if starts_tag => level = (level.0, level.1 && level.2, false),
            _ => {}
        }
    }
    level.0 || level.1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_negation_lets_an_untagged_test_through() {
        for expression in [
            "!slow",
            "fast | none()",
            "!(a | b) & !c",
            "a, !b",
            "NOT a.B",
        ] {
            assert!(takes_untagged(expression), "{expression}");
        }
        for expression in [
            "fast",
            "unit & !slow",
            "!(a | !b)",
            "a || b",
            "any()",
            "a.B OR a.C",
        ] {
            assert!(!takes_untagged(expression), "{expression}");
        }
    }

    #[test]
    fn gradles_patterns_are_for_names() {
        let takes = |it| matches_name(it, "a.b.SumGeneratedTest");
        assert!(["*Test", "a.*", "Sum*", "*Test.*"].into_iter().all(takes));
        assert!(
            !["*Tests", "b.*", "Generated*", "*Test.one"]
                .into_iter()
                .any(takes)
        );
    }
}
