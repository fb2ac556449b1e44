//! A race as a finding of the report.

use engine::findings::Fault;
use engine::harness::Subject;
use engine::races::{Action, Actor, Finding, Seen};
use itertools::Itertools;

use crate::junit::races::Script;
use crate::report::races::{RaceReport, Row};
use crate::report::{FindingReport, Place, plural};

/// As `RaceCheck.java` has it too.
pub const STUCK: &str = "never returns";
/// A longer result is cut in a sentence, and whole in `outcome`.
const LONGEST: usize = 80;
/// Of what results have in common, so much is kept at each end.
const CONTEXT: usize = 24;
const MAX_ALTERNATIVES: usize = 3;

fn in_words(seen: &Seen, script: &Script) -> String {
    match seen {
        Seen::NotBegun => "never begins".into(),
        Seen::Stuck => STUCK.into(),
        Seen::Returned(value) => format!("returns {}", script.with_names(value))
            .trim_end()
            .into(),
        Seen::Threw(exception) => format!("throws {exception}"),
    }
}

fn cut(text: &str) -> String {
    let flat = text.split_whitespace().join(" ");
    match flat.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{}...", &flat[..end]),
        None => flat,
    }
}

pub fn report(subject: &Subject, finding: &Finding, script: &Script) -> FindingReport {
    let (program, (mut sequence, calls)) = (subject.program, script.lines(subject));
    let words = |all: &[Seen]| all.iter().map(|it| in_words(it, script)).collect_vec();
    let (mut outcome, sequential) = (
        words(&finding.seen),
        finding.sequential.iter().map(|it| words(it)).collect_vec(),
    );
    for &call in &finding.timed_waits {
        outcome[call] = "waits until its time-out".into();
    }
    let mut left = calls.iter().cloned();
    let threads = finding
        .scenario
        .threads
        .iter()
        .map(|it| left.by_ref().take(it.len()).collect_vec())
        .collect_vec();
    let after = left.collect_vec();
    let titles = (1..=threads.len())
        .map(|it| format!("thread {it}"))
        .chain(["afterwards".into()]);
    for (title, calls) in titles
        .zip(threads.iter().chain([&after]))
        .filter(|it| !it.1.is_empty())
    {
        sequence.push(format!("// {title}"));
        sequence.extend(calls.iter().map(|it| format!("{it};")));
    }
    let row = |it: &engine::races::Row| Row {
        thread: match it.actor {
            Actor::Lane(lane) => format!("thread {}", lane + 1),
            Actor::Own(number) => format!("its own thread {number}"),
        },
        place: it.frame.map(|it| Place::of(program, it.0, it.1)),
        action: match &it.action {
            Action::Begins(call) => calls[*call].clone(),
            Action::Ends(call) => cut(&outcome[*call]),
            Action::Does(what) => script.with_names(what),
            Action::Skips(count) => format!("... {}", plural(count, "more step")),
        },
    };
    FindingReport {
        kind: finding.fault,
        message: format!(
            "{}: {}",
            finding.fault.describe(),
            symptom(finding, &calls, &outcome, &sequential)
        ),
        place: Place::of(program, finding.place.0, finding.place.1),
        sequence,
        race: Some(RaceReport {
            interleaving: finding.rows.iter().map(row).collect(),
            threads,
            outcome,
            sequential,
            confirmed: false,
            confirmation: String::new(),
            test: None,
        }),
    }
}

/// Leaves out what long texts start with alike, so that their difference is not cut off.
fn cut_alike(texts: &[&String]) -> Vec<String> {
    let shared = |other: &&String| {
        texts[0]
            .chars()
            .zip(other.chars())
            .take_while(|it| it.0 == it.1)
            .count()
    };
    let alike = texts[1..].iter().map(shared).min().unwrap_or(0);
    let shorten = |text: &&String| match alike > LONGEST - CONTEXT {
        true => {
            let [start, rest] = [
                text.chars().take(CONTEXT).collect(),
                text.chars().skip(alike - CONTEXT).collect::<String>(),
            ];
            cut(&format!("{start}...{rest}"))
        }
        false => cut(text),
    };
    texts.iter().map(shorten).collect()
}

fn symptom(
    finding: &Finding,
    calls: &[String],
    outcome: &[String],
    sequential: &[Vec<String>],
) -> String {
    let told = |at: usize| format!("{} {}", cut(&calls[at]), cut(&outcome[at]));
    let (call, all) = (finding.call, 0..calls.len());
    let others = sequential.iter().map(|it| &it[call]).unique().collect_vec();
    match finding.fault {
        fault if fault.is_hang() => all
            .filter(|&it| finding.seen[it] == Seen::Stuck)
            .map(told)
            .join(", and "),
        Fault::ConcurrentException => told(call),
        _ if !others.contains(&&outcome[call]) && others.len() <= MAX_ALTERNATIVES => {
            let texts = cut_alike(&[&[&outcome[call]], &others[..]].concat());
            let (own, others) = (&texts[0], texts[1..].join(" or "));
            format!("{} {own}, where in sequence it {others}", cut(&calls[call]))
        }
        _ => {
            let varies = |at: usize| sequential.iter().any(|it| it[at] != outcome[at]);
            let shown = all
                .filter(|&it| !finding.is_unjudged[it] && varies(it))
                .collect_vec();
            let as_noun = |text: &str| match text.split_once(' ') {
                Some(("returns" | "throws", what)) => cut(what),
                Some(_) => "no end".into(),
                None => "no exception".into(),
            };
            let gives = |all: &Vec<String>| shown.iter().map(|&at| as_noun(&all[at])).join(" and ");
            let others = sequential.iter().map(gives).unique().collect_vec();
            let own = shown.iter().map(|&it| told(it)).join(", and ");
            match others.len() <= MAX_ALTERNATIVES {
                true => format!(
                    "{own}, where in sequence they give {}",
                    others.join(", or ")
                ),
                false => own,
            }
        }
    }
}
