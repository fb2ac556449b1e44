//! Writes Markdown so that text from the user's code stays text.

use itertools::Itertools;

use super::visible;

pub fn one_line(text: &str) -> String {
    visible(text).replace('\n', "\\n")
}

fn longest_ticks(text: &str) -> usize {
    text.split(|it| it != '`').map(str::len).max().unwrap_or(0)
}

/// In a code span, nothing is markup, a mention or a link.
pub fn code_span(text: &str) -> String {
    let (text, ticks) = (one_line(text), "`".repeat(longest_ticks(text) + 1));
    let gap = if ticks.len() > 1 { " " } else { "" };
    format!("{ticks}{gap}{text}{gap}{ticks}")
}

pub fn code_block(language: &str, lines: impl IntoIterator<Item: AsRef<str>>) -> String {
    let code = lines.into_iter().map(|it| one_line(it.as_ref())).join("\n");
    let fence = "`".repeat(3.max(longest_ticks(&code) + 1));
    format!("{fence}{language}\n{code}\n{fence}")
}
