//! Gives a set-up the plainer of two overloads.

use engine::catalog::{Invokable, InvokableId, Parameter};
use engine::harness::case::{Arg, Step};
use itertools::Itertools;

use super::Shrinker;
use super::objects::MAX_PRODUCERS;

impl Shrinker<'_, '_> {
    /// Tries the constructors that take only some of the arguments.
    pub(super) fn use_shorter_overload(&mut self, step: usize) -> Option<()> {
        let (program, catalog, old) = (
            self.subject.program,
            self.catalog,
            self.case().steps[step].clone(),
        );
        let own = catalog.invokable(old.call);
        let is_constructor = |it: &Invokable| {
            it.method()
                .is_some_and(|it| program.method(it).is_constructor())
        };
        let overloads = catalog
            .ty(own.result.filter(|_| is_constructor(own))?)
            .producers
            .iter()
            .copied();
        let shorter = overloads.filter(|&it| {
            let other = catalog.invokable(it);
            other.result == own.result
                && is_constructor(other)
                && other.parameters.len() < own.parameters.len()
        });
        let argument = |wanted: &Parameter| {
            let at = own
                .parameters
                .iter()
                .position(|it| it.ty == wanted.ty && it.name == wanted.name)?;
            Some(old.args[at].clone())
        };
        let steps = shorter.filter_map(|call| {
            let args = catalog
                .invokable(call)
                .parameters
                .iter()
                .map(argument)
                .collect::<Option<_>>()?;
            Some(Step { call, args })
        });
        let mut steps = steps.sorted_by_key(|it| it.args.len()).take(MAX_PRODUCERS);
        steps
            .any(|new| self.attempt(|case| case.steps[step] = new))
            .then_some(())
    }

    /// Where an argument is only made of a text, tries the method that takes the text.
    pub(super) fn pass_text_itself(&mut self, step: usize, position: usize) -> Option<()> {
        let (program, catalog, case) = (self.subject.program, self.catalog, self.case());
        let old = case.steps[..case.len() - 1].get(step)?;
        let maker = &case.steps[old.args[position].result()?];
        let [text @ Arg::Text(_)] = &maker.args[..] else {
            return None;
        };
        let signature = |call: InvokableId| {
            let invokable = catalog.invokable(call);
            let types = invokable.parameters.iter().map(|it| it.ty).collect_vec();
            Some((&program.method(invokable.method()?).name, types))
        };
        let mut wanted = Some(signature(old.call)?);
        *wanted.as_mut()?.1.get_mut(position)? = catalog.invokable(maker.call).parameter(0).ty;
        let receiver = case.result_type(catalog, old.receiver(catalog)?)?;
        let mut methods = catalog.ty(receiver).methods.iter().copied();
        let mut new = Step {
            call: methods.find(|&it| signature(it) == wanted)?,
            args: old.args.clone(),
        };
        new.args[position] = text.clone();
        self.attempt(|case| case.steps[step] = new).then_some(())
    }
}
