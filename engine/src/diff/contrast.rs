//! Runs one case on both versions, and says whether a test could tell them apart.

use itertools::Itertools;
use sjvm::{Reason, Value};
use solver::Primitive;

use super::signs::{Pairing, Sign};
use super::{NEW, OLD};
use crate::catalog::access::Access;
use crate::catalog::is_cursor;
use crate::findings::failures::is_accident;
use crate::harness::Subject;

use crate::harness::case::{Arg, Case};
use crate::harness::observe::Expected;
use crate::harness::runner::{End, Mode, Runner};
use crate::harness::script::Observations;
use crate::harness::shape::{Digest, Holds, Shaper};
use crate::harness::values::to_float;

/// A run is first given so many steps more than ten times the other's.
const ALLOWANCE: u64 = 30_000;
/// With a larger number, a run may be long and yet end.
const SMALL: f64 = 1000.0;
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Contrast {
    /// One version cannot run it.
    Unknown,
    /// The other version takes far longer, and patience may show that it does not end.
    Overdue,
    Same,
    /// They leave other states behind, but no view shows that.
    Hidden,
    /// After so many steps.
    Shown(usize, Sign),
}

/// A runner for each version.
pub struct Versions<'a, 'p> {
    pub runners: [&'a mut Runner<'p>; 2],
    pairing: &'a Pairing<'p>,
    shapers: &'a mut [Shaper; 2],
}

/// What comparisons need besides runners. It holds for as long as those are not reset.
pub struct Kit<'t, 'p> {
    pub pairing: &'t Pairing<'p>,
    shapers: [Shaper; 2],
}

impl<'t, 'p> Kit<'t, 'p> {
    pub fn new(pairing: &'t Pairing<'p>) -> Self {
        Self {
            pairing,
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
            pairing: self.pairing,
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

/// Whether a stub answers a query by how often it was asked, and so tells apart two versions that
/// merely ask in another order.
fn has_fickle_stub(
    Subject {
        program, catalog, ..
    }: &Subject,
    case: &Case,
) -> bool {
    case.steps.iter().any(|step| {
        step.args.iter().enumerate().any(|(at, answers)| {
            let asked = catalog.invokable(step.call).answerer(at);
            asked.is_some_and(|it| {
                !it.parameters.is_empty() && !is_cursor(program.method(it.method))
            }) && answers
                .result()
                .is_some_and(|it| !case.steps[it].args.iter().all_equal())
        })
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
        let mut cases = [case.clone(), self.pairing.translations[side].of(case)?];
        cases.swap(0, side);
        Some(cases)
    }

    /// Takes a case of `side` whose calls all end there. A run that takes far longer on the other
    /// side is given up, unless it `is_patient`.
    pub fn contrast(&mut self, side: usize, case: &Case, is_patient: bool) -> Contrast {
        match self.try_contrast(side, case, is_patient) {
            Some(Contrast::Shown(..)) if has_fickle_stub(self.pairing.subjects[side], case) => {
                Contrast::Unknown
            }
            contrast => contrast.unwrap_or(Contrast::Unknown),
        }
    }

    fn try_contrast(&mut self, side: usize, case: &Case, is_patient: bool) -> Option<Contrast> {
        let (cases, other) = (self.cases(side, case)?, 1 - side);
        let own_end = self.runners[side].run(case, Mode::Concrete);
        let last = self.runners[side]
            .executed()
            .get(case.len().checked_sub(1)?)?;
        let allowance = ALLOWANCE + 10 * last.spent;
        let should_end =
            2 * allowance < self.runners[other].limits().steps && has_small_numbers(case);
        let allowance = if is_patient && should_end {
            u64::MAX
        } else {
            allowance
        };
        let end = self.runners[other].run_within(&cases[other], Mode::Concrete, allowance);
        let done = self.runners[other].executed().len();
        for step in 0..done {
            let thrown = self.runners.each_ref().map(|it| thrown_at(it, step));
            if thrown[OLD] != thrown[NEW] {
                (!self.is_refusal_of_library(step, &thrown)).then_some(())?;
                return Some(Contrast::Shown(step + 1, Sign::Exception(thrown)));
            } else if self.scalars_differ(step) {
                return self.look(&cases.map(|it| it.prefix(step + 1)));
            }
        }
        if let End::Ended(ending) = &end
            && is_limit(ending.reason)
            && should_end
            && !self.runners[other].has_put_off_initialiser()
        {
            return Some(match is_patient {
                true => Contrast::Shown(done + 1, Sign::Endless(other, ending.reason)),
                false => Contrast::Overdue,
            });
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

    /// Which of the JDK's lists a method returns is its own business, and so is which kind of
    /// `IndexOutOfBoundsException` that throws.
    fn is_refusal_of_library(&self, step: usize, thrown: &[Option<String>; 2]) -> bool {
        let is_on_library = |runner: &&mut Runner| {
            let receiver = runner.executed()[step].step.receiver(runner.catalog);
            let object = receiver.and_then(|it| runner.executed()[it].result.as_object());
            let class = object.map(|it| runner.vm.program.class(runner.vm.heap.class_of(it)));
            class.is_some_and(|it| it.name.starts_with("java/"))
        };
        let program = self.runners[OLD].vm.program;
        let extends = |it: &str, other| program.load(it).is_ok_and(|it| program.extends(it, other));
        matches!(thrown, [Some(a), Some(b)] if extends(a, b) || extends(b, a))
            && self.runners.iter().all(is_on_library)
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
        let signs = self.pairing.differing_views(&seen);
        Some(
            signs
                .into_iter()
                .next()
                .map_or(Contrast::Hidden, |it| Contrast::Shown(cases[OLD].len(), it)),
        )
    }
}
