//! Turns a suite into a class of tests.

mod arguments;
mod assertj;
mod body;
mod checks;
mod constants;
mod dates;
mod expressions;
mod files;
mod fixture;
mod injection;
mod loops;
mod mocks;
mod naming;
mod outcomes;
mod overloads;
mod printed;
pub mod races;
mod round_trip;
mod scoped_construction;
mod scopes;
mod shared;
mod stubs;
mod style;
mod tables;
#[cfg(test)]
mod tests;
mod values;
mod variables;
mod verifications;
mod views;
mod wiring;

use engine::catalog::Action;
use engine::catalog::access::Access;
use engine::harness::Subject;
use program::{ClassId, Program};

use crate::java::{Imports, Layout, Member};
use crate::suite::{Fixture, Test};
use body::Body;
pub use files::has_folders;
pub use outcomes::outcome;
use printed::Owner;
pub use printed::Printed;
use shared::Shared;
pub use style::{Assertions, Encoding, Framework, Style, TIME_LIMIT, Tables};
pub use values::WITH_FACTORIES;

/// The first is the usual one. The others are for builds whose runner would pass over it.
pub const SUITE_SUFFIXES: [&str; 3] = ["GeneratedTest", "GeneratedTests", "GeneratedTestCase"];

/// The simple name of a class's suite. A nested class's has the outer names too.
pub fn suite_name(program: &Program, class: ClassId) -> String {
    suite_stem_for(&program.class(class).name) + program.suite_suffix().unwrap_or(SUITE_SUFFIXES[0])
}

/// That of the n-th class of tests of another kind, such as `Diff`. A build runs it if it runs suites.
pub fn named_suite(program: &Program, class: ClassId, kind: &str, number: usize) -> String {
    let number = if number > 1 {
        number.to_string()
    } else {
        String::new()
    };
    let suffix = program.suite_suffix().unwrap_or(SUITE_SUFFIXES[0]);
    suite_stem_for(&program.class(class).name)
        + &suffix.replace("Generated", &format!("{kind}{number}"))
}

/// Takes an internal name.
pub fn suite_stem_for(class: &str) -> String {
    let name = class.rsplit('/').next().unwrap_or_default();
    name.replace(|it: char| !it.is_alphanumeric() && it != '_', "")
}

/// What stands before the suffix, if this is the name of a suite.
pub fn suite_stem(name: &str) -> Option<&str> {
    SUITE_SUFFIXES.iter().find_map(|it| name.strip_suffix(it))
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
pub fn print(subject: &Subject, tests: &[Test], style: Style) -> Printed {
    print_within(&Fixture::default(), subject, tests, style, false)
}

/// The lines of a test's body, for a reader.
pub fn statements(subject: &Subject, test: &Test, style: Style) -> Vec<String> {
    let style = Style {
        layout: Layout::default(),
        ..style
    };
    let source = print(subject, std::slice::from_ref(test), style).source_of(0);
    let body = source.lines().filter_map(|it| it.strip_prefix("        "));
    body.map(String::from).collect()
}

/// A suite that `is_condensed` says what its tests have in common only once.
pub fn print_within(
    fixture: &Fixture,
    subject: &Subject,
    tests: &[Test],
    style: Style,
    is_condensed: bool,
) -> Printed {
    let (class, framework) = (
        subject.program.class(subject.catalog.subject),
        style.framework,
    );
    let (catalog, access) = (
        &subject.catalog,
        Access::from_package_of(subject.program, class.id),
    );
    let mut fields = match tests.iter().any(|it| it.chosen.case.is_wired(catalog)) {
        true => wiring::fields(access, catalog, framework, !fixture.handles.is_empty()),
        false => wiring::Fields::default(),
    };
    if (tests.iter()).any(|it| naming::uses_folder(&it.chosen.case, catalog)) {
        let folder = files::field(naming::folder_name(catalog), framework);
        fields.members.insert(0, folder);
    }
    let shared = match is_condensed {
        true => Shared::of(subject, tests, fixture, style),
        false => Shared::default(),
    };
    let (mut drafts, mut imports) = (Vec::new(), imports(subject));
    for (at, test) in tests.iter().enumerate() {
        let mut body = Body::new(subject, style, test).sharing(&shared, at);
        fields.needs_helper |=
            (0..test.chosen.case.len()).any(|it| body.needs_injection_helper(it));
        drafts.push(body.draft_method(at, &mut imports));
    }
    let shares = !shared.is_empty();
    shared.declare(&mut fields, framework);
    let needs_helper = fields.needs_helper;
    let mut file = fixture::class(subject.program, fixture, fields, framework);
    file.name = suite_name(subject.program, class.id);
    file.is_unicode = style.encoding == Encoding::Utf8;
    let mut printed = Printed::new(subject, &file.name, fixture, &drafts);
    if is_condensed {
        // Static state is put back only between methods.
        drafts
            .iter_mut()
            .for_each(|it| it.is_apart &= fixture.handles.is_empty());
        drafts = tables::merge(
            drafts,
            style.tables == Tables::Parameterized && framework == Framework::Junit5,
        );
    }
    printed.is_condensed = shares || drafts.len() < tests.len();
    for draft in drafts {
        let owner = |checks| Owner {
            tests: draft.tests.clone(),
            checks,
        };
        printed.add(&mut file, draft.method, owner(draft.checks));
        for helper in draft.helpers {
            printed.add(&mut file, helper, owner(Vec::new()));
        }
    }
    (file.members).extend(needs_helper.then(|| Member::Method(injection::helper())));
    let mut steps = tests.iter().flat_map(|it| &it.chosen.case.steps);
    let has_round_trip =
        steps.any(|it| matches!(catalog.invokable(it.call).action, Action::RoundTrip(_)));
    (file.members).extend(has_round_trip.then(|| {
        Member::Method(round_trip::helper(&suite_package(
            subject.program,
            class.id,
        )))
    }));
    printed.of_file(subject, file, style.layout)
}

fn imports<'p>(subject: &Subject<'p>) -> Imports<'p> {
    let class = subject.program.class(subject.catalog.subject);
    let package = suite_package(subject.program, class.id);
    Imports::new(subject.program, &package, class.test_release())
}
