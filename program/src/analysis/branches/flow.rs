//! Where JaCoCo puts its probes in a method, and what each shows to have run.

use indexmap::IndexSet;
use itertools::Itertools;

use super::filters::Edge;
use crate::bytecode::opcode::JSR;
use crate::bytecode::{Bytecode, Op};

/// Something that a machine can watch for, at an instruction of the register code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Signal {
    Reached(u32),
    /// It ran, and did not throw.
    Passed(u32),
    /// It took this of its ways out.
    Took(u32, u32),
    /// JaCoCo's own data says that this of the method's probes ran.
    Probed(u32),
}

pub struct Flow {
    /// The edges that have a probe, in JaCoCo's order, each with the signals of which any means that it ran.
    pub probes: Vec<(Edge, Vec<Signal>)>,
    /// For each op, the only way to it, unless that has a probe.
    entries: Vec<Option<Edge>>,
    /// For each op, the last instruction that came from it.
    pub insns: Vec<Option<u32>>,
}

/// Where each way out of an op leads, and whether it gets there by falling through.
pub fn ways(op: &Op, at: usize) -> Vec<(usize, bool)> {
    let targets: IndexSet<usize> = op.targets.iter().copied().collect();
    let next = op.falls_through().then_some((at + 1, true));
    let jumps = targets.into_iter().filter(|_| op.code != JSR);
    next.into_iter()
        .chain(jumps.map(|it| (it, false)))
        .collect()
}

impl Flow {
    pub fn of(code: &Bytecode) -> Self {
        let ops = &code.ops;
        let mut flow = Self {
            probes: Vec::new(),
            entries: vec![None; ops.len() + 1],
            insns: vec![None; ops.len()],
        };
        for (insn, &origin) in (0..).zip(&code.origins) {
            flow.insns[origin] = Some(insn);
        }
        let (mut incoming, mut jumps) = (vec![0; ops.len() + 1], vec![Vec::new(); ops.len() + 1]);
        incoming[0] = 1;
        for handler in &code.handlers {
            incoming[handler.range.start] += 1;
            incoming[handler.target] += 1;
        }
        let (mut starts_line_with_call, mut line_start) = (vec![false; ops.len() + 1], None);
        for (at, op) in ops.iter().enumerate() {
            for (way, (target, falls_in)) in ways(op, at).into_iter().enumerate() {
                incoming[target] += 1;
                jumps[target].extend((!falls_in).then_some((at, way)));
            }
            line_start = op.starts_line.then_some(at).or(line_start);
            if let Some(start) = line_start {
                starts_line_with_call[start] |= op.is_call();
            }
        }
        for (at, op) in ops.iter().enumerate() {
            if op.is_exit() {
                flow.add_probe(code, (at, 0), &jumps);
            }
            // The probe for falling through stands after the jump.
            let numbered = ways(op, at).into_iter().enumerate();
            for (way, (target, falls_in)) in numbered.sorted_by_key(|(_, (_, falls_in))| *falls_in)
            {
                match incoming[target] > 1 || (falls_in && starts_line_with_call[target]) {
                    true => flow.add_probe(code, (at, way), &jumps),
                    false => flow.entries[target] = Some((at, way)),
                }
            }
        }
        flow
    }

    /// Loads and constants leave no instruction, so a probe after one has run if a way to it has.
    fn add_probe(&mut self, code: &Bytecode, edge: Edge, jumps: &[Vec<Edge>]) {
        let (mut signals, mut pending) = (Vec::new(), vec![edge]);
        while let Some((at, way)) = pending.pop() {
            let op = &code.ops[at];
            match self.insns[at] {
                Some(insn) if ways(op, at).len() > 1 => {
                    signals.push(Signal::Took(insn, way as u32));
                }
                Some(insn) if op.falls_through() => signals.push(Signal::Passed(insn)),
                Some(insn) => signals.push(Signal::Reached(insn)),
                // It is dead code.
                None if op.is_exit() || !op.targets.is_empty() => {}
                None => {
                    pending.extend(&jumps[at]);
                    let previous = at.checked_sub(1).filter(|&it| code.ops[it].falls_through());
                    pending.extend(previous.map(|it| (it, 0)));
                    if at == 0 || code.handlers.iter().any(|it| it.target == at) {
                        let next = code.origins.partition_point(|&it| it < at);
                        signals.push(Signal::Reached(next as u32));
                    }
                }
            }
        }
        self.probes.push((edge, signals));
    }

    /// The edges with a probe that ran, and those that lead only there.
    pub fn covered(&self, was_seen: &impl Fn(Signal) -> bool) -> IndexSet<Edge> {
        let mut covered = IndexSet::new();
        for (probe, (edge, signals)) in (0..).zip(&self.probes) {
            let has_run = was_seen(Signal::Probed(probe)) || signals.iter().any(|&it| was_seen(it));
            let mut next = has_run.then_some(*edge);
            while let Some(edge) = next.filter(|&it| covered.insert(it)) {
                next = self.entries[edge.0];
            }
        }
        covered
    }
}
