//! `StringBuilder` and `StringBuffer`. The count may have a term, and the capacity never has one.

use program::{MethodSignature, STRING};

use super::conversions::array_part;
use super::flags::int;
use super::text::{BUILDER, Text};
use super::transform::between;
use super::{Table, concretely, require, require_symbolic, witness};
use crate::jdk::bootstraps::value_of;
use crate::{Run, Stop, Value, Vm};

/// The room that a builder has beyond the string that it is made from.
const HEADROOM: usize = 16;

pub fn register(table: &mut Table) {
    (table.class(BUILDER))
        .symbolic("append", append)
        .symbolic("setLength", set_length)
        .symbolic("<init>(I)V ensureCapacity", |vm, args| {
            require_symbolic(vm, &[], args)?;
            let is_negative = vm.below(args[1], 0.into());
            vm.settle(is_negative);
            concretely(vm, args)
        })
        .symbolic("capacity", |vm, _| {
            vm.trace.is_cut = true;
            Err(Stop::Decline)
        });
    (table.class("java/lang/StringBuilder java/lang/StringBuffer"))
        .symbolic("<init>(Ljava/lang/String;)V", from_string)
        .symbolic("toString", |vm, args| {
            let text = Text::symbolic(vm, args[0], &[])?;
            // A kept text gets back its spare characters, which a builder lacks.
            let kept = vm.keep_concat(std::slice::from_ref(&text));
            kept.unwrap_or(text).store(vm)
        });
}

fn from_string(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    let text = Text::symbolic(vm, args[1], &[])?;
    let class = &vm.program.class(vm.running().class).name;
    let sized = vm.program.method_named(class, "<init>", "(I)V")?;
    vm.call(sized, &[args[0], int(text.len() + HEADROOM)])?;
    push(vm, args[0], &text)
}

fn push(vm: &mut Vm, builder: Value, text: &Text) -> Run<Value> {
    if vm.keeps_calls() {
        let parts = [Text::read(vm, builder)?, text.clone()];
        match vm.keep_concat(&parts) {
            Err(Stop::Decline) => {}
            whole => return overwrite(vm, builder, &whole?),
        }
    }
    let count = vm.field_of(builder, "count")?;
    put(vm, builder, count, text)
}

pub fn overwrite(vm: &mut Vm, builder: Value, text: &Text) -> Run<Value> {
    put(vm, builder, 0.into(), text)
}

/// Makes a text follow the first `count` characters.
fn put(vm: &mut Vm, builder: Value, count: Value, text: &Text) -> Run<Value> {
    let object = vm.non_null(builder)?;
    let total = vm.joined_length(count, text.length);
    // The builder's own method must see no term.
    vm.set_field(object, "count", witness(count))?;
    let grow = vm.method_named(BUILDER, "ensureCapacity(I)V")?;
    vm.call(grow, &[builder, witness(total)])?;
    let bytes = vm.non_null(vm.field(object, "value")?)?;
    for (at, &char) in text.present().iter().enumerate() {
        vm.put_char(bytes, count.bits as usize + at, char);
    }
    vm.set_field(object, "count", total)?;
    Ok(builder)
}

fn append(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    let count = vm.field_of(args[0], "count")?;
    require(!count.is_unstable() && !Value::any_unstable(args))?;
    let descriptor = vm.running().descriptor.as_str();
    let text = match &descriptor[1..descriptor.find(')').unwrap_or(1)] {
        "C" => Text::fixed(vec![args[1]]),
        "[C" | "[CII" => array_part(vm, &args[1..])?,
        "Z" | "I" | "J" | "F" | "D" => {
            require_symbolic(vm, &[], &[count, args[1]])?;
            let signature = MethodSignature::parse(descriptor).unwrap_or_default();
            let printed = vm.invoke(STRING, value_of(&signature.parameters[0]), &[args[1]])?;
            let printed = Text::read(vm, printed)?;
            return push(vm, args[0], &printed);
        }
        "Ljava/lang/CharSequence;II" => {
            let whole = Text::symbolic(vm, args[1], &[count, args[2], args[3]])?;
            let part = between(vm, &whole, args[2], args[3]).ok_or(Stop::Decline)?;
            return push(vm, args[0], &part);
        }
        _ => Text::read(vm, args[1])?,
    };
    require_symbolic(vm, &[&text], &[count])?;
    push(vm, args[0], &text)
}

fn set_length(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    let (builder, length) = (vm.non_null(args[0])?, args[1]);
    let count = vm.field(builder, "count")?;
    require_symbolic(vm, &[], &[count, length])?;
    let bounds = [vm.at_most(0.into(), length), vm.at_most(length, count)];
    let shrinks = vm.all(&bounds);
    let shrinks = vm.settle(shrinks);
    // The padding starts where the witness puts it.
    vm.trace.is_cut |= !shrinks;
    require(shrinks)?;
    vm.set_field(builder, "count", length)?;
    Ok(Value::VOID)
}
