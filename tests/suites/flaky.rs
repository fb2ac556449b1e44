use crate::{generate, source};

/// Each class, with the branches that no test can count on taking, and assertions that do hold.
/// What a method named `unstable...` returns must not be asserted.
const CLASSES: [(&str, usize, &[&str]); 10] = [
    ("flaky.Asserts", 2, &["assertEquals(21, "]),
    (
        "flaky.Cached",
        0,
        &["assertEquals(9, ", "assertEquals(\"n1000\", "],
    ),
    ("flaky.Clock", 0, &["assertEquals(1, clock.ticks())"]),
    ("flaky.Dice", 0, &["assertEquals(130, Dice.seeded(true))"]),
    (
        "flaky.Hazards",
        5,
        &[
            "exit(false)",
            "write(false)",
            "spin(false)",
            "eat(false)",
            "initialise(false)",
        ],
    ),
    (
        "flaky.Identity",
        0,
        &["assertEquals(5, Identity.size(true))"],
    ),
    ("flaky.Statics", 10, &["assertEquals(42, "]),
    (
        "flaky.Surroundings",
        0,
        &["assertEquals(\"TITLE\", ", "assertEquals(\"2\", "],
    ),
    ("flaky.Voucher", 1, &["assertEquals(10, "]),
    (
        "flaky.Wording",
        0,
        &["assertEquals(\"ours\", ", "Wording.wave(true), 1e-13)"],
    ),
];

#[test]
fn unstable_code_is_covered_and_only_what_holds_is_asserted() {
    let out = tempfile::tempdir().unwrap();
    let classes = judge::fixtures("testdata/subjects/flaky").unwrap();
    let suites = generate(&classes, &CLASSES.map(|it| it.0), "junit5", out.path());
    let reports = judge::run(&suites)
        .unwrap()
        .into_iter()
        .zip(judge::repeat(&suites, 8).unwrap());
    let mut problems = Vec::new();
    for ((suite, (once, repeated)), (class, lost, assertions)) in
        suites.iter().zip(reports).zip(CLASSES)
    {
        let text = source(suite);
        let mut complain = |problem: String| problems.push(format!("{class}: {problem}"));
        if !once.is_green() || !repeated.is_green() {
            complain(format!("{once:?} {repeated:?}"));
        }
        let coverage = &once.coverage[0];
        if coverage.total - coverage.covered > lost {
            complain(format!("{:?}", coverage.missed));
        }
        for missing in assertions.iter().filter(|it| !text.contains(*it)) {
            complain(format!("no `{missing}`"));
        }
        for line in text.lines().filter(|line| line.contains(".unstable")) {
            let harmless = [
                "assertDoesNotThrow(",
                "assertNotNull(",
                &class["flaky.".len()..],
            ];
            if !harmless.iter().any(|start| line.trim().starts_with(start)) {
                complain(line.into());
            }
        }
    }
    assert!(problems.is_empty(), "{}", problems.join("\n"));
}
