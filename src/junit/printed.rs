//! The text of a suite, and which test and check each of its lines belongs to.

use std::collections::{BTreeMap, BTreeSet};

use engine::harness::Subject;
use itertools::Itertools;

use super::body::{Draft, jupiter};
use super::{imports, suite_package};
use crate::java::{Annotation, Expr, File, Layout, Member, Method, Source, Statement};
use crate::suite::Fixture;

#[derive(Default)]
pub struct Printed {
    /// Such as `a.b.NameGeneratedTest`.
    pub class_name: String,
    pub text: String,
    /// The Java release that the text fits.
    pub release: u16,
    /// What the suite does around each test.
    pub fixture: Fixture,
    /// Whether some of its lines serve several tests.
    pub is_condensed: bool,
    /// The tests whose statements an earlier one has too, each with that one.
    pub repeated: Vec<(usize, usize)>,
    file: File,
    layout: Layout,
    /// For the members that belong to tests.
    owners: BTreeMap<usize, Owner>,
    /// For each line, its member and statement.
    places: Vec<Option<(usize, Option<usize>)>>,
}

pub struct Owner {
    pub tests: Vec<usize>,
    /// For each statement, the check that it is.
    pub checks: Vec<Option<usize>>,
}

impl Printed {
    pub(super) fn new(subject: &Subject, name: &str, fixture: &Fixture, drafts: &[Draft]) -> Self {
        let class = subject.program.class(subject.catalog.subject);
        let bodies = drafts
            .iter()
            .map(|it| Vec::from_iter(it.method.body.iter().filter(|it| **it != Statement::Blank)));
        let bodies = bodies.collect_vec();
        let first = |at: usize| Some((at, bodies[..at].iter().position(|it| *it == bodies[at])?));
        Self {
            class_name: match suite_package(subject.program, class.id).as_str() {
                "" => name.into(),
                package => format!("{}.{name}", package.replace('/', ".")),
            },
            release: class.test_release(),
            fixture: fixture.clone(),
            repeated: (0..bodies.len()).filter_map(first).collect(),
            ..Self::default()
        }
    }

    pub(super) fn add(&mut self, file: &mut File, method: Method, owner: Owner) {
        self.owners.insert(file.members.len(), owner);
        file.members.push(Member::Method(method));
    }

    pub(super) fn of_file(mut self, subject: &Subject, file: File, layout: Layout) -> Self {
        (self.file, self.layout) = (file, layout);
        jupiter::replace_isolated(subject.program, &mut self.file.annotations);
        self.print(subject);
        self
    }

    /// Gives its class another simple name.
    pub fn rename(&mut self, subject: &Subject, name: &str) {
        self.class_name
            .truncate(self.class_name.len() - self.file.name.len());
        self.class_name += name;
        self.file.name = name.into();
        self.print(subject);
    }

    fn print(&mut self, subject: &Subject) {
        let Source { text, places } = self.file.print(imports(subject), self.layout);
        (self.text, self.places) = (text, places);
    }

    /// How many tests JUnit counts: each row of a table, but the lines of one method as one.
    pub fn runs(&self) -> usize {
        let runs = |(&at, owner): (&usize, &Owner)| match &self.file.members[at] {
            Member::Method(it) if !it.parameters.is_empty() => owner.tests.len(),
            Member::Method(it) => usize::from(it.result.is_none()),
            _ => 0,
        };
        self.owners.iter().map(runs).sum()
    }

    /// That of the method which runs a test.
    pub fn name_of(&self, test: usize) -> Option<&str> {
        let (&at, _) = self.owners.iter().find(|it| it.1.tests.contains(&test))?;
        match &self.file.members[at] {
            Member::Method(method) => Some(&method.name),
            _ => None,
        }
    }

    pub fn source_of(&self, test: usize) -> String {
        let is_own = |line| {
            self.owner(line)
                .is_some_and(|it| it.0.tests.contains(&test))
        };
        let own = (1..).zip(self.text.lines()).filter(|it| is_own(it.0));
        own.map(|(_, line)| line).join("\n").trim().into()
    }

    /// As if it stood in no class.
    pub fn outdented_source_of(&self, test: usize) -> String {
        (self.layout).outdent(&self.source_of(test), self.layout.indent)
    }

    /// Annotates the members in which javac warns, given each warning's line and category. Some
    /// cannot be avoided, as with a raw type in a method that a stub overrides.
    pub fn suppress<'a>(
        &mut self,
        subject: &Subject,
        warnings: impl IntoIterator<Item = (usize, &'a str)>,
    ) {
        let mut categories: BTreeMap<usize, BTreeSet<&str>> = BTreeMap::new();
        for (line, category) in warnings {
            if let Some((member, _)) = self.place(line) {
                categories.entry(member).or_default().insert(category);
            }
        }
        for (at, categories) in categories {
            let value = match &Vec::from_iter(categories.into_iter().map(Expr::text))[..] {
                [only] => only.clone(),
                several => Expr::Array(None, several.into()),
            };
            let annotation = Annotation("java/lang/SuppressWarnings", Some(value));
            match &mut self.file.members[at] {
                Member::Method(method) => method.annotations.push(annotation),
                Member::Field(field) => field.annotations.push(annotation),
                Member::Comment(_) => {}
            }
        }
        self.print(subject);
    }

    /// The test that a line belongs to. For an import, those among the first `tests` that use it.
    pub fn blamed_for(&self, line: usize, tests: usize) -> Vec<usize> {
        if let Some((owner, _)) = self.owner(line) {
            return owner.tests.clone();
        }
        let text = self.text.lines().nth(line.wrapping_sub(1));
        let import = text.and_then(|it| it.strip_prefix("import "));
        let name = import.and_then(|it| it.trim_end_matches(';').rsplit('.').next());
        let is_gap = |it: char| !it.is_alphanumeric() && it != '_';
        let uses = |&at: &usize| self.source_of(at).split(is_gap).any(|it| Some(it) == name);
        (0..tests).filter(uses).collect()
    }

    /// The test that a line belongs to alone, and the check that it is.
    pub fn origin(&self, line: usize) -> Option<(usize, Option<usize>)> {
        let (owner, statement) = self.owner(line)?;
        let test = owner.tests.iter().copied().exactly_one().ok()?;
        Some((test, statement.and_then(|it| *owner.checks.get(it)?)))
    }

    fn owner(&self, line: usize) -> Option<(&Owner, Option<usize>)> {
        let (member, statement) = self.place(line)?;
        Some((self.owners.get(&member)?, statement))
    }

    /// Lines count from 1.
    fn place(&self, line: usize) -> Option<(usize, Option<usize>)> {
        *self.places.get(line.checked_sub(1)?)?
    }
}
