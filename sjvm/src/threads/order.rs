//! What comes before what in every schedule.
//!
//! That is less than Java's happens-before. A lock orders nothing, nor does running on the same
//! thread of a pool. Only starting work and waiting for it do. So each thread has a stack of scopes,
//! which say whose code runs and as part of which strand.

use program::Reg;
use program::analysis::sides::describe;
use rustc_hash::FxHashMap;

use super::clock::{Clock, Epoch, TEST};
use super::roles::{Intent, Party, Role};
use crate::machine::thread::{Activation, HOST, Thread, ThreadId};
use crate::{Ref, Value, Vm};

/// A run of frames that belong to one party.
#[derive(Clone)]
pub struct Scope {
    /// How many frames wait beneath its first.
    depth: usize,
    pub party: Party,
    purpose: Purpose,
    /// The op that called it, or its own first if Rust code did.
    pub caller: usize,
    strand: usize,
    pub clock: Clock,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    /// That of the scope beneath.
    Same,
    Thread,
    /// With the pool or timer that it is a task of, unless that is a fork-join pool.
    Task(Option<Ref>),
    Passes,
    /// With its receiver.
    Waits(Option<Ref>),
}

#[derive(Clone)]
struct Scopes {
    all: Vec<Scope>,
    /// How many frames waited at the last look.
    depth: usize,
    birth: Clock,
}

#[derive(Clone, Default)]
pub struct Order {
    threads: Vec<Scopes>,
    /// The last that was begun.
    strand: usize,
    /// What each task comes after.
    handed_over: FxHashMap<Ref, Clock>,
    /// All that a thread has done, or the finished tasks of a pool.
    finished: FxHashMap<Ref, Clock>,
    /// By slot of a future or a latch, what its value comes after.
    signals: FxHashMap<usize, Clock>,
    /// By pool of one thread, what the tasks that it has begun came after.
    queued: FxHashMap<Ref, Clock>,
}

/// A frame that has just been entered, and what it means for the order of work.
pub struct Call {
    pub entry: Activation,
    pub role: Role,
    /// Whose code has called.
    pub caller: Party,
    /// It runs its receiver as a task.
    pub begins_task: bool,
}

impl Call {
    /// Whether it is the program's doing, and no detail of how the JDK runs threads and locks.
    pub fn is_by_program(&self) -> bool {
        matches!(self.caller, Party::Program | Party::Library { .. })
    }
}

impl Scope {
    pub fn epoch(&self) -> Epoch {
        Epoch {
            strand: self.strand,
            time: self.clock.time_of(self.strand),
        }
    }

    pub fn coordinates(&self) -> bool {
        matches!(self.party, Party::Pool | Party::Signal)
    }
}

impl Order {
    pub fn scope(&self, thread: ThreadId) -> &Scope {
        let scopes = &self.threads[thread.index()].all;
        scopes.last().expect("a thread is a scope")
    }

    fn scope_mut(&mut self, thread: ThreadId) -> &mut Scope {
        let scopes = &mut self.threads[thread.index()].all;
        scopes.last_mut().expect("a thread is a scope")
    }

    /// Whether a thread is in the midst of a task, or of the program's code.
    pub fn is_at_work(&self, thread: ThreadId) -> bool {
        let mut scopes = self.threads[thread.index()].all.iter();
        scopes.any(|it| matches!(it.purpose, Purpose::Task(_)))
    }

    /// Whether a thread does the work of another strand than its own.
    pub fn is_borrowed(&self, thread: ThreadId) -> bool {
        self.threads[thread.index()].all[0].strand != self.scope(thread).strand
    }

    /// The test's thread is about to start the first other. Returns the frames to catch up with.
    pub fn begin(&mut self, thread: &Thread) -> Vec<Activation> {
        self.add_thread(Party::Program, TEST, Clock::default());
        self.threads[0].depth = thread.depth();
        thread.activations().collect()
    }

    pub fn start_thread(&mut self, starter: ThreadId) {
        self.strand += 1;
        self.add_thread(Party::Pool, self.strand, self.scope(starter).clock.clone());
    }

    fn add_thread(&mut self, party: Party, strand: usize, birth: Clock) {
        let mut clock = birth.clone();
        clock.tick(strand);
        let all = vec![Scope {
            depth: 0,
            party,
            purpose: Purpose::Thread,
            caller: HOST,
            strand,
            clock,
        }];
        self.threads.push(Scopes {
            all,
            depth: 0,
            birth,
        });
    }

    pub fn end_thread(&mut self, thread: &Thread) {
        let clock = self.scope(thread.id).clock.clone();
        self.finished.extend(thread.object.map(|it| (it, clock)));
    }

    /// Follows the running thread out of some calls. Returns the frame that it has entered, if any.
    pub fn follow(&mut self, vm: &Vm) -> Option<Activation> {
        let (id, depth) = (vm.thread.id, vm.thread.depth());
        while self.scope(id).depth > depth {
            self.leave(vm);
        }
        let before = std::mem::replace(&mut self.threads[id.index()].depth, depth);
        (before < depth).then(|| vm.thread.running())
    }

    pub fn enter(&mut self, vm: &mut Vm, entry: Activation) -> Option<Call> {
        let role = vm.role_at(entry.pc)?;
        let id = vm.thread.id;
        if let Some(task) = role.hands_over.and_then(|it| entry.get(vm, it).as_object()) {
            let clock = self.scope(id).clock.clone();
            self.handed_over.entry(task).or_default().join(&clock);
        }
        let begins_task = self.begin_any_task(vm, entry, role);
        let outer = self.scope(id);
        let caller = outer.party;
        let coordinates = matches!(role.party, Party::Pool | Party::Signal);
        let party = match (role.party, outer.party) {
            (Party::Program, _) => Party::Program,
            (_, Party::Neutral) => Party::Neutral,
            (party, _) if outer.coordinates() && coordinates => party,
            (_, party) if outer.coordinates() => party,
            (Party::Neutral, _) => Party::Neutral,
            (party, _) if role.intent != Intent::Asks => party,
            (_, library @ Party::Library { .. }) => library,
            (library @ Party::Library { .. }, _) => library,
            _ => Party::Library { is_fragile: false },
        };
        let purpose = match role.intent {
            _ if party == Party::Neutral => Purpose::Same,
            Intent::Asks => Purpose::Same,
            Intent::Passes => Purpose::Passes,
            Intent::Waits => Purpose::Waits(entry.receiver(vm)),
        };
        if party != outer.party || purpose != Purpose::Same {
            self.push(vm, entry, party, purpose);
        }
        Some(Call {
            entry,
            role,
            caller,
            begins_task,
        })
    }

    fn push(&mut self, vm: &mut Vm, entry: Activation, party: Party, purpose: Purpose) {
        let outer = self.scope(vm.thread.id);
        let caller = vm.thread.frames[entry.depth - 1].pc as usize;
        let mut scope = Scope {
            depth: entry.depth,
            party,
            purpose,
            caller: if caller == HOST { entry.pc } else { caller },
            ..outer.clone()
        };
        // What comes now is no part of what the strand has told others.
        if outer.coordinates() && !scope.coordinates() {
            scope.clock.tick(scope.strand);
        }
        self.threads[vm.thread.id.index()].all.push(scope);
    }

    fn begin_any_task(&mut self, vm: &mut Vm, entry: Activation, role: Role) -> bool {
        let caller = vm.thread.frames[entry.depth - 1];
        let is_run = (vm.linked.method_at(entry.pc)).is_some_and(|it| it.name == "run");
        let is_of_pool = is_run && (vm.role_at(caller.pc as usize)).is_some_and(|it| it.runs_tasks);
        if !is_of_pool && !role.is_task {
            return false;
        }
        let pool = vm.thread.registers[caller.base as usize].as_object();
        let pool = pool.filter(|_| is_of_pool);
        let mut clock = self.threads[vm.thread.id.index()].birth.clone();
        let handed_over = entry.receiver(vm).and_then(|it| self.handed_over.get(&it));
        handed_over.into_iter().for_each(|it| clock.join(it));
        if let Some(pool) = pool.filter(|&it| is_serial(vm, it)) {
            // Its tasks have one order only if they were handed over in one.
            let queued = self.queued.entry(pool).or_default();
            let is_last = clock.covers_all(queued);
            queued.join(&clock);
            let earlier_tasks = self.finished.get(&pool).filter(|_| is_last);
            earlier_tasks.into_iter().for_each(|it| clock.join(it));
        }
        self.strand += 1;
        clock.tick(self.strand);
        self.push(vm, entry, Party::Pool, Purpose::Task(pool));
        let strand = self.strand;
        let scope = self.scope_mut(vm.thread.id);
        (scope.strand, scope.clock) = (strand, clock);
        true
    }

    fn leave(&mut self, vm: &Vm) {
        let id = vm.thread.id;
        let scopes = &mut self.threads[id.index()].all;
        let mut scope = scopes.pop().expect("a thread is a scope");
        match scope.purpose {
            Purpose::Task(Some(pool)) => self.finished.entry(pool).or_default().join(&scope.clock),
            Purpose::Waits(Some(awaited)) => {
                // A fork-join pool may read the status of a task on its behalf.
                let class = vm.program.load("java/util/concurrent/ForkJoinTask").ok();
                let class = class.filter(|&it| vm.is_instance(awaited, it));
                let status = class.and_then(|it| vm.program.find_field(it, "status"));
                let status = status.map(|it| awaited.field(vm.program.field(it).offset));
                let signal = status.and_then(|it| self.signals.get(&it));
                let news = signal.into_iter().chain(self.finished.get(&awaited));
                news.for_each(|it| scope.clock.join(it));
            }
            _ => {}
        }
        let outer = self.scope_mut(id);
        let is_back_at_work = scope.coordinates() && !outer.coordinates();
        if outer.strand == scope.strand {
            outer.clock = scope.clock;
        }
        if is_back_at_work {
            outer.clock.tick(outer.strand);
        }
    }

    pub fn write_signal(&mut self, thread: ThreadId, slot: usize) {
        let clock = self.scope(thread).clock.clone();
        self.signals.insert(slot, clock);
    }

    /// A call that does not wait has come by any news only in this schedule. So what it does about
    /// that, such as running a stage of a future that is done, is a strand of its own.
    pub fn read_signal(&mut self, thread: ThreadId, slot: usize) {
        let is_news = |it: &&Clock| !self.scope(thread).clock.covers_all(it);
        let Some(news) = self.signals.get(&slot).filter(is_news) else {
            return;
        };
        let scopes = &mut self.threads[thread.index()].all;
        let call = scopes.iter().rposition(|it| it.purpose != Purpose::Same);
        let call = call.expect("a thread is a scope");
        let last = scopes.len() - 1;
        scopes[last].clock.join(news);
        if scopes[call].purpose == Purpose::Passes && scopes[call].strand == scopes[call - 1].strand
        {
            self.strand += 1;
            (scopes[call..].iter_mut()).for_each(|it| it.strand = self.strand);
            scopes[last].clock.tick(self.strand);
        }
    }
}

impl Activation {
    pub fn get(self, vm: &Vm, register: Reg) -> Value {
        vm.thread.registers[self.base + usize::from(register)]
    }

    pub fn describe(self, vm: &Vm) -> String {
        let method = vm.linked.method_at(self.pc);
        method.map_or_else(String::new, |it| describe(vm.program, it))
    }

    pub fn receiver(self, vm: &Vm) -> Option<Ref> {
        let method = vm.linked.method_at(self.pc)?;
        (self.get(vm, 0).as_object()).filter(|_| !method.flags.is_static())
    }
}

/// Whether a pool or a timer runs its tasks one after the other.
fn is_serial(vm: &Vm, pool: Ref) -> bool {
    let limit = match vm.is_a(pool, "java/util/concurrent/ScheduledThreadPoolExecutor") {
        true => "corePoolSize",
        false => "maximumPoolSize",
    };
    vm.field(pool, limit).map_or(true, |it| it.bits <= 1)
}

impl Vm<'_> {
    fn role_at(&mut self, pc: usize) -> Option<Role> {
        let (program, method) = (self.program, self.linked.method_at(pc)?);
        let known = self.threads.roles.entry(method.id);
        Some(*known.or_insert_with(|| Role::of(program, method)))
    }
}
