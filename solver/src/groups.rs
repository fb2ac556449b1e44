//! Finds the conditions of a path that share variables with a goal, directly or through others.

use crate::{TermId, Terms, VarId};

struct Frame {
    stamp: (u64, u64),
    anchor: Option<VarId>,
    /// The lengths of the two undo logs before this condition.
    linked: usize,
    visited: usize,
}

/// A union-find over variables with one undoable frame for each condition, so that the prefix
/// which two queries share is walked once.
#[derive(Default)]
pub(crate) struct Groups {
    frames: Vec<Frame>,
    parents: Vec<u32>,
    sizes: Vec<u32>,
    linked: Vec<u32>,
    /// Whether a term's variables are already in one group.
    joined: Vec<bool>,
    visited: Vec<TermId>,
    pending: Vec<TermId>,
}

impl Groups {
    /// Leaves in `group` the conditions that matter to any of `seeds`, in the order of the path.
    /// Returns the work done.
    pub fn relevant(
        &mut self,
        terms: &Terms,
        path: &[TermId],
        seeds: &[TermId],
        group: &mut Vec<TermId>,
    ) -> u64 {
        let shared = self.frames.iter().zip(path);
        let shared = shared
            .take_while(|&(frame, &term)| frame.stamp == terms.stamp(term))
            .count();
        self.truncate(shared);
        if self.joined.len() < terms.len() {
            self.joined.resize(terms.len(), false);
        }
        self.parents
            .extend(self.parents.len() as u32..terms.variable_count() as u32);
        self.sizes.resize(self.parents.len(), 1);
        let before = self.visited.len();
        for &condition in path[shared..].iter().chain(seeds) {
            self.push(terms, condition);
        }
        group.clear();
        let mut anchors = seeds.iter().filter_map(|&seed| terms.anchor(seed));
        if let Some(first) = anchors.next() {
            anchors.for_each(|other| self.union(first, other));
            let wanted = Some(self.find(first));
            let conditions = self.frames.iter().zip(path);
            let related =
                conditions.filter(|(frame, _)| frame.anchor.map(|v| self.find(v)) == wanted);
            group.extend(related.map(|(_, &condition)| condition));
        }
        let work = 3 * (self.visited.len() - before) + path.len();
        self.truncate(path.len());
        work as u64
    }

    fn push(&mut self, terms: &Terms, condition: TermId) {
        let anchor = terms.anchor(condition);
        let (linked, visited) = (self.linked.len(), self.visited.len());
        self.frames.push(Frame {
            stamp: terms.stamp(condition),
            anchor,
            linked,
            visited,
        });
        let Some(anchor) = anchor else { return };
        self.pending.push(condition);
        while let Some(term) = self.pending.pop() {
            let Some(other) = terms.anchor(term) else {
                continue;
            };
            self.union(anchor, other);
            if terms.depth(term) > 0 && !std::mem::replace(&mut self.joined[term.index()], true) {
                self.visited.push(term);
                self.pending.extend(terms.node(term).operands());
            }
        }
    }

    fn truncate(&mut self, length: usize) {
        let Some(frame) = self.frames.get(length) else {
            return;
        };
        for child in self.linked.drain(frame.linked..).rev() {
            let parent = std::mem::replace(&mut self.parents[child as usize], child);
            self.sizes[parent as usize] -= self.sizes[child as usize];
        }
        for term in self.visited.drain(frame.visited..) {
            self.joined[term.index()] = false;
        }
        self.frames.truncate(length);
    }

    fn find(&self, VarId(mut variable): VarId) -> u32 {
        while self.parents[variable as usize] != variable {
            variable = self.parents[variable as usize];
        }
        variable
    }

    fn union(&mut self, a: VarId, b: VarId) {
        let (a, b) = (self.find(a) as usize, self.find(b) as usize);
        if a != b {
            let (child, parent) = if self.sizes[a] < self.sizes[b] {
                (a, b)
            } else {
                (b, a)
            };
            self.parents[child] = parent as u32;
            self.sizes[parent] += self.sizes[child];
            self.linked.push(child as u32);
        }
    }
}
