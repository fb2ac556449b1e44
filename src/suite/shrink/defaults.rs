//! Spells out the default that a test rests on, which a reader could not see otherwise.

use engine::catalog::InvokableId;
use engine::harness::case::{Arg, Step};
use itertools::Itertools;
use solver::Primitive;

use super::lacks::Lack;
use super::{Shrinker, dates, objects};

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
        let blanks = self
            .lacks(Lack::Blank)
            .into_iter()
            .filter(|it| is_question(it.1));
        let last = blanks.rev().take(MAX_QUESTIONS);
        let answered = last
            .filter_map(|(holder, call)| self.with_supplier(holder, call, self.case().len() - 1))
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

    /// A call that restores a default shows its effect only where something else was there.
    pub(super) fn set_before_clearing(&mut self) -> Option<()> {
        let (case, last) = (self.case(), self.case().len() - 1);
        let (step, invokable) = (case.steps[last].clone(), case.invokable(self.catalog, last));
        let is_setter = self
            .subject
            .program
            .method(invokable.method()?)
            .name
            .starts_with("set");
        let is_first = case.steps[..last].iter().all(|it| it.call != step.call);
        let receiver = step.receiver(self.catalog).filter(|_| !self.throws)?;
        let primed = match step.args[1..] {
            [Arg::Null] if is_setter && is_first => {
                self.with_supplier(Ok(receiver), step.call, last)?.0
            }
            [Arg::Number(Primitive::Boolean, bits)]
                if is_setter && is_first && !self.writes(last) =>
            {
                let (mut case, mut opposite) = (self.case().clone(), step);
                opposite.args[1] = Arg::Number(Primitive::Boolean, bits ^ 1);
                case.insert(last, opposite);
                case
            }
            _ => {
                let mut cleared = self.lacks(Lack::Cleared).into_iter();
                let (holder, call) =
                    cleared.rfind(|it| it.0 == Ok(receiver) && it.1 != step.call)?;
                (!self.writes(last))
                    .then(|| self.with_supplier(holder, call, last))??
                    .0
            }
        };
        self.attempt(|it| *it = primed).then_some(())
    }

    /// An object that is stamped with the time of its making gets an ordinary day instead.
    pub(super) fn set_unstable_field(&mut self) -> Option<()> {
        let (holder, call) = self.lacks(Lack::Unstable).into_iter().next()?;
        let made = holder.ok()?;
        let is_setter = |it: &Step| it.call == call && it.receiver(self.catalog) == Some(made);
        (!self.case().steps.iter().rev().skip(1).any(is_setter)).then_some(())?;
        let (case, at) = self.with_supplier(holder, call, made + 1)?;
        let day = case.steps[at].args[1].result()?;
        let is_set = [-40, 400].into_iter().any(|days| {
            let args = dates::on_day(self.catalog, case.steps[day].call, days);
            args.is_some_and(|args| {
                self.attempt(|it| {
                    *it = case.clone();
                    it.steps[day].args = args.into();
                })
            })
        });
        is_set.then_some(())
    }
}
