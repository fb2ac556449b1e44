//! Each open branch gets the right reason, and the help that is offered does help.

use serde_json::Value;

use crate::run::{SHARED, class, generate, items, succeed, text};

fn open(class: &Value) -> Vec<String> {
    let describe = |it: &Value| {
        let [method, condition, reason] =
            ["method", "condition", "reason"].map(|name| text(&it[name]));
        format!("{method}: {condition}: {reason}")
    };
    items(&class["open_branches"])
        .iter()
        .map(describe)
        .collect()
}

fn run(name: &str, flags: &[&str]) -> Value {
    let folder = tempfile::tempdir().unwrap();
    let classes = judge::fixtures("testdata/subjects/reports").unwrap();
    let mut command = generate(&classes, folder.path());
    let output = succeed(
        command
            .args(["--class", &format!("reports.{name}")])
            .args(flags),
    );
    class(&serde_json::from_slice(&output.stdout).unwrap(), name).clone()
}

#[test]
fn each_obstacle_is_named() {
    assert_eq!(
        open(class(&SHARED.printed, "Obstacles")),
        [
            "infeasible: n < 5: infeasible",
            "files: look: outside_world",
            "describe: length > 100: outside_world",
            "describe: length <= 100: outside_world",
            "clock: System.nanoTime() < 0: outside_world",
            "slow: i < 3000: limit",
            "slow: i >= 3000: limit",
            "slow: flag: limit",
            "slow: !flag: limit",
            "argument: pass != null: no_argument",
            "argument: pass.level() > 3: no_argument",
            "argument: pass.level() <= 3: no_argument",
            "dependency: Dependency.size() > n: missing_class",
            "dependency: Dependency.size() <= n: missing_class",
            "asserts: n == 7: assertion",
            "uncredited: n == 1: throws",
            "unused: n > 0: no_caller",
            "unused: n <= 0: no_caller",
            "handler: length > 0: outside_world",
            "handler: length <= 0: outside_world",
        ]
    );
}

#[test]
fn what_is_only_hard_is_not_called_infeasible() {
    assert_eq!(
        open(class(&SHARED.printed, "Hard")),
        ["factors: (long) a * (long) b == 998244359987710471L: solver_gave_up"]
    );
    // It takes two billion calls.
    assert_eq!(
        open(class(&SHARED.printed, "Counter")),
        ["level: count > 2000000000: out_of_time"]
    );
}

#[test]
fn the_clock_is_not_blamed_for_a_condition_that_it_reaches_only_sometimes() {
    assert_eq!(
        open(class(&SHARED.printed, "Stamp")),
        ["isOdd: (time | 1) == 2: out_of_time"]
    );
}

#[test]
fn the_terminal_has_a_line_for_each_reason() {
    for line in [
        "  4 open in lines 28, 31: a limit; raise --max-steps",
        "  2 open in line 42: a missing class; add what is missing to --classpath",
        "  1 open in line 8: proved infeasible",
    ] {
        assert!(
            SHARED.stderr.lines().any(|it| it == line),
            "{}",
            SHARED.stderr
        );
    }
}

#[test]
fn following_the_help_covers_the_branches() {
    let helped = run(
        "Obstacles",
        &["--rounds", "5", "--setup", "reports.Passes#pass"],
    );
    let has_help = |it: &String| {
        ["limit", "no_argument", "missing_class"]
            .iter()
            .any(|reason| it.ends_with(reason))
    };
    assert!(!open(&helped).iter().any(has_help), "{:?}", open(&helped));
    assert_eq!(helped["branches_covered"], 17);
}

#[test]
fn a_complete_exhaustive_search_names_its_bounds() {
    let counter = run("Counter", &["--exhaustive", "--max-calls", "2"]);
    assert_eq!(
        open(&counter),
        [
            "level: count > 3: infeasible_within_bounds",
            "level: count > 2000000000: infeasible_within_bounds",
            "level: count <= 2000000000: infeasible_within_bounds",
        ]
    );
    let inner = &counter["open_branches"][1];
    assert!(text(&inner["detail"]).contains("up to 2 calls"), "{inner}");
    assert_eq!((&inner["behind"], &inner["line"]), (&11.into(), &12.into()));

    let cut_short = run(
        "Counter",
        &["--exhaustive", "--max-calls", "9", "--rounds", "2"],
    );
    assert!(
        open(&cut_short).contains(&"level: count > 2000000000: limit".into()),
        "{cut_short}"
    );
}

#[test]
fn an_assumption_is_named_where_it_may_be_the_cause() {
    let account = run(
        "Account",
        &[
            "--rounds",
            "2",
            "--method",
            "deposit",
            "--assume",
            "amount > 0",
        ],
    );
    assert_eq!(open(&account), ["deposit: amount <= 0: out_of_time"]);
    assert!(
        text(&account["open_branches"][0]["detail"]).contains("--assume"),
        "{account}"
    );
}

#[test]
fn jacoco_misses_the_same_branches() {
    let account = class(&SHARED.printed, "Account");
    let classpath = std::slice::from_ref(&SHARED.classes);
    let file = SHARED.folder.with_file_name(text(&account["file"]));
    let suite = judge::Suite::new(file, "reports.Account", classpath);
    let judged = judge::run(&[suite]).unwrap().remove(0);
    assert!(judged.is_green(), "{judged:?}");
    let missed = judged.coverage[0].missed.iter();
    let missed: Vec<usize> = missed
        .flat_map(|it| vec![it.line; it.total - it.covered])
        .collect();
    let open: Vec<&Value> = items(&account["open_branches"])
        .iter()
        .map(|it| &it["line"])
        .collect();
    assert_eq!(open, missed);
    assert_eq!(missed, [25, 40]);
}

#[test]
fn what_no_run_can_have_is_named_instead_of_time() {
    let folder = tempfile::tempdir().unwrap();
    let classes = judge::fixtures("testdata/subjects/lacking").unwrap();
    let mut command = generate(&classes, folder.path());
    let output = succeed(command.args(["--class=lacking.Lacks", "--rounds=4"]));
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    let describe = |it: &Value| format!("{}: {}", text(&it["method"]), text(&it["reason"]));
    let open = items(&report["classes"][0]["open_branches"]);
    let mut reasons: Vec<String> = open.iter().map(describe).collect();
    reasons.dedup();
    assert_eq!(
        reasons,
        [
            "injected: unset_field",
            "configured: unset_field",
            "answer: no_argument",
            "stored: no_argument",
            "literal: no_argument",
        ]
    );
}
