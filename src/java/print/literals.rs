//! Numbers, characters and strings, as expressions whose leaves are tokens in ASCII.

use engine::harness::values::to_float;
use program::{STRING, Type, box_name};
use solver::Primitive;

use super::Layout;
use crate::java::tree::{Expr, Operator};

/// A run of one character this long is written as a repetition.
const LONG_RUN: usize = 48;
/// What a literal leaves of a continuation line, for the quotes, an operator and closing brackets.
const AROUND_LITERAL: usize = 12;
/// However narrow the lines are, a literal of this length stays whole.
const SHORT_LITERAL: usize = 20;
/// A constant has at most 65,535 bytes, and a character takes up to three.
const LONGEST_CONSTANT: usize = 65_535 / 3;

pub fn number(ty: Primitive, bits: u64) -> Expr {
    let value = bits as i64;
    let near = |limit, operator, by| constant(ty, limit).infix(operator, Expr::int(by));
    match (ty, ty.range()) {
        (Primitive::Boolean, _) => Expr::Name((bits != 0).to_string()),
        (Primitive::Char, _) => Expr::Name(format!("'{}'", escape(bits as u16, b'\''))),
        (Primitive::Float | Primitive::Double, _) => float(ty, to_float(ty, bits)),
        (_, Some((min, _))) if value == min => constant(ty, "MIN_VALUE"),
        (_, Some((_, max))) if value == max => constant(ty, "MAX_VALUE"),
        (Primitive::Byte | Primitive::Short, _) => Expr::int(value).cast(&Type::Primitive(ty)),
        (_, Some((min, _))) if value.abs_diff(min) <= 2 => {
            near("MIN_VALUE", Operator::Add, value - min)
        }
        (_, Some((_, max))) if value.abs_diff(max) <= 2 => {
            near("MAX_VALUE", Operator::Sub, max - value)
        }
        _ if value < 0 => Expr::Negate(Expr::Name(format!("{}{}", -value, suffix(ty))).into()),
        _ => Expr::Name(format!("{value}{}", suffix(ty))),
    }
}

fn constant(ty: Primitive, name: &str) -> Expr {
    Expr::class_named(box_name(ty)).field(name)
}

fn suffix(ty: Primitive) -> &'static str {
    match ty {
        Primitive::Long => "L",
        Primitive::Float => "f",
        _ => "",
    }
}

fn float(ty: Primitive, value: f64) -> Expr {
    let (max, min) = match ty {
        Primitive::Float => (f32::MAX.into(), f32::from_bits(1).into()),
        _ => (f64::MAX, f64::from_bits(1)),
    };
    match value {
        _ if value.is_nan() => constant(ty, "NaN"),
        f64::INFINITY => constant(ty, "POSITIVE_INFINITY"),
        f64::NEG_INFINITY => constant(ty, "NEGATIVE_INFINITY"),
        _ if value.is_sign_negative() => Expr::Negate(float(ty, -value).into()),
        _ if value == max => constant(ty, "MAX_VALUE"),
        _ if value == min => constant(ty, "MIN_VALUE"),
        _ if ty == Primitive::Float => Expr::Name(format!("{:?}f", value as f32)),
        _ => Expr::Name(format!("{value:?}")),
    }
}

pub fn power_of_ten(ty: Primitive, exponent: i32) -> String {
    format!("1e{exponent}{}", suffix(ty))
}

pub fn string(text: &[u16], release: u16, layout: Layout) -> Expr {
    let longest = layout.room(AROUND_LITERAL).max(SHORT_LITERAL);
    let (mut parts, mut plain) = (Vec::new(), Vec::new());
    for run in text.chunk_by(|a, b| a == b) {
        if run.len() < LONG_RUN {
            plain.extend(run);
        } else {
            parts.extend(pieces(&std::mem::take(&mut plain), longest));
            let (unit, count) = (quoted(&run[..1]), Expr::int(run.len() as i64));
            let collections = Expr::class_named("java/util/Collections");
            parts.push(match release {
                11.. => unit.call("repeat", [count]),
                _ => joined(vec![collections.call("nCopies", [count, unit])]),
            });
        }
    }
    parts.extend(pieces(&plain, longest));
    match text.len() > LONGEST_CONSTANT {
        // javac would fold a sum of literals into one constant again.
        true => joined(parts),
        false => Expr::join(Operator::Add, parts).unwrap_or(quoted(&[])),
    }
}

fn joined(parts: Vec<Expr>) -> Expr {
    Expr::class_named(STRING).call("join", [quoted(&[])].into_iter().chain(parts))
}

/// Literals that each fit a line, and that end after a space where they can.
fn pieces(mut units: &[u16], longest: usize) -> Vec<Expr> {
    let mut pieces = Vec::new();
    while !units.is_empty() {
        let mut width = 0;
        let overflow = escapes(units).position(|text| {
            width += text.len();
            width > longest
        });
        let end = overflow.map_or(units.len(), |end| {
            let space = units[..end].iter().rposition(|&it| it == u16::from(b' '));
            space.map_or(end, |at| at + 1)
        });
        pieces.push(quoted(&units[..end]));
        units = &units[end..];
    }
    pieces
}

fn quoted(units: &[u16]) -> Expr {
    let escaped: String = escapes(units).collect();
    Expr::Name(format!("\"{escaped}\""))
}

/// javac reads Unicode escapes in comments too.
pub fn comment(text: &str, room: usize) -> Vec<String> {
    let escaped: String = text.encode_utf16().map(|it| escape(it, b'\\')).collect();
    let mut lines: Vec<String> = Vec::new();
    for word in escaped.split(' ') {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < room => line.extend([" ", word]),
            _ => lines.push(format!("// {word}")),
        }
    }
    lines
}

/// javac 17 miscounts the backslashes after a lone high surrogate, so one there is in octal.
fn escapes(units: &[u16]) -> impl Iterator<Item = String> {
    let before = std::iter::once(&0).chain(units);
    before.zip(units).map(move |pair| match pair {
        (0xd800..0xdc00, 0x5c) => "\\134".into(),
        (_, &unit) => escape(unit, b'"'),
    })
}

/// A line break, quote or backslash must not be a Unicode escape, which javac reads first.
fn escape(unit: u16, quote: u8) -> String {
    match u8::try_from(unit) {
        Ok(b'\n') => "\\n".into(),
        Ok(b'\r') => "\\r".into(),
        Ok(b'\t') => "\\t".into(),
        Ok(8) => "\\b".into(),
        Ok(12) => "\\f".into(),
        Ok(byte) if byte == quote || byte == b'\\' => format!("\\{}", char::from(byte)),
        Ok(byte @ b' '..=b'~') => char::from(byte).into(),
        _ => format!("\\u{unit:04x}"),
    }
}

/// Escapes the letters of names.
pub fn ascii(text: &str) -> String {
    let spell = |unit| match u8::try_from(unit) {
        Ok(byte @ ..0x80) => char::from(byte).into(),
        _ => escape(unit, 0),
    };
    text.encode_utf16().map(spell).collect()
}
