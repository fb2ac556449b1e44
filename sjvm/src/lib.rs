//! The SJVM: a JVM that runs concrete and symbolic values in one interpreter, and backtracks.
//!
//! `step` gives every instruction its meaning. `fast` is a shortcut for instructions that are
//! already linked and whose operands are concrete, and falls back on `step` for all else. Both
//! count the same steps, so what a machine ran earlier never shows in a result.

mod access;
mod arrays;
mod bootstraps;
mod calls;
mod cycle;
mod dynamic;
mod fast;
#[cfg(test)]
#[path = "../../tests/support/fixtures.rs"]
mod fixtures;
mod handles;
mod heap;
mod initialise;
mod link;
mod mutation;
mod natives;
mod objects;
mod op;
mod probe;
mod quick;
mod step;
mod stop;
mod strings;
mod symbolic;
#[cfg(test)]
mod tests;
mod unstable;
mod value;
mod watch;

use indexmap::IndexMap;
use program::{ClassId, MethodId, Program};
use rustc_hash::FxBuildHasher;
use solver::{Terms, TermsMark};

use calls::Frame;
pub use heap::{Heap, HeapMark};
use initialise::Failure;
pub use initialise::STEPS as INITIALISER_STEPS;
use link::Linked;
use objects::{Known, RefTable};
pub use probe::{Call, Formula, Moment, Premises, Probe, Track};
pub use stop::{Ending, Reason, Run, Stop};
use symbolic::TraceMark;
pub use symbolic::{Fork, ForkKind, Trace};
pub use value::{Ref, Value};
pub use watch::{Coverage, Tally, WatchPlan, WatchedMethod};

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
    pub unstable_branches: Vec<u32>,
}

pub struct Vm<'p> {
    pub program: &'p Program,
    pub settings: Settings,
    pub heap: Heap,
    pub terms: Terms,
    pub trace: Trace,
    pub coverage: Coverage,
    pub events: Events,
    notes: probe::Notes,
    known: Known,
    linked: Linked<'p>,
    planted: Option<mutation::Planted<'p>>,
    memo: natives::Memo,
    unstable: unstable::Unstable<'p>,

    registers: Vec<Value>,
    frames: Vec<Frame>,
    pc: usize,
    base: usize,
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

/// A point between calls that the machine can return to.
#[derive(Clone, Copy)]
pub struct ChoicePoint {
    pub heap: HeapMark,
    ceiling: usize,
    fuel: u64,
    draws: u64,
    terms: TermsMark,
    trace: TraceMark,
    notes: usize,
    tables: [usize; 7],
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
            notes: probe::Notes::default(),
            known: Known::find(program)?,
            linked: Linked::new(plan),
            planted: None,
            memo: natives::Memo::default(),
            unstable: unstable::Unstable::default(),
            registers: vec![Value::NULL; calls::REGISTERS + fast::WINDOW],
            frames: Vec::new(),
            pc: calls::HOST,
            base: 0,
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
        natives::boot(&mut vm)?;
        vm.events = Events::default();
        vm.begin_path();
        Ok(vm)
    }

    /// Grants the steps and the heap of one path.
    pub fn begin_path(&mut self) {
        solver::cancel::checkpoint();
        self.events.read_surroundings |= self.unstable.is_informed();
        self.grant(self.settings.limits);
    }

    fn grant(&mut self, limits: Limits) {
        self.fuel = limits.steps;
        self.heap.ceiling = (self.heap.size() + limits.heap_slots).min(u32::MAX as usize);
    }

    pub fn steps_left(&self) -> u64 {
        self.fuel
    }

    /// Counts the work of a native as steps.
    fn charge(&mut self, steps: usize) -> Run<()> {
        let left = self.fuel.checked_sub(steps as u64);
        self.fuel = left.unwrap_or(0);
        left.map(drop).ok_or_else(|| Reason::StepLimit.stop(""))
    }

    pub fn choice_point(&mut self) -> ChoicePoint {
        ChoicePoint {
            heap: self.heap.mark(),
            ceiling: self.heap.ceiling,
            fuel: self.fuel,
            draws: self.draws,
            terms: self.terms.mark(),
            trace: self.trace.mark(),
            notes: self.notes.mark(),
            tables: [
                self.statics.len(),
                self.failed.len(),
                self.constants.len(),
                self.interned.len(),
                self.mirrors.len(),
                self.identity_hashes.len(),
                self.split_chars.len(),
            ],
        }
    }

    /// Returns to a choice point. Later ones become invalid.
    pub fn backtrack(&mut self, to: &ChoicePoint) {
        self.heap.rewind(to.heap);
        self.unstable.rewind(self.heap.size());
        self.heap.ceiling = to.ceiling;
        self.fuel = to.fuel;
        self.draws = to.draws;
        self.terms.rewind(to.terms);
        self.trace.rewind(to.trace);
        self.notes.rewind(to.notes);
        let [
            statics,
            failed,
            constants,
            interned,
            mirrors,
            hashes,
            split_chars,
        ] = to.tables;
        self.statics.truncate(statics);
        self.failed.truncate(failed);
        self.constants.truncate(constants);
        self.interned.truncate(interned);
        self.mirrors.truncate(mirrors);
        self.identity_hashes.truncate(hashes);
        self.split_chars.truncate(split_chars);
    }
}
