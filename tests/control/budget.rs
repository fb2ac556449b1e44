//! `--budget` ends every kind of search.

use crate::run::Run;

#[test]
fn an_exhaustive_search_stops_within_its_first_round_and_still_gives_a_suite_that_repeats() {
    for prune in ["symbolic", "none"] {
        let generate = |budget: &str| {
            let flags = format!("--exhaustive --max-calls 1 --prune {prune} {budget}");
            Run::start("generate", "Irr", &flags).generated()
        };

        let (report, suite) = generate("--budget 300ms");

        assert_eq!(report["complete"], false);
        assert!(suite.contains("Irr.irr("), "{suite}");
        let rounds = &report["rounds"];
        assert_eq!(
            generate(&format!("--rounds {rounds}")).1,
            suite.replace("budget=300ms", &format!("budget={rounds}"))
        );
    }
}

#[test]
fn the_search_and_the_proof_for_a_goal_stop_and_prove_nothing() {
    let flags = "--budget 1s --cover result==0.123456789 --cover result!=result";

    let (report, _) = Run::start("generate", "Irr", flags).generated();

    let [rare, not_a_number] = [0, 1].map(|at| &report["user_goals"][at]);
    assert!(not_a_number["test"].is_string(), "{not_a_number}");
    let reason = rare["reason"].as_str().unwrap_or_default();
    assert!(!reason.starts_with("it is infeasible"), "{rare}");
}

#[test]
fn paths_stop_and_say_so() {
    let flags = "--method irr --max-paths 1000000 --budget 300ms";

    let explanation = Run::start("paths", "Irr", flags).json();

    let cuts = explanation["summaries"][0]["cuts"].as_array().unwrap();
    assert!(cuts.iter().any(|it| it["bound"] == "budget"), "{cuts:?}");
}

#[test]
fn a_search_that_gains_nothing_ends_after_the_same_rounds_on_any_number_of_threads() {
    let rounds = |flags: &str| {
        let (report, _) = Run::start("generate", "Hashed", flags).generated();
        assert_eq!(report["open_branches"][0]["reason"], "out_of_time");
        report["rounds"].as_u64().unwrap()
    };

    let patient = rounds("--jobs 1");

    assert_eq!(rounds("--jobs 3"), patient);
    assert_eq!(rounds(&format!("--rounds {}", patient + 2)), patient + 2);
}

#[test]
fn a_search_waits_less_for_a_goal_that_is_blocked() {
    let [(blocked, reason), (unblocked, _)] = ["Shelled", "Hashed"].map(|class| {
        let (report, _) = Run::start("generate", class, "--criterion branch").generated();
        (
            report["rounds"].as_u64().unwrap(),
            report["open_branches"][0]["reason"].clone(),
        )
    });

    assert_eq!(reason, "outside_world");
    assert!(3 * blocked < 2 * unblocked, "{blocked} and {unblocked}");
}
