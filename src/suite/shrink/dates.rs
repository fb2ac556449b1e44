//! A date that decides lies as near to an ordinary day as it may, and so on the boundary.

use std::time::{Duration, UNIX_EPOCH};

use engine::catalog::InvokableId;
use engine::harness::case::{Arg, Step};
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
        let name = catalog.ty(ty).ty.class_name()?;
        let on_day = |days: i64| match name {
            "java/time/LocalDate" => civil(NOON + days * DAY),
            "java/util/GregorianCalendar" => civil(NOON + days * DAY).map(|mut it| {
                it[1]
                    .number_mut()
                    .into_iter()
                    .for_each(|month| *month.1 -= 1);
                it
            }),
            "java/time/Instant" | "java/util/Date" => Some(vec![Arg::Number(
                Primitive::Long,
                (NOON + days * DAY) as u64,
            )]),
            _ => None,
        };
        let mut set = |days| {
            on_day(days).is_some_and(|it| {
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
