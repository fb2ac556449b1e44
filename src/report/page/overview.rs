//! The first view of a report on many classes.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::{
    Totals, View, bar, link, method_name, percent, races, reason_tag, split_name, start_table,
    tiles,
};
use crate::report::markup::{element, put};
use crate::report::open::by_reason;
use crate::report::{Report, Status};

/// A longer list of classes gets a short one of those with the most open branches.
const MANY_CLASSES: usize = 20;
const WORST: usize = 8;

pub fn write(out: &mut String, report: &Report, views: &[View]) {
    *out += "<section id=\"overview\">\n";
    put!(out, "<h1>{} classes</h1>\n", views.len());
    if races::has_made(report) {
        races::tiles(out, &report.classes);
        races::classes(out, views);
        findings(out, views);
        return *out += "</section>\n";
    }
    tiles(out, &report.classes);
    *out += "<div class=\"columns\">\n";
    reasons(out, report);
    if views.len() > MANY_CLASSES {
        worst(out, views);
    }
    *out += "</div>\n";
    table(out, views);
    findings(out, views);
    *out += "</section>\n";
}

fn reasons(out: &mut String, report: &Report) {
    let reasons = by_reason(report.classes.iter().flat_map(|it| &it.open_branches));
    if !reasons.is_empty() {
        *out += "<div><h2>Why branches are open</h2><ul class=\"counts\">";
        for (reason, branches) in reasons {
            put!(out, "<li><b>{}</b>", branches.len());
            reason_tag(out, reason);
            *out += "</li>";
        }
        *out += "</ul></div>\n";
    }
}

fn worst(out: &mut String, views: &[View]) {
    let open = |view: &View| view.class.open_branches.len();
    let mut worst = Vec::from_iter(views.iter().filter(|it| open(it) > 0));
    worst.sort_by_key(|it| Reverse(open(it)));
    if !worst.is_empty() {
        *out += "<div><h2>Most open branches</h2><ul class=\"counts\">";
        for view in worst.into_iter().take(WORST) {
            put!(out, "<li><b>{}</b>", open(view));
            link(out, &view.id, view.name());
            *out += "</li>";
        }
        *out += "</ul></div>\n";
    }
}

fn table(out: &mut String, views: &[View]) {
    let mut packages: BTreeMap<&str, Vec<&View>> = BTreeMap::new();
    for view in views {
        let (package, _) = split_name(&view.class.class);
        packages.entry(package).or_default().push(view);
    }
    *out += "<h2>Classes</h2>\n<div class=\"card\"><table class=\"classes\"><thead><tr>\
             <th>Class</th><th colspan=\"2\">Branches</th><th>Covered</th><th>Open</th><th>Lines</th>\
             <th>Methods</th><th>Tests</th><th>Mutants killed</th><th>Likely bugs</th></tr></thead>\n";
    for (package, views) in packages {
        let name = match package {
            "" => "(default package)",
            name => name,
        };
        put!(out, "<tbody><tr class=\"package\"><th>{}</th>", name);
        figures(out, &views);
        for view in views {
            *out += "<tr><td>";
            link(out, &view.id, view.name());
            *out += "</td>";
            let reason = view.class.reason.as_deref().unwrap_or_default();
            match view.class.status {
                Status::Written | Status::Searched => figures(out, &[view]),
                Status::Skipped => {
                    *out += "<td colspan=\"9\" class=\"note\">";
                    put!(out, "skipped: {}</td></tr>\n", reason);
                }
                Status::Failed => {
                    *out += "<td colspan=\"9\" class=\"note\"><span class=\"tag missed\">";
                    put!(out, "no suite</span> {}</td></tr>\n", reason);
                }
            }
        }
        *out += "</tbody>\n";
    }
    *out += "</table></div>\n";
}

/// The rest of a row.
fn figures(out: &mut String, views: &[&View]) {
    let totals = Totals::of(views.iter().map(|it| it.class));
    let (covered, branches) = totals.branches;
    let share = |(part, whole): (usize, usize)| (whole > 0).then(|| format!("{part}/{whole}"));
    let count = |count: usize| (count > 0).then(|| count.to_string());
    if branches == 0 {
        *out += "<td colspan=\"3\" class=\"note\">no branches</td>";
    } else {
        *out += "<td>";
        bar(out, covered, branches);
        put!(out, "</td><td>{}%</td>", percent(covered, branches));
        put!(out, "<td>{}/{}</td>", covered, branches);
    }
    for cell in [
        count(branches.saturating_sub(covered)),
        share(totals.lines),
        share(totals.methods),
        Some(totals.tests.to_string()),
        share(totals.mutants),
        count(totals.findings),
    ] {
        element(out, "td", cell.unwrap_or_default());
    }
    *out += "</tr>\n";
}

fn findings(out: &mut String, views: &[View]) {
    let mut all = Vec::new();
    for view in views {
        all.extend((view.class.findings.iter().enumerate()).map(|(at, it)| (it, view, at)));
    }
    if all.is_empty() {
        return;
    }
    all.sort_by_key(|(it, ..)| (&it.place.class, it.place.line));
    *out += "<h2>Likely bugs</h2>\n";
    start_table(out, None, &["Where", "What", "Found through"]);
    for (it, view, at) in all {
        let place = method_name(&it.place) + &it.place.line_suffix();
        put!(out, "<tr><td>{}</td><td>{}</td><td>", place, it.message);
        link(out, format!("{}-f{at}", view.id), view.name());
        *out += "</td></tr>\n";
    }
    *out += "</tbody></table></div>\n";
}
