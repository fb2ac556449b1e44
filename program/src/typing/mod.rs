//! Checks that code from the class path uses each value as what it is, as a JVM's verifier does.
//!
//! The machine trusts this: a number that is read as a reference, or a field of another class,
//! would lie anywhere. Types are inferred from the register code, so no stack map is needed.

mod held;
mod rules;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::iter::chain;

use rustc_hash::FxHashMap;

use crate::pool::Parsed;
use crate::{Code, Insn, Program};
use held::{Held, Types};
use rules::Rules;

const THROWABLE: &str = "java/lang/Throwable";
/// Registers times the visits to blocks. It bounds both time and memory.
const MAX_WORK: usize = 1 << 25;

/// The receiver is a class name.
pub fn check(
    program: &Program,
    receiver: Option<&str>,
    descriptor: &str,
    code: &Code,
) -> Parsed<()> {
    let mut types = Types::new(program);
    // A `jsr` on a full stack writes one register more.
    let mut registers = vec![Held::UNUSABLE; usize::from(code.registers) + 1];
    let (parameters, result) = held::split_descriptor(descriptor)?;
    let mut next = 0;
    for ty in chain(receiver.map(held::Named::Class), parameters) {
        *registers.get_mut(next).ok_or("its arguments do not fit")? = types.of(ty);
        next += usize::from(ty.kind().width());
    }
    let mut is_joint = vec![false; code.insns.len() + 1];
    let edges = (code.handlers.iter()).flat_map(|it| [it.range.start, it.range.end]);
    for at in edges.chain(code.insns.iter().flat_map(Insn::targets).copied()) {
        is_joint[at as usize] = true;
    }
    let mut flow = Flow {
        code,
        rules: Rules { types, result },
        is_joint,
        states: FxHashMap::default(),
        pending: BTreeSet::new(),
        work: 0,
    };
    flow.reach(0, &registers)?;
    while let Some(place) = flow.pending.pop_first() {
        flow.block(&place)?;
    }
    Ok(())
}

/// An instruction, and the return addresses in the registers. A subroutine is checked once for
/// each caller, since what the variables hold after it depends on that.
type Place = (u32, Vec<u32>);

struct Flow<'a> {
    code: &'a Code,
    rules: Rules<'a>,
    /// Whether a jump leads to an instruction, or the handlers change there.
    is_joint: Vec<bool>,
    states: FxHashMap<Place, Vec<Held>>,
    pending: BTreeSet<Place>,
    work: usize,
}

impl Flow<'_> {
    fn reach(&mut self, at: u32, registers: &[Held]) -> Parsed<()> {
        self.work += registers.len();
        if self.work > MAX_WORK {
            return Err("it is too large to check".into());
        }
        let place = (at, registers.iter().filter_map(Held::address).collect());
        let mut has_changed = false;
        if let Some(known) = self.states.get_mut(&place) {
            for (known, &new) in known.iter_mut().zip(registers) {
                let joined = self.rules.types.join(*known, new);
                has_changed |= std::mem::replace(known, joined) != joined;
            }
        } else {
            self.states.insert(place.clone(), registers.into());
            has_changed = true;
        }
        if has_changed {
            self.pending.insert(place);
        }
        Ok(())
    }

    fn block(&mut self, place: &Place) -> Parsed<()> {
        let (code, mut registers) = (self.code, self.states[place].clone());
        let (mut at, mut has_new_locals) = (place.0, true);
        loop {
            let insn = (code.insns.get(at as usize)).ok_or("its code runs past its end")?;
            if has_new_locals {
                self.reach_handlers(at, &registers)?;
            }
            self.rules.apply(insn, at, &mut registers)?;
            has_new_locals = insn.dst().is_some_and(|dst| dst < code.locals);
            for &target in insn.targets() {
                self.reach(target, &registers)?;
            }
            if let &Insn::Ret { address } = insn {
                let held = registers[usize::from(address)];
                let target = held.address().ok_or("it returns from no subroutine")?;
                (registers.iter_mut().filter(|it| **it == held))
                    .for_each(|it| *it = Held::UNUSABLE);
                return self.reach(target, &registers);
            }
            at += 1;
            if !insn.falls_through() || matches!(insn, Insn::Jsr { .. }) {
                return Ok(());
            } else if self.is_joint[at as usize] {
                return self.reach(at, &registers);
            }
        }
    }

    fn reach_handlers(&mut self, at: u32, registers: &[Held]) -> Parsed<()> {
        let (code, locals) = (self.code, usize::from(self.code.locals));
        self.work += code.handlers.len() / 16;
        for handler in code.handlers_at(at) {
            let class = handler.catches.as_ref().map_or(THROWABLE, |it| &it.name);
            let mut caught = registers.to_vec();
            caught[locals..].fill(Held::UNUSABLE);
            caught[locals] = self.rules.types.of(held::Named::Class(class));
            self.reach(handler.target, &caught)?;
        }
        Ok(())
    }
}
