//! The define-use, store-load and return-argument graphs, and the relations derived from them.
//!
//! Invokables are joined through the locations and parameter types that take a value from one call
//! to another. So no graph has to list its pairs of invokables.

use fixedbitset::FixedBitSet;
use index_vec::IndexVec;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use rustc_hash::FxHashMap;

use crate::receivers::Receivers;
use crate::{Invokable, InvokableId, Location, LocationId, TypeId};

/// How values may flow between invokables.
#[derive(Debug)]
pub struct Graphs {
    pub(crate) invokables: IndexVec<InvokableId, Invokable>,
    pub(crate) locations: IndexVec<LocationId, Accessed>,
    pub(crate) receivers: Receivers,
    /// For each invokable, the position in `producers` of the type of each parameter.
    pub(crate) parameter_types: Vec<Vec<usize>>,
    /// For each parameter type, the invokables whose result fits it.
    pub(crate) producers: Vec<FixedBitSet>,
    /// For each invokable, those that may write what it reads or return what it takes.
    pub(crate) influencers: Vec<FixedBitSet>,
    /// For each invokable, those that it does not commute with.
    pub(crate) conflicts: Vec<FixedBitSet>,
    /// The invokables that read or write a static field.
    pub(crate) static_users: FixedBitSet,
    /// The invokables that write nothing.
    pub(crate) read_only: FixedBitSet,
}

/// A location with the invokables that may access it.
#[derive(Debug)]
pub(crate) struct Accessed {
    pub location: Location,
    pub writers: FixedBitSet,
    pub readers: FixedBitSet,
}

impl Graphs {
    /// `is_assignable(from, to)` says whether a result may be passed to a parameter. It is asked
    /// once for each pair of a result type and a parameter type.
    ///
    /// # Panics
    /// If an effect names a location that is not in `locations`.
    pub fn new(
        invokables: Vec<Invokable>,
        locations: Vec<Location>,
        is_assignable: impl Fn(TypeId, TypeId) -> bool,
    ) -> Self {
        let count = invokables.len();
        let none = FixedBitSet::with_capacity(count);
        let locations = accesses(&invokables, locations);
        let (producers, parameter_types) = return_argument_graph(&invokables, is_assignable);
        let mut takers = vec![none.clone(); producers.len()];
        for (index, types) in parameter_types.iter().enumerate() {
            types.iter().for_each(|&ty| takers[ty].insert(index));
        }

        let mut influencers = vec![none.clone(); count];
        let mut conflicts = influencers.clone();
        let mut static_users = none;
        for accessed in &locations {
            let (writing, reading) = (&accessed.writers, &accessed.readers);
            let touching = writing | reading;
            relate(&mut influencers, reading, writing);
            relate(&mut conflicts, reading, writing);
            relate(&mut conflicts, writing, &touching);
            if matches!(accessed.location, Location::StaticField(_)) {
                static_users.union_with(&touching);
            }
        }
        for (returning, taking) in producers.iter().zip(&takers) {
            relate(&mut influencers, taking, returning);
            relate(&mut conflicts, taking, returning);
            relate(&mut conflicts, returning, taking);
        }

        let writes_nothing = |&index: &usize| invokables[index].effects.writes.is_empty();
        Self {
            read_only: (0..count).filter(writes_nothing).collect(),
            receivers: Receivers::new(&invokables, &parameter_types, &producers),
            invokables: invokables.into(),
            locations,
            parameter_types,
            producers,
            influencers,
            conflicts,
            static_users,
        }
    }

    pub fn invokables(&self) -> &[Invokable] {
        &self.invokables.raw
    }

    pub fn invokable(&self, id: InvokableId) -> &Invokable {
        &self.invokables[id]
    }

    pub fn location(&self, id: LocationId) -> &Location {
        &self.locations[id].location
    }

    /// The invokables that may write a location, by rising id.
    pub fn writers(&self, of: LocationId) -> impl Iterator<Item = InvokableId> {
        ids(&self.locations[of].writers)
    }

    /// The invokables that may write these locations, then those that may write what these read, and
    /// so on backward.
    pub fn setters(&self, of: &[LocationId]) -> Vec<InvokableId> {
        let mut locations = IndexSet::<_, FxBuildHasher>::from_iter(of.iter().copied());
        let (mut setters, mut next) = (IndexSet::with_hasher(FxBuildHasher), 0);
        while let Some(&location) = locations.get_index(next) {
            next += 1;
            for writer in self.writers(location).filter(|&it| setters.insert(it)) {
                locations.extend(&self.invokables[writer].effects.reads);
            }
        }
        setters.into_iter().collect()
    }

    /// Whether some sequence gives `id` a receiver, if it needs one.
    pub fn is_callable(&self, id: InvokableId) -> bool {
        self.receivers.is_callable(id)
    }
}

pub(crate) fn ids(set: &FixedBitSet) -> impl Iterator<Item = InvokableId> {
    set.ones().map(InvokableId::new)
}

fn relate(matrix: &mut [FixedBitSet], rows: &FixedBitSet, columns: &FixedBitSet) {
    if !columns.is_clear() {
        rows.ones().for_each(|row| matrix[row].union_with(columns));
    }
}

/// The define-use and the store-load graph in one.
fn accesses(invokables: &[Invokable], locations: Vec<Location>) -> IndexVec<LocationId, Accessed> {
    let untouched = |location| Accessed {
        location,
        writers: FixedBitSet::with_capacity(invokables.len()),
        readers: FixedBitSet::with_capacity(invokables.len()),
    };
    let mut all: IndexVec<LocationId, _> = locations.into_iter().map(untouched).collect();
    for (index, invokable) in invokables.iter().enumerate() {
        for &written in &invokable.effects.writes {
            all[written].writers.insert(index);
        }
        for &read in &invokable.effects.reads {
            all[read].readers.insert(index);
        }
    }
    all
}

/// The producers of each parameter type, and the position of every parameter's type among those.
fn return_argument_graph(
    invokables: &[Invokable],
    is_assignable: impl Fn(TypeId, TypeId) -> bool,
) -> (Vec<FixedBitSet>, Vec<Vec<usize>>) {
    let mut types = IndexSet::new();
    let mut position = |ty| types.insert_full(ty).0;
    let parameter_types = invokables
        .iter()
        .map(|each| each.parameters.iter().map(|p| position(p.ty)).collect())
        .collect();

    let mut producers = vec![FixedBitSet::with_capacity(invokables.len()); types.len()];
    let mut fitting: FxHashMap<TypeId, Vec<usize>> = FxHashMap::default();
    for (index, invokable) in invokables.iter().enumerate() {
        if let Some(result) = invokable.result {
            let fits = |&ty: &usize| is_assignable(result, types[ty]);
            let find = || (0..types.len()).filter(fits).collect();
            for &ty in fitting.entry(result).or_insert_with(find).iter() {
                producers[ty].insert(index);
            }
        }
    }
    (producers, parameter_types)
}
