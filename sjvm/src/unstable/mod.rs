//! Decisions on unstable values, which may fall otherwise where a suite runs.
//!
//! Such a decision opens a region, which lasts until its sides meet again. The path ends if any
//! side may leave the JVM. Otherwise all that any side may have written is marked at the region's
//! end. The JDK and loggers are not looked into: there the region is the call that entered them.

mod background;
mod census;
mod finalizers;
mod initialisers;
mod marking;
mod operands;
mod regions;
mod sharing;
mod survey;
mod wary;

use std::cell::RefCell;
use std::sync::Arc;

use program::analysis::sides::Sides;
use program::analysis::sides::loggers::is_logger;
use program::{ClassId, Code, Method, MethodId, Origin, Program, Reg, starts_with_any};
use rustc_hash::FxHashMap;

use crate::{HeapMark, Reason, Ref, Stop, Vm};
use background::Background;
pub use background::Runs;
use census::Census;
use marking::Target;
use survey::{Survey, Surveys};

#[derive(Default)]
pub struct Unstable<'p> {
    pub open: Option<Open<'p>>,
    /// Why the path must end as soon as the current instruction has.
    ending: Option<Stop>,
    /// The holder of the static fields that are being initialised, and whether they are the JDK's
    /// or a logger's.
    initialiser: Option<(Ref, bool)>,
    /// The holder of the first class with a finalizer, and of the first whose initialiser read its
    /// surroundings.
    first_finalizable: Option<Ref>,
    first_informed: Option<Ref>,
    pub background: Background,
    finalizers: FxHashMap<ClassId, Option<MethodId>>,
    census: Census,
    surveys: Surveys<'p>,
    mutable: RefCell<FxHashMap<ClassId, bool>>,
}

/// A region that the path is in. A decision inside it is part of it.
pub struct Open<'p> {
    /// It ends at this op, with this many frames waiting.
    depth: usize,
    end: usize,
    span: Span<'p>,
    heap: HeapMark,
    sides: Vec<Arc<Sides>>,
    /// Those that registers held when it was entered.
    targets: Vec<Target>,
}

/// What a region covers of the frame in which it ends.
enum Span<'p> {
    Part(Arc<Survey<'p>>),
    /// Only a call, whose result goes into this register.
    Call(Reg),
}

/// A method outside the JDK that is running or waits for its callee.
#[derive(Clone, Copy)]
struct Site<'p> {
    depth: usize,
    base: usize,
    method: &'p Method,
    code: &'p Code,
    insn: u32,
    pc: usize,
}

impl Unstable<'_> {
    #[inline]
    pub fn rewind(&mut self, heap_size: usize) {
        self.census.truncate(heap_size);
        self.background.marked_at = None;
        let is_gone = |holder: &mut Ref| holder.0 as usize >= heap_size;
        self.first_finalizable.take_if(is_gone);
        self.first_informed.take_if(is_gone);
    }

    /// Whether a static field may hold what an initialiser read of its surroundings.
    #[inline]
    pub fn is_informed(&self) -> bool {
        self.first_informed.is_some()
    }
}

fn is_own(program: &Program, under_test: Option<ClassId>, class: ClassId) -> bool {
    let outermost = |class| {
        program
            .class(class)
            .name
            .bytes()
            .take_while(|&it| it != b'$')
    };
    program.is_in_folder(class) || under_test.is_some_and(|it| outermost(it).eq(outermost(class)))
}

impl<'p> Vm<'p> {
    /// Whether a class is under test, or lies in a folder and so is no library's.
    pub fn is_own(&self, class: ClassId) -> bool {
        is_own(self.program, self.settings.class_under_test, class)
    }

    /// Whether a class is the JDK's, or a logger's that is not itself under test.
    fn is_opaque(&self, class: ClassId) -> bool {
        self.is_jdk(class)
            || is_logger(self.program.class(class)) && !self.is_own(class)
            || self.serves_tests(class)
    }

    /// Whether compiled tests are running, and a class is one of those or of their libraries.
    pub(crate) fn serves_tests(&self, class: ClassId) -> bool {
        const LIBRARIES: &str = "org/junit/ junit/ org/opentest4j/ org/testng/ org/assertj/ \
            org/hamcrest/ org/mockito/ org/objenesis/ net/bytebuddy/ suitesmith/";
        self.settings.compiled_tests.is_some() && {
            let class = self.program.class(class);
            // A proxy's name lists its interfaces, and a lambda's starts with that of its host.
            let name = class.name.trim_start_matches("$Proxy;");
            class.origin == Origin::Test || (!class.is_mock() && starts_with_any(LIBRARIES, name))
        }
    }

    /// Of a compiled test, only the decisions count that the code under test has led to, if any do.
    fn is_decided_by_test(&self) -> bool {
        self.settings.compiled_tests.is_some_and(|tests| {
            let mut called = self
                .stack()
                .map(|it| it.0.class)
                .take_while(|&it| !self.serves_tests(it));
            tests.ignores_unstable_sides || !called.any(|it| self.is_own(it))
        })
    }

    /// Whether an initialiser made the object, and so no test did.
    pub(crate) fn is_older_than_path(&self, object: Ref) -> bool {
        (object.0 as usize) < self.unstable.census.path_start()
    }

    /// The running instruction or native decides on an unstable value.
    #[cold]
    pub(crate) fn decide_unstably(&mut self) {
        self.events.unstable_control = true;
        self.events.read_surroundings = true;
        if self.is_interleaving() && !self.settings.is_wary {
            return self.note_unstable_decision();
        }
        if self.unstable.open.is_some() || self.is_trusted_to_tune() || self.is_decided_by_test() {
            return;
        }
        // No mark could say which threads would then wait, and for how long.
        if self.is_coordinating_threads() {
            let ending = Reason::Threads.stop("an unstable value in a pool or a future");
            self.unstable.ending.get_or_insert(ending);
        } else {
            self.open_region(false);
        }
    }
}
