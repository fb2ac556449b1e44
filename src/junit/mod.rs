//! Prints a suite as Java source.

mod body;
mod checks;
mod expressions;
mod imports;
mod literals;
mod overloads;
mod stubs;

use crate::analysis::access::Access;
use crate::explore::Subject;
use crate::explore::findings::Fault;
use crate::program::{ClassId, Program};
use crate::suite::Test;
use body::Body;
use imports::Imports;

const OLDEST_RELEASE: u16 = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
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
    /// For each line, the test that it belongs to and the check that it is.
    origins: Vec<Option<(usize, Option<usize>)>>,
}

/// One statement, which may span lines.
struct Line {
    text: String,
    check: Option<usize>,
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

    /// Lines count from 1.
    pub fn origin(&self, line: usize) -> Option<(usize, Option<usize>)> {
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

pub fn print(subject: &Subject, tests: &[Test], framework: Framework) -> Printed {
    let (program, class) = (
        subject.program,
        subject.program.class(subject.catalog.subject),
    );
    let release = class.attributes.release.max(OLDEST_RELEASE);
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
    let mut lines = vec![(format!("{visibility}class {name} {{"), None)];
    for (at, test) in tests.iter().enumerate() {
        let annotation = imports.named(annotation);
        let mut body = Body {
            subject,
            access: Access::from_package_of(program, class.id),
            imports: &mut imports,
            framework,
            test,
            case: &test.chosen.case,
            is_explicit: test.is_explicit,
            variables: vec![None; test.chosen.case.len()],
            counters: rustc_hash::FxHashMap::default(),
        };
        let header = format!(
            "    {visibility}void {}(){} {{",
            test.name,
            body.throws_clause()
        );
        lines.extend(
            [String::new(), format!("    @{annotation}"), header]
                .map(|text| (text, Some((at, None)))),
        );
        let warning = |fault: Fault| format!("        // Pins a likely bug: {}.", fault.describe());
        lines.extend(test.pins.map(|it| (warning(it), Some((at, None)))));
        for Line { text, check } in body.lines() {
            lines.extend(
                text.split('\n')
                    .map(|line| (format!("        {line}"), Some((at, check)))),
            );
        }
        lines.push(("    }".into(), Some((at, None))));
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
        origins: lines.into_iter().map(|(_, origin)| origin).collect(),
    }
}
