//! Decides what a test asserts: what its last call returned or changed, and whatever else it takes
//! to notice the mutants that are its duty.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use engine::catalog::Probe;
use engine::catalog::access::Access;
use engine::harness::Subject;
use engine::harness::mutation::Verdict;
use itertools::Itertools;
use solver::Primitive;

use super::candidate::Merit;
use super::examine::Examined;
use super::{Expected, Test};

/// How many observers describe a result, and an object that the call changed. Mutants ask for the
/// others that matter. Without them, more are kept.
const FOR_RESULT: usize = 2;
const FOR_CHANGE: usize = 1;
const WITHOUT_MUTANTS: usize = 3;
/// How many of the commands that the call gave to mocks are verified.
const FOR_CALLS: usize = 3;
/// How many of the files that it changed are looked at.
const FOR_FILES: usize = 3;

pub fn complete(subject: &Subject, examined: Examined) -> Test {
    let (mut chosen, changes_state) = plain_views(subject, &examined);
    let duties = &examined.candidate.duties;
    let mut open: Vec<&[u16]> = (examined.kills.iter())
        .filter(|(mutant, _)| duties.contains(&Merit::Kills(*mutant)))
        .filter_map(|(_, verdict)| match verdict {
            Verdict::Shows(views) => Some(&views[..]),
            _ => None,
        })
        .collect();
    loop {
        open.retain(|views| !views.iter().any(|&it| chosen.contains(&usize::from(it))));
        let kills = open.iter().copied().flatten().counts().into_iter();
        match kills.max_by_key(|&(view, kills)| (kills, Reverse(view))) {
            Some((&best, _)) => chosen.insert(best.into()),
            None => break,
        };
    }
    let mut checks = Vec::from_iter(chosen.into_iter().filter_map(|it| examined.check(it)));
    let through_observers = checks.iter().filter(|it| it.via.is_some());
    let observed = through_observers.map(|it| it.step).collect_vec();
    // Calling an observer shows that the object is there.
    checks.retain(|it| {
        !(it.expected == Expected::NotNull && it.via.is_none() && observed.contains(&it.step))
    });
    let access = Access::from_package_of(subject.program, subject.catalog.subject);
    let thrown = (examined.sight.throws.iter()).flat_map(|&it| subject.program.supertypes(it));
    Test {
        throws: thrown.map(|it| it.id).find(|&it| access.class(it)),
        checks,
        changes_state,
        closers: examined.closers,
        chosen: examined.candidate,
        ..Test::default()
    }
}

/// The views that a person would assert on, and whether they show a change.
pub fn plain_views(subject: &Subject, examined: &Examined) -> (BTreeSet<usize>, bool) {
    let (case, views, sight) = (&examined.candidate.case, &examined.views, &examined.sight);
    let last = case.len() - 1;
    let (catalog, call) = (&subject.catalog, &case.steps[last]);
    let invokable = catalog.invokable(call.call);
    let probe = |at: usize| views[at].via.as_ref().map(|it| it.probe);
    let repeats_the_call = |at: usize| {
        call.receiver(catalog) == Some(views[at].step)
            && (invokable.method()).is_some_and(|it| probe(at) == Some(Probe::Method(it)))
    };
    let (files, others): (Vec<usize>, Vec<usize>) = (0..views.len())
        .filter(|&at| sight.after[at].is_some() && !repeats_the_call(at))
        .partition(|&at| matches!(probe(at), Some(Probe::File(_))));
    let (calls, known): (Vec<usize>, Vec<usize>) =
        (others.into_iter()).partition(|&at| matches!(probe(at), Some(Probe::Calls(..))));
    let mut made = calls;
    made.retain(|&at| sight.before[at] != sight.after[at]);
    // A call whose answer the test has set shows in what else it asserts, if anything.
    let is_stubbed = |at: usize| {
        let mut stubbings = case
            .steps
            .iter()
            .filter_map(|it| catalog.invokable(it.call).stubbing());
        stubbings
            .any(|it| matches!(probe(at), Some(Probe::Calls(_, method)) if method == it.method))
    };
    if !made.iter().all(|&it| is_stubbed(it))
        || invokable.result.is_some()
        || sight.throws.is_some()
    {
        made.retain(|&it| !is_stubbed(it));
    }
    let mut chosen = BTreeSet::from_iter(made.into_iter().take(FOR_CALLS));
    chosen.extend(changed_files(examined, &files));
    for object in known.chunk_by(|&a, &b| views[a].step == views[b].step) {
        let is_result = views[object[0]].step == last;
        let is_changed = |&at: &usize| {
            is_result || (sight.before[at].is_some() && sight.before[at] != sight.after[at])
        };
        let limit = match is_result {
            _ if subject.mutants.all.is_empty() => WITHOUT_MUTANTS,
            true => FOR_RESULT,
            false => FOR_CHANGE,
        };
        let changed = object.iter().copied().filter(is_changed).collect();
        chosen.extend(describe(examined, changed, is_result, limit));
    }
    // Where a call that could have changed its receiver did not, that is what it does.
    let effects = &catalog.graphs.invokable(call.call).effects;
    let (may_write, is_void) = (!effects.writes.is_empty(), invokable.result.is_none());
    let could_show = |at: usize| match probe(at) {
        Some(Probe::Method(getter)) => {
            (catalog.definers.get(&getter)).is_none_or(|writers| writers.contains(&call.call))
        }
        _ => true,
    };
    if chosen.is_empty() && (sight.throws.is_none() || (may_write && is_void)) {
        let unchanged = known.into_iter().filter(|&at| {
            Some(views[at].step) == call.results().next() && (!may_write || could_show(at))
        });
        let telling = describe(examined, unchanged.collect(), false, 1);
        return (BTreeSet::from_iter(telling), false);
    }
    (chosen, true)
}

/// The most telling view of each file that the call changed. A file shows that its folder is there.
fn changed_files(examined: &Examined, views: &[usize]) -> Vec<usize> {
    let name = |at: usize| examined.views[at].via.as_ref().map_or("", |it| &it.name);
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

/// The few among one object's views that say the most.
fn describe(
    examined: &Examined,
    mut views: Vec<usize>,
    is_result: bool,
    limit: usize,
) -> Vec<usize> {
    let (all, values) = (&examined.views, &examined.sight.after);
    let via = |at: usize| all[at].via.as_ref();
    let value = |at: usize| values[at].as_ref().unwrap_or(&Expected::NotNull);
    let whole = views.iter().copied().find(|&at| via(at).is_none());
    let says_all = |&at: &usize| match value(at) {
        Expected::NotNull => false,
        Expected::Array(_) | Expected::List(_) => true,
        _ => is_result,
    };
    if let Some(whole) = whole.filter(says_all) {
        return vec![whole];
    }
    views.retain(|&at| via(at).is_some() && *value(at) != Expected::NotNull);
    // A value that every new object has says little about this one.
    let is_dull =
        |at: usize| is_result && matches!(value(at), Expected::Null | Expected::Number(_, 0));
    let is_flag = |at: usize| matches!(value(at), Expected::Number(Primitive::Boolean, _));
    let is_text = |at: usize| via(at).is_some_and(|via| &*via.name == "toString");
    views.sort_by_key(|&at| (is_dull(at), is_flag(at), is_text(at)));
    views.dedup_by(|a, b| match (value(*a), value(*b)) {
        (Expected::Array(a) | Expected::List(a), Expected::Array(b) | Expected::List(b)) => a == b,
        _ => false,
    });
    let telling = views.iter().filter(|&&at| !is_dull(at) && !is_flag(at));
    views.truncate(limit.min(telling.count().max(1)));
    if views.is_empty() && is_result {
        whole.into_iter().collect()
    } else {
        views
    }
}
