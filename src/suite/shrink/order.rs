//! Puts the steps of a test into the order in which a person would write them.

use std::ops::Range;

use engine::catalog::Catalog;
use engine::harness::case::Case;
use engine::harness::runner::Mode;
use indexmap::IndexSet;
use itertools::Itertools;

use super::Shrinker;

impl Shrinker<'_, '_> {
    pub(super) fn tidy_order(&mut self) {
        let catalog = self.catalog;
        self.stub_in_turn();
        let tidied =
            |is_early| move |case: &mut Case| case.reorder(&by_need(catalog, case, is_early));
        _ = self.attempt(tidied(true))
            || self.attempt(tidied(false))
            || self.attempt(|case| stub_last(catalog, case));
    }

    /// Puts the stubbings for the last call into the order in which that asks, so that a chain reads from the top.
    fn stub_in_turn(&mut self) {
        let (catalog, runner, case) = (self.catalog, &mut *self.runner, &self.best.case);
        if !case.has_mock(catalog) {
            return;
        }
        runner.run(case, Mode::Concrete);
        let last = case.len() - 1;
        let Some(start) = (runner.executed().len() > last).then(|| runner.before(last).heap) else {
            return;
        };
        let turn = |at: usize| {
            let first = runner.answered_by(at).first()?.order;
            // Of two for one method, the later wins.
            let is_alone = case
                .steps
                .iter()
                .filter(|it| it.call == case.steps[at].call && it.args[0] == case.steps[at].args[0])
                .count()
                == 1;
            let is_in_lambda = case
                .constructed(catalog, case.steps[at].receiver(catalog)?)
                .is_some();
            (is_alone && !is_in_lambda && !start.covers(first as usize)).then_some(first)
        };
        let order = (0..last)
            .sorted_by_cached_key(|&at| turn(at))
            .chain([last])
            .collect_vec();
        self.attempt(|case| case.reorder(&order));
    }
}

/// The steps up to the early end of scopes, which stay as they are.
fn scoped_construction(catalog: &Catalog, case: &Case) -> Range<usize> {
    0..case.end_of_scopes(catalog).map_or(0, |end| end + 1)
}

fn is_late(catalog: &Catalog, case: &Case, at: usize) -> bool {
    case.invokable(catalog, at).stubbing().is_some() || case.opens_scope(catalog, at)
}

/// Moves the stubbings behind all that builds objects, in the order in which they were.
fn stub_last(catalog: &Catalog, case: &mut Case) {
    let last = case.len() - 1;
    let construction = scoped_construction(catalog, case);
    let (late, early): (Vec<usize>, Vec<usize>) =
        (0..last).partition(|&at| !construction.contains(&at) && is_late(catalog, case, at));
    case.reorder(&[early, late, vec![last]].concat());
}

/// Each object is made and filled before the next, and all scopes open together, before the
/// stubbings. If it `is_early`, every object is made before those. Otherwise only the answers are.
fn by_need(catalog: &Catalog, case: &Case, is_early: bool) -> Vec<usize> {
    let last = case.len() - 1;
    let (mut scopes, others): (Vec<usize>, Vec<usize>) = (scoped_construction(catalog, case).end
        ..last)
        .partition(|&at| case.opens_scope(catalog, at));
    scopes.sort_by_key(|&at| case.steps[at].call);
    let (stubbings, calls): (Vec<usize>, Vec<usize>) = others
        .into_iter()
        .partition(|&at| is_late(catalog, case, at));
    let mut order = IndexSet::from_iter(scoped_construction(catalog, case));
    let answers = stubbings
        .iter()
        .flat_map(|&at| case.steps[at].results())
        .filter(|it| !scopes.contains(it));
    // Calls on one object, and those that share one, keep their order.
    let effects = calls.iter().copied().filter(|&at| !case.is_used(at));
    let objects = answers.chain(
        effects
            .chain(case.steps[last].results())
            .filter(|_| is_early),
    );
    for step in objects
        .filter(|it| !scopes.contains(it))
        .collect::<Vec<_>>()
    {
        add(catalog, case, step, &[], &mut order);
    }
    for step in scopes.into_iter().chain(stubbings).chain(calls) {
        add(catalog, case, step, &[], &mut order);
    }
    order.into_iter().chain([last]).collect()
}

/// Adds a step after what it takes, and an object together with the calls that fill it. Those that
/// need one of the `pending` steps have to wait.
fn add(
    catalog: &Catalog,
    case: &Case,
    step: usize,
    pending: &[usize],
    order: &mut IndexSet<usize>,
) {
    if order.contains(&step) {
        return;
    }
    let within = [pending, &[step]].concat();
    for used in case.steps[step].results() {
        add(catalog, case, used, &within, order);
    }
    order.insert(step);
    let fills =
        |&at: &usize| case.steps[at].receiver(catalog) == Some(step) && !is_late(catalog, case, at);
    let fillings = (step + 1..case.len() - 1).filter(fills);
    let waits = |at| {
        case.parts_of(at)
            .iter()
            .chain([&at])
            .any(|it| pending.contains(it))
    };
    for filling in fillings.take_while(|&it| !waits(it)) {
        add(catalog, case, filling, pending, order);
    }
}
