//! Prints a suite as Java source.

mod arguments;
mod body;
mod checks;
mod expressions;
mod fixture;
pub mod imports;
pub mod literals;
mod loops;
mod naming;
mod overloads;
mod stubs;
#[cfg(test)]
mod tests;
mod variables;
mod wrap;

use std::collections::{BTreeMap, BTreeSet};

use engine::harness::Subject;
use program::{ClassId, Program};

use crate::suite::{Fixture, Test};
use body::Body;
use imports::Imports;

const INDENT: &str = "    ";

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    strum::Display,
    strum::EnumMessage,
    strum::VariantArray,
)]
#[strum(serialize_all = "lowercase")]
pub enum Framework {
    #[default]
    Junit5,
    Junit4,
}

pub struct Printed {
    /// Such as `a.b.NameGeneratedTest`.
    pub class_name: String,
    pub text: String,
    /// The Java release that the text fits.
    pub release: u16,
    /// What the suite does around each test.
    pub fixture: Fixture,
    /// One for each line.
    origins: Vec<Option<Origin>>,
    /// How `SuppressWarnings` is spelled in this package.
    suppression: String,
}

/// The test that a line belongs to, and the check that it is.
type Origin = (usize, Option<usize>);

/// One statement, which may span lines.
#[derive(Clone, Default)]
struct Line {
    text: String,
    /// The step that is written in it.
    step: Option<usize>,
    check: Option<usize>,
}

impl Line {
    fn of_step(text: String, step: usize) -> Self {
        Self {
            text,
            step: Some(step),
            check: None,
        }
    }
}

impl Printed {
    pub fn source_of(&self, test: usize) -> String {
        let lines = self.text.lines().zip(&self.origins);
        let own = lines.filter(|(_, origin)| origin.is_some_and(|(at, _)| at == test));
        own.map(|(line, _)| line)
            .collect::<Vec<_>>()
            .join("\n")
            .trim()
            .into()
    }

    /// Annotates the tests in which javac warns, given each warning's line and category. Some
    /// cannot be avoided, as with a raw type in a method that a stub overrides.
    pub fn suppress<'a>(&mut self, warnings: impl IntoIterator<Item = (usize, &'a str)>) {
        let mut categories: BTreeMap<usize, BTreeSet<String>> = BTreeMap::new();
        for (line, category) in warnings {
            if let Some((test, _)) = self.origin(line) {
                categories
                    .entry(test)
                    .or_default()
                    .insert(format!("\"{category}\""));
            }
        }
        let mut lines: Vec<String> = self.text.lines().map(String::from).collect();
        for (test, categories) in categories {
            let list = match Vec::from_iter(categories).as_slice() {
                [only] => only.clone(),
                several => format!("{{{}}}", several.join(", ")),
            };
            let origin = Some((test, None));
            if let Some(blank) = self.origins.iter().position(|it| *it == origin) {
                lines.insert(blank + 2, format!("    @{}({list})", self.suppression));
                self.origins.insert(blank + 2, origin);
            }
        }
        self.text = lines.join("\n") + "\n";
    }

    /// The test that a line belongs to. For an import, those among the first `tests` that use it.
    pub fn blamed_for(&self, line: usize, tests: usize) -> Vec<usize> {
        let text = self
            .text
            .lines()
            .nth(line.wrapping_sub(1))
            .unwrap_or_default();
        let imported = text
            .strip_prefix("import ")
            .and_then(|it| it.trim_end_matches(';').rsplit('.').next());
        let uses = |test: &usize| {
            self.source_of(*test)
                .split(|it: char| !it.is_alphanumeric() && it != '_')
                .any(|word| Some(word) == imported)
        };
        match self.origin(line) {
            Some((test, _)) => vec![test],
            None => (0..tests).filter(uses).collect(),
        }
    }

    /// Lines count from 1.
    pub fn origin(&self, line: usize) -> Option<Origin> {
        *self.origins.get(line.checked_sub(1)?)?
    }
}

/// The simple name of a class's suite. A nested class's has the outer names too.
pub fn suite_name(program: &Program, class: ClassId) -> String {
    let class = program.class(class);
    let name = class.name.rsplit('/').next().unwrap_or_default();
    name.chars()
        .filter(|&char| char.is_alphanumeric() || char == '_')
        .chain("GeneratedTest".chars())
        .collect()
}

/// For tests that touch no static state, or are only shown.
pub fn print(subject: &Subject, tests: &[Test], framework: Framework) -> Printed {
    print_within(&Fixture::default(), subject, tests, framework)
}

pub fn print_within(
    fixture: &Fixture,
    subject: &Subject,
    tests: &[Test],
    framework: Framework,
) -> Printed {
    let (program, class) = (
        subject.program,
        subject.program.class(subject.catalog.subject),
    );
    let release = class.test_release();
    let mut imports = Imports::new(program, class.package(), release);
    let (annotation, assertions, visibility) = match framework {
        Framework::Junit5 => (
            "org/junit/jupiter/api/Test",
            "org.junit.jupiter.api.Assertions",
            "",
        ),
        Framework::Junit4 => ("org/junit/Test", "org.junit.Assert", "public "),
    };
    let name = suite_name(program, class.id);
    let mut printer = fixture::Printer {
        program,
        imports: &mut imports,
        framework,
    };
    let mut lines = Vec::from_iter(printer.class_annotation(fixture).map(|it| (it, None)));
    lines.push((format!("{visibility}class {name} {{"), None));
    for member in printer.members(fixture) {
        let paragraph = [""].into_iter().chain(member.lines());
        lines.extend(paragraph.map(|line| (format!("{INDENT}{line}"), None)));
    }
    for (at, test) in tests.iter().enumerate() {
        let annotation = imports.named(annotation);
        let mut body = Body::new(subject, &mut imports, framework, test);
        let statements = body.lines();
        let header = format!(
            "{visibility}void {}(){} {{",
            test.name,
            body.throws_clause()
        );
        let mut add = |indentation: &str, text: &str, check| {
            let indented = text.split('\n').map(|line| format!("{indentation}{line}"));
            lines.extend(indented.map(|line| (line, Some((at, check)))));
        };
        add(INDENT, &format!("\n@{annotation}\n{header}"), None);
        if let Some(fault) = test.pins {
            add(
                &INDENT.repeat(2),
                &format!("// Pins a likely bug: {}.", fault.describe()),
                None,
            );
        }
        for statement in statements {
            add(&INDENT.repeat(2), &statement.text, statement.check);
        }
        add(INDENT, "}", None);
        for helper in body.helpers {
            add(INDENT, &format!("\n{helper}"), None);
        }
    }
    lines.push(("}".into(), None));
    let package = class.package().replace('/', ".");
    let declaration = (!package.is_empty()).then(|| [format!("package {package};"), String::new()]);
    let head = declaration
        .into_iter()
        .flatten()
        .chain(imports.lines(assertions));
    lines.splice(..0, head.map(|line| (line, None)));
    Printed {
        class_name: if package.is_empty() {
            name
        } else {
            format!("{package}.{name}")
        },
        text: lines
            .iter()
            .map(|(line, _)| literals::ascii(line.trim_end()) + "\n")
            .collect(),
        release,
        fixture: fixture.clone(),
        suppression: imports.named("java/lang/SuppressWarnings"),
        origins: lines.into_iter().map(|(_, origin)| origin).collect(),
    }
}
