//! What the analysis knows of a reference, and of a method, in terms of the method's arguments.

use fixedbitset::FixedBitSet;
use program::ClassId;
use seqgen::LocationId;
use smallvec::SmallVec;

use super::families::Families;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mode {
    Read,
    Write,
}

/// A set of arguments, and perhaps "anything else that is older than the call".
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Roots(u32);

impl Roots {
    /// Objects that the call itself made.
    pub const FRESH: Self = Self(0);
    pub const SHARED: Self = Self(1 << Self::MAX_ARGUMENTS);
    const MAX_ARGUMENTS: usize = 31;

    fn argument(index: usize) -> Self {
        Self(1 << index.min(Self::MAX_ARGUMENTS))
    }

    pub fn is_shared(self) -> bool {
        self.0 & Self::SHARED.0 != 0
    }

    pub fn arguments(self) -> impl Iterator<Item = usize> {
        let mut rest = self.0 & !Self::SHARED.0;
        std::iter::from_fn(move || {
            let index = (rest != 0).then(|| rest.trailing_zeros())?;
            rest &= rest - 1;
            Some(index as usize)
        })
    }

    /// The same objects, as the caller sees them.
    fn at_call(self, arguments: &[Value]) -> Self {
        let passed = self.arguments().filter_map(|index| arguments.get(index));
        Self(passed.fold(self.0 & Self::SHARED.0, |all, value| all | value.roots.0))
    }
}

/// The class of an object at run time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Runtime {
    /// Null or immutable.
    #[default]
    Inert,
    /// An array or a library object, which wraps nothing from the class path.
    Library,
    /// One class from the class path, or one lambda.
    Exactly(ClassId),
    Any,
}

impl Runtime {
    pub fn join(self, other: Self) -> Self {
        match (self, other) {
            (Self::Inert, only) | (only, Self::Inert) => only,
            _ if self == other => self,
            _ => Self::Any,
        }
    }

    pub fn may_run_class_path_code(self) -> bool {
        matches!(self, Self::Exactly(_) | Self::Any)
    }
}

/// The objects that a register may hold. The default is none that matters.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Value {
    /// Whose fields an access touches: it is one of these objects, or owned by one.
    pub roots: Roots,
    /// The arguments whose contents it shows. `SHARED` is any object of its families.
    pub views: Roots,
    /// The contents of owned fields that it shows, each with the roots of the field's object.
    pub held: SmallVec<[(LocationId, Roots); 1]>,
    pub families: Families,
    pub runtime: Runtime,
}

impl Value {
    pub fn unknown(families: Families) -> Self {
        Self::aliasing(Roots::SHARED, families)
    }

    pub fn argument(index: usize, families: Families) -> Self {
        Self::aliasing(Roots::argument(index), families)
    }

    pub fn fresh(runtime: Runtime, families: Families) -> Self {
        Self {
            families,
            runtime,
            ..Self::default()
        }
    }

    fn aliasing(roots: Roots, families: Families) -> Self {
        if families.is_empty() {
            return Self::default();
        }
        Self {
            roots,
            views: roots,
            ..Self::fresh(Runtime::Any, families)
        }
    }

    pub fn join(&mut self, other: &Self) {
        self.roots.0 |= other.roots.0;
        self.families |= other.families;
        self.runtime = self.runtime.join(other.runtime);
        self.show_contents_of(other);
    }

    /// A callee's result, as the caller sees it.
    pub fn at_call(&self, arguments: &[Self]) -> Self {
        let mut value = Self {
            roots: self.roots.at_call(arguments),
            views: Roots(self.views.0 & Roots::SHARED.0),
            ..Self::fresh(self.runtime, self.families)
        };
        for &(contents, roots) in &self.held {
            value.hold(contents, roots.at_call(arguments));
        }
        let shown = self.views.arguments();
        for argument in shown.filter_map(|index| arguments.get(index)) {
            value.show_contents_of(argument);
        }
        value
    }

    fn show_contents_of(&mut self, other: &Self) {
        self.views.0 |= other.views.0;
        for &(contents, roots) in &other.held {
            self.hold(contents, roots);
        }
    }

    pub fn hold(&mut self, contents: LocationId, roots: Roots) {
        match self.held.binary_search_by_key(&contents, |held| held.0) {
            Ok(known) => self.held[known].1.0 |= roots.0,
            Err(place) => self.held.insert(place, (contents, roots)),
        }
    }
}

/// Sets of locations.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Accesses {
    pub reads: FixedBitSet,
    pub writes: FixedBitSet,
}

impl Accesses {
    pub fn insert(&mut self, location: LocationId, mode: Mode) {
        match mode {
            Mode::Read => self.reads.grow_and_insert(location.index()),
            Mode::Write => self.writes.grow_and_insert(location.index()),
        }
    }

    pub fn extend(&mut self, other: &Self) {
        self.reads.union_with(&other.reads);
        self.writes.union_with(&other.writes);
    }
}

/// What a method does to one argument. Only the caller knows which object that is.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ArgumentUse {
    pub fields: Accesses,
    pub contents_read: Families,
    pub contents_written: Families,
}

/// What a method and its callees do, as far as is known yet. It only ever grows.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Footprint {
    pub shared: Accesses,
    pub arguments: Vec<ArgumentUse>,
    pub result: Value,
}

impl Footprint {
    pub fn argument(&mut self, index: usize) -> &mut ArgumentUse {
        if self.arguments.len() <= index {
            self.arguments.resize_with(index + 1, Default::default);
        }
        &mut self.arguments[index]
    }

    /// Changes the accesses of each of `roots`.
    pub fn update(&mut self, roots: Roots, change: impl Fn(&mut Accesses)) {
        if roots.is_shared() {
            change(&mut self.shared);
        }
        for index in roots.arguments() {
            change(&mut self.argument(index).fields);
        }
    }
}
