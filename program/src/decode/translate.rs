//! Translates one bytecode instruction at a time.

use ristretto_classfile::attributes::{ArrayType, Instruction as B};
use solver::{BinaryOp, Primitive, Sort};

use super::opcodes::{self, Conditional};
use super::operands::Operands;
use crate::Kind::{Int, Reference};
use crate::pool::{Parsed, Pool, bad_descriptor};
use crate::{CallKind, ClassRef, Constant, FieldRef, Insn, Kind, MethodRef, Operand, Switch};

/// Where an instruction that ends its block can jump, or `None` if it does not end it.
pub fn transfers(instruction: &B, at: usize) -> Option<Vec<i64>> {
    if let Some((default, cases)) = switch_arms(instruction, at) {
        return Some(cases.iter().map(|case| case.1).chain([default]).collect());
    }
    match instruction {
        B::Goto(target) | B::Jsr(target) => Some(vec![(*target).into()]),
        B::Goto_w(target) | B::Jsr_w(target) => Some(vec![(*target).into()]),
        B::Ret(_) | B::Ret_w(_) | B::Athrow => Some(Vec::new()),
        _ => match opcodes::conditional(instruction) {
            Some(branch) => Some(vec![branch.target.into()]),
            None => opcodes::returned(instruction).map(|_| Vec::new()),
        },
    }
}

fn switch_arms(instruction: &B, at: usize) -> Option<(i64, Vec<(i32, i64)>)> {
    let absolute = |offset: &i32| at as i64 + i64::from(*offset);
    match instruction {
        B::Tableswitch(table) => {
            let cases = (table.low..=table.high).zip(table.offsets.iter().map(absolute));
            Some((absolute(&table.default), cases.collect()))
        }
        B::Lookupswitch(table) => {
            let cases = table
                .pairs
                .iter()
                .map(|(&key, offset)| (key, absolute(offset)));
            Some((absolute(&table.default), cases.collect()))
        }
        _ => None,
    }
}

/// Translates the front of `block`, which starts at index `at`. Returns how many instructions that
/// took.
pub fn next(pool: Pool, block: &[B], at: usize, stack: &mut Operands) -> Parsed<usize> {
    let instruction = &block[0];
    if let Some((kind, slot)) = opcodes::load(instruction) {
        stack.load(kind, slot)?;
    } else if let Some((kind, slot)) = opcodes::store(instruction) {
        stack.store(kind, slot)?;
    } else if let Some((kind, bits)) = opcodes::constant(instruction) {
        stack.push(kind, Operand::Const(bits))?;
    } else if let Some((op, kind)) = opcodes::binary(instruction) {
        if matches!(op, BinaryOp::CmpL | BinaryOp::CmpG)
            && let Some(mut jump) = block.get(1).and_then(opcodes::conditional)
            && (jump.test.kind, jump.with_zero) == (Int, true)
        {
            let on_nan: i64 = if op == BinaryOp::CmpL { -1 } else { 1 };
            jump.test.on_nan = jump.test.relation.holds(Sort::Int, on_nan as u64, 0);
            jump.test.kind = kind;
            jump.with_zero = false;
            branch(stack, jump)?;
            return Ok(2);
        }
        binary(stack, op, kind)?;
    } else if let Some((op, kind)) = opcodes::unary(instruction) {
        let (a, sort) = (stack.pop_register(kind)?, kind.sort());
        let result = Kind::of_sort(op.result_sort(sort));
        stack.produce(result, |dst| Insn::Unary { op, sort, dst, a })?;
    } else if let Some(jump) = opcodes::conditional(instruction) {
        branch(stack, jump)?;
    } else if let Some((element, stores)) = opcodes::array_access(instruction) {
        array_access(stack, element, stores)?;
    } else if let Some(kind) = opcodes::returned(instruction) {
        let value = kind.map(|kind| stack.pop_register(kind)).transpose()?;
        stack.emit(Insn::Return { value });
    } else if let Some((default, cases)) = switch_arms(instruction, at) {
        switch(stack, default, cases)?;
    } else {
        irregular(pool, instruction, stack)?;
    }
    Ok(1)
}

fn binary(stack: &mut Operands, op: BinaryOp, kind: Kind) -> Parsed<()> {
    let shifts = matches!(op, BinaryOp::Shl | BinaryOp::Shr | BinaryOp::Ushr);
    let b = stack.pop(if shifts { Int } else { kind })?;
    let (a, sort) = (stack.pop_register(kind)?, kind.sort());
    let result = Kind::of_sort(op.result_sort(sort));
    stack.produce(result, |dst| Insn::Binary {
        op,
        sort,
        dst,
        a,
        b,
    })
}

fn branch(stack: &mut Operands, jump: Conditional) -> Parsed<()> {
    let Conditional { test, target, .. } = jump;
    let b = match jump.with_zero {
        true => Operand::Const(0),
        false => stack.pop(test.kind)?,
    };
    let a = stack.pop_register(test.kind)?;
    stack.settle_from(0);
    stack.emit(Insn::If { test, a, b, target });
    Ok(())
}

fn switch(stack: &mut Operands, default: i64, mut cases: Vec<(i32, i64)>) -> Parsed<()> {
    let key = stack.pop_register(Int)?;
    stack.settle_from(0);
    cases.sort_unstable();
    let mut targets = indexmap::IndexSet::from([default as u32]);
    let cases = (cases.into_iter())
        .filter(|&(_, target)| target != default)
        .map(|(key, target)| (key, targets.insert_full(target as u32).0 as u32))
        .collect();
    let targets = targets.into_iter().collect();
    let table = Box::new(Switch { targets, cases });
    stack.emit(Insn::Switch { key, table });
    Ok(())
}

fn array_access(stack: &mut Operands, element: Option<Primitive>, stores: bool) -> Parsed<()> {
    let kind = element.map_or(Reference, |element| Kind::of_sort(element.sort()));
    let value = stores.then(|| stack.pop_register(kind)).transpose()?;
    let index = stack.pop_register(Int)?;
    let array = stack.pop_register(Reference)?;
    match value {
        Some(value) => stack.emit(Insn::ArrayStore {
            element,
            array,
            index,
            value,
        }),
        None => stack.produce(kind, |dst| Insn::ArrayLoad {
            element,
            dst,
            array,
            index,
        })?,
    }
    Ok(())
}

fn irregular(pool: Pool, instruction: &B, stack: &mut Operands) -> Parsed<()> {
    match *instruction {
        B::Nop => {}
        B::Ldc(index) => constant(stack, pool.constant(index.into())?)?,
        B::Ldc_w(index) | B::Ldc2_w(index) => constant(stack, pool.constant(index)?)?,
        B::Pop => stack.discard(1)?,
        B::Pop2 => stack.discard(2)?,
        B::Dup => stack.duplicate(1, 0)?,
        B::Dup_x1 => stack.duplicate(1, 1)?,
        B::Dup_x2 => stack.duplicate(1, 2)?,
        B::Dup2 => stack.duplicate(2, 0)?,
        B::Dup2_x1 => stack.duplicate(2, 1)?,
        B::Dup2_x2 => stack.duplicate(2, 2)?,
        B::Swap => {
            stack.duplicate(1, 1)?;
            stack.discard(1)?;
        }
        B::Iinc(slot, by) => increment(stack, slot.into(), by.into())?,
        B::Iinc_w(slot, by) => increment(stack, slot, by.into())?,
        B::Goto(target) => jump(stack, target.into(), false),
        B::Goto_w(target) => jump(stack, target as u32, false),
        B::Jsr(target) => jump(stack, target.into(), true),
        B::Jsr_w(target) => jump(stack, target as u32, true),
        B::Ret(slot) => ret(stack, slot.into())?,
        B::Ret_w(slot) => ret(stack, slot)?,
        B::Getstatic(index) | B::Putstatic(index) | B::Getfield(index) | B::Putfield(index) => {
            field_access(stack, instruction, Box::new(pool.member(index)?))?;
        }
        B::Invokevirtual(index) | B::Invokeinterface(index, _) => {
            invoke(stack, CallKind::Virtual, pool.member(index)?)?;
        }
        B::Invokespecial(index) => invoke(stack, CallKind::Special, pool.member(index)?)?,
        B::Invokestatic(index) => invoke(stack, CallKind::Static, pool.member(index)?)?,
        B::Invokedynamic(index) => {
            let Constant::Dynamic(site) = pool.constant(index)? else {
                return Err("an invokedynamic has no call site".into());
            };
            let descriptor = site.descriptor.clone();
            call(stack, &descriptor, false, |dst, args| Insn::InvokeDynamic {
                dst,
                args,
                site,
            })?;
        }
        B::New(index) => {
            let class = Box::new(pool.class(index)?);
            stack.produce(Reference, |dst| Insn::New { dst, class })?;
        }
        B::Newarray(ref element) => new_array(stack, primitive_array(element), 1)?,
        B::Anewarray(index) => match pool.class_name(index)? {
            name if name.starts_with('[') => new_array(stack, &format!("[{name}"), 1)?,
            name => new_array(stack, &format!("[L{name};"), 1)?,
        },
        B::Multianewarray(index, count) => new_array(stack, &pool.class_name(index)?, count)?,
        B::Arraylength => {
            let array = stack.pop_register(Reference)?;
            stack.produce(Int, |dst| Insn::ArrayLength { dst, array })?;
        }
        B::Athrow => {
            let exception = stack.pop_register(Reference)?;
            stack.emit(Insn::Throw { exception });
        }
        B::Checkcast(index) => {
            let (object, class) = (stack.pop_register(Reference)?, Box::new(pool.class(index)?));
            stack.emit(Insn::CheckCast { object, class });
            stack.push(Reference, Operand::Reg(object))?;
        }
        B::Instanceof(index) => {
            let (object, class) = (stack.pop_register(Reference)?, Box::new(pool.class(index)?));
            stack.produce(Int, |dst| Insn::InstanceOf { dst, object, class })?;
        }
        B::Monitorenter | B::Monitorexit => {
            let enter = *instruction == B::Monitorenter;
            let object = stack.pop_register(Reference)?;
            stack.emit(Insn::Monitor { enter, object });
        }
        _ => return Err(format!("it has the reserved opcode {instruction}")),
    }
    Ok(())
}

fn constant(stack: &mut Operands, constant: Constant) -> Parsed<()> {
    let kind = match &constant {
        Constant::Number(sort, bits) => {
            return stack.push(Kind::of_sort(*sort), Operand::Const(*bits));
        }
        Constant::Dynamic(site) => Kind::of_field(&site.descriptor).ok_or_else(bad_descriptor)?,
        _ => Reference,
    };
    let constant = Box::new(constant);
    stack.produce(kind, |dst| Insn::Load { dst, constant })
}

fn increment(stack: &mut Operands, slot: u16, by: i64) -> Parsed<()> {
    let local = stack.local(slot)?;
    stack.before_write(local);
    stack.emit(Insn::Binary {
        op: BinaryOp::Add,
        sort: Sort::Int,
        dst: local,
        a: local,
        b: Operand::Const(by as u64),
    });
    Ok(())
}

fn jump(stack: &mut Operands, target: u32, returns: bool) {
    stack.settle_from(0);
    let dst = stack.top();
    stack.emit(if returns {
        Insn::Jsr { dst, target }
    } else {
        Insn::Goto { target }
    });
}

fn ret(stack: &mut Operands, slot: u16) -> Parsed<()> {
    let address = stack.local(slot)?;
    stack.settle_from(0);
    stack.emit(Insn::Ret { address });
    Ok(())
}

fn field_access(stack: &mut Operands, instruction: &B, field: Box<FieldRef>) -> Parsed<()> {
    let kind = Kind::of_field(&field.descriptor).ok_or_else(bad_descriptor)?;
    match instruction {
        B::Getstatic(_) => stack.produce(kind, |dst| Insn::GetStatic { dst, field })?,
        B::Getfield(_) => {
            let object = stack.pop_register(Reference)?;
            stack.produce(kind, |dst| Insn::GetField { dst, object, field })?;
        }
        B::Putstatic(_) => {
            let value = stack.pop_register(kind)?;
            stack.emit(Insn::PutStatic { value, field });
        }
        _ => {
            let value = stack.pop_register(kind)?;
            let object = stack.pop_register(Reference)?;
            stack.emit(Insn::PutField {
                object,
                value,
                field,
            });
        }
    }
    Ok(())
}

fn invoke(stack: &mut Operands, kind: CallKind, method: MethodRef) -> Parsed<()> {
    let (descriptor, method) = (method.descriptor.clone(), Box::new(method));
    let has_receiver = kind != CallKind::Static;
    call(stack, &descriptor, has_receiver, |dst, args| Insn::Invoke {
        kind,
        dst,
        args,
        method,
    })
}

fn call(
    stack: &mut Operands,
    descriptor: &str,
    has_receiver: bool,
    insn: impl FnOnce(u16, u16) -> Insn,
) -> Parsed<()> {
    let (mut kinds, result) = Kind::of_method(descriptor).ok_or_else(bad_descriptor)?;
    if has_receiver {
        kinds.insert(0, Reference);
    }
    let args = stack.pop_arguments(&kinds)?;
    match result {
        Some(kind) => stack.produce(kind, |dst| insn(dst, args))?,
        None => stack.emit(insn(args, args)),
    }
    Ok(())
}

fn new_array(stack: &mut Operands, name: &str, dimensions: u8) -> Parsed<()> {
    let rank = name.bytes().take_while(|&byte| byte == b'[').count();
    if !(1..=rank).contains(&dimensions.into()) {
        return Err(format!("it makes a {name} of {dimensions} dimensions"));
    }
    let lengths = match dimensions {
        1 => stack.pop_register(Int)?,
        _ => stack.pop_arguments(&vec![Int; dimensions.into()])?,
    };
    let class = Box::new(ClassRef::new(name));
    stack.produce(Reference, |dst| Insn::NewArray {
        dst,
        class,
        lengths,
        dimensions,
    })
}

fn primitive_array(element: &ArrayType) -> &'static str {
    match element {
        ArrayType::Boolean => "[Z",
        ArrayType::Byte => "[B",
        ArrayType::Char => "[C",
        ArrayType::Short => "[S",
        ArrayType::Int => "[I",
        ArrayType::Long => "[J",
        ArrayType::Float => "[F",
        ArrayType::Double => "[D",
    }
}
