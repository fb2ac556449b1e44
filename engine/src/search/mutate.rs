//! Changes a case in one small way.

use super::compose::{Composer, MAX_NESTING, MAX_STEPS};
use crate::catalog::{Action, InvokableId};
use crate::harness::case::{Arg, Case, Step};
use crate::harness::inputs::MAX_ARRAY;
use crate::harness::values::from_integer;

/// What a series of changes is after.
#[derive(Default)]
pub struct Aim<'a> {
    /// The invokables that may write what the open branch reads.
    pub definers: &'a [InvokableId],
    /// The invokables that are the method with the branch, or may lead to it.
    pub callers: &'a [InvokableId],
    /// What the branch compared when it came nearest.
    pub operands: Option<(u64, u64)>,
    /// Another case, to take parts from.
    pub donor: Option<&'a Case>,
}

impl Composer<'_> {
    /// Returns `None` if the change that was drawn does not apply. The case is valid either way.
    pub fn mutate(&mut self, case: &mut Case, aim: &Aim) -> Option<()> {
        if case.is_empty() {
            return self.append(case, aim);
        }
        match self.rng.u8(..100) {
            0..=27 => self.vary_literal(case),
            28..=41 => self.replace_argument(case),
            42..=45 => self.match_operands(case, aim.operands?),
            46..=60 => self.insert(case, aim).map(drop),
            61..=65 => {
                let step = self.insert(case, aim)?;
                self.repeat(case, step)
            }
            66..=68 => {
                let step = self.rng.usize(..case.len());
                self.repeat(case, step)
            }
            69..=78 => self.append(case, aim),
            79..=83 => self.replace_call(case, aim),
            84..=90 => self.delete(case),
            91..=94 => self.resize_array(case),
            95 | 96 => self.move_step(case),
            _ => self.graft(case, aim.donor?),
        }
    }

    /// A step, and the last one most often.
    fn step(&mut self, case: &Case) -> usize {
        if self.percent(30) {
            case.len() - 1
        } else {
            self.rng.usize(..case.len())
        }
    }

    fn position(&mut self, case: &Case, wanted: impl Fn(&Arg) -> bool) -> Option<(usize, usize)> {
        (0..8).find_map(|_| {
            let step = self.step(case);
            let args = &case.steps[step].args;
            let position = self.rng.usize(..args.len().max(1));
            let is_key = case.invokable(self.catalog, step).is_key(position);
            (args.get(position).is_some_and(&wanted) && !is_key).then_some((step, position))
        })
    }

    fn vary_literal(&mut self, case: &mut Case) -> Option<()> {
        let (step, position) =
            self.position(case, |arg| !matches!(arg, Arg::Null | Arg::Result(_)))?;
        let old = case.steps[step].args[position].clone();
        let mut new = old.clone();
        self.values().vary(&mut new, case);
        // Values that are equal often have to stay so.
        if self.percent(12) {
            case.replace(0, &old, &new);
        }
        case.steps[step].args[position] = new;
        Some(())
    }

    fn replace_argument(&mut self, case: &mut Case) -> Option<()> {
        let (mut step, position) = self.position(case, |_| true)?;
        let call = case.steps[step].call;
        let arg = self.argument_of(case, &mut step, call, position, MAX_NESTING)?;
        case.steps[step].args[position] = arg;
        Some(())
    }

    /// Moves a number by as much as the branch missed by.
    fn match_operands(&mut self, case: &mut Case, (a, b): (u64, u64)) -> Option<()> {
        let is_operand = |arg: &Arg| matches!(arg, Arg::Number(_, bits) | Arg::Boxed(_, bits) if [a, b].contains(bits));
        let (step, position) = (self.position(case, is_operand)).or_else(|| {
            self.position(case, |arg| matches!(arg, Arg::Number(..) | Arg::Boxed(..)))
        })?;
        let (ty, bits) = case.steps[step].args[position].number_mut()?;
        ty.sort().is_integer().then_some(())?;
        let gap = if *bits == a || (*bits != b && self.rng.bool()) {
            b.wrapping_sub(a)
        } else {
            a.wrapping_sub(b)
        };
        *bits = from_integer(
            ty,
            (bits.wrapping_add(gap) as i64).wrapping_add(self.rng.i64(-1..=1)),
        );
        Some(())
    }

    /// An object that the steps from `at` on use, with a method to call on it.
    fn method_on_object(&mut self, case: &Case, at: usize) -> Option<(InvokableId, usize)> {
        (0..4).find_map(|_| {
            let user = &case.steps[self.rng.usize(at.min(case.len() - 1)..case.len())];
            let used = match user.args.get(self.rng.usize(..user.args.len().max(1))) {
                Some(&Arg::Result(used)) if used < at && self.percent(70) => used,
                _ if self.rng.bool() => at.checked_sub(1)?,
                _ => self.rng.usize(..at.max(1)),
            };
            let ty = case.result_type(self.catalog, used).filter(|_| used < at)?;
            Some((self.pick(&self.catalog.ty(ty).methods)?, used))
        })
    }

    /// Inserts a call before the last, and returns its position.
    fn insert(&mut self, case: &mut Case, aim: &Aim) -> Option<usize> {
        let mut at = if self.percent(40) {
            case.len() - 1
        } else {
            self.rng.usize(..case.len())
        };
        let definer = self.percent(55).then(|| {
            (0..4).find_map(|_| {
                let call = self.pick(aim.definers)?;
                match self.catalog.invokable(call).receiver() {
                    Some(ty) => Some((call, Some(self.existing(case, at, ty)?))),
                    None => Some((call, None)),
                }
            })
        });
        let (call, receiver) = match definer.flatten() {
            Some(found) => found,
            None => self
                .method_on_object(case, at)
                .map(|(call, receiver)| (call, Some(receiver)))?,
        };
        let step = self.call(case, &mut at, call, receiver, MAX_NESTING)?;
        // An immutable object passes a change on through its result.
        if let Some(receiver) = receiver.filter(|_| self.rng.bool()) {
            case.redirect(self.catalog, receiver, step);
        }
        Some(step)
    }

    /// The case with one of these calls at its end, on its own objects where they fit.
    pub fn followed_by(&mut self, case: &Case, calls: &[InvokableId]) -> Case {
        let (mut case, mut at) = (case.clone(), case.len());
        if let Some(call) = self.pick(calls) {
            self.call(&mut case, &mut at, call, None, MAX_NESTING);
        }
        case
    }

    pub fn append(&mut self, case: &mut Case, aim: &Aim) -> Option<()> {
        let mut at = case.len();
        let on_object = (at > 0 && self.percent(65))
            .then(|| self.method_on_object(case, at))
            .flatten();
        let (call, receiver) = match on_object {
            Some((call, receiver)) => (call, Some(receiver)),
            None => (self.pick(aim.callers)?, None),
        };
        self.call(case, &mut at, call, receiver, MAX_NESTING)
            .map(drop)
    }

    /// Calls a step again, many times: with the same numbers, rising or falling ones, or new ones.
    fn repeat(&mut self, case: &mut Case, step: usize) -> Option<()> {
        let receiver = case.steps[step].receiver(self.catalog)?;
        let most = [1, 2, 4, 8, 8, 16, 40, 70][self.rng.usize(..8)];
        let times = self
            .rng
            .usize(1..=most)
            .min(MAX_STEPS.saturating_sub(case.len()));
        let stride = [Some(0), Some(1), Some(1), Some(-1), None][self.rng.usize(..5)];
        let chains = case.result_type(self.catalog, step)
            == case.result_type(self.catalog, receiver)
            && self.rng.bool();
        let mut previous = step;
        for _ in 0..times {
            let mut at = previous + 1;
            let mut copy = case.steps[previous].clone();
            let receiver = if chains { previous } else { receiver };
            let next = match stride {
                None => self.call(case, &mut at, copy.call, Some(receiver), 3)?,
                Some(stride) => {
                    copy.args[0] = Arg::Result(receiver);
                    copy.args.iter_mut().for_each(|arg| advance(arg, stride));
                    case.insert(at, copy);
                    at
                }
            };
            if chains {
                case.redirect(self.catalog, previous, next);
            }
            previous = next;
        }
        Some(())
    }

    /// Replaces a call: one whose result is used by another producer, else by another method.
    fn replace_call(&mut self, case: &mut Case, aim: &Aim) -> Option<()> {
        let old = self.step(case);
        let mut at = old + 1;
        if let Some(wanted) = case.wanted_type(self.catalog, old) {
            let new = self.fresh(case, &mut at, wanted, MAX_NESTING)?;
            case.redirect(self.catalog, old, new);
        } else {
            let receiver = case.steps[old].receiver(self.catalog);
            let methods = receiver
                .and_then(|it| case.result_type(self.catalog, it))
                .map(|ty| &self.catalog.ty(ty).methods[..]);
            let call = self.pick(methods.unwrap_or(aim.callers))?;
            let new = self.call(case, &mut at, call, receiver, MAX_NESTING)?;
            self.inherit_arguments(case, old, new);
        }
        case.remove_if_unused(old);
        Some(())
    }

    /// Overloads and siblings often care about the same arguments.
    fn inherit_arguments(&mut self, case: &mut Case, old: usize, new: usize) {
        let [from, to] = [old, new].map(|step| case.invokable(self.catalog, step));
        for (position, (had, wants)) in from.parameters.iter().zip(&to.parameters).enumerate() {
            let is_optional = position > 0 || !to.has_receiver;
            if had.ty == wants.ty
                && is_optional
                && from.method().is_some()
                && to.method().is_some()
                && self.percent(70)
            {
                case.steps[new].args[position] = case.steps[old].args[position].clone();
            }
        }
    }

    fn delete(&mut self, case: &mut Case) -> Option<()> {
        for _ in 0..[1, 1, 2, 5][self.rng.usize(..4)] {
            (case.len() > 1).then_some(())?;
            let step = self.rng.usize(..case.len() - 1);
            case.bypass(self.catalog, step);
            case.remove_if_unused(step);
        }
        Some(())
    }

    fn resize_array(&mut self, case: &mut Case) -> Option<()> {
        let is_array = |&at: &usize| case.invokable(self.catalog, at).action == Action::NewArray;
        let arrays: Vec<usize> = (0..case.len()).filter(is_array).collect();
        let mut step = self.pick(&arrays)?;
        let (call, length) = (case.steps[step].call, case.steps[step].args.len());
        if length > 0 && self.percent(35) {
            case.steps[step].args.remove(self.rng.usize(..length));
            return Some(());
        }
        let most = [1, 1, 1, 4, 20][self.rng.usize(..5)];
        let count = self.rng.usize(1..=most);
        for added in 0..count.min(MAX_ARRAY.saturating_sub(length)) {
            let element = self.argument_of(case, &mut step, call, 0, 4)?;
            case.steps[step]
                .args
                .insert(self.rng.usize(..=length + added), element);
        }
        Some(())
    }

    fn move_step(&mut self, case: &mut Case) -> Option<()> {
        let from = self.rng.usize(..case.len());
        (!case.is_used(from)).then_some(())?;
        let step = case.remove(from);
        let earliest = step.results().max().map_or(0, |used| used + 1);
        case.insert(self.rng.usize(earliest..=case.len()), step);
        Some(())
    }

    /// Puts another case before the last call, and lets that call take one of its objects.
    fn graft(&mut self, case: &mut Case, donor: &Case) -> Option<()> {
        (case.len() + donor.len() <= MAX_STEPS).then_some(())?;
        let last = case.steps.last()?.clone();
        let position = self.rng.usize(..last.args.len().max(1));
        last.args.get(position)?;
        let wanted = self.catalog.invokable(last.call).parameter(position).ty;
        let at = case.len() - 1;
        if self.catalog.ty(wanted).is_value {
            let same_type = |step: &&Step| {
                step.args
                    .get(position)
                    .is_some_and(|it| it.result().is_none())
                    && self.catalog.invokable(step.call).parameter(position).ty == wanted
            };
            case.steps[at].args[position] =
                donor.steps.iter().rev().find(same_type)?.args[position].clone();
            return Some(());
        }
        let offered = self.existing(donor, donor.len(), wanted)?;
        // The donor's last call often throws, or undoes what makes its state worth having.
        let keeps_last = offered + 1 == donor.len() || self.percent(40);
        let donor = donor.prefix(donor.len() - usize::from(!keeps_last));
        case.splice(at, &donor);
        case.steps[at + donor.len()].args[position] = Arg::Result(at + offered);
        Some(())
    }
}

/// The next value in a run of calls.
fn advance(arg: &mut Arg, stride: i64) {
    match arg {
        Arg::Number(ty, bits) | Arg::Boxed(ty, bits)
            if ty.sort().is_integer() && *ty != solver::Primitive::Boolean =>
        {
            *bits = from_integer(*ty, (*bits as i64).wrapping_add(stride));
        }
        Arg::Text(text) if stride != 0 => {
            let mut units = text.to_vec();
            let last = units.pop().unwrap_or(b'a'.into());
            units.push(last.wrapping_add_signed(stride as i16));
            *text = units.into();
        }
        _ => {}
    }
}
