//! The parts of the page that only `races` has.

use itertools::Itertools;

use super::{View, link, start_table};
use crate::report::markup::{element, put};
use crate::report::races::RaceReport;
use crate::report::{ClassReport, Report};

/// Whether `races` has made a report.
pub fn has_made(report: &Report) -> bool {
    report.classes.iter().any(|it| it.races.is_some())
}

/// A column for each thread, and time from top to bottom.
pub fn interleaving(out: &mut String, race: &RaceReport) {
    let threads = race
        .interleaving
        .iter()
        .map(|it| &it.thread)
        .unique()
        .sorted_by_key(|it| (it.len(), *it))
        .collect_vec();
    *out += "<table class=\"threads\"><thead><tr>";
    threads.iter().for_each(|it| element(out, "th", it));
    *out += "</tr></thead><tbody>\n";
    for turn in race.interleaving.chunk_by(|a, b| a.thread == b.thread) {
        *out += "<tr>";
        for &thread in &threads {
            *out += "<td>";
            if turn[0].thread == *thread {
                *out += "<ol>";
                for row in turn {
                    let is_call = race.threads.iter().flatten().contains(&row.action);
                    put!(
                        out,
                        "<li><{0}>{1}</{0}>",
                        if is_call { "code" } else { "span" },
                        row.action
                    );
                    put!(out, "<small>{}</small></li>", row.source());
                }
                *out += "</ol>";
            }
            *out += "</td>";
        }
        *out += "</tr>\n";
    }
    let tone = if race.confirmed { "covered" } else { "partly" };
    put!(
        out,
        "</tbody></table><p><span class=\"tag {}\">{}</span></p>",
        tone,
        race.verdict()
    );
}

pub fn tiles(out: &mut String, classes: &[ClassReport]) {
    let sum =
        |count: fn(&ClassReport) -> u64| classes.iter().map(count).fold(0, u64::saturating_add);
    *out += "<div class=\"tiles\">";
    for (count, what) in [
        (sum(|it| it.findings.len() as u64), "likely bug"),
        (
            sum(|it| it.races.as_ref().map_or(0, |it| it.scenarios)),
            "scenario",
        ),
        (
            sum(|it| it.races.as_ref().map_or(0, |it| it.schedules)),
            "schedule",
        ),
    ] {
        put!(
            out,
            "<div><b>{}</b>{}{}</div>",
            count,
            what,
            if count == 1 { "" } else { "s" }
        );
    }
    let seconds: f64 = classes.iter().map(|it| it.seconds).sum();
    put!(
        out,
        "<div><b>{} s</b>to search and confirm</div></div>\n",
        format!("{:.1}", seconds.abs())
    );
}

pub fn search(out: &mut String, class: &ClassReport) {
    let Some(search) = &class.races else { return };
    put!(
        out,
        "<p class=\"card padded\">Searched because {}: {}.</p>\n",
        search.intent,
        search.summary()
    );
    if !search.untried.is_empty() {
        put!(
            out,
            "<p class=\"card padded\">No set-up was found for {}.</p>\n",
            search.untried.join(", ")
        );
    }
    for it in &class.endings {
        put!(
            out,
            "<p class=\"card padded\">Scenarios that ended early: {}. ",
            it.paths
        );
        put!(
            out,
            "{} <code>{}</code></p>\n",
            it.ending.reason.describe(),
            it.ending.detail
        );
    }
}

pub fn classes(out: &mut String, views: &[View]) {
    *out += "<h2>Classes</h2>\n";
    start_table(out, None, &["Class", "Likely bugs", "Search"]);
    for view in views {
        *out += "<tr><td>";
        link(out, &view.id, &view.class.class);
        let search = view
            .class
            .races
            .as_ref()
            .map(|it| it.summary())
            .or(view.class.reason.clone());
        put!(
            out,
            "</td><td>{}</td><td>{}</td></tr>\n",
            view.class.findings.len(),
            search.unwrap_or_default()
        );
    }
    *out += "</tbody></table></div>\n";
}
