//! What a test says that its call does, such as `ReturnsNull` or `SendsMessage`.

mod changes;
mod commands;

use engine::catalog::{Action, Probe, Reply, is_bare_hash};
use engine::harness::Subject;
use engine::harness::case::{Arg, Step};
use itertools::Itertools;
use program::is_listed;

use super::phrases::{text_words, type_words, value_words};
use crate::suite::assertions::echoes;
use crate::suite::{Candidate, Check, Expected, Test, name_at, split, words};

/// These make an object, as a constructor or a static method does.
const MAKERS: &str = "Create New Build Make";
/// So many values that a new object has been given are summed up.
const MANY_ECHOES: usize = 3;
/// After a longer name of a call, the outcome has to leave room for a condition.
const LONG_ACTION: usize = 30;

struct Account<'a, 'p> {
    subject: &'a Subject<'p>,
    test: &'a Test,
    /// The call's name in words.
    action: &'a str,
    last: usize,
}

pub fn outcome(subject: &Subject, test: &Test, action: &str) -> String {
    let last = test.chosen.case.len() - 1;
    let account = Account {
        subject,
        test,
        action,
        last,
    };
    let carries_on = || account.failures().next().map(|_| "CarriesOn".into());
    match () {
        () if test.throws.is_some() => account.failure(),
        () if test.checks.is_empty() => "DoesNotThrow".into(),
        () => (account.result())
            .filter(|it| it != "ReturnsEmpty" || account.command().is_none())
            .or_else(carries_on)
            .or_else(|| account.command())
            .or_else(|| account.file())
            .or_else(|| account.spared_command())
            .unwrap_or_else(|| account.change()),
    }
}

/// The property that a check looks at, which is the last on its way that has a name of its own.
fn property(check: &Check) -> Option<String> {
    let getters = check
        .view
        .via
        .iter()
        .filter(|it| matches!(it.probe, Probe::Method(_) | Probe::Field(_)));
    let names = getters
        .map(|it| words(&it.name).trim_start_matches("Get").to_string())
        .filter(|it| split(it).next().is_some_and(|it| it != "To"))
        .collect_vec();
    let own = names
        .iter()
        .rfind(|it| !is_listed("Size IsEmpty Length", it));
    own.or(names.last()).cloned()
}

impl Account<'_, '_> {
    /// The stubbings that throw.
    fn failures(&self) -> impl Iterator<Item = &Step> {
        let throws = |it: &&Step| {
            (self.subject.catalog.invokable(it.call).stubbing())
                .is_some_and(|it| it.reply == Reply::Exception)
        };
        self.test.chosen.case.steps.iter().filter(throws)
    }

    fn failure(&self) -> String {
        let is_stubbed = |step: usize| self.failures().any(|it| it.uses(step));
        let given = self.test.checks.iter().find(|it| {
            it.view.probe() == Some(Probe::Thrown)
                && matches!(it.expected, Expected::Same(step) if is_stubbed(step))
        });
        match given.map(|it| it.view.via.len()) {
            Some(1) => "PropagatesException".into(),
            Some(_) => "WrapsException".into(),
            None => "Throws".into(),
        }
    }

    fn is_of_result(&self, check: &Check) -> bool {
        check.view.step == self.last
            && !matches!(check.view.probe(), Some(Probe::Calls(..) | Probe::File(_)))
    }

    fn value(&self, check: &Check) -> Option<String> {
        value_words(self.subject, &self.test.chosen.case, &check.expected)
    }

    fn result(&self) -> Option<String> {
        let (catalog, case) = (&self.subject.catalog, &self.test.chosen.case);
        let invokable = case.invokable(catalog, self.last);
        let ty = type_words(&catalog.ty(invokable.result?).ty);
        let checks = self
            .test
            .checks
            .iter()
            .filter(|it| self.is_of_result(it))
            .collect_vec();
        let direct = checks.iter().find(|it| it.view.via.is_empty());
        if direct.is_some()
            && invokable
                .method()
                .is_some_and(|it| is_bare_hash(self.subject.program, it))
        {
            return Some("IsTheSameForEqualObjects".into());
        }
        if matches!(invokable.action, Action::RoundTrip(_)) {
            return Some("RestoresState".into());
        }
        let has_more = checks.len() < self.test.checks.len() && self.test.changes_state;
        let is_receiver = |step| case.steps[self.last].receiver(catalog) == Some(step);
        match direct.map(|it| &it.expected) {
            // Such a result is not what the call is for.
            Some(&Expected::Same(step)) if has_more && is_receiver(step) => return None,
            Some(&Expected::Same(step)) if self.is_answer_to_command(step) => return None,
            Some(Expected::Null | Expected::NotNull)
                if checks.len() == 1 && self.command().is_some() =>
            {
                return None;
            }
            Some(it)
                if it.is_whole() || checks.len() == 1 && !self.action.ends_with("Constructor") =>
            {
                return Some(format!("Returns{}", self.value(direct?).unwrap_or(ty)));
            }
            _ => checks.first()?,
        };
        Some(
            self.object(&checks)
                .unwrap_or_else(|| match self.action.ends_with("Constructor") {
                    true => "CreatesInstance".into(),
                    false => format!("Returns{ty}"),
                }),
        )
    }

    fn is_answer_to_command(&self, step: usize) -> bool {
        let (catalog, case) = (&self.subject.catalog, &self.test.chosen.case);
        let stubbings = case
            .steps
            .iter()
            .filter(|it| it.args.last() == Some(&Arg::Result(step)));
        let mut methods = stubbings.filter_map(|it| catalog.invokable(it.call).stubbing());
        methods.any(|it| catalog.is_command(self.subject.program, it.method))
            && self.command().is_some()
    }

    /// Whether a property has what the test gave for it, and not a value that has decided on it.
    fn is_given(&self, property: &str, check: &Check) -> bool {
        let Candidate { case, decisive, .. } = &self.test.chosen;
        let has_decided = |&(step, position): &(usize, usize)| {
            matches!((&case.steps[step].args[position], &check.expected), (Arg::Text(a), Expected::Text(b)) if **a == **b)
                && name_at(self.subject, case, step, position)
                    .is_none_or(|it| words(&it) != property)
        };
        echoes(&self.subject.catalog, case, &check.expected) && !decisive.iter().any(has_decided)
    }

    fn literal(&self, check: &Check) -> Option<String> {
        match check.expected {
            Expected::Text(ref text) => text_words(text),
            Expected::Constant(_) => self.value(check),
            _ => None,
        }
    }

    /// What the checks say of an object that the call gives: the most is said by what it was not given.
    fn object(&self, checks: &[&Check]) -> Option<String> {
        let case = &self.test.chosen.case;
        let is_constructor = self.action.ends_with("Constructor");
        match checks {
            _ if is_constructor => {}
            [only] if matches!(&only.view.via[..], [it] if &*it.name == "get") => {
                return Some(format!("Returns{}", self.value(only)?));
            }
            [only] if property(only).is_some_and(|it| it == "IsEmpty") => {
                return Some(
                    if only.expected.is_blank() {
                        "ReturnsNonEmpty"
                    } else {
                        "ReturnsEmpty"
                    }
                    .into(),
                );
            }
            _ => {}
        }
        let named = checks.iter().filter_map(|&it| Some((property(it)?, it)));
        let named = named
            .filter(|it| is_constructor || !is_listed("Size IsEmpty Length", &it.0))
            .unique_by(|it| it.0.clone());
        let (given, own): (Vec<_>, Vec<_>) = named.partition(|it| self.is_given(&it.0, it.1));
        let (blank, own): (Vec<_>, Vec<_>) =
            own.into_iter().partition(|it| it.1.expected.is_blank());
        let has_arguments = case.steps[self.last].args.iter().any(|it| *it != Arg::Null);
        let told = match (&given[..], &own[..]) {
            (given, []) if given.len() >= MANY_ECHOES => return Some("KeepsWhatItIsGiven".into()),
            (_, [_, _, ..]) if is_constructor && !has_arguments => {
                return Some("SetsDefaults".into());
            }
            ([], []) => &blank,
            (_, []) => &given,
            ([_, ..], _) if is_constructor => &given,
            _ => &own,
        };
        let (name, check) = told.first()?;
        let is_made = !case
            .invokable(&self.subject.catalog, self.last)
            .has_receiver
            || split(self.action)
                .next()
                .is_some_and(|it| is_listed(MAKERS, it));
        let state = name
            .strip_prefix("Is")
            .filter(|it| it.starts_with(char::is_uppercase));
        let names = told
            .iter()
            .map(|it| it.0.as_str())
            .filter(|it| !it.starts_with("Is"))
            .take(if self.action.len() > LONG_ACTION {
                1
            } else {
                2
            })
            .join("And");
        let value = self.literal(check).filter(|it| {
            told.len() == 1 && !self.is_given(name, check) && it.starts_with(char::is_alphabetic)
        });

        Some(match (state, check.expected.is_blank()) {
            (Some(state), is_not) => format!(
                "{}{}{state}",
                if is_constructor {
                    "Starts"
                } else {
                    "ReturnsOneThatIs"
                },
                if is_not { "Not" } else { "" }
            ),
            (None, true) if is_constructor => format!("StartsWithout{name}"),
            (None, true) => return None,
            (None, false) if is_made => format!(
                "Sets{names}{}",
                value.map_or(String::new(), |it| format!("To{it}"))
            ),
            (None, false) if let Some(value) = value => format!("Gives{names}{value}"),
            (None, false) if self.is_given(name, check) => format!("Carries{names}"),
            (None, false) => format!("Computes{names}"),
        })
    }
}
