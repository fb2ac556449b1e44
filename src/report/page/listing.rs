//! A class's source, with what is covered on each line and by which tests.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::highlight::{self, Style};
use super::{View, link, reason_tag};
use crate::report::details::{Branch, Details, Line};
use crate::report::markup::put;
use crate::report::plural;

/// Every test reaches the lines of a constructor, and a list of them all would fill the page.
const MAX_TESTS: usize = 12;
/// A run of comments and blank lines is folded from this length on.
const FOLDED: usize = 7;

struct Listing<'a> {
    view: &'a View<'a>,
    details: &'a Details,
    lines: BTreeMap<usize, (&'a Line, Vec<&'a Branch>)>,
}

pub fn write(out: &mut String, view: &View, details: &Details, source: Option<&str>) {
    let branches = details.branches.iter().into_group_map_by(|it| it.line);
    let lines = details.lines.iter().map(|it| {
        let branches = branches.get(&Some(it.line)).cloned();
        (it.line.into(), (it, branches.unwrap_or_default()))
    });
    let listing = Listing {
        view,
        details,
        lines: lines.collect(),
    };
    if listing.lines.is_empty() {
        *out += "<p class=\"note\">The class has no line numbers. \
                 Compile it with <code>javac -g</code>.</p>\n";
        return;
    }
    let file = &details.source_file;
    put!(out, "<p class=\"note\"><code>{}</code> ", file);
    if source.is_none() {
        *out += "is not shown: give <code>--sources</code> the folder or jar that it is in. ";
    }
    *out += "<span class=\"tag covered\">reached</span> \
             <span class=\"tag partly\">has open branches</span> \
             <span class=\"tag missed\">not reached</span></p>\n<div class=\"card listing\">\n";
    match source {
        Some(source) => listing.source(out, source),
        None => listing.conditions(out),
    }
    *out += "</div>\n";
}

impl Listing<'_> {
    fn source(&self, out: &mut String, source: &str) {
        let is_prose = |(number, line): &(usize, highlight::Line)| {
            let is_blank =
                |(style, text): &(Style, &str)| *style == Style::Comment || text.trim().is_empty();
            line.iter().all(is_blank) && !self.lines.contains_key(number)
        };
        let lines: Vec<_> = (1..).zip(highlight::lines(source)).collect();
        for run in lines.chunk_by(|a, b| is_prose(a) && is_prose(b)) {
            if run.len() < FOLDED {
                (run.iter()).for_each(|(number, code)| self.line(out, *number, code));
                continue;
            }
            *out += "<details class=\"fold\"><summary>";
            put!(out, "{} lines of comment</summary><pre><code>", run.len());
            for (_, code) in run {
                highlight::line(out, code);
                out.push('\n');
            }
            *out += "</code></pre></details>\n";
        }
    }

    /// Stands in for the source.
    fn conditions(&self, out: &mut String) {
        for (&number, (_, branches)) in &self.lines {
            let decisions = branches.chunk_by(|a, b| a.decision == b.decision);
            let text = decisions.map(|ways| &ways[0].condition).join(", ");
            self.line(out, number, &vec![(Style::Comment, &text)]);
        }
    }

    fn line(&self, out: &mut String, number: usize, code: &highlight::Line) {
        let Some((line, branches)) = self.lines.get(&number) else {
            put!(out, "<div><span>{}</span><code>", number);
            highlight::line(out, code);
            *out += "</code></div>\n";
            return;
        };
        let open: Vec<usize> = branches.iter().filter_map(|it| it.open).collect();
        let tone = match (line.reached, open.is_empty()) {
            (true, true) => "covered",
            (true, false) => "partly",
            (false, _) => "missed",
        };
        let View { id, class } = self.view;
        put!(out, "<div class=\"{}\" id=\"{}-l{}\">", tone, id, number);
        put!(out, "<span>{}</span>", number);
        if !branches.is_empty() {
            let covered = branches.len() - open.len();
            *out += "<small title=\"branches covered\">";
            put!(out, "{}/{}</small>", covered, branches.len());
        }
        *out += "<code>";
        highlight::line(out, code);
        *out += "</code>";
        self.tests(out, &line.tests);
        // Where no test gets to the line, the branch that leads there says why.
        for at in open.into_iter().filter(|_| line.reached) {
            if let Some(branch) = class.open_branches.get(at) {
                put!(out, "<p><a href=\"#{}-o{}\">", id, at);
                put!(out, "open: {}</a> ", branch.condition);
                reason_tag(out, branch.explanation.reason);
                *out += "</p>";
            }
        }
        *out += "</div>\n";
    }

    fn tests(&self, out: &mut String, tests: &[usize]) {
        if tests.is_empty() {
            return;
        }
        let count = plural(tests.len(), "test");
        *out += "<details name=\"tests\">";
        put!(out, "<summary>{}</summary><div>", count);
        for &at in tests.iter().take(MAX_TESTS) {
            if let Some(test) = self.details.tests.get(at) {
                link(out, format!("{}-t{at}", self.view.id), &test.name);
            }
        }
        if tests.len() > MAX_TESTS {
            put!(out, "and {} more", tests.len() - MAX_TESTS);
        }
        *out += "</div></details>";
    }
}
