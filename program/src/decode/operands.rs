//! The operand stack of a block that is being turned into register code.
//!
//! Loads and constants emit nothing: an entry remembers where its value already is, and is moved
//! into its own register only when that place may change or the block ends.

use crate::pool::Parsed;
use crate::{Insn, Kind, Operand, Reg};

#[derive(Clone, Copy)]
struct Entry {
    kind: Kind,
    /// The entry's own register.
    home: Reg,
    value: Operand,
}

pub struct Operands {
    stack: Vec<Entry>,
    /// The first register of the stack, and the first beyond it.
    bounds: std::ops::Range<Reg>,
    pub line: u16,
    pub emitted: Vec<(Insn, u16)>,
    /// Whether the last instruction wrote the top entry, and nothing has read it since.
    top_is_fresh: bool,
}

impl Operands {
    pub fn new(bounds: std::ops::Range<Reg>, kinds: &[Kind]) -> Parsed<Self> {
        let mut operands = Self {
            stack: Vec::new(),
            bounds,
            line: 0,
            emitted: Vec::new(),
            top_is_fresh: false,
        };
        for &kind in kinds {
            operands.push(kind, Operand::Reg(operands.top()))?;
        }
        Ok(operands)
    }

    pub fn kinds(&self) -> Vec<Kind> {
        self.stack.iter().map(|entry| entry.kind).collect()
    }

    /// The first free register.
    pub fn top(&self) -> Reg {
        self.stack
            .last()
            .map_or(self.bounds.start, |entry| entry.home + entry.kind.width())
    }

    pub fn emit(&mut self, insn: Insn) {
        self.emitted.push((insn, self.line));
        self.top_is_fresh = false;
    }

    pub fn push(&mut self, kind: Kind, value: Operand) -> Parsed<()> {
        let home = self.top();
        if self.bounds.end - home < kind.width() {
            return Err("its operand stack overflows".into());
        }
        self.stack.push(Entry { kind, home, value });
        self.top_is_fresh = false;
        Ok(())
    }

    /// Emits an instruction whose result goes on the stack.
    pub fn produce(&mut self, kind: Kind, insn: impl FnOnce(Reg) -> Insn) -> Parsed<()> {
        let dst = self.top();
        self.push(kind, Operand::Reg(dst))?;
        self.emit(insn(dst));
        self.top_is_fresh = true;
        Ok(())
    }

    pub fn pop(&mut self, kind: Kind) -> Parsed<Operand> {
        self.top_is_fresh = false;
        match self.stack.pop() {
            Some(entry) if entry.kind == kind => Ok(entry.value),
            Some(_) => Err("an instruction finds the wrong type on the operand stack".into()),
            None => Err(underflow()),
        }
    }

    pub fn pop_register(&mut self, kind: Kind) -> Parsed<Reg> {
        match self.pop(kind)? {
            Operand::Reg(register) => Ok(register),
            src => {
                let dst = self.top();
                self.emit(Insn::Move { dst, src });
                Ok(dst)
            }
        }
    }

    /// Pops values into consecutive registers, and returns the first.
    pub fn pop_arguments(&mut self, kinds: &[Kind]) -> Parsed<Reg> {
        self.settle_from(self.stack.len().saturating_sub(kinds.len()));
        for &kind in kinds.iter().rev() {
            self.pop(kind)?;
        }
        Ok(self.top())
    }

    pub fn local(&self, slot: u16) -> Parsed<Reg> {
        if slot < self.bounds.start {
            Ok(slot)
        } else {
            Err(format!("it has no local variable {slot}"))
        }
    }

    pub fn load(&mut self, kind: Kind, slot: u16) -> Parsed<()> {
        self.push(kind, Operand::Reg(self.local(slot)?))
    }

    pub fn store(&mut self, kind: Kind, slot: u16) -> Parsed<()> {
        let local = self.local(slot)?;
        let was_fresh = self.top_is_fresh;
        let src = self.pop(kind)?;
        let emitted = self.emitted.len();
        self.before_write(local);
        if was_fresh
            && emitted == self.emitted.len()
            && let Some(dst) = self.emitted.last_mut().and_then(|(insn, _)| insn.dst_mut())
        {
            *dst = local;
        } else {
            self.emit(Insn::Move { dst: local, src });
        }
        Ok(())
    }

    /// Saves the entries that still read a local variable which is about to change.
    pub fn before_write(&mut self, local: Reg) {
        for at in 0..self.stack.len() {
            if self.stack[at].value == Operand::Reg(local) {
                self.settle(at);
            }
        }
    }

    /// Moves each entry from position `first` on into its own register.
    pub fn settle_from(&mut self, first: usize) {
        for at in first..self.stack.len() {
            self.settle(at);
        }
    }

    fn settle(&mut self, at: usize) {
        let (dst, src) = (self.stack[at].home, self.stack[at].value);
        if src != Operand::Reg(dst) {
            self.emit(Insn::Move { dst, src });
            self.stack[at].value = Operand::Reg(dst);
        }
    }

    /// The position of the lowest entry among the top `slots` slots.
    fn first_of(&self, slots: Reg) -> Parsed<usize> {
        let home = self.top().checked_sub(slots).ok_or_else(underflow)?;
        let position = self.stack.iter().rposition(|entry| entry.home == home);
        position.ok_or_else(underflow)
    }

    pub fn discard(&mut self, slots: Reg) -> Parsed<()> {
        self.stack.truncate(self.first_of(slots)?);
        self.top_is_fresh = false;
        Ok(())
    }

    /// Copies the top `slots` slots to below the `beneath` slots under them.
    pub fn duplicate(&mut self, slots: Reg, beneath: Reg) -> Parsed<()> {
        let copied = self.first_of(slots)?;
        if beneath == 0 {
            for at in copied..self.stack.len() {
                self.push(self.stack[at].kind, self.stack[at].value)?;
            }
            return Ok(());
        }
        let first = self.first_of(slots + beneath)?;
        self.settle_from(first);
        let shifted = self.stack.split_off(first);
        let copies = &shifted[copied - first..];
        for entry in copies.iter().chain(&shifted) {
            self.push(entry.kind, Operand::Reg(self.top()))?;
        }
        for entry in shifted.iter().rev() {
            self.emit(Insn::copy(entry.home + slots, entry.home));
        }
        for entry in copies {
            self.emit(Insn::copy(entry.home - beneath, entry.home + slots));
        }
        Ok(())
    }
}

fn underflow() -> String {
    "its operand stack underflows".into()
}
