//! Calls, types and values as words for a test's name.

use engine::catalog::{Action, Invokable};
use engine::harness::Subject;
use engine::harness::case::Case;
use engine::harness::values::to_float;
use program::Type;
use solver::Primitive;

use super::Expected;

pub fn capitalise(name: &str) -> String {
    let mut chars = name.chars();
    chars
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(chars)
        .collect()
}

/// A name as capitalised words, with only what is safe in any identifier.
pub fn words(name: &str) -> String {
    let is_constant = !name.chars().any(char::is_lowercase);
    let parts = name.split(|char: char| !char.is_alphanumeric());
    parts
        .map(|part| {
            capitalise(&if is_constant {
                part.to_lowercase()
            } else {
                part.into()
            })
        })
        .collect()
}

pub fn action_name(subject: &Subject, invokable: &Invokable) -> String {
    let program = subject.program;
    match invokable.action {
        Action::Call { method, .. } if program.method(method).is_constructor() => {
            "Constructor".into()
        }
        Action::Call { method, .. } => words(&program.method(method).name),
        Action::Load(field) | Action::Store(field) => words(&program.field(field).name),
        Action::NewArray | Action::ClassLiteral(_) | Action::Stub(_) => "Constructor".into(),
    }
}

/// Where the last call's receiver comes from, unless it is the class under test itself.
pub fn prefix(subject: &Subject, case: &Case) -> String {
    let catalog = &subject.catalog;
    let last = &case.steps[case.len() - 1];
    let owner = match catalog.invokable(last.call).action {
        Action::Call { owner, .. } if owner != catalog.subject => owner,
        _ => return String::new(),
    };
    match last
        .receiver(catalog)
        .map(|step| case.invokable(catalog, step))
    {
        Some(source) if source.has_receiver && !catalog.nest.contains(&owner) => {
            action_name(subject, source)
        }
        _ if last
            .receiver(catalog)
            .and_then(|it| case.result_type(catalog, it))
            .is_some_and(|it| catalog.ty(it).class == catalog.subject) =>
        {
            String::new()
        }
        _ => words(subject.program.class(owner).simple_name()),
    }
}

pub fn type_words(ty: &Type) -> String {
    match ty {
        Type::Primitive(primitive) => capitalise(program::keyword(*primitive)),
        Type::Array(element) => type_words(element) + "Array",
        other => words(
            other
                .class_name()
                .and_then(|name| name.rsplit(['/', '$']).next())
                .unwrap_or("Object"),
        ),
    }
}

pub fn value_words(subject: &Subject, case: &Case, expected: &Expected) -> Option<String> {
    Some(match *expected {
        Expected::Null => "Null".into(),
        Expected::Number(Primitive::Boolean, bits) | Expected::Boxed(Primitive::Boolean, bits) => {
            if bits == 0 { "False" } else { "True" }.into()
        }
        Expected::Number(Primitive::Char, _) | Expected::Boxed(Primitive::Char, _) => return None,
        Expected::Number(ty, bits) | Expected::Boxed(ty, bits) => special_float(ty, bits)
            .map(String::from)
            .or_else(|| number(ty, bits))?,
        Expected::Text(ref text) if text.is_empty() => "EmptyString".into(),
        Expected::Text(ref text) => {
            let text = String::from_utf16(text)
                .ok()
                .filter(|it| (3..=16).contains(&it.len()) && !it.to_lowercase().contains("aa"))?;
            text.chars()
                .all(|it| it.is_ascii_alphabetic() || it == ' ')
                .then(|| words(&text))?
        }
        Expected::Array(ref elements) | Expected::List(ref elements) if elements.is_empty() => {
            "Empty".into()
        }
        Expected::Same(step)
            if case.steps[case.len() - 1].receiver(&subject.catalog) == Some(step) =>
        {
            "Itself".into()
        }
        Expected::Same(step) if case.steps[case.len() - 1].uses(step) => "ItsArgument".into(),
        Expected::Constant(field) => words(&subject.program.field(field).name),
        _ => return None,
    })
}

pub fn number(ty: Primitive, bits: u64) -> Option<String> {
    let is_float = ty.sort().is_float();
    let value = match is_float {
        true => to_float(ty, bits),
        false => bits as i64 as f64,
    };
    let is = |extremes: [i64; 2]| !is_float && extremes.contains(&(bits as i64));
    Some(match value {
        _ if is([i32::MIN.into(), i64::MIN]) => "MinValue".into(),
        _ if is([i32::MAX.into(), i64::MAX]) => "MaxValue".into(),
        0.0 => "Zero".into(),
        _ if value.fract() != 0.0 || value.abs() >= 1e6 => return None,
        _ if value < 0.0 => format!("Minus{}", -value),
        _ => value.to_string(),
    })
}

fn special_float(ty: Primitive, bits: u64) -> Option<&'static str> {
    let value = ty.sort().is_float().then(|| to_float(ty, bits))?;
    if value.is_nan() {
        Some("NaN")
    } else {
        value.is_infinite().then_some("Infinite")
    }
}

const SIGNS: [(char, &str); 24] = [
    ('-', "Dash"),
    ('=', "Equals"),
    ('.', "Dot"),
    (',', "Comma"),
    (':', "Colon"),
    (';', "Semicolon"),
    ('/', "Slash"),
    ('\\', "Backslash"),
    ('"', "Quote"),
    ('\'', "Apostrophe"),
    ('#', "Hash"),
    ('*', "Star"),
    ('+', "Plus"),
    ('[', "Bracket"),
    (']', "ClosingBracket"),
    ('{', "Brace"),
    ('}', "ClosingBrace"),
    ('(', "Paren"),
    (')', "ClosingParen"),
    ('<', "Less"),
    ('>', "Greater"),
    (' ', "Space"),
    ('\n', "Newline"),
    ('\t', "Tab"),
];

/// A short text, spelled out: `--a=` is `DashDashAEquals`.
pub fn spelled(text: &[u16]) -> Option<String> {
    let text = String::from_utf16(text)
        .ok()
        .filter(|it| (1..=8).contains(&it.len()))?;
    let piece = |piece: &[u8]| match SIGNS.iter().find(|sign| piece == [sign.0 as u8]) {
        Some(sign) => Some(sign.1.to_string()),
        None => piece[0]
            .is_ascii_alphanumeric()
            .then(|| capitalise(&String::from_utf8_lossy(piece))),
    };
    let pieces = text
        .as_bytes()
        .chunk_by(|a, b| a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric());
    pieces
        .map(piece)
        .collect::<Option<String>>()
        .filter(|it| it.len() <= 28)
}
