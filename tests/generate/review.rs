//! What a reviewer asks of a suite, with PIT and the real libraries as judges.

use std::path::PathBuf;

use crate::run::{Generated, command, fixtures, generate, stderr};

const ASSERTJ: &str = "org.assertj:assertj-core:3.24.2";
const CLASSES: [&str; 4] = ["shop.Accounts", "shop.Banner", "shop.Sessions", "shop.User"];

fn classpath(more: &[&str]) -> Vec<PathBuf> {
    [
        fixtures("review"),
        judge::jars(&[&judge::MOCKITO[..], more].concat()).unwrap(),
    ]
    .concat()
}

/// The suites of all the classes, which have to cover every branch.
fn suites(classpath: &[PathBuf], flags: &[&str]) -> Generated {
    let generated = generate(classpath, &CLASSES, &[&["--rounds=12"], flags].concat());
    for coverage in generated.judged() {
        assert_eq!(coverage.missed, [], "{}", coverage.class);
    }
    generated
}

#[track_caller]
fn says(source: &str, present: &[&str], absent: &[&str]) {
    for phrase in present {
        assert!(source.contains(phrase), "no `{phrase}` in\n{source}");
    }
    let hollow = [
        "DoesNotThrow",
        "assertNotNull",
        "NullPointerException",
        "Case2",
    ];
    for phrase in absent.iter().chain(&hollow) {
        assert!(!source.contains(phrase), "`{phrase}` in\n{source}");
    }
}

#[test]
fn tests_assert_what_their_call_is_for_and_no_filler() {
    let classpath = classpath(&[]);
    let generated = suites(&classpath, &["--tables=parameterized"]);
    let accounts = [
        r#"when(hasher.hash("secret")).thenReturn("hash");"#,
        "inOrder.verify(users).save(userCaptor.capture());",
        r#"assertEquals("hash", userCaptor.getValue().getDigest());"#,
        r#"inOrder.verify(mailer).send("alice@example.com", "Welcome");"#,
        "verify(users, never()).save(any());",
        "verifyNoInteractions(mailer);",
    ];
    says(
        &generated.source(0),
        &accounts,
        &["verify(users).exists", "verify(hasher)"],
    );
    let banner = [
        "private final Banner banner = new Banner();",
        r#"assertEquals(List.of("prefixline"), banner.getLines());"#,
        r#"assertEquals(6.0, map.get("area"));"#,
        r#""20, 'medium, or so'""#,
        "assertEquals(expected, Banner.size(code));",
    ];
    says(&generated.source(1), &banner, &["void setPrefix"]);
    assert!(generated.source(1).matches("getColour()").count() <= 1);
    let sessions = [
        "new Sessions().setUser(originalUser);",
        r#"assertEquals("Hello alice""#,
    ];
    says(&generated.source(2), &sessions, &[]);
    let user = [
        "void gettersReturnWhatWasSet()",
        "LocalDate.of(1990, 3, 14)",
        "void hashCodeIsTheSameForEqualObjects()",
    ];
    says(
        &generated.source(3),
        &user,
        &[
            "void set",
            "void getEmail",
            "void constructor",
            "user.equals(user)",
        ],
    );

    for at in [0, 1] {
        let file = generated.classes()[at]["file"].as_str().unwrap();
        let mutation = judge::mutate(&judge::Suite::new(file, CLASSES[at], &classpath)).unwrap();
        // No call can give a banner a colour.
        let survivors = mutation
            .survivors
            .iter()
            .filter(|it| it.method != "Banner.getColour");
        assert_eq!(Vec::from_iter(survivors), Vec::<&judge::Survivor>::new());
    }
}

#[test]
fn the_same_is_said_with_assertj_and_with_junit_4() {
    let fluent = suites(&classpath(&[ASSERTJ]), &["--assertions=assertj"]);
    let banner = [
        r#"assertThat(banner.getLines()).containsExactly("prefixline");"#,
        "assertThatThrownBy(() -> Banner.size(2)).isInstanceOf(IllegalArgumentException.class);",
    ];
    says(
        &fluent.source(1),
        &banner,
        &["assertEquals", "ParameterizedTest"],
    );
    let older = suites(
        &classpath(&[]),
        &["--framework=junit4", "--tables=parameterized"],
    );
    says(
        &older.source(1),
        &["org.junit.Assert.assertEquals"],
        &["ParameterizedTest"],
    );
}

#[test]
fn a_library_that_is_asked_for_has_to_be_there() {
    for (flag, library) in [
        ("--assertions=assertj", "AssertJ 3.7"),
        ("--framework=testng", "TestNG 6.10"),
    ] {
        let output = command(&fixtures("review"))
            .args(["--class=shop.User", flag])
            .output()
            .unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert!(stderr(&output).contains(library), "{}", stderr(&output));
    }
}

#[test]
fn what_lombok_left_unmarked_gets_no_tests() {
    let generated = generate(&fixtures("review"), &["shop.Label"], &["--rounds=1"]);
    assert_eq!(generated.classes()[0]["reason"], "it has no code to test");
}
