//! What the tests that had to go teach their replacements.

use engine::catalog::{Catalog, InvokableId};
use engine::harness::case::Case;
use rustc_hash::FxHashSet;

use super::Test;

#[derive(Default)]
pub struct Banned {
    cases: FxHashSet<Case>,
    /// The calls that open their scopes. Those may be why, so replacements do without.
    pub scopes: FxHashSet<InvokableId>,
    /// The calls in their set-up that no other test makes.
    suspects: FxHashSet<InvokableId>,
}

impl Banned {
    pub fn add(&mut self, catalog: &Catalog, gone: &Test, kept: &[Test]) {
        let (case, origin) = (&gone.chosen.case, &gone.chosen.origin);
        for case in [case, origin] {
            let scopes = (0..case.len()).filter(|&it| case.opens_scope(catalog, it));
            self.scopes.extend(scopes.map(|it| case.steps[it].call));
        }
        let is_cleared = |call| {
            kept.iter()
                .flat_map(|it| &it.chosen.case.steps)
                .any(|it| it.call == call)
        };
        let calls = case.steps[..case.len() - 1].iter().map(|it| it.call);
        self.suspects.extend(
            calls.filter(|&it| catalog.invokable(it).method().is_some() && !is_cleared(it)),
        );
        // With another set-up, the case that the search found may still serve.
        if self.suspects_in(case) == 0 {
            self.cases.insert(origin.clone());
        }
        self.cases.insert(case.clone());
    }

    pub fn contains(&self, case: &Case) -> bool {
        self.cases.contains(case)
    }

    pub fn is_suspect(&self, call: InvokableId) -> bool {
        self.suspects.contains(&call)
    }

    pub fn suspects_in(&self, case: &Case) -> usize {
        case.steps
            .iter()
            .rev()
            .skip(1)
            .filter(|it| self.is_suspect(it.call))
            .count()
    }
}
