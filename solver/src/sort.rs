//! The types of terms and of Java's primitives.

use serde::{Deserialize, Serialize};

/// The type of a term.
///
/// Values of every sort travel as `u64` bits: an `Int` sign-extended, a `Float` zero-extended,
/// a `Bool` as 0 or 1.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Serialize, Deserialize)]
pub enum Sort {
    Bool,
    Int,
    Long,
    Float,
    Double,
}

impl Sort {
    #[inline]
    pub fn is_float(self) -> bool {
        matches!(self, Sort::Float | Sort::Double)
    }

    #[inline]
    pub fn is_integer(self) -> bool {
        matches!(self, Sort::Int | Sort::Long)
    }

    #[inline]
    pub(crate) fn width(self) -> u32 {
        match self {
            Sort::Bool => 1,
            Sort::Int | Sort::Float => 32,
            Sort::Long | Sort::Double => 64,
        }
    }

    /// The significant bits of a value.
    #[inline]
    pub(crate) fn mask(self) -> u64 {
        u64::MAX >> (64 - self.width())
    }

    /// Truncates `bits` to this sort and extends them again.
    #[inline]
    pub(crate) fn wrap(self, bits: u64) -> u64 {
        match self {
            Sort::Int => bits as i32 as u64,
            _ => bits & self.mask(),
        }
    }

    /// The least and greatest bits, read as an `i64`.
    #[inline]
    pub fn range(self) -> (i64, i64) {
        match self {
            Sort::Bool => (0, 1),
            Sort::Int => (i32::MIN.into(), i32::MAX.into()),
            Sort::Float => (0, u32::MAX.into()),
            Sort::Long | Sort::Double => (i64::MIN, i64::MAX),
        }
    }

    /// A float's place among all floats, with -0.0 just below 0.0. An integer is its own key.
    #[inline]
    pub(crate) fn key(self, bits: u64) -> i64 {
        match self {
            Sort::Double if (bits as i64) < 0 => bits as i64 ^ i64::MAX,
            Sort::Float if (bits as i32) < 0 => (bits as i32 ^ i32::MAX).into(),
            _ => bits as i64,
        }
    }

    /// The value that has `key`.
    #[inline]
    pub(crate) fn at_key(self, key: i64) -> u64 {
        self.wrap(self.key(key as u64) as u64)
    }

    /// The number that `bits` stand for, rounded if it is a large `Long`.
    #[inline]
    pub fn decode(self, bits: u64) -> f64 {
        match self {
            Sort::Float => f32::from_bits(bits as u32).into(),
            Sort::Double => f64::from_bits(bits),
            _ => bits as i64 as f64,
        }
    }

    /// Whether `bits` are a NaN, with any sign and payload.
    pub fn is_nan(self, bits: u64) -> bool {
        self.is_float() && self.decode(bits).is_nan()
    }

    /// The bits of `Float.NaN` or `Double.NaN`.
    pub fn canonical_nan(self) -> u64 {
        self.encode(f64::NAN)
    }

    /// Java's cast from `double` to this sort. Every NaN becomes the canonical one, so that
    /// results do not depend on the processor.
    #[inline]
    pub fn encode(self, value: f64) -> u64 {
        match self {
            Sort::Float if value.is_nan() => 0x7fc0_0000,
            Sort::Double if value.is_nan() => 0x7ff8_0000_0000_0000,
            Sort::Float => (value as f32).to_bits().into(),
            Sort::Double => value.to_bits(),
            Sort::Long => value as i64 as u64,
            Sort::Int | Sort::Bool => value as i32 as u64,
        }
    }
}

/// One of Java's eight primitive types.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Serialize, Deserialize)]
pub enum Primitive {
    Boolean,
    Byte,
    Char,
    Short,
    Int,
    Long,
    Float,
    Double,
}

impl Primitive {
    /// The sort that the JVM computes this type in.
    #[inline]
    pub fn sort(self) -> Sort {
        match self {
            Primitive::Long => Sort::Long,
            Primitive::Float => Sort::Float,
            Primitive::Double => Sort::Double,
            _ => Sort::Int,
        }
    }

    /// The least and greatest value of an integral type.
    #[inline]
    pub fn range(self) -> Option<(i64, i64)> {
        match self {
            Primitive::Boolean => Some((0, 1)),
            Primitive::Byte => Some((i8::MIN.into(), i8::MAX.into())),
            Primitive::Char => Some((0, u16::MAX.into())),
            Primitive::Short => Some((i16::MIN.into(), i16::MAX.into())),
            Primitive::Int | Primitive::Long => Some(self.sort().range()),
            Primitive::Float | Primitive::Double => None,
        }
    }

    /// Java's cast from an integer to this type.
    #[inline]
    pub(crate) fn cast_integer(self, value: i64) -> u64 {
        match self {
            Primitive::Boolean => value as u64 & 1,
            Primitive::Byte => value as i8 as u64,
            Primitive::Char => value as u16 as u64,
            Primitive::Short => value as i16 as u64,
            Primitive::Int => value as i32 as u64,
            Primitive::Long => value as u64,
            Primitive::Float => (value as f32).to_bits().into(),
            Primitive::Double => (value as f64).to_bits(),
        }
    }
}
