//! Turns a method's stack bytecode into register code, and checks its operand stack on the way.

pub mod opcodes;
mod operands;
pub mod translate;

use ristretto_classfile::attributes::{ExceptionTableEntry, Instruction};

use crate::attributes::Body;
use crate::pool::{Parsed, Pool};
use crate::{Code, Handler, Insn, Kind, Method, Reg};
use operands::Operands;

/// `swap` passes through one more slot than the method declares.
const SCRATCH: Reg = 1;

pub fn method(method: &Method, body: &Body) -> Parsed<Code> {
    tagged(method, body, body.lines())
}

/// For each instruction of the register code, the index of the bytecode that it came from.
pub fn origins(method: &Method, body: &Body) -> Option<Vec<u16>> {
    let indices = (0..=u16::MAX).take(body.code.len()).collect();
    Some(tagged(method, body, indices).ok()?.lines)
}

/// `tags` is what `Code::lines` shall say of each bytecode.
fn tagged(method: &Method, body: &Body, tags: Vec<u16>) -> Parsed<Code> {
    let (code, exception_table, locals) = (body.code, body.exception_table, body.max_locals);
    if exception_table
        .iter()
        .any(|it| it.range_pc.start > it.range_pc.end)
    {
        return Err("a handler's range ends before it starts".into());
    }
    let registers = (locals.checked_add(body.max_stack))
        .and_then(|sum| sum.checked_add(SCRATCH))
        .ok_or("it needs too many registers")?;
    if Kind::total_width(&method.arguments) > locals {
        return Err("its arguments do not fit its local variables".into());
    }
    let mut decoder = Decoder {
        pool: body.pool,
        bytecode: code,
        locals,
        registers,
        lines: tags,
        starts_block: block_starts(code, exception_table)?,
        entry_stacks: vec![None; code.len()],
        blocks: vec![Vec::new(); code.len()],
        pending: Vec::new(),
    };
    decoder.reach(0, Vec::new())?;
    for entry in exception_table {
        decoder.reach(entry.handler_pc.into(), vec![Kind::Reference])?;
    }
    while let Some(start) = decoder.pending.pop() {
        decoder.block(start)?;
    }
    decoder.lay_out(exception_table)
}

/// Each vector is indexed by bytecode instruction.
struct Decoder<'a> {
    pool: Pool<'a>,
    bytecode: &'a [Instruction],
    locals: Reg,
    registers: Reg,
    lines: Vec<u16>,
    starts_block: Vec<bool>,
    entry_stacks: Vec<Option<Vec<Kind>>>,
    blocks: Vec<Vec<(Insn, u16)>>,
    pending: Vec<usize>,
}

impl Decoder<'_> {
    fn reach(&mut self, start: usize, stack: Vec<Kind>) -> Parsed<()> {
        match self.entry_stacks.get_mut(start) {
            None => Err("its code runs past its end".into()),
            Some(Some(known)) if *known == stack => Ok(()),
            Some(Some(_)) => Err("two paths meet with different operand stacks".into()),
            Some(unknown) => {
                *unknown = Some(stack);
                self.pending.push(start);
                Ok(())
            }
        }
    }

    fn block(&mut self, start: usize) -> Parsed<()> {
        let kinds = self.entry_stacks[start].clone().unwrap_or_default();
        let mut stack = Operands::new(self.locals..self.registers, &kinds)?;
        let later = self.starts_block[start + 1..].iter();
        let end = start + 1 + later.take_while(|&&starts| !starts).count();
        let mut at = start;
        while at < end {
            stack.line = self.lines[at];
            at += translate::next(self.pool, &self.bytecode[at..end], at, &mut stack)?;
        }
        let last = stack.emitted.last().map(|(insn, _)| insn);
        for &target in last.into_iter().flat_map(Insn::targets) {
            let mut kinds = stack.kinds();
            if matches!(last, Some(Insn::Jsr { .. })) {
                kinds.push(Kind::Reference);
            }
            self.reach(target as usize, kinds)?;
        }
        if last.is_none_or(Insn::falls_through) {
            stack.settle_from(0);
            self.reach(end, stack.kinds())?;
        }
        self.blocks[start] = stack.emitted;
        Ok(())
    }

    fn lay_out(self, exception_table: &[ExceptionTableEntry]) -> Parsed<Code> {
        let mut code = Code {
            locals: self.locals,
            registers: self.registers,
            ..Code::default()
        };
        let mut new_index = Vec::new();
        for block in self.blocks {
            new_index.push(code.insns.len() as u32);
            for (insn, line) in block {
                code.insns.push(insn);
                code.lines.push(line);
            }
        }
        new_index.push(code.insns.len() as u32);
        for target in code.insns.iter_mut().flat_map(Insn::targets_mut) {
            *target = new_index[*target as usize];
        }
        let moved = |index: u16| new_index[usize::from(index)];
        for entry in exception_table {
            code.handlers.push(Handler {
                range: moved(entry.range_pc.start)..moved(entry.range_pc.end),
                target: moved(entry.handler_pc),
                catches: match entry.catch_type {
                    0 => None,
                    index => Some(self.pool.class(index)?),
                },
            });
        }
        Ok(code)
    }
}

/// One flag for each instruction, and a last one for the end of the code.
fn block_starts(code: &[Instruction], handlers: &[ExceptionTableEntry]) -> Parsed<Vec<bool>> {
    let mut starts = vec![false; code.len() + 1];
    let edges =
        (handlers.iter()).flat_map(|it| [it.range_pc.start, it.range_pc.end, it.handler_pc]);
    let mut indices: Vec<i64> = edges.map(i64::from).chain([code.len() as i64]).collect();
    for (at, instruction) in code.iter().enumerate() {
        if let Some(targets) = translate::transfers(instruction, at) {
            indices.extend(targets);
            indices.push(at as i64 + 1);
        }
    }
    for index in indices {
        let flag = (usize::try_from(index).ok()).and_then(|it| starts.get_mut(it));
        *flag.ok_or("it jumps outside its code")? = true;
    }
    Ok(starts)
}
