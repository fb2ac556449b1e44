//! A run of several threads as a list of events, and the choices that repeat it.

use std::ops::Range;

use crate::machine::thread::{Lock, ThreadId};

/// What two threads can both get at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    Slot(u32),
    Lock(Lock),
    /// The threads that wait for a notification of a monitor.
    Waiters(Lock),
    /// Whether a thread has started, has its permit, or has been woken.
    Thread(ThreadId),
    /// The count of threads, which gives each its id.
    Starts,
    Clock,
    /// In a sequential order, the lock that each call holds until it is over or has to wait.
    Order,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Touch {
    Read,
    Write,
    Acquire,
    Release,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Access {
    pub place: Place,
    pub touch: Touch,
}

/// A set of threads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ThreadSet(u64);

/// What one thread does between two points at which another may go on: one access to what is
/// shared, with the work around it that no other thread can see.
#[derive(Clone, Debug)]
pub struct Event {
    pub thread: ThreadId,
    /// Those that could have gone on in its place, and itself.
    pub ready: ThreadSet,
    /// It came only because no thread could go on, as a time-out does.
    pub follows_all: bool,
    /// It begins a call such as `tryLock`, which gives up where another would wait.
    pub is_attempt: bool,
    /// Names the instruction of its first access. It is the same in every run.
    pub site: u64,
    pub(super) accesses: Range<usize>,
}

#[derive(Default)]
pub struct Events {
    pub all: Vec<Event>,
    pub(super) accesses: Vec<Access>,
    /// The path was ended, since all that could follow has run in another schedule.
    pub is_redundant: bool,
}

/// A thread whose next event has been tried first in another schedule, with that event's accesses.
/// It need not go on until something conflicts with those.
#[derive(Clone, Debug)]
pub struct Sleeper(pub ThreadId, pub Vec<Access>);

/// After its choices, a thread runs until it has to wait, and then the oldest does.
#[derive(Clone, Debug, Default)]
pub struct Schedule {
    /// The thread of each event.
    pub choices: Vec<ThreadId>,
    /// As they are before the last choice.
    pub sleepers: Vec<Sleeper>,
}

impl Access {
    pub fn changes(self) -> bool {
        self.touch != Touch::Read
    }

    pub fn conflicts_with(self, other: Self) -> bool {
        self.place == other.place && (self.changes() || other.changes())
    }
}

impl ThreadSet {
    pub const CAPACITY: usize = u64::BITS as usize;

    pub fn insert(&mut self, thread: ThreadId) {
        self.0 |= 1 << thread.0;
    }

    pub fn contains(self, thread: ThreadId) -> bool {
        self.0 >> thread.0 & 1 == 1
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// By rising id.
    pub fn iter(self) -> impl Iterator<Item = ThreadId> {
        let ids = (0..u64::BITS - self.0.leading_zeros()).map(ThreadId);
        ids.filter(move |&it| self.contains(it))
    }
}

impl FromIterator<ThreadId> for ThreadSet {
    fn from_iter<I: IntoIterator<Item = ThreadId>>(threads: I) -> Self {
        let mut set = Self::default();
        threads.into_iter().for_each(|it| set.insert(it));
        set
    }
}

impl Events {
    pub fn accesses(&self, event: usize) -> &[Access] {
        &self.accesses[self.all[event].accesses.clone()]
    }

    /// Giving up because another thread is at work is what such a call is for.
    pub(super) fn ends_in_failed_attempt(&self) -> bool {
        let changes_nothing = |it: &Event| {
            self.accesses[it.accesses.start..]
                .iter()
                .all(|it| !it.changes())
        };
        (self.all.last()).is_some_and(|it| it.is_attempt && changes_nothing(it))
    }
}

impl Sleeper {
    pub fn is_woken_by(&self, thread: ThreadId, accesses: &[Access]) -> bool {
        let conflicts = |own: &Access| accesses.iter().any(|it| it.conflicts_with(*own));
        thread == self.0 || self.1.iter().any(conflicts)
    }
}
