//! What the text of a Java file shows of its layout.

use itertools::Itertools;

use super::{FileLayout, commonest};
use crate::java::Layout;

const USUAL_WIDTHS: [usize; 3] = [80, 100, 120];
/// A line is near a limit if it is less than this much shorter.
const NEAR: usize = 10;
/// So many lines near a limit show it, and make up for one beyond it that no formatter could break.
const MANY_LINES: usize = 20;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Indent {
    Spaces(usize),
    Tab,
}

/// `None` is what a text does not show.
pub struct Signs {
    indent: Option<Indent>,
    /// By how many indents the rest of a broken line moves.
    continuation: Option<usize>,
    /// The lengths of the lines of code.
    lengths: Vec<usize>,
    is_crlf: Option<bool>,
    lacks_final_newline: Option<bool>,
}

impl Signs {
    pub fn in_text(text: &str) -> Self {
        let lines = code_lines(text);
        let (blocks, continuations) = steps(&lines);
        let is_indent = |it: &&str| *it == "\t" || (it.len() <= 8 && !it.contains('\t'));
        let step = commonest(blocks.into_iter().filter(is_indent));
        // Any other continuation is aligned with something on the line above.
        let indents =
            |it: &str| (1..=2).find(|&count| step.is_some_and(|step| step.repeat(count) == it));
        let is_breakable = |it: &&str| !it.starts_with("import ") && !it.starts_with("package ");
        let breakable = lines.iter().map(|it| it.text).filter(is_breakable);
        let ends = text.split_inclusive('\n').filter(|it| it.ends_with('\n'));
        Self {
            indent: step.map(|it| match it {
                "\t" => Indent::Tab,
                spaces => Indent::Spaces(spaces.len()),
            }),
            continuation: commonest(continuations.into_iter().filter_map(indents)),
            lengths: Vec::from_iter(breakable.map(|it| Layout::default().columns(it))),
            is_crlf: commonest(ends.map(|it| it.ends_with("\r\n"))),
            lacks_final_newline: text.contains('\n').then(|| !text.ends_with('\n')),
        }
    }

    /// Each file has one vote.
    pub fn of_most(files: &[Self]) -> Self {
        let indent = commonest(files.iter().filter_map(|it| it.indent));
        let alike = files.iter().filter(|it| it.indent == indent);
        Self {
            indent,
            continuation: commonest(alike.filter_map(|it| it.continuation)),
            lengths: Vec::from_iter(files.iter().flat_map(|it| &it.lengths).copied()),
            is_crlf: commonest(files.iter().filter_map(|it| it.is_crlf)),
            lacks_final_newline: commonest(files.iter().filter_map(|it| it.lacks_final_newline)),
        }
    }

    pub fn applied_to(&self, mut layout: FileLayout) -> FileLayout {
        let code = &mut layout.code;
        match self.indent {
            Some(Indent::Tab) => *code = code.indented(code.tab_width, true),
            Some(Indent::Spaces(count)) => *code = code.indented(count, false),
            None => {}
        }
        code.continuation = (self.continuation).map_or(code.continuation, |it| it * code.indent);
        code.width = self.width().unwrap_or(code.width);
        if let Some(is_crlf) = self.is_crlf {
            layout.line_end = if is_crlf { "\r\n" } else { "\n" };
        }
        if let Some(lacks) = self.lacks_final_newline {
            layout.has_final_newline = !lacks;
        }
        layout
    }

    /// Without a limit, long lines get rarer by degrees. With one, they stop at once.
    fn width(&self) -> Option<usize> {
        let longer = |than| self.lengths.iter().filter(|&&it| it > than).count();
        USUAL_WIDTHS.into_iter().find(|&width| {
            let beyond = longer(width);
            longer(width - NEAR) - beyond >= MANY_LINES * beyond.max(1)
        })
    }
}

/// A line that has code on it.
struct Line<'t> {
    text: &'t str,
    /// `None` if it starts in a comment or a text block.
    margin: Option<&'t str>,
    /// The last character of its code.
    last: char,
}

/// What is added to the margin on the first line of each block, and the second of each statement.
fn steps<'t>(lines: &[Line<'t>]) -> (Vec<&'t str>, Vec<&'t str>) {
    let (mut blocks, mut continuations) = (Vec::new(), Vec::new());
    // The margin of the statement's first line, and whether that is the line above.
    let (mut start, mut is_second) = ("", true);
    for (above, line) in lines.iter().tuple_windows() {
        let Some(margin) = line.margin else { continue };
        let step = margin.strip_prefix(start).filter(|it| !it.is_empty());
        match above.last {
            '{' => blocks.extend(step),
            ';' | '}' | ':' => {}
            _ if step.is_some() => {
                continuations.extend(step.filter(|_| is_second));
                is_second = false;
                continue;
            }
            _ => {}
        }
        (start, is_second) = (margin, true);
    }
    (blocks, continuations)
}

fn code_lines(text: &str) -> Vec<Line<'_>> {
    const BRACKETS: [(&str, &str); 5] = [
        ("\"\"\"", "\"\"\""),
        ("/*", "*/"),
        ("//", "\n"),
        ("\"", "\""),
        ("'", "'"),
    ];
    let mut lines = Vec::new();
    // What ends the comment or literal that is open.
    let mut closer: Option<&str> = None;
    for text in text.lines().map(str::trim_end) {
        closer = closer.filter(|it| it.len() > 1);
        let mut rest = text.trim_start_matches([' ', '\t']);
        let margin = closer.is_none().then(|| &text[..text.len() - rest.len()]);
        let mut last = None;
        while let Some(next) = rest.chars().next() {
            let opened = BRACKETS.iter().find(|it| rest.starts_with(it.0));
            let length = match (closer, opened) {
                (Some(end), _) if rest.starts_with(end) => closer.take().map_or(0, str::len),
                (Some(end), _) if end != "*/" && next == '\\' => rest.ceil_char_boundary(2),
                (Some(_), _) => next.len_utf8(),
                (None, Some(&(start, end))) => {
                    closer = Some(end);
                    last = last
                        .filter(|_| next == '/')
                        .or((next != '/').then_some(next));
                    start.len()
                }
                (None, None) => {
                    last = Some(next).filter(|it| !it.is_whitespace()).or(last);
                    next.len_utf8()
                }
            };
            rest = &rest[length..];
        }
        lines.extend(last.map(|last| Line { text, margin, last }));
    }
    lines
}
