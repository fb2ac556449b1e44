//! What a test says that its call has a mock do, or keeps it from, such as `SendsMessage`.

use engine::catalog::{Probe, mocked_parameters};
use program::generics::Generics;
use program::{Type, is_listed};

use super::Account;
use crate::suite::naming::phrases::type_words;
use crate::suite::{Check, Expected, split, words};

/// A command that starts with one of these is told as what it does.
const VERBS: &str = "Add Apply Cancel Clear Close Commit Connect Create Delete Dispatch End Execute Fire Insert Load Mark \
    Notify Open Place Plan Process Publish Put Queue Record Register Release Remove Reset Save Schedule Send Set \
    Start Stop Store Submit Unregister Update Validate Write";
/// These mostly prepare or wind up what another command does.
const INCIDENTAL: &str = "Set Start End Record Shutdown Flush Close";

fn third_person(verb: &str) -> String {
    match verb.strip_suffix('y') {
        Some(stem) => format!("{stem}ies"),
        None if verb.ends_with(['s', 'h']) => format!("{verb}es"),
        None => format!("{verb}s"),
    }
}

/// The verb of a command that says what it is done to, and that.
fn verb_and_object(callee: &str) -> Option<(&str, &str)> {
    let verb = split(callee).next().filter(|it| is_listed(VERBS, it))?;
    let object = &callee[verb.len()..];
    let is_noun = split(object)
        .next()
        .is_some_and(|it| !is_listed("By All And Or If To With For", it));
    is_noun.then_some((verb, object))
}

impl Account<'_, '_> {
    /// What is done last is mostly what the rest prepares, unless it only keeps the books.
    pub(super) fn command(&self) -> Option<String> {
        let is_made =
            |it: &&Check| matches!(it.expected, Expected::Calls(_)) && !it.expected.is_blank();
        let weight = |check: &&Check| {
            let callee = words(&check.view.via[0].name);
            let verb = split(&callee).next().unwrap_or_default();
            let is_static = matches!(check.view.probe(), Some(Probe::Calls(_, it)) if self.subject.program.mocked_method(it).flags.is_static());
            let is_main = !is_static && !is_listed(INCIDENTAL, verb);
            (
                callee != "Close",
                is_main && is_listed(VERBS, verb),
                is_main,
            )
        };
        let check = self.test.checks.iter().filter(is_made).max_by_key(weight);
        let check = check.filter(|it| weight(it).0 || self.test.checks.len() == 1)?;
        let callee = words(&check.view.via[0].name);
        Some(match verb_and_object(&callee) {
            _ if self.action.ends_with(&callee) => "Delegates".into(),
            _ if let Some(product) = self.product(check) => format!("Builds{product}"),
            Some((verb, object)) => third_person(verb) + object,
            None if let Some(thing) = self
                .thing_given(check)
                .filter(|_| is_listed(VERBS, &callee)) =>
            {
                third_person(&callee) + &thing
            }
            None => format!("Calls{callee}"),
        })
    }

    /// What a builder makes, if the command goes to one.
    fn product(&self, check: &Check) -> Option<String> {
        let mock = type_words(&check.view.via[0].result);
        let product = mock.strip_suffix("Builder").filter(|it| !it.is_empty())?;
        Some(product.into())
    }

    /// What a command is given first, if that is one of the project's objects. One that takes nothing is
    /// done to the mock itself.
    fn thing_given(&self, check: &Check) -> Option<String> {
        let (program, Probe::Calls(_, method)) = (self.subject.program, check.view.probe()?) else {
            return None;
        };
        let types = mocked_parameters(
            Generics(program),
            &check.view.via[0].result,
            program.mocked_method(method),
        );
        let is_own = |it: &&Type| {
            program
                .load_type(it)
                .is_ok_and(|it| program.class(it).is_on_class_path())
        };
        let mock = Some(&*check.view.via[0].result)
            .filter(|_| program.mocked_method(method).takes_receiver());
        types
            .first()
            .filter(is_own)
            .or(mock.filter(|it| types.is_empty() && it.arguments().is_empty()))
            .map(type_words)
    }

    pub(super) fn spared_command(&self) -> Option<String> {
        let is_spared = |it: &&Check| {
            matches!(it.expected, Expected::Calls(_) | Expected::Untouched)
                && it.expected.is_blank()
        };
        let check = self
            .test
            .checks
            .iter()
            .find(is_spared)
            .filter(|_| !self.test.changes_state)?;
        let callee = words(&check.view.via[0].name);
        let is_told = verb_and_object(&callee).is_some() || is_listed(VERBS, &callee);
        Some(match is_told {
            _ if self.test.is_idle => "DoesNothing".into(),
            _ if self.action.ends_with(&callee) => "DoesNotDelegate".into(),
            true => format!("DoesNot{callee}"),
            false => format!("DoesNotCall{callee}"),
        })
    }
}
