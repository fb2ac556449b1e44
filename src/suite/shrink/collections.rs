//! Writes the JDK's collections as a person would: with their elements, and no copy of nothing.

use engine::catalog::InvokableId;
use engine::harness::case::{Arg, Step};
use program::Method;

use super::{Shrinker, objects};

impl<'p> Shrinker<'_, 'p> {
    pub(super) fn list_elements(&mut self) {
        for step in (0..self.case().len() - 1).rev() {
            // Each change may drop earlier steps.
            let is_new = step + 1 < self.case().len()
                && self
                    .util_method(self.case().steps[step].call)
                    .is_some_and(Method::is_constructor);
            let is_empty = |it: usize| self.case().steps[it].args.is_empty();
            match self.case().steps.get(step).map(|it| &it.args[..]) {
                Some(&[Arg::Result(list)])
                    if is_new && self.case().steps[list].results().any(is_empty) =>
                {
                    self.use_shorter_overload(step)
                }
                Some([]) if is_new => self.list_additions(step),
                _ => None,
            };
        }
    }

    fn util_method(&self, call: InvokableId) -> Option<&'p Method> {
        let (program, method) = (self.subject.program, self.catalog.invokable(call).method()?);
        (program.declaring_class(method).package() == "java/util").then(|| program.method(method))
    }

    /// Passes `Arrays.asList` for a list that is only filled and handed on.
    fn list_additions(&mut self, step: usize) -> Option<()> {
        let (catalog, case) = (self.catalog, self.case());
        let users = (step + 1..case.len()).filter(|&it| case.steps[it].uses(step));
        let (additions, takers): (Vec<_>, Vec<_>) =
            users.partition(|&it| case.steps[it].receiver(catalog) == Some(step));
        let user = *takers.first()?;
        let position = case.steps[user]
            .args
            .iter()
            .position(|it| it.result() == Some(step))?;
        let wanted = case.invokable(catalog, user).parameter(position).ty;
        let is_named = |call, name: &str| self.util_method(call).is_some_and(|it| it.name == name);
        let list = objects::filling(self.subject, wanted).filter(|&it| is_named(it, "asList"))?;
        let array = catalog.array_maker(catalog.invokable(list).parameter(0).ty)?;
        let ty = catalog.invokable(array).parameter(0).ty;
        let element = |&at: &usize| {
            let Step { call, args } = &case.steps[at];
            let is_fit = at < user && is_named(*call, "add") && args.len() == 2;
            (is_fit && catalog.invokable(*call).parameter(1).ty == ty).then(|| args[1].clone())
        };
        let mut args: Vec<Arg> = additions.iter().map(element).collect::<Option<_>>()?;
        // An empty one that is passed on to a mock could be any other.
        if args.is_empty() {
            let is_passed = user + 1 == case.len() && case.has_mock(catalog);
            args.push(
                Some(Arg::plain_for(catalog, ty))
                    .filter(|it| is_passed && matches!(it, Arg::Text(_)))?,
            );
        }
        let is_listed = self.attempt(|case| {
            case.insert(
                user,
                Step {
                    call: array,
                    args: args.into(),
                },
            );
            case.insert(
                user + 1,
                Step {
                    call: list,
                    args: vec![Arg::Result(user)].into(),
                },
            );
            case.redirect(catalog, step, user + 1);
            if !case.steps[user..].iter().any(|it| it.uses(step)) {
                additions
                    .iter()
                    .rev()
                    .for_each(|&it| case.remove_if_unused(it));
            }
        });
        is_listed.then_some(())
    }
}
