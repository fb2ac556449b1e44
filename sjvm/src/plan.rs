//! What to watch, as plain data. The machine links it into the methods that it names.

use program::MethodId;
use program::analysis::checks::Check;
use program::analysis::def_use::{Definition, Variable};
use rustc_hash::FxHashMap;

#[derive(Clone, Debug, Default)]
pub struct WatchPlan {
    pub methods: FxHashMap<MethodId, WatchedMethod>,
    pub outcomes: u32,
}

/// The maps are keyed by instruction.
#[derive(Clone, Debug, Default)]
pub struct WatchedMethod {
    /// The first outcome of a branch: falling through, then jumping; or one for each switch arm.
    pub branches: FxHashMap<u32, u32>,
    /// The outcome of merely reaching an instruction.
    pub marks: FxHashMap<u32, u32>,
    /// The outcomes that do not count if the instruction throws.
    pub voided_by_throw: FxHashMap<u32, Vec<u32>>,
    pub probes: FxHashMap<(u32, Moment), Vec<Probe>>,
    /// The outcomes of each route that probes follow.
    pub routes: Vec<Vec<u32>>,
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
        outcome: u32,
        gap: i64,
    },
    Overflow {
        outcome: u32,
    },
    Fails {
        outcome: u32,
        check: Check,
    },
    Write(Variable),
    /// Has one outcome for each definition.
    Read {
        first: u32,
        variable: Variable,
        definitions: Vec<Definition>,
    },
    /// Follows the way through some branches, as an index into `WatchedMethod::routes`.
    Begin(Track, Option<u32>),
    /// What each way out of a branch adds to that index, and whether the route ends there.
    Turn(Track, Vec<(u32, bool)>),
    Finish(Track),
    /// Lets several instructions share one outcome.
    Hit(u32),
    /// Records the arguments of a call.
    Arrive,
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
