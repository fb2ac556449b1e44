//! Which bugs are found, and that nothing else is.

use itertools::Itertools;
use serde_json::Value;

use crate::bugs::{planted, published};
use crate::run::{command, fixtures, json, list, races};

fn messages(class: &Value) -> Vec<&str> {
    list(&class["findings"])
        .iter()
        .map(|it| it["message"].as_str().unwrap())
        .collect()
}

#[test]
fn each_planted_bug_is_found_with_no_call_to_spare() {
    let classes = races(&[&fixtures("planted")], "--package app --rounds 4");
    assert_eq!(classes.len(), planted().len());
    for bug in planted() {
        let class = classes.iter().find(|it| it["class"] == bug.class).unwrap();
        let findings = list(&class["findings"]);
        assert!(
            findings.iter().all(|it| it["confirmed"] == true),
            "{class:#}"
        );
        let finding = findings
            .iter()
            .find(|it| bug.is(it))
            .unwrap_or_else(|| panic!("{class:#}"));
        let calls = list(&finding["threads"]).iter().flat_map(list).count();
        assert_eq!(calls, bug.methods.len(), "{finding:#}");
    }
}

#[test]
fn their_correct_twins_are_clean() {
    let flags = planted()
        .iter()
        .map(|it| format!("--class {}", it.class))
        .join(" ");
    let classes = races(&[&fixtures("correct")], &format!("{flags} --rounds 5"));
    assert_eq!(classes.len(), planted().len());
    for class in &classes {
        assert_eq!(messages(class), [""; 0], "{}", class["class"]);
        assert!(class["races"]["schedules"].as_u64() > Some(0), "{class:#}");
    }
}

#[test]
fn published_bugs_are_found_with_no_hint() {
    for bug in published() {
        let classes = races(&[&bug.entry], &format!("--class {} --rounds 4", bug.class));
        assert!(
            list(&classes[0]["findings"]).iter().any(|it| bug.is(it)),
            "{:#}",
            classes[0]
        );
    }
}

#[test]
fn a_pool_whose_factories_adapt_each_other_is_searched() {
    let jar = judge::jar("commons-pool:commons-pool:1.5.4").unwrap();
    let classes = races(&[&jar], "--class GenericObjectPool --rounds 12");
    assert_eq!(classes[0]["status"], "searched");
    assert!(
        messages(&classes[0])
            .iter()
            .any(|it| it.contains("borrowObject"))
    );
}

#[test]
fn lincheck_agrees_on_a_bug_and_its_twin() {
    let mut bug = planted().swap_remove(0);
    for (folder, verdict) in [("planted", "found"), ("correct", "clean")] {
        bug.entry = fixtures(folder);
        let output = bug.lincheck().output().unwrap();
        assert_eq!(
            String::from_utf8_lossy(&output.stdout).lines().last(),
            Some(verdict)
        );
    }
}

#[test]
fn the_concurrent_classes_of_the_jdk_keep_their_promises() {
    let names = "ConcurrentLinkedQueue ArrayBlockingQueue atomic.AtomicLong ConcurrentHashMap";
    let flags = names
        .split(' ')
        .map(|it| format!("--class java.util.concurrent.{it}"))
        .join(" ");
    for class in races(&[], &format!("{flags} --rounds 5")) {
        assert!(
            class["races"]["scenarios"].as_u64() > Some(100),
            "{class:#}"
        );
        for finding in list(&class["findings"]) {
            // Its bulk removals make room without a signal to those that wait for it.
            let is_real = finding["kind"] == "lost_wake_up" && finding["confirmed"] == true;
            assert!(
                is_real && class["class"] == "java.util.concurrent.ArrayBlockingQueue",
                "{finding:#}"
            );
        }
    }
}

#[test]
fn a_bulk_operation_may_be_seen_half_done() {
    let methods = "addAll add put take remove element"
        .split(' ')
        .map(|it| format!("--method {it}"))
        .join(" ");
    let classes = races(
        &[],
        &format!("--class java.util.concurrent.ArrayBlockingQueue {methods} --rounds 10"),
    );
    assert_eq!(messages(&classes[0]), [""; 0]);
}

#[test]
fn a_search_of_a_queue_may_miss_an_element_that_moves() {
    let flags = "--method contains --method offer --method remove --rounds 8";
    let classes = races(
        &[],
        &format!("--class java.util.concurrent.ConcurrentLinkedQueue {flags}"),
    );
    assert_eq!(messages(&classes[0]), [""; 0]);
}

#[test]
fn the_same_rounds_give_the_same_findings_on_any_number_of_cores() {
    let run = |jobs| {
        let flags = format!("--class UndoStack --class OrderRouter --rounds 3 --jobs {jobs}");
        let mut classes = races(&[&fixtures("planted")], &flags);
        for class in &mut classes {
            assert_eq!(messages(class).len(), 1);
            (class["seconds"], class["races"]["found_after"]) = Default::default();
        }
        classes
    };
    assert_eq!(run(1), run(3));
}

#[test]
fn a_search_says_whether_it_was_complete() {
    let is_complete = |rounds| {
        let classes = races(
            &[&fixtures("correct")],
            &format!("--class PoolLimits --rounds {rounds}"),
        );
        classes[0]["races"]["complete"] == true
    };
    assert!(!is_complete(1) && is_complete(50));
}

#[test]
fn each_kind_of_class_gets_the_right_verdict() {
    let names = "CachedHash Janitor Dates Label Mailbox Pooled Roster Splitter Turnstile Window";
    let flags = names.split(' ').map(|it| format!("--class {it}")).join(" ");
    let classes = races(&[&fixtures("kinds")], &format!("{flags} --rounds 4"));
    let kinds = classes.iter().map(|class| {
        let kinds = list(&class["findings"])
            .iter()
            .map(|it| format!("{} {}", it["kind"], it["confirmed"]));
        format!("{}: {}", class["class"], kinds.format(", ")).replace('"', "")
    });
    assert_eq!(
        kinds.collect_vec(),
        [
            "kinds.CachedHash: ",
            "kinds.Janitor: concurrent_exception false",
            "kinds.Dates: concurrent_exception true",
            "kinds.Label: non_atomic_result true",
            "kinds.Mailbox: ",
            "kinds.Pooled: non_atomic_result true",
            "kinds.Roster: ",
            "kinds.Splitter: non_atomic_result true",
            "kinds.Turnstile: ",
            "kinds.Window: non_atomic_result true",
        ]
    );
    let why = classes[1]["findings"][0]["confirmation"].as_str().unwrap();
    assert!(
        why.contains("was not run") && why.contains("File.delete"),
        "{why}"
    );
}

#[test]
fn virtual_threads_take_part_too() {
    let jdk = judge::Jdk::find(25).unwrap();
    let classes = jdk.compile("testdata/races/virtual", 25, &[]).unwrap();
    let report = json(
        command("races", &[&classes], "--class Fanout --rounds 2").env("JAVA_HOME", jdk.home()),
    );
    let [finding] = list(&report["classes"][0]["findings"]) else {
        panic!("{report:#}")
    };
    assert_eq!(finding["confirmed"], true, "{finding:#}");
}
