//! The data-flow check: can the arguments be chosen so that every call matters?
//!
//! Both of its conditions depend only on the order of calls that do not commute, so they accept or
//! reject a whole class of equivalent orders, and partial-order reduction may pick any of them.

use fixedbitset::FixedBitSet;
use smallvec::SmallVec;

use crate::{Graphs, InvokableId};

/// A set of positions, counted back from the method under test.
type Positions = u64;

/// One position is kept for the calls that are not chosen yet.
const MAX_CALLS: usize = Positions::BITS as usize - 1;

/// A parameter, or an element of an array: it takes one result.
struct Slot {
    ty: usize,
    consumer: Positions,
    producers: Positions,
}

/// Whether data may flow from each of `reversed` (last call first) to the method under test.
/// If `is_partial`, more calls will be put in front, and the answer is false only if none can help.
pub(crate) fn may_flow(graphs: &Graphs, reversed: &[InvokableId], is_partial: bool) -> bool {
    if reversed.len() > MAX_CALLS {
        return true;
    }
    // All calls still to come count as one, which returns anything and uses static fields.
    let future = Positions::from(is_partial) << reversed.len();
    let slots = slots(graphs, reversed, future);
    let static_users = positions(reversed, |id| graphs.static_users.contains(id.index()));
    let calls = reversed.len() + usize::from(is_partial);
    are_all_taken(must_be_taken(graphs, reversed), slots.iter())
        && are_linked(calls, &slots, static_users | future)
}

/// Narrows the calls that may be put in front of `reversed`, all at once: one that writes nothing
/// needs a slot that the others can spare. This only saves asking [`may_flow`] about each.
pub(crate) fn narrow(graphs: &Graphs, reversed: &[InvokableId], candidates: &mut FixedBitSet) {
    if reversed.len() >= MAX_CALLS {
        return;
    }
    let slots = slots(graphs, reversed, 1 << reversed.len());
    let results = must_be_taken(graphs, reversed);
    let mut useless = graphs.read_only.clone();
    for (spare, slot) in slots.iter().enumerate() {
        if are_all_taken(results, slots[..spare].iter().chain(&slots[spare + 1..])) {
            useless.difference_with(&graphs.producers[slot.ty]);
        }
    }
    candidates.difference_with(&useless);
}

/// A call that writes nothing matters only through its result, unless it is the one under test.
fn must_be_taken(graphs: &Graphs, reversed: &[InvokableId]) -> Positions {
    positions(reversed, |id| graphs.read_only.contains(id.index())) & !1
}

fn positions(reversed: &[InvokableId], include: impl Fn(InvokableId) -> bool) -> Positions {
    let bit = |(position, &id)| Positions::from(include(id)) << position;
    reversed.iter().enumerate().map(bit).sum()
}

fn slots(graphs: &Graphs, reversed: &[InvokableId], future: Positions) -> SmallVec<[Slot; 16]> {
    let mut slots = SmallVec::new();
    for (position, &id) in reversed.iter().enumerate() {
        let earlier = &reversed[position + 1..];
        for &ty in &graphs.parameter_types[id.index()] {
            let fitting = positions(earlier, |id| graphs.producers[ty].contains(id.index()));
            let producers = fitting << (position + 1) | future;
            let capacity = match graphs.invokable(id).is_array_constructor {
                true => producers.count_ones(),
                false => producers.count_ones().min(1),
            };
            slots.extend((0..capacity).map(|_| Slot {
                ty,
                consumer: 1 << position,
                producers,
            }));
        }
    }
    slots
}

/// Whether each of `results` can have a slot of its own.
fn are_all_taken<'s>(results: Positions, slots: impl Iterator<Item = &'s Slot>) -> bool {
    let mut matching = Matching::new();
    for slot in slots {
        matching.add(slot.producers & results);
    }
    matching.taken == results
}

/// Whether one choice of arguments links all calls, so that they may share objects. Users of static
/// fields are linked already, even readers of different fields, which may hold the same object.
///
/// Each slot joins its call to one producer, and the joins must form a spanning tree. Slots can be
/// chosen greedily (they form a hypergraphic matroid): a set of them closes no cycle exactly if
/// every k of them touch more than k calls, which holds if the newest can be matched twice.
fn are_linked(calls: usize, slots: &[Slot], static_users: Positions) -> bool {
    let static_links = (1..static_users.count_ones()).map(|_| static_users);
    let argument_links = slots.iter().map(|slot| slot.consumer | slot.producers);
    let mut forest = Matching::new();
    for link in static_links.chain(argument_links) {
        if let Some(first) = forest.add(link) {
            // The second copy only probes; without room for it, the first goes as well.
            let probe = forest.add(link).unwrap_or(first);
            forest.remove(probe);
        }
    }
    forest.taken.count_ones() as usize + 1 == calls
}

/// Gives each of some sets of positions a member of its own, by augmenting paths.
struct Matching {
    taken: Positions,
    /// For each taken position, the set that holds it.
    holder: [Positions; Positions::BITS as usize],
}

impl Matching {
    fn new() -> Self {
        Self {
            taken: 0,
            holder: [0; Positions::BITS as usize],
        }
    }

    /// Returns the position that `set` got. On failure nothing changes.
    fn add(&mut self, set: Positions) -> Option<usize> {
        self.augment(set, &mut 0)
    }

    fn remove(&mut self, position: usize) {
        self.taken &= !(1 << position);
    }

    fn augment(&mut self, set: Positions, visited: &mut Positions) -> Option<usize> {
        let free = set & !self.taken;
        let position = if free == 0 {
            self.vacate(set, visited)?
        } else {
            free.trailing_zeros() as usize
        };
        self.taken |= 1 << position;
        self.holder[position] = set;
        Some(position)
    }

    /// Moves the holder of some position in `set` elsewhere.
    fn vacate(&mut self, set: Positions, visited: &mut Positions) -> Option<usize> {
        while set & !*visited != 0 {
            let position = (set & !*visited).trailing_zeros() as usize;
            *visited |= 1 << position;
            if self.augment(self.holder[position], visited).is_some() {
                return Some(position);
            }
        }
        None
    }
}
