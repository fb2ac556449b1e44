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

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ThreadId(u32);

impl ThreadId {
    pub const MAIN: Self = Self(0);
}

/// A caller that waits for its callee.
#[derive(Clone, Copy)]
pub struct Frame {
    pub pc: u32,
    pub base: u32,
    pub dst: Reg,
}

/// What has a monitor. A class stands for its `Class` object, which need not exist yet.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Lock {
    Object(Ref),
    Class(ClassId),
}

pub struct Thread {
    pub id: ThreadId,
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
}

/// What only a few frames have, by their depth. It is kept apart so that a call stays cheap.
pub struct ByFrame<T>(Vec<(usize, T)>);

impl<T> ByFrame<T> {
    pub fn push(&mut self, depth: usize, item: T) {
        self.0.push((depth, item));
    }

    /// Takes the innermost item, if it belongs to the frame at `depth` or to one that it called.
    pub fn pop(&mut self, depth: usize) -> Option<T> {
        self.0.pop_if(|it| it.0 >= depth).map(|it| it.1)
    }
}

impl Thread {
    pub fn new(id: ThreadId) -> Self {
        Self {
            id,
            object: None,
            registers: vec![Value::NULL; REGISTERS + WINDOW],
            frames: Vec::new(),
            pc: HOST,
            base: 0,
            locks: ByFrame(Vec::new()),
            continuations: ByFrame(Vec::new()),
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

    /// One value for each kind, from the registers at `first`.
    pub fn arguments(&self, first: usize, kinds: &[Kind]) -> SmallVec<[Value; 8]> {
        let values = Kind::registers(kinds).map(|(at, _)| self.registers[first + usize::from(at)]);
        values.collect()
    }
}
