//! The report as XML. `report.xsd` describes it.

use std::fmt::Display;

use serde::Serialize;

use super::details::Details;
use super::markup::{attribute, put};
use super::{ClassReport, Place, Report};

pub const SCHEMA: &str = include_str!("report.xsd");

pub fn write(report: &Report) -> String {
    let mut text = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<suitesmith-report");
    let out = &mut text;
    attribute(out, "version", report.version);
    attribute(out, "suitesmith", &report.suitesmith);
    attribute(out, "java", &report.java);
    attribute(out, "z3", &report.z3);
    attribute(out, "seed", report.seed);
    *out += "\n    xmlns:xsi=\"http://www.w3.org/2001/XMLSchema-instance\" \
             xsi:noNamespaceSchemaLocation=\"report.xsd\">\n";
    for class in &report.classes {
        start_class(out, class);
        results(out, class);
        if let Some(details) = &class.details {
            tests_and_lines(out, details);
        }
        *out += "  </class>\n";
    }
    text + "</suitesmith-report>\n"
}

/// The name that JSON has for a variant of an enum.
fn name_of(variant: impl Serialize) -> String {
    match serde_json::to_value(variant) {
        Ok(serde_json::Value::String(name)) => name,
        _ => String::new(),
    }
}

fn place(out: &mut String, it: &Place) {
    attribute(out, "class", &it.class);
    attribute(out, "method", &it.method);
    optional(out, "line", it.line);
}

fn optional(out: &mut String, name: &'static str, value: Option<impl Display>) {
    if let Some(value) = value {
        attribute(out, name, value);
    }
}

fn start_class(out: &mut String, it: &ClassReport) {
    *out += "  <class";
    attribute(out, "name", &it.class);
    attribute(out, "status", name_of(it.status));
    optional(out, "reason", it.reason.as_ref());
    optional(out, "file", it.file.as_ref());
    if let Some(details) = &it.details {
        attribute(out, "source-file", &details.source_file);
    }
    attribute(out, "tests", it.tests);
    attribute(out, "branches", it.branches);
    attribute(out, "branches-covered", it.branches_covered);
    if let Some(extent) = it.extent {
        attribute(out, "lines", extent.lines);
        attribute(out, "lines-covered", extent.lines_covered);
        attribute(out, "methods-total", extent.methods_total);
        attribute(out, "methods-covered", extent.methods_covered);
    }
    attribute(out, "mutants", it.mutants);
    attribute(out, "mutants-killed", it.mutants_killed);
    attribute(out, "rounds", it.rounds);
    attribute(out, "paths", it.paths);
    attribute(out, "seconds", it.seconds);
    if let Some(search) = &it.races {
        attribute(out, "scenarios", search.scenarios);
        attribute(out, "complete", search.complete);
    }
    *out += ">\n";
}

fn results(out: &mut String, class: &ClassReport) {
    for it in &class.criteria {
        *out += "    <criterion";
        attribute(out, "name", it.criterion);
        attribute(out, "covered", it.covered);
        attribute(out, "infeasible", it.infeasible);
        attribute(out, "open", it.open);
        *out += "/>\n";
    }
    for it in &class.open_branches {
        *out += "    <open-branch";
        place(out, &it.place);
        attribute(out, "condition", &it.condition);
        attribute(out, "reason", name_of(it.explanation.reason));
        attribute(out, "detail", &it.explanation.detail);
        optional(out, "help", it.explanation.help.as_ref());
        optional(out, "behind", it.explanation.behind);
        *out += "/>\n";
    }
    for it in &class.findings {
        *out += "    <finding";
        place(out, &it.place);
        attribute(out, "kind", name_of(it.kind));
        attribute(out, "message", &it.message);
        optional(out, "confirmed", it.race.as_ref().map(|it| it.confirmed));
        put!(out, ">{}</finding>\n", it.sequence.join("\n"));
    }
    for it in &class.user_goals {
        *out += "    <user-goal";
        attribute(out, "goal", &it.goal);
        optional(out, "test", it.test.as_ref());
        optional(out, "reason", it.reason.as_ref());
        *out += "/>\n";
    }
    for it in &class.endings {
        *out += "    <ending";
        attribute(out, "reason", name_of(it.ending.reason));
        attribute(out, "detail", &it.ending.detail);
        attribute(out, "paths", it.paths);
        *out += "/>\n";
    }
    for it in &class.left_out {
        *out += "    <left-out";
        attribute(out, "test", &it.test);
        attribute(out, "cause", name_of(it.cause));
        attribute(out, "message", &it.message);
        put!(out, ">{}</left-out>\n", it.source);
    }
}

fn tests_and_lines(out: &mut String, details: &Details) {
    for (at, it) in details.tests.iter().enumerate() {
        *out += "    <test";
        attribute(out, "number", at);
        attribute(out, "name", &it.name);
        attribute(out, "call", &it.call);
        optional(out, "throws", it.throws.as_ref());
        put!(out, ">{}</test>\n", it.source);
    }
    for it in &details.lines {
        let tests: Vec<String> = it.tests.iter().map(usize::to_string).collect();
        *out += "    <line";
        attribute(out, "number", it.line);
        attribute(out, "reached", it.reached);
        attribute(out, "tests", tests.join(" "));
        *out += "/>\n";
    }
}
