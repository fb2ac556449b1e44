//! Parsing and printing numbers.

use solver::{BinaryOp, Primitive, Relation, Sort, UnaryOp};

use super::flags::{Flag, int};
use super::text::Text;
use super::{Table, concretely, require, require_symbolic};
use crate::{Run, Stop, Value, Vm};

pub fn register(table: &mut Table) {
    let printers = "toString(I)Ljava/lang/String; toString(II)Ljava/lang/String;
        toString(J)Ljava/lang/String; toString(JI)Ljava/lang/String; toString(F)Ljava/lang/String;
        toString(D)Ljava/lang/String; toHexString toOctalString toBinaryString toUnsignedString";
    let classes = "java/lang/Integer java/lang/Long java/lang/Float java/lang/Double";
    table.class(classes).symbolic(printers, |vm, args| {
        require_symbolic(vm, &[], args)?;
        concretely(vm, args)
    });
    (table.class("java/lang/Integer")).symbolic("parseInt(Ljava/lang/String;I)I", |vm, args| {
        parse(vm, args, Primitive::Int)
    });
    (table.class("java/lang/Long")).symbolic("parseLong(Ljava/lang/String;I)J", |vm, args| {
        parse(vm, args, Primitive::Long)
    });
    (table.class("java/lang/Double")).symbolic("parseDouble", |vm, args| {
        parse_decimal(vm, args, Primitive::Double)
    });
    (table.class("java/lang/Float")).symbolic("parseFloat", |vm, args| {
        parse_decimal(vm, args, Primitive::Float)
    });
}

/// Whether a character is a digit, and its value if so.
fn digit(vm: &mut Vm, char: Value, radix: i32) -> (Flag, Value) {
    let decimal = i32::from(b'0');
    let mut ranges = vec![(decimal, decimal + radix.min(10) - 1)];
    let mut value = vm.minus(char, decimal.into());
    let alphabets = [b'A', b'a'].map(i32::from);
    for first in alphabets.into_iter().filter(|_| radix > 10) {
        ranges.push((first, first + radix - 11));
        let is_letter = vm.at_most(first.into(), char);
        let letter = vm.minus(char, (first - 10).into());
        value = vm.choose(Sort::Int, is_letter, letter, value);
    }
    (vm.among(char, &ranges), value)
}

/// Whether the text is a sign and digits, and the `long` that those stand for.
fn read_number(vm: &mut Vm, text: &Text, radix: i32) -> (Flag, Value) {
    let Some(&first) = text.chars.first() else {
        return (false.into(), Value::NULL);
    };
    let [is_negative, is_positive] = [b'-', b'+'].map(|sign| vm.same(first, int(sign.into())));
    let is_signed = vm.any(&[is_negative, is_positive]);
    let mut is_valid = vec![text.has(vm, 0)];
    let (mut magnitude, mut by_length) = (Value::from(0i64), Vec::new());
    for (at, &char) in text.chars.iter().enumerate() {
        let (is_digit, mut value) = digit(vm, char, radix);
        let is_excused = if at == 0 {
            value = vm.choose(Sort::Int, is_signed, 0.into(), value);
            let has_more = text.has(vm, 1);
            vm.all(&[is_signed, has_more])
        } else {
            vm.at_most(text.length, int(at))
        };
        is_valid.push(vm.any(&[is_excused, is_digit]));
        let value = vm.unary(UnaryOp::Convert(Primitive::Long), Sort::Int, value);
        magnitude = vm.binary(BinaryOp::Mul, Sort::Long, magnitude, radix.into());
        magnitude = vm.binary(BinaryOp::Add, Sort::Long, magnitude, value);
        by_length.push((vm.same(text.length, int(at + 1)), magnitude));
    }
    let magnitude = vm.first_of(Sort::Long, &by_length, 0i64.into());
    let negated = vm.unary(UnaryOp::Neg, Sort::Long, magnitude);
    let valid = vm.all(&is_valid);
    let value = vm.choose(Sort::Long, is_negative, negated, magnitude);
    (valid, value)
}

/// "Is a number" is one fork, and the value one term over every length that the text may take.
fn parse(vm: &mut Vm, args: &[Value], ty: Primitive) -> Run<Value> {
    let mut text = Text::symbolic(vm, args[0], &args[1..])?;
    let radix = vm.pin_int(args[1]);
    require((2..=36).contains(&radix))?;
    let (min, max) = ty.range().unwrap_or_default();
    // A sign and all digits of the type, as far as a `long` holds them without wrapping.
    let longest = (max.ilog(radix.into()) + 2).min(i64::MAX.ilog(radix.into())) as usize;
    if text.len() > longest {
        let is_short = vm.at_most(text.length, int(longest));
        vm.settle(is_short);
        return Err(Stop::Decline);
    }
    text.bound(vm, longest - text.len())?;
    text.require_ascii(vm)?;
    let (is_well_formed, value) = read_number(vm, &text, radix);
    let is_number = [
        is_well_formed,
        vm.relate(Relation::Ge, Sort::Long, value, min.into()),
        vm.relate(Relation::Le, Sort::Long, value, max.into()),
    ];
    let is_number = vm.all(&is_number);
    if !vm.settle(is_number) {
        return concretely(vm, args);
    }
    Ok(vm.unary(UnaryOp::Convert(ty), Sort::Long, value))
}

/// Only whole numbers get a term.
fn parse_decimal(vm: &mut Vm, args: &[Value], ty: Primitive) -> Run<Value> {
    const LONGEST: usize = 7;
    let mut text = Text::symbolic(vm, args[0], &[])?;
    text.chars.truncate(LONGEST);
    let (is_well_formed, value) = read_number(vm, &text, 10);
    let is_known = vm.at_most(text.length, int(text.chars.len()));
    let is_whole = vm.all(&[is_well_formed, is_known]);
    if !vm.settle(is_whole) {
        return concretely(vm, args);
    }
    // The text may stand for -0.0.
    let is_zero = vm.relate(Relation::Eq, Sort::Long, value, 0i64.into());
    if vm.settle(is_zero) {
        return concretely(vm, args);
    }
    Ok(vm.unary(UnaryOp::Convert(ty), Sort::Long, value))
}
