//! The suites for small classes, byte for byte.

use crate::header::without_header;
use crate::run::{fixtures, generate};

const PINNED_Z3: &str = "4.8.12";

fn check(folder: &str, classes: &[&str]) {
    let generated = generate(&fixtures(folder), classes, &["--rounds", "15"]);
    let z3 = generated.report["z3"].as_str().unwrap();
    assert!(
        z3.contains(PINNED_Z3),
        "snapshots need Z3 {PINNED_Z3}, not {z3}: run scripts/test"
    );
    for (at, coverage) in generated.judged().iter().enumerate() {
        assert_eq!(coverage.missed, [], "{}", coverage.class);
        let report = &generated.classes()[at];
        assert_eq!(
            [&report["branches_covered"], &report["branches"]],
            [coverage.covered, coverage.total]
        );
        // The header names the exact JDK, which differs between machines.
        let source = generated.source(at);
        let code = without_header(&source);
        insta::with_settings!({ snapshot_path => "../../snapshots", prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(coverage.class.as_str(), code);
        });
    }
}

#[test]
fn the_example() {
    check("example", &["com.example.Account"]);
}

#[test]
fn small_classes() {
    let classes = [
        "basics.BoundedStack",
        "basics.Interval",
        "basics.Lines",
        "basics.Operator",
        "basics.Shipment",
        "basics.Version",
        "basics.Words",
    ];
    check("subjects/basics", &classes);
}
