//! Clauses for the values that decide, such as `WhenNameIsEmpty`.

use engine::catalog::files::FileKind;
use engine::catalog::{Action, Reply, Role};
use engine::harness::Subject;
use engine::harness::case::{Arg, Case};
use solver::Primitive;

use super::conditions;
use super::phrases::{
    code_words, last_action, marked, primitive_words, spelled, spelled_out, type_words,
};
use crate::suite::shrink::name_at;
use crate::suite::{Test, split, words};

/// The values that decide, each with its step, the latest first.
pub fn value_clauses(subject: &Subject, test: &Test) -> Vec<(usize, String)> {
    let (catalog, chosen, case) = (&subject.catalog, &test.chosen, &test.chosen.case);
    let own = last_action(subject, case);
    let clause = |step: usize, position: usize| {
        let (invokable, arg) = (
            case.invokable(catalog, step),
            &case.steps[step].args[position],
        );
        let is_passed =
            position >= usize::from(invokable.has_receiver) && !invokable.is_key(position);
        let ty = invokable.parameter(position).ty;
        // Any other constant had to give way to the first, if that could do.
        let is_decisive = match arg.result() {
            Some(it) => {
                case.invokable(catalog, it).action == Action::NewArray
                    || invokable.stubbing().is_some()
                        && case.steps[it].args.is_empty()
                        && case.invokable(catalog, it).method().is_some()
                    || catalog.ty(ty).producers.first() != Some(&case.steps[it].call)
            }
            None => chosen.decisive.contains(&(step, position)),
        };
        // Any file would do in a constructor that only has to succeed.
        let is_told = arg.result().is_none() || invokable.has_receiver || step + 1 == case.len();
        (is_passed && is_decisive && is_told && invokable.file().is_none()).then_some(())?;
        let is_entry = invokable.method().is_some_and(|it| {
            subject
                .program
                .extends(subject.program.method(it).class, "java/util/Map")
        });
        if let (true, Arg::Text(key), 1) = (
            is_entry && step + 1 < case.len() && invokable.role == Role::Support,
            arg,
            position,
        ) {
            return Some(format!(
                "When{}IsGiven",
                Some(words(&String::from_utf16_lossy(key)))
                    .filter(|it| (3..=40).contains(&it.len()))?
            ));
        }
        let key = case.steps[step].args[..position]
            .iter()
            .find_map(|it| match it {
                Arg::Text(key) if invokable.stubbing().is_some() => {
                    Some(words(&String::from_utf16_lossy(key)))
                }
                _ => None,
            });
        let method = invokable
            .stubbing()
            .map(|it| &subject.program.method(it.method).name);
        let asks = method.is_some_and(|it| !it.starts_with("get"));
        // One that the test has chosen says nothing.
        let is_own_key = case.steps[step].args[..position].iter().any(|key| {
            matches!(key, Arg::Text(_)) && case.args().filter(|it| *it == key).count() > 1
        });
        let key = key.filter(|it| !asks && !is_own_key && (3..=24).contains(&it.len()));
        let name = name_at(subject, case, step, position).filter(|it| it.len() > 1);
        let name = key
            .or(name.map(|it| spelled_out(&it, &catalog.ty(ty).ty)))
            .unwrap_or(if invokable.parameters_after_receiver().len() == 1 {
                "Input".into()
            } else {
                type_words(&catalog.ty(ty).ty)
            });
        let is_alone = chosen.decisive.iter().filter(|it| it.0 == step).count() == 1;
        let is_refused =
            test.throws.is_some() && is_alone && matches!(arg, Arg::Text(it) if it.len() > 1);
        let code = match (arg, invokable.method()) {
            (&Arg::Number(Primitive::Int, bits), Some(it)) => {
                code_words(subject, subject.program.method(it).class, &name, bits)
            }
            _ => None,
        };
        let value = code
            .or_else(|| special_value(subject, case, arg))
            .filter(|it| !(name.ends_with(it) || (is_refused && it.len() > 12)));
        if let (None, Arg::Text(text)) = (&value, arg)
            && let Some(mark) = marked(text).filter(|_| !asks)
        {
            return Some(format!("When{name}{mark}"));
        }
        let value = value.or(is_refused.then(|| "Invalid".into()))?;
        let asks = asks
            || (case.steps.iter()).any(|it| {
                it.uses(step)
                    && catalog
                        .invokable(it.call)
                        .stubbing()
                        .is_some_and(|it| it.reply == Reply::Sequence)
            });
        let state = name
            .strip_prefix("Is")
            .filter(|it| it.starts_with(char::is_uppercase));
        Some(match (state, &*value) {
            _ if invokable.action == Action::NewArray && !asks => format!("WhenOne{name}Is{value}"),
            (_, "Empty" | "Null") if asks && split(&name).next() == Some("Find") => {
                format!("When{name}FindsNothing")
            }
            (_, "Null") if invokable.stubbing().is_some() && !asks => {
                format!("When{name}IsMissing")
            }
            _ if name == own && asks => format!("WhenDelegateReturns{value}"),
            (None, "True" | "False") if asks && let Some(rest) = name.strip_prefix("Contains") => {
                format!(
                    "When{rest}Is{}",
                    if value == "True" {
                        "Present"
                    } else {
                        "Missing"
                    }
                )
            }
            (Some(state), "True" | "False")
                if let Some(said) = conditions::of_part(state, value == "True") =>
            {
                format!("When{said}")
            }
            (Some(state), "True") => format!("When{state}"),
            (Some(state), "False") => format!("WhenNot{state}"),
            _ if asks => format!("When{name}Returns{value}"),
            _ => format!("When{name}Is{value}"),
        })
    };
    let places = (0..case.len())
        .rev()
        .flat_map(|step| (0..case.steps[step].args.len()).map(move |it| (step, it)));
    places
        .filter_map(|(step, position)| Some((step, clause(step, position)?)))
        .collect()
}

/// A value that has a name of its own.
fn special_value(subject: &Subject, case: &Case, arg: &Arg) -> Option<String> {
    let is_word = |it: &String| !it.starts_with(|first: char| first.is_ascii_digit());
    match *arg {
        Arg::Null => Some("Null".into()),
        Arg::Text(ref text) if text.is_empty() => Some("Empty".into()),
        Arg::Text(ref text) if *text == [b' '.into()].into() => Some("Blank".into()),
        Arg::Text(ref text) => {
            let plain = String::from_utf16_lossy(text);
            let is_words = plain.len() <= 24
                && plain
                    .chars()
                    .all(|it| it.is_ascii_alphabetic() || "_-".contains(it));
            let spelling = spelled(text).or(is_words.then(|| words(&plain)));
            spelling.filter(|it| it.len() > 1 && is_word(it) && !it.to_lowercase().contains("aa"))
        }
        Arg::Number(Primitive::Char, unit) | Arg::Boxed(Primitive::Char, unit) => {
            spelled(&[unit as u16]).filter(|it| it.len() > 1)
        }
        // -1 would not have done, so the sign is not what matters.
        Arg::Number(ty, bits) | Arg::Boxed(ty, bits) => primitive_words(ty, bits)
            .filter(|it| it != "Negative" || ty.sort().is_float() || bits as i64 == -1),
        Arg::Result(step) => match case.invokable(&subject.catalog, step).action {
            Action::NewArray if case.steps[step].args.is_empty() => Some("Empty".into()),
            Action::Call { method, .. }
                if subject.program.method(method).name.starts_with("empty") =>
            {
                Some("Empty".into())
            }
            Action::Load(field) => Some(words(&subject.program.field(field).name)),
            Action::File(file) => file_words(subject, case, step, file.kind).map(String::from),
            _ => None,
        },
    }
}

/// What lies at a path, unless an earlier step may have changed that.
fn file_words(subject: &Subject, case: &Case, step: usize, kind: FileKind) -> Option<&'static str> {
    let (catalog, earlier) = (&subject.catalog, &case.steps[..case.len() - 1]);
    let is_used = |at| earlier.iter().any(|it| it.uses(at));
    let name = case.file_name(catalog, step).unwrap_or_default();
    let is_inside = |at| {
        at != step
            && case
                .file_name(catalog, at)
                .is_some_and(|it| it.starts_with(&name))
    };
    (!case.file_steps(catalog).any(is_used)).then_some(())?;
    let is_alone = !case.file_steps(catalog).any(is_inside);
    match (kind, case.steps[step].args.get(1)) {
        (FileKind::Missing, _) => is_alone.then_some("Missing"),
        (FileKind::Root | FileKind::Folder, _) => {
            Some(if is_alone { "EmptyFolder" } else { "Folder" })
        }
        (_, Some(Arg::Text(text))) if text.is_empty() => Some("EmptyFile"),
        _ => Some("File"),
    }
}
