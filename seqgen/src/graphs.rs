//! The define-use, store-load and return-argument graphs, and the relations derived from them.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use crate::flow_graph::FlowGraph;
use crate::receivers::Receivers;
use crate::{Invokable, InvokableId, Location, LocationId, TypeId};

/// How values may flow between invokables.
#[derive(Debug)]
pub struct Graphs {
    invokables: Vec<Invokable>,
    locations: Vec<Location>,
    pub(crate) define_use: FlowGraph,
    pub(crate) store_load: FlowGraph,
    pub(crate) return_argument: FlowGraph,
    pub(crate) receivers: Receivers,
    /// For each invokable, the carrier of each of its parameters in `return_argument`.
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
    definers: Vec<FixedBitSet>,
    writers: Vec<Vec<InvokableId>>,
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
        let (define_use, store_load) = heap_graphs(&invokables, &locations);
        let (return_argument, parameter_types) = return_argument_graph(&invokables, is_assignable);

        let mut definers = vec![FixedBitSet::with_capacity(count); count];
        let mut conflicts = definers.clone();
        let mut static_users = FixedBitSet::with_capacity(count);
        let mut writers = Vec::with_capacity(locations.len());
        for (index, location) in locations.iter().enumerate() {
            let graph = match location {
                Location::Array(_) => &store_load,
                Location::Field(_) | Location::StaticField(_) => &define_use,
            };
            let (writing, reading) = (graph.sources(index), graph.sinks(index));
            let touching = &writing | &reading;
            relate(&mut definers, &reading, &writing);
            relate(&mut conflicts, &reading, &writing);
            relate(&mut conflicts, &writing, &touching);
            if matches!(location, Location::StaticField(_)) {
                static_users.union_with(&touching);
            }
            writers.push(writing.ones().map(InvokableId::from_index).collect());
        }

        let mut influencers = definers.clone();
        let mut producers = Vec::new();
        for ty in return_argument.carriers() {
            let (returning, taking) = (return_argument.sources(ty), return_argument.sinks(ty));
            relate(&mut influencers, &taking, &returning);
            relate(&mut conflicts, &taking, &returning);
            relate(&mut conflicts, &returning, &taking);
            producers.push(returning);
        }

        let writes_nothing = |&index: &usize| invokables[index].effects.writes.is_empty();
        Self {
            read_only: (0..count).filter(writes_nothing).collect(),
            receivers: Receivers::new(&invokables, &parameter_types, &producers),
            invokables,
            locations,
            define_use,
            store_load,
            return_argument,
            parameter_types,
            producers,
            influencers,
            conflicts,
            static_users,
            definers,
            writers,
        }
    }

    pub fn invokables(&self) -> &[Invokable] {
        &self.invokables
    }

    pub fn invokable(&self, id: InvokableId) -> &Invokable {
        &self.invokables[id.index()]
    }

    pub fn locations(&self) -> &[Location] {
        &self.locations
    }

    /// The invokables that may write what `of` reads, by rising id.
    pub fn definers(&self, of: InvokableId) -> impl Iterator<Item = InvokableId> {
        let definers = &self.definers[of.index()];
        definers.ones().map(InvokableId::from_index)
    }

    /// The invokables whose result fits the parameter of `of` at this index, by rising id.
    pub fn producers(
        &self,
        of: InvokableId,
        parameter: usize,
    ) -> impl Iterator<Item = InvokableId> {
        let ty = self.parameter_types[of.index()][parameter];
        self.producers[ty].ones().map(InvokableId::from_index)
    }

    /// The invokables that may write a location, by rising id.
    pub fn writers(&self, of: LocationId) -> &[InvokableId] {
        &self.writers[of.index()]
    }

    /// Whether `later` may read what `earlier` writes, or take its result.
    pub fn influences(&self, earlier: InvokableId, later: InvokableId) -> bool {
        self.influencers[later.index()].contains(earlier.index())
    }

    /// Whether neither writes what the other reads or writes, or can take the other's result.
    pub fn commute(&self, a: InvokableId, b: InvokableId) -> bool {
        !self.conflicts[a.index()].contains(b.index())
    }

    /// Whether some sequence gives `id` a receiver, if it needs one.
    pub fn is_callable(&self, id: InvokableId) -> bool {
        self.shortest_length(id).is_some()
    }

    /// A length below which no executable sequence ends in `id`, or `None` if none does at all.
    pub fn shortest_length(&self, id: InvokableId) -> Option<usize> {
        self.receivers.shortest_length(id)
    }
}

fn relate(matrix: &mut [FixedBitSet], rows: &FixedBitSet, columns: &FixedBitSet) {
    if !columns.is_clear() {
        rows.ones().for_each(|row| matrix[row].union_with(columns));
    }
}

fn with_ids(invokables: &[Invokable]) -> impl Iterator<Item = (InvokableId, &Invokable)> {
    (0..).map(InvokableId).zip(invokables)
}

/// The define-use and the store-load graph. In both, a carrier's number is its location's.
fn heap_graphs(invokables: &[Invokable], locations: &[Location]) -> (FlowGraph, FlowGraph) {
    let mut graphs = [(); 2].map(|()| FlowGraph::new(invokables.len(), locations.len()));
    let graph_of = |id: &LocationId| matches!(locations[id.index()], Location::Array(_)) as usize;
    for (id, invokable) in with_ids(invokables) {
        for written in &invokable.effects.writes {
            graphs[graph_of(written)].add_source(id, written.index());
        }
        for read in &invokable.effects.reads {
            graphs[graph_of(read)].add_sink(read.index(), id);
        }
    }
    graphs.into()
}

/// The graph, whose carriers are the parameter types, and the carrier of every parameter.
fn return_argument_graph(
    invokables: &[Invokable],
    is_assignable: impl Fn(TypeId, TypeId) -> bool,
) -> (FlowGraph, Vec<Vec<usize>>) {
    let mut types = Vec::new();
    let mut carriers = FxHashMap::default();
    let mut carrier_of = |ty| {
        *carriers.entry(ty).or_insert_with(|| {
            types.push(ty);
            types.len() - 1
        })
    };
    let parameter_types: Vec<Vec<usize>> = invokables
        .iter()
        .map(|each| each.parameters.iter().map(|p| carrier_of(p.ty)).collect())
        .collect();

    let mut graph = FlowGraph::new(invokables.len(), types.len());
    let mut fitting: FxHashMap<TypeId, Vec<usize>> = FxHashMap::default();
    for (id, invokable) in with_ids(invokables) {
        for &carrier in &parameter_types[id.index()] {
            graph.add_sink(carrier, id);
        }
        let Some(result) = invokable.result else {
            continue;
        };
        let fits = |&carrier: &usize| is_assignable(result, types[carrier]);
        let carriers = fitting
            .entry(result)
            .or_insert_with(|| (0..types.len()).filter(fits).collect());
        for &carrier in carriers.iter() {
            graph.add_source(id, carrier);
        }
    }
    (graph, parameter_types)
}
