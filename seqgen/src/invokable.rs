//! What the search is told about the code.

use serde::Serialize;

/// An index into the invokables given to [`Graphs::new`](crate::Graphs::new).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct InvokableId(pub u32);

/// A reference type. The numbers are the caller's: they need not be dense, and order nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TypeId(pub u32);

/// An index into the locations given to [`Graphs::new`](crate::Graphs::new).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LocationId(pub u32);

impl InvokableId {
    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub(crate) fn from_index(index: usize) -> Self {
        Self(index as u32)
    }
}

impl LocationId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    ArrayConstructor,
    Constructor,
    InstanceFieldLoad,
    InstanceFieldStore,
    InstanceMethod,
    StaticFieldLoad,
    StaticFieldStore,
    StaticMethod,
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
    pub kind: Kind,
    /// Primitives, boxes and strings are inline inputs, and are not listed.
    pub parameters: Vec<Parameter>,
    pub result: Option<TypeId>,
    pub effects: Effects,
}
