//! Decides what a test asserts: what its last call returned, changed and told its collaborators,
//! and whatever else it takes to notice the mutants that are its duty.

mod hollow;
mod plain;
mod telling;

use std::cmp::Reverse;

use engine::catalog::access::Access;
use engine::catalog::{InvokableId, Observer, Probe, Reply};
use engine::harness::Subject;
use engine::harness::mutation::{MutantId, Verdict};
use itertools::Itertools;
use program::{ClassId, MethodId};

use super::candidate::Merit;
use super::examine::Examined;
use super::{Expected, Test, View};
pub use telling::echoes;

/// Knows what each call does in the other tests, since that is what a guard keeps it from.
pub struct Chooser<'a, 'p> {
    pub subject: &'a Subject<'p>,
    effects: Vec<(InvokableId, Vec<Observer>)>,
    throws: Vec<(InvokableId, ClassId, (MethodId, u32))>,
}

fn last_call(examined: &Examined) -> InvokableId {
    let steps = &examined.candidate.case.steps;
    steps[steps.len() - 1].call
}

/// The views that have a value, and whose way ends in this.
fn ending_in(examined: &Examined, is_it: fn(&Observer) -> bool) -> impl Iterator<Item = usize> {
    (0..examined.views.len()).filter(move |&at| {
        examined.sight.after[at].is_some() && examined.views[at].via.last().is_some_and(is_it)
    })
}

fn is_calls(observer: &Observer) -> bool {
    matches!(observer.probe, Probe::Calls(..))
}

/// The view of the exception, or of what one of its getters gives.
fn of_thrown(examined: &Examined, getter: Option<&str>) -> Option<usize> {
    let is_it = |it: &View| {
        it.probe() == Some(Probe::Thrown) && it.via.get(1).map(|it| &*it.name) == getter
    };
    let is_known = |&at: &usize| {
        matches!(
            examined.sight.after[at],
            Some(Expected::Text(_) | Expected::Same(_))
        )
    };
    examined.views.iter().position(is_it).filter(is_known)
}

impl<'a, 'p> Chooser<'a, 'p> {
    pub fn new(subject: &'a Subject<'p>, all: &[Examined]) -> Self {
        let mut chooser = Self {
            subject,
            effects: Vec::new(),
            throws: Vec::new(),
        };
        for examined in all {
            let (call, last) = (last_call(examined), examined.candidate.case.len() - 1);
            for at in chooser.effects_of(examined) {
                let view = &examined.views[at];
                let effect = (call, view.via.clone());
                if view.step != last && !chooser.effects.contains(&effect) {
                    chooser.effects.push(effect);
                }
            }
            let thrown = examined.sight.throws.zip(examined.throw_site);
            chooser
                .throws
                .extend(thrown.map(|(class, site)| (call, class, site)));
        }
        chooser
    }

    pub fn complete(&self, examined: Examined) -> Test {
        let (mut chosen, changes_state) = self.plain(&examined);
        let is_idle =
            |&at: &usize| self.is_idle_mock(&examined, at) && !self.is_spared(&examined, at);
        let is_idle = !chosen.is_empty() && chosen.iter().all(is_idle);
        let duties = &examined.candidate.duties;
        let mut open = self.showing(&examined, |it| duties.contains(&Merit::Kills(it)));
        loop {
            open.retain(|views| !views.iter().any(|it| chosen.contains(it)));
            let Some(best) = most_common(&examined, &open) else {
                break;
            };
            chosen.insert(best);
        }
        let (views, values) = (&examined.views, &examined.sight.after);
        for at in chosen.clone() {
            chosen.extend((0..at).filter(|&it| is_presupposed(&examined, it, at)));
        }
        let mut chosen = Vec::from_iter(chosen.iter().copied().filter(|&at| {
            let is_passed = |is_it: &dyn Fn(&Observer) -> bool| {
                let mut within = chosen
                    .iter()
                    .map(|&it| &views[it])
                    .filter(|it| it.is_within(&views[at]));
                within.any(|it| is_it(&it.via[views[at].via.len()]))
            };
            match &values[at] {
                // Calling an observer shows that the object is there, and a cast what it is.
                Some(Expected::NotNull) => !is_passed(&|_| true),
                Some(Expected::Instance(_)) => {
                    !is_passed(&|it| matches!(it.probe, Probe::Cast(_) | Probe::Rest))
                }
                _ => true,
            }
        }));
        let mock = |at: usize| match views[at].probe() {
            Some(Probe::Calls(collaborator, _)) => Some((views[at].step, collaborator)),
            _ => None,
        };
        let moment = |at: usize| mock(at).map(|_| examined.moments[at].unwrap_or(u32::MAX));
        chosen.sort_by_key(|&at| moment(at));
        let is_untouched = |at: usize| values[at] == Some(Expected::Untouched);
        let chosen = chosen.into_iter().unique_by(|&at| {
            if is_untouched(at) {
                Ok(mock(at))
            } else {
                Err(at)
            }
        });
        let (program, catalog) = (self.subject.program, &self.subject.catalog);
        let access = Access::from_package_of(program, catalog.subject);
        let thrown = (examined.sight.throws.iter()).flat_map(|&it| program.supertypes(it));
        Test {
            throws: thrown.map(|it| it.id).find(|&it| access.class(it)),
            throw_site: examined.throw_site,
            message: of_thrown(&examined, Some("getMessage")).and_then(|at| match &values[at] {
                Some(Expected::Text(text)) => String::from_utf16(text).ok(),
                _ => None,
            }),
            checks: chosen.filter_map(|it| examined.check(it)).collect(),
            changes_state,
            is_idle,
            closers: examined.closers,
            chosen: examined.candidate,
            ..Test::default()
        }
    }

    /// The mutants that a test kills with only what a person would assert.
    pub fn noticed_anyway(&self, examined: &Examined) -> Vec<MutantId> {
        let chosen = self.plain(examined).0;
        let is_noticed = |verdict: &Verdict| match verdict {
            Verdict::Shows(views) => views.iter().any(|&it| chosen.contains(&it.into())),
            _ => true,
        };
        let kills = examined.kills.iter().filter(|it| is_noticed(&it.1));
        kills.map(|it| it.0).collect()
    }

    /// For each of some mutants, the views that give it away and that a test may assert on.
    fn showing(
        &self,
        examined: &Examined,
        is_wanted: impl Fn(MutantId) -> bool,
    ) -> Vec<Vec<usize>> {
        let is_allowed = |&at: &usize| match &examined.views[at].via[..] {
            [only] if is_calls(only) => !self.only_answers(examined, only),
            _ => !self.repeats_the_call(examined, at) && !self.is_left_unfilled(examined, at),
        };
        let shown = |(mutant, verdict): &(MutantId, Verdict)| match verdict {
            Verdict::Shows(views) if is_wanted(*mutant) => Some(
                views
                    .iter()
                    .map(|&it| usize::from(it))
                    .filter(is_allowed)
                    .collect(),
            ),
            _ => None,
        };
        examined.kills.iter().filter_map(shown).collect()
    }

    /// A call whose answer the test has set shows in what else it asserts.
    fn only_answers(&self, examined: &Examined, calls: &Observer) -> bool {
        let (catalog, Probe::Calls(_, method)) = (&self.subject.catalog, calls.probe) else {
            return false;
        };
        let steps = examined.candidate.case.steps.iter();
        let mut stubbings = steps.filter_map(|it| catalog.invokable(it.call).stubbing());
        stubbings.any(|it| {
            let passes_it_on = it.reply == Reply::Exception && examined.sight.throws.is_some();
            it.method == method
                && (passes_it_on || !catalog.is_command(self.subject.program, method))
        })
    }

    /// Whether a view is of a blank result that the call has read from an object which it gave to a mock.
    /// The real collaborator would have filled that.
    fn is_left_unfilled(&self, examined: &Examined, at: usize) -> bool {
        let (program, views, values) =
            (self.subject.program, &examined.views, &examined.sight.after);
        let is_blank = |at: usize| values[at].as_ref().is_some_and(Expected::is_blank);
        let is_result =
            views[at].via.is_empty() && views[at].step + 1 == examined.candidate.case.len();
        let is_read = |getter: MethodId| {
            let mut methods = program.methods_in(&self.subject.catalog.nest);
            methods.any(|it| program.callees(it.id).contains(&getter))
        };
        let is_source = |other: usize| match &views[other].via[..] {
            [calls, .., last] if let Probe::Method(getter) = last.probe => {
                is_calls(calls) && values[other] == values[at] && is_read(getter)
            }
            _ => false,
        };
        is_result && is_blank(at) && (0..views.len()).any(is_source)
    }

    fn repeats_the_call(&self, examined: &Examined, at: usize) -> bool {
        let (catalog, case, view) = (
            &self.subject.catalog,
            &examined.candidate.case,
            &examined.views[at],
        );
        let call = &case.steps[case.len() - 1];
        call.receiver(catalog) == Some(view.step)
            && (catalog.invokable(call.call).method())
                .is_some_and(|it| view.probe() == Some(Probe::Method(it)))
    }
}

/// Of the nearest views, the one that gives the most mutants away. Of equals, the one that the last call affects.
fn most_common(examined: &Examined, showing: &[Vec<usize>]) -> Option<usize> {
    let counts = showing.iter().flatten().copied().counts().into_iter();
    let rank = |&(at, kills): &(usize, usize)| {
        (
            !examined.views[at].is_text(),
            Reverse(telling::depth(&examined.views[at])),
            !examined.sight.after[at]
                .as_ref()
                .is_some_and(Expected::shows_null),
            kills,
            examined.is_affected(at),
            Reverse(at),
        )
    };
    Some(counts.max_by_key(rank)?.0)
}

/// A captor takes its value in a verification, and a member is asserted after its collection's size.
fn is_presupposed(examined: &Examined, at: usize, by: usize) -> bool {
    let (view, other) = (&examined.views[at], &examined.views[by]);
    let Some((last, before)) = view.via.split_last() else {
        return false;
    };
    let is_member =
        |it: &Observer| matches!(it.probe, Probe::Element(_) | Probe::Only | Probe::Entry(_));
    match is_calls(last) {
        true => other.is_within(view),
        false => {
            &*last.name == "size"
                && view.step == other.step
                && other.via.starts_with(before)
                && other.via.get(before.len()).is_some_and(is_member)
        }
    }
}
