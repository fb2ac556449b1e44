//! What to watch, as plain data. The machine links it into the methods that it names.

use program::analysis::checks::Check;
use program::analysis::def_use::{Definition, Variable};
use program::{ClassId, MethodId};
use rustc_hash::FxHashMap;

/// Something that a run can do and that is counted, such as a goal. The machine knows no more of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct OutcomeId(pub u32);

/// The consecutive outcomes of one instruction.
#[derive(Clone, Copy, Debug)]
pub struct Outcomes {
    pub first: OutcomeId,
    pub count: u32,
}

impl index_vec::Idx for OutcomeId {
    #[inline]
    fn from_usize(index: usize) -> Self {
        Self(index as u32)
    }

    #[inline]
    fn index(self) -> usize {
        self.0 as usize
    }
}

impl std::ops::Add<u32> for OutcomeId {
    type Output = Self;

    #[inline]
    fn add(self, way: u32) -> Self {
        Self(self.0 + way)
    }
}

impl Outcomes {
    pub fn iter(self) -> impl Iterator<Item = OutcomeId> + Clone {
        (0..self.count).map(move |way| self.first + way)
    }

    pub fn contains(self, outcome: OutcomeId) -> bool {
        (self.first..self.first + self.count).contains(&outcome)
    }

    /// Which of them an outcome is.
    pub fn way(self, outcome: OutcomeId) -> u32 {
        outcome.0 - self.first.0
    }
}

#[derive(Clone, Debug, Default)]
pub struct WatchPlan {
    pub methods: FxHashMap<MethodId, WatchedMethod>,
    pub outcomes: u32,
    pub seams: Seams,
    /// If set, calls of the library's pure methods stay calls. It is the length of the longest
    /// string that is an input, each of whose characters must have a variable.
    pub keeps_calls: Option<usize>,
}

/// Where the scope of a mock may stand in for code.
#[derive(Clone, Debug, Default)]
pub struct Seams {
    /// Static methods, each with that of the static mock which intercepts it, and constructors.
    pub methods: FxHashMap<MethodId, Option<MethodId>>,
    /// The classes whose new objects may be mocks, each with the class of those.
    pub constructions: FxHashMap<ClassId, ClassId>,
}

/// The maps are keyed by instruction.
#[derive(Clone, Debug, Default)]
pub struct WatchedMethod {
    /// The first outcome of a branch: falling through, then jumping; or one for each switch arm.
    pub branches: FxHashMap<u32, OutcomeId>,
    /// The outcome of merely reaching an instruction.
    pub marks: FxHashMap<u32, OutcomeId>,
    /// The outcomes that do not count if the instruction throws.
    pub voided_by_throw: FxHashMap<u32, Vec<OutcomeId>>,
    pub probes: FxHashMap<(u32, Moment), Vec<Probe>>,
    /// The outcomes of each route that probes follow.
    pub routes: Vec<Vec<OutcomeId>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Moment {
    /// On a call, but not on a jump back to the first instruction.
    Entry,
    Before,
    /// Only if the instruction does not throw.
    After,
}

#[derive(Clone, Debug)]
pub enum Probe {
    /// The left operand of a comparison is the right one plus `gap`.
    Gap {
        outcome: OutcomeId,
        gap: i64,
    },
    Overflow {
        outcome: OutcomeId,
    },
    Fails {
        outcome: OutcomeId,
        check: Check,
    },
    Write(Variable),
    /// Has one outcome for each definition.
    Read {
        first: OutcomeId,
        variable: Variable,
        definitions: Vec<Definition>,
    },
    /// Follows the way through some branches, as an index into `WatchedMethod::routes`.
    Begin(Track, Option<u32>),
    /// What each way out of a branch adds to that index, and whether the route ends there.
    Turn(Track, Vec<(u32, bool)>),
    Finish(Track),
    /// Lets several instructions share one outcome.
    Hit(OutcomeId),
    /// Records the arguments of a call.
    Arrive,
    /// These two lie around a call that a compiled test makes, and record it.
    BeginCall,
    EndCall,
    /// These two lie around code that only makes the text of an exception, or prints.
    BeginMessage,
    EndMessage,
}

/// A frame can follow one route of each kind at a time.
#[derive(Clone, Copy, Debug)]
pub enum Track {
    Path,
    Decision,
}
