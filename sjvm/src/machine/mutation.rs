//! Runs a mutant in place of one instruction.

use program::analysis::mutants::{Mutant, Prelude};
use program::{Insn, Kind};

use super::op::Op;
use crate::{Run, Value, Vm};

pub struct Planted<'p> {
    mutant: &'p Mutant,
    pc: usize,
    displaced: Op,
    has_run: bool,
}

impl<'p> Vm<'p> {
    /// Makes a mutant part of the code until [`Self::remove_mutant`].
    pub fn plant_mutant(&mut self, mutant: &'p Mutant) -> Run<()> {
        let entry = self.entry(mutant.method)? as usize;
        let (linked, _) = (self.linked.place(entry)).expect("an entry belongs to its method");
        let mut pc = linked.starts[mutant.insn as usize] as usize;
        while matches!(self.linked.ops[pc], Op::Mark { .. } | Op::Probe(_)) {
            pc += 1;
        }
        let displaced = std::mem::replace(&mut self.linked.ops[pc], Op::Slow);
        self.planted = Some(Planted {
            mutant,
            pc,
            displaced,
            has_run: false,
        });
        Ok(())
    }

    #[inline]
    pub fn has_mutant(&self) -> bool {
        self.planted.is_some()
    }

    /// No shortcut may take the place of a mutant.
    pub(super) fn is_at_mutant(&self) -> bool {
        self.planted
            .as_ref()
            .is_some_and(|it| it.pc == self.thread.pc)
    }

    /// Returns whether the mutant has run.
    pub fn remove_mutant(&mut self) -> bool {
        self.planted.take().is_some_and(|planted| {
            self.linked.ops[planted.pc] = planted.displaced;
            planted.has_run
        })
    }

    /// The instruction to run in place of the one at `pc`.
    #[inline]
    pub(super) fn mutated(&mut self, original: &'p Insn) -> Run<&'p Insn> {
        let Some(planted) = self.planted.as_mut().filter(|it| it.pc == self.thread.pc) else {
            return Ok(original);
        };
        planted.has_run = true;
        let mutant = planted.mutant;
        match mutant.prelude {
            Some(Prelude::Set(register, ref constant)) => {
                let value = self.constant(constant)?;
                self.set(register, value);
            }
            Some(Prelude::SetBoxed(register, ty)) => {
                let value = self.boxed(ty, Value::concrete(0))?;
                self.set(register, value);
            }
            Some(Prelude::SetEmpty(register, class, maker)) => {
                let value = self.invoke(class, maker, &[])?;
                self.set(register, value);
            }
            Some(Prelude::Shift(register, kind)) => {
                let bit = match kind {
                    Kind::Float => 1 << 22,
                    Kind::Double => 1 << 51,
                    _ => 1,
                };
                self.set(register, Value::concrete(self.get(register).bits ^ bit));
            }
            Some(Prelude::Swap(a, b)) => {
                let (first, second) = (self.get(a), self.get(b));
                self.set(a, second);
                self.set(b, first);
            }
            None => {}
        }
        Ok(&mutant.replacement)
    }
}
