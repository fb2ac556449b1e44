//! Reads ops in order. Each step gives the position of the op that it took, or `None` if that is
//! not the one expected.

use smallvec::SmallVec;

use crate::bytecode::opcode::*;
use crate::bytecode::{Bytecode, Op};

#[derive(Clone)]
pub struct Scan<'a> {
    ops: &'a [Op],
    /// The next op.
    pub at: usize,
    /// The slot that each role has been seen in.
    slots: SmallVec<[(Role, u16); 4]>,
}

/// Names a local variable within an idiom.
pub type Role = (&'static str, usize);

impl<'a> Scan<'a> {
    pub fn new(code: &'a Bytecode, at: usize) -> Self {
        Self {
            ops: &code.ops,
            at,
            slots: SmallVec::new(),
        }
    }

    /// Goes on elsewhere, with the same variables.
    pub fn moved_to(&self, at: usize) -> Self {
        Self { at, ..self.clone() }
    }

    /// Takes all of a part, or nothing.
    pub fn optional<T>(&mut self, part: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = self.clone();
        let found = part(&mut ahead)?;
        *self = ahead;
        Some(found)
    }

    pub fn take(&mut self, is_expected: impl FnOnce(&Op) -> bool) -> Option<usize> {
        self.ops.get(self.at).filter(|&it| is_expected(it))?;
        self.at += 1;
        Some(self.at - 1)
    }

    pub fn op(&mut self, code: u8) -> Option<usize> {
        self.take(|it| it.code == code)
    }

    pub fn ops(&mut self, codes: &[u8]) -> Option<usize> {
        codes.iter().try_fold(self.at, |_, &code| self.op(code))
    }

    /// Gives the target instead.
    pub fn jump(&mut self, code: u8) -> Option<usize> {
        let at = self.op(code)?;
        self.ops[at].targets.first().copied()
    }

    pub fn variable(&mut self, code: u8, role: &'static str) -> Option<usize> {
        self.numbered(code, (role, 0))
    }

    pub fn numbered(&mut self, code: u8, role: Role) -> Option<usize> {
        let known = self.slots.iter().find(|it| it.0 == role).map(|it| it.1);
        let at = self.take(|it| it.code == code && known.is_none_or(|slot| slot == it.slot))?;
        if known.is_none() {
            self.slots.push((role, self.ops[at].slot));
        }
        Some(at)
    }

    pub fn this(&mut self) -> Option<usize> {
        self.take(|it| it.code == ALOAD && it.slot == 0)
    }

    pub fn call(&mut self, class: &str, name: &str) -> Option<usize> {
        self.take(|it| it.is_call() && it.class == class && it.name == name)
    }

    pub fn of_class(&mut self, code: u8, class: &str) -> Option<usize> {
        self.take(|it| it.code == code && it.class == class)
    }

    /// `throw new Class(arguments)`.
    pub fn throw_new(
        &mut self,
        class: &str,
        arguments: impl FnOnce(&mut Self) -> Option<usize>,
    ) -> Option<usize> {
        self.of_class(NEW, class)?;
        self.op(DUP)?;
        arguments(self)?;
        self.call(class, "<init>")?;
        self.op(ATHROW)
    }

    pub fn text(&mut self, start: &str) -> Option<usize> {
        self.take(|it| it.code == LDC && it.name.starts_with(start))
    }
}
