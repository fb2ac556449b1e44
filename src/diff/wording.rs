//! Puts a report into words, for a terminal or as Markdown. Text from the user's code stays text.

use std::fmt::Write;

use itertools::Itertools;

use super::report::{
    ClassDiff, DiffReport, DifferenceReport, Lines, ListingKind, MethodDiff, Verdict,
};
use crate::report::markdown::{code_block, code_span, one_line};

/// Of a list that no reader would go through.
const MAX_LISTED: usize = 8;
/// GitHub refuses a comment of more than 65,536 characters.
const MAX_COMMENT: usize = 60_000;

/// Sets text from the user's code apart.
type Quote = fn(&str) -> String;

fn counted(count: usize, one: &str, several: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { several })
}

fn some_of(all: impl ExactSizeIterator<Item = String>) -> String {
    let more = all.len().saturating_sub(MAX_LISTED);
    let first = all.take(MAX_LISTED).join(", ");
    if more == 0 {
        first
    } else {
        format!("{first} and {more} more")
    }
}

fn verdict(
    verdict: Verdict,
    Lines {
        changed_lines,
        reached_lines,
    }: Lines,
) -> String {
    match verdict {
        Verdict::NoDifferenceFound if changed_lines > 0 => {
            format!(
                "{verdict}; {reached_lines} of {} reached",
                counted(changed_lines, "changed line", "changed lines")
            )
        }
        _ => verdict.to_string(),
    }
}

fn methods_with(class: &ClassDiff, verdict: Verdict) -> Vec<&MethodDiff> {
    let is_told = |it: &&MethodDiff| it.changed || it.verdict != Verdict::Same;
    (class.methods.iter().filter(|it| it.verdict == verdict))
        .filter(is_told)
        .collect()
}

/// All about a class but its differences, a line each.
fn remarks(class: &ClassDiff, quote: Quote) -> Vec<String> {
    let open = methods_with(class, Verdict::NoDifferenceFound).into_iter();
    let mut lines = Vec::from_iter(
        open.map(|it| format!("{}: {}", quote(&it.method), verdict(it.verdict, it.lines))),
    );
    let same = methods_with(class, Verdict::Same);
    lines.extend(
        (!same.is_empty())
            .then(|| format!("same: {}", some_of(same.iter().map(|it| quote(&it.method))))),
    );
    for it in &class.listed {
        let [old, new] = [&it.old, &it.new].map(|it| it.as_deref().map_or("none".into(), quote));
        let (member, both) = (quote(&it.member), format!("was {old}, is {new}"));
        lines.push(match it.kind {
            ListingKind::Added => format!("added, not compared: {member}"),
            ListingKind::Removed => format!("removed, not compared: {member}"),
            ListingKind::Declaration => format!("declaration of {member}, not compared: {both}"),
            ListingKind::Constant => format!("value of {member}, not compared: {both}"),
        });
    }
    let missed = class.missed_lines.iter().map(|it| {
        let class = it.class.rsplit('.').next().unwrap_or_default();
        quote(&match it.line {
            Some(line) => format!("{class}:{line}"),
            None => format!("{class}.{}", it.method),
        })
    });
    lines.extend((missed.len() > 0).then(|| format!("not reached: {}", some_of(missed))));
    lines.extend(
        class
            .obstacles
            .iter()
            .map(|it| format!("note: {}", quote(it))),
    );
    lines
}

/// What is not about one class.
fn ending(report: &DiffReport, quote: Quote) -> Vec<String> {
    let lists = [
        ("added classes", &report.added_classes),
        ("removed classes", &report.removed_classes),
        (
            "changed resources, compared only where code names them",
            &report.changed_resources,
        ),
    ];
    let lists = lists.into_iter().filter(|it| !it.1.is_empty());
    Vec::from_iter(
        lists.map(|(what, all)| format!("{what}: {}", some_of(all.iter().map(|it| quote(it))))),
    )
}

fn total(report: &DiffReport) -> String {
    let parts = [
        (Verdict::Differs, "differs", "differ"),
        (Verdict::Same, "is proved the same", "are proved the same"),
        (
            Verdict::NoDifferenceFound,
            "shows no difference",
            "show no difference",
        ),
    ];
    let parts = parts.into_iter().filter(|it| report.count(it.0) > 0);
    let parts = parts
        .map(|(verdict, one, several)| counted(report.count(verdict), one, several))
        .join(", ");
    match report.classes.len() {
        0 => "no class that both versions have has changed".into(),
        count => format!("{} compared: {parts}", counted(count, "class", "classes")),
    }
}

fn differences(class: &ClassDiff) -> impl Iterator<Item = (&MethodDiff, &DifferenceReport)> {
    (class.methods.iter()).flat_map(|method| method.differences.iter().map(move |it| (method, it)))
}

pub fn class_for_terminal(class: &ClassDiff) -> String {
    let mut text = format!(
        "{}: {}",
        one_line(&class.class),
        verdict(class.verdict, class.lines)
    );
    for (method, it) in differences(class) {
        _ = write!(text, "\n  {}: differs", one_line(&method.method));
        for line in it.sequence.iter().filter(|it| !it.is_empty()) {
            _ = write!(text, "\n      {}", one_line(line));
        }
        _ = write!(
            text,
            "\n    old: {}\n    new: {}",
            one_line(&it.old),
            one_line(&it.new)
        );
    }
    let written = class
        .files
        .iter()
        .map(|it| format!("tests: {}", one_line(it)));
    for line in remarks(class, one_line).into_iter().chain(written) {
        _ = write!(text, "\n  {line}");
    }
    text
}

pub fn ending_for_terminal(report: &DiffReport) -> String {
    ending(report, one_line)
        .into_iter()
        .chain([total(report)])
        .join("\n")
}

pub fn markdown(report: &DiffReport) -> String {
    let mut text = format!(
        "## What this change does\n\n{}.\n",
        crate::suite::capitalise(&total(report))
    );
    let mut classes = report.classes.iter().sorted_by_key(|it| it.verdict);
    while let Some(class) = classes.next() {
        let section = class_in_markdown(class);
        if text.len() + section.len() > MAX_COMMENT {
            let left_out = counted(1 + classes.len(), "class is", "classes are");
            _ = write!(text, "\n{left_out} left out, to keep this comment short.\n");
            break;
        }
        text += &section;
    }
    let ending = ending(report, code_span).into_iter();
    text + &String::from_iter(ending.map(|it| format!("\n{}.\n", crate::suite::capitalise(&it))))
}

fn class_in_markdown(class: &ClassDiff) -> String {
    let mut text = format!(
        "\n### {}: {}\n",
        code_span(&class.class),
        verdict(class.verdict, class.lines)
    );
    for (method, it) in differences(class) {
        let code = code_block("java", &it.sequence);
        let [name, old, new] = [&method.method, &it.old, &it.new].map(|it| code_span(it));
        _ = write!(
            text,
            "\n{name} differs:\n\n{code}\n\n- **Old:** {old}\n- **New:** {new}\n"
        );
    }
    let remarks = remarks(class, code_span);
    if !remarks.is_empty() {
        let heading = if class.verdict == Verdict::Differs {
            "\nBesides:\n"
        } else {
            ""
        };
        _ = write!(text, "{heading}\n- {}\n", remarks.join("\n- "));
    }
    text
}
