//! The view of one class.

use super::{View, method_name, reason_tag, split_name, start_table, tiles};
use super::{flows, highlight, listing, races, timeline, tree};
use crate::report::details::Details;
use crate::report::markup::put;
use crate::report::{ClassReport, EndingCount, Status};

/// The id, title and body of each part of a view.
type Parts = Vec<(&'static str, &'static str, String)>;

fn part<'a>(parts: &'a mut Parts, id: &'static str, title: &'static str) -> &'a mut String {
    &mut parts.push_mut((id, title, String::new())).2
}

pub fn write(out: &mut String, view: &View, source: Option<&str>) {
    let View { id, class } = view;
    let (package, name) = split_name(&class.class);
    put!(out, "<section class=\"class\" id=\"{}\">\n", id);
    put!(out, "<h1><small>{}</small>{}</h1>\n", package, name);
    if let Some(reason) = &class.reason {
        *out += match class.status {
            Status::Skipped => "<p class=\"card padded\"><b>Skipped:</b>",
            _ => "<p class=\"card padded\"><b>No suite:</b>",
        };
        put!(out, " {}</p>\n", reason);
    }
    if class.races.is_some() {
        races::tiles(out, std::slice::from_ref(class));
    } else if class.status != Status::Skipped {
        tiles(out, std::slice::from_ref(class));
    }

    let parts = &mut Parts::new();
    findings(part(parts, "findings", "Likely bugs"), view);
    open_branches(part(parts, "open", "Open branches"), view);
    if let Some(details) = &class.details {
        listing::write(part(parts, "source", "Source"), view, details, source);
        tree::write(part(parts, "paths", "Paths"), view, details);
        flows::write(part(parts, "graphs", "Graphs"), &details.graphs, name);
    }
    search(part(parts, "search", "Search"), class);
    if let Some(details) = &class.details {
        tests(part(parts, "tests", "Tests"), view, details);
    }
    left_out(part(parts, "left-out", "Left out"), class);
    parts.retain(|(.., body)| !body.is_empty());

    *out += "<nav><a class=\"up\" href=\"#top\">All classes</a>";
    for (part, title, _) in &*parts {
        put!(out, "<a href=\"#{}-{}\">{}</a>", id, part, title);
    }
    put!(out, "<span>{}</span></nav>\n", name);
    for (part, title, body) in parts {
        put!(out, "<h2 id=\"{}-{}\">{}</h2>\n", id, part, title);
        *out += body;
    }
    *out += "</section>\n";
}

/// A link, if the listing has that line.
fn line_link(out: &mut String, View { id, class }: &View, line: Option<u16>) {
    let lines = class.details.as_ref().map_or(&[][..], |it| &it.lines);
    match line {
        Some(line) if lines.binary_search_by_key(&line, |it| it.line).is_ok() => {
            put!(out, "<a href=\"#{0}-l{1}\">line {1}</a>", id, line);
        }
        Some(line) => put!(out, "line {}", line),
        None => {}
    }
}

fn findings(out: &mut String, view: &View) {
    for (at, it) in view.class.findings.iter().enumerate() {
        *out += "<div class=\"card finding\"";
        put!(out, " id=\"{}-f{}\"><p>", view.id, at);
        put!(out, "<b>{}</b> ", method_name(&it.place));
        let is_listed = it.place.class.split('$').next() == view.class.class.split('$').next();
        match it.place.line {
            Some(line) if !is_listed => put!(out, "line {}", line),
            line => line_link(out, view, line),
        }
        put!(out, ": {}</p>", it.message);
        highlight::block(out, &it.sequence.join("\n"));
        it.race.iter().for_each(|it| races::interleaving(out, it));
        *out += "</div>\n";
    }
}

/// One table for each explanation, which many branches may share.
fn open_branches(out: &mut String, view: &View) {
    let mut all: Vec<_> = view.class.open_branches.iter().enumerate().collect();
    all.sort_by_key(|(_, it)| (it.explanation.reason, &it.explanation.detail, it.place.line));
    for alike in all.chunk_by(|(_, a), (_, b)| a.explanation.detail == b.explanation.detail) {
        let why = &alike[0].1.explanation;
        *out += "<div class=\"card\"><p>";
        reason_tag(out, why.reason);
        put!(out, " {}", why.detail);
        if let Some(help) = &why.help {
            put!(out, "<span class=\"help\">{}</span>", help);
        }
        *out += "</p><table class=\"open\"><tbody>\n";
        for (at, it) in alike {
            put!(out, "<tr id=\"{}-o{}\"><td>", view.id, at);
            line_link(out, view, it.place.line);
            put!(out, "</td><td>{}</td>", method_name(&it.place));
            put!(out, "<td><code>{}</code></td>", it.condition);
            *out += "<td class=\"note\">";
            if it.explanation.behind.is_some() {
                *out += "behind ";
                line_link(out, view, it.explanation.behind);
            }
            *out += "</td></tr>\n";
        }
        *out += "</tbody></table></div>\n";
    }
}

fn search(out: &mut String, class: &ClassReport) {
    if class.criteria.is_empty() {
        return races::search(out, class);
    }
    put!(out, "<p class=\"note\">Rounds: {}.", class.rounds);
    put!(out, " Paths: {}.</p>", class.paths);
    *out += "<div class=\"columns\">";
    if let Some(details) = &class.details {
        timeline::write(out, &details.timeline, class.branches);
    }
    *out += "<div>";
    let headings = ["Criterion", "Covered", "Infeasible", "Open"];
    start_table(out, Some("figures"), &headings);
    for it in &class.criteria {
        put!(out, "<tr><td>{}</td><td>{}</td>", it.criterion, it.covered);
        put!(out, "<td>{}</td><td>{}</td></tr>\n", it.infeasible, it.open);
    }
    *out += "</tbody></table></div>\n";
    if !class.endings.is_empty() {
        start_table(out, Some("figures"), &["What ended paths early", "Paths"]);
        for EndingCount { ending, paths } in &class.endings {
            put!(out, "<tr><td>{} ", ending.reason.describe());
            put!(out, "<code>{}</code></td>", ending.detail);
            put!(out, "<td>{}</td></tr>\n", paths);
        }
        *out += "</tbody></table></div>\n";
    }
    for it in &class.user_goals {
        put!(out, "<p class=\"card padded\"><code>{}</code>: ", it.goal);
        put!(out, "{}</p>\n", it.verdict());
    }
    *out += "</div></div>\n";
}

fn tests(out: &mut String, View { id, class }: &View, details: &Details) {
    if let Some(file) = &class.file {
        put!(out, "<p class=\"note\">In <code>{}</code></p>\n", file);
    }
    for (at, test) in details.tests.iter().enumerate() {
        put!(out, "<div class=\"card test\" id=\"{}-t{}\">", id, at);
        highlight::block(out, &test.source);
        *out += "</div>\n";
    }
}

fn left_out(out: &mut String, class: &ClassReport) {
    for it in &class.left_out {
        put!(out, "<div class=\"card\"><p><b>{}</b> ", it.test);
        put!(out, "{}: {}</p>", it.cause, it.message);
        highlight::block(out, &it.source.replace("\n    ", "\n"));
        *out += "</div>\n";
    }
}
