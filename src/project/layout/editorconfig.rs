//! What the `.editorconfig` files above a path say about it.

use std::ops::RangeInclusive;
use std::path::{Component, Path, PathBuf};

use ec4rs::{ConfigParser, Properties, PropertiesSource};

use super::{FileLayout, text_of};
use crate::java::Layout;

/// Other values are ignored, as the specification has it for those that a tool does not support.
const INDENTS: RangeInclusive<usize> = 1..=16;
const WIDTHS: RangeInclusive<usize> = 40..=200;

#[derive(Default)]
pub struct EditorConfig {
    properties: Properties,
    warnings: Vec<String>,
}

impl EditorConfig {
    /// `ec4rs` could find the files too, but stumbles over a byte-order mark or a Latin-1 comment.
    pub fn of(path: &Path) -> Self {
        let (path, mut config) = (normalised(path), Self::default());
        let mut files = Vec::new();
        for folder in path.ancestors().skip(1) {
            let file = folder.join(".editorconfig");
            let Some(text) = text_of(&file) else { continue };
            let Ok(parser) = ConfigParser::new(std::io::Cursor::new(text)) else {
                config.warn(&file, "a line before its first section");
                continue;
            };
            let is_root = parser.is_root;
            files.push((file, path.strip_prefix(folder).unwrap_or(&path), parser));
            if is_root {
                break;
            }
        }
        for (file, below, mut parser) in files.into_iter().rev() {
            if parser.apply_to(&mut config.properties, below).is_err() {
                config.warn(&file, &format!("line {}", parser.line_no()));
            }
        }
        config
    }

    fn warn(&mut self, file: &Path, line: &str) {
        self.warnings.push(format!(
            "{}: {line} is neither `[pattern]` nor `key = value`, so that section and the rest are ignored",
            host::home::shown(file)
        ));
    }

    pub fn applied_to(self, mut layout: FileLayout) -> FileLayout {
        layout.code = self.code(layout.code);
        match self.word("end_of_line").as_str() {
            "lf" => layout.line_end = "\n",
            "crlf" => layout.line_end = "\r\n",
            _ => {}
        }
        if let Ok(is_wanted) = self.word("insert_final_newline").parse() {
            layout.has_final_newline = is_wanted;
        }
        layout.warnings.extend(self.warnings);
        layout
    }

    fn code(&self, usual: Layout) -> Layout {
        let uses_tabs = match self.word("indent_style").as_str() {
            "tab" => true,
            "space" => false,
            _ => usual.uses_tabs,
        };
        let size = self.number("indent_size", INDENTS);
        let tab_width = self.number("tab_width", INDENTS).or(size);
        let tab_width = tab_width.unwrap_or(usual.tab_width);
        let is_one_tab = uses_tabs || self.word("indent_size") == "tab";
        let indent = size.unwrap_or(if is_one_tab { tab_width } else { usual.indent });
        let code = usual.indented(indent, uses_tabs);
        let continuation = self.number("ij_continuation_indent_size", INDENTS);
        // Lines that may be of any length still read best at the usual one.
        let is_unlimited = self.word("max_line_length") == "off"
            || self
                .number("max_line_length", WIDTHS.end() + 1..=usize::MAX)
                .is_some();
        let width = self.number("max_line_length", WIDTHS);
        let width = width.or(is_unlimited.then(|| Layout::default().width));
        Layout {
            tab_width,
            continuation: continuation.unwrap_or(code.continuation),
            width: width.unwrap_or(code.width),
            ..code
        }
    }

    fn word(&self, key: &str) -> String {
        let value = self.properties.get_raw_for_key(key);
        value.into_str().to_ascii_lowercase()
    }

    fn number(&self, key: &str, sensible: RangeInclusive<usize>) -> Option<usize> {
        (self.word(key).parse().ok()).filter(|it| sensible.contains(it))
    }
}

/// Absolute and without `..`, so that its ancestors are the folders that it lies in.
fn normalised(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in std::path::absolute(path).unwrap_or_default().components() {
        match part {
            Component::ParentDir => _ = plain.pop(),
            _ => plain.push(part),
        }
    }
    plain
}
