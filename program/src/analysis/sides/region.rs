//! The instructions of one method that a decision controls.

use fixedbitset::FixedBitSet;
use petgraph::Direction::Incoming;
use petgraph::algo::dominators;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{EdgeRef, Reversed};
use rustc_hash::FxHashSet;

use crate::{Code, Insn, Operand, Reg};

/// A method's control flow, with edges to its handlers. An edge says whether it is such a one.
pub struct Flow<'p> {
    pub code: &'p Code,
    graph: DiGraph<(), bool>,
    /// The node that every `return` leads to. A `throw` leads nowhere, so a guard controls only
    /// itself.
    exit: u32,
}

pub struct Region {
    /// Where a run enters it.
    pub start: u32,
    pub insns: FixedBitSet,
    /// Where all its sides meet again. `None` is the return from the method.
    pub end: Option<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Insn(u32),
    Parameter(Reg),
}

impl Region {
    fn including_start(start: u32, mut insns: FixedBitSet, end: Option<u32>) -> Self {
        insns.insert(start as usize);
        Self { start, insns, end }
    }
}

impl<'p> Flow<'p> {
    pub fn of(code: &'p Code) -> Self {
        Self::without(code, &[])
    }

    /// As if the handlers that start at these instructions were not there.
    pub fn without(code: &'p Code, handlers: &[u32]) -> Self {
        let exit = code.insns.len() as u32;
        let mut edges = vec![(exit, exit, false)];
        for (at, insn) in (0..).zip(&code.insns) {
            for handler in code.handlers_at(at).filter(|_| can_raise(insn)) {
                if !handlers.contains(&handler.target) {
                    edges.push((at, handler.target, true));
                }
            }
            let leaves = matches!(insn, Insn::Return { .. } | Insn::Ret { .. });
            let next = insn.successors(at).filter(|&it| it < exit);
            for to in next.chain(leaves.then_some(exit)) {
                edges.push((at, to, false));
            }
        }
        Self {
            code,
            graph: DiGraph::from_edges(edges),
            exit,
        }
    }

    pub fn predecessors(&self, at: u32) -> impl Iterator<Item = u32> {
        (self.graph.neighbors_directed(at.into(), Incoming)).map(number)
    }

    /// The one instruction that gave a register its value before another, moves aside.
    pub fn definition(&self, at: u32, register: Reg) -> Option<u32> {
        match self.origin(at, register)? {
            Origin::Insn(at) => Some(at),
            Origin::Parameter(_) => None,
        }
    }

    /// The one place that a register's value before an instruction comes from, moves aside.
    pub fn origin(&self, at: u32, register: Reg) -> Option<Origin> {
        let (mut found, mut seen) = (None, FxHashSet::default());
        let mut agrees = |origin| *found.get_or_insert(origin) == origin;
        let mut pending = vec![(at, register)];
        while let Some((at, register)) = pending.pop() {
            (at > 0 || agrees(Origin::Parameter(register))).then_some(())?;
            for edge in self.graph.edges_directed(at.into(), Incoming) {
                let (before, is_thrown) = (number(edge.source()), *edge.weight());
                let insn = &self.code.insns[before as usize];
                let is_written = insn.dst() == Some(register);
                // A handler gets the exception, and no result of the instruction that threw.
                (!is_thrown || !is_written && register != self.code.locals).then_some(())?;
                match insn {
                    _ if !seen.insert((before, register)) => {}
                    _ if !is_written => pending.push((before, register)),
                    Insn::Move {
                        src: Operand::Reg(from),
                        ..
                    } => pending.push((before, *from)),
                    _ => agrees(Origin::Insn(before)).then_some(())?,
                }
            }
        }
        found
    }

    /// What can run after `from` and before `end`.
    fn after(&self, from: u32, end: Option<u32>, with_handlers: bool) -> FixedBitSet {
        let mut seen = FixedBitSet::with_capacity(self.code.insns.len());
        let mut pending = vec![from];
        while let Some(at) = pending.pop() {
            for edge in self.graph.edges(at.into()) {
                let (to, is_handler) = (number(edge.target()), *edge.weight());
                let is_open = to != self.exit && Some(to) != end && (with_handlers || !is_handler);
                if is_open && !seen.put(to as usize) {
                    pending.push(to);
                }
            }
        }
        seen
    }

    /// An instruction that goes on with the next, whatever its operands.
    pub fn only(&self, at: u32) -> Region {
        let nothing = FixedBitSet::with_capacity(self.code.insns.len());
        Region::including_start(at, nothing, Some(at + 1))
    }

    /// An instruction with all its ways on, up to where they join.
    pub fn until_join(&self, at: u32) -> Region {
        let joins = dominators::simple_fast(Reversed(&self.graph), self.exit.into());
        let end = joins.immediate_dominator(at.into()).map(number);
        let end = end.filter(|&it| it != self.exit);
        Region::including_start(at, self.after(at, end, true), end)
    }

    /// All that the method can still do after an instruction.
    pub fn rest(&self, at: u32) -> Region {
        Region {
            start: at,
            insns: self.after(at, None, true),
            end: None,
        }
    }

    pub fn whole(&self) -> Region {
        Region::including_start(0, self.after(0, None, true), None)
    }

    /// What runs only if the instruction throws.
    pub fn handling(&self, at: u32) -> Region {
        let mut region = self.rest(at);
        region.insns.clear();
        for handler in self.code.handlers_at(at) {
            region.insns.insert(handler.target as usize);
            (region.insns).union_with(&self.after(handler.target, None, true));
        }
        region.insns.difference_with(&self.after(at, None, false));
        region
    }

    /// The part of a region that runs while nothing throws.
    pub fn without_handlers(&self, region: &Region) -> FixedBitSet {
        let mut insns = self.after(region.start, region.end, false);
        insns.insert(region.start as usize);
        insns.intersect_with(&region.insns);
        insns
    }
}

fn number(node: NodeIndex) -> u32 {
    node.index() as u32
}

pub fn can_raise(insn: &Insn) -> bool {
    !matches!(
        insn,
        Insn::Move { .. }
            | Insn::Load { .. }
            | Insn::Unary { .. }
            | Insn::If { .. }
            | Insn::Goto { .. }
            | Insn::Switch { .. }
            | Insn::Return { .. }
    )
}
