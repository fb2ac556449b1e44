//! What a register is known to hold.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use crate::pool::{Parsed, bad_descriptor};
use crate::{Kind, OBJECT, Program, validate};

/// A type as a descriptor names it. Arrays are classes, as in `[I`.
#[derive(Clone, Copy)]
pub enum Named<'a> {
    Number(Kind),
    Class(&'a str),
}

impl<'a> Named<'a> {
    pub fn of_field(descriptor: &'a str) -> Parsed<Self> {
        let kind = Kind::of_field(descriptor).filter(|_| validate::has_plain_names(descriptor));
        Ok(match kind.ok_or_else(bad_descriptor)? {
            Kind::Reference if descriptor.starts_with('[') => Self::Class(descriptor),
            Kind::Reference => Self::Class(&descriptor[1..descriptor.len() - 1]),
            number => Self::Number(number),
        })
    }

    pub fn kind(self) -> Kind {
        match self {
            Self::Number(kind) => kind,
            Self::Class(_) => Kind::Reference,
        }
    }
}

/// The parameters and the result.
pub fn split_descriptor(descriptor: &str) -> Parsed<(Vec<Named<'_>>, Option<Named<'_>>)> {
    let mut rest = descriptor.strip_prefix('(').ok_or_else(bad_descriptor)?;
    let mut parameters = Vec::new();
    while !rest.starts_with(')') {
        let start = rest;
        Kind::take(&mut rest).ok_or_else(bad_descriptor)?;
        parameters.push(Named::of_field(&start[..start.len() - rest.len()])?);
    }
    let result = (rest != ")V").then(|| Named::of_field(&rest[1..]));
    Ok((parameters, result.transpose()?))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Held {
    Value {
        /// A bit for each kind that it can be used as. Constants have lost theirs, so fit several.
        kinds: u8,
        /// A set in `Types`. A reference is null, or an instance of one of these.
        classes: u32,
    },
    /// Where a subroutine returns to.
    Address(u32),
}

const NO_CLASSES: u32 = 0;

impl Held {
    pub const UNUSABLE: Self = Self::of_kinds(0);

    const fn of_kinds(kinds: u8) -> Self {
        let classes = NO_CLASSES;
        Self::Value { kinds, classes }
    }

    pub fn number(kind: Kind) -> Self {
        Self::of_kinds(1 << kind as u8)
    }

    pub fn constant(bits: u64) -> Self {
        let fits = [
            (Kind::Int, i32::try_from(bits as i64).is_ok()),
            (Kind::Long, true),
            (Kind::Float, u32::try_from(bits).is_ok()),
            (Kind::Double, true),
            (Kind::Reference, bits == 0),
        ];
        let bits = fits.map(|(kind, fits)| u8::from(fits) << kind as u8);
        Self::of_kinds(bits.iter().sum())
    }

    pub fn is(self, kind: Kind) -> bool {
        matches!(self, Self::Value { kinds, .. } if kinds & 1 << kind as u8 != 0)
    }

    pub fn address(&self) -> Option<u32> {
        match *self {
            Self::Address(address) => Some(address),
            Self::Value { .. } => None,
        }
    }
}

/// Sorted. Keeping them all, and not a common superclass, loads no class to join two paths.
pub type Classes<'a> = SmallVec<[&'a str; 2]>;

pub struct Types<'a> {
    program: &'a Program,
    sets: IndexSet<Classes<'a>, FxBuildHasher>,
}

impl<'a> Types<'a> {
    pub fn new(program: &'a Program) -> Self {
        let sets = [Classes::new()].into_iter().collect();
        Self { program, sets }
    }

    pub fn of(&mut self, ty: Named<'a>) -> Held {
        match ty {
            Named::Number(kind) => Held::number(kind),
            Named::Class(name) => self.any_of(Classes::from_slice(&[name])),
        }
    }

    pub fn any_of(&mut self, mut classes: Classes<'a>) -> Held {
        classes.sort_unstable();
        classes.dedup();
        Held::Value {
            kinds: 1 << Kind::Reference as u8,
            classes: self.sets.insert_full(classes).0 as u32,
        }
    }

    pub fn classes(&self, held: Held) -> &[&'a str] {
        match held {
            Held::Value { classes, .. } => &self.sets[classes as usize],
            Held::Address(_) => &[],
        }
    }

    pub fn join(&mut self, a: Held, b: Held) -> Held {
        match (a, b) {
            _ if a == b => a,
            (Held::Value { kinds: x, .. }, Held::Value { kinds: y, .. }) => {
                if x & y != 1 << Kind::Reference as u8 {
                    return Held::of_kinds(x & y);
                }
                let both = self.classes(a).iter().chain(self.classes(b));
                self.any_of(both.copied().collect())
            }
            _ => Held::UNUSABLE,
        }
    }

    /// As on a JVM, anything passes for an interface, whose methods are looked up by the receiver.
    /// A class that cannot be loaded has no instances, so it passes for anything.
    pub fn is_assignable(&self, from: &str, to: &str) -> bool {
        if from == to || to == OBJECT {
            return true;
        }
        if let (Some(from), Some(to)) = (element(from), element(to)) {
            return match (from, to) {
                (Named::Class(from), Named::Class(to)) => self.is_assignable(from, to),
                _ => false,
            };
        }
        let to = self.program.load(to).ok();
        to.is_some_and(|to| self.program.class(to).flags.is_interface())
            || (self.program.load(from).ok())
                .is_none_or(|from| to.is_some_and(|to| self.program.is_subtype(from, to)))
    }
}

/// The type of an array class's elements.
pub fn element(class: &str) -> Option<Named<'_>> {
    Named::of_field(class.strip_prefix('[')?).ok()
}
