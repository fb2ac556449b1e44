//! Splits an expression into Java's tokens.

use solver::Primitive;

use super::{Problem, Span};

/// Longer ones come first.
const SYMBOLS: [&str; 33] = [
    ">>>", "&&", "||", "==", "!=", "<=", ">=", "<<", ">>", "--", "++", "<", ">", "+", "-", "*",
    "/", "%", "&", "|", "^", "!", "~", "?", ":", "(", ")", "[", "]", "{", "}", ",", ".",
];

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    Word(String),
    /// A decimal `int` or `long` may be one above the largest, for a minus to negate.
    Number(Primitive, u64),
    Text(Vec<u16>),
    Symbol(&'static str),
    End,
}

pub fn tokens(text: &str) -> Result<Vec<(Token, Span)>, Problem> {
    let (mut found, mut at) = (Vec::new(), 0);
    loop {
        let rest = text[at..].trim_start();
        at = text.len() - rest.len();
        let Some(first) = rest.chars().next() else {
            found.push((Token::End, at..at));
            return Ok(found);
        };
        let is_word = |it: char| it.is_alphanumeric() || it == '_' || it == '$';
        let after_point = rest.strip_prefix('.').unwrap_or(rest);
        let (token, length) = match first {
            _ if after_point.starts_with(|it: char| it.is_ascii_digit()) => {
                let length = number_length(rest);
                let problem = |why| Problem::at(&(at..at + length), why);
                (number(&rest[..length]).map_err(problem)?, length)
            }
            _ if is_word(first) => {
                let length = rest.find(|it| !is_word(it)).unwrap_or(rest.len());
                (Token::Word(rest[..length].into()), length)
            }
            '"' | '\'' => quoted(rest, first, at)?,
            _ => match SYMBOLS.iter().find(|it| rest.starts_with(**it)) {
                Some(symbol) => (Token::Symbol(symbol), symbol.len()),
                None => {
                    let message = match first {
                        '=' => "`=` assigns; compare with `==`".into(),
                        _ => format!("{first:?} cannot be part of a Java expression"),
                    };
                    return Err(Problem::at(&(at..at + first.len_utf8()), message));
                }
            },
        };
        found.push((token, at..at + length));
        at += length;
    }
}

fn number_length(text: &str) -> usize {
    let is_hex = text.starts_with("0x") || text.starts_with("0X");
    let continues = |&(at, it): &(usize, char)| match it {
        '+' | '-' => !is_hex && text[..at].ends_with(['e', 'E']),
        _ => it.is_ascii_alphanumeric() || it == '_' || it == '.',
    };
    text.char_indices().take_while(continues).count()
}

fn number(text: &str) -> Result<Token, &'static str> {
    const MALFORMED: &str = "this is not a number that Java knows";
    const TOO_LARGE: &str = "this number is too large for its type";
    let text = text.replace('_', "").to_ascii_lowercase();
    if !text.starts_with("0x") && text.contains(['.', 'e', 'f', 'd']) {
        let (ty, bits, is_finite) = match text.strip_suffix('f') {
            Some(digits) => {
                let value: f32 = digits.parse().map_err(|_| MALFORMED)?;
                (Primitive::Float, value.to_bits().into(), value.is_finite())
            }
            None => {
                let digits = text.strip_suffix('d').unwrap_or(&text);
                let value: f64 = digits.parse().map_err(|_| MALFORMED)?;
                (Primitive::Double, value.to_bits(), value.is_finite())
            }
        };
        return is_finite
            .then_some(Token::Number(ty, bits))
            .ok_or(TOO_LARGE);
    }
    let (digits, ty, width) = match text.strip_suffix('l') {
        Some(digits) => (digits, Primitive::Long, 64),
        None => (&*text, Primitive::Int, 32),
    };
    let (digits, radix) = match digits.as_bytes() {
        [b'0', b'x', ..] => (&digits[2..], 16),
        [b'0', b'b', ..] => (&digits[2..], 2),
        [b'0', _, ..] => (digits, 8),
        _ => (digits, 10),
    };
    if digits.is_empty() || !digits.chars().all(|it| it.is_digit(radix)) {
        return Err(MALFORMED);
    }
    let largest = match radix {
        10 => 1 << (width - 1),
        _ => u64::MAX >> (64 - width),
    };
    match u64::from_str_radix(digits, radix) {
        Ok(value) if value <= largest && radix != 10 && ty == Primitive::Int => {
            Ok(Token::Number(ty, value as i32 as u64))
        }
        Ok(value) if value <= largest => Ok(Token::Number(ty, value)),
        _ if ty == Primitive::Int => Err("this number is too large for an int; end it with L"),
        _ => Err(TOO_LARGE),
    }
}

/// Reads the string or character that `text` starts with. `start` is where that lies in the whole.
fn quoted(text: &str, quote: char, start: usize) -> Result<(Token, usize), Problem> {
    let (mut units, mut at) = (Vec::new(), 1);
    loop {
        let Some(next) = text[at..].chars().next() else {
            let message = format!("the closing {quote} is missing");
            return Err(Problem::at(&(start..start + text.len()), message));
        };
        at += next.len_utf8();
        if next == '\\' {
            let span = start + at - 1..start + at;
            let (unit, length) = escape(&text[at..])
                .ok_or_else(|| Problem::at(&span, "this is not an escape that Java knows"))?;
            units.push(unit);
            at += length;
        } else if next != quote {
            units.extend_from_slice(next.encode_utf16(&mut [0; 2]));
        } else {
            break;
        }
    }
    match (quote, &units[..]) {
        ('"', _) => Ok((Token::Text(units), at)),
        (_, &[unit]) => Ok((Token::Number(Primitive::Char, unit.into()), at)),
        _ => Err(Problem::at(
            &(start..start + at),
            "single quotes hold one character; a string takes double quotes",
        )),
    }
}

/// The character that the text after a backslash stands for, and the length of that text.
fn escape(text: &str) -> Option<(u16, usize)> {
    let plain = match text.bytes().next()? {
        b'u' => {
            let digits = text.get(1..5).filter(|it| !it.starts_with('+'))?;
            return Some((u16::from_str_radix(digits, 16).ok()?, 5));
        }
        first @ b'0'..=b'7' => {
            let digits = text.bytes().take(if first < b'4' { 3 } else { 2 });
            let length = digits.take_while(|it| matches!(it, b'0'..=b'7')).count();
            return Some((u16::from_str_radix(&text[..length], 8).ok()?, length));
        }
        b'n' => b'\n',
        b'r' => b'\r',
        b't' => b'\t',
        b'b' => 8,
        b'f' => 12,
        b's' => b' ',
        same @ (b'\\' | b'"' | b'\'') => same,
        _ => return None,
    };
    Some((plain.into(), 1))
}
