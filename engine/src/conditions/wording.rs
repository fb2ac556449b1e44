//! Puts a condition into words, for the name of a test.

use super::tokens::{Token, tokens};
use super::{Expression, Span};

const OPERATORS: [(&str, &str); 18] = [
    ("==", "is"),
    ("!=", "is_not"),
    ("<", "is_below"),
    ("<=", "is_at_most"),
    (">", "exceeds"),
    (">=", "is_at_least"),
    ("&&", "and"),
    ("||", "or"),
    ("!", "not"),
    ("+", "plus"),
    ("-", "minus"),
    ("*", "times"),
    ("/", "over"),
    ("%", "mod"),
    ("&", "masked"),
    ("<<", "shifted"),
    (">>", "shifted"),
    (">>>", "shifted"),
];

impl Expression {
    /// The words of each operand of the outermost `&&`s, but for those on how the call ends, which
    /// a test's name says anyway.
    pub fn words(&self) -> Vec<Vec<String>> {
        let word = |text: &str, (token, span): (Token, Span)| match token {
            Token::Word(word) => Some(word),
            Token::Number(..) => Some(text[span].replace('.', "_point_")),
            Token::Text(units) => Some(String::from_utf16_lossy(&units)),
            Token::Symbol(symbol) => Some(OPERATORS.iter().find(|it| it.0 == symbol)?.1.into()),
            Token::End => None,
        };
        let words = |text: &str| {
            let tokens = tokens(text).into_iter().flatten();
            Vec::from_iter(tokens.filter_map(|it| word(text, it)))
        };
        (self.operands().into_iter())
            .map(|it| words(&self.text[it.span.clone()]))
            .filter(|words| !words.iter().any(|it| it == "result" || it == "thrown"))
            .collect()
    }
}
