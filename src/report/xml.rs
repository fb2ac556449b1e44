//! The report as XML. `report.xsd` describes it.

use itertools::Itertools;
use serde::Serialize;
use serde_json::{Value, json};

use super::markup::{attribute, put};
use super::{ClassReport, Report};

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
        children(out, class);
        *out += "  </class>\n";
    }
    text + "</suitesmith-report>\n"
}

/// Writes an attribute for each of these fields of the JSON, unless it is null.
fn fields(out: &mut String, of: impl Serialize, names: &'static str) {
    let json = json!(of);
    for name in names.split(' ') {
        match &json[name.replace('-', "_")] {
            Value::Null => {}
            Value::String(text) => attribute(out, name, text),
            other => attribute(out, name, other),
        }
    }
}

fn start_class(out: &mut String, class: &ClassReport) {
    put!(out, "  <class name=\"{}\"", class.class);
    fields(out, class, "status reason file");
    fields(out, &class.details, "source-file");
    let counts = "tests branches branches-covered lines lines-covered methods-total \
                  methods-covered mutants mutants-killed rounds paths";
    fields(out, class, counts);
    put!(out, " seconds=\"{}\">\n", class.seconds);
}

fn children(out: &mut String, class: &ClassReport) {
    for it in &class.criteria {
        put!(out, "    <criterion name=\"{}\"", it.criterion);
        fields(out, it, "covered infeasible open");
        *out += "/>\n";
    }
    for it in &class.open_branches {
        *out += "    <open-branch";
        fields(out, it, "class method line condition");
        fields(out, &it.explanation, "reason detail help behind");
        *out += "/>\n";
    }
    for it in &class.findings {
        *out += "    <finding";
        fields(out, it, "class method line kind message");
        put!(out, ">{}</finding>\n", it.sequence.join("\n"));
    }
    for it in &class.user_goals {
        *out += "    <user-goal";
        fields(out, it, "goal test reason");
        *out += "/>\n";
    }
    for it in &class.endings {
        *out += "    <ending";
        fields(out, it, "reason detail paths");
        *out += "/>\n";
    }
    for it in &class.left_out {
        *out += "    <left-out";
        fields(out, it, "test cause message");
        put!(out, ">{}</left-out>\n", it.source);
    }
    let Some(details) = &class.details else {
        return;
    };
    for (at, it) in details.tests.iter().enumerate() {
        put!(out, "    <test number=\"{}\"", at);
        fields(out, it, "name call throws");
        put!(out, ">{}</test>\n", it.source);
    }
    for it in &details.lines {
        put!(out, "    <line number=\"{}\"", it.line);
        attribute(out, "reached", it.reached);
        put!(out, " tests=\"{}\"/>\n", it.tests.iter().join(" "));
    }
}
