//! Copies of class files in which a thread can be held before chosen instructions.

use itertools::Itertools;
use ristretto_classfile::ClassFile;
use ristretto_classfile::attributes::{Attribute, Instruction as B};

use crate::pool::Pool;
use crate::{ClassId, MethodId, OBJECT, Program};

/// It has `pass(int)`, and an `await` for each `wait` that takes the monitor first.
pub const GATE: &str = "suitesmith/gate/Gate";

impl Program {
    /// The class with a call of `pass` before each of these instructions, which gets its number. The
    /// copy has no stack maps, so a JVM must not verify it.
    pub fn with_gates(&self, class: ClassId, gates: &[(i16, MethodId, u32)]) -> Option<Vec<u8>> {
        let mut file = self.class(class).attributes.file.clone()?;
        for (position, &method) in self.class(class).methods.iter().enumerate() {
            let own = gates.iter().filter(|it| it.1 == method).collect_vec();
            let origins = if own.is_empty() {
                Vec::new()
            } else {
                self.bytecode(method)?.origins
            };
            let own = own
                .into_iter()
                .map(|it| Some((*origins.get(it.2 as usize)?, it.0)));
            rewrite(&mut file, position, &own.collect::<Option<Vec<_>>>()?)?;
        }
        let mut bytes = Vec::new();
        file.to_bytes(&mut bytes).ok().map(|()| bytes)
    }
}

fn rewrite(file: &mut ClassFile<'static>, method: usize, gates: &[(usize, i16)]) -> Option<()> {
    let mut own = std::mem::take(&mut file.methods[method].attributes);
    for attribute in &mut own {
        let Attribute::Code {
            max_stack,
            code,
            exception_table,
            attributes,
            ..
        } = attribute
        else {
            continue;
        };
        let old = std::mem::take(code);
        let moved = |at: usize| at + 2 * gates.iter().filter(|it| it.0 < at).count();
        let short = |at: &mut u16| *at = moved(usize::from(*at)) as u16;
        for (at, mut instruction) in old.into_iter().enumerate() {
            for &(_, number) in gates.iter().filter(|it| it.0 == at) {
                code.extend([
                    B::Sipush(number),
                    B::Invokestatic(gate_method(file, "pass", "(I)V")?),
                ]);
            }
            if gates.iter().any(|it| it.0 == at) {
                instruction = in_place_of_wait(file, &instruction).unwrap_or(instruction);
            }
            let here = code.len() as i32;
            redirect(&mut instruction, short, |it| {
                *it = moved((at as i32 + *it) as usize) as i32 - here
            });
            code.push(instruction);
        }
        // The writer needs an instruction at which a handler's range can end.
        code.push(B::Athrow);
        *max_stack += 1;
        for handler in exception_table {
            [
                &mut handler.range_pc.start,
                &mut handler.range_pc.end,
                &mut handler.handler_pc,
            ]
            .into_iter()
            .for_each(short);
        }
        attributes.retain_mut(|it| match it {
            Attribute::LineNumberTable { line_numbers, .. } => {
                line_numbers
                    .iter_mut()
                    .for_each(|it| short(&mut it.start_pc));
                true
            }
            _ => false,
        });
    }
    file.methods[method].attributes = own;
    Some(())
}

fn gate_method(file: &mut ClassFile<'static>, name: &str, descriptor: &str) -> Option<u16> {
    let class = file.constant_pool.add_class(GATE).ok()?;
    file.constant_pool
        .add_method_ref(class, name, descriptor)
        .ok()
}

fn in_place_of_wait(file: &mut ClassFile<'static>, instruction: &B) -> Option<B> {
    let (B::Invokevirtual(index) | B::Invokeinterface(index, _)) = *instruction else {
        return None;
    };
    let called = Pool(file).member::<()>(index).ok()?;
    let rest = called
        .descriptor
        .strip_prefix('(')
        .filter(|it| called.name == "wait" && ["J)V", ")V"].contains(it))?;
    gate_method(file, "await", &format!("(L{OBJECT};{rest}")).map(B::Invokestatic)
}

/// The targets of a switch count from the switch, and all others from the start.
#[rustfmt::skip]
fn redirect(instruction: &mut B, absolute: impl Fn(&mut u16), relative: impl Fn(&mut i32)) {
    match instruction {
        B::Ifeq(it) | B::Ifne(it) | B::Iflt(it) | B::Ifge(it) | B::Ifgt(it) | B::Ifle(it)
        | B::If_icmpeq(it) | B::If_icmpne(it) | B::If_icmplt(it) | B::If_icmpge(it) | B::If_icmpgt(it)
        | B::If_icmple(it) | B::If_acmpeq(it) | B::If_acmpne(it) | B::Goto(it) | B::Jsr(it)
        | B::Ifnull(it) | B::Ifnonnull(it) => absolute(it),
        B::Goto_w(wide) | B::Jsr_w(wide) => {
            let mut target = *wide as u16;
            absolute(&mut target);
            *wide = target.into();
        }
        B::Tableswitch(it) => it.offsets.iter_mut().chain([&mut it.default]).for_each(relative),
        B::Lookupswitch(it) => it.pairs.values_mut().chain([&mut it.default]).for_each(relative),
        _ => {}
    }
}
