//! What schedules add to `paths`.

use crate::run::{command, fixtures, json, list};

fn paths(method: &str) -> Vec<String> {
    let flags = format!("--class Tally --method {method}");
    let summary = json(&mut command("paths", &[&fixtures("paths")], &flags));
    let line = |path: &serde_json::Value| {
        let end = ["returns", "throws", "stopped"]
            .into_iter()
            .find_map(|it| path[it].as_str());
        let mark = if path["depends_on_schedule"] == true {
            " in some"
        } else {
            ""
        };
        format!(
            "{} -> {}{mark}",
            path["condition"].as_str().unwrap(),
            end.unwrap()
        )
    };
    let mut lines = Vec::from_iter(list(&summary["paths"]).iter().map(line));
    lines.sort();
    lines
}

#[test]
fn each_lost_update_is_a_path_with_its_own_conditions() {
    assert_eq!(
        paths("racy"),
        [
            "step != 6 && step != 7 -> step in some",
            "step != 6 -> 1 in some",
            "step != 6 -> step + 1 in some",
            "step == 6 -> 1 in some",
            "step == 6 -> IllegalStateException in some",
            "step == 6 -> step in some",
            "step == 7 -> IllegalStateException in some",
        ]
    );
}

#[test]
fn schedules_that_agree_are_one_path() {
    assert_eq!(paths("atomic"), ["true -> step + step"]);
}

#[test]
fn a_deadlock_is_a_path() {
    assert_eq!(
        paths("crossed"),
        [
            "true -> 1 in some",
            "true -> threads or waiting (an endless wait in Tally.both) in some"
        ]
    );
}
