//! A date that decides lies as near to an ordinary day as it may, and so on the boundary.

use std::ops::RangeInclusive;
use std::time::{Duration, UNIX_EPOCH};

use engine::catalog::{Catalog, InvokableId};
use engine::harness::case::{Arg, Case, Step};
use solver::Primitive;

use super::natural::{DAY, NOON};
use super::{Shrinker, natural};

/// In days, the distances that are tried first. The farthest stays after 1970.
const LEAPS: [i64; 8] = [1, -1, 40, -40, 400, -400, 18_000, -18_000];

impl Shrinker<'_, '_> {
    /// Returns whether the step makes a date that is now as plain as it gets.
    pub(super) fn simplify_date(&mut self, step: usize) -> Option<()> {
        let (subject, catalog) = (self.subject, self.catalog);
        let old = self.case().steps.get(step)?.call;
        let ty = catalog
            .invokable(old)
            .result
            .filter(|_| self.case().steps[step].results().next().is_none())?;
        let has_values = |&it: &InvokableId| {
            let invokable = catalog.invokable(it);
            invokable.result == Some(ty)
                && invokable
                    .method()
                    .is_some_and(|it| natural::has_values(subject.program, it))
        };
        catalog.invokable(old).method()?;
        let call = catalog.ty(ty).producers.iter().copied().find(has_values)?;
        let plain = catalog
            .invokable(call)
            .parameters
            .iter()
            .map(|it| Arg::plain_for(catalog, it.ty));
        let plain = Step {
            call,
            args: plain.collect(),
        };
        if self.attempt(|case| {
            case.steps[step] = plain;
            natural::fill(subject, case, step);
        }) {
            return Some(());
        }
        let mut set = |days| {
            on_day(catalog, call, days).is_some_and(|it| {
                self.attempt(|case| {
                    case.steps[step] = Step {
                        call,
                        args: it.into(),
                    }
                })
            })
        };
        let (mut failed, mut works) = (0, LEAPS.into_iter().find(|&it| set(it))?);
        while works.abs_diff(failed) > 1 {
            let middle = failed.midpoint(works);
            *(if set(middle) { &mut works } else { &mut failed }) = middle;
        }
        Some(())
    }
}

/// The arguments with which a call makes the date so many days after an ordinary one.
pub fn on_day(catalog: &Catalog, maker: InvokableId, days: i64) -> Option<Vec<Arg>> {
    let (maker, millis) = (catalog.invokable(maker), NOON + days * DAY);
    let args = match catalog.ty(maker.result?).ty.class_name()? {
        "java/time/LocalDate" => civil(millis)?,
        "java/util/GregorianCalendar" => {
            let mut args = civil(millis)?;
            *args[1].number_mut()?.1 -= 1;
            args
        }
        "java/time/Instant" | "java/util/Date" => vec![Arg::Number(Primitive::Long, millis as u64)],
        _ => return None,
    };
    (args.len() == maker.parameters.len()).then_some(args)
}

/// Whether a case makes a date that is thousands of years away.
pub fn has_far_date(catalog: &Catalog, case: &Case) -> bool {
    let is_far = |args: &[Arg]| matches!(args, [only] if is_beyond(only, -2 * NOON..=100 * NOON));
    arguments_for(catalog, case, "java/util/Date").any(is_far)
}

/// Whether it makes a calendar of numbers that name no day, such as the month -10.
pub fn has_odd_calendar(catalog: &Catalog, case: &Case) -> bool {
    let is_odd = |args: &[Arg]| args.iter().skip(1).any(|it| is_beyond(it, 0..=59));
    arguments_for(catalog, case, "java/util/GregorianCalendar").any(is_odd)
}

fn is_beyond(arg: &Arg, usual: RangeInclusive<i64>) -> bool {
    matches!(*arg, Arg::Number(_, bits) if !usual.contains(&(bits as i64)))
}

/// Those of each step that makes an object of a class.
fn arguments_for<'a>(
    catalog: &Catalog,
    case: &'a Case,
    class: &str,
) -> impl Iterator<Item = &'a [Arg]> {
    let makes_it = |step: &&Step| {
        catalog
            .invokable(step.call)
            .result
            .is_some_and(|it| catalog.ty(it).ty.is_class(class))
    };
    case.steps.iter().filter(makes_it).map(|it| &it.args[..])
}

/// The year, month and day.
fn civil(millis: i64) -> Option<Vec<Arg>> {
    let text =
        humantime::format_rfc3339(UNIX_EPOCH + Duration::from_millis(millis.try_into().ok()?))
            .to_string();
    let parts = text.split(['-', 'T']).take(3);
    parts
        .map(|it| Some(Arg::Number(Primitive::Int, it.parse().ok()?)))
        .collect()
}
