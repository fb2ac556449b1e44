//! Runs one case on both versions, and says whether a test could tell them apart.

use program::analysis::sides::loggers::is_logger;
use sjvm::{Reason, Value};
use solver::Primitive;

use super::{NEW, OLD};
use crate::catalog::Probe;
use crate::catalog::access::Access;
use crate::findings::failures::is_accident;
use crate::harness::Subject;
use crate::harness::case::{Arg, Case};
use crate::harness::observe::Expected;
use crate::harness::runner::{End, Mode, Runner};
use crate::harness::script::{Observation, Observations, Translation, ViewName};
use crate::harness::shape::{Digest, Holds, Shaper};
use crate::harness::values::to_float;

/// A run is first given so many steps more than ten times the other's.
const ALLOWANCE: u64 = 30_000;
/// With a larger number, a run may be long and yet end.
const SMALL: f64 = 1000.0;
/// Floats that agree to this share may differ from one JVM to the next.
const ROUNDING: f64 = 1e-9;

/// How the last call of a case shows a difference.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Sign {
    /// In what it returns, or what an object or a mock shows afterwards.
    Value(ViewName),
    /// The exception of each version, if any.
    Exception([Option<String>; 2]),
    /// In the message or the cause of the same exception.
    Message(ViewName),
    /// Only in the last digits of a float, or the sign of a zero.
    Rounding(ViewName),
    /// This version reaches a limit, where the other ends.
    Endless(usize, Reason),
}

impl Sign {
    /// The same for signs that a reader would take for one, whichever step they are at.
    #[must_use]
    pub fn kind(&self) -> Self {
        let mut kind = self.clone();
        if let Self::Value(name) | Self::Message(name) | Self::Rounding(name) = &mut kind {
            name.0 = 0;
        }
        kind
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Contrast {
    /// One version cannot run it.
    Unknown,
    Same,
    /// They leave other states behind, but no view shows that.
    Hidden,
    /// After so many steps.
    Shown(usize, Sign),
}

/// A runner for each version.
pub struct Versions<'a, 'p> {
    pub runners: [&'a mut Runner<'p>; 2],
    pub subjects: [&'p Subject<'p>; 2],
    translations: &'a [Translation; 2],
    shapers: &'a mut [Shaper; 2],
}

/// What comparisons need besides runners. It holds for as long as those are not reset.
pub struct Kit<'t, 'p> {
    pub subjects: [&'p Subject<'p>; 2],
    pub translations: &'t [Translation; 2],
    shapers: [Shaper; 2],
}

impl<'t, 'p> Kit<'t, 'p> {
    pub fn new(subjects: [&'p Subject<'p>; 2], translations: &'t [Translation; 2]) -> Self {
        Self {
            subjects,
            translations,
            shapers: [false; 2].map(Shaper::portable),
        }
    }

    /// The first runner is that of `side`.
    pub fn with<'a>(
        &'a mut self,
        side: usize,
        mut runners: [&'a mut Runner<'p>; 2],
    ) -> Versions<'a, 'p> {
        runners.swap(0, side);
        Versions {
            runners,
            subjects: self.subjects,
            translations: self.translations,
            shapers: &mut self.shapers,
        }
    }
}

fn is_limit(reason: Reason) -> bool {
    matches!(
        reason,
        Reason::StepLimit | Reason::StackLimit | Reason::HeapLimit
    )
}

fn has_small_numbers(case: &Case) -> bool {
    case.args().all(|arg| match *arg {
        Arg::Number(ty, bits) | Arg::Boxed(ty, bits) if ty.sort().is_float() => {
            let size = to_float(ty, bits).abs();
            size == 0.0 || !size.is_finite() || (1.0 / SMALL..=SMALL).contains(&size)
        }
        Arg::Number(ty, bits) | Arg::Boxed(ty, bits) => {
            ty == Primitive::Char || bits.cast_signed().unsigned_abs() <= SMALL as u64
        }
        _ => true,
    })
}

/// The class of what a step has thrown, as far as a test can name it.
fn thrown_at(runner: &Runner, step: usize) -> Option<String> {
    let (program, class) = (
        runner.vm.program,
        runner.vm.heap.class_of(runner.executed()[step].thrown?),
    );
    let access = Access::from_package_of(program, runner.catalog.subject);
    Some(
        program
            .supertypes(class)
            .find(|it| access.class(it.id))?
            .name
            .clone(),
    )
}

/// What the steps of the runner's last run from this one on have returned or thrown.
pub fn results(runner: &Runner, from: usize) -> Vec<(u64, Holds, Value)> {
    let done = runner.executed().iter().skip(from);
    let results = done.filter_map(|it| {
        let ty = runner.catalog.invokable(it.step.call).result;
        match it.thrown {
            Some(exception) => Some((1, Holds::Reference, exception.into())),
            None => {
                let number = runner.catalog.ty(ty?).ty.primitive();
                Some((
                    0,
                    number.map_or(Holds::Reference, |it| Holds::Number(it.sort())),
                    it.result,
                ))
            }
        }
    });
    let collaborators = runner.collaborators().iter().filter(|_| from == 0);
    results
        .chain(collaborators.map(|&it| (2, Holds::Reference, it.into())))
        .collect()
}

impl Versions<'_, '_> {
    /// A case of one version, for each.
    pub fn cases(&self, side: usize, case: &Case) -> Option<[Case; 2]> {
        let mut cases = [case.clone(), self.translations[side].of(case)?];
        cases.swap(0, side);
        Some(cases)
    }

    /// Takes a case of `side` whose calls all end there. A run that takes far longer on the other
    /// side is given up, unless it `is_patient`.
    pub fn contrast(&mut self, side: usize, case: &Case, is_patient: bool) -> Contrast {
        self.try_contrast(side, case, is_patient)
            .unwrap_or(Contrast::Unknown)
    }

    fn try_contrast(&mut self, side: usize, case: &Case, is_patient: bool) -> Option<Contrast> {
        let (cases, other) = (self.cases(side, case)?, 1 - side);
        let own_end = self.runners[side].run(case, Mode::Concrete);
        let last = self.runners[side]
            .executed()
            .get(case.len().checked_sub(1)?)?;
        let allowance = ALLOWANCE + 10 * last.spent;
        let is_brief = 2 * allowance < self.runners[other].limits().steps;
        let allowance = if is_patient && has_small_numbers(case) {
            u64::MAX
        } else {
            allowance
        };
        let end = self.runners[other].run_within(&cases[other], Mode::Concrete, allowance);
        let done = self.runners[other].executed().len();
        for step in 0..done {
            let thrown = self.runners.each_ref().map(|it| thrown_at(it, step));
            if thrown[OLD] != thrown[NEW] {
                return Some(Contrast::Shown(step + 1, Sign::Exception(thrown)));
            } else if self.scalars_differ(step) {
                return self.look(&cases.map(|it| it.prefix(step + 1)));
            }
        }
        if let End::Ended(ending) = &end
            && is_limit(ending.reason)
            && is_brief
            && allowance == u64::MAX
        {
            return Some(Contrast::Shown(
                done + 1,
                Sign::Endless(other, ending.reason),
            ));
        }
        (done == case.len()).then_some(())?;
        // Neither version means to get there.
        let is_unmeant =
            is_accident(self.runners[side], &own_end) && is_accident(self.runners[other], &end);
        if is_unmeant || self.digest(OLD) == self.digest(NEW) {
            return Some(Contrast::Same);
        }
        self.look(&cases)
    }

    fn scalars_differ(&mut self, step: usize) -> bool {
        let [old, new] = self.runners.each_mut().map(|runner| {
            let done = &runner.executed()[step];
            let ty = runner
                .catalog
                .ty(runner.catalog.invokable(done.step.call).result?);
            let result = Some(done.result).filter(|_| done.thrown.is_none())?;
            match Expected::scalar(&runner.vm, result, &ty.ty)? {
                Ok(scalar) => Some(scalar),
                Err(it) if runner.vm.is_string(it) => {
                    runner.vm.string_units(it).ok().map(Expected::Text)
                }
                Err(_) => Some(Expected::NotNull),
            }
        });
        old.zip(new).is_some_and(|(old, new)| old != new)
    }

    fn digest(&mut self, side: usize) -> Digest {
        let runner = &mut *self.runners[side];
        let (base, roots) = (runner.before(0).heap, results(runner, 0));
        runner.charge(runner.vm.heap.allocated_since(base).len() as u64);
        self.shapers[side].capture_values(&mut runner.vm, base, roots, true)
    }

    fn look(&mut self, cases: &[Case; 2]) -> Option<Contrast> {
        let mut observe = |side: usize| Observations::of(self.runners[side], &cases[side]);
        let seen = [observe(OLD)?, observe(NEW)?];
        let signs = differing_views(self.subjects[OLD], &seen);
        Some(
            signs
                .into_iter()
                .next()
                .map_or(Contrast::Hidden, |it| Contrast::Shown(cases[OLD].len(), it)),
        )
    }
}

/// The views on which a test of the old version would fail on the new, the plainest first.
pub fn differing_views(old: &Subject, seen: &[Observations; 2]) -> Vec<Sign> {
    let sign = |(name, then): (&ViewName, &Observation)| {
        let now = &seen[NEW].0.get(name)?.by_name;
        let differs = match then.view.via[..] {
            [ref calls] if let Probe::Calls(_, method) = calls.probe => {
                let mocked = old.program.load_type(&calls.result).ok()?;
                !old.program.supertypes(mocked).any(is_logger)
                    && calls_differ(
                        &then.by_name,
                        now,
                        old.catalog.is_command(old.program, method),
                    )
            }
            _ => !then.by_name.admits(now),
        };
        differs.then(|| match then.view.probe() {
            Some(Probe::Thrown) => Sign::Message(name.clone()),
            _ if is_nearly(&then.by_name, now) => Sign::Rounding(name.clone()),
            _ => Sign::Value(name.clone()),
        })
    };
    let mut signs = Vec::from_iter(seen[OLD].0.iter().filter_map(sign));
    signs.sort_by_key(|it| match it {
        Sign::Value(name) => usize::from(name.1.ends_with("toString()")),
        Sign::Message(_) => 2,
        _ => 3,
    });
    signs
}

type Named = Expected<String, String>;

/// How often a query is asked, and whether at all, is the class's own business. What it asks is not.
fn calls_differ(then: &Named, now: &Named, is_command: bool) -> bool {
    let (old, new) = (then.calls(), now.calls());
    match is_command {
        true => then.times() != now.times() || (!old.is_empty() && !then.admits(now)),
        false => {
            let is_missing =
                |it: &(usize, Vec<Named>)| !new.iter().any(|other| Named::matches(&it.1, &other.1));
            !new.is_empty() && then.times() == now.times() && old.iter().any(is_missing)
        }
    }
}

fn is_nearly(then: &Named, now: &Named) -> bool {
    use Expected::*;
    match (then, now) {
        (&Number(ty, a), &Number(_, b)) | (&Boxed(ty, a), &Boxed(_, b)) if ty.sort().is_float() => {
            let share = if ty == Primitive::Float {
                ROUNDING.sqrt()
            } else {
                ROUNDING
            };
            let (a, b) = (to_float(ty, a), to_float(ty, b));
            (a - b).abs() <= share * a.abs().min(b.abs())
        }
        (Array(a), Array(b)) | (List(a), List(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a == b || is_nearly(a, b))
        }
        _ => false,
    }
}
