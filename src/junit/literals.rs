//! Numbers, characters and strings as Java source, in ASCII.

use std::fmt::Write;

use engine::harness::values::to_float;
use program::{STRING, box_name};
use solver::Primitive;

use super::imports::Imports;

/// A run of one character this long is written as a repetition.
const LONG_RUN: usize = 48;
const LONGEST_LITERAL: usize = 92;
/// A constant has at most 65,535 bytes, and a character takes up to three.
const LONGEST_CONSTANT: usize = 65_535 / 3;

/// A literal of exactly this type.
pub fn typed_number(imports: &mut Imports, ty: Primitive, bits: u64) -> String {
    let text = number(imports, ty, bits);
    match ty {
        Primitive::Byte | Primitive::Short if !text.contains('.') => {
            format!("({}) {text}", program::keyword(ty))
        }
        _ => text,
    }
}

/// A literal that can be assigned to this type.
pub fn number(imports: &mut Imports, ty: Primitive, bits: u64) -> String {
    let mut constant = |name: &str| format!("{}.{name}", imports.named(box_name(ty)));
    let (value, suffix) = (bits as i64, if ty == Primitive::Long { "L" } else { "" });
    match (ty, ty.range()) {
        (Primitive::Boolean, _) => (bits != 0).to_string(),
        (Primitive::Char, _) => format!("'{}'", escape(bits as u16, b'\'')),
        (Primitive::Float | Primitive::Double, _) => float(ty, bits, constant),
        (_, Some((min, _))) if value == min => constant("MIN_VALUE"),
        (_, Some((_, max))) if value == max => constant("MAX_VALUE"),
        (Primitive::Int | Primitive::Long, Some((min, _))) if value.abs_diff(min) <= 2 => {
            format!("{} + {}", constant("MIN_VALUE"), value - min)
        }
        (Primitive::Int | Primitive::Long, Some((_, max))) if value.abs_diff(max) <= 2 => {
            format!("{} - {}", constant("MAX_VALUE"), max - value)
        }
        _ => format!("{value}{suffix}"),
    }
}

fn float(ty: Primitive, bits: u64, mut constant: impl FnMut(&str) -> String) -> String {
    let value = to_float(ty, bits);
    let sign = if value < 0.0 { "-" } else { "" };
    let (max, min) = match ty {
        Primitive::Float => (f32::MAX.into(), f32::from_bits(1).into()),
        _ => (f64::MAX, f64::from_bits(1)),
    };
    match value {
        _ if value.is_nan() => constant("NaN"),
        f64::INFINITY => constant("POSITIVE_INFINITY"),
        f64::NEG_INFINITY => constant("NEGATIVE_INFINITY"),
        _ if value.abs() == max => format!("{sign}{}", constant("MAX_VALUE")),
        _ if value.abs() == min => format!("{sign}{}", constant("MIN_VALUE")),
        _ if ty == Primitive::Float => format!("{:?}f", value as f32),
        _ => format!("{value:?}"),
    }
}

/// How far results may be off, unless all are round. `Math` may differ in the last digit.
pub fn tolerance(ty: Primitive, values: &[u64]) -> Option<String> {
    let (digits, least, round_bits, suffix) = match ty {
        Primitive::Float => (5, -37, 40, "f"),
        Primitive::Double => (12, -307, 24, ""),
        _ => return None,
    };
    let values = values.iter().map(|&bits| to_float(ty, bits).abs());
    let inexact = values.filter(|it| it.is_finite() && it.to_bits().trailing_zeros() < round_bits);
    let magnitude = inexact.reduce(f64::max)?.log10().floor() as i32;
    Some(format!("1e{}{suffix}", (magnitude - digits).max(least)))
}

pub fn string(imports: &mut Imports, text: &[u16]) -> String {
    let (mut parts, mut plain) = (Vec::new(), Vec::new());
    for run in text.chunk_by(|a, b| a == b) {
        if run.len() < LONG_RUN {
            plain.extend(run);
        } else {
            parts.extend(quoted(&std::mem::take(&mut plain)));
            parts.push(repeated(imports, run[0], run.len()));
        }
    }
    parts.extend(quoted(&plain));
    match parts[..] {
        [] => "\"\"".into(),
        // javac would fold a sum of literals into one constant again.
        _ if text.len() > LONGEST_CONSTANT => {
            format!("{}.join(\"\", {})", imports.named(STRING), parts.join(", "))
        }
        _ => parts.join(" + "),
    }
}

/// Literals that each fit a line, and that end after a space where they can.
fn quoted(mut units: &[u16]) -> Vec<String> {
    let mut pieces = Vec::new();
    while !units.is_empty() {
        let (mut escaped, mut width) = (Vec::new(), 0);
        for &unit in units {
            let text = escape(unit, b'"');
            width += text.len();
            if width > LONGEST_LITERAL {
                let space = escaped.iter().rposition(|it| it == " ");
                escaped.truncate(space.map_or(escaped.len(), |at| at + 1));
                break;
            }
            escaped.push(text);
        }
        units = &units[escaped.len()..];
        pieces.push(format!("\"{}\"", escaped.concat()));
    }
    pieces
}

fn repeated(imports: &mut Imports, unit: u16, count: usize) -> String {
    let piece = format!("\"{}\"", escape(unit, b'"'));
    if imports.release >= 11 {
        return format!("{piece}.repeat({count})");
    }
    let (string, collections) = (
        imports.named(STRING),
        imports.named("java/util/Collections"),
    );
    format!("{string}.join(\"\", {collections}.nCopies({count}, {piece}))")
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

/// Escapes what names brought into a line.
pub fn ascii(line: &str) -> String {
    line.encode_utf16().fold(String::new(), |mut text, unit| {
        match u8::try_from(unit).ok().filter(u8::is_ascii) {
            Some(byte) => text.push(byte.into()),
            None => drop(write!(text, "\\u{unit:04x}")),
        }
        text
    })
}
