//! Spells out the default that a test rests on, which a reader could not see otherwise.

use engine::catalog::InvokableId;
use engine::harness::case::{Arg, Step};
use itertools::Itertools;

use super::{Shrinker, objects};

/// So many of the last questions that no stubbing answers are looked at.
const MAX_QUESTIONS: usize = 2;

impl Shrinker<'_, '_> {
    /// Stubs the last question to a mock on which another answer would end the call otherwise.
    pub(super) fn stub_deciding_default(&mut self) -> Option<()> {
        let (catalog, program) = (self.catalog, self.subject.program);
        let is_question = |call: InvokableId| {
            catalog
                .invokable(call)
                .stubbing()
                .is_some_and(|it| !catalog.is_command(program, it.method))
        };
        let blanks = self.blanks().into_iter().filter(|it| is_question(it.1));
        let last = blanks.rev().take(MAX_QUESTIONS);
        let answered = last
            .filter_map(|(holder, call)| self.with_supplier(holder, call))
            .collect_vec();
        let (mut case, mut at) = answered
            .into_iter()
            .find(|it| self.end_if_dutiful(&it.0).is_none())?;
        let ty = case.invokable(catalog, at).parameters.last()?.ty;
        let is_empty = |&it: &InvokableId| {
            let method = catalog.invokable(it).method().map(|it| program.method(it));
            method.is_some_and(|it| it.name.starts_with("empty") && it.arguments.is_empty())
        };
        let default = match catalog.ty(ty).ty.primitive() {
            Some(primitive) => Arg::Number(primitive, 0),
            None if objects::filling(self.subject, ty).is_none() => Arg::Null,
            None => {
                let call = catalog.ty(ty).producers.iter().copied().find(is_empty)?;
                case.insert(
                    at,
                    Step {
                        call,
                        args: Default::default(),
                    },
                );
                at += 1;
                Arg::Result(at - 1)
            }
        };
        *case.steps[at].args.last_mut()? = default;
        self.attempt(|it| *it = case).then_some(())
    }

    /// A setter that is given null shows its effect only on a value that was there.
    pub(super) fn set_before_clearing(&mut self) -> Option<()> {
        let (subject, case, last) = (self.subject, self.case(), self.case().len() - 1);
        let (step, invokable) = (case.steps[last].clone(), case.invokable(self.catalog, last));
        let is_setter = subject
            .program
            .method(invokable.method()?)
            .name
            .starts_with("set");
        let is_first = case.steps[..last].iter().all(|it| it.call != step.call);
        (is_setter
            && is_first
            && !self.throws
            && matches!(step.args[..], [Arg::Result(_), Arg::Null]))
        .then_some(())?;
        let (case, _) = self.with_supplier(Ok(step.receiver(self.catalog)?), step.call)?;
        self.attempt(|it| *it = case).then_some(())
    }
}
