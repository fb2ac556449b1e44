//! Turns a suite into a JUnit class.

mod arguments;
mod body;
mod checks;
mod expressions;
mod fixture;
mod loops;
mod naming;
mod overloads;
mod stubs;
#[cfg(test)]
mod tests;
mod variables;

use std::collections::{BTreeMap, BTreeSet};

use engine::harness::Subject;
use program::{ClassId, Program};

use crate::java::{Annotation, Expr, File, Imports, Member, Method, Statement};
use crate::suite::{Fixture, Test};
use body::Body;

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

impl Framework {
    /// A test, or a method that runs around each. `annotations` are those of JUnit 5 and 4.
    fn method(self, annotations: [&'static str; 2], name: &str) -> Method {
        Method {
            annotations: vec![Annotation(annotations[self as usize], None)],
            modifiers: self.visibility(),
            name: name.into(),
            ..Method::default()
        }
    }

    fn visibility(self) -> &'static [&'static str] {
        match self {
            Self::Junit5 => &[],
            Self::Junit4 => &["public"],
        }
    }

    fn assertion(self, name: &'static str, arguments: Vec<Expr>) -> Statement {
        let class = match self {
            Self::Junit5 => "org/junit/jupiter/api/Assertions",
            Self::Junit4 => "org/junit/Assert",
        };
        Statement::Expr(Expr::Imported {
            class,
            name,
            arguments,
        })
    }
}

#[derive(Default)]
pub struct Printed {
    /// Such as `a.b.NameGeneratedTest`.
    pub class_name: String,
    pub text: String,
    /// The Java release that the text fits.
    pub release: u16,
    /// What the suite does around each test.
    pub fixture: Fixture,
    file: File,
    /// For the members that belong to a test, that test, and the statement at which its checks start.
    owners: BTreeMap<usize, (usize, usize)>,
    /// One for each line.
    origins: Vec<Option<Origin>>,
}

/// The test that a line belongs to, and the check that it is.
type Origin = (usize, Option<usize>);

impl Printed {
    fn print(&mut self, subject: &Subject) {
        let source = self.file.print(imports(subject));
        let origin = |(member, statement): (usize, Option<usize>)| {
            let &(test, first_check) = self.owners.get(&member)?;
            Some((test, statement.and_then(|it| it.checked_sub(first_check))))
        };
        self.origins = Vec::from_iter(source.places.iter().map(|it| it.and_then(origin)));
        self.text = source.text;
    }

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
    pub fn suppress<'a>(
        &mut self,
        subject: &Subject,
        warnings: impl IntoIterator<Item = (usize, &'a str)>,
    ) {
        let mut categories: BTreeMap<usize, BTreeSet<&str>> = BTreeMap::new();
        for (line, category) in warnings {
            if let Some((test, _)) = self.origin(line) {
                categories.entry(test).or_default().insert(category);
            }
        }
        for (&at, (test, _)) in &self.owners {
            if let (Some(categories), Member::Method(method)) =
                (categories.remove(test), &mut self.file.members[at])
            {
                let value = match &Vec::from_iter(categories.into_iter().map(Expr::text))[..] {
                    [only] => only.clone(),
                    several => Expr::Array(None, several.into()),
                };
                let annotation = Annotation("java/lang/SuppressWarnings", Some(value));
                method.annotations.push(annotation);
            }
        }
        self.print(subject);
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
    let mut file = fixture::class(program, fixture, framework);
    file.name = suite_name(program, class.id);
    let (mut owners, mut imports) = (BTreeMap::new(), imports(subject));
    for (at, test) in tests.iter().enumerate() {
        let mut body = Body::new(subject, framework, test);
        let method = body.method(&mut imports);
        let first_check = method.body.len() - test.checks.len();
        let helpers = body.helpers.into_iter().map(|it| (it, usize::MAX));
        for (method, first_check) in std::iter::once((method, first_check)).chain(helpers) {
            owners.insert(file.members.len(), (at, first_check));
            file.members.push(Member::Method(method));
        }
    }
    let mut printed = Printed {
        class_name: match class.package() {
            "" => file.name.clone(),
            package => format!("{}.{}", package.replace('/', "."), file.name),
        },
        release: class.test_release(),
        fixture: fixture.clone(),
        file,
        owners,
        ..Printed::default()
    };
    printed.print(subject);
    printed
}

fn imports<'p>(subject: &Subject<'p>) -> Imports<'p> {
    let class = subject.program.class(subject.catalog.subject);
    Imports::new(subject.program, class.package(), class.test_release())
}
