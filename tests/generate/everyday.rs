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
fn values_are_built_from_their_own_makers_and_lazy_results_are_consumed() {
    let generated = covering(
        "Parts Swatch Loyalty Link Money ColumnTypes Coercer Readings",
        "12",
    );
    let parts = source_of(&generated, "Parts");
    for made in ["InetSocketAddress.createUnresolved(", "Year.of("] {
        assert!(parts.contains(made), "{parts}");
    }
    assert!(!parts.contains("new Random()"), "{parts}");
    let readings = source_of(&generated, "Readings");
    assert!(readings.contains("{\"critical\"}"), "{readings}");
}
