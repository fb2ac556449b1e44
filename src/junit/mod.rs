//! Turns a suite into a JUnit class.

mod arguments;
mod body;
mod checks;
mod expressions;
mod files;
mod fixture;
mod injection;
mod loops;
mod mocks;
mod naming;
mod overloads;
mod scopes;
mod stubs;
#[cfg(test)]
mod tests;
mod variables;
mod wiring;

use std::collections::{BTreeMap, BTreeSet};

use engine::catalog::access::Access;
use engine::harness::Subject;
use itertools::Itertools;
use program::{ClassId, Program};
use strum::{Display, EnumMessage, VariantArray};

use crate::java::{Annotation, Expr, File, Imports, Member, Method, Source, Statement};
use crate::suite::{Fixture, Test};
use body::Body;
pub use files::has_folders;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumMessage, VariantArray)]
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
        Expr::Imported(class, name, arguments).statement()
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
    /// For each line, its member and statement.
    places: Vec<Option<(usize, Option<usize>)>>,
}

impl Printed {
    fn print(&mut self, subject: &Subject) {
        let Source { text, places } = self.file.print(imports(subject));
        (self.text, self.places) = (text, places);
    }

    pub fn source_of(&self, test: usize) -> String {
        let is_own = |line| self.origin(line).is_some_and(|it| it.0 == test);
        let own = (1..).zip(self.text.lines()).filter(|it| is_own(it.0));
        own.map(|(_, line)| line).join("\n").trim().into()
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
        if let Some((test, _)) = self.origin(line) {
            return vec![test];
        }
        let text = self.text.lines().nth(line.wrapping_sub(1));
        let import = text.and_then(|it| it.strip_prefix("import "));
        let name = import.and_then(|it| it.trim_end_matches(';').rsplit('.').next());
        let is_gap = |it: char| !it.is_alphanumeric() && it != '_';
        let uses = |&at: &usize| self.source_of(at).split(is_gap).any(|it| Some(it) == name);
        (0..tests).filter(uses).collect()
    }

    /// The test that a line belongs to, and the check that it is. Lines count from 1.
    pub fn origin(&self, line: usize) -> Option<(usize, Option<usize>)> {
        let (member, statement) = (*self.places.get(line.checked_sub(1)?)?)?;
        let &(test, first_check) = self.owners.get(&member)?;
        Some((test, statement.and_then(|it| it.checked_sub(first_check))))
    }
}

/// The simple name of a class's suite. A nested class's has the outer names too.
pub fn suite_name(program: &Program, class: ClassId) -> String {
    let class = program.class(class);
    let name = class.name.rsplit('/').next().unwrap_or_default();
    name.replace(|it: char| !it.is_alphanumeric() && it != '_', "") + "GeneratedTest"
}

/// Such as `a/b`.
pub fn suite_package(program: &Program, class: ClassId) -> String {
    let class = program.class(class);
    match program.admits_tests_beside(class) {
        true => class.package().into(),
        false => format!("generated/{}", class.package())
            .trim_end_matches('/')
            .into(),
    }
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
    let class = subject.program.class(subject.catalog.subject);
    let (catalog, access) = (
        &subject.catalog,
        Access::from_package_of(subject.program, class.id),
    );
    let mut wired = match tests.iter().any(|it| it.chosen.case.is_wired(catalog)) {
        true => wiring::fields(access, catalog, framework, !fixture.handles.is_empty()),
        false => wiring::Fields::default(),
    };
    if (tests.iter()).any(|it| naming::uses_folder(&it.chosen.case, catalog)) {
        let folder = files::field(naming::folder_name(catalog), framework);
        wired.members.insert(0, folder);
    }
    let mut needs_helper = wired.needs_helper;
    let mut file = fixture::class(subject.program, fixture, wired, framework);
    file.name = suite_name(subject.program, class.id);
    let (mut owners, mut imports) = (BTreeMap::new(), imports(subject));
    for (at, test) in tests.iter().enumerate() {
        let mut body = Body::new(subject, framework, test);
        let method = body.method(&mut imports);
        needs_helper |= (0..test.chosen.case.len()).any(|it| body.needs_injection_helper(it));
        // Inside a block, a line tells only its test.
        let first_check = match method.body.last() {
            Some(Statement::Try(..)) => usize::MAX,
            _ => method.body.len() - test.checks.len(),
        };
        let helpers = body.helpers.into_iter().map(|it| (it, usize::MAX));
        for (method, first_check) in std::iter::once((method, first_check)).chain(helpers) {
            owners.insert(file.members.len(), (at, first_check));
            file.members.push(Member::Method(method));
        }
    }
    (file.members).extend(needs_helper.then(|| Member::Method(injection::helper())));
    let mut printed = Printed {
        class_name: match suite_package(subject.program, class.id).as_str() {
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
    let package = suite_package(subject.program, class.id);
    Imports::new(subject.program, &package, class.test_release())
}
