//! The report as one page, which is both HTML and XML. It has no script: the address says which
//! class is shown, and the style sheet hides the others.

mod class;
mod flows;
mod highlight;
mod listing;
mod overview;
mod races;
mod timeline;
mod tree;

use std::fmt::Display;

use indexmap::IndexSet;

use super::markup::{attribute, element, put};
use super::open::Why;
use super::sources::Sources;
use super::{ClassReport, Extent, Place, Report};

const STYLE: &str = include_str!("style.css");

/// Returns the page, and the source files that were not found or do not fit their classes.
pub fn write(report: &Report, sources: &mut Sources) -> (String, Vec<String>) {
    let (mut page, mut missing) = (String::new(), IndexSet::new());
    let out = &mut page;
    head(out, report);
    let is_alone = report.classes.len() == 1;
    *out += "<body>\n<header><a href=\"#top\">suitesmith report</a><span>";
    put!(out, "version {} · Java {}", report.suitesmith, report.java);
    put!(out, " · Z3 {} · seed {}", report.z3, report.seed);
    let layout = if is_alone { "alone" } else { "many" };
    put!(out, "</span></header>\n<main class=\"{}\">\n", layout);
    let views = report.classes.iter().enumerate();
    let views = Vec::from_iter(views.map(|(at, class)| View {
        id: format!("c{at}"),
        class,
    }));
    if !is_alone {
        overview::write(out, report, &views);
    }
    for view in &views {
        let source = view.class.details.as_ref().and_then(|details| {
            let last_line = details.lines.last().map_or(0, |it| it.line.into());
            let text = sources.read(&details.source_file);
            let text = text.filter(|it| it.lines().count() >= last_line);
            if text.is_none() && !sources.is_empty() {
                missing.insert(details.source_file.clone());
            }
            text
        });
        class::write(out, view, source.as_deref());
    }
    *out += "</main>\n</body>\n</html>\n";
    (page, Vec::from_iter(missing))
}

fn head(out: &mut String, report: &Report) {
    put!(
        out,
        r#"<!DOCTYPE html>
<html xmlns="http://www.w3.org/1999/xhtml" lang="en">
<head>
<meta charset="UTF-8"/>
<meta name="generator" content="suitesmith {}"/>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'"/>
<meta name="viewport" content="width=device-width, initial-scale=1"/>
"#,
        report.suitesmith
    );
    match report.classes.as_slice() {
        [only] => put!(out, "<title>{} · suitesmith report</title>\n", only.class),
        _ => *out += "<title>suitesmith report</title>\n",
    }
    *out += &format!("<style>\n{STYLE}</style>\n</head>\n");
}

/// A class's part of the page.
struct View<'a> {
    /// It is the start of every id in that part.
    id: String,
    class: &'a ClassReport,
}

impl View<'_> {
    /// Without the package.
    fn name(&self) -> &str {
        split_name(&self.class.class).1
    }
}

fn link(out: &mut String, id: impl Display, text: impl Display) {
    put!(out, "<a href=\"#{}\">{}</a>", id, text);
}

/// Opens a card with a table in it, up to its first row.
fn start_table(out: &mut String, class: Option<&str>, headings: &[&str]) {
    *out += "<div class=\"card\"><table";
    if let Some(class) = class {
        attribute(out, "class", class);
    }
    *out += "><thead><tr>";
    headings.iter().for_each(|it| element(out, "th", it));
    *out += "</tr></thead><tbody>\n";
}

fn axis_label<N: Display>(out: &mut String, (x, y): (N, N), anchor: &str, text: &str) {
    put!(out, "<text class=\"axis\" x=\"{}\" y=\"{}\"", x, y);
    put!(out, " text-anchor=\"{}\">{}</text>", anchor, text);
}

/// Rounded down, so that 100 means all.
fn percent(part: usize, whole: usize) -> u128 {
    (100 * part.min(whole) as u128)
        .checked_div(whole as u128)
        .unwrap_or(0)
}

fn bar(out: &mut String, part: usize, whole: usize) {
    *out += "<span class=\"bar\"><span style=\"width:";
    put!(out, "{}%\"></span></span>", percent(part, whole));
}

/// The package, and the rest of a class's name.
fn split_name(class: &str) -> (&str, &str) {
    class.rsplit_once('.').unwrap_or(("", class))
}

/// As in `Outer$Inner.run`, or `new Account`.
fn method_name(Place { class, method, .. }: &Place) -> String {
    match (split_name(class).1, &**method) {
        (class, "<init>") => format!("new {class}"),
        (class, "<clinit>") => format!("{class}, static initialiser"),
        (class, _) => format!("{class}.{method}"),
    }
}

fn reason_tag(out: &mut String, reason: Why) {
    let tone = match reason {
        Why::OutOfTime | Why::SolverGaveUp | Why::Limit => "partly",
        Why::Infeasible
        | Why::InfeasibleWithinBounds
        | Why::NoCaller
        | Why::Assertion
        | Why::NotSought => "quiet",
        _ => "missed",
    };
    put!(out, "<span class=\"tag {}\">{}</span>", tone, reason);
}

/// The figures of some classes together. A pair is a part and its whole.
struct Totals {
    branches: (usize, usize),
    lines: (usize, usize),
    methods: (usize, usize),
    mutants: (usize, usize),
    tests: usize,
    findings: usize,
}

impl Totals {
    fn of<'a>(classes: impl Iterator<Item = &'a ClassReport> + Clone) -> Self {
        let sum =
            |of: fn(&ClassReport) -> usize| classes.clone().map(of).fold(0, usize::saturating_add);
        let extents = classes.clone().filter_map(|it| it.extent);
        let span = |of: fn(Extent) -> usize| extents.clone().map(of).fold(0, usize::saturating_add);
        Self {
            branches: (sum(|it| it.branches_covered), sum(|it| it.branches)),
            lines: (span(|it| it.lines_covered), span(|it| it.lines)),
            methods: (span(|it| it.methods_covered), span(|it| it.methods_total)),
            mutants: (sum(|it| it.mutants_killed), sum(|it| it.mutants)),
            tests: sum(|it| it.tests),
            findings: sum(|it| it.findings.len()),
        }
    }
}

/// The headline figures of some classes.
fn tiles(out: &mut String, classes: &[ClassReport]) {
    let totals = Totals::of(classes.iter());
    *out += "<div class=\"tiles\">";
    for (what, (part, whole)) in [
        ("branches covered", totals.branches),
        ("lines covered", totals.lines),
        ("methods covered", totals.methods),
        ("mutants killed", totals.mutants),
    ] {
        if whole > 0 {
            put!(out, "<div><b>{}% ", percent(part, whole));
            put!(out, "<small>{}/{}</small></b>{}", part, whole, what);
            bar(out, part, whole);
            *out += "</div>";
        }
    }
    for (count, what) in [(totals.tests, "test"), (totals.findings, "likely bug")] {
        let ending = if count == 1 { "" } else { "s" };
        put!(out, "<div><b>{}</b>{}{}</div>", count, what, ending);
    }
    let seconds: f64 = classes.iter().map(|it| it.seconds).sum();
    put!(out, "<div><b>{} s</b>", format!("{:.1}", seconds.abs()));
    *out += "to search and check</div></div>\n";
}
