//! Counts the hollow tests of a suite from its text alone, and so without trusting the generator.

/// The assertions that any object passes.
const WEAK: [&str; 2] = ["assertDoesNotThrow(", "assertNotNull("];
const ACCIDENTS: [&str; 2] = [
    "assertThrows(NullPointerException.class",
    "assertThrows(ClassCastException.class",
];

/// A test is hollow if it asserts nothing, or only "does not throw" or "not null". So is one that
/// expects a null or a cast to fail, unless it asserts the message of a check that somebody wrote.
pub fn count(suite: &str) -> usize {
    let tests = suite.split("    @Test\n").skip(1);
    let bodies = tests.map(|it| it.split("\n    }\n").next().unwrap_or(it));
    bodies.filter(|it| is_hollow(it)).count()
}

fn is_hollow(test: &str) -> bool {
    let starts = test
        .match_indices("assert")
        .chain(test.match_indices("verify"));
    let mut assertions = starts
        .filter(|it| test[..it.0].ends_with([' ', '.']))
        .map(|it| &test[it.0..]);
    let is_accident =
        ACCIDENTS.iter().any(|it| test.contains(it)) && !test.contains(".getMessage()");
    is_accident || assertions.all(|it| WEAK.iter().any(|weak| it.starts_with(weak)))
}
