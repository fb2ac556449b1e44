//! Gives a value to what the last call reads from a mock or a bean and passes on. A null or a zero
//! that is only there by default would be asserted, and would hide a mix-up.

use std::cmp::Reverse;

use engine::catalog::InvokableId;
use engine::harness::case::{Arg, Case};
use engine::harness::keys::{self, Key};
use engine::harness::observe::{self, Sight};
use engine::harness::runner::{Mode, Runner};
use engine::harness::values::from_integer;
use itertools::Itertools;
use solver::Primitive;

use super::lacks::{Holder, Lack};
use super::{Shrinker, natural};
use crate::suite::Expected;

/// How many blanks are tried.
const MAX_BLANKS: usize = 16;
/// No two of these give a third by any plain arithmetic.
const ANSWERS: [i64; 3] = [23, 7, 3];

impl Shrinker<'_, '_> {
    pub(super) fn fill_blanks(&mut self) {
        // Steps move, so an object goes by how it is made, and by how many were made so before it.
        let holder_call = |case: &Case, it: Holder| {
            it.map(|step| {
                let call = case.steps[step].call;
                (
                    call,
                    case.steps[..step]
                        .iter()
                        .filter(|it| it.call == call)
                        .count(),
                )
            })
        };
        let (mut best, mut tried) = (None, Vec::new());
        let mut blanks = self.lacks(Lack::Blank);
        while let Some((holder, call)) = blanks.pop().filter(|_| tried.len() < MAX_BLANKS) {
            if tried.contains(&(holder_call(self.case(), holder), call))
                || self.runner.work() > self.until
            {
                continue;
            }
            let Some(supplied) = self.supplied(holder, call) else {
                continue;
            };
            tried.push((holder_call(self.case(), holder), call));
            for case in supplied {
                let before = *best.get_or_insert_with(|| self.substance(&self.case().clone()));
                let substance = self.substance(&case);
                if substance > before && self.attempt(|it| *it = case) {
                    (best, blanks) = (Some(substance), self.lacks(Lack::Blank));
                    break;
                }
            }
        }
    }

    /// A result of zero may only mean that the arguments were too small.
    pub(super) fn scale_up(&mut self) -> Option<()> {
        let (subject, last) = (self.subject, self.case().len() - 1);
        let ty = self
            .catalog
            .ty(self.case().result_type(self.catalog, last)?)
            .ty
            .primitive();
        self.runner.run(&self.best.case, Mode::Concrete);
        let is_zero = |runner: &Runner| {
            runner
                .executed()
                .get(last)
                .is_some_and(|it| it.result.bits == 0)
        };
        (ty? != Primitive::Boolean && !self.throws && is_zero(self.runner)).then_some(())?;
        (0..self.case().steps[last].args.len()).find_map(|position| {
            let mut case = self.case().clone();
            natural::is_usual(subject, &case, last, position).then_some(())?;
            let (ty, bits) = case.steps[last].args[position].number_mut()?;
            *bits = from_integer(ty, natural::LARGE);
            self.runner.run(&case, Mode::Concrete);
            (!is_zero(self.runner) && self.attempt(|it| *it = case)).then_some(())
        })
    }

    /// The case with that call just before its last. A mock that is asked for several numbers gives
    /// each question its own: falling ones, or else rising ones.
    fn supplied(&mut self, holder: Holder, call: InvokableId) -> Option<Vec<Case>> {
        let (mut case, at) = self.with_supplier(holder, call, self.case().len() - 1)?;
        // A flag decides, and is not passed on.
        let value = case.steps[at].args.last()?;
        (!matches!(
            value,
            Arg::Number(Primitive::Boolean, _) | Arg::Boxed(Primitive::Boolean, _)
        ))
        .then_some(())?;
        self.runner.run(&case, Mode::Concrete);
        let calls = self.runner.answered_by(at);
        let keys = calls
            .iter()
            .map(|it| keys::of_call(self.runner, (&case, at), call, &it.arguments));
        let written = |it: Key| match it {
            Key::Written(arg) if arg != Arg::Null => Some(arg),
            _ => None,
        };
        let keys: Option<Vec<Vec<Arg>>> = keys
            .map(|it| it.into_iter().map(written).collect())
            .collect();
        let keys = keys.unwrap_or_default().into_iter().unique().collect_vec();
        let mut step = case.steps[at].clone();
        if !(2..=ANSWERS.len()).contains(&keys.len())
            || step.args.last_mut()?.number_mut().is_none()
        {
            return Some(vec![case]);
        }
        case.remove(at);
        let answering = |answers: Vec<i64>| {
            let mut case = case.clone();
            for (keys, answer) in keys.iter().zip(answers).rev() {
                let mut step = step.clone();
                step.args[1..=keys.len()].clone_from_slice(keys);
                if let Some((ty, bits)) = step.args.last_mut().and_then(Arg::number_mut) {
                    *bits = from_integer(ty, answer);
                }
                case.insert(at, step);
            }
            case
        };
        let falling = ANSWERS[..keys.len()].iter().copied();
        Some(
            [falling.clone().collect(), falling.rev().collect()]
                .map(answering)
                .into(),
        )
    }

    /// How many values that are not blank the last call returns, stores, and passes to mocks, and how
    /// few blank ones it looks up.
    pub(super) fn substance(&mut self, case: &Case) -> (usize, Reverse<usize>) {
        self.runner.run(case, Mode::Concrete);
        let questions =
            (0..self.runner.executed().len()).flat_map(|it| self.runner.answered_by(it));
        let blank_keys = questions
            .flat_map(|it| it.arguments)
            .filter(|it| it.bits == 0)
            .count();
        let views = observe::views(self.runner, case);
        let Some(Sight { before, after, .. }) =
            observe::look(self.runner, case, &views, self.allowance)
        else {
            return Default::default();
        };
        let is_value = |it: &&Expected| {
            **it != Expected::NotNull
                && !it.is_blank()
                && !it.shows_null()
                && !matches!(
                    it,
                    Expected::Boxed(_, 0) | Expected::Number(Primitive::Boolean, _)
                )
        };
        let count = |it: &Expected| match it {
            Expected::Calls(all) => all.iter().flat_map(|it| &it.1).filter(is_value).count(),
            Expected::List(all) | Expected::Set(all) => all.iter().filter(is_value).count(),
            other => usize::from(is_value(&other)),
        };
        let changed = after
            .iter()
            .zip(&before)
            .filter(|(after, before)| after != before);
        (
            changed.filter_map(|it| it.0.as_ref()).map(count).sum(),
            Reverse(blank_keys),
        )
    }
}
