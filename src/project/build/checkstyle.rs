//! Finds the way to silence Checkstyle that a build's configuration offers to a single file.

use std::fs::{self, File};
use std::io::read_to_string;
use std::path::PathBuf;

use regex::Regex;
use regex_syntax::hir::{Class, Hir, HirKind};
use roxmltree::{Document, Node, ParsingOptions};
use serde::{Deserialize, Serialize};

use super::{Tool, ant};

/// Stands for every suite.
const SUITE: &str = "src/test/java/a/b/NameGeneratedTest.java";
/// The name of every check's class has this in it.
const ANY_CHECK: &str = "Check";
const COMMENT_FILTERS: [(&str, &str); 2] = [
    // This one comes first, since it also silences the checks of lines.
    ("SuppressWithPlainTextCommentFilter", "// CHECKSTYLE:OFF"),
    ("SuppressionCommentFilter", "CHECKSTYLE:OFF"),
];
/// Modules that find no fault with a suite, by the ends of their names.
const HARMLESS: [&str; 5] = ["Checker", "TreeWalker", "Filter", "Holder", "NoHttpCheck"];

/// A run of Checkstyle that reads a module's tests.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Checkstyle {
    /// A configuration that stands in the POM.
    pub rules: Option<String>,
    /// The location of one that does not.
    pub config: Option<String>,
    /// The location of a file of suppressions, besides those that the configuration names.
    pub suppressions: Option<String>,
    /// Ant patterns.
    pub excludes: Vec<String>,
    /// The folders and jars in which a location is looked up.
    pub places: Vec<PathBuf>,
}

/// What it takes for all such runs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Silencing {
    pub obeys_annotation: bool,
    pub comment: Option<String>,
    /// Whether some run offers neither.
    is_impossible: bool,
}

impl Silencing {
    /// Adds the files that it reads to `read`.
    pub fn of(runs: &[Checkstyle], read: &mut Vec<PathBuf>) -> Self {
        let mut all = Self::default();
        for run in runs {
            let one = run.silencing(read).unwrap_or(Self {
                is_impossible: true,
                ..Self::default()
            });
            all.obeys_annotation |= one.obeys_annotation;
            all.is_impossible |= one.is_impossible;
            all.comment = all.comment.or(one.comment);
        }
        all
    }

    pub fn advice(&self, module: &str, tool: Tool) -> Option<String> {
        let lines = match tool {
            Tool::Maven => {
                "to the <configuration> of maven-checkstyle-plugin in pom.xml, after a comma if it has others:
    <excludes>**/*GeneratedTest*.java</excludes>"
            }
            Tool::Gradle => {
                "to the build script:
    tasks.checkstyleTest {
        exclude(\"**/*GeneratedTest*.java\")
    }"
            }
        };
        self.is_impossible.then(|| {
            format!(
                "Checkstyle reads the tests of {module}, and no filter was found \
                 by which a suite could switch it off.\n  Add {lines}"
            )
        })
    }
}

impl Checkstyle {
    /// `None` if the configuration is not to be had, like those in the plug-in's own jars.
    fn silencing(&self, read: &mut Vec<PathBuf>) -> Option<Silencing> {
        let is_excluded = self
            .excludes
            .iter()
            .any(|it| ant::matches(it, SUITE) == Some(true));
        if is_excluded || (self.suppressions.iter()).any(|it| self.suppresses(it, read)) {
            return Some(Silencing::default());
        }
        let config = (self.rules.clone()).or_else(|| self.text(self.config.as_ref()?, read))?;
        let config = parse(&config)?;
        let modules = Vec::from_iter(config.descendants().filter(|it| it.has_tag_name("module")));
        let name = |it: Node| it.attribute("name").unwrap_or_default().to_string();
        let named = |end: &'static str| {
            modules
                .iter()
                .copied()
                .filter(move |it| name(*it).ends_with(end))
        };
        let is_harmless = |it: &Node| HARMLESS.iter().any(|end| name(*it).ends_with(end));
        let is_spared = modules.iter().all(is_harmless)
            || named("SuppressionFilter")
                .filter_map(|it| property(it, "file"))
                .any(|it| self.suppresses(it, read))
            || named("BeforeExecutionExclusionFileFilter")
                .any(|it| finds_suite(property(it, "fileNamePattern")))
            || named("SuppressionSingleFilter").any(|it| spares_suite(|name| property(it, name)));
        if is_spared {
            return Some(Silencing::default());
        }
        let obeys_annotation = (["SuppressWarningsFilter", "SuppressWarningsHolder"].into_iter())
            .all(|it| named(it).next().is_some());
        let comment = (COMMENT_FILTERS.iter())
            .find_map(|(filter, default)| named(filter).find_map(|it| off_comment(it, default)));
        Some(Silencing {
            is_impossible: !obeys_annotation && comment.is_none(),
            obeys_annotation,
            comment,
        })
    }

    /// Whether the file of suppressions at a location leaves suites alone.
    fn suppresses(&self, location: &str, read: &mut Vec<PathBuf>) -> bool {
        // What a property such as `${config_loc}` stands for is one of the places.
        let location = location.rsplit("}/").next().unwrap_or(location);
        let text = self.text(location, read).unwrap_or_default();
        parse(&text).is_some_and(|file| {
            let mut entries = file.descendants().filter(|it| it.has_tag_name("suppress"));
            entries.any(|it| spares_suite(|name| it.attribute(name)))
        })
    }

    fn text(&self, location: &str, read: &mut Vec<PathBuf>) -> Option<String> {
        self.places.iter().find_map(|place| {
            if place.is_file() {
                let mut jar = zip::ZipArchive::new(File::open(place).ok()?).ok()?;
                return read_to_string(jar.by_name(location.trim_start_matches('/')).ok()?).ok();
            }
            let file = Some(place.join(location)).filter(|it| it.is_file())?;
            let bytes = fs::read(&file).ok()?;
            read.push(file);
            Some(String::from_utf8_lossy(&bytes).into())
        })
    }
}

fn parse(xml: &str) -> Option<Document<'_>> {
    let options = ParsingOptions {
        allow_dtd: true,
        ..ParsingOptions::default()
    };
    Document::parse_with_options(xml, options).ok()
}

fn property<'a>(module: Node<'a, '_>, name: &str) -> Option<&'a str> {
    let mut properties = module.children().filter(|it| it.has_tag_name("property"));
    properties
        .find(|it| it.attribute("name") == Some(name))?
        .attribute("value")
}

fn finds_suite(regex: Option<&str>) -> bool {
    (regex.and_then(|it| Regex::new(it).ok())).is_some_and(|it| it.is_match(&format!("/{SUITE}")))
}

/// Takes the attributes of a suppression.
fn spares_suite<'a>(attribute: impl Fn(&str) -> Option<&'a str>) -> bool {
    let checks = Regex::new(attribute("checks").unwrap_or_default());
    finds_suite(attribute("files"))
        && checks.is_ok_and(|it| it.is_match(ANY_CHECK))
        && ["message", "id", "lines", "columns"]
            .iter()
            .all(|it| attribute(it).is_none())
}

/// A comment that has a filter switch all checks off, if it has one.
fn off_comment(filter: Node, default: &str) -> Option<String> {
    let is_narrow = ["messageFormat", "idFormat"]
        .iter()
        .any(|it| property(filter, it).is_some());
    let format = property(filter, "offCommentFormat").unwrap_or(default);
    let checks = property(filter, "checkFormat").unwrap_or(".*");
    let text = example(&regex_syntax::parse(format).ok()?, checks.contains("$1"));
    let comment = match property(filter, "checkCPP") {
        _ if text.starts_with("//") => text,
        Some("false") => format!("/* {} */", text.trim()),
        _ => format!("// {}", text.trim()),
    };
    let mut silenced = String::new();
    (Regex::new(format).ok()?.captures(&comment)?).expand(checks, &mut silenced);
    (!is_narrow && Regex::new(&silenced).ok()?.is_match(ANY_CHECK)).then_some(comment)
}

/// A short text that matches. With `names_checks`, the first group says which checks are meant.
fn example(regex: &Hir, names_checks: bool) -> String {
    let part = |it| example(it, names_checks);
    match regex.kind() {
        HirKind::Literal(literal) => String::from_utf8_lossy(&literal.0).into(),
        HirKind::Class(Class::Unicode(class)) => {
            let has = |char: &char| {
                class
                    .iter()
                    .any(|it| (it.start()..=it.end()).contains(char))
            };
            let first = class.iter().map(|it| it.start());
            String::from_iter(['.', ' ', 'a'].into_iter().chain(first).find(has))
        }
        HirKind::Capture(group) if names_checks && group.index == 1 => ANY_CHECK.into(),
        HirKind::Capture(group) => part(&group.sub),
        HirKind::Repetition(it) => part(&it.sub).repeat(it.min.min(100) as usize),
        HirKind::Concat(parts) => parts.iter().map(part).collect(),
        HirKind::Alternation(choices) => choices.iter().take(1).map(part).collect(),
        HirKind::Empty | HirKind::Look(_) | HirKind::Class(Class::Bytes(_)) => String::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn silencing(filter: &str, properties: &[(&str, &str)]) -> Silencing {
        let property = |(name, value): &_| format!("<property name='{name}' value='{value}'/>");
        let properties: String = properties.iter().map(property).collect();
        let rules = format!(
            "<module name='Checker'><module name='MagicNumber'/><module name='{filter}'>{properties}</module></module>"
        );
        let run = Checkstyle {
            rules: Some(rules),
            ..Checkstyle::default()
        };
        Silencing::of(&[run], &mut Vec::new())
    }

    #[test]
    fn the_comment_fits_the_configured_format() {
        let comment = |it: &[_]| silencing("SuppressionCommentFilter", it).comment;
        assert_eq!(comment(&[]).unwrap(), "// CHECKSTYLE:OFF");
        assert_eq!(
            comment(&[("offCommentFormat", r"@cs\s+off|x")]).unwrap(),
            "// @cs off"
        );
        let named = [
            ("offCommentFormat", r"CHECKSTYLE.OFF\: ([\w\|]+)"),
            ("checkFormat", "$1"),
        ];
        assert_eq!(comment(&named).unwrap(), "// CHECKSTYLE.OFF: Check");
        assert_eq!(comment(&[("checkFormat", "Javadoc")]), None);
    }

    #[test]
    fn only_a_filter_that_is_whole_counts() {
        assert!(silencing("SuppressWarningsFilter", &[]).is_impossible);
        let single = |checks| {
            silencing(
                "SuppressionSingleFilter",
                &[("files", r"Test\.java$"), ("checks", checks)],
            )
        };
        assert_eq!(single(".*"), Silencing::default());
        assert!(single("Javadoc").is_impossible);
    }
}
