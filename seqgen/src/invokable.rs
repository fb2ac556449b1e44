//! What the search is told about the code.

use index_vec::define_index_type;

define_index_type! {
    /// An index into the invokables given to [`Graphs::new`](crate::Graphs::new).
    pub struct InvokableId = u32;
}

define_index_type! {
    /// A reference type. The numbers are the caller's, and need not be dense.
    pub struct TypeId = u32;
}

define_index_type! {
    /// An index into the locations given to [`Graphs::new`](crate::Graphs::new).
    pub struct LocationId = u32;
}

/// Calls in the order in which they run. The last is the method under test.
pub type Sequence = Vec<InvokableId>;

/// A part of the heap, with its label. It stands for that part of every object.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Location {
    Field(String),
    StaticField(String),
    /// The elements of the arrays of one type.
    Array(String),
}

impl Location {
    pub fn label(&self) -> &str {
        let (Self::Field(label) | Self::StaticField(label) | Self::Array(label)) = self;
        label
    }
}

/// A parameter that can take an earlier result. An array constructor's can take any number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parameter {
    pub ty: TypeId,
    /// A receiver must take an earlier result. Any other parameter may be null.
    pub is_receiver: bool,
}

/// What a call may read and write. Writes to the objects that it creates may be left out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Effects {
    pub reads: Vec<LocationId>,
    pub writes: Vec<LocationId>,
}

/// One thing that a statement of a test can do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Invokable {
    pub name: String,
    pub is_array_constructor: bool,
    /// Primitives, boxes and strings are inline inputs, and are not listed.
    pub parameters: Vec<Parameter>,
    pub result: Option<TypeId>,
    pub effects: Effects,
}
