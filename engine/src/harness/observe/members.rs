//! Looks into what cannot be asserted as a whole: a big collection is asked for the texts that come
//! or go, and an object with a `get` of its own for the keys that the test has given it.

use std::collections::BTreeSet;

use itertools::Itertools;
use program::{STRING, Type};
use solver::Primitive;

use super::reader::{COLLECTION, MAP, ViewReader, getter_for};
use super::{Expected, MAX_ELEMENTS, OBSERVER_STEPS, View};
use crate::catalog::{Action, EntryKey, Observer, Probe};
use crate::harness::case::{Arg, Case, Step};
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
    pub(super) fn entries_of(&self, step: usize, ty: &Type) -> Vec<Observer> {
        let (program, catalog, case) = (self.runner.vm.program, self.runner.catalog, self.case);
        let entry = |call: &Step| {
            let (name, key, key_type) = match *call.args.get(1).filter(|_| call.args.len() > 2)? {
                Arg::Text(ref text) => (
                    String::from_utf16(text).ok()?,
                    EntryKey::Name,
                    Type::class(STRING),
                ),
                Arg::Result(it) if let Action::Load(id) = case.invokable(catalog, it).action => {
                    let field = Some(program.field(id)).filter(|it| it.flags.is_static())?;
                    (
                        field.name.clone(),
                        EntryKey::Constant(id),
                        field.erased_type(),
                    )
                }
                _ => return None,
            };
            let class = program
                .load_type(ty)
                .ok()
                .filter(|&it| !program.extends(it, MAP))?;
            let getter =
                getter_for(program, class, &key_type).filter(|it| self.access.method(it))?;
            let is_plain = program.declared_exceptions(getter.id).is_empty()
                && getter.generic().type_parameters.is_empty();
            let result = self
                .access
                .declarable(&getter.erased().result.filter(|_| is_plain)?);
            Some(Observer::new(Probe::Entry(key), &name, result))
        };
        let calls = case
            .steps
            .iter()
            .filter(|it| it.receiver(catalog) == Some(step));
        calls
            .filter_map(entry)
            .unique_by(|it| it.name.clone())
            .take(MAX_CHANGES)
            .collect()
    }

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
