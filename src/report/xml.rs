//! The report as XML. `report.xsd` describes it.

use std::fmt::Display;

use super::details::Details;
use super::markup::put;
use super::{ClassReport, Place, Report, name_of};

pub const SCHEMA: &str = include_str!("report.xsd");

pub fn write(report: &Report) -> String {
    let mut text = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    let out = &mut text;
    put!(out, "<suitesmith-report version=\"{}\"", report.version);
    put!(
        out,
        " suitesmith=\"{}\" java=\"{}\"",
        report.suitesmith,
        report.java
    );
    put!(out, " z3=\"{}\" seed=\"{}\"\n", report.z3, report.seed);
    put!(
        out,
        "    xmlns:xsi=\"http://www.w3.org/2001/XMLSchema-instance\""
    );
    put!(out, " xsi:noNamespaceSchemaLocation=\"report.xsd\">\n");
    for class in &report.classes {
        start_class(out, class);
        results(out, class);
        if let Some(details) = &class.details {
            tests_and_lines(out, details);
        }
        put!(out, "  </class>\n");
    }
    put!(out, "</suitesmith-report>\n");
    text
}

fn optional(out: &mut String, name: &str, value: Option<impl Display>) {
    if let Some(value) = value {
        put!(out, " {}=\"{}\"", name, value);
    }
}

fn start_class(out: &mut String, it: &ClassReport) {
    put!(
        out,
        "  <class name=\"{}\" status=\"{}\"",
        it.class,
        name_of(it.status)
    );
    optional(out, "reason", it.reason.as_ref());
    optional(out, "file", it.file.as_ref().map(|file| file.display()));
    optional(
        out,
        "source-file",
        it.details.as_ref().map(|it| &it.source_file),
    );
    put!(out, " tests=\"{}\" branches=\"{}\"", it.tests, it.branches);
    put!(out, " branches-covered=\"{}\"", it.branches_covered);
    optional(out, "lines", it.extent.map(|it| it.lines));
    optional(out, "lines-covered", it.extent.map(|it| it.lines_covered));
    optional(out, "methods-total", it.extent.map(|it| it.methods_total));
    optional(
        out,
        "methods-covered",
        it.extent.map(|it| it.methods_covered),
    );
    put!(
        out,
        " mutants=\"{}\" mutants-killed=\"{}\"",
        it.mutants,
        it.mutants_killed
    );
    put!(out, " rounds=\"{}\" paths=\"{}\"", it.rounds, it.paths);
    put!(out, " seconds=\"{}\">\n", it.seconds);
}

fn results(out: &mut String, class: &ClassReport) {
    for it in &class.criteria {
        put!(
            out,
            "    <criterion name=\"{}\" covered=\"{}\"",
            it.criterion,
            it.covered
        );
        put!(
            out,
            " infeasible=\"{}\" open=\"{}\"/>\n",
            it.infeasible,
            it.open
        );
    }
    for it in &class.open_branches {
        let (
            Place {
                class,
                method,
                line,
            },
            why,
        ) = (&it.place, &it.explanation);
        put!(
            out,
            "    <open-branch class=\"{}\" method=\"{}\"",
            class,
            method
        );
        optional(out, "line", *line);
        put!(
            out,
            " condition=\"{}\" reason=\"{}\"",
            it.condition,
            name_of(why.reason)
        );
        put!(out, " detail=\"{}\"", why.detail);
        optional(out, "help", why.help.as_ref());
        optional(out, "behind", why.behind);
        put!(out, "/>\n");
    }
    for it in &class.findings {
        put!(
            out,
            "    <finding class=\"{}\" method=\"{}\"",
            it.class,
            it.method
        );
        optional(out, "line", it.line);
        put!(
            out,
            " kind=\"{}\" message=\"{}\">",
            name_of(it.kind),
            it.message
        );
        put!(out, "{}</finding>\n", it.sequence.join("\n"));
    }
    for it in &class.user_goals {
        put!(out, "    <user-goal goal=\"{}\"", it.goal);
        optional(out, "test", it.test.as_ref());
        optional(out, "reason", it.reason.as_ref());
        put!(out, "/>\n");
    }
    for it in &class.endings {
        put!(out, "    <ending reason=\"{}\"", name_of(it.reason));
        put!(out, " detail=\"{}\" paths=\"{}\"/>\n", it.detail, it.paths);
    }
    for it in &class.left_out {
        put!(
            out,
            "    <left-out test=\"{}\" cause=\"{}\"",
            it.test,
            name_of(it.cause)
        );
        put!(
            out,
            " message=\"{}\">{}</left-out>\n",
            it.message,
            it.source
        );
    }
}

fn tests_and_lines(out: &mut String, details: &Details) {
    for (at, it) in details.tests.iter().enumerate() {
        put!(
            out,
            "    <test number=\"{}\" name=\"{}\" call=\"{}\"",
            at,
            it.name,
            it.call
        );
        optional(out, "throws", it.throws.as_ref());
        put!(out, ">{}</test>\n", it.source);
    }
    for it in &details.lines {
        let tests: Vec<String> = it.tests.iter().map(usize::to_string).collect();
        put!(
            out,
            "    <line number=\"{}\" reached=\"{}\"",
            it.line,
            it.reached
        );
        put!(out, " tests=\"{}\"/>\n", tests.join(" "));
    }
}
