//! Mocks that only the constructor of the class under test makes need their scope for that one line.
//! They are then stubbed like any other, and tests can share that line.

use engine::catalog::Action;
use engine::harness::case::{Case, Step};
use engine::harness::runner::Mode;
use itertools::Itertools;

use super::Shrinker;

impl Shrinker<'_, '_> {
    pub(super) fn leave_scopes_early(&mut self) -> Option<()> {
        let (catalog, case) = (self.catalog, &self.best.case);
        let leave = Step {
            call: catalog.find(&Action::LeaveScopes)?,
            args: Default::default(),
        };
        let is_subject = |&at: &usize| {
            let invokable = case.invokable(catalog, at);
            invokable
                .method()
                .is_some_and(|it| self.subject.program.method(it).is_constructor())
                && invokable
                    .result
                    .is_some_and(|it| catalog.ty(it).class == catalog.subject)
        };
        let made = (0..case.len() - 1).find(is_subject)?;
        self.runner.run(case, Mode::Concrete);
        let mut scopes = Vec::from_iter((0..made).filter(|&it| {
            case.constructed(catalog, it).is_some() && self.runner.constructor_of(it) == Some(made)
        }));
        scopes.sort_by_key(|&at| case.steps[at].call);
        let parts = parts_of(case, made);
        let is_plain = |&at: &usize| !case.opens_scope(catalog, at);
        (!scopes.is_empty() && parts.iter().all(is_plain)).then_some(())?;
        let founding = [parts, scopes, vec![made]].concat();
        let order = founding
            .iter()
            .copied()
            .chain(0..case.len())
            .unique()
            .collect_vec();
        self.attempt(|case| {
            case.reorder(&order);
            case.insert(founding.len(), leave);
        })
        .then_some(())
    }
}

/// The steps whose results a step needs, each after those that it takes.
fn parts_of(case: &Case, step: usize) -> Vec<usize> {
    let with_parts = |it| parts_of(case, it).into_iter().chain([it]);
    case.steps[step]
        .results()
        .flat_map(with_parts)
        .unique()
        .collect()
}
