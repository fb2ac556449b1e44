//! Findings as warnings, and open branches as hints.

use lsp_types::{Code, Diagnostic, DiagnosticSeverity, Message, Range};
use serde::Serialize;
use serde_json::json;

use super::results::FileResults;
use super::source::Source;
use crate::report::open::{Explanation, OpenBranch};
use crate::report::{FindingReport, visible};

pub fn all(source: &Source, results: &FileResults) -> Vec<Diagnostic> {
    let mut all = Vec::new();
    for (member, known) in source
        .members
        .iter()
        .filter_map(|it| Some((it, results.member(it)?)))
    {
        let range = |offset: u32| source.range_of_line(member.lines.start() + offset);
        all.extend(
            known
                .findings
                .iter()
                .map(|(line, it)| finding(range(*line), it, "")),
        );
        all.extend(
            known
                .open
                .iter()
                .map(|(line, it)| open_branch(range(*line), it)),
        );
    }
    for class in source.classes.iter().filter(|it| !it.path.contains('.')) {
        for it in results
            .class(&class.path)
            .iter()
            .flat_map(|it| &it.other_findings)
        {
            let place = format!(
                " in {}.{}{}",
                it.place.class,
                it.place.method,
                it.place.line_suffix()
            );
            all.push(finding(class.name_range, it, &place));
        }
    }
    all
}

fn finding(range: Range, it: &FindingReport, place: &str) -> Diagnostic {
    let text = format!(
        "Likely bug{place}: {}\n{}",
        it.message,
        it.sequence.join("\n")
    );
    diagnostic(range, DiagnosticSeverity::Warning, it.kind, &text)
}

fn open_branch(range: Range, it: &OpenBranch) -> Diagnostic {
    let Explanation {
        reason,
        detail,
        help,
        ..
    } = &it.explanation;
    let mut text = format!("No test covers {}: {reason}", it.condition);
    for more in [detail].into_iter().chain(help).filter(|it| !it.is_empty()) {
        text += &format!("\n{}", crate::suite::capitalise(more));
    }
    diagnostic(range, DiagnosticSeverity::Hint, reason, &text)
}

/// Its code is the kind, as the JSON of a report spells that.
fn diagnostic(
    range: Range,
    severity: DiagnosticSeverity,
    kind: impl Serialize,
    text: &str,
) -> Diagnostic {
    Diagnostic {
        range,
        severity: Some(severity),
        code: json!(kind).as_str().map(|it| Code::String(it.into())),
        source: Some("suitesmith".into()),
        message: Message::String(visible(text)),
        ..Diagnostic::default()
    }
}
