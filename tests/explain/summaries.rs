//! What `paths` prints for each kind of input, result and bound.

use judge::Jdk;

use crate::oracle;
use crate::run::{fixtures, json, lines, list, paths, run, text};

#[test]
fn the_swaps_and_other_summaries_hold_on_a_real_jvm() {
    let (comparing, subtracting) = (
        paths("Swap", "byComparing", &[]),
        paths("Swap", "bySubtracting", &[]),
    );
    assert_eq!(lines(&comparing), ["x <= y -> x", "x > y -> y"]);
    assert_eq!(
        lines(&subtracting),
        [
            "x <= y -> x",
            "x > y && y - x <= 0 -> y",
            "x > y && y - x > 0 -> IllegalStateException"
        ]
    );
    assert!(comparing["complete"] == true && subtracting["complete"] == true);
    let without_overflow = paths(
        "Swap",
        "bySubtracting",
        &["--assume", "(long) y - x == y - x"],
    );
    assert_eq!(lines(&without_overflow), lines(&comparing));

    let others = ["command", "at", "total", "clamp"].map(|it| paths("Shapes", it, &[]));
    oracle::check(
        &fixtures(),
        &[&[comparing, subtracting][..], &others].concat(),
    );
}

#[test]
fn fields_are_inputs_and_their_changes_are_shown() {
    let output = run(
        "paths",
        &fixtures(),
        "Account",
        &["--method", "withdraw", "--assume", "amount > 0"],
    );
    let expected = "\
Account.withdraw(int amount)
  assuming amount > 0
  1. when state == State.OPEN && amount > overdraft + balance
     throws IllegalArgumentException
     example: amount = 1, overdraft = 0, balance = 0, state = State.OPEN
  2. when state != State.OPEN
     throws IllegalStateException
     example: amount = 1, state = State.FROZEN
  3. when state == State.OPEN && amount <= overdraft + balance
     sets balance = balance - amount
     sets withdrawals = withdrawals + 1
     returns balance - amount
     example: amount = 1, overdraft = 1, balance = 0, withdrawals = 0, state = State.OPEN
  3 paths, complete
";
    assert_eq!(String::from_utf8(output.stdout).unwrap(), expected);
}

#[test]
fn strings_arrays_and_objects_read_as_java() {
    let has = |method, line: &str| {
        let lines = lines(&paths("Shapes", method, &[]));
        assert!(lines.iter().any(|it| it.ends_with(line)), "{lines:#?}");
    };
    has(
        "command",
        r#"name != null && name.equals("stop") && loud -> -2"#,
    );
    has(
        "at",
        "items != null && index >= 0 && items.length > index -> items[index]",
    );
    has(
        "exchange",
        "-> items[i] = items[j]; items[j] = items[i]; void",
    );
    has("put", "-> items[index + 1] = item; void");
    has(
        "mirror",
        "-> Shapes.Point{x = axis.intValue() * 2 - point.x, y = point.y}",
    );
    has(
        "share",
        "people != 0 -> Shapes.calls = Shapes.calls + 1; amount / people",
    );
    has("isHex", "Character.isDigit(c) -> true");
    has("note", "true -> log = ?; 1");
}

#[test]
fn a_list_that_may_lack_paths_names_its_bound() {
    for (method, flags, bound, count) in [
        ("triangle", ["--max-paths", "5"], "max_paths", 5),
        ("total", ["--max-length", "3"], "max_length", 5),
        ("spin", ["--max-steps", "1000"], "max_steps", 2),
        ("digits", ["--max-paths", "5"], "imprecise", 1),
        ("note", ["--max-paths", "5"], "fixed_object", 1),
    ] {
        let summary = paths("Shapes", method, &flags);
        let bounds = list(&summary["summaries"][0]["cuts"])
            .iter()
            .map(|it| text(&it["bound"]));
        assert_eq!(Vec::from_iter(bounds), [bound], "{method}");
        assert_eq!(
            (&summary["complete"], list(&summary["paths"]).len()),
            (&false.into(), count)
        );
    }
    let exactly_enough = paths(
        "Shapes",
        "triangle",
        &["--assume", "n < 5", "--max-paths", "5"],
    );
    assert_eq!(exactly_enough["complete"], true);
}

#[test]
fn parameters_without_names_are_numbered() {
    let classes = tempfile::tempdir().unwrap();
    let mut javac = Jdk::pinned().unwrap().tool("javac");
    javac
        .args(["-J-XX:TieredStopAtLevel=1", "-g:none", "-d"])
        .arg(classes.path());
    let source = judge::workspace().join("testdata/subjects/explain/Swap.java");
    assert!(javac.arg(source).status().unwrap().success());

    let flags = ["--json", "--method", "byComparing", "--fix", "arg1=-4"];
    let summary = json(&run("paths", classes.path(), "Swap", &flags));

    assert_eq!(summary["version"], 1);
    assert_eq!(lines(&summary), ["arg0 <= -4 -> arg0", "arg0 > -4 -> -4"]);
}
