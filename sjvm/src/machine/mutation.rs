//! Runs a mutant in place of one instruction.

use program::Insn;
use program::analysis::mutants::Mutant;

use super::op::Op;
use crate::{Run, Vm};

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
        if let Some(result) = &mutant.result
            && let Insn::Return {
                value: Some(register),
            } = *original
        {
            let result = self.constant(result)?;
            self.set(register, result);
        }
        Ok(&mutant.replacement)
    }
}
