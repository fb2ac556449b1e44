//! The shapes of large libraries: many constants, methods and subtypes, and big tables.

use std::fs;
use std::path::{Path, PathBuf};

use judge::{Jdk, PINNED_JDK};

use crate::run::{Generated, fixtures, generate};

fn suites(libraries: &[PathBuf], classes: &[&str], rounds: &str) -> Generated {
    let classpath = [&fixtures("subjects/large"), libraries].concat();
    generate(
        &classpath,
        classes,
        &["--rounds", rounds, "--criterion", "branch"],
    )
}

/// Each class gets all its branches, from a suite with this phrase.
fn check(libraries: &[PathBuf], rounds: &str, expected: &[(&str, &str)]) {
    let classes = Vec::from_iter(expected.iter().map(|it| it.0));
    let generated = suites(libraries, &classes, rounds);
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
fn a_mock_gets_through_an_inherited_setter_and_a_plugin_of_mockito() {
    let (jdk, settings) = (Jdk::pinned().unwrap(), tempfile::tempdir().unwrap());
    let extensions = settings.path().join("mockito-extensions");
    fs::create_dir(&extensions).unwrap();
    fs::write(
        extensions.join("org.mockito.plugins.MockResolver"),
        "plugin.Resolver",
    )
    .unwrap();
    let mut libraries = judge::jars(&judge::MOCKITO).unwrap();
    let plugin = jdk.compile(Path::new("testdata/mock_plugin"), PINNED_JDK, &libraries);
    libraries.extend([plugin.unwrap(), settings.path().into()]);
    let expected = [("large.Reference", "when(context.settings())")];
    check(&libraries, "8", &expected);
}

#[test]
fn a_getter_that_may_throw_for_a_value_saves_no_state() {
    let source = suites(&[], &["large.Vault"], "3").source(0);
    assert!(
        source.contains("Vault.version()") && !source.contains("setSecret"),
        "{source}"
    );
}
