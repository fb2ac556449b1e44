//! Inverse values: what an operand should be for its operation to give a wanted result.
//!
//! These are proposals. The search evaluates whatever comes of them.

use fastrand::Rng;

use crate::intervals::inverse;
use crate::point::Point;
use crate::query::Query;
use crate::{BinaryOp, Node, Sort, TermId, UnaryOp};

/// Undoes the bijections that mention their argument twice: `x ^ (x >>> k)` and rotations.
pub(super) fn mixer(query: &Query, term: TermId, wanted: u64) -> Option<(TermId, u64)> {
    let Node::Binary(op @ (BinaryOp::Xor | BinaryOp::Or), a, b) = query[term].node else {
        return None;
    };
    let sort = query[term].sort;
    let shift = |term: TermId| match query[term].node {
        Node::Binary(op, x, by) if op.is_shift() => Some((op, x, query.constant(by)?)),
        _ => None,
    };
    for (plain, shifted) in [(a, b), (b, a)] {
        let Some(shifted) = shift(shifted) else {
            continue;
        };
        match (shift(plain), shifted) {
            (_, (kind, x, by)) if x == plain && op == BinaryOp::Xor => {
                let refine = |guess, _| wanted ^ kind.apply(sort, guess, by);
                let rounds = u64::from(sort.width()) / by.max(1);
                return Some((x, (0..rounds).fold(wanted, refine)));
            }
            (Some((BinaryOp::Shl, x, left)), (BinaryOp::Ushr, y, right))
                if x == y && left + right == u64::from(sort.width()) =>
            {
                let high = BinaryOp::Shl.apply(sort, wanted, right);
                return Some((x, high | BinaryOp::Ushr.apply(sort, wanted, left)));
            }
            _ => {}
        }
    }
    None
}

/// A value for `operand` that brings `term` to `wanted` while the other operand stays.
pub(super) fn operand(
    query: &Query,
    point: &Point,
    term: TermId,
    operand: TermId,
    wanted: u64,
    rng: &mut Rng,
) -> Option<u64> {
    let (sort, current) = (query[operand].sort, point.value(operand));
    let bits = match query[term].node {
        Node::Unary(op, _) => unary(op, sort, current, wanted, rng)?,
        Node::Binary(op, a, b) if sort.is_float() => {
            let other = sort.decode(point.value(if operand == a { b } else { a }));
            let wanted = query[term].sort.decode(wanted);
            sort.encode(match a == b && op == BinaryOp::Mul {
                true => wanted.sqrt(),
                false => float_binary(op, operand == a, other, wanted)?,
            })
        }
        Node::Binary(BinaryOp::Mul, a, b) if a == b => (wanted & sort.mask()).isqrt(),
        Node::Binary(op, a, b) if operand == a => {
            left_integer(op, sort, current, point.value(b), wanted, rng)?
        }
        Node::Binary(op, a, _) if op.is_commutative() => {
            left_integer(op, sort, current, point.value(a), wanted, rng)?
        }
        Node::Binary(op, a, _) => right_integer(op, query[a].sort, point.value(a), wanted)?,
        Node::Select(table, _) => {
            let table = query.table(table);
            let start = if rng.bool() {
                0
            } else {
                rng.usize(..=table.len())
            };
            let mut indices = (start..table.len()).chain(0..start);
            indices.find(|&index| table[index] == wanted && query.admits(operand, index as u64))?
                as u64
        }
        _ => return None,
    };
    Some(sort.wrap(bits))
}

fn unary(op: UnaryOp, sort: Sort, current: u64, wanted: u64, rng: &mut Rng) -> Option<u64> {
    use UnaryOp::*;
    let result = op.result_sort(sort);
    let y = result.decode(wanted);
    let x = match op {
        Abs if rng.bool() => return Some(wanted),
        Neg | Abs => return Some(Neg.apply(sort, wanted)),
        ToBits | FromBits => return Some(wanted),
        Convert(to) if sort.is_integer() && result.is_integer() => {
            let kept = to.range().map(|(min, max)| min.abs_diff(max))?;
            let with_high_bits = current & !kept | wanted & kept;
            return Some(if rng.bool() { wanted } else { with_high_bits });
        }
        LeadingZeros => {
            let sign = 1u64 << (sort.width() - 1);
            return Some(sign.checked_shr(wanted as u32).unwrap_or(0));
        }
        TrailingZeros => return Some(1u64.checked_shl(wanted as u32).unwrap_or(0)),
        BitCount => return Some(!u64::MAX.checked_shl(wanted as u32).unwrap_or(0)),
        Convert(_) | Floor | Ceil | Rint => y,
        Sqrt | Log | Log10 | Log1p | Asin | Acos if y.is_nan() => -2.0,
        Sqrt => y * y,
        Cbrt => y * y * y,
        Sin | Cos | Tan => {
            let principal = match op {
                Sin if rng.bool() => libm::asin(y),
                Sin => std::f64::consts::PI - libm::asin(y),
                Cos => libm::acos(y).copysign(rng.f64() - 0.5),
                _ => libm::atan(y),
            };
            let turns = ((sort.decode(current) - principal) / std::f64::consts::TAU).round();
            principal + turns * std::f64::consts::TAU
        }
        Asin => libm::sin(y),
        Acos => libm::cos(y),
        Atan => libm::tan(y),
        Sinh => libm::asinh(y),
        Cosh => libm::acosh(y),
        Tanh => libm::atanh(y),
        Exp => libm::log(y),
        Expm1 => libm::log1p(y),
        Log => libm::exp(y),
        Log10 => libm::pow(10.0, y),
        Log1p => libm::expm1(y),
    };
    Some(sort.encode(x))
}

fn float_binary(op: BinaryOp, is_left: bool, other: f64, wanted: f64) -> Option<f64> {
    use BinaryOp::*;
    Some(match (op, is_left) {
        (Add, _) => wanted - other,
        (Sub, true) => wanted + other,
        (Sub, false) => other - wanted,
        (Mul, _) => wanted / other,
        (Div, true) => wanted * other,
        (Div, false) => other / wanted,
        (Rem, true) | (Min | Max, _) => wanted,
        (Pow, true) => libm::pow(wanted, other.recip()),
        (Pow, false) => libm::log2(wanted) / libm::log2(other),
        (Atan2, true) => libm::tan(wanted) * other,
        (Atan2, false) => other / libm::tan(wanted),
        (Hypot, _) => (wanted * wanted - other * other).sqrt(),
        _ => return None,
    })
}

fn left_integer(
    op: BinaryOp,
    sort: Sort,
    current: u64,
    other: u64,
    wanted: u64,
    rng: &mut Rng,
) -> Option<u64> {
    use BinaryOp::*;
    let distance = other as u32 & (sort.width() - 1);
    Some(match op {
        Add => wanted.wrapping_sub(other),
        Sub | CmpL | CmpG => wanted.wrapping_add(other),
        Xor => wanted ^ other,
        Mul if other == 0 => return None,
        Mul if Rem.apply(sort, wanted, other) == 0 || rng.u8(..4) == 0 => {
            Div.apply(sort, wanted, other)
        }
        Mul => {
            let twos = other.trailing_zeros();
            ((wanted as i64 >> twos) as u64).wrapping_mul(inverse((other as i64 >> twos) as u64))
        }
        Div => wanted.wrapping_mul(other),
        Rem if (wanted as i64) < 0 || (current as i64) < 0 || rng.u8(..4) == 0 => wanted,
        Rem => {
            let quotient = Div
                .apply(sort, current, other)
                .wrapping_add_signed(rng.i64(-1..=1));
            quotient.wrapping_mul(other).wrapping_add(wanted)
        }
        And => wanted | current & !other,
        Or => wanted & (current | !other),
        Shl if rng.bool() => Shr.apply(sort, wanted, other),
        Shl => Ushr.apply(sort, wanted, other) | current & !Ushr.apply(sort, u64::MAX, other),
        Shr | Ushr => wanted << distance | current & ((1 << distance) - 1),
        Min | Max => wanted,
        Pow | Atan2 | Hypot => return None,
    })
}

fn right_integer(op: BinaryOp, sort: Sort, left: u64, wanted: u64) -> Option<u64> {
    use BinaryOp::*;
    match op {
        Sub | Rem | CmpL | CmpG => Some(left.wrapping_sub(wanted)),
        Div if wanted == 0 => Some(UnaryOp::Abs.apply(sort, left).wrapping_add(1)),
        Div => Some(Div.apply(sort, left, wanted)),
        Shl | Shr | Ushr => (0..sort.width().into()).find(|&by| op.apply(sort, left, by) == wanted),
        _ => None,
    }
}
