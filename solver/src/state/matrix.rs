//! The orderings among a state's slots, closed and with every other variable projected away.

use smallvec::SmallVec;

use crate::bounds::{Bounds, Wide};
use crate::orderings::{Difference, Graph, Place};

/// Closing is cubic, so a larger graph keeps only its bounds.
const MAX_VERTICES: usize = 96;
/// A difference of which nothing is known beyond the two vertices' bounds.
const FREE: i32 = i32::MAX;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
struct Vertex {
    bounds: Bounds,
    /// The first slot that holds it.
    slot: u32,
}

/// Vertex 0 is zero. The others are numbered by their first slot, and have its value.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub(super) struct Matrix {
    /// Each slot as a vertex plus an offset.
    slots: Box<[(u32, i64)]>,
    vertices: Box<[Vertex]>,
    /// The greatest difference between each two vertices but zero, row by row.
    differences: Box<[i32]>,
    /// `left - right != constant`.
    holes: Box<[(u32, u32, i64)]>,
    /// If not, the matrix allows more than the state does.
    pub is_exact: bool,
}

/// The greatest difference between each two vertices of a graph.
struct Closure {
    size: usize,
    cells: Vec<i128>,
}

impl Closure {
    fn new(graph: &Graph) -> Closure {
        let size = graph.bounds.len();
        let mut cells = Vec::with_capacity(size * size);
        for (i, left) in graph.bounds.iter().enumerate() {
            let cell = |(j, right): (usize, &Wide)| if i == j { 0 } else { left.1 - right.0 };
            cells.extend(graph.bounds.iter().enumerate().map(cell));
        }
        let mut closure = Closure { size, cells };
        graph.edges.iter().for_each(|&edge| closure.add(edge));
        closure
    }

    fn get(&self, left: usize, right: usize) -> i128 {
        self.cells[left * self.size + right]
    }

    fn add(&mut self, edge: Difference) {
        let (left, right, constant) = (edge.left, edge.right, edge.constant);
        // An edge that contradicts the rest cannot come from a path that has a witness.
        if constant >= self.get(left, right) || constant + self.get(right, left) < 0 {
            return;
        }
        let onward: SmallVec<[i128; 16]> = self.cells[right * self.size..][..self.size].into();
        for row in self.cells.chunks_exact_mut(self.size) {
            let to_right = row[left] + constant;
            if to_right < row[right] {
                for (cell, onward) in row.iter_mut().zip(&onward) {
                    *cell = (*cell).min(to_right + onward);
                }
            }
        }
    }

    /// Turns each hole at the end of its range into an edge, and drops those outside it.
    fn absorb(&mut self, holes: &mut Vec<Difference>) {
        loop {
            let before = holes.len();
            holes.retain(|&hole| {
                let min = -self.get(hole.right, hole.left);
                let max = self.get(hole.left, hole.right);
                if hole.constant == max || hole.constant == min {
                    self.add(hole.sides()[usize::from(hole.constant == min)]);
                }
                min < hole.constant && hole.constant < max
            });
            if holes.len() == before {
                return;
            }
        }
    }

    /// The first of `vertices` that lies at a fixed distance from `vertex`, and that distance.
    fn twin(
        &self,
        vertex: usize,
        vertices: impl IntoIterator<Item = usize>,
    ) -> Option<(usize, i128)> {
        let twin = vertices
            .into_iter()
            .find(|&other| self.get(vertex, other) == -self.get(other, vertex))?;
        Some((twin, self.get(vertex, twin)))
    }

    /// Whether `vertex` has more than `count` values to choose from, whatever the others are.
    fn has_room(&self, vertex: usize, count: usize) -> bool {
        let others = || (0..self.size).filter(|&other| self.twin(other, [vertex]).is_none());
        others().all(|i| {
            others().all(|j| {
                self.get(i, vertex) + self.get(vertex, j) - self.get(i, j) >= count as i128
            })
        })
    }
}

impl Matrix {
    pub fn project(graph: &Graph, places: &[Place], mut is_exact: bool) -> Matrix {
        // Each kept vertex of the graph, with its first slot and that slot's offset.
        let mut kept = vec![(0, 0, 0)];
        let slots = places.iter().zip(0..).map(|(place, slot)| {
            if let Some(index) = kept.iter().position(|known| known.0 == place.vertex) {
                match i64::try_from(place.offset - kept[index].2) {
                    Ok(offset) => return (index as u32, offset),
                    Err(_) => is_exact = false,
                }
            }
            kept.push((place.vertex, slot, place.offset));
            (kept.len() as u32 - 1, 0)
        });
        let slots = slots.collect();
        let vertex = |&(_, slot, offset): &(usize, u32, i128), (min, max): Wide| Vertex {
            bounds: ((min + offset) as i64, (max + offset) as i64),
            slot,
        };
        let has_only_bounds = graph.edges.is_empty() && graph.holes.is_empty();
        if graph.bounds.len() > MAX_VERTICES || has_only_bounds {
            let vertices = kept.iter().map(|kept| vertex(kept, graph.bounds[kept.0]));
            return Matrix {
                slots,
                vertices: vertices.collect(),
                is_exact: is_exact && has_only_bounds,
                ..Matrix::default()
            };
        }
        let mut closure = Closure::new(graph);
        let mut holes = graph.holes.clone();
        closure.absorb(&mut holes);
        let vertices = kept
            .iter()
            .map(|kept| vertex(kept, (-closure.get(0, kept.0), closure.get(kept.0, 0))));
        let mut differences = Vec::with_capacity((kept.len() - 1).pow(2));
        for &(i, _, left) in &kept[1..] {
            for &(j, _, right) in &kept[1..] {
                let is_implied = closure.get(i, j) == closure.get(i, 0) + closure.get(0, j);
                let small = i32::try_from(closure.get(i, j) + left - right)
                    .ok()
                    .filter(|&small| small != FREE);
                is_exact &= is_implied || small.is_some();
                differences.push(small.filter(|_| !is_implied).unwrap_or(FREE));
            }
        }
        let holes = project_holes(&closure, &holes, &kept, &mut is_exact);
        Matrix {
            slots,
            vertices: vertices.collect(),
            differences: differences.into(),
            holes,
            is_exact,
        }
    }

    pub fn slot_count(&self) -> usize {
        self.slots.len()
    }

    fn stated_difference(&self, left: usize, right: usize) -> Option<i128> {
        let index = left.checked_sub(1)? * (self.vertices.len() - 1) + right.checked_sub(1)?;
        self.differences
            .get(index)
            .filter(|&&small| small != FREE)
            .map(|&small| small.into())
    }

    /// The greatest value of `left - right`.
    fn at_most(&self, left: Place, right: Place) -> i128 {
        let between = match self.stated_difference(left.vertex, right.vertex) {
            _ if left.vertex == right.vertex => 0,
            Some(difference) => difference,
            None => {
                i128::from(self.vertices[left.vertex].bounds.1)
                    - i128::from(self.vertices[right.vertex].bounds.0)
            }
        };
        between + left.offset - right.offset
    }

    fn fixed_difference(&self, left: Place, right: Place) -> Option<i128> {
        Some(self.at_most(left, right)).filter(|&max| max == -self.at_most(right, left))
    }

    fn avoids(&self, left: Place, right: Place, constant: i128) -> bool {
        let is_same_hole = |a: u32, b: u32, k: i128| {
            let [a, b] = [a, b].map(|vertex| Place::at(vertex as usize));
            Some(k + self.fixed_difference(left, a)? - self.fixed_difference(right, b)? == constant)
        };
        !(-self.at_most(right, left)..=self.at_most(left, right)).contains(&constant)
            || self.holes.iter().any(|&(a, b, k)| {
                is_same_hole(a, b, k.into()) == Some(true)
                    || is_same_hole(b, a, -i128::from(k)) == Some(true)
            })
    }

    /// Whether all that this matrix states follows from `narrow`, which has as many slots.
    pub fn follows_from(&self, narrow: &Matrix) -> bool {
        let slot = |index: usize| Place {
            vertex: narrow.slots[index].0 as usize,
            offset: narrow.slots[index].1.into(),
        };
        let zero = Place::default();
        let place = |vertex: usize| match vertex {
            0 => zero,
            _ => slot(self.vertices[vertex].slot as usize),
        };
        let has_offset = |(index, &(vertex, offset)): (usize, &(u32, i64))| {
            narrow.fixed_difference(slot(index), place(vertex as usize)) == Some(offset.into())
        };
        let is_within_limits = |i: usize| {
            let (min, max) = self.vertices[i].bounds;
            let is_near = |j| {
                let limit = self.stated_difference(i, j);
                limit.is_none_or(|limit| narrow.at_most(place(i), place(j)) <= limit)
            };
            narrow.at_most(place(i), zero) <= max.into()
                && -narrow.at_most(zero, place(i)) >= min.into()
                && (self.differences.is_empty() || (1..self.vertices.len()).all(is_near))
        };
        self.slots.iter().enumerate().all(has_offset)
            && (1..self.vertices.len()).all(is_within_limits)
            && (self.holes.iter())
                .all(|&(a, b, k)| narrow.avoids(place(a as usize), place(b as usize), k.into()))
    }

    /// The matrix that allows one tuple.
    pub fn of_values(values: impl Iterator<Item = u64>) -> Matrix {
        Matrix {
            slots: values.map(|bits| (0, bits as i64)).collect(),
            vertices: Box::new([Vertex {
                bounds: (0, 0),
                slot: 0,
            }]),
            is_exact: true,
            ..Matrix::default()
        }
    }
}

/// Keeps the holes between kept vertices. Dropping another is exact if a dropped end can always
/// step around it.
fn project_holes(
    closure: &Closure,
    holes: &[Difference],
    kept: &[(usize, u32, i128)],
    is_exact: &mut bool,
) -> Box<[(u32, u32, i64)]> {
    let canonical = |vertex: usize| {
        let candidates = kept.iter().map(|kept| kept.0).chain(0..closure.size);
        closure.twin(vertex, candidates).unwrap_or((vertex, 0))
    };
    let index = |vertex: usize| kept.iter().position(|kept| kept.0 == vertex);
    let mut projected = Vec::new();
    let mut roomy: Vec<Option<bool>> = vec![None; closure.size];
    let ends: Vec<_> = holes
        .iter()
        .map(|hole| [hole.left, hole.right].map(canonical))
        .collect();
    for (hole, &[(left, above), (right, below)]) in holes.iter().zip(&ends) {
        if let (Some(a), Some(b)) = (index(left), index(right)) {
            match i64::try_from(hole.constant - above + below + kept[a].2 - kept[b].2) {
                Ok(constant) => projected.push((a as u32, b as u32, constant)),
                Err(_) => *is_exact = false,
            }
            continue;
        }
        *is_exact &= [left, right].into_iter().any(|end| {
            let count = || ends.iter().flatten().filter(|other| other.0 == end).count();
            index(end).is_none()
                && *roomy[end].get_or_insert_with(|| closure.has_room(end, count()))
        });
    }
    projected.sort_unstable();
    projected.dedup();
    projected.into()
}
