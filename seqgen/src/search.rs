//! What to search for, and with which reductions.

use fixedbitset::FixedBitSet;

use crate::{Graphs, InvokableId};

/// The reductions, each of which can be switched off. Any combination is sound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reductions {
    /// Every call may write what a later one reads, or return what it takes.
    pub influence: bool,
    /// Some choice of arguments links every call to the method under test.
    pub data_flow: bool,
    /// Of the orders that differ only in swaps of commuting calls, one is kept.
    pub partial_order: bool,
    /// A [`PrefixTree`](crate::PrefixTree) shares common prefixes.
    pub grouping: bool,
}

impl Reductions {
    pub const NONE: Self = Self {
        influence: false,
        data_flow: false,
        partial_order: false,
        grouping: false,
    };
}

impl Default for Reductions {
    fn default() -> Self {
        Self {
            influence: true,
            data_flow: true,
            partial_order: true,
            grouping: true,
        }
    }
}

/// Candidate Sequence Search for one method under test.
#[derive(Clone, Debug)]
pub struct Search<'g> {
    pub(crate) graphs: &'g Graphs,
    pub(crate) target: InvokableId,
    pub(crate) reductions: Reductions,
    /// The invokables that may come before the target.
    pub(crate) allowed: FixedBitSet,
    pub(crate) one_receiver: Option<OneReceiver>,
}

#[derive(Clone, Debug)]
pub(crate) struct OneReceiver {
    /// The invokables that return a receiver without being called on one.
    pub creators: FixedBitSet,
    /// The creators, and the calls on the receiver.
    pub not_before_creator: FixedBitSet,
}

impl<'g> Search<'g> {
    /// A search with all reductions on.
    pub fn new(graphs: &'g Graphs, target: InvokableId) -> Self {
        Self {
            graphs,
            target,
            reductions: Reductions::default(),
            allowed: select(graphs, |id| graphs.is_callable(id)),
            one_receiver: None,
        }
    }

    pub fn reductions(mut self, reductions: Reductions) -> Self {
        self.reductions = reductions;
        self
    }

    /// Puts only these invokables before the method under test.
    pub fn only(mut self, allow: impl Fn(InvokableId) -> bool) -> Self {
        self.allowed.intersect_with(&select(self.graphs, allow));
        self
    }

    /// Allows one constructor or factory of the target's receiver, before all calls on it. Calls
    /// on other types, which build arguments, stay. A target with no receiver is not restricted.
    pub fn one_receiver(mut self) -> Self {
        let (receivers, producers) = (&self.graphs.receivers, &self.graphs.producers);
        self.one_receiver = receivers.of(self.target).first().map(|&receiver| {
            let is_creator = |id: InvokableId| {
                let returns = |&ty: &usize| producers[ty].contains(id.index());
                returns(&receiver) && !receivers.of(id).iter().any(returns)
            };
            let creators = select(self.graphs, is_creator);
            let calls = select(self.graphs, |id| receivers.of(id).contains(&receiver));
            OneReceiver {
                not_before_creator: &creators | &calls,
                creators,
            }
        });
        self
    }
}

fn select(graphs: &Graphs, include: impl Fn(InvokableId) -> bool) -> FixedBitSet {
    let count = graphs.invokables().len();
    let mut set = FixedBitSet::with_capacity(count);
    set.extend((0..count).filter(|&index| include(InvokableId::new(index))));
    set
}
