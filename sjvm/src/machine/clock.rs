//! What is known of the clock, though it is unstable: a test runs between 2017 and 2120.

use std::ops::Range;

use crate::Value;

/// The start of 2026.
pub const EPOCH_MILLIS: i64 = 1_767_225_600_000;
const YEAR: i64 = 365 * 24 * 60 * 60 * 1000;
/// An unstable number in here is taken for the time of any world, give or take a span.
const AROUND_NOW: Range<i64> = EPOCH_MILLIS - 2 * YEAR..EPOCH_MILLIS + 8 * YEAR;
const LONG_AGO: i64 = 1_420_070_400_000;
const FAR_AHEAD: i64 = 5_000_000_000_000;

/// If `time` is the clock's and `other` lies far from it, a stable time that compares the same. It
/// lies as far on the other side, so that the solver looks for the other outcome there.
pub fn settled(time: Value, other: Value) -> Option<Value> {
    (time.is_unstable() && !other.is_unstable()).then_some(())?;
    let is_in_unit =
        |unit: &i64| (time.as_long().checked_mul(*unit)).is_some_and(|it| AROUND_NOW.contains(&it));
    let millis_per_unit = [1, 1000].into_iter().find(is_in_unit)?;
    let [past, future] = [LONG_AGO, FAR_AHEAD].map(|it| it / millis_per_unit);
    match other.as_long() {
        it if it <= past => Some((future + 1).into()),
        it if it >= future => Some((past - 1).into()),
        _ => None,
    }
}
