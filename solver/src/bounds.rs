//! Interval arithmetic on Java's wrapping integers.

use crate::{BinaryOp, Relation, Sort, UnaryOp};

/// The least and the greatest value.
pub(crate) type Bounds = (i64, i64);
/// Bounds on a result before it wraps.
pub(crate) type Wide = (i128, i128);

pub(crate) fn widen((min, max): Bounds) -> Wide {
    (min.into(), max.into())
}

pub(crate) fn hull(a: Bounds, b: Bounds) -> Bounds {
    (a.0.min(b.0), a.1.max(b.1))
}

pub(crate) fn restrict(bounds: &mut Wide, (min, max): Wide) {
    *bounds = (bounds.0.max(min), bounds.1.min(max));
}

/// The upper or the lower end of an interval.
#[inline]
pub(crate) fn end<T>((min, max): (T, T), is_upper: bool) -> T {
    if is_upper { max } else { min }
}

pub(crate) fn fits(inner: Wide, outer: Bounds) -> bool {
    inner.0 >= outer.0.into() && inner.1 <= outer.1.into()
}

/// Wraps `exact` into `range`, whose size is a power of two.
#[inline]
fn wrap(exact: Wide, range: Bounds) -> Bounds {
    let (least, greatest) = widen(range);
    let min = ((exact.0 - least) & (greatest - least)) + least;
    match (exact.1 - exact.0).checked_add(min) {
        Some(max) if max <= greatest => (min as i64, max as i64),
        _ => range,
    }
}

fn corners(a: Wide, b: Wide, f: impl Fn(i128, i128) -> i128) -> Wide {
    let (p, q, r, s) = (f(a.0, b.0), f(a.0, b.1), f(a.1, b.0), f(a.1, b.1));
    (p.min(q).min(r.min(s)), p.max(q).max(r.max(s)))
}

/// Bounds on a sum, difference or product in unlimited precision.
#[inline]
pub(crate) fn exact(op: BinaryOp, a: Bounds, b: Bounds) -> Wide {
    let (a, b) = (widen(a), widen(b));
    match op {
        BinaryOp::Add => (a.0 + b.0, a.1 + b.1),
        BinaryOp::Sub => (a.0 - b.1, a.1 - b.0),
        BinaryOp::Mul => corners(a, b, i128::wrapping_mul),
        _ => unreachable!("{op:?} is not a ring operation"),
    }
}

/// The least `2^n - 1` that is at least `value`, which is not negative.
pub(crate) fn fill(value: i64) -> i64 {
    u64::MAX.checked_shr(value.leading_zeros()).unwrap_or(0) as i64
}

fn quotient(a: Bounds, b: Bounds) -> Wide {
    let divide = |x: i128, y: i128| match y {
        -1 => -x,
        _ => (x as i64 / y as i64).into(),
    };
    if b.0 > 0 || b.1 < 0 {
        return corners(widen(a), widen(b), divide);
    }
    let signs = widen((b.0.signum(), b.1.signum()));
    let (min, max) = corners(widen(a), signs, |x, y| x * y);
    (min.min(0), max.max(0))
}

fn remainder(a: Bounds, b: Bounds) -> Bounds {
    if b.0 == b.1 && b.0 > 0 && a.0 / b.0 == a.1 / b.0 {
        return (a.0 % b.0, a.1 % b.0);
    }
    let largest = b.0.unsigned_abs().max(b.1.unsigned_abs()).saturating_sub(1) as i64;
    (a.0.clamp(-largest, 0), a.1.clamp(0, largest))
}

fn bitwise(op: BinaryOp, a: Bounds, b: Bounds) -> Bounds {
    let top = fill(a.1.max(b.1).max(!a.0).max(!b.0));
    match (op, a.0 >= 0, b.0 >= 0) {
        (BinaryOp::And, true, true) => (0, a.1.min(b.1)),
        (BinaryOp::And, true, false) => (0, a.1),
        (BinaryOp::And, false, true) => (0, b.1),
        (BinaryOp::And, ..) => (!top, a.1.max(b.1)),
        (BinaryOp::Or, true, true) => (a.0.max(b.0), top.min(a.1.saturating_add(b.1))),
        (BinaryOp::Or, ..) => (a.0.min(b.0), if a.1 < 0 || b.1 < 0 { -1 } else { top }),
        (_, true, true) => (0, top),
        _ => (!top, top),
    }
}

fn shift(op: BinaryOp, sort: Sort, a: Bounds, distance: Bounds) -> Bounds {
    let distance = widen(wrap(widen(distance), (0, (sort.width() - 1).into())));
    let modulus = 1i128 << sort.width();
    let exact = match op {
        BinaryOp::Shl => corners(widen(a), distance, |x, by| x << by),
        BinaryOp::Ushr if a.0 < 0 => {
            let unsigned = match a.1 < 0 {
                true => (modulus + a.0 as i128, modulus + a.1 as i128),
                false => (0, modulus - 1),
            };
            corners(unsigned, distance, |x, by| x >> by)
        }
        _ => corners(widen(a), distance, |x, by| x >> by),
    };
    wrap(exact, sort.range())
}

pub(crate) fn binary(op: BinaryOp, operands: Sort, a: Bounds, b: Bounds) -> Bounds {
    use BinaryOp::*;
    match op {
        CmpL | CmpG if operands.is_float() => (-1, 1),
        _ if operands.is_float() => operands.range(),
        Add | Sub | Mul => wrap(exact(op, a, b), operands.range()),
        Div => wrap(quotient(a, b), operands.range()),
        Rem => remainder(a, b),
        And | Or | Xor => bitwise(op, a, b),
        Shl | Shr | Ushr => shift(op, operands, a, b),
        CmpL | CmpG => (a.0.cmp(&b.1) as i64, a.1.cmp(&b.0) as i64),
        Min => (a.0.min(b.0), a.1.min(b.1)),
        Max => (a.0.max(b.0), a.1.max(b.1)),
        Pow | Atan2 | Hypot => operands.range(),
    }
}

pub(crate) fn unary(op: UnaryOp, operand: Sort, a: Bounds) -> Bounds {
    let all = op.result_sort(operand).range();
    let (min, max) = widen(a);
    let width = i64::from(operand.width());
    match op {
        UnaryOp::Convert(to) => match to.range() {
            Some(range) if operand.is_integer() => wrap((min, max), range),
            range => range.unwrap_or(all),
        },
        _ if operand.is_float() => all,
        UnaryOp::Neg => wrap((-max, -min), all),
        UnaryOp::Abs => wrap((min.max(-max).max(0), max.max(-min)), all),
        UnaryOp::LeadingZeros if a.0 >= 0 || a.1 < 0 => {
            let zeros = |x: i64| op.apply(operand, x as u64) as i64;
            (zeros(a.1), zeros(a.0))
        }
        UnaryOp::BitCount if a.0 >= 0 => (a.0.min(1), fill(a.1).count_ones().into()),
        UnaryOp::TrailingZeros if a.0 > 0 || a.1 < 0 => (0, width - 1),
        UnaryOp::LeadingZeros | UnaryOp::TrailingZeros | UnaryOp::BitCount => (0, width),
        _ => all,
    }
}

/// The outcome of a comparison, if the bounds alone settle it.
#[inline]
pub(crate) fn decide(relation: Relation, a: Bounds, b: Bounds) -> Option<bool> {
    if relation.is_equality() {
        let (apart, same) = (a.1 < b.0 || b.1 < a.0, a.0 == b.1 && a.1 == b.0);
        return (apart || same).then_some(same == (relation == Relation::Eq));
    }
    let outcome = relation.between(a.0, b.1);
    (outcome == relation.between(a.1, b.0)).then_some(outcome)
}

/// Bounds on a lookup in `table`, which gives 0 out of range.
pub(crate) fn select(table: &[u64], index: Bounds) -> Bounds {
    let length = table.len() as i64;
    let outside = (index.0 < 0 || index.1 >= length).then_some(0);
    let inside =
        &table[index.0.clamp(0, length) as usize..(index.1.clamp(-1, length - 1) + 1) as usize];
    let values = inside.iter().map(|&bits| bits as i64).chain(outside);
    values.fold((i64::MAX, i64::MIN), |all, value| hull(all, (value, value)))
}
