//! A method's stack code as its compiler wrote it, for recognising that compiler's idioms.

use std::ops::Range;

use opcode::*;
use ristretto_classfile::attributes::Instruction as B;

use crate::decode::{self, opcodes, translate};
use crate::pool::Pool;
use crate::{Constant, Insn, MethodId, Program};

/// Short and wide forms have the code of the plain one.
#[rustfmt::skip]
pub mod opcode {
    macro_rules! opcodes {
        ($($name:ident = $code:literal,)*) => { $(pub const $name: u8 = $code;)* };
    }
    opcodes! {
        ACONST_NULL = 1, ICONST_M1 = 2, ICONST_0 = 3, ICONST_1 = 4, LDC = 18, ILOAD = 21, ALOAD = 25,
        IALOAD = 46, ISTORE = 54, ASTORE = 58, POP = 87, DUP = 89, SWAP = 95, IAND = 126, IINC = 132,
        IFEQ = 153, IFNE = 154, IF_ACMPEQ = 165, IF_ACMPNE = 166, GOTO = 167, JSR = 168, RET = 169,
        TABLESWITCH = 170, LOOKUPSWITCH = 171, IRETURN = 172, ARETURN = 176, RETURN = 177,
        GETSTATIC = 178, PUTSTATIC = 179, GETFIELD = 180, INVOKEVIRTUAL = 182, INVOKESPECIAL = 183,
        INVOKESTATIC = 184, INVOKEDYNAMIC = 186, NEW = 187, ATHROW = 191, CHECKCAST = 192,
        INSTANCEOF = 193, MONITOREXIT = 195, IFNULL = 198, IFNONNULL = 199,
    }
}

pub struct Bytecode {
    pub ops: Vec<Op>,
    pub handlers: Vec<Catch>,
    /// For each instruction of the register code, the op that it came from.
    pub origins: Vec<usize>,
}

/// What does not apply to an opcode is empty.
#[derive(Default)]
pub struct Op {
    pub code: u8,
    /// 0 if unknown.
    pub line: u16,
    pub starts_line: bool,
    pub slot: u16,
    /// A switch has its default first, and then one for each key.
    pub targets: Vec<usize>,
    /// The class that is named, or that of the member or of the bootstrap method.
    pub class: String,
    /// Of the member or call site, or the text of a string constant.
    pub name: String,
    pub descriptor: String,
}

pub struct Catch {
    pub range: Range<usize>,
    pub target: usize,
    /// `None` catches everything.
    pub class: Option<String>,
}

impl Op {
    pub fn is_switch(&self) -> bool {
        matches!(self.code, TABLESWITCH | LOOKUPSWITCH)
    }

    pub fn is_conditional(&self) -> bool {
        matches!(self.code, IFEQ..=IF_ACMPNE | IFNULL | IFNONNULL)
    }

    pub fn is_call(&self) -> bool {
        matches!(self.code, INVOKEVIRTUAL..=INVOKEDYNAMIC)
    }

    pub fn is_exit(&self) -> bool {
        matches!(self.code, IRETURN..=RETURN | ATHROW | RET)
    }

    pub fn falls_through(&self) -> bool {
        !(self.is_exit() || self.is_switch() || self.code == GOTO)
    }

    fn read(pool: Pool, instruction: &B, at: usize) -> Option<Self> {
        let targets = translate::transfers(instruction, at).unwrap_or_default();
        let mut op = Self {
            code: instruction.code(),
            targets: targets.into_iter().map(|it| it as usize).collect(),
            ..Self::default()
        };
        if op.is_switch() {
            op.targets.rotate_right(1);
        } else if let Some((kind, slot)) = opcodes::load(instruction) {
            (op.code, op.slot) = (ILOAD + kind as u8, slot);
        } else if let Some((kind, slot)) = opcodes::store(instruction) {
            (op.code, op.slot) = (ISTORE + kind as u8, slot);
        }
        match *instruction {
            B::Goto_w(_) => op.code = GOTO,
            B::Jsr_w(_) => op.code = JSR,
            B::Ret_w(_) => op.code = RET,
            B::Iinc_w(..) => op.code = IINC,
            B::Ldc(index) => op.load(pool, index.into()),
            B::Ldc_w(index) | B::Ldc2_w(index) => op.load(pool, index),
            B::New(index) | B::Checkcast(index) | B::Instanceof(index) => {
                op.class = pool.class_name(index).ok()?;
            }
            B::Getstatic(index)
            | B::Putstatic(index)
            | B::Getfield(index)
            | B::Invokevirtual(index)
            | B::Invokespecial(index)
            | B::Invokestatic(index)
            | B::Invokeinterface(index, _) => {
                let it = pool.member::<()>(index).ok()?;
                (op.class, op.name, op.descriptor) = (it.class.name, it.name, it.descriptor);
            }
            B::Invokedynamic(index) => {
                if let Ok(Constant::Dynamic(site)) = pool.constant(index) {
                    (op.class, op.name) = (site.bootstrap.class.name, site.name);
                }
            }
            _ => {}
        }
        Some(op)
    }

    fn load(&mut self, pool: Pool, index: u16) {
        self.code = LDC;
        if let Ok(Constant::String(text)) = pool.constant(index) {
            self.name = String::from_utf16_lossy(&text);
        }
    }
}

impl Program {
    /// `None` for a method that has no sound body in a class file. Every target is that of an op.
    pub fn bytecode(&self, id: MethodId) -> Option<Bytecode> {
        let (method, registers) = (self.method(id), self.code(id).ok()??);
        let body = self.body(id)?;
        let (pool, code, mut ops) = (body.pool, body.code, Vec::new());
        for ((instruction, start), line) in code.iter().zip(body.line_starts()).zip(body.lines()) {
            // Only code that never runs can be damaged here.
            let op = Op::read(pool, instruction, ops.len());
            let op = op.filter(|op| op.targets.iter().all(|&it| it < code.len()));
            ops.push(Op {
                line,
                starts_line: start != 0,
                ..op.unwrap_or_default()
            });
        }
        let handlers = body.exception_table.iter().map(|it| Catch {
            range: it.range_pc.start.into()..it.range_pc.end.into(),
            target: it.handler_pc.into(),
            class: pool.class_name(it.catch_type).ok(),
        });
        // A comparison of wide numbers and the jump on it become one instruction.
        let origin = |(insn, at): (&Insn, u16)| {
            let is_fused =
                matches!(insn, Insn::If { .. }) && !ops[usize::from(at)].is_conditional();
            usize::from(at) + usize::from(is_fused)
        };
        let origins = registers.insns.iter().zip(decode::origins(method, &body)?);
        Some(Bytecode {
            origins: origins.map(origin).collect(),
            handlers: handlers.collect(),
            ops,
        })
    }
}
