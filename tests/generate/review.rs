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

#[test]
fn mocks_that_the_constructor_makes_are_set_up_once() {
    let generated = generate(&classpath(&[]), &["shop.Client"], &["--rounds=12"]);
    assert_eq!(generated.judged()[0].missed, []);
    let source = generated.source(0);
    assert_eq!(source.matches("mockConstruction(Wire.class)").count(), 1);
    for phrase in [
        "wire = mockedWire.constructed().get(0);",
        "verify(wire).send(requestCaptor.capture(), any(Client.Response.class));",
        // The default that decides is spelled out.
        "void pingDoesNotSendWhenWireIsNotOpen()",
        "when(wire.isOpen()).thenReturn(false);",
        // Only the property that is given the codes is asserted with them.
        "assertEquals(Kinds.WRITE, requestCaptor.getValue().getKind());",
        "assertEquals(12, requestCaptor.getValue().getSize());",
        r#"assertEquals("text is missing", thrown.getMessage());"#,
    ] {
        assert!(source.contains(phrase), "no `{phrase}` in\n{source}");
    }
    // Only the mock leaves the response empty.
    assert!(!source.contains("assertNull(client.read())"), "{source}");
}

#[test]
fn slips_at_a_bound_get_their_tests_and_like_lines_share_one() {
    let generated = generate(&fixtures("review"), &["shop.Rules"], &["--rounds=12"]);
    assert_eq!(generated.judged()[0].missed, []);
    let rules = [
        r#"assertFalse(Rules.isOpenToAll("/public"));"#,
        "assertEquals(0, Rules.left(",
        "void isLateReturnsTrueWhenPlacedPlus14DaysIsBeforeToday()",
        "assertEquals(\"&lt;\", Rules.escape('<'));\n        assertEquals(\"&gt;\", Rules.escape('>'));",
    ];
    says(&generated.source(0), &rules, &[]);
}

#[test]
fn changes_show_in_a_big_set_behind_a_key_and_in_a_cleared_field() {
    let generated = generate(&fixtures("review"), &["shop.Editor"], &["--rounds=12"]);
    assert_eq!(generated.judged()[0].missed, []);
    let source = generated.source(0);
    for phrase in [
        "void allowTabsRemovesFromBanned()",
        r#"assertFalse(editor.getBanned().contains("%t"));"#,
        r#"assertEquals("value (signed)", notes.get("title"));"#,
        "editor.setDeadline(Date.from(Instant.parse(\"2020-03-14T12:00:00Z\")));\n\n        editor.setDeadline(null);",
    ] {
        assert!(source.contains(phrase), "no `{phrase}` in\n{source}");
    }
}

#[test]
fn no_test_will_hang_once_the_clock_has_moved_on() {
    let generated = generate(&fixtures("review"), &["shop.Planner"], &["--rounds=12"]);
    let source = generated.source(0);
    let calls = source.split("planner.await(").skip(1);
    let years = Vec::from_iter(calls.map(|it| it.split(')').next().unwrap()));
    assert!(!years.is_empty(), "{source}");
    for year in years.iter().filter_map(|it| it.parse::<i32>().ok()) {
        assert!(!(1..2200).contains(&year), "{source}");
    }
}

#[test]
fn private_hooks_are_tested_by_a_round_trip() {
    let classpath = fixtures("review");
    for framework in ["--framework=junit5", "--framework=junit4"] {
        let generated = generate(&classpath, &["shop.Basket"], &["--rounds=12", framework]);
        assert_eq!(generated.judged()[0].missed, []);
        let basket = [
            "void serializationRestoresState() throws Exception",
            "Basket copy = reserialize(basket);",
            r#"assertEquals(List.of("a"), copy.getItems());"#,
        ];
        says(&generated.source(0), &basket, &[]);
    }
}

#[test]
fn the_set_up_gives_a_call_something_to_change() {
    let generated = generate(&classpath(&[]), &["shop.Offer"], &["--rounds=12"]);
    assert_eq!(generated.judged()[0].missed, []);
    let offer = [
        // With the time of its making as the start, only a far end would be safe.
        r#"offer.setStart(Date.from(Instant.parse("2020-03-14T12:00:00Z")));"#,
        "offer.setExportable(true);\n\n        offer.setExportable(false);",
        "void withdrawClearsReminder()",
        "verify(stock).reserve(new char[] {'a'}, 0, 1);",
    ];
    says(&generated.source(0), &offer, &["MAX_VALUE"]);
}

#[test]
fn each_role_has_one_object_and_names_give_the_whole_cause() {
    let generated = generate(&classpath(&[]), &["shop.Shipping"], &["--rounds=12"]);
    assert_eq!(generated.judged()[0].missed, []);
    let source = generated.source(0);
    let chain = [
        "when(depot.newOrder()).thenReturn(order);",
        r#"when(parcel.getCity()).thenReturn("Lisbon");"#,
        r#"when(order.to("Lisbon")).thenReturn(order);"#,
        r#"when(order.by("carrier")).thenReturn(order);"#,
    ];
    let shipping = [
        &chain.join("\n        "),
        "void shipPlacesOrder()",
        "void startWrapsExceptionWhenOpenFailsAndAbortFails()",
        r#"doThrow(new IOException("other-message")).when(depot).abort();"#,
        "void carrierThrowsWhenCodeIsUnknown()",
        "new ByteArrayInputStream(",
    ];
    says(&source, &shipping, &["DataInputStream"]);
}

#[test]
fn an_object_that_is_made_its_own_delegate_is_no_finding() {
    let generated = generate(&fixtures("review"), &["shop.Relay"], &["--rounds=12"]);
    assert_eq!(generated.classes()[0]["findings"], serde_json::json!([]));
}

#[test]
fn the_set_up_takes_the_plain_overload() {
    let generated = generate(&fixtures("review"), &["shop.Receipt"], &["--rounds=12"]);
    let source = generated.source(0);
    assert!(source.contains(r#"form.put("buyer", "#), "{source}");
}

#[test]
fn a_lone_command_rules_out_the_other_and_names_say_what_is_meant() {
    let generated = generate(&classpath(&[]), &["shop.Receipt"], &["--rounds=12"]);
    assert_eq!(generated.judged()[0].missed, []);
    let receipt = [
        "void printBuildsSlip()",
        "verify(alarm).ring();\n        verifyNoInteractions(slip);",
        "verify(slip).footer(\"Paid\");\n        verifyNoInteractions(alarm);",
        "void refundThrowsBecauseTillCannotRefund()",
    ];
    says(&generated.source(0), &receipt, &[]);
}
