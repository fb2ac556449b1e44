//! Whether the paths that were explored are all that there are, on every JVM.

use indexmap::IndexMap;
use program::{Field, FieldId};
use rustc_hash::{FxBuildHasher, FxHashMap};
use sjvm::{Premises, Reason, Vm};

use super::statics;

/// A reason why some paths may be missing.
#[derive(Clone, Debug, PartialEq, Eq, Hash, strum::Display)]
pub enum Cut {
    #[strum(to_string = "a bound was reached")]
    Unexplored,
    #[strum(to_string = "there are more paths than {0}")]
    MaxPaths(usize),
    #[strum(to_string = "strings and arrays were only tried up to length {0}")]
    MaxLength(usize),
    #[strum(to_string = "heaps were only tried up to size {0}")]
    MaxObjects(usize),
    #[strum(to_string = "there are more schedules than {0}")]
    MaxSchedules(usize),
    #[strum(to_string = "the time is up")]
    OutOfTime,
    #[strum(to_string = "the solver has used up its work")]
    OutOfWork,
    #[strum(to_string = "the solver could not decide a condition")]
    Undecided,
    #[strum(to_string = "a value that the solver cannot follow was only tried in {0} ways")]
    Pinned(usize),
    #[strum(to_string = "solved inputs took another path than they were solved for")]
    Strayed,
    #[strum(to_string = "a string or an array of a case has a bounded length")]
    BoundedLength,
    #[strum(to_string = "a call of a case neither returned nor threw")]
    Unfinished,
    #[strum(to_string = "a path ended early: {why}")]
    Ended { reason: Reason, why: String },
    #[strum(
        to_string = "a path depends on the clock, randomness, the environment or another value that varies"
    )]
    Unstable,
    #[strum(
        to_string = "a path computes something, such as the text of a number, for its example alone"
    )]
    DroppedTerm,
    /// Says which object stands for all others.
    #[strum(to_string = "{0}")]
    StandIn(String),
    #[strum(to_string = "{0} and {1} may be one object, and were only tried as two")]
    Aliases(String, String),
    #[strum(to_string = "a path depends on whether equal boxes or strings are one object")]
    EqualValues,
    #[strum(to_string = "other code can change {0}")]
    StaticState(String),
    #[strum(
        to_string = "a path may depend on a system property, the default locale, zone or charset, or another fact of the JVM"
    )]
    Surroundings,
}

#[derive(Default)]
pub struct Completeness {
    pub paths: u64,
    /// The forks that no input takes.
    pub infeasible: u64,
    /// How often each was met, the earliest first.
    pub cuts: IndexMap<Cut, u64, FxBuildHasher>,
}

impl Completeness {
    pub fn is_complete(&self) -> bool {
        self.cuts.is_empty()
    }

    pub fn cut(&mut self, cut: Cut) {
        *self.cuts.entry(cut).or_default() += 1;
    }

    pub fn absorb(&mut self, other: Self) {
        self.paths += other.paths;
        self.infeasible += other.infeasible;
        for (cut, count) in other.cuts {
            *self.cuts.entry(cut).or_default() += count;
        }
    }
}

impl Extend<Cut> for Completeness {
    fn extend<I: IntoIterator<Item = Cut>>(&mut self, cuts: I) {
        cuts.into_iter().for_each(|it| self.cut(it));
    }
}

/// Finds what paths took for granted that need not hold in another program.
#[derive(Default)]
pub struct Doubts {
    is_changeable: FxHashMap<FieldId, bool>,
}

impl Doubts {
    /// `is_explored` tells the static fields whose other values the scenario accounts for.
    pub fn about(
        &mut self,
        vm: &Vm,
        premises: &Premises,
        is_explored: impl Fn(&Field) -> bool,
    ) -> Vec<Cut> {
        let read = premises.statics.iter().map(|&it| vm.program.field(it));
        let changeable = read.filter(|&it| {
            !is_explored(it)
                && *(self.is_changeable.entry(it.id))
                    .or_insert_with(|| statics::is_changeable(vm, it))
        });
        changeable
            .map(|it| Cut::StaticState(statics::name(vm.program, it)))
            .chain(premises.compares_equal_values.then_some(Cut::EqualValues))
            .collect()
    }
}
