//! What is known of the clock, though it is unstable: a test runs between 2017 and 2120.

use std::ops::Range;

use crate::Value;

/// The start of 2026.
const EPOCH_MILLIS: i64 = 1_767_225_600_000;
const YEAR: i64 = 365 * 24 * 60 * 60 * 1000;
/// An unstable number that lies so far from a world's clock is taken for its time, give or take a span.
const AROUND_NOW: Range<i64> = -2 * YEAR..8 * YEAR;
/// How much later each world is: another year, month, weekday and hour.
const MILLIS_PER_WORLD: i64 = 34_912_345_679;
/// A limit that code works out from today's date moves on, and no test may lie just beyond it.
const LATE_WORLD: u32 = 3;
const LATE_BY: i64 = 70 * YEAR;
const LONG_AGO: i64 = 1_420_070_400_000;
const FAR_AHEAD: i64 = 5_000_000_000_000;

/// When a test starts in a world.
pub fn start_millis(world: u32) -> i64 {
    EPOCH_MILLIS
        + i64::from(world % 16) * MILLIS_PER_WORLD
        + if world == LATE_WORLD { LATE_BY } else { 0 }
}

/// If `time` is the clock's and `other` lies far from it, a stable time that compares the same. It
/// lies as far on the other side, so that the solver looks for the other outcome there.
pub fn settled(world: u32, time: Value, other: Value) -> Option<Value> {
    (time.is_unstable() && !other.is_unstable()).then_some(())?;
    let is_in_unit = |unit: &i64| {
        (time.as_long().checked_mul(*unit))
            .is_some_and(|it| AROUND_NOW.contains(&it.saturating_sub(start_millis(world))))
    };
    let millis_per_unit = [1, 1000].into_iter().find(is_in_unit)?;
    let [past, future] = [LONG_AGO, FAR_AHEAD].map(|it| it / millis_per_unit);
    match other.as_long() {
        it if it <= past => Some((future + 1).into()),
        it if it >= future => Some((past - 1).into()),
        _ => None,
    }
}
