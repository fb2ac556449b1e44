//! Mocks that only the constructor of the class under test makes need their scope for that one line.
//! They are then stubbed like any other, and tests can share that line.

use engine::catalog::{Action, Catalog};
use engine::harness::Subject;
use engine::harness::case::{Case, Step};
use engine::harness::runner::{Mode, Runner};
use itertools::Itertools;

use super::Shrinker;
use crate::suite::{Banned, Candidate};

/// The steps up to the end of scopes that the most candidates begin with.
pub fn usual_construction<'a>(
    catalog: &Catalog,
    all: impl Iterator<Item = &'a Candidate>,
) -> Option<Case> {
    let all = Vec::from_iter(all.filter_map(|it| it.case.scoped_construction(catalog)));
    let counts = all.iter().counts();
    all.iter().rev().max_by_key(|it| counts[it]).cloned()
}

/// Has a candidate begin as most do, if that serves it as well as its own way.
pub fn with_construction<'p>(
    subject: &'p Subject<'p>,
    runner: &mut Runner<'p>,
    (candidate, usual): (Candidate, &Case),
    banned: &Banned,
) -> Candidate {
    let catalog = &subject.catalog;
    let Some(own) = candidate
        .case
        .scoped_construction(catalog)
        .filter(|it| it != usual)
    else {
        return candidate;
    };
    let mut shrinker = Shrinker::new(subject, runner, candidate, banned);
    shrinker.attempt(|case| {
        let (start, end) = (usual.len(), usual.len() + own.len() - 1);
        case.splice(0, usual);
        case.remove(end);
        case.redirect(catalog, end - 1, start - 2);
        case.remove_with_users(end - 1);
        for scope in (0..own.len())
            .rev()
            .filter(|&it| own.opens_scope(catalog, it))
        {
            if let Some(same) = usual.steps.iter().position(|it| *it == own.steps[scope]) {
                case.redirect(catalog, start + scope, same);
            }
            case.remove_with_users(start + scope);
        }
    });
    shrinker.conclude()
}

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
        let parts = case.parts_of(made);
        let is_plain = |&at: &usize| !case.opens_scope(catalog, at);
        (!scopes.is_empty() && parts.iter().all(is_plain)).then_some(())?;
        let construction = [parts, scopes, vec![made]].concat();
        let order = construction
            .iter()
            .copied()
            .chain(0..case.len())
            .unique()
            .collect_vec();
        self.attempt(|case| {
            case.reorder(&order);
            case.insert(construction.len(), leave);
        })
        .then_some(())
    }
}
