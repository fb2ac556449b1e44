//! Turns a method's stack bytecode into register code, and checks its operand stack on the way.

pub mod opcodes;
mod operands;
pub mod translate;

use ristretto_classfile::attributes::{Attribute, ExceptionTableEntry, Instruction};

use crate::pool::{Parsed, Pool};
use crate::{Class, Code, Handler, Insn, Kind, Method, Reg, parse};
use operands::Operands;

/// `swap` passes through one more slot than the method declares.
const SCRATCH: Reg = 1;

pub fn method(class: &Class, method: &Method) -> Parsed<Option<Code>> {
    tagged(class, method, lines)
}

/// For each instruction of the register code, the index of the bytecode that it came from.
pub fn origins(class: &Class, method: &Method) -> Option<Vec<u16>> {
    let indices = |_: &[Attribute], length| (0..=u16::MAX).take(length).collect();
    Some(tagged(class, method, indices).ok()??.lines)
}

/// `tags` gives what `Code::lines` shall say of each bytecode.
fn tagged(
    class: &Class,
    method: &Method,
    tags: fn(&[Attribute], usize) -> Vec<u16>,
) -> Parsed<Option<Code>> {
    let Some((pool, attributes)) = parse::method_attributes(class, method) else {
        return Ok(None);
    };
    let Some(Attribute::Code {
        max_stack,
        max_locals,
        code,
        exception_table,
        attributes,
        ..
    }) = attributes
        .iter()
        .find(|found| matches!(found, Attribute::Code { .. }))
    else {
        return Ok(None);
    };
    if exception_table
        .iter()
        .any(|it| it.range_pc.start > it.range_pc.end)
    {
        return Err("a handler's range ends before it starts".into());
    }
    let registers = (max_locals.checked_add(*max_stack))
        .and_then(|sum| sum.checked_add(SCRATCH))
        .ok_or("it needs too many registers")?;
    if method
        .arguments
        .iter()
        .map(|kind| kind.width())
        .sum::<Reg>()
        > *max_locals
    {
        return Err("its arguments do not fit its local variables".into());
    }
    let mut decoder = Decoder {
        pool,
        bytecode: code,
        locals: *max_locals,
        registers,
        lines: tags(attributes, code.len()),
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
    decoder.lay_out(exception_table).map(Some)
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
        let length = self.starts_block[start + 1..]
            .iter()
            .take_while(|&&starts| !starts)
            .count();
        let end = start + 1 + length;
        let mut at = start;
        while at < end {
            stack.line = self.lines[at];
            at += translate::next(self.pool, &self.bytecode[at..end], at, &mut stack)?;
        }
        let last = stack.emitted.last().map(|(insn, _)| insn);
        let (targets, falls_through) = last.map_or((Vec::new(), true), |last| {
            (last.targets().to_vec(), last.falls_through())
        });
        for target in targets {
            let mut kinds = stack.kinds();
            if matches!(last, Some(Insn::Jsr { .. })) {
                kinds.push(Kind::Reference);
            }
            self.reach(target as usize, kinds)?;
        }
        if falls_through {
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
    let edges = handlers
        .iter()
        .flat_map(|entry| [entry.range_pc.start, entry.range_pc.end, entry.handler_pc]);
    let mut indices: Vec<i64> = edges.map(i64::from).collect();
    indices.push(code.len() as i64);
    for (at, instruction) in code.iter().enumerate() {
        if let Some(targets) = translate::transfers(instruction, at) {
            indices.extend(targets);
            indices.push(at as i64 + 1);
        }
    }
    for index in indices {
        let flag = usize::try_from(index)
            .ok()
            .and_then(|index| starts.get_mut(index));
        *flag.ok_or("it jumps outside its code")? = true;
    }
    Ok(starts)
}

fn lines(attributes: &[Attribute], length: usize) -> Vec<u16> {
    let mut lines = line_starts(attributes, length);
    for at in 1..length {
        if lines[at] == 0 {
            lines[at] = lines[at - 1];
        }
    }
    lines
}

/// For each bytecode, the line that starts there, or 0.
pub fn line_starts(attributes: &[Attribute], length: usize) -> Vec<u16> {
    let mut lines = vec![0; length];
    for attribute in attributes {
        if let Attribute::LineNumberTable { line_numbers, .. } = attribute {
            for entry in line_numbers {
                if let Some(line) = lines.get_mut(usize::from(entry.start_pc)) {
                    *line = entry.line_number;
                }
            }
        }
    }
    lines
}
