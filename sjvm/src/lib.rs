//! The SJVM: a JVM that runs concrete and symbolic values in one interpreter, and backtracks.
//!
//! `machine` runs bytecode, and imports none of the four that are built on it: `jdk` implements
//! what has no bytecode, `threads` lets several take turns, `watch` runs probes, and `unstable`
//! follows values that a test cannot set.

#[cfg(test)]
#[path = "../../tests/support/fixtures.rs"]
mod fixtures;
mod jdk;
mod machine;
mod plan;
#[cfg(test)]
mod tests;
mod threads;
mod unstable;
mod watch;

use indexmap::{IndexMap, IndexSet};
use program::{ClassId, MethodId, Program};
use rustc_hash::FxBuildHasher;
use solver::Terms;

pub use jdk::{DRIVER, FileForm, FileKind, FileState, is_portable_name};
pub use jdk::{Function, KeptCall, KeptCalls, Operand, sample_matches};
pub use machine::coverage::{Coverage, Tally};
pub use machine::heap::{Heap, HeapMark};
use machine::initialise::Failure;
pub use machine::initialise::STEPS as INITIALISER_STEPS;
use machine::link::Linked;
pub use machine::mocks::{MockCall, Stubbed};
use machine::monitors::Monitors;
use machine::native::NativeLibrary;
use machine::objects::{Known, RefTable};
pub use machine::stop::{Ending, Reason, Run, Stop};
pub use machine::symbolic::{Fork, ForkKind, Trace};
use machine::thread::Thread;
pub use machine::thread::{Lock, ThreadId};
pub use machine::trail::ChoicePoint;
pub use machine::uses::{Question, Use};
pub use machine::value::{Ref, Value};
pub use plan::{Moment, OutcomeId, Outcomes, Probe, Seams, Track, WatchPlan, WatchedMethod};
pub use threads::interleaving;
pub use threads::{LooseEnds, Race, Threads};
pub use watch::{Call, Formula, Premises, TestCall};

/// Entries are only ever added, so backtracking truncates it.
type Stack<K, V> = IndexMap<K, V, FxBuildHasher>;

/// The bounds of one path.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Register instructions, each of which does the work of about two bytecodes.
    pub steps: u64,
    pub stack_depth: usize,
    /// Fields, array elements and object headers.
    pub heap_slots: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            steps: 1_000_000,
            stack_depth: 1000,
            heap_slots: 1 << 20,
        }
    }
}

/// How a primitive array is read and written at a symbolic index.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SymbolicIndex {
    /// The element becomes a term over the index.
    #[default]
    Reason,
    /// Each value of the index is a path of its own.
    Simulate,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Settings {
    pub limits: Limits,
    pub symbolic_index: SymbolicIndex,
    /// Picks what a real JVM leaves open, such as identity hashes. A result that differs between
    /// worlds must not be asserted.
    pub world: u32,
    /// Whether paths collect their [`Premises`], which costs time.
    pub notes_premises: bool,
    /// Whether `assert` statements outside the JDK are skipped.
    pub skip_assertions: bool,
    /// Whether what replays vary, such as the default locale, is unstable too. Such a run shows
    /// only that no harm hides behind it.
    pub is_wary: bool,
    pub class_under_test: Option<ClassId>,
    /// Set for a machine that runs compiled tests in place of cases.
    pub compiled_tests: Option<CompiledTests>,
}

#[derive(Clone, Copy, Debug)]
pub struct CompiledTests {
    /// Defines the class of the mocks of a type.
    pub define_mock: fn(&Program, ClassId) -> Option<ClassId>,
    /// Whether a path goes on where an unstable value may lead to harm.
    pub ignores_unstable_sides: bool,
}

/// Where an exception was first thrown.
#[derive(Clone, Copy, Debug)]
pub struct ThrowSite {
    pub exception: Ref,
    pub method: MethodId,
    pub insn: u32,
    /// Only bridges lie between the method and the Rust code that started the call.
    pub is_called_by_host: bool,
}

/// What happened since the caller last took these, besides the result.
#[derive(Debug, Default)]
pub struct Events {
    /// The classes whose initialisation the path started, in order.
    pub initialised: Vec<ClassId>,
    /// The steps that those took, which do not count toward the limit of the path.
    pub initialiser_steps: u64,
    /// A branch depended on an unstable value.
    pub unstable_control: bool,
    /// Whether the call throws depends on an unstable value.
    pub unstable_ending: bool,
    /// The path read something that a real JVM may answer otherwise, or an initialiser did.
    pub read_surroundings: bool,
    /// Something happened that a real JVM might not repeat, such as a stack overflow at our depth.
    /// Java code saw it as an exception, but the path must not become a test.
    pub spoiled: Option<Ending>,
    pub throw_site: Option<ThrowSite>,
    /// A call in the cycle that overflowed the stack, if its rounds take the same objects.
    pub cycle: Option<(MethodId, u32)>,
    /// The innermost instructions of watched methods that were running when the path ended.
    pub ended_in: Vec<(MethodId, u32)>,
    /// The first outcome of each watched branch that tested an unstable value.
    pub unstable_branches: Vec<OutcomeId>,
    /// The classes of the mocks whose scopes would have kept the path from that end.
    pub ended_behind: Vec<ClassId>,
    /// Those of the mocks that could have stood for an object which the path made.
    pub constructed: IndexSet<ClassId, FxBuildHasher>,
    /// The static methods among the plan's seams that the program called, and no mock answered.
    pub accessors: IndexSet<MethodId, FxBuildHasher>,
    /// What the program looked for in the test's folder and did not find. A name that is empty or
    /// ends in a slash is that of a folder which it listed.
    pub missed_files: Vec<String>,
    /// The races that spoiled the path. Once they are known, it can run again with them marked.
    pub races: Vec<Race>,
    /// The outcomes that another thread has reached, and that the test has not waited for.
    pub unawaited: Vec<OutcomeId>,
    /// The classes whose methods were running when the scope of a mock answered.
    pub served_by_scopes: IndexSet<ClassId, FxBuildHasher>,
    /// What a compiled test has called, and what its mocks have answered, in order.
    pub test_calls: Vec<TestCall>,
}

pub struct Vm<'p> {
    pub program: &'p Program,
    pub settings: Settings,
    pub heap: Heap,
    pub terms: Terms,
    pub trace: Trace,
    pub coverage: Coverage,
    pub events: Events,
    pub threads: Threads,
    notes: watch::Notes,
    known: Known,
    library: NativeLibrary,
    linked: Linked<'p>,
    planted: Option<machine::mutation::Planted<'p>>,
    memo: jdk::Memo,
    kept: jdk::Kept,
    unstable: unstable::Unstable<'p>,

    /// The one that runs.
    thread: Thread,
    monitors: Monitors,
    /// The test's temporary folder, once it has asked for one.
    folder: Option<Ref>,
    scopes: machine::scopes::Scopes,
    /// The steps that the path has left.
    fuel: u64,
    /// How many initialisers are running.
    initialising: usize,
    /// The steps that an initialiser gets.
    pub initialiser_allowance: u64,
    /// Counts identity hashes and readings of the clock.
    draws: u64,

    /// The object that holds the static fields of each initialised class.
    statics: RefTable,
    failed: Stack<ClassId, Failure>,
    /// The object that each linked constant stands for.
    constants: RefTable,
    interned: Stack<Box<[u16]>, Ref>,
    mirrors: Stack<ClassId, Ref>,
    identity_hashes: Stack<Ref, i32>,
    /// The symbolic `char` that each pair of bytes in a string was split from.
    split_chars: Stack<(u32, u32), Value>,
}

impl<'p> Vm<'p> {
    pub fn new(program: &'p Program, settings: Settings, plan: &'p WatchPlan) -> Run<Self> {
        let mut vm = Self {
            program,
            settings,
            heap: Heap::new(),
            terms: Terms::default(),
            trace: Trace::default(),
            coverage: Coverage::new(plan),
            events: Events::default(),
            threads: Threads::default(),
            notes: watch::Notes::default(),
            known: Known::find(program)?,
            library: jdk::LIBRARY,
            linked: Linked::new(plan),
            planted: None,
            memo: jdk::Memo::default(),
            kept: jdk::Kept::default(),
            unstable: unstable::Unstable::default(),
            thread: Thread::main(),
            monitors: Monitors::default(),
            folder: None,
            scopes: Default::default(),
            fuel: 0,
            initialising: 0,
            initialiser_allowance: INITIALISER_STEPS,
            draws: 0,
            statics: RefTable::default(),
            failed: Stack::default(),
            constants: RefTable::default(),
            interned: Stack::default(),
            mirrors: Stack::default(),
            identity_hashes: Stack::default(),
            split_chars: Stack::default(),
        };
        vm.begin_path();
        jdk::boot(&mut vm)?;
        vm.events = Events::default();
        vm.begin_path();
        Ok(vm)
    }

    /// Grants the steps and the heap of one path.
    #[inline]
    pub fn begin_path(&mut self) {
        solver::cancel::checkpoint();
        self.events.read_surroundings |= self.unstable.is_informed();
        self.unstable.background.marked_at = None;
        if self.threads.are_several() {
            self.heap.take_accesses();
        }
        self.grant(self.settings.limits.steps, self.settings.limits.heap_slots);
    }

    #[inline]
    fn grant(&mut self, steps: u64, heap_slots: usize) {
        self.fuel = steps;
        self.heap.ceiling = (self.heap.size() + heap_slots).min(u32::MAX as usize);
    }

    #[inline]
    pub fn steps_left(&self) -> u64 {
        self.fuel
    }

    /// Counts the work of a native as steps.
    #[inline]
    fn charge(&mut self, steps: usize) -> Run<()> {
        let left = self.fuel.checked_sub(steps as u64);
        self.fuel = left.unwrap_or(0);
        left.map(drop).ok_or_else(|| Reason::StepLimit.stop(""))
    }
}
