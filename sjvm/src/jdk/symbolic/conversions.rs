//! Between strings and arrays of characters or bytes.

use program::STRING;
use solver::{Primitive, Sort, UnaryOp};

use super::text::Text;
use super::transform::{between, scanned};
use super::{Table, require, require_symbolic};
use crate::{Run, Stop, Value, Vm};

const CHARSET: &str = "java/nio/charset/Charset";

pub fn register(table: &mut Table) {
    (table.class(STRING))
        .symbolic("valueOf(C)Ljava/lang/String;", |vm, args| {
            require_symbolic(vm, &[], args)?;
            Text::fixed(args.to_vec()).store(vm)
        })
        .symbolic("toCharArray", |vm, args| {
            let text = Text::symbolic(vm, args[0], &[])?;
            array(vm, "[C", text.present(), text.length)
        })
        .symbolic("getChars(II[CI)V", get_chars)
        .symbolic(
            "getBytes()[B getBytes(Ljava/lang/String;)[B getBytes(Ljava/nio/charset/Charset;)[B",
            get_bytes,
        )
        .symbolic("<init>([C)V <init>([CII)V", |vm, args| {
            let text = array_part(vm, &args[1..])?;
            construct(vm, args[0], &text)
        })
        .symbolic(
            "<init>([BLjava/nio/charset/Charset;)V <init>([BIILjava/nio/charset/Charset;)V",
            decode,
        );
}

/// An array whose length is known not to be negative.
fn array(vm: &mut Vm, class: &str, elements: &[Value], length: Value) -> Run<Value> {
    let array = vm.array_of(vm.program.load(class)?, elements, super::witness(length))?;
    vm.heap.tie_length(array, length);
    Ok(array.into())
}

/// The elements of an array, or of the part that an offset and a count after it name.
pub fn array_part(vm: &mut Vm, args: &[Value]) -> Run<Text> {
    let array = vm.object(args[0]).ok_or(Stop::Decline)?;
    let whole = Text {
        chars: vm.heap.contents(array).to_vec(),
        length: vm.heap.length(array),
    };
    require_symbolic(vm, &[&whole], args)?;
    let &[_, start, count] = args else {
        return Ok(whole);
    };
    let end = vm.plus(start, count);
    between(vm, &whole, start, end).ok_or(Stop::Decline)
}

fn construct(vm: &mut Vm, string: Value, text: &Text) -> Run<Value> {
    let (string, model) = (vm.non_null(string)?, text.store(vm)?);
    let model = vm.non_null(model)?;
    for field in [vm.known.string_value, vm.known.string_coder] {
        vm.heap
            .set(string.field(field), vm.heap.get(model.field(field)));
    }
    Ok(Value::VOID)
}

fn get_chars(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    let text = Text::symbolic(vm, args[0], &args[1..])?;
    let target = vm.object(args[3]).ok_or(Stop::Decline)?;
    let mut part = between(vm, &text, args[1], args[2]).ok_or(Stop::Decline)?;
    let room = vm.minus(vm.heap.length(target), part.length);
    let bounds = [vm.at_most(0.into(), args[4]), vm.at_most(args[4], room)];
    let fits = vm.all(&bounds);
    require(vm.settle(fits))?;
    part.pin_length(vm);
    let start = vm.pin(args[4]) as usize;
    for (at, &char) in part.chars.iter().enumerate() {
        vm.heap.set(target.element(start + at), char);
    }
    Ok(Value::VOID)
}

/// Declines unless a charset, or the one of this name, writes each ASCII character as its own byte.
fn require_plain(vm: &mut Vm, charset: Value) -> Run<()> {
    let object = vm.object(charset).ok_or(Stop::Decline)?;
    let name = if vm.is_string(object) {
        charset
    } else {
        vm.field(object, "name")?
    };
    let name = Text::read(vm, name)?;
    let plain = ["UTF-8", "US-ASCII", "ISO-8859-1"];
    require(name.is_concrete() && plain.iter().any(|it| it.encode_utf16().eq(name.units())))
}

fn get_bytes(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    let text = scanned(vm, args[0])?;
    let charset = match args.get(1) {
        Some(&charset) => charset,
        None => vm.invoke(CHARSET, "defaultCharset()Ljava/nio/charset/Charset;", &[])?,
    };
    require_plain(vm, charset)?;
    text.require_ascii(vm)?;
    // The cast changes nothing on this path, but keeps a byte a byte when the guard is dropped.
    let narrow = |&char| vm.unary(UnaryOp::Convert(Primitive::Byte), Sort::Int, char);
    let bytes: Vec<Value> = text.present().iter().map(narrow).collect();
    array(vm, "[B", &bytes, text.length)
}

fn decode(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    let mut text = array_part(vm, &args[1..args.len() - 1])?;
    require_plain(vm, args[args.len() - 1])?;
    text.bound(vm, 0)?;
    for byte in &mut text.chars {
        *byte = vm.unary(UnaryOp::Convert(Primitive::Char), Sort::Int, *byte);
    }
    text.require_ascii(vm)?;
    construct(vm, args[0], &text)
}
