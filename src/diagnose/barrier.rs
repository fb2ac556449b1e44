//! What stands in one of the ways to an instruction.

use program::{ClassId, FieldId, MethodId};
use sjvm::{Ending, OutcomeId};

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Barrier<'a> {
    /// The condition was tested, but no run that could be a test went this way.
    Branch(OutcomeId),
    Ended(&'a Ending),
    /// Nothing makes an instance of this class.
    Unbuildable(ClassId),
    /// Something could make one, but no run did.
    NeverMade(ClassId),
    /// No test passes the literal of this class.
    NoLiteral(ClassId),
    UnsetField(FieldId),
    /// Nothing threw into the catch block that starts here.
    Catch(MethodId, u32),
    NoCaller(MethodId),
    /// Nothing is known to be in the way.
    Unknown,
}

impl Barrier<'_> {
    pub fn is_lack(&self) -> bool {
        matches!(self, Self::NeverMade(_) | Self::UnsetField(_))
    }
}
