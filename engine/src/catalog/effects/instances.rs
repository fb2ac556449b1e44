//! The classes that virtual calls are taken to reach.
//!
//! Each one brings more code, which instantiates more: in a large library there is no end to it
//! short of the whole jar. So classes queue up, and those nearest to the tests are admitted first.

use std::collections::VecDeque;

use indexmap::IndexSet;
use program::{ClassId, Program};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::families::is_library;

/// The subtypes of a type that has more are considered only where code instantiates them.
const MAX_DECLARED_SUBTYPES: usize = 16;

/// Puts a subtype that no code is seen to instantiate behind all those that some code does.
const DECLARED_DEPTH: u32 = u32::MAX / 2;

/// The classes that a value of one type may have, and the nodes that depend on that.
#[derive(Default)]
struct OfType {
    classes: IndexSet<ClassId, FxBuildHasher>,
    watchers: FxHashSet<usize>,
}

pub struct Instances<'p> {
    program: &'p Program,
    subject: Option<ClassId>,
    by_type: FxHashMap<ClassId, OfType>,
    /// Each class with the number of calls between a test and the code that needs it.
    waiting: VecDeque<(u32, ClassId)>,
    nearest: FxHashMap<ClassId, u32>,
    admitted: FxHashSet<ClassId>,
}

impl<'p> Instances<'p> {
    pub fn new(program: &'p Program, subject: Option<ClassId>) -> Self {
        Self {
            program,
            subject,
            by_type: FxHashMap::default(),
            waiting: VecDeque::new(),
            nearest: FxHashMap::default(),
            admitted: FxHashSet::default(),
        }
    }

    pub fn propose(&mut self, class: ClassId, depth: u32) {
        let nearest = self.nearest.entry(class).or_insert(u32::MAX);
        if depth < *nearest && !self.admitted.contains(&class) {
            *nearest = depth;
            self.waiting.retain(|waiting| waiting.1 != class);
            let place = self.waiting.partition_point(|waiting| waiting.0 <= depth);
            self.waiting.insert(place, (depth, class));
        }
    }

    /// The depth of the next class to admit.
    pub fn next_depth(&self) -> Option<u32> {
        self.waiting.front().map(|waiting| waiting.0)
    }

    /// Admits the next class, and adds the nodes that this puts out of date to `pending`.
    pub fn admit_next(&mut self, pending: &mut impl Extend<usize>) {
        let Some((_, class)) = self.waiting.pop_front() else {
            return;
        };
        self.admitted.insert(class);
        for &supertype in &self.program.class(class).supertypes {
            let of_type = self.by_type.entry(supertype).or_default();
            if of_type.classes.insert(class) {
                pending.extend(of_type.watchers.iter().copied());
            }
        }
    }

    /// Makes a node at this depth depend on the classes of type `ty`.
    pub fn watch(&mut self, ty: ClassId, node: usize, depth: u32) {
        let of_type = self.by_type.entry(ty).or_default();
        let class = self.program.class(ty);
        if !of_type.watchers.insert(node) || is_library(class) {
            return;
        }
        // An abstract class counts as well, since a test may extend it.
        of_type.classes.insert(ty);
        if of_type.watchers.len() == 1 && !class.flags.is_final() {
            let subtypes = self.program.subtypes(ty, self.subject.unwrap_or(ty));
            if subtypes.len() <= MAX_DECLARED_SUBTYPES {
                subtypes
                    .iter()
                    .for_each(|&it| self.propose(it, DECLARED_DEPTH + depth));
            }
        }
    }

    /// The class-path classes that a value of type `ty` may have.
    pub fn of_type(&self, ty: ClassId) -> Vec<ClassId> {
        let of_type = self.by_type.get(&ty);
        of_type.map_or_else(Vec::new, |it| it.classes.iter().copied().collect())
    }
}
