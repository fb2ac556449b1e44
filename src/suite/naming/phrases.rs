//! Calls, types and values as words for a test's name.

use engine::catalog::access::Access;
use engine::catalog::{Action, Invokable, Role};
use engine::harness::Subject;
use engine::harness::case::{Arg, Case, Step};
use engine::harness::values::to_float;
use itertools::Itertools;
use program::{ClassId, OBJECT, Type, simple_name};
use solver::Primitive;

use crate::suite::shrink::name_at;
use crate::suite::{Expected, capitalise, split, words};

pub fn action_name(subject: &Subject, invokable: &Invokable) -> String {
    let program = subject.program;
    match invokable.action {
        Action::Call { method, .. } if !program.method(method).is_constructor() => {
            words(&program.method(method).name)
        }
        Action::Load(field) | Action::Store(field) => words(&program.field(field).name),
        Action::RoundTrip(_) => "Serialization".into(),
        _ => "Constructor".into(),
    }
}

/// The last call in words.
pub fn last_action(subject: &Subject, case: &Case) -> String {
    action_name(subject, case.invokable(&subject.catalog, case.len() - 1))
}

/// The same after where its receiver comes from.
pub fn full_action(subject: &Subject, case: &Case) -> String {
    prefix(subject, case) + &last_action(subject, case)
}

/// A number as the constant that the code has for a property, without the words of that.
pub fn code_words(subject: &Subject, class: ClassId, property: &str, bits: u64) -> Option<String> {
    let (program, catalog) = (subject.program, &subject.catalog);
    let codes = catalog.codes(Access::from_package_of(program, catalog.subject));
    let name = words(
        &program
            .field(codes.name(class, property, bits as i64)?)
            .name,
    );
    Some(name.strip_prefix(&words(property)).unwrap_or(&name).into())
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
        Some(source)
            if let Some(made) = source.result.map(|it| catalog.ty(it).class)
                && catalog.nest.contains(&made) =>
        {
            words(subject.program.class(made).simple_name())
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

/// A variable's name in words, or those of its type if it only abbreviates that: `cb` is a callback.
pub fn spelled_out(name: &str, ty: &Type) -> String {
    let (own, by_type) = (words(name), type_words(ty));
    let own = own
        .strip_prefix('A')
        .filter(|it| *it == by_type)
        .map_or(own.clone(), String::from);
    let lower = by_type.to_lowercase();
    let mut letters = lower.chars();
    let is_within = own
        .to_lowercase()
        .chars()
        .all(|it| letters.any(|other| other == it));
    let is_whole = split(&own)
        .all(|word| by_type.contains(word) && split(&by_type).any(|it| it.ends_with(word)));
    let is_object = ty
        .class_name()
        .is_some_and(|it| !it.starts_with("java/lang/"));
    if is_object && is_within && !is_whole {
        by_type
    } else {
        own
    }
}

const COUNTS: [&str; 3] = ["Two", "Three", "Four"];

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
        Expected::Text(ref text) if last.args.contains(&Arg::Text(text[..].into())) => {
            "ItsArgument".into()
        }
        Expected::Text(ref text) if let Some(name) = source(&Arg::Text(text[..].into())) => name,
        Expected::Text(ref text) => text_words(text)?,
        Expected::Array(_) | Expected::List(_) | Expected::Set(_) if expected.is_blank() => {
            "Empty".into()
        }
        Expected::Array(ref all) | Expected::List(ref all) | Expected::Set(ref all) => {
            match &all[..] {
                [only @ (Expected::Text(_) | Expected::Same(_))] => {
                    let own = value_words(subject, case, only)
                        .filter(|it| split(it).count() <= 2 && it != "Itself")?;
                    format!("Only{own}")
                }
                [Expected::Number(..), ..] => return None,
                _ => format!("{}Elements", COUNTS.get(all.len().checked_sub(2)?)?),
            }
        }
        Expected::Instance(class) => words(subject.program.class(class).simple_name()),
        Expected::Same(step) if last.receiver(&subject.catalog) == Some(step) => "Itself".into(),
        Expected::Same(step) if last.uses(step) => "ItsArgument".into(),
        Expected::Same(step) if let Some(name) = source(&Arg::Result(step)) => name,
        Expected::Same(step) if case.steps[step].call == last.call => "SameInstance".into(),
        Expected::Constant(field) => words(&subject.program.field(field).name),
        _ => return None,
    })
}

pub fn text_words(text: &[u16]) -> Option<String> {
    let text = String::from_utf16_lossy(text);
    let is_words = text.chars().all(|it| it.is_ascii_alphabetic() || it == ' ');
    let is_filler = text.to_lowercase().contains("aa");
    (is_words && !is_filler && (3..=16).contains(&text.len())).then(|| words(&text))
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

const SIGNS: [(char, &str); 36] = [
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
    ('~', "Tilde"),
    ('`', "Backtick"),
    ('$', "Dollar"),
    ('!', "ExclamationMark"),
    ('|', "Pipe"),
    ('^', "Caret"),
    ('_', "Underscore"),
    ('\r', "Return"),
    (' ', "Space"),
    ('\n', "Newline"),
    ('\t', "Tab"),
];

/// A few signs, spelled out: `--` is `DashDash`. A character without a name goes by its kind.
pub fn spelled(text: &[u16]) -> Option<String> {
    let sign = |&unit: &u16| {
        SIGNS
            .iter()
            .find(|it| it.0 as u32 == u32::from(unit))
            .map(|it| it.1)
    };
    let signs: Option<String> = text.iter().map(sign).collect();
    let kind = || {
        Some(
            match char::decode_utf16(text.iter().copied())
                .exactly_one()
                .ok()?
            {
                Err(_) => "LoneSurrogate",
                Ok(it) if it.is_control() => "ControlCharacter",
                Ok(it) if it.is_ascii_digit() => "Digit",
                Ok(it) if it.is_ascii_uppercase() => "CapitalLetter",
                Ok('a') => return None,
                Ok(it) if it.is_ascii_lowercase() => "SmallLetter",
                Ok(_) if text.len() > 1 => "SurrogatePair",
                Ok(_) => "NotAscii",
            },
        )
    };
    signs
        .filter(|_| (1..=3).contains(&text.len()))
        .or_else(|| kind().map(String::from))
}

/// Where a text that is mostly signs has one: `a/` is `EndsWithSlash`.
pub fn marked(text: &[u16]) -> Option<String> {
    let is_sign =
        |&it: &u16| char::from_u32(it.into()).is_none_or(|it| !it.is_ascii_alphanumeric());
    let at = text
        .iter()
        .position(is_sign)
        .filter(|_| text.iter().filter(|it| !is_sign(it)).count() <= 2)?;
    let length = text[at..].iter().take_while(|it| is_sign(it)).count();
    let verb = match at {
        0 => "StartsWith",
        _ if at + length == text.len() => "EndsWith",
        _ => "Contains",
    };
    Some(verb.to_string() + &spelled(&text[at..at + length])?)
}
