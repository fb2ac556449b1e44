//! Calls of the library stay calls, in conditions that hold on a real JVM.

use fastrand::Rng;
use judge::{Jdk, PINNED_JDK};
use serde_json::Value;

use crate::oracle;
use crate::run::{fixtures, json, lines, list, paths, run, text};

const METHODS: usize = 12;
/// In these, `$` stands for a string, and `#` for a small number.
#[rustfmt::skip]
const STRINGS: [&str; 14] = [
    "s", "s", "s", "t", "$.trim()", "$.strip()", "$.toUpperCase(java.util.Locale.ROOT)", "$.substring(#)",
    "$.substring(#, n)", "$.replace('a', 'b')", "$.split(\",\")[#]", "($ + \"a\")", "($ + $)", "(n + $)",
];
#[rustfmt::skip]
const TESTS: [&str; 24] = [
    "$.isEmpty()", "$.isBlank()", "$.length() > #", "$.equals(\"a\")", "$.equals($)", "$.equalsIgnoreCase(\"k\")",
    "$.startsWith(\"a\")", "$.startsWith($)", "$.endsWith(\"a\")", "$.contains(\",\")", "$.contains($)",
    "$.indexOf(',') > #", "$.indexOf(\"a\", n) == #", "$.lastIndexOf(',') == #", "$.compareTo($) < 0",
    "$.charAt(#) == 'a'", "Character.isDigit($.charAt(n))", "Character.isLetter($.charAt(0))",
    "Character.isUpperCase($.charAt(0))", "$.matches(\"-?\\\\d+\")", "$.matches(\"a.|[^a]\")",
    "Integer.parseInt($) > #", "$.split(\",\").length == #", "Math.floorMod(n, 3) == #",
];

fn cuts(explanation: &Value) -> Vec<&str> {
    let summaries = list(&explanation["summaries"]).iter();
    let cuts = summaries.flat_map(|it| list(&it["cuts"]));
    cuts.map(|it| text(&it["bound"])).collect()
}

#[test]
fn each_way_through_the_method_is_one_path() {
    let all = json(&run("paths", &fixtures(), "Texts", &["--json"]));
    assert_eq!(cuts(&all), [""; 0]);
    oracle::check(&fixtures(), std::slice::from_ref(&all));

    assert_eq!(
        lines(&paths("Texts", "answer", &[])),
        [
            r#"s != null && !s.isEmpty() && !s.trim().equalsIgnoreCase("k") && s.charAt(0) != '-' -> s.indexOf('x')"#,
            "s != null && !s.isEmpty() && s.charAt(0) == '-' -> s.length()",
            "s != null && s.isEmpty() -> 0",
            r#"s != null && s.trim().equalsIgnoreCase("k") -> 5"#,
            "s == null -> NullPointerException",
        ]
    );
    let lines = lines(&all);
    for line in [
        r#"s != null && !s.isEmpty() -> s.substring(1).toLowerCase().startsWith("x")"#,
        r#"s != null && s.split(",").length == 3 -> s.split(",")[1].strip()"#,
        r#"s != null && s.matches("\\d{1,4}") -> Integer.parseInt(s)"#,
        r#"s != null && s.trim().equals("BB") -> 2"#,
        r#"s != null && (s + c).endsWith("x!") -> n + 1 + s"#,
        "Character.isLetter(c) -> Character.toUpperCase(c)",
        r#"s != null && ("x" + s + n).indexOf("x1") == 0 -> 1"#,
        "digits != null && digits.length == 5 && at >= 0 && at < 5 -> at == 1 ? 7 : digits[at]",
    ] {
        assert!(lines.iter().any(|it| it == line), "{line} in {lines:#?}");
    }
}

#[test]
fn changes_and_assumptions_keep_their_calls() {
    let assumed = ["--assume", "wanted != null && !wanted.trim().isEmpty()"];
    assert_eq!(
        lines(&paths("Profile", "rename", &assumed)),
        [r#"true -> name = wanted.trim().toLowerCase() + "-" + edits; void"#]
    );
    assert_eq!(
        lines(&paths("Profile", "words", &[]))[0],
        r#"line != null -> line.split(" +")"#
    );
}

#[test]
fn a_string_behind_two_aliases_equals_itself() {
    let summary = paths("Profile", "isNamesake", &[]);
    let line = "other == this && name != null -> true";
    assert!(lines(&summary).contains(&line.into()), "{summary}");
    assert_eq!(summary["complete"], true);
}

#[test]
fn a_group_needs_its_match_though_the_code_does_not_ask() {
    let summary = paths("Profile", "digit", &[]);
    let has_group = |it: &String| it.contains("replaceFirst");
    let groups = Vec::from_iter(lines(&summary).into_iter().filter(has_group));
    let is_guarded = |it: &String| it.contains("&& java.util.regex.Pattern");
    assert!(
        !groups.is_empty() && groups.iter().all(is_guarded),
        "{groups:#?}"
    );
}

#[test]
fn a_side_that_is_neither_reached_nor_refuted_cuts_the_list() {
    for (method, bound) in [
        ("isLong", "max_length"),
        ("shouts", "solver"),
        ("dotless", "surroundings"),
    ] {
        assert_eq!(cuts(&paths("Profile", method, &[])), [bound], "{method}");
    }
    let longer = paths("Profile", "isLong", &["--max-length", "21"]);
    assert!(cuts(&longer).is_empty() && list(&longer["paths"]).len() == 3);
}

fn filled(rng: &mut Rng, pattern: &str, depth: usize) -> String {
    let parts = pattern.chars().map(|it| match it {
        '#' => rng.u8(..3).to_string(),
        '$' if depth == 0 => "s".into(),
        '$' => {
            let pattern = rng.choice(STRINGS).unwrap();
            filled(rng, pattern, depth - 1)
        }
        _ => it.into(),
    });
    parts.collect()
}

#[test]
fn the_lists_of_random_methods_hold_on_a_real_jvm() {
    let mut rng = Rng::with_seed(7);
    let mut source = "package explain;\npublic interface Chains {\n".to_string();
    for at in 0..METHODS {
        let [a, b, c] = [1, 1, 2].map(|depth| {
            let test = rng.choice(TESTS).unwrap();
            filled(&mut rng, test, depth)
        });
        let result = filled(&mut rng, "$", 2);
        source += &format!(
            "static String m{at}(String s, String t, int n) {{
                if ({a}) return {b} ? \"both\" : {result};
                return {c} ? \"last\" : \"none\";
            }}\n"
        );
    }
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("Chains.java"), source + "}").unwrap();
    let classes = Jdk::pinned()
        .unwrap()
        .compile(folder.path(), PINNED_JDK, &[]);
    let classes = classes.unwrap();

    let all = json(&run("paths", &classes, "Chains", &["--json"]));

    // Many have a side that no input takes, for a reason that `paths` cannot see.
    let summaries = list(&all["summaries"]).iter();
    assert!(summaries.filter(|it| list(&it["cuts"]).is_empty()).count() >= METHODS / 3);
    oracle::check(&classes, &[all]);
}
