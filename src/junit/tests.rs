//! Tests larger than any that a short search finds, made by hand.

use crate::fixtures;
use engine::catalog::{Action, Invokable, InvokableId};
use engine::harness::Subject;
use engine::harness::case::{Arg, Case, Step};
use solver::Primitive;

use super::{Framework, Style, print};
use crate::java::Layout;
use crate::suite::{Candidate, Check, Expected, Test, View};

fn step(subject: &Subject, is_wanted: impl Fn(&Invokable) -> bool, args: Vec<Arg>) -> Step {
    let position = subject.catalog.invokables.iter().position(is_wanted);
    Step {
        call: InvokableId::new(position.unwrap()),
        args: args.into(),
    }
}

fn call(subject: &Subject, name: &str, arg: Arg) -> Step {
    let is_named = |it: &Invokable| {
        it.method()
            .is_some_and(|it| subject.program.method(it).name == name)
    };
    step(subject, is_named, vec![arg])
}

/// A test that expects this `long` of its last call.
fn test(name: &str, steps: Vec<Step>, expected: u64) -> Test {
    let check = Check {
        view: View {
            step: steps.len() - 1,
            via: Vec::new(),
        },
        expected: Expected::Number(Primitive::Long, expected),
        before: None,
    };
    Test {
        name: name.into(),
        chosen: Candidate::new(&Case { steps }, Vec::new()),
        checks: vec![check],
        ..Test::default()
    }
}

#[test]
fn tests_beyond_the_limits_of_a_class_file_compile() {
    run_large_tests(Layout::default());
}

#[test]
fn a_suite_in_tabs_and_narrow_lines_passes() {
    run_large_tests(Layout {
        width: 80,
        uses_tabs: true,
        ..Layout::default()
    });
}

fn run_large_tests(layout: Layout) {
    let program = fixtures::program("subjects/compiling");
    let class = program.load("compiling/Large").unwrap();
    let subject = Subject::analyse(&program, class, &[], Default::default(), Default::default());
    let is_array = |it: &Invokable| it.action == Action::NewArray;
    let mut steps = Vec::new();
    for array in 0..80 {
        let elements = (0..128).map(|at| Arg::Number(Primitive::Long, 1000 + array + at));
        steps.push(step(&subject, is_array, elements.collect()));
        steps.push(call(&subject, "count", Arg::Result(steps.len() - 1)));
    }
    let text = (0..70_000).map(|at| [0x22, 0x5c, 0x75, 0xd800, 0x20, 0][at % 6]);
    let measure = call(&subject, "length", Arg::Text(text.collect()));
    let tests = [
        test("arrays", steps, 128),
        test("text", vec![measure], 70_000),
    ];
    let style = Style {
        layout,
        ..Framework::Junit5.into()
    };
    let printed = print(&subject, &tests, style);
    assert_eq!(printed.text.contains("\n "), !layout.uses_tabs);
    let shown = printed.outdented_source_of(1);
    assert!(shown.starts_with("@Test\nvoid text() {\n") && shown.ends_with(";\n}"));

    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("LargeGeneratedTest.java");
    std::fs::write(&file, &printed.text).unwrap();
    let classes = [judge::fixtures("testdata/subjects/compiling").unwrap()];
    let suite = judge::Suite::new(file, "compiling.Large", &classes);
    let report = judge::run(&[suite]).unwrap().remove(0);
    assert!(report.is_green() && report.passed == 2, "{report:?}");
    let is_long = |line: &&str| layout.columns(line) > layout.width;
    assert_eq!(printed.text.lines().find(is_long), None);
}
