//! Calls, types and values as words for a test's name.

use engine::catalog::{Action, Invokable, Role};
use engine::harness::Subject;
use engine::harness::case::{Arg, Case, Step};
use engine::harness::values::to_float;
use program::{OBJECT, Type, simple_name};
use solver::Primitive;

use crate::suite::shrink::name_at;
use crate::suite::{Expected, capitalise, words};

pub fn action_name(subject: &Subject, invokable: &Invokable) -> String {
    let program = subject.program;
    match invokable.action {
        Action::Call { method, .. } if !program.method(method).is_constructor() => {
            words(&program.method(method).name)
        }
        Action::Load(field) | Action::Store(field) => words(&program.field(field).name),
        _ => "Constructor".into(),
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
    let is_subject = |ty| catalog.ty(ty).class == catalog.subject;
    match last.receiver(catalog).map(|it| case.invokable(catalog, it)) {
        Some(source) if source.has_receiver && !catalog.nest.contains(&owner) => {
            action_name(subject, source)
        }
        Some(source) if source.result.is_some_and(is_subject) => String::new(),
        Some(source)
            if source.role == Role::Target && !subject.program.class(owner).is_on_class_path() =>
        {
            action_name(subject, source)
        }
        _ => words(subject.program.class(owner).simple_name()),
    }
}

pub fn type_words(ty: &Type) -> String {
    match ty {
        Type::Primitive(primitive) => capitalise(program::keyword(*primitive)),
        Type::Array(element) => type_words(element) + "Array",
        other => words(simple_name(other.class_name().unwrap_or(OBJECT))),
    }
}

pub fn value_words(subject: &Subject, case: &Case, expected: &Expected) -> Option<String> {
    let last = &case.steps[case.len() - 1];
    // A value that the test has put in is named after the place where it went.
    let source = |arg: &Arg| {
        let place = |(at, step): (usize, &Step)| {
            let first = usize::from(subject.catalog.invokable(step.call).has_receiver);
            Some((
                at,
                (first..step.args.len()).rfind(|&it| step.args[it] == *arg)?,
            ))
        };
        let (step, position) = case.steps.iter().enumerate().find_map(place)?;
        let name = words(&name_at(subject, case, step, position).filter(|it| it.len() > 2)?);
        Some(match case.invokable(&subject.catalog, step).stubbing() {
            Some(it) if !subject.program.method(it.method).name.starts_with("get") => {
                format!("ResultOf{name}")
            }
            _ => name,
        })
    };
    Some(match *expected {
        Expected::Null => "Null".into(),
        Expected::Number(ty, bits) | Expected::Boxed(ty, bits) => {
            let given = [Arg::Number(ty, bits), Arg::Boxed(ty, bits)];
            let echo = given.iter().filter(|_| bits as i64 > 1).find_map(source);
            echo.or(primitive_words(ty, bits))?
        }
        Expected::Text(ref text) if text.is_empty() => "EmptyString".into(),
        Expected::Text(ref text) if let Some(name) = source(&Arg::Text(text[..].into())) => name,
        Expected::Text(ref text) => {
            let text = String::from_utf16_lossy(text);
            let is_words = text.chars().all(|it| it.is_ascii_alphabetic() || it == ' ');
            let is_filler = text.to_lowercase().contains("aa");
            (is_words && !is_filler && (3..=16).contains(&text.len())).then(|| words(&text))?
        }
        Expected::Array(_) | Expected::List(_) | Expected::Set(_) if expected.is_blank() => {
            "Empty".into()
        }
        Expected::Instance(class) => words(subject.program.class(class).simple_name()),
        Expected::Same(step) if last.receiver(&subject.catalog) == Some(step) => "Itself".into(),
        Expected::Same(step) if last.uses(step) => "ItsArgument".into(),
        Expected::Same(step) => source(&Arg::Result(step))?,
        Expected::Constant(field) => words(&subject.program.field(field).name),
        _ => return None,
    })
}

pub fn primitive_words(ty: Primitive, bits: u64) -> Option<String> {
    let float = ty.sort().is_float().then(|| to_float(ty, bits));
    match ty {
        Primitive::Boolean => Some(if bits == 0 { "False" } else { "True" }.into()),
        Primitive::Char => None,
        _ if float.is_some_and(f64::is_nan) => Some("NaN".into()),
        _ if float.is_some_and(f64::is_infinite) => Some("Infinite".into()),
        _ => number(ty, bits),
    }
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
        1.0 => "One".into(),
        ..0.0 => "Negative".into(),
        _ if value.fract() != 0.0 || value >= 1e6 => return None,
        _ => value.to_string(),
    })
}

const SIGNS: [(char, &str); 30] = [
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
    ('<', "LessThan"),
    ('>', "GreaterThan"),
    ('&', "Ampersand"),
    ('%', "Percent"),
    ('?', "QuestionMark"),
    ('@', "At"),
    ('_', "Underscore"),
    ('\r', "Return"),
    (' ', "Space"),
    ('\n', "Newline"),
    ('\t', "Tab"),
];

/// A short text, spelled out: `--a=` is `DashDashAEquals`.
pub fn spelled(text: &[u16]) -> Option<String> {
    let text = String::from_utf16_lossy(text);
    (1..=8).contains(&text.len()).then_some(())?;
    let piece = |piece: &[u8]| match SIGNS.iter().find(|sign| piece == [sign.0 as u8]) {
        Some(sign) => Some(sign.1.to_string()),
        None if piece[0].is_ascii_alphanumeric() => str::from_utf8(piece).ok().map(capitalise),
        None => None,
    };
    let is_one_word = |a: &u8, b: &u8| a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric();
    let spelled: Option<String> = text.as_bytes().chunk_by(is_one_word).map(piece).collect();
    spelled.filter(|it| it.len() <= 28)
}
