//! Java's operators and what they compute.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use crate::{Primitive, Sort};

/// An operator on two values of one sort. A shift's distance is always an `Int`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Serialize, Deserialize)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    /// An integer divided by zero gives 0.
    Div,
    /// An integer's remainder by zero is 0.
    Rem,
    And,
    Or,
    Xor,
    Shl,
    Shr,
    Ushr,
    /// Gives -1, 0 or 1, and -1 for NaN.
    CmpL,
    /// Gives -1, 0 or 1, and 1 for NaN.
    CmpG,
    Min,
    Max,
    Pow,
    Atan2,
    Hypot,
}

impl BinaryOp {
    /// # Panics
    /// If Java has no such operator on `operands`.
    #[inline]
    pub fn apply(self, operands: Sort, a: u64, b: u64) -> u64 {
        if operands.is_float() {
            self.on_floats(operands, operands.decode(a), operands.decode(b))
        } else {
            operands.wrap(self.on_integers(operands, a as i64, b as i64) as u64)
        }
    }

    #[inline]
    pub fn result_sort(self, operands: Sort) -> Sort {
        match self {
            BinaryOp::CmpL | BinaryOp::CmpG => Sort::Int,
            _ => operands,
        }
    }

    #[inline]
    fn on_integers(self, sort: Sort, a: i64, b: i64) -> i64 {
        let distance = b as u32 & (sort.width() - 1);
        match self {
            BinaryOp::Add => a.wrapping_add(b),
            BinaryOp::Sub => a.wrapping_sub(b),
            BinaryOp::Mul => a.wrapping_mul(b),
            BinaryOp::Div | BinaryOp::Rem if b == 0 => 0,
            BinaryOp::Div => a.wrapping_div(b),
            BinaryOp::Rem => a.wrapping_rem(b),
            BinaryOp::And => a & b,
            BinaryOp::Or => a | b,
            BinaryOp::Xor => a ^ b,
            BinaryOp::Shl => a << distance,
            BinaryOp::Shr => a >> distance,
            BinaryOp::Ushr => ((a as u64 & sort.mask()) >> distance) as i64,
            BinaryOp::CmpL | BinaryOp::CmpG => a.cmp(&b) as i64,
            BinaryOp::Min => a.min(b),
            BinaryOp::Max => a.max(b),
            BinaryOp::Pow | BinaryOp::Atan2 | BinaryOp::Hypot => {
                panic!("{self:?} is not defined on {sort:?}")
            }
        }
    }

    // A double has more than twice a float's digits, so rounding twice gives the float result.
    fn on_floats(self, sort: Sort, a: f64, b: f64) -> u64 {
        sort.encode(match self {
            BinaryOp::Add => a + b,
            BinaryOp::Sub => a - b,
            BinaryOp::Mul => a * b,
            BinaryOp::Div => a / b,
            BinaryOp::Rem => libm::fmod(a, b),
            BinaryOp::CmpL => return a.partial_cmp(&b).unwrap_or(Ordering::Less) as i64 as u64,
            BinaryOp::CmpG => return a.partial_cmp(&b).unwrap_or(Ordering::Greater) as i64 as u64,
            BinaryOp::Min | BinaryOp::Max if a.is_nan() || b.is_nan() => f64::NAN,
            BinaryOp::Min => std::cmp::min_by(a, b, f64::total_cmp),
            BinaryOp::Max => std::cmp::max_by(a, b, f64::total_cmp),
            // C gives 1 for these.
            BinaryOp::Pow if b.is_nan() || (a.abs() == 1.0 && b.is_infinite()) => f64::NAN,
            BinaryOp::Pow => libm::pow(a, b),
            BinaryOp::Atan2 => libm::atan2(a, b),
            BinaryOp::Hypot => libm::hypot(a, b),
            _ => panic!("{self:?} is not defined on {sort:?}"),
        })
    }

    pub(crate) fn is_commutative(self) -> bool {
        use BinaryOp::*;
        matches!(self, Add | Mul | And | Or | Xor | Min | Max)
    }

    pub(crate) fn is_shift(self) -> bool {
        matches!(self, BinaryOp::Shl | BinaryOp::Shr | BinaryOp::Ushr)
    }
}

/// An operator on one value.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Serialize, Deserialize)]
pub enum UnaryOp {
    Neg,
    Abs,
    /// Any of Java's casts. A cast to `Boolean` keeps the lowest bit.
    Convert(Primitive),
    /// The raw bits of a `Float` as an `Int`, or of a `Double` as a `Long`.
    ToBits,
    FromBits,
    LeadingZeros,
    TrailingZeros,
    BitCount,
    Sqrt,
    Cbrt,
    Floor,
    Ceil,
    Rint,
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
    Sinh,
    Cosh,
    Tanh,
    Exp,
    Expm1,
    Log,
    Log10,
    Log1p,
}

impl UnaryOp {
    #[inline]
    pub fn apply(self, operand: Sort, a: u64) -> u64 {
        let significant = a & operand.mask();
        let sign = 1 << (operand.width() - 1);
        match self {
            UnaryOp::Neg if operand.is_float() => a ^ sign,
            UnaryOp::Abs if operand.is_float() => a & !sign,
            UnaryOp::Neg => operand.wrap(a.wrapping_neg()),
            UnaryOp::Abs => operand.wrap((a as i64).unsigned_abs()),
            UnaryOp::Convert(to) if !operand.is_float() => to.cast_integer(a as i64),
            UnaryOp::Convert(to) if to.sort() == operand => a,
            UnaryOp::Convert(to) => {
                let converted = to.sort().encode(operand.decode(a));
                match to.sort() {
                    Sort::Int => to.cast_integer(converted as i64),
                    _ => converted,
                }
            }
            UnaryOp::ToBits | UnaryOp::FromBits => self.result_sort(operand).wrap(a),
            UnaryOp::LeadingZeros => (significant.leading_zeros() - (64 - operand.width())).into(),
            UnaryOp::TrailingZeros => significant.trailing_zeros().min(operand.width()).into(),
            UnaryOp::BitCount => significant.count_ones().into(),
            _ => operand.encode(self.on_real(operand.decode(a))),
        }
    }

    #[inline]
    pub fn result_sort(self, operand: Sort) -> Sort {
        match self {
            UnaryOp::Convert(to) => to.sort(),
            UnaryOp::ToBits if operand == Sort::Float => Sort::Int,
            UnaryOp::ToBits => Sort::Long,
            UnaryOp::FromBits if operand == Sort::Int => Sort::Float,
            UnaryOp::FromBits => Sort::Double,
            UnaryOp::LeadingZeros | UnaryOp::TrailingZeros | UnaryOp::BitCount => Sort::Int,
            _ => operand,
        }
    }

    fn on_real(self, x: f64) -> f64 {
        match self {
            UnaryOp::Sqrt => x.sqrt(),
            UnaryOp::Cbrt => libm::cbrt(x),
            UnaryOp::Floor => x.floor(),
            UnaryOp::Ceil => x.ceil(),
            UnaryOp::Rint => x.round_ties_even(),
            UnaryOp::Sin => libm::sin(x),
            UnaryOp::Cos => libm::cos(x),
            UnaryOp::Tan => libm::tan(x),
            UnaryOp::Asin => libm::asin(x),
            UnaryOp::Acos => libm::acos(x),
            UnaryOp::Atan => libm::atan(x),
            UnaryOp::Sinh => libm::sinh(x),
            UnaryOp::Cosh => libm::cosh(x),
            UnaryOp::Tanh => libm::tanh(x),
            UnaryOp::Exp => libm::exp(x),
            UnaryOp::Expm1 => libm::expm1(x),
            UnaryOp::Log => libm::log(x),
            UnaryOp::Log10 => libm::log10(x),
            UnaryOp::Log1p => libm::log1p(x),
            _ => unreachable!("{self:?} works on bits"),
        }
    }
}

/// A comparison as Java makes it: signed for integers, IEEE 754 for floats.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Serialize, Deserialize)]
pub enum Relation {
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

impl Relation {
    /// As Java writes it.
    pub fn symbol(self) -> &'static str {
        match self {
            Relation::Eq => "==",
            Relation::Ne => "!=",
            Relation::Lt => "<",
            Relation::Le => "<=",
            Relation::Gt => ">",
            Relation::Ge => ">=",
        }
    }

    #[inline]
    pub fn holds(self, operands: Sort, a: u64, b: u64) -> bool {
        if operands.is_float() {
            self.between(operands.decode(a), operands.decode(b))
        } else {
            self.between(a as i64, b as i64)
        }
    }

    #[inline]
    pub(crate) fn between<T: PartialOrd>(self, a: T, b: T) -> bool {
        match self {
            Relation::Eq => a == b,
            Relation::Ne => a != b,
            Relation::Lt => a < b,
            Relation::Le => a <= b,
            Relation::Gt => a > b,
            Relation::Ge => a >= b,
        }
    }

    /// The opposite relation between integers. NaN satisfies neither `Lt` nor `Ge`.
    #[inline]
    pub fn negated(self) -> Self {
        match self {
            Relation::Eq => Relation::Ne,
            Relation::Ne => Relation::Eq,
            Relation::Lt => Relation::Ge,
            Relation::Le => Relation::Gt,
            Relation::Gt => Relation::Le,
            Relation::Ge => Relation::Lt,
        }
    }

    /// The same relation with its operands exchanged.
    #[inline]
    pub fn swapped(self) -> Self {
        match self {
            Relation::Eq | Relation::Ne => self,
            Relation::Lt => Relation::Gt,
            Relation::Le => Relation::Ge,
            Relation::Gt => Relation::Lt,
            Relation::Ge => Relation::Le,
        }
    }

    pub(crate) fn is_equality(self) -> bool {
        matches!(self, Relation::Eq | Relation::Ne)
    }

    pub(crate) fn negated_unless(self, keep: bool) -> Self {
        if keep { self } else { self.negated() }
    }
}
