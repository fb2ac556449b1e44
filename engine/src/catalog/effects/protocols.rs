//! The ways in which library objects use what they were given.

use program::{ClassId, MethodId};

use super::families::Families;
use super::value::Mode;

/// A set of calls that library code makes on objects that it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Protocol {
    Print,
    /// Equality, hashing and natural order.
    Compare,
    Comparators,
    /// What a view, a copy or an inherited method does with the collection behind it.
    Collection(Mode),
    /// What a wrapper does with the stream or array behind it.
    Text,
    /// The lambdas that the library objects of one family keep.
    Retained(Families),
    /// What looking up a key does to its map.
    Lookup,
}

impl Protocol {
    /// Collections and streams of text run what they keep through protocols of their own.
    pub fn retained_by(ty: Families) -> Option<Self> {
        match ty {
            Families::ALL | Families::OBJECTS => None,
            Families::OTHER => Some(Self::Retained(ty)),
            _ => ty
                .intersects(Families::FUNCTION)
                .then_some(Self::Retained(Families::FUNCTION)),
        }
    }
}

/// Something that one library object was set up to do, and so any other of its kind may do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Discovery {
    /// It calls this method on an object of this type.
    Callback(ClassId, MethodId),
    /// It shows an array of these families.
    ArrayView(Families),
    /// It is a map that a lookup reorders.
    AccessOrder,
}
