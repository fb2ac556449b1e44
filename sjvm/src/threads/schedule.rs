//! Whose turn it is. Each world has one fixed way to choose.

use smallvec::SmallVec;

use super::Several;
use crate::machine::thread::{HOST, State, Thread, ThreadId, Wait};
use crate::{Reason, Run, Vm};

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
        let Some(several) = &mut self.threads.several else {
            return Ok(false);
        };
        let schedule = &mut several.schedule;
        schedule.turn += 1;
        let is_ready = self.thread.state == State::Ready;
        let is_asked = schedule.is_open || schedule.turn >= LONGEST_TURN;
        if is_ready && (!is_asked || self.unstable.open.is_some()) {
            return Ok(false);
        }
        // Rust's own stack can hold the waiting natives of one thread only.
        let (running, hosts) = (self.thread.id, waiting_hosts(&self.thread));
        if is_ready && hosts > usize::from(running == ThreadId::MAIN) {
            return Ok(false);
        } else if hosts > 0 && running != ThreadId::MAIN {
            return Err(Reason::Threads.stop("a wait beneath a native method"));
        }
        if !self.with_several(Self::choose_thread) {
            let others = self.threads.several.iter().flat_map(|it| &it.all);
            let is_timed = others
                .chain([&self.thread])
                .any(|it| it.deadline().is_some());
            self.return_to_thread(ThreadId::MAIN);
            return Err(self.endless_wait(is_timed));
        }
        Ok(self.thread.id != running)
    }

    /// Returns whether any thread can go on.
    fn choose_thread(&mut self, several: &mut Several) -> bool {
        let is_running = |it: &Thread| it.id == self.thread.id;
        let all = (several.all.iter()).map(|it| if is_running(it) { &self.thread } else { it });
        let can_go_on = |it: &&Thread| match it.state {
            State::Waiting(Wait::Monitor(lock), _) => self.monitors.is_free(lock),
            state => state == State::Ready,
        };
        let ready: Ids = all.clone().filter(can_go_on).map(|it| it.id).collect();
        let deadlines = all.clone().filter_map(|it| Some((it.deadline()?, it.id)));
        let due = deadlines.min().filter(|it| self.threads.time.is_near(it.0));
        let is_idle = |it: &&Thread| it.state == State::Waiting(Wait::Others, None);
        let idle = all.clone().find(is_idle).map(|it| it.id);
        let chosen = several.schedule.choose(self, &ready, due.map(|it| it.1));
        let Some(chosen) = chosen.or(idle) else {
            return false;
        };
        let schedule = &mut several.schedule;
        schedule.choices += u64::from(ready.len() + usize::from(due.is_some()) > 1);
        schedule.is_open = false;
        if chosen != self.thread.id || schedule.turn >= LONGEST_TURN {
            schedule.turn = 0;
        }
        if let Some((deadline, _)) = due.filter(|it| it.1 == chosen) {
            self.threads.time.advance_to(deadline);
        }
        if chosen != self.thread.id {
            self.switch_to(several, chosen);
        }
        self.thread.state = State::Ready;
        true
    }

    /// Another thread may go on here.
    pub(crate) fn offer_turn(&mut self) {
        if let Some(several) = &mut self.threads.several {
            several.schedule.offer();
        }
    }

    pub(crate) fn end_turn(&mut self) {
        self.with_several(|_, several| several.schedule.end_turn());
    }
}

/// How many calls of a thread were made by Rust code that waits on Rust's stack.
fn waiting_hosts(thread: &Thread) -> usize {
    let hosts = thread.pcs().filter(|&pc| pc <= HOST + 1).count();
    hosts.saturating_sub(1 + thread.continuations.len())
}
