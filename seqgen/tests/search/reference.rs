//! The definitions, by brute force and without the graphs.

use std::collections::BTreeSet;

use suitesmith_seqgen::*;

pub const TYPES: usize = 3;
pub const LOCATIONS: usize = 5;
const STATICS: [LocationId; 2] = [
    LocationId::from_raw_unchecked(3),
    LocationId::from_raw_unchecked(4),
];

#[derive(Clone, Debug)]
pub struct Class {
    pub invokables: Vec<Invokable>,
    /// Pairs of different types, of which the first is assignable to the second.
    pub subtypes: Vec<(TypeId, TypeId)>,
}

fn overlap(a: &[LocationId], b: &[LocationId]) -> bool {
    a.iter().any(|location| b.contains(location))
}

impl Class {
    pub fn graphs(&self) -> Graphs {
        let location = |id| match id {
            0 => Location::Array(id.to_string()),
            _ if STATICS.contains(&LocationId::new(id)) => Location::StaticField(id.to_string()),
            _ => Location::Field(id.to_string()),
        };
        let locations = (0..LOCATIONS).map(location).collect();
        Graphs::new(self.invokables.clone(), locations, |a, b| self.fits(a, b))
    }

    pub fn ids(&self) -> impl Iterator<Item = InvokableId> + use<> {
        (0..self.invokables.len()).map(InvokableId::new)
    }

    fn get(&self, id: InvokableId) -> &Invokable {
        &self.invokables[id.index()]
    }

    fn fits(&self, from: TypeId, to: TypeId) -> bool {
        from == to || self.subtypes.contains(&(from, to))
    }

    fn returns(&self, id: InvokableId, ty: TypeId) -> bool {
        (self.get(id).result).is_some_and(|result| self.fits(result, ty))
    }

    fn receivers(&self, id: InvokableId) -> impl Iterator<Item = TypeId> {
        let parameters = self.get(id).parameters.iter();
        parameters.filter(|p| p.is_receiver).map(|p| p.ty)
    }

    pub fn influences(&self, a: InvokableId, b: InvokableId) -> bool {
        overlap(&self.get(a).effects.writes, &self.get(b).effects.reads)
            || (self.get(b).parameters.iter()).any(|p| self.returns(a, p.ty))
    }

    fn commute(&self, a: InvokableId, b: InvokableId) -> bool {
        !self.influences(a, b)
            && !self.influences(b, a)
            && !overlap(&self.get(a).effects.writes, &self.get(b).effects.writes)
    }

    pub fn executable_sequences(&self, target: InvokableId, length: usize) -> Vec<Sequence> {
        let mut all = vec![vec![target]];
        for _ in 1..length {
            let longer = |rest: Sequence| self.ids().map(move |id| [&[id], &rest[..]].concat());
            all = all.into_iter().flat_map(longer).collect();
        }
        all.retain(|calls| {
            (0..length).all(|at| {
                let is_provided = |ty| calls[..at].iter().any(|&id| self.returns(id, ty));
                self.receivers(calls[at]).all(is_provided)
            })
        });
        all
    }

    pub fn all_influence(&self, calls: &[InvokableId]) -> bool {
        (0..calls.len() - 1)
            .all(|at| (calls[at + 1..].iter()).any(|&later| self.influences(calls[at], later)))
    }

    pub fn has_one_receiver(&self, calls: &[InvokableId]) -> bool {
        let (&target, prefix) = calls.split_last().unwrap();
        let Some(receiver) = self.receivers(target).next() else {
            return true;
        };
        let creates =
            |id| self.returns(id, receiver) && !self.receivers(id).any(|ty| self.returns(id, ty));
        let must_wait = |&id: &_| creates(id) || self.receivers(id).any(|ty| ty == receiver);
        (0..prefix.len()).all(|at| !creates(prefix[at]) || !prefix[..at].iter().any(must_wait))
    }

    /// Every choice of arguments, as pairs of the producer's and the consumer's position.
    /// Null is left out where a result fits, since it links nothing.
    fn assignments(&self, calls: &[InvokableId]) -> Vec<Vec<(usize, usize)>> {
        let mut all = vec![vec![]];
        for (at, &id) in calls.iter().enumerate() {
            for parameter in &self.get(id).parameters {
                let fitting = (0..at).filter(|&from| self.returns(calls[from], parameter.ty));
                let edges: Vec<_> = fitting.map(|from| (from, at)).collect();
                let choices: Vec<_> = match self.get(id).is_array_constructor {
                    true => vec![&edges[..]],
                    false if edges.is_empty() => continue,
                    false => edges.chunks(1).collect(),
                };
                all = (all.iter())
                    .flat_map(|rest| choices.iter().map(move |more| [rest, *more].concat()))
                    .collect();
            }
        }
        all
    }

    pub fn data_flows(&self, calls: &[InvokableId]) -> bool {
        let last = calls.len() - 1;
        let effects = |at: usize| &self.get(calls[at]).effects;
        let is_static =
            |at| overlap(&effects(at).reads, &STATICS) || overlap(&effects(at).writes, &STATICS);
        let links_all = |edges: &Vec<(usize, usize)>| {
            let joined = |a, b| {
                edges.contains(&(a, b)) || edges.contains(&(b, a)) || is_static(a) && is_static(b)
            };
            let mut linked = vec![last];
            while let Some(next) =
                (0..last).find(|a| !linked.contains(a) && linked.iter().any(|&b| joined(*a, b)))
            {
                linked.push(next);
            }
            linked.len() == calls.len()
        };
        let uses_all = |edges: &Vec<(usize, usize)>| {
            let is_taken = |at| edges.iter().any(|&(from, _)| from == at);
            (0..last).all(|at| !effects(at).writes.is_empty() || is_taken(at))
        };
        let assignments = self.assignments(calls);
        assignments.iter().any(links_all) && assignments.iter().any(uses_all)
    }

    /// The least of the orders that swaps of commuting neighbours reach. The last call stays.
    pub fn representative(&self, calls: &[InvokableId]) -> Sequence {
        let mut seen = BTreeSet::from([calls.to_vec()]);
        let mut pending = vec![calls.to_vec()];
        while let Some(order) = pending.pop() {
            for at in (1..order.len() - 1).filter(|&at| self.commute(order[at - 1], order[at])) {
                let mut swapped = order.clone();
                swapped.swap(at - 1, at);
                if seen.insert(swapped.clone()) {
                    pending.push(swapped);
                }
            }
        }
        seen.pop_first().unwrap()
    }
}
