//! Makes calls on several threads, at the same time or in one order.

use program::MethodId;
use smallvec::SmallVec;

use super::events::{Access, Place, Touch};
use crate::machine::native::Reply;
use crate::machine::thread::{State, Thread, ThreadId, Wait};
use crate::{Ref, Run, Stop, Value, Vm};

const LOCKS: &str = "java/util/concurrent/locks/";

#[derive(Clone)]
pub struct Invocation {
    pub method: MethodId,
    pub arguments: SmallVec<[Value; 4]>,
}

/// A call begins only once the one before it is over, or has to wait.
#[derive(Clone, Debug)]
pub struct Order {
    /// The lane of each call.
    pub lanes: Vec<usize>,
    /// Whether it does not wait for a time-out of the one before.
    pub is_impatient: bool,
}

#[derive(Clone, Debug)]
pub enum CallEnd {
    NotBegun,
    /// With its method and those that it has called, from the innermost on.
    Stuck(Obstacle, Vec<(MethodId, u32)>),
    Returned(Value),
    /// The same for where it was thrown, as far as that is known.
    Threw(Ref, Vec<(MethodId, u32)>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// With the lane that holds it, if that is known.
    Lock(Option<usize>),
    /// With the semaphore or the like that it is parked at.
    Signal(Option<Ref>),
    Loop,
}

#[derive(Clone, Debug)]
pub struct Called {
    pub end: CallEnd,
    /// Its contract lets it see other calls half done.
    pub is_weak: bool,
    /// It is stuck in a wait whose time-out is far off.
    pub has_deadline: bool,
}

#[derive(Default)]
pub struct Ends {
    /// By lane.
    pub calls: Vec<Vec<Called>>,
    /// In an order, a call got through although an earlier one had to wait.
    pub has_overlap: bool,
    pub has_timed_out: bool,
    /// Time has passed and the clock was read, so the outcome rests on how fast the threads were.
    pub is_timed: bool,
    /// A thread has ended with a lock.
    pub keeps_lock: bool,
    /// A branch of the program rested on a random number.
    pub is_random: bool,
    /// The thread of the first lane. The others follow it.
    pub first_thread: usize,
}

#[derive(Default)]
pub struct Together {
    lanes: Vec<Lane>,
    /// With the calls that have not begun.
    order: Option<Order>,
    /// The lane whose call the next one of the order waits for.
    leader: Option<usize>,
    /// In an order, the thread that is in a call and has not had to wait. No other lane goes on meanwhile.
    holder: Option<ThreadId>,
    was_overtaken: bool,
    has_overlap: bool,
    pub has_timed_out: bool,
}

struct Lane {
    thread: ThreadId,
    calls: Vec<Invocation>,
    begun: usize,
    ended: Vec<Called>,
}

impl Together {
    pub fn is_under_way(&self) -> bool {
        self.lanes.iter().any(|it| it.ended.len() < it.calls.len())
    }

    pub fn is_impatient(&self) -> bool {
        self.order.as_ref().is_some_and(|it| it.is_impatient)
    }

    /// Whether a thread has to let another finish its call first.
    pub fn holds_back(&self, thread: ThreadId) -> bool {
        self.holder.is_some_and(|it| it != thread) && self.begun_by(thread).is_some()
    }

    /// Returns whether the thread of the next event becomes the holder.
    pub fn admit(&mut self, thread: ThreadId) -> bool {
        let is_next =
            self.order.is_some() && self.holder.is_none() && self.begun_by(thread).is_some();
        self.holder = self.holder.or(is_next.then_some(thread));
        is_next
    }

    /// Returns whether a thread that has stopped was the holder.
    pub fn dismiss(&mut self, thread: ThreadId) -> bool {
        self.holder.take_if(|it| *it == thread).is_some()
    }

    /// How many calls a thread has begun, if it is that of a lane.
    pub fn begun_by(&self, thread: ThreadId) -> Option<usize> {
        Some(self.lanes.iter().find(|it| it.thread == thread)?.begun)
    }
}

impl Vm<'_> {
    /// Gives each lane a thread, and waits until no thread can go on. The machine must be interleaving.
    pub fn run_together(&mut self, lanes: &[Vec<Invocation>], order: Option<&Order>) -> Run<Ends> {
        let first_thread = self.threads.all.len().max(1);
        let lane = |(at, calls): (usize, &Vec<Invocation>)| Lane {
            thread: ThreadId((first_thread + at) as u32),
            calls: calls.clone(),
            begun: 0,
            ended: Vec::new(),
        };
        self.threads.interleaving.together = Together {
            lanes: lanes.iter().enumerate().map(lane).collect(),
            order: order.cloned(),
            ..Together::default()
        };
        for lane in 0..lanes.len() {
            let object = self.caller_thread(lane)?;
            self.spawn(
                object,
                Box::new(move |vm: &mut Vm, _| vm.begin_call_of(lane)),
            )?;
            if order.is_some() {
                self.threads.all[first_thread + lane].state = State::Waiting(Wait::Turn, None);
            }
        }
        self.open_next_turn();
        self.let_others_run()?;
        let together = std::mem::take(&mut self.threads.interleaving.together);
        let accesses = &self.threads.interleaving.events.accesses;
        let uses_clock = |touch| {
            accesses.contains(&Access {
                place: Place::Clock,
                touch,
            })
        };
        let ends = Ends {
            is_timed: uses_clock(Touch::Read)
                && (together.has_timed_out || uses_clock(Touch::Write)),
            calls: (together.lanes.iter())
                .map(|it| self.ends_of(it, &together.lanes))
                .collect(),
            has_overlap: together.has_overlap,
            keeps_lock: together
                .lanes
                .iter()
                .any(|it| self.monitors.held_by(it.thread).next().is_some()),
            has_timed_out: together.has_timed_out,
            is_random: self.threads.interleaving.has_drawn && self.threads.interleaving.has_guessed,
            first_thread,
        };
        self.go_on_alone();
        Ok(ends)
    }

    fn begin_call_of(&mut self, lane: usize) -> Run<Reply> {
        let it = &mut self.threads.interleaving;
        let actor = &mut it.actors[self.thread.id.index()];
        actor.is_weak = false;
        actor.loops.forget();

        let own = &mut it.together.lanes[lane];
        let Invocation { method, arguments } = own.calls[own.begun].clone();
        own.begun += 1;

        self.events.throw_site = None;
        self.invoke_then(method, &arguments, move |vm, result| {
            vm.end_call_of(lane, result)
        })
    }

    fn end_call_of(&mut self, lane: usize, result: Run<Value>) -> Run<Reply> {
        let it = &mut self.threads.interleaving;
        let actor = &mut it.actors[self.thread.id.index()];
        let end = match result {
            Ok(value) => CallEnd::Returned(value),
            Err(Stop::Throw(exception)) => {
                CallEnd::Threw(exception, std::mem::take(&mut actor.thrown_at.1))
            }
            Err(stop) => return Err(stop),
        };
        let (together, is_weak) = (
            &mut it.together,
            actor.is_weak || it.events.ends_in_failed_attempt(),
        );
        together.lanes[lane].ended.push(Called {
            end,
            is_weak,
            has_deadline: false,
        });
        together.has_overlap |= together.was_overtaken;
        let is_last = together.lanes[lane].ended.len() == together.lanes[lane].calls.len();
        if is_last {
            self.thread.state = State::Ended;
        } else if together.order.is_some() {
            self.thread.state = State::Waiting(Wait::Turn, None);
            (self.thread).go_on_with(Box::new(move |vm: &mut Vm, _| vm.begin_call_of(lane)));
        } else {
            return self.begin_call_of(lane);
        }
        // The next call of this very lane is a turn of its own.
        if together.dismiss(self.thread.id) {
            self.touch(Place::Order, Touch::Release);
        }
        if self.threads.interleaving.together.leader == Some(lane) {
            self.open_next_turn();
        }
        Ok(Reply::Later)
    }

    /// Returns whether any call of the order could begin.
    fn open_next_turn(&mut self) -> bool {
        let Together {
            lanes,
            order,
            leader,
            ..
        } = &mut self.threads.interleaving.together;
        let Some(Order { lanes: order, .. }) = order else {
            return false;
        };
        let next = order
            .iter()
            .position(|&it| lanes[it].begun == lanes[it].ended.len());
        *leader = next.map(|at| order.remove(at));
        let thread = leader.map(|it| lanes[it].thread);
        thread
            .inspect(|&it| self.thread_mut(it).state = State::Ready)
            .is_some()
    }

    /// No thread can go on. Returns whether the next call of an order begins, although one waits.
    pub(super) fn overtake(&mut self) -> bool {
        let begins = self.open_next_turn();
        self.threads.interleaving.together.was_overtaken |= begins;
        begins
    }

    fn ends_of(&self, lane: &Lane, all: &[Lane]) -> Vec<Called> {
        let mut ends = lane.ended.iter().cloned();
        let end_of = |call: usize| {
            let thread = &self.threads.all[lane.thread.index()];
            let end = match call < lane.begun {
                true => self.stuck(thread, all),
                false => CallEnd::NotBegun,
            };
            Called {
                end,
                is_weak: false,
                has_deadline: call < lane.begun && thread.deadline().is_some(),
            }
        };
        (0..lane.calls.len())
            .map(|it| ends.next().unwrap_or_else(|| end_of(it)))
            .collect()
    }

    fn stuck(&self, thread: &Thread, all: &[Lane]) -> CallEnd {
        let blocker = thread
            .object
            .and_then(|it| self.field(it, "parkBlocker").ok()?.as_object());
        let is_lock = |it: &Ref| {
            let name = &self.class_of(*it).name;
            name.starts_with(LOCKS) && !name.ends_with("ConditionObject")
        };
        let held = |lock| {
            let owner = self.monitors.owner(lock);
            Obstacle::Lock(all.iter().position(|it| Some(it.thread) == owner))
        };
        let obstacle = match (thread.state, blocker.filter(is_lock)) {
            (State::Waiting(Wait::Monitor(lock), _), _) => held(lock),
            (State::Waiting(Wait::Permit, _), Some(lock)) => held(self.lock_of(lock)),
            (State::Waiting(Wait::Change, _), _) => Obstacle::Loop,
            (State::Waiting(Wait::Permit, _), _) => Obstacle::Signal(blocker),
            _ => Obstacle::Signal(None),
        };
        CallEnd::Stuck(obstacle, self.frames_of(thread))
    }
}
