//! Times `races` and Lincheck's model checker on the same bugs. Fails if we miss one that it finds,
//! or take more than a tenth of its time.
//!
//! Each clock starts with a new process.

#[path = "../tests/support/races.rs"]
mod bugs;

use std::io::{BufRead, BufReader};
use std::process::{Command, ExitCode, Stdio};
use std::time::Instant;

use bugs::Bug;
use serde_json::Value;

const RUNS: usize = 5;
const BAR: f64 = 10.0;
const MOST_ROUNDS: u32 = 20;

fn races(bug: &Bug) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_suitesmith"));
    command.env("JAVA_HOME", judge::Jdk::pinned().unwrap().home());
    command
        .args(["races", "--json", "--class", &bug.class, "--classpath"])
        .arg(&bug.entry);
    command
}

fn findings(stdout: &[u8]) -> Vec<Value> {
    let report: Value = serde_json::from_slice(stdout).unwrap();
    report["classes"][0]["findings"].as_array().unwrap().clone()
}

/// Until a run with the default flags says that it has found something. It has to end with the bug.
fn until_found(bug: &Bug) -> Option<f64> {
    let mut command = races(bug);
    let start = Instant::now();
    let mut child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut notes = BufReader::new(child.stderr.take().unwrap()).lines();
    let is_found = notes.any(|it| it.unwrap().contains("has a likely bug"));
    let seconds = start.elapsed().as_secs_f64();
    let findings = findings(&child.wait_with_output().unwrap().stdout);
    (is_found && findings.iter().any(|it| bug.is(it))).then_some(seconds)
}

/// A whole run with the fewest rounds that give a finding, which it shrinks and confirms.
fn until_confirmed(bug: &Bug) -> Option<f64> {
    (1..=MOST_ROUNDS).find_map(|rounds| {
        let mut command = races(bug);
        let start = Instant::now();
        let output = command.arg(format!("--rounds={rounds}")).output().unwrap();
        let seconds = start.elapsed().as_secs_f64();
        (findings(&output.stdout)
            .iter()
            .any(|it| it["confirmed"] == true))
        .then_some(seconds)
    })
}

fn until_lincheck_reports(bug: &Bug) -> Option<f64> {
    let mut command = bug.lincheck();
    let start = Instant::now();
    let output = command.output().unwrap();
    let seconds = start.elapsed().as_secs_f64();
    match String::from_utf8_lossy(&output.stdout).lines().last() {
        Some("found") => Some(seconds),
        Some("clean") => None,
        _ => panic!("Lincheck cannot check {}: {output:?}", bug.class),
    }
}

/// The median. `None` if a run misses the bug.
fn time(bug: &Bug, run: fn(&Bug) -> Option<f64>) -> Option<f64> {
    let mut times: Vec<f64> = (0..RUNS).map(|_| run(bug)).collect::<Option<_>>()?;
    times.sort_by(f64::total_cmp);
    Some(times[RUNS / 2])
}

fn main() -> ExitCode {
    println!("| Class | Lincheck | Found | Confirmed |\n|---|--:|--:|--:|");
    let (mut both, mut misses) = (Vec::new(), 0);
    for bug in bugs::planted().into_iter().chain(bugs::published()) {
        let times = [until_lincheck_reports, until_found, until_confirmed].map(|it| time(&bug, it));
        let cells = times.map(|it| it.map_or("missed".into(), |it| format!("{it:.3} s")));
        println!("| {} | {} |", bug.simple_name(), cells.join(" | "));
        match times {
            [Some(theirs), Some(found), Some(confirmed)] => both.push([theirs, found, confirmed]),
            [Some(_), ..] => misses += 1,
            _ => {}
        }
    }
    let [theirs, found, confirmed] = [0, 1, 2]
        .map(|at| (both.iter().map(|it| it[at].ln()).sum::<f64>() / both.len() as f64).exp());
    println!(
        "| Geometric mean of {} | {theirs:.3} s | {found:.3} s | {confirmed:.3} s |",
        both.len()
    );
    println!(
        "\nWe find them {:.1} times as fast (bar: {BAR}), and miss {misses}.",
        theirs / found
    );
    match misses == 0 && theirs / found >= BAR {
        true => ExitCode::SUCCESS,
        false => ExitCode::FAILURE,
    }
}
