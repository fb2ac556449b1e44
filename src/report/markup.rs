//! Writes XML and XHTML so that text from the user's code stays text.

use std::fmt::{self, Display, Write};

/// Like `write!` into a `String`, but every argument is escaped. The `concat!` keeps the template
/// from capturing a variable, which would go unescaped.
macro_rules! put {
    ($out:expr, $template:literal $(, $argument:expr)* $(,)?) => {{
        _ = std::fmt::Write::write_fmt(
            &mut *$out,
            format_args!(concat!($template) $(, $crate::report::markup::Escaped(&$argument))*),
        );
    }};
}
pub(super) use put;

pub fn attribute(out: &mut String, name: &'static str, value: impl Display) {
    put!(out, " {}=\"{}\"", name, value);
}

/// One that has no attributes, and holds only text.
pub fn element(out: &mut String, tag: &'static str, text: impl Display) {
    put!(out, "<{0}>{1}</{0}>", tag, text);
}

/// Fits both the content of an element and an attribute in double quotes.
pub struct Escaped<T>(pub T);

impl<T: Display> Display for Escaped<T> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        (visible(&self.0.to_string()).chars()).try_for_each(|char| match char {
            '&' => out.write_str("&amp;"),
            '<' => out.write_str("&lt;"),
            '>' => out.write_str("&gt;"),
            '"' => out.write_str("&quot;"),
            // An attribute would turn these into spaces.
            '\t' => out.write_str("&#9;"),
            '\n' => out.write_str("&#10;"),
            _ => out.write_char(char),
        })
    }
}

/// Spells as Java escapes control characters, what XML cannot hold, and what would reorder the text.
pub fn visible(text: &str) -> String {
    let mut spelled = String::with_capacity(text.len());
    for char in text.chars() {
        let reorders = matches!(char, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        let is_control = char.is_control() && !matches!(char, '\t' | '\n');
        if is_control || reorders || matches!(char, '\u{fffe}' | '\u{ffff}') {
            _ = write!(spelled, "\\u{:04x}", u32::from(char));
        } else {
            spelled.push(char);
        }
    }
    spelled
}

#[cfg(test)]
mod tests {
    #[test]
    fn escapes_every_argument() {
        let out = &mut String::new();
        let text = "]]><\0\u{1b}\u{85}\u{202e}\u{ffff}é😀";
        put!(out, "<a b=\"{}\">{}</a>", "\"\n&", text);
        assert_eq!(
            out,
            r#"<a b="&quot;&#10;&amp;">]]&gt;&lt;\u0000\u001b\u0085\u202e\uffffé😀</a>"#
        );
    }
}
