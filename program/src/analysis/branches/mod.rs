//! Branches as a coverage tool counts them: which ones a person wrote, and when one gets credit.

mod filters;
mod flow;
mod ledger;
#[cfg(test)]
mod tests;

use std::iter::chain;

use crate::{Code, Insn};
pub use flow::Signal;
pub use ledger::{Account, Counts, Ledger};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Written,
    /// Part of an `assert`, which a passing test cannot make fail.
    Assertion,
    /// Added by the compiler.
    Generated,
}

/// Where a branch can go: each target, with whether it gets there by falling through.
pub fn ways(insn: &Insn, at: u32) -> Vec<(u32, bool)> {
    let next = insn.falls_through().then_some((at + 1, true));
    let is_call = matches!(insn, Insn::Jsr { .. });
    let jumps = insn.targets().iter().filter(|_| !is_call);
    chain(next, jumps.map(|&to| (to, false))).collect()
}

/// The standing of each instruction as far as `assert` decides it. An [`Account`] knows the rest.
pub fn standings(code: &Code) -> Vec<Standing> {
    let insns = &code.insns;
    let mut standings = vec![Standing::Written; insns.len()];
    for (at, pair) in insns.windows(2).enumerate() {
        if let [Insn::GetStatic { field, .. }, Insn::If { .. }] = pair
            && field.name == "$assertionsDisabled"
        {
            let end = (at..insns.len()).find(|&it| matches!(insns[it], Insn::Throw { .. }));
            standings[at + 1..=end.unwrap_or(at + 1)].fill(Standing::Assertion);
            standings[at + 1] = Standing::Generated;
        }
    }
    standings
}

/// JaCoCo credits a branch only once the next probe has run. This is what the search steers by;
/// the [`Ledger`] has the last word.
pub struct Probes<'a> {
    code: &'a Code,
    /// Control reaches the instruction in more than one way.
    is_join: Vec<bool>,
    starts_line_with_call: Vec<bool>,
}

impl<'a> Probes<'a> {
    pub fn of(code: &'a Code) -> Self {
        let mut incoming = vec![0; code.insns.len() + 1];
        incoming[0] = 1;
        for handler in &code.handlers {
            incoming[handler.range.start as usize] += 1;
            incoming[handler.target as usize] += 1;
        }
        let mut starts_line_with_call = vec![false; code.insns.len()];
        let mut line_start = 0;
        for (at, insn) in code.insns.iter().enumerate() {
            for (target, _) in ways(insn, at as u32) {
                incoming[target as usize] += 1;
            }
            if code.lines[at] != code.lines[line_start] {
                line_start = at;
            }
            starts_line_with_call[line_start] |= insn.is_call();
        }
        let is_join = incoming.into_iter().map(|count| count > 1).collect();
        Self {
            code,
            is_join,
            starts_line_with_call,
        }
    }

    /// The instructions that can throw between one way out of a branch and the next probe.
    pub fn unprobed_after(&self, way: (u32, bool)) -> Vec<u32> {
        let (mut pending, mut found) = (vec![way], Vec::new());
        while let Some((at, falls_in)) = pending.pop() {
            let insn = &self.code.insns[at as usize];
            let is_probed = self.is_join[at as usize]
                || (falls_in && self.starts_line_with_call[at as usize])
                || matches!(insn, Insn::Return { .. } | Insn::Throw { .. });
            if !is_probed {
                if insn.targets().is_empty() && !matches!(insn, Insn::Move { .. }) {
                    found.push(at);
                }
                pending.extend(ways(insn, at));
            }
        }
        found
    }
}
