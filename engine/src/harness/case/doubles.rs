//! The steps of a case that stand in for the outside world: mocks, their scopes, and files.

use program::Type;

use super::{Arg, Case, Step};
use crate::catalog::{Action, Catalog};

impl Case {
    /// The steps that use the test's folder.
    pub fn file_steps(&self, catalog: &Catalog) -> impl Iterator<Item = usize> {
        let count = if catalog.files.is_empty() {
            0
        } else {
            self.len()
        };
        (0..count).filter(|&at| self.invokable(catalog, at).file().is_some())
    }

    /// The name that a step has in that folder.
    pub fn file_name(&self, catalog: &Catalog, step: usize) -> Option<String> {
        match (
            self.invokable(catalog, step).file(),
            self.steps[step].args.first(),
        ) {
            (Some(_), Some(Arg::Text(name))) => Some(String::from_utf16_lossy(name)),
            _ => None,
        }
    }

    /// The first step that gives a `Path` or a `File` of this name.
    pub fn file_object(&self, catalog: &Catalog, name: &str) -> Option<usize> {
        let mut objects = self
            .file_steps(catalog)
            .filter(|&it| self.gives_object(catalog, it));
        objects.find(|&it| self.file_name(catalog, it).is_some_and(|it| it == name))
    }

    /// Whether a stubbing's mock is given to nothing.
    pub(super) fn stubs_in_vain(&self, catalog: &Catalog, at: usize) -> bool {
        let only_stubs = |step: &Step, mock| {
            let first = usize::from(catalog.invokable(step.call).stubbing().is_some());
            !step.args[first..].contains(&Arg::Result(mock))
        };
        self.steps[at].receiver(catalog).is_none_or(|mock| {
            matches!(self.invokable(catalog, mock).action, Action::Mock(_))
                && !self.opens_scope(catalog, mock)
                && self.steps.iter().all(|it| only_stubs(it, mock))
        })
    }

    /// Whether a step gives a mock.
    #[inline]
    pub fn is_mock(&self, catalog: &Catalog, step: usize) -> bool {
        catalog.mock_of(self.steps[step].call).is_some()
    }

    /// Whether it has a mock, be it only in a field of the suite.
    pub fn has_mock(&self, catalog: &Catalog) -> bool {
        (self.steps.iter()).any(|it| {
            matches!(
                catalog.invokable(it.call).action,
                Action::Mock(_) | Action::Wired(_)
            )
        })
    }

    /// Whether a step opens the scope of a static mock or of mocked constructions.
    pub fn opens_scope(&self, catalog: &Catalog, step: usize) -> bool {
        (self.result_type(catalog, step)).is_some_and(|it| catalog.ty(it).is_scope)
    }

    /// The step that ends the scopes before the test does.
    pub fn end_of_scopes(&self, catalog: &Catalog) -> Option<usize> {
        (0..self.len()).find(|&it| self.invokable(catalog, it).action == Action::LeaveScopes)
    }

    /// The steps up to that one, which make the instance under test.
    pub fn scoped_construction(&self, catalog: &Catalog) -> Option<Self> {
        Some(self.prefix(self.end_of_scopes(catalog)? + 1))
    }

    /// Whether a step opens a scope that lasts to the end of the test.
    pub fn is_open_at_end(&self, catalog: &Catalog, step: usize) -> bool {
        self.opens_scope(catalog, step) && self.end_of_scopes(catalog).is_none_or(|end| end < step)
    }

    /// The class whose new objects are mocks in the scope that a step opens.
    pub fn constructed<'c>(&self, catalog: &'c Catalog, step: usize) -> Option<&'c Type> {
        catalog.ty(self.result_type(catalog, step)?).constructed()
    }

    pub fn is_wired(&self, catalog: &Catalog) -> bool {
        (self.steps.iter()).any(|it| matches!(catalog.invokable(it.call).action, Action::Wired(_)))
    }
}
