//! `sequences`, `graph` and `generate --exhaustive`, as a user runs them.

use std::fs;
use std::process::Output;

use serde_json::{Value, json};

fn run(line: &str) -> (Output, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let output = std::process::Command::new(env!("CARGO_BIN_EXE_suitesmith"))
        .args(line.split(' '))
        .arg("--classpath")
        .arg(judge::fixtures("testdata/subjects").unwrap())
        .arg("--java-home")
        .arg(judge::Jdk::pinned().unwrap().home())
        .current_dir(&folder)
        .output()
        .unwrap();
    (output, folder)
}

fn succeed(line: &str) -> (String, tempfile::TempDir) {
    let (output, folder) = run(line);
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    (String::from_utf8(output.stdout).unwrap(), folder)
}

/// The entry of the one class in the JSON, and its suite if it has one.
fn class(line: &str) -> (Value, Option<String>) {
    let (text, folder) = succeed(&format!("{line} --json"));
    let mut all: Value = serde_json::from_str(&text).unwrap();
    assert_eq!(all["version"], 1);
    let class = all["classes"][0].take();
    let file = class["file"].as_str().map(|it| folder.path().join(it));
    (class, file.map(|it| fs::read_to_string(it).unwrap()))
}

fn snapshot(name: &str, line: &str) {
    insta::with_settings!({snapshot_path => "../snapshots", description => line, omit_expression => true}, {
        insta::assert_snapshot!(name, succeed(line).0);
    });
}

#[test]
fn graphs_and_candidates_are_printed() {
    snapshot("graph_dot", "graph --class thesis.Boiler");
    snapshot(
        "graph_json",
        "graph --class containers.IntStack --format json",
    );
    snapshot(
        "sequences",
        "sequences --class thesis.Boiler --method isOverheated",
    );
}

fn candidates(line: &str) -> Vec<Vec<String>> {
    let sequences = class(&format!("sequences {line}")).0["methods"][0]["sequences"].take();
    serde_json::from_value(sequences).unwrap()
}

#[test]
fn one_of_six_orders_is_a_candidate() {
    let orders = |flags: &str| {
        let all = candidates(&format!(
            "--class thesis.Vault --method opens --max-calls 4{flags}"
        ));
        let has_all = |calls: &&Vec<String>| {
            let setters = ["setCard", "setCode", "setKey"];
            setters
                .iter()
                .all(|name| calls.iter().any(|it| it.contains(name)))
        };
        all.iter().filter(has_all).count()
    };
    assert_eq!([orders(""), orders(" --without partial-order")], [1, 6]);
}

#[test]
fn an_unused_second_constructor_is_dropped() {
    let line = "--class thesis.Ticket --method wins --max-calls 2";
    assert_eq!(candidates(line), [["new Ticket(int)", "Ticket.wins()"]]);
    assert_eq!(candidates(&format!("{line} --without data-flow")).len(), 2);
}

const TREE: &str = "generate --class containers.BinSearchTree --method insert --method remove";

#[test]
fn an_exhaustive_search_is_the_same_on_any_number_of_threads() {
    for (mode, states, paths) in [
        ("--max-calls 6", 197, 1274),
        ("--max-calls 5 --prune concrete --values -4,0,9", 15, 90),
        ("--max-calls 3 --prune none", 31, 30),
    ] {
        let [one, two] = [1, 2].map(|jobs| {
            let (class, suite) = class(&format!("{TREE} --exhaustive {mode} --jobs {jobs}"));
            let counts = ["states", "paths", "complete"].map(|it| class[it].clone());
            (json!(counts), suite.unwrap())
        });
        assert_eq!(one, two);
        assert_eq!(one.0, json!([states, paths, true]), "{mode}");
    }
}

#[test]
fn a_search_that_is_stopped_is_not_complete() {
    let (class, _) = class(&format!("{TREE} --exhaustive --max-calls 30 --rounds 5"));
    assert_eq!(
        (&class["complete"], &class["rounds"]),
        (&json!(false), &json!(5))
    );
}

#[test]
fn the_sequence_search_alone_finds_two_setters_and_a_solved_argument() {
    let open = |flags: &str| {
        let (class, _) = class(&format!(
            "generate --class thesis.Boiler --rounds 6 {flags}"
        ));
        assert_eq!(class.get("states"), None);
        class["branches"].as_u64().unwrap() - class["branches_covered"].as_u64().unwrap()
    };
    assert_eq!(
        [open("--without depth"), open("--without depth,solver")],
        [0, 1]
    );
}

#[test]
fn bad_arguments_are_named() {
    for (flags, cause) in [
        ("--exhaustive", "--max-calls"),
        ("--max-calls 3", "--exhaustive"),
        ("--prune none", "--exhaustive"),
        ("--exhaustive --max-calls 64", "from 0 to 63"),
        (
            "--exhaustive --max-calls 2 --values 1,2",
            "--prune concrete",
        ),
        (
            "--exhaustive --max-calls 2 --prune concrete --values 0",
            "a count from 1",
        ),
        (
            "--exhaustive --max-calls 2 --prune concrete --values 1,x",
            "whole numbers",
        ),
    ] {
        let (output, _) = run(&format!("{TREE} {flags}"));
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(2), "{flags}");
        assert!(message.contains(cause), "{flags}: {message}");
    }
}
