//! Picks the few views of one object, or of the files, that say the most.

use engine::catalog::{Action, Catalog, Observer, Probe};
use engine::harness::case::{Arg, Case};
use itertools::Itertools;
use solver::Primitive;

use crate::suite::examine::Examined;
use crate::suite::{Expected, View};

/// How many of the values that the test has put in are looked for again.
const MAX_ECHOES: usize = 7;
/// How many of the files that the call changed are looked at.
const FOR_FILES: usize = 3;

/// The most telling view of each file that the call changed. A file shows that its folder is there.
pub fn changed_files(examined: &Examined, views: &[usize]) -> Vec<usize> {
    let name = |at: usize| &*examined.views[at].via[0].name;
    let (before, after) = (&examined.sight.before, &examined.sight.after);
    let firsts = views.iter().copied().unique_by(|&at| name(at));
    let changed = firsts.filter(|&at| before[at] != after[at]).collect_vec();
    let is_gone = |at: usize| after[at] == Some(Expected::Number(Primitive::Boolean, 0));
    let is_below = |a: usize, b: usize| name(a).starts_with(&format!("{}/", name(b)));
    let is_implied = |at: usize| {
        (changed.iter()).any(|&other| match is_gone(other) {
            true => is_below(at, other),
            false => is_below(other, at),
        })
    };
    let telling = changed.iter().copied().filter(|&at| !is_implied(at));
    telling.take(FOR_FILES).collect()
}

/// How many getters lie on a view's way.
pub fn depth(view: &View) -> usize {
    let is_getter = |it: &&Observer| {
        matches!(it.probe, Probe::Method(_) | Probe::Field(_)) && &*it.name != "get"
    };
    view.via.iter().filter(is_getter).count().max(1)
}

pub struct Choice<'a> {
    pub catalog: &'a Catalog,
    pub examined: &'a Examined,
    /// The views that some mutant of the last call changes.
    pub relevant: Vec<usize>,
}

impl Choice<'_> {
    /// Of some views that lie within one: those that give back what the test has put in, and others
    /// up to `limit`. `is_new` says that the last call made what they show.
    pub fn views(&self, mut views: Vec<usize>, is_new: bool, limit: usize) -> Vec<usize> {
        let (all, values) = (&self.examined.views, &self.examined.sight.after);
        let value = |at: usize| values[at].as_ref().unwrap_or(&Expected::NotNull);
        views.retain(|&at| *value(at) != Expected::NotNull);
        let says_all = |&at: &usize| {
            let is_collection = matches!(
                value(at),
                Expected::Array(_) | Expected::List(_) | Expected::Set(_)
            );
            all[at].via.is_empty() && value(at).is_whole() && (is_new || is_collection)
        };
        if let Some(whole) = views.iter().copied().find(says_all) {
            return vec![whole];
        }
        let is_text = |at: usize| all[at].is_text();
        let is_member = |at: usize| {
            (all[at].via.iter())
                .any(|it| matches!(it.probe, Probe::Element(_) | Probe::Entry(_) | Probe::Only))
        };
        // A value that every new object has says little about this one.
        let is_dull = |at: usize| {
            let is_part = all[at]
                .via
                .last()
                .is_some_and(|it| matches!(it.probe, Probe::Method(_) | Probe::Field(_)));
            is_new && (value(at).is_blank() || (is_part && !value(at).is_whole()))
        };
        let is_asked = |at: usize| {
            all[at]
                .via
                .last()
                .is_some_and(|it| matches!(it.probe, Probe::Contains | Probe::Rest))
        };
        let is_flag = |at: usize| {
            matches!(value(at), Expected::Number(Primitive::Boolean, _)) && !is_asked(at)
        };
        let is_echo = |at: usize| {
            (is_new || is_member(at))
                && (depth(&all[at]) == 1 || !matches!(value(at), Expected::Constant(_)))
                && echoes(self.catalog, &self.examined.candidate.case, value(at))
        };
        let is_echo = |at: usize| is_echo(at) || (is_new && self.is_named_after_parameter(at));
        let is_idle = |at: usize| {
            is_new && !self.examined.own_mutants.is_empty() && !self.relevant.contains(&at)
        };
        let is_far = |at: usize| depth(&all[at]) > 1 && !self.relevant.contains(&at);
        views.sort_by_cached_key(|&at| {
            let rank = (
                !(is_echo(at) || is_asked(at)),
                is_far(at),
                is_text(at),
                is_dull(at),
                is_idle(at),
                is_flag(at),
            );
            (rank, depth(&all[at]), is_member(at))
        });
        let mut chosen: Vec<usize> = Vec::new();
        for &at in &views {
            let is_repeated = chosen.iter().any(|&it| match (value(it), value(at)) {
                (
                    Expected::Array(a) | Expected::List(a),
                    Expected::Array(b) | Expected::List(b),
                ) => a == b,
                (a, b) => a == b,
            });
            let room = match is_echo(at) {
                true => MAX_ECHOES,
                false if is_far(at) && is_new => 0,
                false if value(at).shows_null() && *value(at) != Expected::Null && is_new => {
                    usize::from(views.len() == 1)
                }
                false if is_dull(at) || is_flag(at) || is_text(at) || is_idle(at) => 1,
                false => limit,
            };
            let is_repeated = is_repeated && !self.is_named_after_parameter(at);
            chosen.extend((!is_repeated && chosen.len() < room).then_some(at));
        }
        chosen
    }

    /// A default does not, unless a mutant changes it. Nor does the class of an argument, which a matcher says.
    pub fn says_something(&self, at: usize) -> bool {
        match &self.examined.sight.after[at] {
            _ if self.examined.views[at].is_text() => false,
            Some(Expected::Instance(_)) => self.examined.views[at].via.is_empty(),
            Some(it) if it.is_blank() => {
                self.relevant.contains(&at) || self.is_named_after_parameter(at)
            }
            other => other.as_ref().is_some_and(Expected::is_whole),
        }
    }

    /// As `isOptional` is, where the last call takes `optional`.
    fn is_named_after_parameter(&self, at: usize) -> bool {
        let (case, view) = (&self.examined.candidate.case, &self.examined.views[at]);
        let getter = view
            .via
            .last()
            .filter(|it| matches!(it.probe, Probe::Method(_)) && depth(view) == 1);
        let property =
            getter.and_then(|it| it.name.strip_prefix("get").or(it.name.strip_prefix("is")));
        let mut names = case
            .invokable(self.catalog, case.len() - 1)
            .parameters
            .iter()
            .flat_map(|it| &it.name);
        let is_whole = self.examined.sight.after[at]
            .as_ref()
            .is_some_and(Expected::is_whole);
        is_whole && names.any(|name| property.is_some_and(|it| it.eq_ignore_ascii_case(name)))
    }
}

/// Whether a value is one that the test has put in.
pub fn echoes(catalog: &Catalog, case: &Case, value: &Expected) -> bool {
    let is_given = |is_it: &dyn Fn(&Arg) -> bool| case.args().any(is_it);
    match value {
        Expected::Same(_) => true,
        Expected::Text(text) => {
            !text.is_empty() && is_given(&|it| matches!(it, Arg::Text(it) if **it == **text))
        }
        // Any count could be one.
        Expected::Number(ty, bits @ 2..) | Expected::Boxed(ty, bits @ 2..) => {
            is_given(&|it| *it == Arg::Number(*ty, *bits) || *it == Arg::Boxed(*ty, *bits))
        }
        Expected::Constant(field) => {
            (0..case.len()).any(|it| case.invokable(catalog, it).action == Action::Load(*field))
        }
        _ => false,
    }
}
