//! Other threads: whose turn it is, how long they wait, and what of their work depends on the schedule.
//!
//! All this is off until a path starts a thread. From then on the machine looks at what each instruction
//! has read and written. Either a `Watch` marks what any schedule could change, or `interleaving` runs
//! the one schedule that it is given.

mod chancy;
mod claims;
mod clock;
pub mod interleaving;
mod lingering;
mod locks;
mod order;
mod races;
mod roles;
mod schedule;
mod tasks;
pub mod waiting;

use std::sync::Arc;

use program::MethodId;
use rustc_hash::FxHashMap;

use crate::machine::native::Continuation;
use crate::machine::thread::{
    Activation, HOST, Lock, State, Thread, ThreadId, ThreadsMark, Time, Wait,
};
use crate::{HeapMark, Reason, Ref, Run, Value, Vm};
use claims::Claims;
use clock::Clock;
use interleaving::{Interleaving, Place, Touch};
pub use lingering::LooseEnds;
use locks::LockOrder;
use order::Order;
use races::History;
pub use races::Race;
use roles::{Party, Role};
use schedule::Schedule;
use tasks::Tasks;

const MAX_THREADS: usize = 64;

#[derive(Default)]
pub struct Threads {
    /// By id, with only the registers in use. The entry of the running thread is blank, and it has
    /// none while it is alone.
    all: Vec<Thread>,
    /// Shared with the choice points until it changes.
    watch: Option<Arc<Watch>>,
    /// What those were at each choice point that had several threads.
    trail: Vec<(Vec<Thread>, Option<Arc<Watch>>)>,
    pub(crate) interleaving: Interleaving,
    time: Time,
    /// Backtracking keeps them.
    known_races: Vec<Race>,
    /// The heap as the running test found it.
    test_start: Option<HeapMark>,
    roles: FxHashMap<MethodId, Role>,
}

/// What is known of all schedules of a path that has started a thread.
#[derive(Clone, Default)]
struct Watch {
    schedule: Schedule,
    order: Order,
    history: History,
    locks: LockOrder,
    tasks: Tasks,
    /// By future or latch, all that came before the attempts to complete it.
    completions: FxHashMap<Ref, Clock>,
    claims: Claims,
    /// The op that ran last, and whether a region was open before it.
    last: (usize, bool),
}

impl Threads {
    #[inline]
    pub fn are_several(&self) -> bool {
        !self.all.is_empty()
    }

    fn watch_mut(&mut self) -> Option<&mut Watch> {
        self.watch.as_mut().map(Arc::make_mut)
    }

    /// How many the path has started.
    pub fn started(&self) -> usize {
        self.all.len().saturating_sub(1)
    }
}

impl Watch {
    /// Follows the running thread into a frame.
    fn enter(&mut self, vm: &mut Vm, entry: Activation) -> Run<()> {
        let Some(call) = self.order.enter(vm, entry) else {
            return Ok(());
        };
        let scope = self.order.scope(vm.thread.id);
        self.tasks.note_call(vm, &call, scope)?;
        self.locks.note_call(vm, &call, scope)?;
        self.refuse_if_chancy(vm, &call)
    }
}

impl Vm<'_> {
    /// What earlier tests and initialisers have made is shared, and their waits do not count.
    pub fn begin_test(&mut self) {
        self.threads.time.test_began = self.threads.time.now;
        self.threads.test_start = Some(self.heap.mark());
        // An earlier test was seen to leave nothing but the idle threads of shared pools.
        if let Some(watch) = self.threads.watch_mut() {
            (watch.history, watch.locks, watch.tasks) = Default::default();
        }
    }

    #[inline]
    pub(crate) fn mark_threads(&mut self) -> ThreadsMark {
        let threads = &mut self.threads;
        if threads.are_several() {
            (threads.trail).push((threads.all.clone(), threads.watch.clone()));
        }
        ThreadsMark {
            trail: threads.trail.len(),
            are_several: threads.are_several(),
            time: threads.time,
            object: self.thread.object,
            has_permit: self.thread.has_permit,
        }
    }

    #[inline]
    pub(crate) fn rewind_threads(&mut self, mark: ThreadsMark) {
        let threads = &mut self.threads;
        if threads.are_several() || !threads.trail.is_empty() {
            threads.trail.truncate(mark.trail);
            let saved = threads.trail.last().filter(|_| mark.are_several);
            (threads.all, threads.watch) = saved.cloned().unwrap_or_default();
            self.heap.watch(mark.are_several);
        }
        threads.time = mark.time;
        (self.thread.object, self.thread.has_permit) = (mark.object, mark.has_permit);
        if threads.interleaving.is_on {
            self.restart_interleaving();
        }
    }

    /// Lends the watch, which the machine is without meanwhile.
    fn with_watch<T: Default>(&mut self, act: impl FnOnce(&mut Self, &mut Watch) -> T) -> T {
        let Some(mut watch) = self.threads.watch.take() else {
            return T::default();
        };
        let result = act(self, Arc::make_mut(&mut watch));
        self.threads.watch = Some(watch);
        result
    }

    /// Adds a thread that begins with `body`, which must end in [`Self::end_thread`].
    pub(crate) fn spawn(&mut self, object: Ref, body: Continuation) -> Run<()> {
        self.refuse_in_region("a new thread")?;
        // Another schedule may do what this one does not, so the path proves nothing.
        self.events.read_surroundings = true;
        if self.is_interleaving() {
            self.share_with_new_thread()?;
        } else {
            let mut watch = self.take_watch()?;
            watch.order.start_thread(self.thread.id);
            watch.schedule.offer();
            self.threads.watch = Some(watch.into());
        }
        let all = &mut self.threads.all;
        let mut thread = Thread::new(ThreadId(all.len() as u32));
        thread.object = Some(object);
        thread.registers.push(Value::VOID);
        thread.go_on_with(body);
        all.push(thread);
        let is_crowded = all.iter().filter(|it| it.state != State::Ended).count() > MAX_THREADS;
        match is_crowded {
            true => Err(Reason::Threads.stop(format!("more than {MAX_THREADS} threads"))),
            false => Ok(()),
        }
    }

    /// Begins to watch the test's own thread, if that has been alone so far.
    fn take_watch(&mut self) -> Run<Watch> {
        if let Some(watch) = self.threads.watch.take() {
            return Ok(Arc::unwrap_or_clone(watch));
        }
        let mut watch = Watch::default();
        self.threads.all.push(Thread::new(ThreadId::MAIN));
        for entry in watch.order.begin(&self.thread) {
            watch.enter(self, entry)?;
        }
        watch.last = (self.thread.pc, false);
        self.heap.watch(true);
        Ok(watch)
    }

    pub(crate) fn end_thread(&mut self, object: Ref) {
        self.notify(Lock::Object(object), true);
        self.thread.state = State::Ended;
        self.with_watch(|vm, watch| watch.order.end_thread(&vm.thread));
    }

    /// The thread that a `java.lang.Thread` stands for, if the path has started or runs on it.
    pub(crate) fn thread_of(&mut self, object: Ref) -> Option<&mut Thread> {
        let mut all = std::iter::once(&mut self.thread).chain(&mut self.threads.all);
        all.find(|it| it.object == Some(object))
    }

    /// By id, the running one too.
    fn all_threads(&self) -> impl Iterator<Item = &Thread> + Clone {
        let is_running = |it: &Thread| it.id == self.thread.id;
        (self.threads.all.iter()).map(move |it| if is_running(it) { &self.thread } else { it })
    }

    fn thread_mut(&mut self, id: ThreadId) -> &mut Thread {
        match id == self.thread.id {
            true => &mut self.thread,
            false => &mut self.threads.all[id.index()],
        }
    }

    /// Takes note of the last op, and runs the next if it has a shortcut. Returns whether it did,
    /// or switched threads.
    pub(crate) fn run_among_threads(&mut self) -> Run<bool> {
        self.end_if_harmful()?;
        if self.threads.interleaving.is_on {
            return self.run_interleaved();
        }
        self.take_note()?;
        if self.take_turns()? {
            return Ok(true);
        }
        self.renew_background_marks()?;
        self.mark_known_race();
        let last = (self.thread.pc, self.unstable.open.is_some());
        self.with_watch(|_, watch| watch.last = last);
        match self.unstable.open {
            Some(_) => self.run_in_region(),
            None => Ok(self.run_fast_for(1, usize::MAX)),
        }
    }

    /// Looks at what the running thread has done since the last look. Rust code that reads the heap
    /// as a test would calls this to learn of a race.
    pub fn take_note(&mut self) -> Run<()> {
        let ending = self.with_watch(|vm, watch| {
            if vm.thread.depth() == 0 {
                watch.last = (HOST, false);
            }
            let noted = vm.note_accesses(watch);
            let followed = noted.and_then(|()| match watch.order.follow(vm) {
                Some(entry) => watch.enter(vm, entry),
                None => Ok(()),
            });
            let scope = watch.order.scope(vm.thread.id);
            let followed = followed.and(watch.tasks.note_progress(scope));
            watch.claims.count_for(scope.epoch(), &mut vm.coverage);
            // That was not read by Java code.
            vm.heap.take_accesses();
            followed.err()
        });
        ending.map_or(Ok(()), Err)
    }

    /// A call of the test is over. In most worlds, the other threads now do all that they can.
    pub(crate) fn end_outermost_call(&mut self) -> Run<()> {
        if self.is_interleaving() {
            self.leave_loops();
            return Ok(());
        }
        match schedule::is_procrastinating(self.settings.world) {
            true => self.take_note()?,
            false => self.let_others_run()?,
        }
        self.with_watch(|vm, watch| {
            let clock = &watch.order.scope(ThreadId::MAIN).clock;
            let unawaited = watch.claims.claim(clock, &mut vm.coverage);
            vm.events.unawaited.extend(unawaited);
        });
        Ok(())
    }

    fn let_others_run(&mut self) -> Run<()> {
        let throw_site = self.events.throw_site;
        self.thread.state = State::Waiting(Wait::Others, None);
        let ran = self.run_on(ThreadId::MAIN, 0);
        self.events.throw_site = throw_site;
        ran
    }

    /// The path has ended, maybe on another thread than the one for which Rust code waits.
    pub(crate) fn return_to_thread(&mut self, id: ThreadId) {
        if self.thread.id != id {
            self.unstable.open = None;
            self.switch_to(id);
        }
        self.with_watch(|vm, watch| watch.claims.give_up(&mut vm.coverage));
        (self.thread.state, self.thread.resumes) = (State::Ready, None);
    }

    /// All threads take turns in one file of registers.
    fn switch_to(&mut self, id: ThreadId) {
        let used = self.thread.base + self.registers_in_use().max(1);
        let mut file = std::mem::take(&mut self.thread.registers);
        self.thread.registers = file[..used].to_vec();
        let mut next = std::mem::replace(&mut self.threads.all[id.index()], Thread::new(id));
        file[..next.registers.len()].copy_from_slice(&next.registers);
        next.registers = file;
        let mut previous = std::mem::replace(&mut self.thread, next);
        // What a thread draws must not depend on how far the others have got.
        if self.threads.interleaving.is_on {
            previous.draws = std::mem::replace(&mut self.draws, self.thread.draws);
        }
        let place = previous.id.index();
        self.threads.all[place] = previous;
        self.heap.mark();
    }

    /// A region is read as the code of one thread, so it must not hold another's turn.
    fn refuse_in_region(&self, what: &str) -> Run<()> {
        match self.unstable.open {
            Some(_) => Err(Reason::Threads.stop_for_unstable_side(what)),
            None => Ok(()),
        }
    }

    /// Whether the running code runs on the test's own thread in every schedule.
    pub(crate) fn is_on_test_strand(&self) -> bool {
        let watch = self.threads.watch.as_ref();
        watch.is_none_or(|it| it.order.scope(self.thread.id).epoch().strand == clock::TEST)
    }

    /// Whether the running code is a task or a stage, which another schedule gives another thread.
    pub(crate) fn is_on_borrowed_thread(&self) -> bool {
        let watch = self.threads.watch.as_ref();
        self.initialising == 0 && watch.is_some_and(|it| it.order.is_borrowed(self.thread.id))
    }

    /// The running thread has just got a lock that it did not hold.
    pub(crate) fn note_lock(&mut self, lock: Lock) -> Run<()> {
        self.touch(Place::Lock(lock), Touch::Acquire);
        let Some(watch) = self.threads.watch_mut().filter(|_| self.initialising == 0) else {
            return Ok(());
        };
        watch.schedule.offer();
        let (id, Watch { locks, order, .. }) = (self.thread.id, watch);
        locks.note_lock(lock, self.monitors.held_by(id), order.scope(id))
    }

    /// The running thread has just given a lock up.
    pub(crate) fn note_unlock(&mut self, lock: Lock) {
        self.touch(Place::Lock(lock), Touch::Release);
    }

    /// A task that a pool has been given is not to begin during the test.
    pub(crate) fn postpone_task(&mut self, task: Ref) -> Run<()> {
        if self.is_interleaving() {
            return Ok(());
        }
        let mut watch = self.take_watch()?;
        watch.tasks.postpone(task);
        self.threads.watch = Some(watch.into());
        Ok(())
    }

    /// Whether the running code serves one of the JDK's pools or futures, with or without threads.
    pub(crate) fn is_in_pool(&self) -> bool {
        let mut parties = self.stack().map(|it| roles::party(self.program, it.0));
        let served = parties.find(|it| !matches!(it, Party::Library { .. } | Party::Neutral));
        matches!(served, Some(Party::Pool | Party::Signal))
    }

    /// Whether the JDK's pools or futures are at work, on whose course other threads depend.
    pub(crate) fn is_coordinating_threads(&self) -> bool {
        let watch = self.threads.watch.as_ref();
        self.initialising == 0
            && watch.is_some_and(|it| it.order.scope(self.thread.id).coordinates())
    }
}
