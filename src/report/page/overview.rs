//! The first view of a report on many classes.

use std::collections::BTreeMap;

use super::{
    Anchor, Totals, bar, link, method_name, percent, reason_tag, split_name, start_table, tiles,
};
use crate::report::markup::{element, put};
use crate::report::{ClassReport, Report, Status};

/// A longer list of classes gets a short one of those with the most open branches.
const MANY_CLASSES: usize = 20;
const WORST: usize = 8;

type Numbered<'a> = (Anchor, &'a ClassReport);

pub fn write(out: &mut String, report: &Report) {
    let classes: Vec<Numbered> = (0..).map(Anchor).zip(&report.classes).collect();
    *out += "<section id=\"overview\">\n";
    put!(out, "<h1>{} classes</h1>\n", classes.len());
    tiles(out, &report.classes);
    *out += "<div class=\"columns\">\n";
    reasons(out, report);
    if classes.len() > MANY_CLASSES {
        worst(out, &classes);
    }
    *out += "</div>\n";
    table(out, &classes);
    findings(out, &classes);
    *out += "</section>\n";
}

fn reasons(out: &mut String, report: &Report) {
    let mut counts: BTreeMap<_, usize> = BTreeMap::new();
    for branch in report.classes.iter().flat_map(|it| &it.open_branches) {
        *counts.entry(branch.explanation.reason).or_default() += 1;
    }
    if !counts.is_empty() {
        *out += "<div><h2>Why branches are open</h2><ul class=\"counts\">";
        for (reason, count) in counts {
            put!(out, "<li><b>{}</b>", count);
            reason_tag(out, reason);
            *out += "</li>";
        }
        *out += "</ul></div>\n";
    }
}

fn worst(out: &mut String, classes: &[Numbered]) {
    let mut worst = classes.to_vec();
    worst.retain(|(_, it)| !it.open_branches.is_empty());
    worst.sort_by_key(|(_, it)| std::cmp::Reverse(it.open_branches.len()));
    if !worst.is_empty() {
        *out += "<div><h2>Most open branches</h2><ul class=\"counts\">";
        for (anchor, class) in worst.into_iter().take(WORST) {
            put!(out, "<li><b>{}</b>", class.open_branches.len());
            link(out, anchor, split_name(&class.class).1);
            *out += "</li>";
        }
        *out += "</ul></div>\n";
    }
}

fn table(out: &mut String, classes: &[Numbered]) {
    let mut packages: BTreeMap<&str, Vec<Numbered>> = BTreeMap::new();
    for &(anchor, class) in classes {
        packages
            .entry(split_name(&class.class).0)
            .or_default()
            .push((anchor, class));
    }
    *out += "<h2>Classes</h2>\n<div class=\"card\"><table class=\"classes\"><thead><tr>\
             <th>Class</th><th colspan=\"2\">Branches</th><th>Covered</th><th>Open</th><th>Lines</th>\
             <th>Methods</th><th>Tests</th><th>Mutants killed</th><th>Likely bugs</th></tr></thead>\n";
    for (package, classes) in packages {
        let name = if package.is_empty() {
            "(default package)"
        } else {
            package
        };
        put!(out, "<tbody><tr class=\"package\"><th>{}</th>", name);
        figures(out, &classes);
        for (anchor, class) in classes {
            *out += "<tr><td>";
            link(out, anchor, split_name(&class.class).1);
            *out += "</td>";
            let reason = class.reason.as_deref().unwrap_or_default();
            match class.status {
                Status::Written => figures(out, &[(anchor, class)]),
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
fn figures(out: &mut String, classes: &[Numbered]) {
    let totals = Totals::of(classes.iter().map(|it| it.1));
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

fn findings(out: &mut String, classes: &[Numbered]) {
    let mut all = Vec::new();
    for &(anchor, class) in classes {
        all.extend((class.findings.iter().enumerate()).map(|(at, it)| (it, anchor, class, at)));
    }
    if all.is_empty() {
        return;
    }
    all.sort_by_key(|(it, ..)| (&it.class, it.line));
    *out += "<h2>Likely bugs</h2>\n";
    start_table(out, None, &["Where", "What", "Found through"]);
    for (it, anchor, class, at) in all {
        let line = it.line.map_or(String::new(), |it| format!(", line {it}"));
        let place = method_name(&it.class, &it.method) + &line;
        put!(out, "<tr><td>{}</td><td>{}</td><td>", place, it.message);
        link(out, format!("{anchor}-f{at}"), split_name(&class.class).1);
        *out += "</td></tr>\n";
    }
    *out += "</tbody></table></div>\n";
}
