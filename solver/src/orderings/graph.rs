//! Solves difference constraints by shortest paths, and branches on disequalities.

use std::collections::VecDeque;

use smallvec::SmallVec;

use crate::Primitive;
use crate::bounds::Wide;
use crate::domain::merge_zeros;
use crate::layer::{Meter, Verdict};
use crate::plain;
use crate::query::Query;

/// Disequalities nested deeper than this are left to other layers.
const MAX_SPLITS: usize = 64;
const NONE: u32 = u32::MAX;

/// `left - right` against `constant`: at most that in an edge, anything else in a hole.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) struct Difference {
    pub left: usize,
    pub right: usize,
    pub constant: i128,
}

impl Difference {
    pub fn new(left: usize, right: usize, constant: i128) -> Difference {
        Difference {
            left,
            right,
            constant,
        }
    }

    /// The two edges of which one holds wherever this hole is avoided.
    pub fn sides(self) -> [Difference; 2] {
        let below = Difference::new(self.left, self.right, self.constant - 1);
        let above = Difference::new(self.right, self.left, -self.constant - 1);
        [below, above]
    }
}

#[derive(Default)]
pub(crate) struct Graph {
    pub bounds: Vec<Wide>,
    pub edges: Vec<Difference>,
    pub holes: Vec<Difference>,
    /// The bounds as the current attempt has narrowed them.
    current: Vec<Wide>,
    /// For each direction, linked lists of the edges that leave a vertex.
    first: Vec<[u32; 2]>,
    next: Vec<[u32; 2]>,
    /// Vertices whose bound moved, each with the bound and the number of edges that led there.
    queue: VecDeque<(usize, i128, usize)>,
}

impl Graph {
    pub fn clear(&mut self) {
        self.bounds.clear();
        self.bounds.push((0, 0));
        self.edges.clear();
        self.holes.clear();
    }

    pub fn add_vertex(&mut self, bounds: Wide) -> usize {
        self.bounds.push(bounds);
        self.bounds.len() - 1
    }

    pub fn add_edge(&mut self, edge: Difference) {
        match (edge.left, edge.right) {
            (left, 0) => self.bounds[left].1 = self.bounds[left].1.min(edge.constant),
            (0, right) => self.bounds[right].0 = self.bounds[right].0.max(-edge.constant),
            _ => self.edges.push(edge),
        }
    }

    pub fn solve(&mut self, query: &Query, meter: &mut Meter) -> Verdict {
        self.skip_holes_at_bounds();
        self.split(query, 0, meter)
    }

    /// The short way for a graph over variables alone in which the witness breaks one edge: pushes
    /// one end of that edge, and whatever is in its way.
    pub fn shift_witness(&self, query: &Query, meter: &mut Meter) -> Verdict {
        meter.charge(10 + self.edges.len());
        let witnesses = query.variables.iter().map(|it| (it.witness as i64).into());
        let witness: SmallVec<[i128; 16]> = std::iter::once(0).chain(witnesses).collect();
        let excess = |values: &[i128], edge: &Difference| {
            values[edge.left] - values[edge.right] - edge.constant
        };
        let mut broken = self.edges.iter().filter(|edge| excess(&witness, edge) > 0);
        let (Some(broken), None) = (broken.next(), broken.next()) else {
            return Verdict::Unknown;
        };
        let mut best: Option<(usize, Vec<u64>)> = None;
        // The newer variable is asked to move first.
        for raise in [broken.right > broken.left, broken.right <= broken.left] {
            let anchor = if raise { broken.left } else { broken.right };
            let (mut values, mut has_moved) = (witness.clone(), true);
            while std::mem::take(&mut has_moved) {
                meter.charge(2 + self.edges.len() / 2);
                if meter.is_exhausted() {
                    return Verdict::Unknown;
                }
                for edge in self.edges.iter().rev() {
                    let excess = excess(&values, edge);
                    if excess > 0 {
                        let (vertex, step) = if raise {
                            (edge.right, excess)
                        } else {
                            (edge.left, -excess)
                        };
                        // The push came back to where it started, round a negative cycle.
                        if vertex == anchor {
                            return Verdict::Infeasible;
                        }
                        values[vertex] += step;
                        has_moved = true;
                    }
                }
            }
            let moved = || (1..values.len()).filter(|&vertex| values[vertex] != witness[vertex]);
            let is_plain = |vertex: usize| {
                plain::is_acceptable(query.variables[vertex - 1].ty, values[vertex] as i64)
            };
            let mut pairs = values.iter().zip(&self.bounds);
            if pairs.all(|(value, bounds)| (bounds.0..=bounds.1).contains(value))
                && self.holes.iter().all(|hole| excess(&values, hole) != 0)
                && moved().all(is_plain)
                && best.as_ref().is_none_or(|best| moved().count() < best.0)
            {
                let model = values[1..].iter().map(|&value| value as u64).collect();
                best = Some((moved().count(), model));
            }
            if best.as_ref().is_some_and(|best| best.0 == 1) {
                break;
            }
        }
        best.map_or(Verdict::Unknown, |best| Verdict::Model(best.1))
    }

    fn skip_holes_at_bounds(&mut self) {
        self.holes
            .sort_unstable_by_key(|hole| (hole.constant, hole.left, hole.right));
        for hole in self.holes.iter().filter(|hole| hole.right == 0) {
            let min = &mut self.bounds[hole.left].0;
            *min += i128::from(*min == hole.constant);
        }
        for hole in self.holes.iter().rev().filter(|hole| hole.right == 0) {
            let max = &mut self.bounds[hole.left].1;
            *max -= i128::from(*max == hole.constant);
        }
    }

    fn split(&mut self, query: &Query, depth: usize, meter: &mut Meter) -> Verdict {
        if !self.tighten(meter) {
            return Verdict::Infeasible;
        }
        let is_hit = |current: &[Wide], hole: &Difference| {
            let (left, right) = (current[hole.left], current[hole.right]);
            left.0 - right.1 == hole.constant && left.1 - right.0 == hole.constant
        };
        if self.holes.iter().any(|hole| is_hit(&self.current, hole)) {
            return Verdict::Infeasible;
        }
        self.assign(query, meter);
        if meter.is_exhausted() || depth == MAX_SPLITS {
            return Verdict::Unknown;
        }
        let Some(&hole) = self.holes.iter().find(|hole| is_hit(&self.current, hole)) else {
            let values = &self.current[1..=query.variables.len()];
            return Verdict::Model(values.iter().map(|value| value.0 as u64).collect());
        };
        for side in hole.sides() {
            self.edges.push(side);
            let verdict = self.split(query, depth + 1, meter);
            self.edges.pop();
            if verdict != Verdict::Infeasible {
                return verdict;
            }
        }
        Verdict::Infeasible
    }

    /// Narrows every vertex to the values that some solution of the edges gives it.
    fn tighten(&mut self, meter: &mut Meter) -> bool {
        self.current.clone_from(&self.bounds);
        self.first.clear();
        self.first.resize(self.bounds.len(), [NONE; 2]);
        self.next.clear();
        for (index, edge) in self.edges.iter().enumerate() {
            let down = std::mem::replace(&mut self.first[edge.right][0], index as u32);
            let up = std::mem::replace(&mut self.first[edge.left][1], index as u32);
            self.next.push([down, up]);
        }
        self.current.iter().all(|bounds| bounds.0 <= bounds.1)
            && self.spread(0..self.bounds.len(), meter)
    }

    /// Pushes upper bounds down the edges and lower bounds up. False on a contradiction.
    fn spread(&mut self, from: std::ops::Range<usize>, meter: &mut Meter) -> bool {
        for direction in 0..2 {
            let limit = |bounds: Wide| if direction == 0 { bounds.1 } else { -bounds.0 };
            self.queue.clear();
            self.queue.extend(
                from.clone()
                    .map(|vertex| (vertex, limit(self.current[vertex]), 0)),
            );
            while let Some((vertex, bound, length)) = self.queue.pop_front() {
                if meter.is_exhausted() {
                    return true;
                }
                let is_stale = bound != limit(self.current[vertex]);
                if is_stale {
                    continue;
                }
                let mut index = self.first[vertex][direction];
                while index != NONE {
                    meter.charge(1);
                    let edge = self.edges[index as usize];
                    index = self.next[index as usize][direction];
                    let target = [edge.left, edge.right][direction];
                    let (implied, bounds) = (bound + edge.constant, &mut self.current[target]);
                    if implied >= limit(*bounds) {
                        continue;
                    }
                    match direction {
                        0 => bounds.1 = implied,
                        _ => bounds.0 = -implied,
                    }
                    // A path that improves after visiting every vertex holds a negative cycle.
                    if bounds.0 > bounds.1 || length >= self.bounds.len() {
                        return false;
                    }
                    self.queue.push_back((target, implied, length + 1));
                }
            }
        }
        true
    }

    /// Fixes every vertex. Edges never make this fail, but a hole may be hit.
    fn assign(&mut self, query: &Query, meter: &mut Meter) {
        for (index, variable) in query.variables.iter().enumerate() {
            let sort = variable.ty.sort();
            let key = sort.key(variable.witness);
            let witness = i128::from(match sort.is_float() {
                true => merge_zeros(key),
                false => key,
            });
            let (min, max) = self.current[index + 1];
            if (min..=max).contains(&witness)
                && !self.forbidden(index + 1, meter).contains(&witness)
            {
                self.fix(index + 1, witness, meter);
            }
        }
        for vertex in 1..self.current.len() {
            let (min, max) = self.current[vertex];
            if min < max && !meter.is_exhausted() {
                let variable = query.variables.get(vertex - 1);
                let ty = variable.map_or(Primitive::Long, |variable| variable.ty);
                let mut forbidden = self.forbidden(vertex, meter);
                forbidden.sort_unstable();
                let mut values = plain::candidates(ty, (min as i64, max as i64)).map(i128::from);
                let value = values.find(|value| forbidden.binary_search(value).is_err());
                self.fix(vertex, value.unwrap_or(min), meter);
            }
        }
    }

    fn fix(&mut self, vertex: usize, value: i128, meter: &mut Meter) {
        self.current[vertex] = (value, value);
        self.spread(vertex..vertex + 1, meter);
    }

    /// The values that holes toward fixed vertices deny to `vertex`.
    fn forbidden(&self, vertex: usize, meter: &mut Meter) -> SmallVec<[i128; 8]> {
        meter.charge(4 + self.holes.len() / 2);
        let denied = self.holes.iter().filter_map(|hole| {
            let (other, offset) = match vertex {
                _ if hole.left == vertex => (hole.right, hole.constant),
                _ if hole.right == vertex => (hole.left, -hole.constant),
                _ => return None,
            };
            let (min, max) = self.current[other];
            (min == max).then_some(min + offset)
        });
        denied.collect()
    }
}
