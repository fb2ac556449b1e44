//! Work on other threads, waits and interrupts.

use crate::run::{fixtures, generate};

#[test]
fn work_that_is_waited_for_is_covered_and_its_threads_are_ended() {
    let classes = ["threads.Courier", "threads.Quotes", "threads.Reports"];
    let generated = generate(&fixtures("subjects/threads"), &classes, &["--rounds=4"]);
    for coverage in generated.judged() {
        assert_eq!(coverage.missed, []);
    }
    let [courier, quotes, reports] = [0, 1, 2].map(|it| generated.source(it));
    assert!(courier.contains("Runnable::run"), "{courier}");
    for line in courier.lines().filter(|it| it.contains(".racy(")) {
        let is_early_exit = line.contains("racy(-");
        assert!(
            is_early_exit || line.contains("assertDoesNotThrow"),
            "{line}"
        );
    }
    for test in quotes.split("@Test").filter(|it| it.contains(".cheapest(")) {
        assert!(test.contains("quotes.close()"), "{test}");
    }
    assert!(
        quotes.contains("assertEquals(-1, quotes.cheapest(4711))"),
        "{quotes}"
    );
    for test in reports
        .split("@Test")
        .filter(|it| it.contains("Executors.new"))
    {
        assert!(test.contains(".shutdown();"), "{test}");
    }
    assert!(
        reports.contains("assertEquals(12, Reports.twice(6))"),
        "{reports}"
    );
}

#[test]
fn no_test_sleeps_races_or_leaves_a_thread_behind() {
    let classes = ["threads.Careless", "threads.Retry", "threads.Sessions"];
    let generated = generate(&fixtures("subjects/threads"), &classes, &["--rounds=4"]);
    let judged = generated.judged();
    let [careless, retry, sessions] = [0, 1, 2].map(|it| generated.source(it));
    for call in ["hope(", "leak(", "purge(", "purgeIfLate("] {
        assert!(!careless.contains(call), "{careless}");
    }
    for test in careless
        .split("@Test")
        .filter(|it| it.contains(".announce("))
    {
        assert!(!test.contains(".statusLength("), "{test}");
    }
    // Nobody waits for the two branches of `announce`.
    assert_eq!(generated.classes()[0]["branches_covered"], 2);
    assert_eq!(judged[1].missed, []);
    for test in retry.split("@Test").filter(|it| it.contains(".coolDown(")) {
        assert!(
            test.contains("Thread.currentThread().interrupt();"),
            "{test}"
        );
    }
    assert!(retry.contains("Thread.interrupted()"), "{retry}");
    assert_eq!(judged[2].missed, []);
    assert!(!sessions.contains("0, Sessions.count()"), "{sessions}");
}
