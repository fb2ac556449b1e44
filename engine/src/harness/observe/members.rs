//! A collection that is too big to assert as a whole is asked for the texts that come or go.

use std::collections::BTreeSet;

use program::Type;
use solver::Primitive;

use super::reader::{COLLECTION, ViewReader};
use super::{Expected, MAX_ELEMENTS, OBSERVER_STEPS, View};
use crate::catalog::{Observer, Probe};
use crate::harness::case::Case;
use crate::harness::runner::{Mode, Runner};

const MAX_CHANGES: usize = 3;
const MAX_SEARCHED: usize = 200;

/// Puts each such view after that of its collection. The runner has just run the case, and ends so too.
pub fn add_changed_members(runner: &mut Runner, case: &Case, views: &mut Vec<View>) {
    let texts = |runner: &mut Runner, view: &View| {
        let read = |runner: &mut Runner| ViewReader::new(runner, case).texts_in(view);
        runner.aside(OBSERVER_STEPS, read).flatten()
    };
    let is_counted = |&at: &usize| {
        let is_size = |it: &View| it.via.last().is_some_and(|it| &*it.name == "size");
        let first_within = views.get(at + 1).filter(|it| it.is_within(&views[at]));
        views[at].step + 1 < case.len() && first_within.is_some_and(is_size)
    };
    let counted = (0..views.len()).filter(is_counted);
    let mut big = Vec::from_iter(counted.filter_map(|at| Some((at, texts(runner, &views[at])?))));
    big.retain(|it| it.1.len() > MAX_ELEMENTS);
    if big.is_empty() {
        return;
    }
    runner.run(&case.prefix(case.len() - 1), Mode::Concrete);
    for (at, after) in big.into_iter().rev() {
        let before = texts(runner, &views[at]).unwrap_or_else(|| after.clone());
        let ask = |text: &String| {
            let flag = Type::Primitive(Primitive::Boolean);
            views[at].then(Observer::new(Probe::Contains, text, flag))
        };
        let changed = before.symmetric_difference(&after).take(MAX_CHANGES);
        let changed = Vec::from_iter(changed.map(ask));
        views.splice(at + 1..at + 1, changed);
    }
    runner.run(case, Mode::Concrete);
}

impl ViewReader<'_, '_> {
    fn texts_in(&mut self, view: &View) -> Option<BTreeSet<String>> {
        (view.step < self.runner.executed().len()).then_some(())?;
        self.is_declared(&view.via.last()?.result, COLLECTION)
            .then_some(())?;
        let collection = self.follow(view).ok()??;
        let array = self.array_of(collection)?;
        let all = self.runner.vm.heap.contents(array).to_vec();
        (all.len() <= MAX_SEARCHED).then_some(())?;
        let text = |it| match self.describe(it, &Type::object(), 0, 2)? {
            Expected::Text(text) => String::from_utf16(&text).ok(),
            _ => None,
        };
        all.into_iter().map(text).collect()
    }
}
