//! What a test says that its call changes, such as `AddsToListeners`.

use std::cmp::Ordering;

use engine::catalog::{FileProbe, Observer, Probe};
use engine::harness::case::Arg;

use super::{Account, property};
use crate::suite::{Check, Expected, split};

impl Account<'_, '_> {
    pub(super) fn file(&self) -> Option<String> {
        let check = &self.test.checks[0];
        let Probe::File(probe) = check.view.probe()? else {
            return None;
        };
        let change = match (probe, &check.expected) {
            _ if !self.test.changes_state => "KeepsFiles",
            (_, Expected::Number(_, 0)) => "DeletesFile",
            (FileProbe::IsFolder, _) => "CreatesFolder",
            _ => "WritesFile",
        };
        Some(change.into())
    }

    /// What became of an object that was there before.
    pub(super) fn change(&self) -> String {
        let checks = self.test.checks.iter().filter(|it| !self.is_of_result(it));
        let named = checks.filter_map(|it| Some((property(it)?, it)));
        let is_changed = |check: &Check| {
            self.test.changes_state && check.before.as_ref() != Some(&check.expected)
        };
        let is_own = |name: &str| {
            self.action
                .ends_with(&format!("Set{}", name.trim_start_matches("Is")))
        };
        let Some((name, check)) = named.min_by_key(|it| (!is_changed(it.1), !is_own(&it.0))) else {
            return if self.test.changes_state {
                "ChangesContents"
            } else {
                "ChangesNothing"
            }
            .into();
        };
        let asks = |is_it: &dyn Fn(&Observer) -> bool| check.view.via.last().is_some_and(is_it);
        let count = |it: &Expected| match it {
            Expected::Array(all) | Expected::List(all) | Expected::Set(all) => Some(all.len()),
            &Expected::Number(_, bits)
                if asks(&|it| it.probe == Probe::Contains || &*it.name == "size") =>
            {
                Some(bits as usize)
            }
            _ => None,
        };
        let growth = count(&check.expected)
            .zip(check.before.as_ref().and_then(count))
            .map(|(a, b)| a.cmp(&b));
        let state = name
            .strip_prefix("Is")
            .filter(|it| it.starts_with(char::is_uppercase));
        let is_blank = check.expected.is_blank();
        let is_given_blank = matches!(
            self.test.chosen.case.steps[self.last].args.last(),
            Some(Arg::Null | Arg::Number(_, 0))
        );
        let of = |verb: &str| {
            if name == "Size" {
                verb.trim_end_matches("To")
                    .trim_end_matches("From")
                    .to_string()
                    + "Element"
            } else {
                format!("{verb}{name}")
            }
        };
        match (state, growth) {
            _ if is_own(&name) && is_changed(check) => "StoresValue".into(),
            _ if is_own(&name) && is_blank && is_given_blank => "AcceptsDefault".into(),
            (Some(state), _) if split(state).count() > 1 => match is_changed(check) {
                true => format!("{}{state}", if is_blank { "Clears" } else { "Sets" }),
                false => format!("Leaves{state}{}", if is_blank { "False" } else { "True" }),
            },
            (Some(state), _) if is_changed(check) => {
                format!("Makes{}{state}", if is_blank { "ItNot" } else { "It" })
            }
            (Some(state), _) => format!("Leaves{}{state}", if is_blank { "ItNot" } else { "It" }),
            _ if !is_changed(check) && check.expected == Expected::Null => {
                format!("Leaves{name}Unset")
            }
            _ if !is_changed(check) => format!("Leaves{name}Unchanged"),
            (_, Some(Ordering::Greater)) => of("AddsTo"),
            (_, Some(Ordering::Less)) if !is_blank || asks(&|it| it.probe == Probe::Contains) => {
                of("RemovesFrom")
            }
            _ if is_blank => format!("Clears{name}"),
            _ if check.before.as_ref().is_some_and(Expected::is_blank) => format!("Sets{name}"),
            _ => format!("Updates{name}"),
        }
    }
}
