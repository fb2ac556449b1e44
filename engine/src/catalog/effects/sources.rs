//! Where the reference in a register may come from, found by walking the code backwards.

use program::{Code, Insn, Method, Operand, Reg};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::families::Classifier;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Argument(u8),
    /// The result of the instruction with this index.
    Instruction(u32),
    /// Any object, such as a caught exception.
    Unknown,
}

/// Empty for null and for immutable objects.
pub type Sources = SmallVec<[Source; 2]>;

pub struct SourceFinder<'c> {
    code: &'c Code,
    /// For each register, the argument that it starts with.
    arguments: Vec<Option<u8>>,
    is_assigned: Vec<bool>,
    /// For each instruction, those that jump to it.
    jumps: Vec<SmallVec<[u32; 2]>>,
}

impl<'c> SourceFinder<'c> {
    pub fn new(method: &Method, code: &'c Code) -> Self {
        let mut arguments = Vec::new();
        for (index, kind) in method.arguments.iter().enumerate() {
            arguments.extend((0..kind.width()).map(|_| u8::try_from(index).ok()));
        }
        let mut is_assigned = vec![false; code.registers.into()];
        let mut jumps = vec![SmallVec::new(); code.insns.len() + 1];
        for (at, insn) in (0..).zip(&code.insns) {
            if let Some(flag) = insn.dst().and_then(|it| is_assigned.get_mut(it as usize)) {
                *flag = true;
            }
            for &target in insn.targets() {
                jumps[target as usize].push(at);
            }
            if let Insn::Ret { .. } = insn {
                for (call, insn) in code.insns.iter().enumerate() {
                    if let Insn::Jsr { .. } = insn {
                        jumps[call + 1].push(at);
                    }
                }
            }
        }
        Self {
            code,
            arguments,
            is_assigned,
            jumps,
        }
    }

    /// The sources of what `register` holds before instruction `at`.
    pub fn find(&self, at: u32, register: Reg, classifier: &mut Classifier) -> Sources {
        let mut found = Sources::new();
        let mut add = |source| {
            if !found.contains(&source) {
                found.push(source);
            }
        };
        let mut pending: SmallVec<[(u32, Reg); 8]> = SmallVec::from_slice(&[(at, register)]);
        let mut joins = FxHashSet::default();
        while let Some((mut at, register)) = pending.pop() {
            if register < self.code.locals && !self.is_assigned[register as usize] {
                at = 0;
            }
            let jumps = &self.jumps[at as usize];
            let handlers = self.code.handlers.iter();
            let mut handlers = handlers.filter(|handler| handler.target == at).peekable();
            if (!jumps.is_empty() || handlers.peek().is_some()) && !joins.insert((at, register)) {
                continue;
            }
            for handler in handlers {
                if register == self.code.locals {
                    add(Source::Unknown);
                } else {
                    pending.extend(handler.range.clone().map(|thrower| (thrower, register)));
                }
            }
            if let (0, Some(&Some(index))) = (at, self.arguments.get(register as usize)) {
                add(Source::Argument(index));
            }
            let previous = at.checked_sub(1);
            let previous = previous.filter(|&it| self.code.insns[it as usize].falls_through());
            for &from in previous.iter().chain(jumps) {
                match &self.code.insns[from as usize] {
                    Insn::CheckCast { object, class }
                        if *object == register && classifier.of_name(&class.name).is_empty() => {}
                    insn if insn.dst() != Some(register) => pending.push((from, register)),
                    Insn::Move { src, .. } => {
                        if let Operand::Reg(src) = src {
                            pending.push((from, *src));
                        }
                    }
                    Insn::Load { .. } => {}
                    _ => add(Source::Instruction(from)),
                }
            }
        }
        found
    }
}
