//! Colours Java text. A wrong guess costs only a colour.

use crate::report::markup::put;

const KEYWORDS: &str = "abstract assert boolean break byte case catch char class continue default \
    do double else enum extends false final finally float for if implements import instanceof int \
    interface long native new null package private protected public return short static super \
    switch synchronized this throw throws transient true try void volatile while";
const QUOTES: [&str; 3] = ["\"\"\"", "\"", "'"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Plain,
    Keyword,
    Literal,
    Comment,
}

pub type Line<'a> = Vec<(Style, &'a str)>;

pub fn lines(text: &str) -> Vec<Line<'_>> {
    let (mut lines, mut line, mut rest) = (Vec::new(), Line::new(), text);
    while !rest.is_empty() {
        let (style, length) = token(rest);
        for (at, piece) in rest[..length].split('\n').enumerate() {
            if at > 0 {
                lines.push(std::mem::take(&mut line));
            }
            line.extend((!piece.is_empty()).then_some((style, piece)));
        }
        rest = &rest[length..];
    }
    lines.extend((!line.is_empty()).then_some(line));
    lines
}

/// The style and length of what a text, which is not empty, starts with.
fn token(text: &str) -> (Style, usize) {
    let is_word = |char: char| char.is_alphanumeric() || char == '_' || char == '$';
    let until = |from: usize, end: &str| {
        text[from..]
            .find(end)
            .map_or(text.len(), |at| from + at + end.len())
    };
    if text.starts_with("//") {
        (Style::Comment, until(2, "\n"))
    } else if text.starts_with("/*") {
        (Style::Comment, until(2, "*/"))
    } else if let Some(quote) = QUOTES.into_iter().find(|it| text.starts_with(it)) {
        (Style::Literal, literal_length(text, quote))
    } else if text.starts_with(is_word) {
        let word = text.split(|it| !is_word(it)).next().unwrap_or(text);
        match KEYWORDS.split(' ').any(|it| it == word) {
            true => (Style::Keyword, word.len()),
            false => (Style::Plain, word.len()),
        }
    } else {
        (Style::Plain, text.chars().next().map_or(1, char::len_utf8))
    }
}

fn literal_length(text: &str, quote: &str) -> usize {
    let mut chars = text.char_indices().skip(quote.len());
    while let Some((at, char)) = chars.next() {
        match char {
            '\\' => _ = chars.next(),
            '\n' if quote.len() == 1 => return at,
            _ if text[at..].starts_with(quote) => return at + quote.len(),
            _ => {}
        }
    }
    text.len()
}

pub fn line(out: &mut String, line: &Line) {
    for (style, text) in line {
        match style {
            Style::Plain => put!(out, "{}", text),
            Style::Keyword => put!(out, "<b>{}</b>", text),
            Style::Literal => put!(out, "<var>{}</var>", text),
            Style::Comment => put!(out, "<i>{}</i>", text),
        }
    }
}

pub fn block(out: &mut String, text: &str) {
    *out += "<pre><code>";
    for (at, each) in lines(text).iter().enumerate() {
        out.extend((at > 0).then_some('\n'));
        line(out, each);
    }
    *out += "</code></pre>";
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn tells_comments_from_literals() {
        let out = &mut String::new();
        block(out, "if (s == \"\\\"/*\") /* a\n' */ x('\"'); // int");
        assert_eq!(
            out,
            "<pre><code><b>if</b> (s == <var>&quot;\\&quot;/*&quot;</var>) <i>/* a</i>\n\
             <i>' */</i> x(<var>'&quot;'</var>); <i>// int</i></code></pre>"
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn keeps_every_line(text in "(/|\\*|\"|\"\"\"|'|\\\\|\n|if|é| ){0,30}") {
            let join = |line: &Line| line.iter().map(|it| it.1).collect::<String>();
            let kept: Vec<String> = lines(&text).iter().map(join).collect();
            prop_assert_eq!(kept, text.lines().collect::<Vec<_>>());
        }
    }
}
