//! The report as one page, which is both HTML and XML. It has no script: the address says which
//! class is shown, and the style sheet hides the others.

mod class;
mod flows;
mod highlight;
mod listing;
mod overview;
mod timeline;
mod tree;

use std::fmt::{self, Display};

use super::markup::put;
use super::open::Why;
use super::sources::Sources;
use super::{ClassReport, Report};

const STYLE: &str = include_str!("style.css");

/// Returns the page, and the source files that were not found or do not fit their classes.
pub fn write(report: &Report, sources: &mut Sources) -> (String, Vec<String>) {
    let (mut page, mut missing) = (String::new(), Vec::new());
    let out = &mut page;
    head(out, report);
    let is_alone = report.classes.len() == 1;
    put!(
        out,
        "<body>\n<header><a href=\"#top\">suitesmith report</a><span>"
    );
    put!(
        out,
        "version {} · Java {} · Z3 {}",
        report.suitesmith,
        report.java,
        report.z3
    );
    put!(out, " · seed {}</span></header>\n", report.seed);
    put!(
        out,
        "<main class=\"{}\">\n",
        if is_alone { "alone" } else { "many" }
    );
    if !is_alone {
        overview::write(out, report);
    }
    for (number, class) in report.classes.iter().enumerate() {
        let source = class.details.as_ref().and_then(|details| {
            let last_line = details.lines.last().map_or(0, |it| it.line.into());
            let text = sources.read(&details.source_file);
            let text = text.filter(|it| it.lines().count() >= last_line);
            if text.is_none() && !sources.is_empty() && !missing.contains(&details.source_file) {
                missing.push(details.source_file.clone());
            }
            text
        });
        class::write(out, Anchor(number), class, source.as_deref());
    }
    put!(out, "</main>\n</body>\n</html>\n");
    (page, missing)
}

fn head(out: &mut String, report: &Report) {
    put!(
        out,
        "<!DOCTYPE html>\n<html xmlns=\"http://www.w3.org/1999/xhtml\" lang=\"en\">\n"
    );
    put!(out, "<head>\n<meta charset=\"UTF-8\"/>\n");
    put!(
        out,
        "<meta name=\"generator\" content=\"suitesmith {}\"/>\n",
        report.suitesmith
    );
    put!(out, "<meta http-equiv=\"Content-Security-Policy\"");
    put!(
        out,
        " content=\"default-src 'none'; style-src 'unsafe-inline'\"/>\n"
    );
    put!(
        out,
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"/>\n"
    );
    match report.classes.as_slice() {
        [only] => put!(out, "<title>{} · suitesmith report</title>\n", only.class),
        _ => put!(out, "<title>suitesmith report</title>\n"),
    }
    *out += &format!("<style>\n{STYLE}</style>\n</head>\n");
}

/// The id of a class's part of the page, and the start of every id in that.
#[derive(Clone, Copy)]
struct Anchor(usize);

impl Display for Anchor {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "c{}", self.0)
    }
}

/// Rounded down, so that 100 means all.
fn percent(part: usize, whole: usize) -> u128 {
    (100 * part.min(whole) as u128)
        .checked_div(whole as u128)
        .unwrap_or(0)
}

fn bar(out: &mut String, part: usize, whole: usize) {
    let share = percent(part, whole);
    put!(
        out,
        "<span class=\"bar\"><span style=\"width:{}%\"></span></span>",
        share
    );
}

/// The package, and the rest of a class's name.
fn split_name(class: &str) -> (&str, &str) {
    class.rsplit_once('.').unwrap_or(("", class))
}

/// As in `Outer$Inner.run`, or `new Account`.
fn method_name(class: &str, method: &str) -> String {
    match (split_name(class).1, method) {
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
    put!(
        out,
        "<span class=\"tag {}\">{}</span>",
        tone,
        reason.describe()
    );
}

/// The headline figures of some classes.
fn tiles(out: &mut String, classes: &[ClassReport]) {
    let sum = |of: fn(&ClassReport) -> usize| classes.iter().map(of).fold(0, usize::saturating_add);
    let shares = [
        (
            "branches covered",
            sum(|it| it.branches_covered),
            sum(|it| it.branches),
        ),
        (
            "lines covered",
            sum(|it| it.extent.unwrap_or_default().lines_covered),
            sum(|it| it.extent.unwrap_or_default().lines),
        ),
        (
            "methods covered",
            sum(|it| it.extent.unwrap_or_default().methods_covered),
            sum(|it| it.extent.unwrap_or_default().methods_total),
        ),
        (
            "mutants killed",
            sum(|it| it.mutants_killed),
            sum(|it| it.mutants),
        ),
    ];
    put!(out, "<div class=\"tiles\">");
    for (what, part, whole) in shares.into_iter().filter(|it| it.2 > 0) {
        put!(
            out,
            "<div><b>{}% <small>{}/{}</small></b>{}",
            percent(part, whole),
            part,
            whole,
            what
        );
        bar(out, part, whole);
        put!(out, "</div>");
    }
    let counts = [
        (sum(|it| it.tests), "test", "tests"),
        (sum(|it| it.findings.len()), "likely bug", "likely bugs"),
    ];
    for (count, one, many) in counts {
        put!(
            out,
            "<div><b>{}</b>{}</div>",
            count,
            if count == 1 { one } else { many }
        );
    }
    let seconds: f64 = classes.iter().map(|it| it.seconds).sum();
    put!(
        out,
        "<div><b>{} s</b>to search and check</div></div>\n",
        format!("{:.1}", seconds.abs())
    );
}
