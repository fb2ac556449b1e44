//! Mocks and injection, with the real Mockito as a judge too.

use std::fs;
use std::path::PathBuf;

use crate::run::{command, fixtures, generate, stderr};

/// The oldest line, which mocks by subclassing, and here comes without its extension.
const MOCKITO_3: [&str; 4] = [
    "org.mockito:mockito-core:3.12.4",
    "net.bytebuddy:byte-buddy:1.11.13",
    "net.bytebuddy:byte-buddy-agent:1.11.13",
    "org.objenesis:objenesis:3.3",
];

fn with(mockito: &[&str]) -> Vec<PathBuf> {
    [fixtures("mocks"), judge::jars(mockito).unwrap()].concat()
}

/// Each class, with how many lines may keep an open branch, and what its suite says and does not.
type Expectation<'a> = (&'a str, usize, &'a [&'a str], &'a [&'a str]);

fn check(classpath: &[PathBuf], flags: &[&str], expectations: &[Expectation]) {
    let classes = Vec::from_iter(expectations.iter().map(|it| it.0));
    let generated = generate(classpath, &classes, flags);
    for (at, coverage) in generated.judged().iter().enumerate() {
        let (report, source) = (&generated.classes()[at], generated.source(at));
        let expectation = expectations.iter().find(|it| report["class"] == it.0);
        let (_, open, present, absent) = expectation.unwrap();
        assert_eq!(coverage.missed.len(), *open, "{coverage:?}\n{source}");
        assert_eq!(report["branches_covered"], coverage.covered, "{source}");
        assert_eq!(report["findings"], serde_json::json!([]));
        for phrase in *present {
            assert!(source.contains(phrase), "no `{phrase}` in\n{source}");
        }
        for phrase in absent.iter().chain(&["NullPointerException"]) {
            assert!(!source.contains(phrase), "`{phrase}` in\n{source}");
        }
    }
}

#[test]
fn collaborators_are_mocked_and_values_are_built() {
    let loans = [
        "@ExtendWith(MockitoExtension.class)",
        "@Mock private Books books;",
        "@InjectMocks private Loans loans;",
        "verify(books).save(book);",
        "doThrow(new IOException(",
        "address.setCountry(\"NZ\");",
        "setField(book, Book.class, \"id\", 1001L);",
    ];
    let refunds = [
        "@InjectMocks",
        "\"cap\"",
        "refunds.open();",
        "verify(notifier)",
    ];
    let members = [
        ".thenReturn(true, false);",
        "getInt(\"age\")).thenReturn(18);",
    ];
    let greeter = [
        "getParameter(\"name\")",
        "getBean(Books.class)",
        "mock(Gateway.class)",
    ];
    let expectations: [Expectation; 4] = [
        ("app.Loans", 0, &loans, &["mock(Book", "lenient"]),
        (
            "app.Refunds",
            0,
            &refunds,
            &["\"journal\"", "\"sales\"", "lenient"],
        ),
        ("app.Members", 0, &members, &["lenient"]),
        // Whether it calls `reject` with these depends on the environment.
        ("app.Greeter", 1, &greeter, &["reject(1)", "reject(2)"]),
    ];
    check(&with(&judge::MOCKITO), &["--rounds=20"], &expectations);
}

#[test]
fn the_clock_ids_and_contexts_are_fixed_unless_an_initialiser_could_keep_the_answer() {
    let passes = [
        "(LocalDate::now)",
        "(Current::user)",
        "assertEquals(\"holder/0000",
    ];
    let expectations: [Expectation; 4] = [
        (
            "app.Opening",
            0,
            &["verify(notifier)"],
            &["@InjectMocks", "assertEquals"],
        ),
        ("app.Founding", 0, &[], &["mockStatic"]),
        ("app.Passes", 0, &passes, &["enter("]),
        ("app.Epoch", 1, &[], &["mockStatic"]),
    ];
    check(&with(&judge::MOCKITO), &["--rounds=10"], &expectations);
}

#[test]
fn static_methods_and_new_objects_that_reach_outside_are_mocked() {
    let scopes = [
        "mockConstruction(Link.class, (link, context) ->",
        "mockConstruction(ServerSocket.class",
        "verify(mockedLink.constructed().get(0)).hangUp();",
        "mockStatic(Shell.class)",
        ".thenThrow(new IOException(",
        "mockStatic(DriverManager.class)",
        "mockStatic(Paging.class)",
    ];
    let expectation: Expectation = ("app.Legacy", 0, &scopes, &["CALLS_REAL_METHODS"]);
    check(&with(&judge::MOCKITO), &["--rounds=15"], &[expectation]);
}

#[test]
fn a_mock_serves_an_assert_inherited_code_and_a_way_past_harm() {
    let present = [
        "lenient().when(books.count())",
        "assertEquals(\"late\", Till.warning());",
        "assertEquals(\"postponed\", Till.settle(",
        "mockConstruction(Link.class",
    ];
    let expectation: Expectation = ("app.Till", 1, &present, &["\"settled\""]);
    check(&with(&judge::MOCKITO), &["--rounds=10"], &[expectation]);
}

#[test]
fn an_optional_class_that_is_missing_costs_no_test() {
    let (mut classpath, folder) = (with(&judge::MOCKITO), tempfile::tempdir().unwrap());
    fs::create_dir(folder.path().join("app")).unwrap();
    for name in ["", "$Registry", "$Fixed"].map(|it| format!("app/Optionals{it}.class")) {
        fs::copy(classpath[0].join(&name), folder.path().join(&name)).unwrap();
    }
    classpath[0] = folder.path().into();
    let source = generate(&classpath, &["app.Optionals"], &["--rounds=6"]).source(0);
    assert!(source.contains("assertTrue(Optionals.isLarge("), "{source}");
    assert!(
        source.contains("assertEquals(5, Optionals.started("),
        "{source}"
    );
    assert!(!source.contains("mock("), "{source}");
}

#[test]
fn no_scope_is_trusted_where_mockito_would_run_the_real_code() {
    let generated = generate(&with(&judge::MOCKITO), &["app.Pitfalls"], &["--rounds=10"]);
    let source = generated.source(0);
    assert!(source.contains("Pitfalls.direct()"), "{source}");
    for test in source.split("@Test").skip(1) {
        let touches = test.contains("thenReturn(true)") && test.contains("Marker::touch");
        let is_harmful = (test.contains("Pitfalls.throughSubclass")
            && !test.contains("mockStatic(SubMarker"))
            || (test.contains("Restored.send()") && touches)
            || (test.contains(".open()") && touches)
            || (test.contains("throughPrivateMethod")
                && touches
                && !test.contains("mockConstruction"));
        assert!(!is_harmful, "{test}");
    }
}

#[test]
fn a_loop_gets_answers_in_turn_and_a_calendar_forgets_the_clock() {
    let present = [
        ".thenReturn(false, true);",
        "assertThrows(IllegalArgumentException.class",
        "assertTrue(Poller.isDue(",
    ];
    let expectation: Expectation = ("app.Poller", 0, &present, &[", Poller.daysOfThisMonth())"]);
    check(&with(&judge::MOCKITO), &["--rounds=10"], &[expectation]);
}

#[test]
fn a_class_with_a_finalizer_is_mocked() {
    let expectation: Expectation = ("app.Gauge", 0, &["mock(Spool.class)"], &[]);
    check(&with(&judge::MOCKITO), &["--rounds=8"], &[expectation]);
}

#[test]
fn an_old_mockito_is_used_as_far_as_it_goes() {
    let classpath = with(&MOCKITO_3);
    let by_hand = [
        "private final Books books = mock(Books.class);",
        "loans = new Loans(books, notifier);",
    ];
    check(
        &classpath,
        &["--rounds=12"],
        &[("app.Loans", 0, &by_hand, &["@Mock"])],
    );
    let by_runner = ["@RunWith(MockitoJUnitRunner.class)", "@InjectMocks"];
    let refunds: Expectation = ("app.Refunds", 0, &by_runner, &[]);
    check(
        &classpath,
        &["--rounds=8", "--framework=junit4"],
        &[refunds],
    );
    let greeter = generate(&classpath, &["app.Greeter", "app.Passes"], &["--rounds=3"]);
    for source in [0, 1].map(|it| greeter.source(it)) {
        assert!(
            !source.contains("mock(Gateway") && !source.contains("mockStatic"),
            "{source}"
        );
    }
}

#[test]
fn suites_with_mocks_are_the_same_on_any_number_of_threads() {
    let run = |jobs| generate(&with(&MOCKITO_3), &["app.Loans"], &["--rounds=5", jobs]).source(0);
    assert_eq!(run("--jobs=1"), run("--jobs=3"));
}

#[test]
fn without_mocks_a_suite_needs_only_junit() {
    let expectations: [Expectation; 2] = [
        (
            "app.Refunds",
            0,
            &["\"sales\"", "\"notifier\""],
            &["ockito"],
        ),
        ("app.Shelf", 0, &["keep(StringBuilder"], &["ockito"]),
    ];
    check(
        &with(&judge::MOCKITO),
        &["--rounds=12", "--mocks=none"],
        &expectations,
    );
}

#[test]
fn a_missing_mockito_is_advised_or_refused() {
    let out = tempfile::tempdir().unwrap();
    let run = |flags: &[&str]| {
        let mut command = command(&fixtures("mocks"));
        command.args(["--class=app.Members", "--rounds=1", "--force", "--out"]);
        let output = command.arg(out.path()).args(flags).output().unwrap();
        (output.status.code(), stderr(&output))
    };
    let (code, advice) = run(&[]);
    assert_eq!(code, Some(0), "{advice}");
    assert!(
        advice.contains("Add org.mockito:mockito-junit-jupiter:"),
        "{advice}"
    );
    assert!(!run(&["--mocks=none"]).1.contains("Mockito"));
    let (code, refusal) = run(&["--mocks=mockito"]);
    assert_eq!(code, Some(2));
    assert!(refusal.contains("needs Mockito 3 or later"), "{refusal}");
}
