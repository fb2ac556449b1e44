//! Makes numbers, strings and arrays plain.

use std::net::Ipv4Addr;

use engine::catalog::{Action, Literal};
use engine::harness::case::{Arg, Case, Step};
use engine::harness::runner::Mode;
use engine::harness::values::{from_float, from_integer, to_float};
use program::OBJECT;
use solver::{Primitive, UnaryOp};

use super::{Shrinker, natural};

/// So many like calls in a row are worth making regular, for a loop.
const LOOP: usize = 4;
const PLAIN_CHARS: &[u8] = b"a1Ab0 -\n";
/// Among more equal texts than this, no pairs are looked for.
const MAX_TWINS: usize = 4;

/// Each step with each position of its arguments.
fn places(case: &Case) -> impl Iterator<Item = (usize, usize)> {
    (0..case.len()).flat_map(|step| (0..case.steps[step].args.len()).map(move |it| (step, it)))
}

impl Shrinker<'_, '_> {
    pub(super) fn simplify_values(&mut self) {
        let mut step = 0;
        while step < self.case().len() {
            let steps = &self.case().steps[step..];
            let is_alike = |other: &&Step| {
                other.call == steps[0].call && other.results().eq(steps[0].results())
            };
            let run = steps.iter().take_while(is_alike).count();
            if run >= LOOP && self.regularise(step, run) {
                step += run;
                continue;
            }
            let length = self.case().len();
            self.shorten_array(step);
            if self.simplify_date(step).is_some() {
                step += 1;
                continue;
            }
            let mut position = 0;
            // Dropping an argument's producer moves the steps, which the next pass sorts out.
            while self.case().len() == length && position < self.case().steps[step].args.len() {
                self.simplify_arg(step, position);
                position += 1;
            }
            step += 1;
        }
    }

    /// Gives a run of calls equal or rising values.
    fn regularise(&mut self, first: usize, count: usize) -> bool {
        let forms = [
            (Some(1), 0),
            (Some(0), 1),
            (Some(1), 1),
            (None, 0),
            (Some(count as i64), -1),
            (None, 1),
        ];
        forms.into_iter().any(|(start, stride)| {
            self.attempt(|case| {
                let model = case.steps[first].clone();
                for (offset, step) in (0..).zip(&mut case.steps[first..first + count]) {
                    step.args.clone_from(&model.args);
                    for (ty, bits) in step.args.iter_mut().filter_map(Arg::number_mut) {
                        if matches!(ty, Primitive::Int | Primitive::Long) {
                            let start = start.unwrap_or(*bits as i64);
                            *bits = from_integer(ty, start.wrapping_add(stride * offset));
                        }
                    }
                }
            })
        })
    }

    fn shorten_array(&mut self, step: usize) {
        if self.case().invokable(self.catalog, step).action != Action::NewArray {
            return;
        }
        let count = |this: &Self| this.case().steps[step].args.len();
        let (length, mut size) = (self.case().len(), count(self).div_ceil(2));
        while size > 0 {
            let mut at = 0;
            // One element says more than none, unless the test is about none.
            while self.case().len() == length && at + size <= count(self) && size < count(self) {
                if !self.attempt(|case| drop(case.steps[step].args.drain(at..at + size))) {
                    at += size;
                }
            }
            size /= 2;
        }
    }

    /// Sets one argument, alone or together with all that equal it.
    fn set(&mut self, step: usize, position: usize, new: &Arg) -> bool {
        let old = self.case().steps[step].args[position].clone();
        let has_twins = !matches!(old, Arg::Null | Arg::Result(_))
            && self.case().args().filter(|arg| **arg == old).count() > 1;
        self.attempt(|case| case.steps[step].args[position] = new.clone())
            || (has_twins
                && (self.set_with_twin((step, position), new)
                    || self.attempt(|case| case.replace(step, &old, new))))
    }

    /// Sets a text together with the one other that it has to equal, or with the keys that stubbings have for it.
    fn set_with_twin(&mut self, place: (usize, usize), new: &Arg) -> bool {
        let (case, catalog) = (self.case(), self.catalog);
        let old = &case.steps[place.0].args[place.1];
        let is_twin = |it: &(usize, usize)| {
            *it != place && matches!(old, Arg::Text(_)) && case.steps[it.0].args[it.1] == *old
        };
        let (keys, others): (Vec<_>, Vec<_>) = places(case)
            .filter(is_twin)
            .partition(|it| case.invokable(catalog, it.0).is_key(it.1));
        let are_few = (2..=MAX_TWINS).contains(&others.len());
        let later = others
            .into_iter()
            .filter(|it| are_few && *it > place)
            .map(|it| vec![it]);
        let mut groups = Some(keys)
            .filter(|it| !it.is_empty())
            .into_iter()
            .chain(later);
        groups.any(|group| {
            self.attempt(|case| {
                for (step, position) in group.into_iter().chain([place]) {
                    case.steps[step].args[position] = new.clone();
                }
            })
        })
    }

    fn natural_values(&self, step: usize, position: usize) -> Vec<Arg> {
        match self.case().invokable(self.catalog, step).file() {
            // A file's name is no name of a thing.
            Some(_) if position == 0 => Vec::new(),
            _ => natural::values(self.subject, self.case(), step, position),
        }
    }

    fn set_natural(&mut self, step: usize, position: usize) -> bool {
        let values = self.natural_values(step, position);
        values.iter().any(|it| self.set(step, position, it))
    }

    pub(super) fn use_natural_values(&mut self) {
        for (step, position) in self.literals() {
            self.set_natural(step, position);
        }
    }

    /// A text that was made before what takes it had no name to go by.
    pub(super) fn use_natural_texts(&mut self) {
        for (step, position) in self.literals() {
            if matches!(self.case().steps[step].args[position], Arg::Text(_)) {
                self.set_natural(step, position);
            }
        }
    }

    fn literals(&self) -> Vec<(usize, usize)> {
        let case = self.case();
        let is_literal = |&(step, position): &(usize, usize)| {
            let invokable = case.invokable(self.catalog, step);
            case.steps[step].args[position].result().is_none()
                && !invokable.is_key(position)
                && invokable.answerer(position).is_none()
        };
        places(case).filter(is_literal).collect()
    }

    /// The literals that had to stay other than a person would choose them, and the flags that matter.
    pub(super) fn decisive_values(&mut self) -> Vec<(usize, usize)> {
        let all = self.literals();
        let mut places = all.clone();
        places.retain(|&(step, position)| {
            let mut flipped = self.case().clone();
            match flipped.steps[step].args[position].number_mut() {
                Some((Primitive::Boolean, bits)) => {
                    *bits ^= 1;
                    let end = self
                        .runner
                        .run_within(&flipped, Mode::Concrete, self.allowance);
                    // A flag that only the set-up needs says nothing about the last call.
                    self.runner.executed().len() == flipped.len()
                        && match self.throws {
                            true => !end.throws(),
                            false => self.end_if_dutiful(&flipped).is_none(),
                        }
                }
                _ => {
                    let own = &self.case().steps[step].args[position];
                    let is_copy = |it: &(usize, usize)| {
                        it.0 < step && self.case().steps[it.0].args[it.1] == *own
                    };
                    !natural::is_usual(self.subject, self.case(), step, position)
                        && (*own == Arg::Null || !all.iter().any(is_copy))
                }
            }
        });
        places
    }

    fn simplify_arg(&mut self, step: usize, position: usize) {
        let invokable = self.case().invokable(self.catalog, step);
        if invokable.answerer(position).is_some() {
            self.set(step, position, &Arg::Null);
            return;
        }
        if invokable.is_key(position) {
            return;
        }
        let length = self.case().len();
        let plain = Arg::plain_for(self.catalog, invokable.parameter(position).ty);
        let is_receiver = position == 0 && invokable.has_receiver;
        // Where any object will do, one that bears the parameter's name is the easiest to follow.
        let is_anything = self
            .catalog
            .ty(invokable.parameter(position).ty)
            .ty
            .is_class(OBJECT);
        let plain = match is_anything && self.case().has_mock(self.catalog) {
            true => Arg::plain(Literal::Text),
            false => plain,
        };
        let is_other_kind = match (&self.case().steps[step].args[position], &plain) {
            (Arg::Boxed(ty, _), Arg::Boxed(plain, _)) => ty != plain,
            (arg, plain) => std::mem::discriminant(arg) != std::mem::discriminant(plain),
        };
        if is_other_kind && plain != Arg::Null && !is_receiver {
            let subject = self.subject;
            _ = self.attempt(|case| {
                case.steps[step].args[position] = plain.clone();
                let best = natural::values(subject, case, step, position)
                    .into_iter()
                    .next();
                case.steps[step].args[position] = best.unwrap_or(plain.clone());
            }) || self.set(step, position, &plain);
        }
        if self.case().len() != length || self.set_natural(step, position) {
            return;
        }
        match self.case().steps[step].args[position].clone() {
            Arg::Number(ty, bits) => self.simplify_number(step, position, ty, bits, Arg::Number),
            Arg::Boxed(ty, bits) => self.simplify_number(step, position, ty, bits, Arg::Boxed),
            Arg::Text(text) => self.simplify_text(step, position, text.to_vec()),
            Arg::Null | Arg::Result(_) => {}
        }
    }

    fn simplify_number(
        &mut self,
        step: usize,
        position: usize,
        ty: Primitive,
        bits: u64,
        arg: fn(Primitive, u64) -> Arg,
    ) {
        let mut set = |bits| self.set(step, position, &arg(ty, bits));
        let plainest: Vec<u64> = match ty {
            Primitive::Boolean => vec![1],
            Primitive::Char => PLAIN_CHARS.iter().map(|&char| char.into()).collect(),
            _ => [1, 0, 2, -1, 3].map(|it| from_integer(ty, it)).into(),
        };
        if plainest.into_iter().any(&mut set) || matches!(ty, Primitive::Boolean | Primitive::Char)
        {
            return;
        }
        if ty.sort().is_float() {
            let value = to_float(ty, bits);
            let rounded =
                (0..17).filter_map(|digits| format!("{value:.digits$e}").parse::<f64>().ok());
            let values = [0.5, 10.0, -2.0, 100.0].into_iter().chain(rounded);
            let numbers = values.filter(|it| !it.is_nan());
            // Any NaN but the canonical one has to be written by its bits.
            let nan = ty.sort().canonical_nan();
            let nans = [nan, UnaryOp::Neg.apply(ty.sort(), nan)];
            let nans = nans.into_iter().filter(|_| value.is_nan());
            numbers.map(|it| from_float(ty, it)).chain(nans).any(set);
            return;
        }
        // Bisection ends on a boundary. Far out, an extreme is easier to read than a boundary.
        let (mut failed, mut works) = (0, bits as i64);
        let mut small = 4..=works.unsigned_abs().min(16) as i64;
        if small.any(|size| set((size * works.signum()) as u64)) {
            return;
        }
        while works.abs_diff(failed) > 1 {
            let middle = failed.midpoint(works);
            if set(middle as u64) {
                works = middle
            } else {
                failed = middle
            }
        }
        if let Some((min, max)) = ty.range().filter(|_| works.unsigned_abs() > 1 << 20) {
            set(if works < 0 { min } else { max } as u64);
        }
    }

    fn simplify_text(&mut self, step: usize, position: usize, mut text: Vec<u16>) {
        let mut earlier = self.case().steps[..step].iter().flat_map(|it| &it.args);
        // It has to be the same as another, which is plain already.
        if earlier.any(|it| matches!(it, Arg::Text(it) if **it == *text)) && text.len() > 1 {
            return;
        }
        let mut set = |text: &[u16]| self.set(step, position, &Arg::Text(text.into()));
        if set(&[b'a'.into()]) || set(&[]) {
            return;
        }
        let mut size = text.len().div_ceil(2);
        while size > 0 {
            let mut at = 0;
            // A long string is mostly filler, and one try at each size finds how much it needs.
            while at + size <= text.len() && at < 24 * size {
                let shorter = [&text[..at], &text[at + size..]].concat();
                if set(&shorter) {
                    text = shorter
                } else {
                    at += size
                }
            }
            size /= 2;
        }
        for at in 0..text.len().min(40) {
            let old = text[at];
            let is_plain = u8::try_from(old).is_ok_and(|byte| byte.is_ascii_graphic());
            let options = &PLAIN_CHARS[..if is_plain { 3 } else { PLAIN_CHARS.len() }];
            let is_replaced = options.iter().any(|&char| {
                text[at] = char.into();
                set(&text)
            });
            if !is_replaced {
                text[at] = old;
            }
        }
        // No test names a real host.
        if String::from_utf16_lossy(&text).parse::<Ipv4Addr>().is_ok() {
            set(&Vec::from_iter("192.0.2.1".encode_utf16()));
        }
        // A prefix alone would hide what becomes of the rest.
        if text.len() > 2 && b" /:=".iter().any(|&it| text.last() == Some(&it.into())) {
            set(&Vec::from_iter(
                text.into_iter().chain("abc".encode_utf16()),
            ));
        }
    }
}
