//! Whose turn it is. Each world has one fixed way to choose.

use smallvec::SmallVec;

use super::Watch;
use crate::machine::thread::{HOST, State, Thread, ThreadId, Wait};
use crate::{Reason, Run, Stop, Vm};

/// After this many ops a thread has to give way, since it may be spinning.
const LONGEST_TURN: u32 = 4000;

#[derive(Clone, Default)]
pub struct Schedule {
    /// At how many points more than one thread could go on.
    choices: u64,
    /// The running thread has done something after which the order may matter.
    is_open: bool,
    turn: u32,
}

/// How a world chooses.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Policy {
    /// A thread runs until it has to wait, and then the oldest does.
    Lazy,
    /// The youngest runs as soon as it can, and its short sleeps take no time.
    Eager,
    /// The test runs whenever it can, through its sleeps and from call to call. Else the youngest does.
    Procrastinating,
    Random,
}

fn policy(world: u32) -> Policy {
    use Policy::{Eager, Lazy, Procrastinating, Random};
    [Lazy, Eager, Procrastinating, Random][world as usize % 4]
}

pub fn is_procrastinating(world: u32) -> bool {
    policy(world) == Policy::Procrastinating
}

type Ids = SmallVec<[ThreadId; 8]>;

impl Schedule {
    pub fn offer(&mut self) {
        self.is_open = true;
    }

    pub fn end_turn(&mut self) {
        self.turn = LONGEST_TURN;
    }

    /// Picks among the threads that are `ready`, by rising id, and the one whose time is `due` next.
    fn choose(&self, vm: &Vm, ready: &[ThreadId], due: Option<ThreadId>) -> Option<ThreadId> {
        let options: Ids = ready.iter().copied().chain(due).collect();
        let if_ready = |id| ready.contains(&id).then_some(id);
        let running = vm.thread.id;
        let chosen = match policy(vm.settings.world) {
            _ if self.turn >= LONGEST_TURN => {
                let later = options.iter().filter(|&&it| it > running).min();
                later.or(options.iter().min()).copied()
            }
            Policy::Lazy => if_ready(running).or(ready.first().copied()),
            Policy::Eager => options.iter().max().copied(),
            Policy::Procrastinating if options.contains(&ThreadId::MAIN) => Some(ThreadId::MAIN),
            Policy::Procrastinating => if_ready(running).or(ready.last().copied()),
            Policy::Random => {
                let seed = u64::from(vm.settings.world) << 32 | self.choices;
                fastrand::Rng::with_seed(seed).choice(options)
            }
        };
        chosen.or(due)
    }
}

impl Vm<'_> {
    /// Lets another thread go on if this one cannot, or if the schedule says so. Returns whether
    /// one does.
    pub(super) fn take_turns(&mut self) -> Run<bool> {
        let Some(watch) = self.threads.watch_mut() else {
            return Ok(false);
        };
        let schedule = &mut watch.schedule;
        schedule.turn += 1;
        let is_ready = self.thread.state == State::Ready;
        let is_asked = schedule.is_open || schedule.turn >= LONGEST_TURN;
        if is_ready && (!is_asked || self.unstable.open.is_some()) {
            return Ok(false);
        }
        let running = self.thread.id;
        if !self.can_give_way()? {
            return Ok(false);
        }
        if !self.with_watch(Self::choose_thread) {
            return Err(self.standstill());
        }
        Ok(self.thread.id != running)
    }

    /// Rust's own stack can hold the waiting natives of one thread only. Fails if the running thread
    /// has to give way, and cannot.
    pub(super) fn can_give_way(&self) -> Run<bool> {
        let (is_main, hosts) = (
            self.thread.id == ThreadId::MAIN,
            waiting_hosts(&self.thread),
        );
        match self.thread.state {
            State::Ready => Ok(hosts <= usize::from(is_main)),
            _ if hosts > 0 && !is_main => {
                Err(Reason::Threads.stop("a wait beneath a native method"))
            }
            _ => Ok(true),
        }
    }

    /// No thread can go on.
    pub(super) fn standstill(&mut self) -> Stop {
        let is_timed = self.all_threads().any(|it| it.deadline().is_some());
        self.return_to_thread(ThreadId::MAIN);
        self.endless_wait(is_timed)
    }

    /// Returns whether any thread can go on.
    fn choose_thread(&mut self, watch: &mut Watch) -> bool {
        let all = self.all_threads();
        let can_go_on = |it: &&Thread| match it.state {
            State::Waiting(Wait::Monitor(lock), _) => self.monitors.is_free(lock),
            state => state == State::Ready,
        };
        let ready: Ids = all.clone().filter(can_go_on).map(|it| it.id).collect();
        let deadlines = all.clone().filter_map(|it| Some((it.deadline()?, it.id)));
        let due = deadlines.min().filter(|it| self.threads.is_near(it.0));
        let is_idle = |it: &&Thread| it.state == State::Waiting(Wait::Others, None);
        let idle = { all }.find(is_idle).map(|it| it.id);
        let chosen = watch.schedule.choose(self, &ready, due.map(|it| it.1));
        let Some(chosen) = chosen.or(idle) else {
            return false;
        };
        let schedule = &mut watch.schedule;
        schedule.choices += u64::from(ready.len() + usize::from(due.is_some()) > 1);
        schedule.is_open = false;
        if chosen != self.thread.id || schedule.turn >= LONGEST_TURN {
            schedule.turn = 0;
        }
        if let Some((deadline, _)) = due.filter(|it| it.1 == chosen) {
            self.threads.time.advance_to(deadline);
        }
        if chosen != self.thread.id {
            self.switch_to(chosen);
        }
        self.thread.state = State::Ready;
        true
    }

    /// Another thread may go on here.
    pub(crate) fn offer_turn(&mut self) {
        if let Some(watch) = self.threads.watch_mut() {
            watch.schedule.offer();
        }
    }

    pub(crate) fn end_turn(&mut self) {
        self.with_watch(|_, watch| watch.schedule.end_turn());
    }
}

/// How many calls of a thread were made by Rust code that waits on Rust's stack.
fn waiting_hosts(thread: &Thread) -> usize {
    let hosts = thread.pcs().filter(|&pc| pc <= HOST + 1).count();
    hosts.saturating_sub(1 + thread.continuations.len())
}
