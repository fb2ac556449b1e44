//! Spells out what a method does, without what edits elsewhere in its class would shift.
//!
//! Suites store hashes of this text, so it rests on the class file alone and must never change.

use std::fmt::Write;

use itertools::Itertools;
use ristretto_classfile::attributes::Instruction as B;

use crate::pool::Pool;
use crate::{Constant, Handle, MethodId, MethodRef, Program};

impl Program {
    /// The same for the same source and compiler, whatever the lines and the constant pool are.
    pub fn spelling(&self, id: MethodId) -> String {
        let method = self.method(id);
        let owner = &self.class(method.class).name;
        let mut text = unnumbered(&format!("{owner}.{}{}", method.name, method.descriptor));
        _ = write!(text, " {}", method.flags.0);
        let (Some(body), Some(bytecode)) = (self.body(id), self.bytecode(id)) else {
            return text;
        };
        for (instruction, op) in body.code.iter().zip(&bytecode.ops) {
            let operands = operands(body.pool, instruction).unwrap_or_default();
            let targets = op.targets.iter().join(",");
            _ = write!(text, "\n{} {} {targets} {operands}", op.code, op.slot);
        }
        for it in &bytecode.handlers {
            let class = it.class.as_deref().unwrap_or_default();
            _ = write!(
                text,
                "\n{} {} {} {class}",
                it.range.start, it.range.end, it.target
            );
        }
        text
    }
}

fn operands(pool: Pool, instruction: &B) -> Option<String> {
    Some(match *instruction {
        B::Bipush(value) => value.to_string(),
        B::Sipush(value) => value.to_string(),
        B::Iinc(slot, step) => format!("{slot} {step}"),
        B::Iinc_w(slot, step) => format!("{slot} {step}"),
        B::Newarray(ref element) => element.code().to_string(),
        B::Tableswitch(ref table) => table.low.to_string(),
        B::Lookupswitch(ref table) => table.pairs.keys().join(","),
        B::Ldc(index) => constant(&pool.constant(index.into()).ok()?),
        B::Ldc_w(index)
        | B::Ldc2_w(index)
        | B::Invokedynamic(index)
        | B::New(index)
        | B::Anewarray(index)
        | B::Multianewarray(index, _)
        | B::Checkcast(index)
        | B::Instanceof(index) => constant(&pool.constant(index).ok()?),
        B::Getstatic(index)
        | B::Putstatic(index)
        | B::Getfield(index)
        | B::Putfield(index)
        | B::Invokevirtual(index)
        | B::Invokespecial(index)
        | B::Invokestatic(index)
        | B::Invokeinterface(index, _) => member(&pool.member(index).ok()?),
        _ => return None,
    })
}

fn constant(value: &Constant) -> String {
    match value {
        Constant::Number(_, bits) => bits.to_string(),
        Constant::String(units) => units.iter().join("."),
        Constant::Class(class) => unnumbered(&class.name),
        Constant::MethodType(descriptor) => unnumbered(descriptor),
        Constant::Handle(handle) => match &**handle {
            Handle::Field(field) => field.name.clone(),
            Handle::Method(_, method) | Handle::Constructor(method) => member(method),
        },
        Constant::Dynamic(site) => {
            let arguments = site.arguments.iter().map(constant).join(" ");
            format!("{} {} {arguments}", site.name, unnumbered(&site.descriptor))
        }
    }
}

fn member(it: &MethodRef) -> String {
    unnumbered(&format!("{}.{}{}", it.class.name, it.name, it.descriptor))
}

/// A compiler numbers lambdas, anonymous classes and accessors through the whole class.
fn unnumbered(name: &str) -> String {
    let mut parts = name.split('$');
    let first = parts.next().into_iter();
    let rest = parts.map(|it| it.trim_start_matches(|it: char| it.is_ascii_digit()));
    first.chain(rest).join("$")
}
