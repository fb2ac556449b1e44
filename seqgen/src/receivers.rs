//! What it takes to give every call a receiver.

use fixedbitset::FixedBitSet;
use smallvec::SmallVec;

use crate::{Invokable, InvokableId};

/// Parameter types, by their positions in the return-argument graph.
pub(crate) type Types = SmallVec<[usize; 4]>;

const UNREACHABLE: usize = usize::MAX;

#[derive(Debug)]
pub(crate) struct Receivers {
    /// For each invokable, the types of its receivers.
    types: Vec<Types>,
    /// For each type, the length of the shortest chain of calls that returns one.
    chain_length: Vec<usize>,
    /// For each type, the types that share a producer with it.
    overlapping: Vec<FixedBitSet>,
    /// For each type, the invokables that return it, or whose receiver could be one object with it.
    related: Vec<FixedBitSet>,
    /// The invokables that can start a sequence.
    needless: FixedBitSet,
}

impl Receivers {
    pub fn new(
        invokables: &[Invokable],
        parameter_types: &[Vec<usize>],
        producers: &[FixedBitSet],
    ) -> Self {
        let receiver_types = |(invokable, types): (&Invokable, &Vec<usize>)| {
            let parameters = invokable.parameters.iter().zip(types);
            let receivers = parameters.filter(|(parameter, _)| parameter.is_receiver);
            receivers.map(|(_, &ty)| ty).collect()
        };
        let overlapping = |these: &FixedBitSet| {
            let shares = |&other: &usize| !these.is_disjoint(&producers[other]);
            (0..producers.len()).filter(shares).collect()
        };
        let mut this = Self {
            types: (invokables.iter().zip(parameter_types))
                .map(receiver_types)
                .collect(),
            chain_length: vec![UNREACHABLE; producers.len()],
            overlapping: producers.iter().map(overlapping).collect(),
            related: producers.to_vec(),
            needless: FixedBitSet::with_capacity(invokables.len()),
        };
        for (index, types) in this.types.iter().enumerate() {
            for ty in types.iter().flat_map(|&ty| this.overlapping[ty].ones()) {
                this.related[ty].insert(index);
            }
        }
        this.needless = this.callable_after(0);
        for length in 1..=producers.len() {
            let callable = this.callable_after(length - 1);
            let mut progress = false;
            for (known, producers) in this.chain_length.iter_mut().zip(producers) {
                if *known == UNREACHABLE && !producers.is_disjoint(&callable) {
                    *known = length;
                    progress = true;
                }
            }
            if !progress {
                break;
            }
        }
        this
    }

    pub fn of(&self, id: InvokableId) -> &[usize] {
        &self.types[id.index()]
    }

    pub fn is_callable(&self, id: InvokableId) -> bool {
        self.longest_chain(self.of(id)) != UNREACHABLE
    }

    /// A lower bound on the number of calls that return a value of each of these types.
    pub fn calls_needed(&self, types: &[usize]) -> usize {
        self.longest_chain(types).max(self.count_unrelated(types))
    }

    /// Drops the candidates for the last of `room` calls after which `missing` cannot be provided.
    pub fn narrow(
        &self,
        producers: &[FixedBitSet],
        missing: &[usize],
        room: usize,
        candidates: &mut FixedBitSet,
    ) {
        let union_of = |sets: &[FixedBitSet], mut union: FixedBitSet| {
            missing.iter().for_each(|&ty| union.union_with(&sets[ty]));
            union
        };
        if room == 1 {
            *candidates &= &self.needless;
            missing.iter().for_each(|&ty| *candidates &= &producers[ty]);
            return;
        }
        match room.saturating_sub(self.count_unrelated(missing)) {
            0 => *candidates &= union_of(producers, FixedBitSet::new()),
            1 => *candidates &= union_of(&self.related, self.needless.clone()),
            _ => {}
        }
    }

    /// The size of some set of these types of which no two share a producer.
    fn count_unrelated(&self, types: &[usize]) -> usize {
        let mut unrelated = Types::new();
        for &ty in types {
            let shares_producer = |&other: &usize| self.overlapping[ty].contains(other);
            if !unrelated.iter().any(shares_producer) {
                unrelated.push(ty);
            }
        }
        unrelated.len()
    }

    fn longest_chain(&self, types: &[usize]) -> usize {
        let lengths = types.iter().map(|&ty| self.chain_length[ty]);
        lengths.max().unwrap_or(0)
    }

    fn callable_after(&self, calls: usize) -> FixedBitSet {
        let mut callable = FixedBitSet::with_capacity(self.types.len());
        for (index, types) in self.types.iter().enumerate() {
            callable.set(index, self.longest_chain(types) <= calls);
        }
        callable
    }
}
