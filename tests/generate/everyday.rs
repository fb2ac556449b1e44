//! Code that takes, uses or returns the JDK's everyday types.

use crate::run::{Generated, fixtures, generate};

/// Suites that cover every branch, with no finding.
fn covering(names: &str, rounds: &str) -> Generated {
    let classes = Vec::from_iter(names.split(' ').map(|it| format!("everyday.{it}")));
    let classes = Vec::from_iter(classes.iter().map(String::as_str));
    let flags = ["--rounds", rounds, "--criterion", "branch"];
    let generated = generate(&fixtures("subjects/everyday"), &classes, &flags);
    for coverage in generated.judged() {
        assert_eq!(coverage.missed, [], "{}", coverage.class);
    }
    for class in generated.classes() {
        assert_eq!(
            class["findings"],
            serde_json::json!([]),
            "{}",
            class["class"]
        );
    }
    generated
}

fn source_of(generated: &Generated, name: &str) -> String {
    let is_it = |it: &serde_json::Value| it["class"] == format!("everyday.{name}");
    generated.source(generated.classes().iter().position(is_it).unwrap())
}

#[test]
fn xml_cryptography_compression_and_serialisation_run_in_memory() {
    let generated = covering("Feed Signer Packer", "60");
    assert!(source_of(&generated, "Feed").contains("createElement("));
    // Only what is too short to compress comes back in an assertion.
    let packer = source_of(&generated, "Packer");
    assert!(!packer.contains("31, -117"), "{packer}");
}

#[test]
fn values_are_built_from_their_own_makers_and_lazy_results_are_consumed() {
    let generated = covering(
        "Parts Swatch Loyalty Link Money ColumnTypes Coercer Readings Shown",
        "12",
    );
    let parts = source_of(&generated, "Parts");
    for made in ["QName.valueOf(", "Year.of("] {
        assert!(parts.contains(made), "{parts}");
    }
    assert!(!parts.contains("new Random()"), "{parts}");
    let readings = source_of(&generated, "Readings");
    assert!(readings.contains("{\"critical\"}"), "{readings}");
}

#[test]
fn arguments_are_of_the_kinds_that_the_code_tells_apart() {
    let generated = covering("Kinds Holder", "12");
    let kinds = source_of(&generated, "Kinds");
    for made in [
        "SimpleEntry<>(",
        "new Percent(",
        "new Exception(",
        ".asReadOnlyBuffer()",
    ] {
        assert!(kinds.contains(made), "{kinds}");
    }
    assert!(source_of(&generated, "Holder").contains("holder.put(holder);"));
}

#[test]
fn a_cache_of_the_jdk_is_no_state_though_a_setter_empties_it() {
    assert!(source_of(&covering("Mirror", "4"), "Mirror").contains("assertEquals(443,"));
}
