//! The first view of a report on many classes.

use std::collections::BTreeMap;

use super::{Anchor, bar, method_name, percent, reason_tag, split_name, tiles};
use crate::report::markup::put;
use crate::report::{ClassReport, Report, Status};

/// A longer list of classes gets a short one of those with the most open branches.
const MANY_CLASSES: usize = 20;
const WORST: usize = 8;

type Numbered<'a> = (Anchor, &'a ClassReport);

pub fn write(out: &mut String, report: &Report) {
    let classes: Vec<Numbered> = (0..).map(Anchor).zip(&report.classes).collect();
    put!(
        out,
        "<section id=\"overview\">\n<h1>{} classes</h1>\n",
        classes.len()
    );
    tiles(out, &report.classes);
    put!(out, "<div class=\"columns\">\n");
    reasons(out, report);
    if classes.len() > MANY_CLASSES {
        worst(out, &classes);
    }
    put!(out, "</div>\n");
    table(out, &classes);
    findings(out, &classes);
    put!(out, "</section>\n");
}

fn reasons(out: &mut String, report: &Report) {
    let mut counts: BTreeMap<_, usize> = BTreeMap::new();
    for branch in report.classes.iter().flat_map(|it| &it.open_branches) {
        *counts.entry(branch.explanation.reason).or_default() += 1;
    }
    if !counts.is_empty() {
        put!(
            out,
            "<div><h2>Why branches are open</h2><ul class=\"counts\">"
        );
        for (reason, count) in counts {
            put!(out, "<li><b>{}</b>", count);
            reason_tag(out, reason);
            put!(out, "</li>");
        }
        put!(out, "</ul></div>\n");
    }
}

fn worst(out: &mut String, classes: &[Numbered]) {
    let mut worst = classes.to_vec();
    worst.retain(|(_, it)| !it.open_branches.is_empty());
    worst.sort_by_key(|(_, it)| std::cmp::Reverse(it.open_branches.len()));
    if !worst.is_empty() {
        put!(out, "<div><h2>Most open branches</h2><ul class=\"counts\">");
        for (anchor, class) in worst.into_iter().take(WORST) {
            put!(out, "<li><b>{}</b>", class.open_branches.len());
            put!(
                out,
                "<a href=\"#{}\">{}</a></li>",
                anchor,
                split_name(&class.class).1
            );
        }
        put!(out, "</ul></div>\n");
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
    put!(
        out,
        "<h2>Classes</h2>\n<div class=\"card\"><table class=\"classes\"><thead><tr><th>Class</th>"
    );
    put!(
        out,
        "<th colspan=\"2\">Branches</th><th>Covered</th><th>Open</th><th>Lines</th><th>Methods</th><th>Tests</th>"
    );
    put!(
        out,
        "<th>Mutants killed</th><th>Likely bugs</th></tr></thead>\n"
    );
    for (package, classes) in packages {
        let name = if package.is_empty() {
            "(default package)"
        } else {
            package
        };
        put!(out, "<tbody><tr class=\"package\"><th>{}</th>", name);
        figures(out, &classes);
        for (anchor, class) in classes {
            put!(
                out,
                "<tr><td><a href=\"#{}\">{}</a></td>",
                anchor,
                split_name(&class.class).1
            );
            let reason = class.reason.as_deref().unwrap_or_default();
            match class.status {
                Status::Written => figures(out, &[(anchor, class)]),
                Status::Skipped => put!(
                    out,
                    "<td colspan=\"9\" class=\"note\">skipped: {}</td></tr>\n",
                    reason
                ),
                Status::Failed => {
                    put!(
                        out,
                        "<td colspan=\"9\" class=\"note\"><span class=\"tag missed\">"
                    );
                    put!(out, "no suite</span> {}</td></tr>\n", reason);
                }
            }
        }
        put!(out, "</tbody>\n");
    }
    put!(out, "</table></div>\n");
}

/// The rest of a row.
fn figures(out: &mut String, classes: &[Numbered]) {
    let sum = |of: fn(&ClassReport) -> usize| {
        classes
            .iter()
            .map(|it| of(it.1))
            .fold(0, usize::saturating_add)
    };
    let blank_if_none = |count: usize| {
        if count == 0 {
            String::new()
        } else {
            count.to_string()
        }
    };
    let (covered, branches) = (sum(|it| it.branches_covered), sum(|it| it.branches));
    if branches == 0 {
        put!(out, "<td colspan=\"3\" class=\"note\">no branches</td>");
    } else {
        put!(out, "<td>");
        bar(out, covered, branches);
        put!(
            out,
            "</td><td>{}%</td><td>{}/{}</td>",
            percent(covered, branches),
            covered,
            branches
        );
    }
    let share = |part: usize, whole: usize| match whole {
        0 => String::new(),
        _ => format!("{part}/{whole}"),
    };
    let cells = [
        blank_if_none(branches.saturating_sub(covered)),
        share(
            sum(|it| it.extent.unwrap_or_default().lines_covered),
            sum(|it| it.extent.unwrap_or_default().lines),
        ),
        share(
            sum(|it| it.extent.unwrap_or_default().methods_covered),
            sum(|it| it.extent.unwrap_or_default().methods_total),
        ),
        sum(|it| it.tests).to_string(),
        share(sum(|it| it.mutants_killed), sum(|it| it.mutants)),
        blank_if_none(sum(|it| it.findings.len())),
    ];
    for cell in cells {
        put!(out, "<td>{}</td>", cell);
    }
    put!(out, "</tr>\n");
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
    put!(
        out,
        "<h2>Likely bugs</h2>\n<div class=\"card\"><table><thead><tr>"
    );
    put!(
        out,
        "<th>Where</th><th>What</th><th>Found through</th></tr></thead><tbody>\n"
    );
    for (it, anchor, class, at) in all {
        let line = it.line.map_or(String::new(), |it| format!(", line {it}"));
        put!(
            out,
            "<tr><td>{}{}</td>",
            method_name(&it.class, &it.method),
            line
        );
        put!(out, "<td>{}</td><td>", it.message);
        let name = split_name(&class.class).1;
        put!(
            out,
            "<a href=\"#{}-f{}\">{}</a></td></tr>\n",
            anchor,
            at,
            name
        );
    }
    put!(out, "</tbody></table></div>\n");
}
