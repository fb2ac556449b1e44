//! What a register or a heap slot holds.

use solver::TermId;

/// The address of an object's header on the heap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ref(pub u32);

/// A number or a reference, together with what it depends on.
///
/// `bits` is always the value under the path's witness, encoded as the solver crate does. So code
/// that cannot reason about a term still has a true value to go on with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, packed(4))]
pub struct Value {
    pub bits: u64,
    /// `CONCRETE`, `UNSTABLE` or a term's id.
    pub(crate) source: u32,
}

const CONCRETE: u32 = 0;
const UNSTABLE: u32 = u32::MAX;

impl Value {
    pub const NULL: Self = Self::concrete(0);
    /// What a `void` method returns.
    pub const VOID: Self = Self::NULL;

    #[inline]
    pub const fn concrete(bits: u64) -> Self {
        Self {
            bits,
            source: CONCRETE,
        }
    }

    #[inline]
    pub fn symbolic(bits: u64, term: TermId) -> Self {
        Self {
            bits,
            source: term.raw(),
        }
    }

    /// The same value, marked as one that another run on a real JVM may not repeat.
    #[must_use]
    #[inline]
    pub fn unstable(self) -> Self {
        Self {
            source: UNSTABLE,
            ..self
        }
    }

    #[inline]
    pub(crate) fn unstable_if(self, is_unstable: bool) -> Self {
        if is_unstable { self.unstable() } else { self }
    }

    #[inline]
    pub(crate) fn any_unstable(values: &[Self]) -> bool {
        values.iter().any(|it| it.is_unstable())
    }

    #[inline]
    pub fn is_concrete(self) -> bool {
        self.source == CONCRETE
    }

    #[inline]
    pub fn is_unstable(self) -> bool {
        self.source == UNSTABLE
    }

    #[inline]
    pub fn term(self) -> Option<TermId> {
        TermId::from_raw(self.source).filter(|_| !self.is_unstable())
    }

    #[inline]
    pub fn as_int(self) -> i32 {
        self.bits as i32
    }

    #[inline]
    pub fn as_long(self) -> i64 {
        self.bits as i64
    }

    #[inline]
    pub fn as_double(self) -> f64 {
        f64::from_bits(self.bits)
    }

    #[inline]
    pub fn as_object(self) -> Option<Ref> {
        (self.bits as u32 != 0).then_some(Ref(self.bits as u32))
    }
}

macro_rules! value_from {
    ($($ty:ty => |$value:ident| $bits:expr,)*) => {$(
        impl From<$ty> for Value {
            #[inline]
            fn from($value: $ty) -> Self {
                Self::concrete($bits)
            }
        }
    )*};
}

value_from! {
    bool => |value| value.into(),
    u16 => |value| value.into(),
    i32 => |value| i64::from(value) as u64,
    i64 => |value| value as u64,
    f32 => |value| value.to_bits().into(),
    f64 => |value| value.to_bits(),
    Ref => |value| value.0.into(),
    Option<Ref> => |value| value.map_or(0, |object| object.0.into()),
}
