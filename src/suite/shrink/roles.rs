//! Gives each role in a test one object, and each object one role.

use engine::catalog::Action;
use engine::harness::case::{Arg, Case};
use itertools::Itertools;

use super::Shrinker;

impl Shrinker<'_, '_> {
    /// An object that a call takes twice would hide a swap.
    pub(super) fn separate_objects(&mut self) {
        self.for_each_argument(|this, step, position| {
            let (case, catalog) = (this.case(), this.catalog);
            let (args, invokable) = (&case.steps[step].args, case.invokable(catalog, step));
            let Some(object) = args[position].result() else {
                return;
            };
            if invokable.method().is_some() && args[..position].contains(&args[position]) {
                _ = this.pass_new(step, position, true)
                    || this.pass_new(step, position, false)
                    || this.pass_twin(step, position);
            } else if this.is_reused_by_chance(object, step) && !invokable.is_key(position) {
                this.pass_twin(step, position);
            }
        });
    }

    /// Whether an earlier step takes the same empty collection, or has a mock throw the same exception.
    fn is_reused_by_chance(&self, object: usize, step: usize) -> bool {
        let (case, catalog, program) = (self.case(), self.catalog, self.subject.program);
        let is_stubbing = |at: usize| case.invokable(catalog, at).stubbing().is_some();
        let is_exception = (case.result_type(catalog, object))
            .is_some_and(|it| program.extends(catalog.ty(it).class, "java/lang/Throwable"));
        let is_filled = case
            .steps
            .iter()
            .any(|it| it.receiver(catalog) == Some(object));
        let is_empty = case.is_made_empty(program, catalog, object) && !is_filled;
        let mut users = (0..step).filter(|&it| case.steps[it].uses(object));
        users.any(|it| is_empty || (is_exception && is_stubbing(it) && is_stubbing(step)))
    }

    /// Passes an object that is made just as the one that stands there.
    fn pass_twin(&mut self, step: usize, position: usize) -> bool {
        let (case, catalog) = (self.case(), self.catalog);
        let original = case.steps[step].args[position].result();
        let original = original.filter(|&it| case.invokable(self.catalog, it).method().is_some());
        original.is_some_and(|it| {
            self.attempt(|case| {
                let (twin, step) = case.insert_twin(catalog, it, step);
                case.steps[step].args[position] = Arg::Result(twin);
            })
        })
    }

    /// One mock does for each link of a fluent chain, and for all that one getter hands out.
    pub(super) fn join_mocks(&mut self) {
        let (catalog, program) = (self.catalog, self.subject.program);
        let source = |case: &Case, mock: usize| {
            let answer = Arg::Result(mock);
            let mut steps = case
                .steps
                .iter()
                .filter(|it| it.args.last() == Some(&answer));
            steps.find_map(|it| {
                let method = catalog.invokable(it.call).stubbing()?.method;
                Some((it.receiver(catalog)?, &program.method(method).name))
            })
        };
        let are_one = |case: &Case, first: usize, second: usize| {
            let sources = [first, second].map(|it| source(case, it));
            let is_link = |of: usize, at: usize| sources[of].is_some_and(|it| it.0 == at);
            let is_asked_alike = matches!(sources, [Some(a), Some(b)] if a == b);
            matches!(case.invokable(catalog, first).action, Action::Mock(_))
                && case.steps[first] == case.steps[second]
                && !case.opens_scope(catalog, first)
                && (is_link(0, second) || is_link(1, first) || is_asked_alike)
        };
        loop {
            let case = self.case();
            let pairs = (0..case.len()).tuple_combinations();
            let pairs = Vec::from_iter(pairs.filter(|&(a, b)| are_one(case, a, b)));
            let length = case.len();
            let is_joined =
                |(first, second)| self.attempt(|it| it.redirect(catalog, second, first));
            if !pairs.into_iter().any(is_joined) || self.case().len() == length {
                return;
            }
        }
    }
}
