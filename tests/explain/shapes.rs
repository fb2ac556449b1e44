//! What `paths` says of linked objects.

use serde_json::Value;

use crate::run::{lines, list, paths, text};

fn bounds(summary: &Value) -> Vec<&str> {
    let cuts = list(&summary["summaries"][0]["cuts"]).iter();
    cuts.map(|it| text(&it["bound"])).collect()
}

#[test]
fn aliases_cycles_subclasses_and_elements_read_as_java() {
    for (method, line) in [
        (
            "isPair",
            "a != null && a.next != null && a.next != a && a.next.next == a -> true",
        ),
        ("overwritten", "a != null && b == a -> a.key = 2; 2"),
        (
            "weigh",
            "a instanceof Chain.Heavy -> ((Chain.Heavy) a).load",
        ),
        (
            "firstKey",
            "links != null && links.length > 0 && links[0] != null -> links[0].key",
        ),
        (
            "unpack",
            "cell != null && cell.next == cell && cell.item != null -> cell.item.key",
        ),
        (
            "both",
            "name != null && link != null && name.item != null && link.item != null -> name.item.length() + link.item.key",
        ),
    ] {
        let summary = paths("Chain", method, &[]);
        assert!(
            lines(&summary).contains(&line.into()),
            "{:#?}",
            lines(&summary)
        );
        assert_eq!(summary["complete"], true, "{method}");
    }
}

#[test]
fn a_field_that_holds_anything_is_tried_as_the_classes_that_the_code_asks_for() {
    let summary = paths("Chain", "peek", &[]);
    let line = "cell != null && cell.item instanceof Chain.Heavy -> 1";
    assert!(lines(&summary).contains(&line.into()), "{summary}");
    let loose = list(&summary["paths"])
        .iter()
        .filter(|it| it["exact"] == false);
    assert_eq!(
        Vec::from_iter(loose.map(|it| &it["example"]["cell.item"])),
        ["Object{...}"]
    );
    assert_eq!(bounds(&summary), ["fixed_object"]);
}

#[test]
fn a_field_that_is_written_first_takes_no_object() {
    let summary = paths("Chain", "cleared", &["--max-objects", "1"]);
    assert_eq!(
        lines(&summary),
        [
            "a != null -> a.next = null; 1",
            "a == null -> NullPointerException"
        ]
    );
    assert_eq!(summary["complete"], true);
}

#[test]
fn an_invariant_prunes_shapes_and_adds_none() {
    let summary = paths("Chain", "gap", &["--assume", "repOk()"]);
    let expected = [
        "head != null && head.next != null && head.next != head && head.key < head.next.key -> 1",
        "head != null && head.next == null -> 0",
        "head == null -> 0",
    ];
    assert_eq!(lines(&summary), expected);
    assert_eq!(summary["complete"], true);

    let chained = paths(
        "Chain",
        "isPair",
        &["--assume", "a.next.next == a && a.next != a"],
    );
    assert_eq!(
        (
            list(&chained["paths"]).len(),
            &chained["paths"][0]["returns"]
        ),
        (1, &"true".into())
    );

    // The walk of a cycle would end at the step limit.
    let flags = [
        "--assume",
        "repOk()",
        "--max-objects",
        "4",
        "--max-steps",
        "1000",
    ];
    let sized = paths("Chain", "size", &flags);
    let sizes = list(&sized["paths"]).iter().map(|it| text(&it["returns"]));
    assert_eq!(Vec::from_iter(sizes), ["0", "1", "2", "3"]);
    assert_eq!(bounds(&sized), ["max_objects"]);
}

#[test]
fn a_field_can_be_fixed_at_the_end_of_a_chain() {
    let summary = paths("Chain", "gap", &["--fix", "head.next.key=3"]);
    let line = "head != null && head.next != null && head.key < 3 -> 1";
    assert!(lines(&summary).contains(&line.into()), "{summary}");
}

#[test]
fn what_is_not_tried_cuts_the_list() {
    for (method, flags, bound) in [
        ("gap", &["--max-objects", "2"][..], "max_objects"),
        // A lambda, and an array that takes only a subclass.
        ("ask", &[], "fixed_object"),
        ("store", &[], "fixed_object"),
        // The argument may be the head that the factory made.
        ("stamp", &["--setup", "explain.Chain#ofOne"], "identity"),
    ] {
        assert_eq!(bounds(&paths("Chain", method, flags)), [bound], "{method}");
    }
}
