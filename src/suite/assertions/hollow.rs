//! Tells the tests that would say nothing about the code under test.

use program::{Insn, RUNTIME_EXCEPTION};

use super::{Chooser, last_call, of_thrown, telling};
use crate::suite::Expected;
use crate::suite::examine::Examined;

impl Chooser<'_, '_> {
    /// Whether a test could say no more than that its call returns something, or fails by accident.
    pub fn is_hollow(&self, examined: &Examined) -> bool {
        if examined.sight.throws.is_some() {
            return examined.is_accident;
        }
        let own = &examined.own_mutants;
        let kills_none = !own.is_empty() && examined.kills.iter().all(|it| !own.contains(&it.0));
        let says_nothing = |at: usize| match examined.sight.after[at] {
            Some(Expected::NotNull) => true,
            // A null that no change to the code would alter is a default.
            Some(Expected::Null) => kills_none,
            _ => false,
        };
        self.plain(examined).0.into_iter().all(says_nothing) || self.is_idle_constructor(examined)
    }

    /// Whether a mock throws a bare `RuntimeException`, which comes out again with nothing done about it.
    pub fn only_lets_through(&self, examined: &Examined) -> bool {
        let class = examined
            .sight
            .throws
            .map(|it| &*self.subject.program.class(it).name);
        class == Some(RUNTIME_EXCEPTION)
            && of_thrown(examined, None).is_some()
            && self.effects_of(examined).is_empty()
    }

    /// How many nulls and empty results a test would assert, which its mocks may only give by default.
    pub fn defaults_in(&self, examined: &Examined) -> usize {
        let count = |at: usize| match &examined.sight.after[at] {
            Some(Expected::Calls(calls)) => calls
                .iter()
                .flat_map(|it| &it.1)
                .filter(|it| it.shows_null())
                .count(),
            Some(Expected::Untouched | Expected::NotNull | Expected::Instance(_)) | None => {
                usize::from(examined.views[at].via.is_empty())
            }
            Some(it) => {
                let is_empty = examined.views[at]
                    .via
                    .last()
                    .is_some_and(|it| &*it.name == "isEmpty");
                usize::from(it.shows_null() || it.is_blank() != is_empty)
            }
        };
        match examined.candidate.case.has_mock(&self.subject.catalog)
            && examined.sight.throws.is_none()
        {
            true => self.plain(examined).0.into_iter().map(count).sum(),
            false => 0,
        }
    }

    /// Any new object shows something, which may have nothing to do with its constructor's code.
    fn is_idle_constructor(&self, examined: &Examined) -> bool {
        let (program, catalog) = (self.subject.program, &self.subject.catalog);
        let method = catalog.invokable(last_call(examined)).method();
        let is_echo = |at: usize| {
            examined.sight.after[at]
                .as_ref()
                .is_some_and(|it| telling::echoes(catalog, &examined.candidate.case, it))
        };
        method.is_some_and(|it| program.method(it).is_constructor())
            && !self.subject.mutants.all.is_empty()
            && self
                .showing(examined, |it| examined.own_mutants.contains(&it))
                .concat()
                .is_empty()
            && !self.effects_of(examined).into_iter().any(is_echo)
    }

    /// One that the compiler has added to a class or a record.
    pub(super) fn is_implicit_constructor(&self, examined: &Examined) -> bool {
        let (program, catalog) = (self.subject.program, &self.subject.catalog);
        (catalog.invokable(last_call(examined)).method()).is_some_and(|id| {
            let (method, insns) = (program.method(id), program.insns(id));
            let only_stores = |it: &Insn| {
                matches!(
                    it,
                    Insn::Move { .. }
                        | Insn::PutField { .. }
                        | Insn::Invoke { .. }
                        | Insn::Return { .. }
                )
            };
            let is_bare = match program.extends(method.class, "java/lang/Record") {
                true => insns.iter().all(only_stores) && program.callees(id).count() == 1,
                false => method.arguments.len() == 1 && insns.len() <= 3,
            };
            method.is_constructor()
                && is_bare
                && program
                    .callees(id)
                    .all(|it| program.method(it).class != method.class)
        })
    }
}
