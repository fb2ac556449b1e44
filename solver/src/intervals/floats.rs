//! Interval arithmetic on floats. Rounding is monotone, so corners give exact bounds.

use crate::domain::{Domain, merge_zeros};
use crate::{BinaryOp, Relation, Sort, UnaryOp};

const INFINITY: f64 = f64::INFINITY;

fn has_zero(a: Domain) -> bool {
    a.min <= 0 && a.max >= -1
}

fn has_infinity(sort: Sort, a: Domain) -> bool {
    let (min, max) = a.floats(sort);
    min.is_infinite() || max.is_infinite()
}

fn corners(op: BinaryOp, sort: Sort, a: Domain, b: Domain) -> Domain {
    let at = |x, y| Domain::only(sort, op.apply(sort, sort.at_key(x), sort.at_key(y)));
    at(a.min, b.min)
        .join(at(a.min, b.max))
        .join(at(a.max, b.min))
        .join(at(a.max, b.max))
}

/// The negative and the positive numbers of `a`.
fn by_sign(a: Domain) -> impl Iterator<Item = Domain> {
    let halves = [(i64::MIN, -1), (0, i64::MAX)].map(|half| a.meet(Domain::within(half)));
    halves.into_iter().filter(|half| half.has_numbers())
}

fn product(op: BinaryOp, sort: Sort, a: Domain, b: Domain, is_square: bool) -> Domain {
    let mut all = Domain::EMPTY;
    for x in by_sign(a) {
        for y in by_sign(b).filter(|&y| !is_square || y == x) {
            let part = corners(op, sort, x, y);
            // Next to a NaN corner, both the zero and the infinity of that sign can be reached.
            let signed = match (x.min < 0) == (y.min < 0) {
                true => Domain::of_floats(sort, 0.0, INFINITY, true),
                false => Domain::of_floats(sort, -INFINITY, -0.0, true),
            };
            let is_next_to_nan = part.nan && x.size().max(y.size()) > 1;
            all = all.join(if is_next_to_nan { signed } else { part });
        }
    }
    all
}

pub(super) fn binary(op: BinaryOp, sort: Sort, a: Domain, b: Domain, same: bool) -> Domain {
    use BinaryOp::*;
    let numbers = match op {
        CmpL | CmpG => return Domain::within((-1, 1)),
        Pow | Hypot | Atan2 => return Domain::all(sort),
        _ if !a.has_numbers() || !b.has_numbers() => return Domain::NAN,
        Add | Sub | Min | Max => match corners(op, sort, a, b) {
            some if some.nan && a.size().max(b.size()) > 1 => Domain::all(sort),
            some => some,
        },
        Mul | Div => product(op, sort, a, b, same),
        _ => {
            let ((min, max), divisor) = (a.floats(sort), b.floats(sort));
            let limit = divisor.0.abs().max(divisor.1.abs());
            let min = if min < 0.0 { min.max(-limit) } else { 0.0 };
            let max = if max > 0.0 { max.min(limit) } else { 0.0 };
            let nan = has_zero(b) || has_infinity(sort, a);
            Domain::of_floats(sort, -min.abs(), max.abs(), nan)
        }
    };
    numbers.with_nan(numbers.nan || a.nan || b.nan)
}

/// An operator whose operand or result is a float.
pub(super) fn unary(op: UnaryOp, operand: Sort, a: Domain) -> Domain {
    use UnaryOp::*;
    let sort = op.result_sort(operand);
    let at = |key| Domain::only(sort, op.apply(operand, operand.at_key(key)));
    let ends = |part: Domain| at(part.min).join(at(part.max));
    let (min, max) = a.floats(operand);
    let numbers = match op {
        FromBits => return Domain::all(sort),
        ToBits if a.nan => return Domain::all(sort),
        Convert(to) if to.range().is_some_and(|range| range != sort.range()) => {
            return Domain::within(to.range().unwrap_or(sort.range()));
        }
        _ if !a.has_numbers() => Domain::EMPTY,
        Neg | Convert(_) | Floor | Ceil | Rint => ends(a),
        Abs | ToBits => by_sign(a).map(ends).fold(Domain::EMPTY, Domain::join),
        Sqrt if max < 0.0 => Domain::NAN,
        Sqrt => at(a.min.max(-1)).join(at(a.max)).with_nan(min < 0.0),
        // The library's other functions are not known to be monotone to the last bit.
        Sin | Cos => Domain::of_floats(sort, -1.0, 1.0, has_infinity(operand, a)),
        Tanh => Domain::of_floats(sort, -1.0, 1.0, false),
        Atan => Domain::of_floats(sort, -1.571, 1.571, false),
        Asin => Domain::of_floats(sort, -1.571, 1.571, min < -1.0 || max > 1.0),
        Acos => Domain::of_floats(sort, 0.0, 3.15, min < -1.0 || max > 1.0),
        Exp => Domain::of_floats(sort, 0.0, INFINITY, false),
        Expm1 => Domain::of_floats(sort, -1.0, INFINITY, false),
        Cosh => Domain::of_floats(sort, 0.5, INFINITY, false),
        Log | Log10 if max < 0.0 => Domain::NAN,
        Log | Log10 => Domain::all(sort).with_nan(min < 0.0),
        Cbrt | Sinh => Domain::all(sort).with_nan(false),
        _ => Domain::all(sort),
    };
    match a.nan {
        true if sort.is_float() => numbers.join(Domain::NAN),
        true => numbers.join(Domain::only(sort, 0)),
        false => numbers,
    }
}

pub(super) fn compare(relation: Relation, a: Domain, b: Domain, same: bool) -> Domain {
    let numbers = if !a.has_numbers() || !b.has_numbers() {
        Domain::EMPTY
    } else if same {
        Domain::of_truth(Some(relation.between(0, 0)))
    } else {
        let merged = |x: Domain| (merge_zeros(x.min), merge_zeros(x.max));
        Domain::of_truth(crate::bounds::decide(relation, merged(a), merged(b)))
    };
    match a.nan || b.nan {
        true => numbers.join(Domain::of_truth(Some(relation == Relation::Ne))),
        false => numbers,
    }
}
