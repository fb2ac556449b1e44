//! What a person would assert after a call, whatever its mutants do.

use std::collections::BTreeSet;

use engine::catalog::{InvokableId, Observer, Probe, Reply};
use itertools::Itertools;
use program::{is_listed, starts_with_any};

use super::{Chooser, ending_in, is_calls, last_call, most_common, of_thrown, telling};
use crate::suite::Expected;
use crate::suite::examine::Examined;

/// How many views describe a new object, and one that the call changed. Mutants ask for the others
/// that matter. Without them, more are kept.
const FOR_NEW: usize = 2;
const FOR_CHANGE: usize = 1;
const WITHOUT_MUTANTS: usize = 3;
/// How many of the commands that the call gave to mocks are verified, and of those that it spared.
const FOR_CALLS: usize = 4;
const FOR_SPARED_CALLS: usize = 2;
const MOST_VIEWS_OF_A_DETAIL: usize = 6;
/// How the commands begin that code gives on its way out of a failure.
const CLEANS_UP: &str = "close rollback release unlock shutdown abort cancel";

impl Chooser<'_, '_> {
    /// The views that a person would assert on, and whether they show a change.
    pub(super) fn plain(&self, examined: &Examined) -> (BTreeSet<usize>, bool) {
        if self.is_implicit_constructor(examined) {
            return (BTreeSet::new(), false);
        }
        let mut chosen = self.effects_of(examined);
        let changes_state = !chosen.is_empty();
        let is_command = |&at: &usize| examined.views[at].via.first().is_some_and(is_calls);
        let mut spared = ending_in(examined, is_calls).filter(|&at| self.is_spared(examined, at));
        let is_untouched = |&at: &usize| examined.sight.after[at] == Some(Expected::Untouched);
        match chosen.iter().filter(|it| is_command(it)).count() {
            0 => chosen.extend(spared.take(FOR_SPARED_CALLS)),
            // A lone command, such as a refusal, may stand in place of one to another mock.
            1 => chosen.extend(spared.find(is_untouched)),
            _ => {}
        }
        chosen.extend(of_thrown(examined, None).or(of_thrown(examined, Some("getCause"))));
        chosen.extend(self.telling_message(examined));
        let says_nothing = chosen
            .iter()
            .all(|&it| examined.sight.after[it] == Some(Expected::NotNull));
        if says_nothing && examined.sight.throws.is_none() {
            // Where a call could have changed something and did not, that is what it does.
            let kept = (0..examined.views.len()).find(|&at| self.is_spared(examined, at));
            let kept_entry = self.kept_entry(examined);
            let shown = self.showing(examined, |it| examined.own_mutants.contains(&it));
            let is_asked = |&at: &usize| {
                examined.is_affected(at) && !self.only_answers(examined, &examined.views[at].via[0])
            };
            let asked = || ending_in(examined, is_calls).filter(is_asked).last();
            let idle = || ending_in(examined, is_calls).find(|&at| self.is_idle_mock(examined, at));
            chosen.extend(
                kept_entry
                    .or(most_common(examined, &shown))
                    .or(kept)
                    .or_else(asked)
                    .or_else(idle),
            );
        }
        (chosen, changes_state)
    }

    /// An entry that the test has put into what it hands to a call without a result, which is there to change that.
    fn kept_entry(&self, examined: &Examined) -> Option<usize> {
        let (catalog, case) = (&self.subject.catalog, &examined.candidate.case);
        let call = &case.steps[case.len() - 1];
        let mut entries = ending_in(examined, |it| matches!(it.probe, Probe::Entry(_)));
        entries.find(|&at| {
            let (step, value) = (examined.views[at].step, &examined.sight.after[at]);
            catalog.invokable(call.call).result.is_none()
                && call.uses(step)
                && call.receiver(catalog) != Some(step)
                && value
                    .as_ref()
                    .is_some_and(|it| telling::echoes(catalog, case, it))
        })
    }

    /// Whether a view is of an untouched scope, or of a mock that the last call has at hand and leaves
    /// alone while it gives commands in another test.
    pub(super) fn is_idle_mock(&self, examined: &Examined, at: usize) -> bool {
        let (case, view) = (&examined.candidate.case, &examined.views[at]);
        let is_at_hand = matches!(view.probe(), Some(Probe::Calls(Some(_), _)))
            || case.steps[case.len() - 1].uses(view.step);
        let gives_commands = |it: &(InvokableId, Vec<Observer>)| {
            it.0 == last_call(examined) && it.1.first().is_some_and(is_calls)
        };
        examined.sight.after[at] == Some(Expected::Untouched)
            && (case.is_open_at_end(&self.subject.catalog, view.step)
                || (is_at_hand && self.effects.iter().any(gives_commands)))
    }

    /// Whether the last call leaves alone what it changes in another test.
    pub(super) fn is_spared(&self, examined: &Examined, at: usize) -> bool {
        let (view, value) = (&examined.views[at], &examined.sight.after[at]);
        let is_telling = |it: &Expected| match view.via.last().is_some_and(is_calls) {
            true => it.is_blank(),
            false => it.is_whole(),
        };
        value.as_ref().is_some_and(is_telling)
            && !examined.is_affected(at)
            && !view.via.is_empty()
            && !self.repeats_the_call(examined, at)
            && (self.effects.iter()).any(|it| it.0 == last_call(examined) && it.1 == view.via)
    }

    /// A message matters where the class of an exception does not say which check has failed.
    fn telling_message(&self, examined: &Examined) -> Option<usize> {
        const IMPLICIT: &str = "java/lang/NullPointerException java/lang/ClassCastException";
        let (class, at) = (
            examined.sight.throws?,
            of_thrown(examined, Some("getMessage"))?,
        );
        let mut others = self
            .throws
            .iter()
            .filter(|it| (it.0, it.1) == (last_call(examined), class));
        let is_given = examined.candidate.case.steps.iter().any(|it| {
            let stubbing = self.subject.catalog.invokable(it.call).stubbing();
            stubbing.is_some_and(|it| it.reply == Reply::Exception)
        });
        let is_implicit = is_listed(IMPLICIT, &self.subject.program.class(class).name);
        (!is_given && (is_implicit || others.any(|it| Some(it.2) != examined.throw_site)))
            .then_some(at)
    }

    /// What the last call returned, changed, and told mocks to do.
    pub(super) fn effects_of(&self, examined: &Examined) -> BTreeSet<usize> {
        let (catalog, views) = (&self.subject.catalog, &examined.views);
        let has_mutants = !self.subject.mutants.all.is_empty();
        let [for_new, for_change] = if has_mutants {
            [FOR_NEW, FOR_CHANGE]
        } else {
            [WITHOUT_MUTANTS; 2]
        };
        let within = |root: usize| {
            let all = (root..views.len())
                .take_while(move |&at| at == root || views[at].is_within(&views[root]));
            all.filter(|&at| {
                examined.sight.after[at].is_some()
                    && !self.repeats_the_call(examined, at)
                    && !self.is_left_unfilled(examined, at)
            })
        };
        // A mutant that replaces a whole result changes all that lies within it, which tells nothing.
        let mut shown = self.showing(examined, |it| examined.own_mutants.contains(&it));
        shown.retain(|it| {
            it.len() <= MOST_VIEWS_OF_A_DETAIL && it.iter().all(|&at| !views[at].via.is_empty())
        });
        let choice = telling::Choice {
            catalog,
            examined,
            relevant: shown.concat(),
        };
        let files = Vec::from_iter(ending_in(examined, |it| matches!(it.probe, Probe::File(_))));
        let mut chosen = BTreeSet::from_iter(telling::changed_files(examined, &files));
        let is_command = |&at: &usize| {
            matches!(views[at].probe(), Some(Probe::Calls(_, it)) if catalog.is_command(self.subject.program, it))
                && examined.is_affected(at)
                && !self.only_answers(examined, &views[at].via[0])
                // What a call did before it failed is for the test in which it succeeds.
                && (examined.sight.throws.is_none() || starts_with_any(CLEANS_UP, &views[at].via[0].name))
        };
        for calls in ending_in(examined, is_calls)
            .filter(&is_command)
            .take(FOR_CALLS)
        {
            chosen.insert(calls);
            let captured = within(calls)
                .skip(1)
                .filter(|&at| choice.says_something(at));
            for (_, of_argument) in &captured.chunk_by(|&at| &views[at].via[1]) {
                let of_argument = of_argument.collect_vec();
                // A blank object is only there to be filled.
                if of_argument.iter().any(|&at| {
                    examined.sight.after[at]
                        .as_ref()
                        .is_some_and(|it| !it.is_blank())
                }) {
                    chosen.extend(choice.views(of_argument, true, for_new));
                }
            }
        }
        let last = examined.candidate.case.len() - 1;
        let gives_commands = ending_in(examined, is_calls).any(|it| is_command(&it));
        for root in views.iter().positions(|it| it.via.is_empty()) {
            let is_result = views[root].step == last;
            let changed = within(root)
                .filter(|&at| {
                    is_result || (examined.is_affected(at) && examined.sight.throws.is_none())
                })
                .collect();
            let limit = if is_result { for_new } else { for_change };
            let telling = choice.views(changed, is_result, limit);
            let is_there = is_result && telling.is_empty() && examined.sight.after[root].is_some();
            // What a call hands back of a mock that nobody has stubbed is a default.
            let is_default = |&at: &usize| {
                is_result && gives_commands && at != root && !choice.says_something(at)
            };
            let telling = telling.into_iter().filter(|it| !is_default(it));
            let is_there = is_there && !gives_commands;
            chosen.extend(telling.chain(is_there.then_some(root)));
        }
        chosen
    }
}
