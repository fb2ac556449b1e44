//! The idioms of compilers that JaCoCo 0.8.14 leaves out of its counts, or counts as the source
//! reads.

mod coroutines;
mod java;
mod kotlin;
mod methods;
mod resources;
mod scan;
mod switches;

use std::collections::BTreeMap;
use std::ops::RangeBounds;

use crate::bytecode::Bytecode;
use crate::{Class, Method, Program};
pub use kotlin::Inlining;

/// An op, and one of its ways out: falling through comes first, and so does a switch's default.
pub type Edge = (usize, usize);

/// One branch of the source.
#[derive(Clone)]
pub struct Arm {
    /// The way out of a jump or switch that the search aims at.
    pub aim: Edge,
    /// Any of these covers it.
    pub edges: Vec<Edge>,
}

impl Arm {
    pub fn plain(edge: Edge) -> Self {
        Self {
            aim: edge,
            edges: vec![edge],
        }
    }
}

/// What the filters make of one method.
pub struct Verdicts {
    ignored: Vec<bool>,
    /// For each op, one of which it is a copy, or itself.
    copied: Vec<usize>,
    /// The ops whose branches are not their ways out.
    pub arms: BTreeMap<usize, Vec<Arm>>,
}

impl Verdicts {
    /// The op that stands for all copies of one.
    pub fn original(&self, mut at: usize) -> usize {
        while self.copied[at] != at {
            at = self.copied[at];
        }
        at
    }

    pub fn is_ignored(&self, at: usize) -> bool {
        self.ignored[self.original(at)]
    }

    fn ignore(&mut self, ops: impl RangeBounds<usize>) {
        let bounds = (ops.start_bound().cloned(), ops.end_bound().cloned());
        self.ignored.get_mut(bounds).unwrap_or_default().fill(true);
    }

    fn merge(&mut self, original: usize, copy: usize) {
        let (original, copy) = (self.original(original), self.original(copy));
        self.copied[copy] = original;
    }
}

/// What the filters need to know of a class.
pub struct Filters<'p> {
    program: &'p Program,
    class: &'p Class,
    annotations: Vec<String>,
    /// Empty unless the class is Kotlin's.
    pub inlinings: Vec<Inlining>,
}

/// Looks for one idiom at an op. Returns `None` where there is none.
type Idiom = fn(&Bytecode, usize, &mut Verdicts) -> Option<()>;

impl<'p> Filters<'p> {
    pub fn of(program: &'p Program, class: &'p Class) -> Self {
        let mut filters = Self {
            program,
            class,
            annotations: class.annotation_types(),
            inlinings: Vec::new(),
        };
        if filters.is_kotlin() {
            filters.inlinings = kotlin::inlinings(class);
        }
        filters
    }

    fn is_kotlin(&self) -> bool {
        self.has_annotation("kotlin/Metadata")
    }

    fn has_annotation(&self, name: &str) -> bool {
        self.annotations.iter().any(|it| it == name)
    }

    pub fn apply(&self, method: &Method, code: &Bytecode) -> Verdicts {
        let mut verdicts = Verdicts {
            ignored: vec![false; code.ops.len()],
            copied: (0..code.ops.len()).collect(),
            arms: BTreeMap::new(),
        };
        let out = &mut verdicts;
        if self.is_generated(method, code) {
            out.ignore(..);
            return verdicts;
        }
        java::handlers(code, out);
        resources::handlers(code, out);
        for at in 0..code.ops.len() {
            java::assertion(&self.class.name, code, at, out);
        }
        everywhere(&switches::IN_ANY_LANGUAGE, code, out);
        if self.is_kotlin() {
            everywhere(&switches::IN_KOTLIN, code, out);
            everywhere(&coroutines::IDIOMS, code, out);
            kotlin::apply(self, method, code, out);
        }
        verdicts
    }
}

fn everywhere(idioms: &[Idiom], code: &Bytecode, out: &mut Verdicts) {
    for idiom in idioms {
        for at in 0..code.ops.len() {
            idiom(code, at, out);
        }
    }
}
