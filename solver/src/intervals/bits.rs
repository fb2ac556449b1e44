//! Known bits, from operands to results and back.

use crate::domain::Domain;
use crate::{BinaryOp, Primitive, Sort};

fn low(count: u32) -> u64 {
    !u64::MAX.checked_shl(count).unwrap_or(0)
}

/// How many of the lowest bits are known.
fn known_suffix(a: Domain) -> u32 {
    (a.zeros | a.ones).trailing_ones()
}

fn suffix(value: u64, count: u32) -> Domain {
    Domain::with_bits(!value & low(count), value & low(count))
}

pub(super) fn binary(op: BinaryOp, sort: Sort, a: Domain, b: Domain) -> Domain {
    use BinaryOp::*;
    let shared = known_suffix(a).min(known_suffix(b));
    match op {
        And => Domain::with_bits(a.zeros | b.zeros, a.ones & b.ones),
        Or => Domain::with_bits(a.zeros & b.zeros, a.ones | b.ones),
        Xor => Domain::with_bits(
            a.zeros & b.zeros | a.ones & b.ones,
            a.zeros & b.ones | a.ones & b.zeros,
        ),
        Add | Sub => suffix(op.apply(Sort::Long, a.ones, b.ones), shared),
        Mul => match a.zeros.trailing_ones() + b.zeros.trailing_ones() {
            zeros if zeros > shared => suffix(0, zeros),
            _ => suffix(a.ones.wrapping_mul(b.ones), shared),
        },
        // A remainder differs from its dividend by a multiple of the divisor.
        Rem if b.min > 0 => suffix(a.ones, known_suffix(a).min(b.zeros.trailing_ones())),
        Shl | Shr | Ushr if b.min == b.max => {
            let shift = |bits| op.apply(sort, sort.wrap(bits), b.min as u64);
            Domain::with_bits(!shift(!a.zeros), shift(a.ones))
        }
        _ => Domain::with_bits(0, 0),
    }
}

/// What `result` says about the bits of one operand. `other` is the other operand, and is the
/// right one unless the operator is commutative.
pub(super) fn operand(op: BinaryOp, sort: Sort, result: Domain, other: Domain) -> Domain {
    use BinaryOp::*;
    let distance = other.min as u32 & (sort.width() - 1);
    match op {
        And => Domain::with_bits(result.zeros & other.ones, result.ones),
        Or => Domain::with_bits(result.zeros, result.ones & other.zeros),
        Xor => binary(Xor, sort, result, other),
        Add => binary(Sub, sort, result, other),
        Sub => binary(Add, sort, result, other),
        Rem => binary(Rem, sort, result, other),
        Mul if other.ones & 1 == 1 => {
            let quotient = result.ones.wrapping_mul(inverse(other.ones));
            suffix(quotient, known_suffix(result).min(known_suffix(other)))
        }
        Shl if other.min == other.max => {
            Domain::with_bits(result.zeros >> distance, result.ones >> distance)
        }
        Shr | Ushr if other.min == other.max => {
            Domain::with_bits(result.zeros << distance, result.ones << distance)
        }
        _ => Domain::with_bits(0, 0),
    }
}

/// The bits that a cast between integers leaves alone, in either direction.
pub(super) fn cast(to: Primitive, from: Sort, a: Domain) -> Domain {
    let kept = to.range().map_or(0, |(min, max)| min.abs_diff(max)) & from.mask();
    Domain::with_bits(a.zeros & kept, a.ones & kept)
}

/// The multiplicative inverse of an odd number modulo 2^64, by Newton's iteration.
pub(crate) fn inverse(odd: u64) -> u64 {
    (0..5).fold(odd, |x, _| {
        x.wrapping_mul(2u64.wrapping_sub(odd.wrapping_mul(x)))
    })
}
