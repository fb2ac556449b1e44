//! A thread: its stack, and all else that running it on from any instruction needs.

use program::{ClassId, Kind, Reg};
use smallvec::SmallVec;

use super::native::Continuation;
use crate::{Ref, Value};

/// The registers of all frames together.
pub const REGISTERS: usize = 1 << 16;
/// A frame sees as many registers as a `Reg` can name, so that no access needs a bounds check.
pub const WINDOW: usize = 1 << Reg::BITS;
/// The `pc` of Rust code that calls Java.
pub const HOST: usize = 0;

/// Threads are numbered in the order in which they start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ThreadId(pub u32);

impl ThreadId {
    pub const MAIN: Self = Self(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    Ready,
    /// With the time at which it gives up.
    Waiting(Wait, Option<u64>),
    Ended,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wait {
    Monitor(Lock),
    Notification(Lock),
    Permit,
    Time,
    /// Until no other thread can go on.
    Others,
    /// It goes round in a loop, until another thread writes to something that the loop reads.
    Change,
    /// Until the calls before its next one are over.
    Turn,
}

/// Virtual time, in nanoseconds. Only waits advance it.
#[derive(Clone, Copy, Default)]
pub struct Time {
    pub now: u64,
    pub test_began: u64,
}

/// The threads at a choice point, where the running one is between calls.
#[derive(Clone, Copy)]
pub struct ThreadsMark {
    /// How many copies of all threads are kept. The last is this point's, if it had several.
    pub trail: usize,
    pub are_several: bool,
    pub time: Time,
    pub object: Option<Ref>,
    pub has_permit: bool,
}

/// A caller that waits for its callee.
#[derive(Clone, Copy)]
pub struct Frame {
    pub pc: u32,
    pub base: u32,
    pub dst: Reg,
}

/// Where a method is that runs or waits for its callee.
#[derive(Clone, Copy)]
pub struct Activation {
    /// How many frames wait beneath it.
    pub depth: usize,
    pub pc: usize,
    pub base: usize,
}

/// What has a monitor. A class stands for its `Class` object, which need not exist yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lock {
    Object(Ref),
    Class(ClassId),
}

#[derive(Clone)]
pub struct Thread {
    pub id: ThreadId,
    pub state: State,
    /// The running native has begun to wait, and has given up a monitor that it had entered so often.
    pub resumes: Option<u64>,
    /// Its next `park` returns at once.
    pub has_permit: bool,
    /// An interrupt has ended its wait.
    pub is_cut_short: bool,
    /// Of the threads that wait for a notification, the one with the lowest has waited longest.
    pub place_in_line: u32,
    /// Its own count of draws, while another runs in a given schedule.
    pub draws: u64,
    /// Its `java.lang.Thread`, once Java code has asked for it.
    pub object: Option<Ref>,
    pub registers: Vec<Value>,
    pub frames: Vec<Frame>,
    pub pc: usize,
    /// The first register of the running method.
    pub base: usize,
    /// What each synchronized method has locked.
    pub locks: ByFrame<Lock>,
    /// What is left to do of each native that has ended in a call.
    pub continuations: ByFrame<Continuation>,
    /// For probes: by register, the instruction that last wrote it.
    pub writers: Vec<Option<u32>>,
    /// For probes: by depth of the stack and by track, the route so far.
    pub routes: Vec<[Option<u32>; 2]>,
}

/// What only a few frames have, by their depth. It is kept apart so that a call stays cheap.
#[derive(Clone)]
pub struct ByFrame<T>(Vec<(usize, T)>);

impl<T> ByFrame<T> {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn push(&mut self, depth: usize, item: T) {
        self.0.push((depth, item));
    }

    /// Takes the innermost item, if it belongs to the frame at `depth` or to one that it called.
    pub fn pop(&mut self, depth: usize) -> Option<T> {
        self.0.pop_if(|it| it.0 >= depth).map(|it| it.1)
    }
}

impl Thread {
    /// The test's own, with the registers that all threads take turns in.
    pub fn main() -> Self {
        Self {
            registers: vec![Value::NULL; REGISTERS + WINDOW],
            ..Self::new(ThreadId::MAIN)
        }
    }

    pub fn new(id: ThreadId) -> Self {
        Self {
            id,
            state: State::Ready,
            resumes: None,
            has_permit: false,
            is_cut_short: false,
            place_in_line: 0,
            draws: u64::from(id.0) << 24,
            object: None,
            registers: Vec::new(),
            frames: Vec::new(),
            pc: HOST,
            base: 0,
            locks: ByFrame(Vec::new()),
            continuations: ByFrame(Vec::new()),
            writers: Vec::new(),
            routes: Vec::new(),
        }
    }

    pub fn deadline(&self) -> Option<u64> {
        match self.state {
            State::Waiting(_, deadline) => deadline,
            State::Ready | State::Ended => None,
        }
    }

    /// How many frames wait.
    pub fn depth(&self) -> usize {
        self.frames.len()
    }

    /// Has the running frame wait for one whose registers start at its register `first`.
    pub fn enter(&mut self, pc: usize, dst: Reg, first: usize) {
        self.frames.push(Frame {
            pc: self.pc as u32,
            base: self.base as u32,
            dst,
        });
        (self.pc, self.base) = (pc, self.base + first);
    }

    /// Has a thread that is in no call go on with Rust code.
    pub fn go_on_with(&mut self, body: Continuation) {
        self.enter(HOST + 1, 0, 0);
        self.continuations.push(self.depth(), body);
    }

    pub fn return_to_caller(&mut self) -> Frame {
        let frame = self.frames.pop().expect("every method has a caller");
        (self.pc, self.base) = (frame.pc as usize, frame.base as usize);
        frame
    }

    /// Drops the frames beyond `depth`, which a path that has ended never returns to.
    pub fn abandon(&mut self, depth: usize) {
        self.frames.truncate(depth);
        while self.locks.pop(depth).is_some() || self.continuations.pop(depth).is_some() {}
    }

    /// The running op, and those that wait, from the innermost on.
    pub fn pcs(&self) -> impl Iterator<Item = usize> {
        std::iter::once(self.pc).chain(self.frames.iter().rev().map(|frame| frame.pc as usize))
    }

    pub fn running(&self) -> Activation {
        Activation {
            depth: self.depth(),
            pc: self.pc,
            base: self.base,
        }
    }

    /// From the outermost to the running one.
    pub fn activations(&self) -> impl DoubleEndedIterator<Item = Activation> {
        let waiting = self
            .frames
            .iter()
            .enumerate()
            .map(|(depth, frame)| Activation {
                depth,
                pc: frame.pc as usize,
                base: frame.base as usize,
            });
        waiting.chain([self.running()])
    }

    /// One value for each kind, from the registers at `first`.
    pub fn arguments(&self, first: usize, kinds: &[Kind]) -> SmallVec<[Value; 8]> {
        let values = Kind::registers(kinds).map(|(at, _)| self.registers[first + usize::from(at)]);
        values.collect()
    }
}
