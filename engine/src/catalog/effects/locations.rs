//! Numbers and labels for the parts of the heap.

use fixedbitset::FixedBitSet;
use indexmap::IndexSet;
use program::{FieldId, Program};
use rustc_hash::FxBuildHasher;
use seqgen::{Location, LocationId};

use super::families::Families;
use super::value::Mode;

/// The label of the library's own static state.
pub const LIBRARY_DEFAULTS: &str = "library defaults";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Place {
    Field(FieldId),
    /// The contents of the array or library object that a field owns.
    Held(FieldId, Families),
    /// The contents of any object of one family.
    Any(Families),
    /// The positions of the library's iterators.
    Cursors,
    /// The library's own static state, such as the default locale.
    Defaults,
}

pub struct Locations<'p> {
    program: &'p Program,
    places: IndexSet<Place, FxBuildHasher>,
    /// How many places there were when the first summary left. It cannot name the later ones.
    announced: Option<usize>,
}

impl<'p> Locations<'p> {
    pub fn new(program: &'p Program) -> Self {
        Self {
            program,
            places: IndexSet::default(),
            announced: None,
        }
    }

    pub fn of(&mut self, place: Place) -> LocationId {
        LocationId::new(self.places.insert_full(place).0)
    }

    /// Makes an access to any object of a family meet those to every field that owns one, while
    /// the accesses to two such fields stay apart.
    pub fn with_aliases(&mut self, accessed: &FixedBitSet, mode: Mode) -> Vec<LocationId> {
        let announced = *self.announced.get_or_insert(self.places.len());
        let mut all = accessed.clone();
        let mut unknown = Families::empty();
        for index in accessed.ones() {
            match self.places[index] {
                Place::Any(family) => unknown |= family,
                Place::Held(_, family) if mode == Mode::Read || index >= announced => {
                    all.grow_and_insert(self.of(Place::Any(family)).index());
                }
                _ => {}
            }
        }
        for (index, place) in self.places.iter().enumerate() {
            if matches!(place, Place::Held(_, family) if family.intersects(unknown)) {
                all.grow_and_insert(index);
            }
        }
        all.ones().map(LocationId::new).collect()
    }

    pub fn into_labels(self) -> Vec<Location> {
        let name = |field| {
            let field = self.program.field(field);
            let class = &self.program.class(field.class).name;
            let class = class.rsplit('/').next().unwrap_or(class);
            format!("{class}.{}", field.name)
        };
        let contents = |family: Families, label| match family.intersects(Families::ARRAYS) {
            true => Location::Array(label),
            false => Location::Field(label),
        };
        let label = |place: &Place| match *place {
            Place::Field(field) if self.program.field(field).flags.is_static() => {
                Location::StaticField(name(field))
            }
            Place::Field(field) => Location::Field(name(field)),
            Place::Held(field, family) => contents(family, format!("contents of {}", name(field))),
            Place::Any(family) => contents(family, family.label().into()),
            Place::Cursors => Location::Field("any iterator".into()),
            Place::Defaults => Location::StaticField(LIBRARY_DEFAULTS.into()),
        };
        self.places.iter().map(label).collect()
    }
}
