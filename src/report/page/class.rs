//! The view of one class.

use super::{
    Anchor, flows, highlight, listing, method_name, reason_tag, split_name, start_table, tiles,
    timeline, tree,
};
use crate::report::details::Details;
use crate::report::markup::put;
use crate::report::{ClassReport, EndingCount, Status};

pub fn write(out: &mut String, anchor: Anchor, class: &ClassReport, source: Option<&str>) {
    let (package, name) = split_name(&class.class);
    put!(out, "<section class=\"class\" id=\"{}\">\n", anchor);
    put!(out, "<h1><small>{}</small>{}</h1>\n", package, name);
    if let Some(reason) = &class.reason {
        *out += match class.status {
            Status::Skipped => "<p class=\"card padded\"><b>Skipped:</b>",
            _ => "<p class=\"card padded\"><b>No suite:</b>",
        };
        put!(out, " {}</p>\n", reason);
    }
    if class.status != Status::Skipped {
        tiles(out, std::slice::from_ref(class));
    }

    let mut parts: Vec<(&str, &str, String)> = Vec::new();
    let mut part = |id, title, write: &dyn Fn(&mut String)| {
        let mut body = String::new();
        write(&mut body);
        parts.extend((!body.is_empty()).then_some((id, title, body)));
    };
    part("findings", "Likely bugs", &|out| {
        findings(out, anchor, class)
    });
    part("open", "Open branches", &|out| {
        open_branches(out, anchor, class)
    });
    if let Some(details) = &class.details {
        part("source", "Source", &|out| {
            listing::write(out, anchor, class, details, source)
        });
        part("paths", "Paths", &|out| {
            tree::write(out, anchor, class, details)
        });
        part("graphs", "Graphs", &|out| {
            flows::write(out, &details.graphs, name)
        });
    }
    part("search", "Search", &|out| search(out, class));
    if let Some(details) = &class.details {
        part("tests", "Tests", &|out| tests(out, anchor, class, details));
    }
    part("left-out", "Left out", &|out| left_out(out, class));

    *out += "<nav><a class=\"up\" href=\"#top\">All classes</a>";
    for (id, title, _) in &parts {
        put!(out, "<a href=\"#{}-{}\">{}</a>", anchor, id, title);
    }
    put!(out, "<span>{}</span></nav>\n", name);
    for (id, title, body) in parts {
        put!(out, "<h2 id=\"{}-{}\">{}</h2>\n", anchor, id, title);
        *out += &body;
    }
    *out += "</section>\n";
}

/// A link, if the listing has that line.
fn line_link(out: &mut String, anchor: Anchor, class: &ClassReport, line: Option<u16>) {
    let lines = class.details.as_ref().map_or(&[][..], |it| &it.lines);
    match line {
        Some(line) if lines.binary_search_by_key(&line, |it| it.line).is_ok() => {
            put!(out, "<a href=\"#{0}-l{1}\">line {1}</a>", anchor, line);
        }
        Some(line) => put!(out, "line {}", line),
        None => {}
    }
}

fn findings(out: &mut String, anchor: Anchor, class: &ClassReport) {
    for (at, it) in class.findings.iter().enumerate() {
        *out += "<div class=\"card finding\"";
        put!(out, " id=\"{}-f{}\"><p>", anchor, at);
        put!(out, "<b>{}</b> ", method_name(&it.class, &it.method));
        let is_listed = it.class.split('$').next() == class.class.split('$').next();
        match it.line {
            Some(line) if !is_listed => put!(out, "line {}", line),
            line => line_link(out, anchor, class, line),
        }
        put!(out, ": {}</p>", it.message);
        highlight::block(out, &it.sequence.join("\n"));
        *out += "</div>\n";
    }
}

/// One table for each explanation, which many branches may share.
fn open_branches(out: &mut String, anchor: Anchor, class: &ClassReport) {
    let mut all: Vec<_> = class.open_branches.iter().enumerate().collect();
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
            put!(out, "<tr id=\"{}-o{}\"><td>", anchor, at);
            line_link(out, anchor, class, it.place.line);
            let method = method_name(&it.place.class, &it.place.method);
            put!(out, "</td><td>{}</td>", method);
            put!(out, "<td><code>{}</code></td>", it.condition);
            *out += "<td class=\"note\">";
            if it.explanation.behind.is_some() {
                *out += "behind ";
                line_link(out, anchor, class, it.explanation.behind);
            }
            *out += "</td></tr>\n";
        }
        *out += "</tbody></table></div>\n";
    }
}

fn search(out: &mut String, class: &ClassReport) {
    if class.criteria.is_empty() {
        return;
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
        let reason = it.reason.as_deref().unwrap_or_default();
        match &it.test {
            Some(test) => put!(out, "covered by {}</p>\n", test),
            None => put!(out, "no test: {}</p>\n", reason),
        }
    }
    *out += "</div></div>\n";
}

fn tests(out: &mut String, anchor: Anchor, class: &ClassReport, details: &Details) {
    if let Some(file) = &class.file {
        let file = file.display();
        put!(out, "<p class=\"note\">In <code>{}</code></p>\n", file);
    }
    for (at, test) in details.tests.iter().enumerate() {
        put!(out, "<div class=\"card test\" id=\"{}-t{}\">", anchor, at);
        highlight::block(out, &test.source);
        *out += "</div>\n";
    }
}

fn left_out(out: &mut String, class: &ClassReport) {
    for it in &class.left_out {
        put!(out, "<div class=\"card\"><p><b>{}</b> ", it.test);
        put!(out, "{}: {}</p>", it.cause.describe(), it.message);
        highlight::block(out, &it.source.replace("\n    ", "\n"));
        *out += "</div>\n";
    }
}
