//! The implicit checks that an instruction can fail, and the handlers that it can then lead to.

use std::iter::chain;

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use smallvec::SmallVec;
use solver::BinaryOp;

use super::branches::ways;
use crate::{CallKind, ClassRef, Code, Insn, Kind, Method, Operand, Program, Reg};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Check {
    Null(Reg),
    Index { array: Reg, index: Reg },
    Cast,
    Divisor,
    Length(Reg),
}

impl Check {
    fn exception(self) -> &'static str {
        match self {
            Self::Null(_) => "java/lang/NullPointerException",
            Self::Index { .. } => "java/lang/ArrayIndexOutOfBoundsException",
            Self::Cast => "java/lang/ClassCastException",
            Self::Divisor => "java/lang/ArithmeticException",
            Self::Length(_) => "java/lang/NegativeArraySizeException",
        }
    }
}

pub struct Checks<'a> {
    program: &'a Program,
    code: &'a Code,
    by_insn: Vec<SmallVec<[Check; 2]>>,
}

impl<'a> Checks<'a> {
    pub fn of(program: &'a Program, method: &Method, code: &'a Code) -> Self {
        let non_null = non_null(program, method, code);
        let checks = |(at, insn): (usize, &Insn)| {
            let known = non_null[at].as_ref();
            let may_be_null = |&it: &Reg| known.is_some_and(|known| !known.contains(it.into()));
            let other = match *insn {
                Insn::ArrayLoad { array, index, .. } | Insn::ArrayStore { array, index, .. } => {
                    Some(Check::Index { array, index })
                }
                Insn::CheckCast { .. } => Some(Check::Cast),
                Insn::Binary { op, sort, b, .. } if sort.is_integer() => {
                    let divides = matches!(op, BinaryOp::Div | BinaryOp::Rem);
                    (divides && !matches!(b, Operand::Const(1..))).then_some(Check::Divisor)
                }
                Insn::NewArray { lengths, .. } => {
                    let is_constant = matches!(source(code, at, lengths), Some(Operand::Const(bits)) if bits as i64 >= 0);
                    (!is_constant).then_some(Check::Length(lengths))
                }
                _ => None,
            };
            let null = dereferenced(insn).filter(may_be_null).map(Check::Null);
            chain(null, other).collect()
        };
        Self {
            program,
            code,
            by_insn: code.insns.iter().enumerate().map(checks).collect(),
        }
    }

    pub fn at(&self, insn: u32) -> &[Check] {
        &self.by_insn[insn as usize]
    }

    pub fn may_throw(&self, insn: u32) -> bool {
        self.throws_anything(insn) || !self.at(insn).is_empty()
    }

    fn throws_anything(&self, insn: u32) -> bool {
        let insn = &self.code.insns[insn as usize];
        insn.is_call() || matches!(insn, Insn::Throw { .. })
    }

    /// The first instructions of the handlers that can follow an instruction.
    pub fn handlers(&self, insn: u32) -> Vec<u32> {
        let around = || self.code.handlers_at(insn);
        if self.throws_anything(insn) {
            let reached = around().take_while_inclusive(|it| it.catches.is_some());
            return reached.map(|it| it.target).collect();
        }
        let handler = |check: &Check| {
            let exception = self.program.load(check.exception()).ok()?;
            let takes = |class: &ClassRef| self.program.extends(exception, &class.name);
            let handler = around().find(|it| it.catches.as_ref().is_none_or(takes))?;
            Some(handler.target)
        };
        self.at(insn).iter().filter_map(handler).collect()
    }
}

fn dereferenced(insn: &Insn) -> Option<Reg> {
    match *insn {
        Insn::GetField { object, .. } | Insn::PutField { object, .. } => Some(object),
        Insn::Monitor { enter, object } => enter.then_some(object),
        Insn::ArrayLoad { array, .. }
        | Insn::ArrayStore { array, .. }
        | Insn::ArrayLength { array, .. } => Some(array),
        Insn::Invoke { kind, args, .. } => (kind != CallKind::Static).then_some(args),
        _ => None,
    }
}

/// What the straight code before an instruction has copied into a register of the operand stack.
fn source(code: &Code, at: usize, register: Reg) -> Option<Operand> {
    let earlier = code.insns[..at].iter().rev();
    let mut straight = earlier.take_while(|it| it.targets().is_empty());
    match *straight.find(|it| written(it) == Some(register))? {
        Insn::Move { src, .. } if register >= code.locals => Some(src),
        _ => None,
    }
}

/// The register in which an instruction leaves a result.
pub fn written(insn: &Insn) -> Option<Reg> {
    match insn {
        Insn::Invoke { method, .. } if method.descriptor.ends_with(")V") => None,
        _ => insn.dst(),
    }
}

/// For each instruction that can run, the registers that are taken not to be null before it.
fn non_null(program: &Program, method: &Method, code: &Code) -> Vec<Option<FixedBitSet>> {
    let mut start = FixedBitSet::with_capacity(usize::from(code.registers) + 1);
    start.set(0, !method.flags.is_static());
    let mut caught = start.clone();
    caught.insert(code.locals.into());
    let handlers = code.handlers.iter().map(|it| (it.target, caught.clone()));
    let mut pending: Vec<_> = handlers.chain([(0, start)]).collect();
    let mut states: Vec<Option<FixedBitSet>> = vec![None; code.insns.len()];
    while let Some((at, mut known)) = pending.pop() {
        let (insn, state) = (&code.insns[at as usize], &mut states[at as usize]);
        match state {
            Some(old) if old.is_subset(&known) => continue,
            Some(old) => known.intersect_with(old),
            None => {}
        }
        *state = Some(known.clone());
        let is_fresh = match insn {
            Insn::Move { src, .. } => src.register().is_some_and(|it| known.contains(it.into())),
            Insn::New { .. }
            | Insn::NewArray { .. }
            | Insn::Load { .. }
            | Insn::InvokeDynamic { .. } => true,
            Insn::GetStatic { field, .. } => program
                .resolve_field(field)
                .is_ok_and(|it| program.field(it).flags.is_final()),
            Insn::Invoke { method, .. } => method.class.name.starts_with("java/lang/String"),
            _ => false,
        };
        if let Some(object) = dereferenced(insn) {
            known.insert(object.into());
            if let Some(Operand::Reg(local)) = source(code, at as usize, object) {
                known.insert(local.into());
            }
        }
        if let Some(dst) = written(insn) {
            known.set(dst.into(), is_fresh);
        }
        for (target, falls_through) in ways(insn, at) {
            let mut known = known.clone();
            if let Insn::If { test, a, b, .. } = *insn
                && (test.kind, b) == (Kind::Reference, Operand::Const(0))
                && test.holds(0, 0) == falls_through
            {
                known.insert(a.into());
            }
            pending.push((target, known));
        }
    }
    states
}
