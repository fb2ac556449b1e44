//! Decisions on unstable values, which may fall otherwise where a suite runs.
//!
//! Such a decision opens a region, which lasts until its sides meet again. The path ends if any
//! side may leave the JVM. Otherwise all that any side may have written is marked at the region's
//! end. The JDK and loggers are not looked into: there the region is the call that entered them.

mod background;
mod census;
mod finalizers;
mod marking;
mod operands;
mod sharing;
mod survey;

use std::cell::RefCell;
use std::sync::Arc;

use program::analysis::sides::loggers::is_logger;
use program::analysis::sides::{Sides, finalizer};
use program::{ClassId, Code, Method, MethodId, Program, Reg};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::machine::thread::HOST;
use crate::{HeapMark, Reason, Ref, Run, Stop, Vm};
use background::Background;
pub use background::Runs;
use census::Census;
use marking::Target;
use operands::Operands;
use survey::{Extent, Survey, Surveys};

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

/// What an initialiser interrupts.
pub struct Suspended<'p> {
    open: Option<Open<'p>>,
    initialiser: Option<(Ref, bool)>,
    /// The events that concern the path alone.
    flags: (bool, bool, bool),
    background: usize,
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
    let outermost = |class| program.class(class).name.split('$').next();
    program.is_in_folder(class) || under_test.map(outermost) == Some(outermost(class))
}

impl<'p> Vm<'p> {
    /// Whether a class is under test, or lies in a folder and so is no library's.
    pub fn is_own(&self, class: ClassId) -> bool {
        is_own(self.program, self.settings.class_under_test, class)
    }

    /// Whether a class is the JDK's, or a logger's that is not itself under test.
    fn is_opaque(&self, class: ClassId) -> bool {
        self.is_jdk(class) || is_logger(self.program.class(class)) && !self.is_own(class)
    }

    /// Whether several calls of libraries lie between the running code and the project's own. A helper
    /// that hands what it finds to its caller is nearer.
    pub(crate) fn is_deep_in_library(&self) -> bool {
        const DEPTH: usize = 4;
        // Which code first needs an initialiser is a matter of chance.
        let mut methods = self.stack().map(|it| it.0);
        let mut depth = 0;
        while let Some(method) = methods.next().filter(|it| !self.is_own(it.class)) {
            depth += usize::from(!self.is_jdk(method.class));
            if depth == DEPTH || method.name == "<clinit>" {
                break;
            }
        }
        depth == DEPTH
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
        // There what is only varied tunes a cache or a pool, and the sides span the whole library.
        let is_trusted =
            self.settings.is_wary && self.initialising == 0 && self.is_deep_in_library();
        if self.unstable.open.is_some() || is_trusted {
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

    /// The running native reads something that tests are free to depend on as long as no replay
    /// shows it, such as the default locale. It must still hide no harm.
    pub(crate) fn consult_surroundings(&mut self) {
        self.events.read_surroundings = true;
        if self.settings.is_wary && !self.is_in_file_call() && !self.is_in_pool() {
            self.decide_unstably();
        }
    }

    /// The running method and its callers outside the JDK, up to the initialiser that they serve.
    fn sites(&self) -> SmallVec<[Site<'p>; 8]> {
        let waiting = (self.thread.frames.iter().enumerate().rev())
            .map(|(depth, frame)| (depth, frame.pc as usize, frame.base as usize));
        let running = (self.thread.depth(), self.thread.pc, self.thread.base);
        let mut sites = SmallVec::new();
        for (depth, pc, base) in std::iter::once(running).chain(waiting) {
            let Some((linked, insn)) = self.linked.place(pc) else {
                continue;
            };
            let method = linked.method;
            let is_opaque = self.is_opaque(method.class);
            if let Some((code, _)) = self.linked.code_at(pc).filter(|_| !is_opaque) {
                sites.push(Site {
                    depth,
                    base,
                    method,
                    code,
                    insn,
                    pc,
                });
            }
            if method.name == "<clinit>" {
                break;
            }
        }
        sites
    }

    /// Opens the region of the current decision, or widens the open one that an exception leaves.
    fn open_region(&mut self, is_thrown: bool) {
        let is_in_opaque_initialiser = self.unstable.initialiser.is_some_and(|it| it.1);
        if is_in_opaque_initialiser || self.thread.frames.is_empty() {
            return;
        }
        self.take_census();
        let sites = self.sites();
        let Some(&site) = sites.first() else {
            return self.open_whole_call();
        };
        let extent = match (is_thrown, site.depth == self.thread.depth()) {
            (true, true) => Extent::Rest,
            (true, false) => Extent::UntilJoin,
            (false, _) => Extent::Decision,
        };
        let (mut owner, mut survey) = (0, self.survey(site, extent));
        let is_in_call = site.depth < self.thread.depth();
        let operands = is_in_call.then(|| self.operands(&site)).flatten();
        let mut sides = self.sides(&sites, &survey, operands);
        if !is_thrown {
            let is_branch = !site.code.insns[site.insn as usize].targets().is_empty();
            let by_callee = (is_branch && sides.own_code_throws).then_some(None);
            let is_caught =
                |thrown: &Option<ClassId>| sites.iter().any(|it| self.catches(it, *thrown));
            self.events.unstable_ending |=
                !survey.facts.thrown.iter().chain(&by_callee).all(is_caught);
            // An exception on another side would skip all up to a handler.
            let catcher = sites.iter().rposition(|it| self.catches(it, None));
            let may_throw = survey.facts.rejects || sides.own_code_throws;
            if let Some(catcher) = catcher.filter(|&it| (it > 0 || is_branch) && may_throw) {
                (owner, survey) = (catcher, self.survey(sites[catcher], Extent::UntilJoin));
                sides = self.sides(&sites[owner..], &survey, None);
            }
        }
        let site = sites[owner];
        let linked = self.linked.place(site.pc).map(|it| it.0);
        let join =
            (linked.zip(survey.region.end)).and_then(|(it, end)| it.starts.get(end as usize));
        let (join, span) = match join {
            Some(&end) => ((site.depth, end as usize), Span::Part(survey)),
            None => {
                let caller = self.thread.frames[site.depth - 1];
                let after_call = (site.depth - 1, caller.pc as usize + 1);
                (after_call, Span::Call(caller.dst))
            }
        };
        self.enter_region(join, span, sides, site.base);
    }

    /// The region is all of the call that Rust code made.
    pub(crate) fn open_whole_call(&mut self) {
        const HOST_DEPTH: usize = 1;
        let Some(&host) = self.thread.frames.get(HOST_DEPTH) else {
            return;
        };
        let callee = self.thread.frames.get(HOST_DEPTH + 1);
        let pc = callee.map_or(self.thread.pc, |it| it.pc as usize);
        let Some(callee) = self.linked.method_at(pc) else {
            return;
        };
        self.take_census();
        let first = host.base as usize + 1;
        let owner = &self.program.class(callee.class).name;
        let receiver = (!callee.flags.is_static()).then_some(owner);
        let operands = self.operands_in_registers(receiver, &callee.descriptor, first);
        let sides = self.sides_of_call(callee, operands);
        self.enter_region((HOST_DEPTH, HOST + 1), Span::Call(host.dst), sides, first);
    }

    /// The registers that `sides` names start at `base`.
    fn enter_region(
        &mut self,
        (depth, end): (usize, usize),
        span: Span<'p>,
        sides: Arc<Sides>,
        base: usize,
    ) {
        if let Some(what) = &sides.outside {
            let detail = format!("{what}, which an unstable value may lead to");
            (self.unstable.ending).get_or_insert(Reason::OutsideWorld.stop(detail));
        }
        if let Some(what) = self.hazard_to_threads(&sides) {
            let detail = format!("{what}, which an unstable value may lead to");
            (self.unstable.ending).get_or_insert(Reason::Threads.stop(detail));
        }
        let (heap, mut all_sides, mut targets) = match self.unstable.open.take() {
            Some(narrower) => (narrower.heap, narrower.sides, narrower.targets),
            None => (self.heap.mark(), Vec::new(), Vec::new()),
        };
        targets.extend(self.held_targets(base, &sides));
        all_sides.push(sides);
        self.unstable.open = Some(Open {
            depth,
            end,
            span,
            heap,
            sides: all_sides,
            targets,
        });
    }

    /// What a side may do that could make a test slow, hang it, or leave a thread behind. A wary run
    /// only looks for harm, and a library may start its daemons as its surroundings say.
    fn hazard_to_threads<'s>(&self, sides: &'s Sides) -> Option<&'s String> {
        let initialised = self.unstable.initialiser.map(|it| self.heap.class_of(it.0));
        let counts = !self.settings.is_wary && initialised.is_none_or(|it| self.is_own(it));
        let meddles = sides
            .meddles
            .as_ref()
            .filter(|_| self.threads.are_several());
        sides.waits.as_ref().or(meddles).filter(|_| counts)
    }

    /// Ends the path if the running call of the JDK could lead to harm by giving up after its time.
    pub(crate) fn refuse_harm_after_time_out(&mut self) -> Run<()> {
        self.take_census();
        let sites = self.sites();
        let Some(&site) = sites.first() else {
            return Ok(());
        };
        let rest = self.survey(site, Extent::Rest);
        match &self.sides(&sites, &rest, Some(Operands::OnlyJdk)).outside {
            Some(what) => {
                Err(Reason::OutsideWorld.stop(format!("{what}, which a time-out may lead to")))
            }
            None => Ok(()),
        }
    }

    /// Whether a `catch` around the site takes this class of exception, or any if it is unknown.
    fn catches(&self, site: &Site, thrown: Option<ClassId>) -> bool {
        let around = site.code.handlers_at(site.insn);
        around.filter_map(|it| it.catches.as_ref()).any(|caught| {
            let caught = self.program.resolve_class(caught);
            thrown.is_none_or(|thrown| caught.is_ok_and(|it| self.program.is_subtype(thrown, it)))
        })
    }

    /// Runs on inside the open region, and closes it at its end. Returns whether it did either.
    pub(crate) fn run_in_region(&mut self) -> Run<bool> {
        self.end_if_harmful()?;
        let Some(&Open { depth, end, .. }) = self.unstable.open.as_ref() else {
            return Ok(false);
        };
        if self.thread.depth() < depth || (self.thread.depth(), self.thread.pc) == (depth, end) {
            return self.close_region().map(|()| true);
        }
        let is_unwatched = self.thread.depth() > depth && !self.threads.are_several();
        Ok(self.run_fast_for(if is_unwatched { u64::MAX } else { 1 }, depth))
    }

    pub(crate) fn end_if_harmful(&mut self) -> Run<()> {
        self.unstable.ending.take().map_or(Ok(()), Err)
    }

    /// An exception has got to the current frame, which has this handler for it.
    pub(crate) fn unwind_region(&mut self, handler: Option<u32>) -> Run<()> {
        let Some(open) = &self.unstable.open else {
            return Ok(());
        };
        let stays = match (&open.span, handler) {
            (Span::Part(survey), Some(at)) => survey.region.insns.contains(at as usize),
            _ => false,
        };
        if self.thread.depth() <= open.depth && !stays {
            self.open_region(true);
        }
        self.end_if_harmful()
    }

    /// A call that Rust code made with `depth` frames waiting is over, and those frames are back.
    pub(crate) fn leave_region<T>(&mut self, depth: usize, result: Run<T>) -> Run<T> {
        let is_inside = |open: &Open| open.depth > depth;
        let result = self.end_if_harmful().and(result);
        if self.unstable.open.as_ref().is_some_and(is_inside) {
            match result {
                Err(Stop::Throw(_)) if depth > 0 => self.open_region(true),
                Err(Stop::Throw(_)) => self.events.unstable_ending = true,
                _ => {}
            }
            self.unstable.open.take_if(|open| is_inside(open));
        }
        self.end_if_harmful().and(result)
    }

    /// An initialiser is no part of the region that first needs it.
    pub(crate) fn begin_initialiser(&mut self, class: ClassId, holder: Ref) -> Suspended<'p> {
        let initialiser = self.program.declared_method(class, "<clinit>", "()V");
        // Only the JDK's work that is done once has a native initialiser.
        let is_native = initialiser.is_some_and(|it| it.flags.is_native());
        let is_opaque = self.is_opaque(class) || is_native;
        if !is_opaque && finalizer(self.program, class).is_some() {
            self.unstable.first_finalizable.get_or_insert(holder);
        }
        let events = &mut self.events;
        Suspended {
            open: self.unstable.open.take(),
            background: self.unstable.background.work.len(),
            initialiser: self.unstable.initialiser.replace((holder, is_opaque)),
            flags: (
                events.unstable_control,
                events.unstable_ending,
                std::mem::take(&mut events.read_surroundings),
            ),
        }
    }

    pub(crate) fn end_initialiser(&mut self, suspended: Suspended<'p>) -> Run<()> {
        let mut verdict = Ok(());
        if let Some((holder, is_opaque)) = self.unstable.initialiser {
            let start = holder.0 as usize;
            if !is_opaque {
                verdict = (self.try_finalizers_since(start))
                    .and_then(|()| self.allow_for_background(suspended.background));
                if self.events.read_surroundings {
                    self.unstable.first_informed.get_or_insert(holder);
                }
            }
            let memory = start..self.heap.size();
            self.unstable.census.note_initialiser(memory, is_opaque);
        }
        (self.unstable.open, self.unstable.initialiser) = (suspended.open, suspended.initialiser);
        let is_informed = self.unstable.is_informed();
        let events = &mut self.events;
        (events.unstable_control, events.unstable_ending) = (suspended.flags.0, suspended.flags.1);
        events.read_surroundings = suspended.flags.2 || is_informed;
        verdict
    }
}
