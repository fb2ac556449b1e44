//! Work on other threads, waits and interrupts.

use crate::run::{EVERY_CALL, fixtures, generate};

/// The tests of a suite that have this text, of which there must be some.
fn tests_with<'s>(suite: &'s str, text: &str) -> Vec<&'s str> {
    let tests = Vec::from_iter(suite.split("@Test").skip(1).filter(|it| it.contains(text)));
    assert!(!tests.is_empty(), "no `{text}` in\n{suite}");
    tests
}

fn expect_with(suite: &str, text: &str, expected: &str) {
    for test in tests_with(suite, text) {
        assert!(test.contains(expected), "no `{expected}` in{test}");
    }
}

#[test]
fn work_that_is_waited_for_is_covered_and_its_threads_are_ended() {
    let classes = [
        "threads.Courier",
        "threads.Quotes",
        "threads.Reports",
        "threads.Checksum",
    ];
    let generated = generate(&fixtures("subjects/threads"), &classes, &EVERY_CALL);
    for coverage in generated.judged() {
        assert_eq!(coverage.missed, []);
    }
    let [courier, quotes, reports, checksum] = [0, 1, 2, 3].map(|it| generated.source(it));
    expect_with(&courier, ".label(", "Runnable::run");
    expect_with(&courier, ".racy(2)", "assertDoesNotThrow");
    expect_with(&quotes, ".cheapest(", "quotes.close();");
    tests_with(&quotes, "assertEquals(-1, quotes.cheapest(4711))");
    expect_with(&reports, "Executors.new", ".shutdown();");
    tests_with(&reports, "assertEquals(50, Reports.twice(25))");
    expect_with(&checksum, ".launch(", ".join();");
}

#[test]
fn waits_are_made_short_or_cut_off() {
    let classes = ["threads.Retry", "threads.RowLock", "threads.Poller"];
    let generated = generate(&fixtures("subjects/threads"), &classes, &["--rounds=4"]);
    // No test can switch the logger on.
    let open = generated
        .judged()
        .into_iter()
        .map(|it| it.total - it.covered);
    assert_eq!(Vec::from_iter(open), [0, 1, 0]);
    let [retry, row_lock, poller] = [0, 1, 2].map(|it| generated.source(it));
    expect_with(&retry, ".coolDown(", "Thread.currentThread().interrupt();");
    assert!(retry.contains("Thread.interrupted();"), "{retry}");
    expect_with(&row_lock, "assertFalse(rowLock.release(", ".setPause(");
    for test in poller.split("@Test").filter(|it| it.contains(".start()")) {
        assert!(test.contains(".halt()"), "{test}");
    }
}

#[test]
fn no_test_sleeps_races_or_leaves_anything_behind() {
    let classes = ["threads.Careless", "threads.Uploads", "threads.Sessions"];
    let generated = generate(&fixtures("subjects/threads"), &classes, &EVERY_CALL);
    assert_eq!(generated.judged()[2].missed, []);
    let [careless, uploads, sessions] = [0, 1, 2].map(|it| generated.source(it));
    for method in "count waitAtNight transfer leak purge purgeIfLate".split(' ') {
        assert!(!careless.contains(&format!(".{method}(")), "{careless}");
    }
    for test in careless.split("@Test").filter(|it| it.contains(".hope(")) {
        assert!(test.contains("assertThrows(InterruptedException"), "{test}");
    }
    for test in tests_with(&careless, ".announce(") {
        assert!(!test.contains(".statusLength("), "{test}");
    }
    let open = generated.classes()[0]["open_branches"].as_array().unwrap();
    let unawaited = |it: &&serde_json::Value| {
        it["detail"] == "another thread goes this way, and no test can wait for it"
    };
    assert_eq!(open.iter().filter(unawaited).count(), 2, "{open:?}");
    assert!(!uploads.contains("assertTrue(uploads.upload("), "{uploads}");
    assert!(!sessions.contains("0, Sessions.count()"), "{sessions}");
}

#[test]
fn no_test_counts_on_the_order_in_which_threads_call_a_mock() {
    let classpath = [fixtures("mocks"), judge::jars(&judge::MOCKITO).unwrap()].concat();
    let generated = generate(&classpath, &["app.Exchange"], &EVERY_CALL);
    let missed = &generated.judged()[0].missed;
    assert!(
        missed.iter().all(|it| it.method.contains("firstTicket")),
        "{missed:?}"
    );
    let suite = generated.source(0);
    expect_with(&suite, "when(rates.of(\"EUR\"))", "lenient()");
    expect_with(&suite, "when(rates.of(\"NZD\"))", "lenient()");
    for test in tests_with(&suite, ".reportLater(") {
        assert!(!test.contains("verify("), "{test}");
    }
    // Either thread may get the next answer.
    for test in suite
        .split("@Test")
        .filter(|it| it.contains("thenReturn(4711"))
    {
        assert!(!test.contains("assertEquals("), "{test}");
    }
}
