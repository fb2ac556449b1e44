use std::fs;

use crate::{class, generate, pass_elsewhere, suite_of};

/// Each class, with assertions that hold everywhere, and calls whose results may not be asserted.
const CLASSES: [(&str, &[&str], &[&str]); 8] = [
    (
        "reported.Platform",
        &["assertThrows(IllegalArgumentException.class"],
        &["shortcut", "margin", "retries"],
    ),
    (
        "reported.FloatWire",
        &["assertFalse(FloatWire.negativeNaN("],
        &[],
    ),
    (
        "p.Env",
        &[],
        &["isCi", "shell", "workers", "parallelism", "join", "feature"],
    ),
    ("p.Mode", &[], &["mode", "base"]),
    ("day.Jdk", &["Jdk.rnd("], &["time", "dbl", "money", "ver"]),
    ("demo.Ticket", &["ticket.getTitle())"], &["getOpened"]),
    ("p.Quiet", &["11, Quiet.logged(", "12, Quiet.locked()"], &[]),
    (
        "p.Sides",
        &[
            "assertEquals(\"ettled\", Sides.settled())",
            "assertEquals(4, Sides.traced())",
            "assertEquals(42, Sides.timed(false))",
            "assertEquals(\"busy\", sides.getName())",
            "assertEquals(7, Sides.recordKeys())",
            "assertEquals(\"b.txt\", Sides.fileName())",
            "assertEquals(2, Sides.ownFields())",
            "assertEquals(\"0.25\", Sides.decimal())",
        ],
        &["unstable"],
    ),
];

#[test]
fn suites_assert_what_all_sides_agree_on_and_nothing_else() {
    let (out, cache) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let kept = cache.path().join("kept");
    fs::write(&kept, "").unwrap();
    let environment = [("DEMO_CACHE", cache.path())];
    let classes = judge::fixtures("testdata/safety/unstable").unwrap();
    let report = generate(&classes, out.path(), &environment);

    for (name, asserted, unasserted) in CLASSES {
        let class = class(&report, name);
        let suite = suite_of(class);
        assert_eq!(class["left_out"], serde_json::json!([]), "{name}");
        let checks = || {
            let lines = suite.lines().map(str::trim);
            lines.filter(|it| it.starts_with("assert") && !it.starts_with("assertDoesNotThrow"))
        };
        for text in asserted {
            assert!(checks().any(|it| it.contains(text)), "{text}\n{suite}");
        }
        for call in unasserted.iter().map(|it| format!(".{it}")) {
            assert!(suite.contains(&call), "{call}\n{suite}");
            let mut telling = checks().filter(|it| !it.starts_with("assertNotNull"));
            let wrong = telling.find(|it| it.contains(&call) && !it.starts_with("assertThrows"));
            assert_eq!(wrong, None);
        }
    }
    for name in ["p.Sides", "p.Quiet"] {
        assert!(!suite_of(class(&report, name)).contains(".guarded"));
    }
    let cleaner = class(&report, "p.Cache");
    assert!(cleaner["file"].is_null() || !suite_of(cleaner).contains(".clear("));
    let card = class(&report, "day.Card");
    assert!(card["reason"].to_string().contains("the clock"), "{card}");
    let open = card["open_branches"].as_array().unwrap();
    assert_eq!(open.len(), 4);
    assert!(
        open.iter().all(|it| it["reason"] == "outside_world"),
        "{card}"
    );

    pass_elsewhere(&report, &classes, &environment);
    assert!(kept.exists());
}
