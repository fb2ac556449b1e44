//! The paths of a method, and the tests that reach a line.

use lsp_types::{Contents, Hover, MarkupContent, MarkupKind, Range};

use super::results::FileResults;
use super::source::Source;
use crate::explain::summary::Summary;
use crate::report::markdown::{code_block, one_line};
use crate::report::plural;

const MAX_PATHS: usize = 12;
const MAX_TESTS: usize = 12;

/// A heading of ours, above lines that may hold any text of the user's.
pub struct Text {
    heading: String,
    lines: Vec<String>,
}

impl Text {
    pub fn hover(self, range: Range, takes_markdown: bool) -> Hover {
        let Self { heading, lines } = self;
        let (kind, value) = match takes_markdown {
            true if lines.is_empty() => (MarkupKind::Markdown, heading),
            true => (
                MarkupKind::Markdown,
                format!("{heading}\n{}", code_block("text", lines)),
            ),
            false => {
                let below = lines.iter().map(|it| format!("\n{}", one_line(it)));
                (MarkupKind::PlainText, heading + &String::from_iter(below))
            }
        };
        Hover::new(
            Contents::MarkupContent(MarkupContent::new(kind, value)),
            Some(range),
        )
    }
}

pub fn paths(summary: &Summary) -> Text {
    let mut lines = Vec::new();
    for path in summary.paths.iter().take(MAX_PATHS) {
        lines.push(path.heading());
        lines.extend(path.lines().iter().map(|it| format!("  {it}")));
    }
    lines.extend(more(summary.paths.len(), MAX_PATHS));
    lines.extend(
        summary
            .cuts
            .iter()
            .map(|it| format!("not complete: {}", it.detail)),
    );
    Text {
        heading: plural(summary.paths.len(), "path"),
        lines,
    }
}

pub fn no_paths(why: &str) -> Text {
    Text {
        heading: "No paths yet".into(),
        lines: why.lines().map(Into::into).collect(),
    }
}

pub fn tests_at(source: &Source, results: &FileResults, line: u32) -> Option<Text> {
    let member = source.members.iter().find(|it| it.lines.contains(&line))?;
    let known = results
        .member(member)?
        .lines
        .get(&(line - member.lines.start()))?;
    let heading = match known.tests.len() {
        0 if known.is_reached => "An initialiser or a test of yours runs this line".into(),
        0 => "No generated test reaches this line".into(),
        1 => "1 test reaches this line".into(),
        count => format!("{count} tests reach this line"),
    };
    let tests = known.tests.iter().take(MAX_TESTS).cloned();
    Some(Text {
        heading,
        lines: tests.chain(more(known.tests.len(), MAX_TESTS)).collect(),
    })
}

fn more(count: usize, shown: usize) -> Option<String> {
    (count > shown).then(|| format!("and {} more", count - shown))
}
