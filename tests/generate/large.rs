//! The shapes of large libraries: many constants, methods and subtypes, and big tables.

use crate::run::{Generated, fixtures, generate};

fn suites(mockito: &[&str], classes: &[&str], rounds: &str) -> Generated {
    let classpath = [fixtures("subjects/large"), judge::jars(mockito).unwrap()].concat();
    generate(
        &classpath,
        classes,
        &["--rounds", rounds, "--criterion", "branch"],
    )
}

/// Each class gets all its branches, from a suite with this phrase.
fn check(mockito: &[&str], rounds: &str, expected: &[(&str, &str)]) {
    let classes = Vec::from_iter(expected.iter().map(|it| it.0));
    let generated = suites(mockito, &classes, rounds);
    for (at, coverage) in generated.judged().iter().enumerate() {
        let (class, source) = (&generated.classes()[at]["class"], generated.source(at));
        let (_, phrase) = expected.iter().find(|it| class == it.0).unwrap();
        assert_eq!(coverage.missed, [], "{source}");
        assert!(source.contains(phrase), "no `{phrase}` in\n{source}");
    }
}

#[test]
fn the_constants_and_setters_that_matter_are_found_among_many() {
    let expected = [
        ("large.Layout", ".store(Key.WIDTH, "),
        ("large.Trees", ".addChild("),
        ("large.Shape", "assertEquals(\"#"),
        ("large.Glyphs", "assertEquals(5000000, "),
        ("large.Crypto", "catch (Exception notSet)"),
    ];
    check(&[], "20", &expected);
}

#[test]
fn a_mock_gets_through_an_inherited_setter() {
    let expected = [("large.Reference", "when(context.settings())")];
    check(&judge::MOCKITO, "8", &expected);
}

#[test]
fn a_getter_that_may_throw_for_a_value_saves_no_state() {
    let source = suites(&[], &["large.Vault"], "3").source(0);
    assert!(
        source.contains("Vault.version()") && !source.contains("setSecret"),
        "{source}"
    );
}
