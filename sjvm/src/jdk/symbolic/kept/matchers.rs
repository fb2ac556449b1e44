//! A matcher's `matches()`, its first `find()`, and the groups of either.

use program::{Class, Method, STRING, is_listed};

use super::super::text::Text;
use super::super::{require, witness};
use super::{Function, Operand, groups, table};
use crate::machine::native::Native;
use crate::{Ref, Run, Stop, Value, Vm};

pub const PATTERN: &str = "java/util/regex/Pattern";
pub const MATCHER: &str = "java/util/regex/Matcher";
const MATCHES: &str = "matches(Ljava/lang/String;)Z";

pub fn native(class: &Class, method: &Method) -> Option<Native> {
    let is_open = class.name == MATCHER && method.flags.is_public() && !method.flags.is_static();
    match &*method.name {
        _ if !is_open => None,
        "matches" => Some(matches),
        "group" if !method.descriptor.starts_with("(L") => {
            Some(|vm, args| or_look(vm, args, group))
        }
        "find" if method.arguments.len() == 1 => Some(|vm, args| or_look(vm, args, find)),
        name if is_listed("reset pattern groupCount", name) => None,
        _ => Some(look_at_match),
    }
}

fn matches(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    let method = vm.method_named(STRING, MATCHES)?;
    keep_match(vm, args, Function::Result(method))
}

/// A later one starts where the last match has ended.
fn find(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    let last_match = [
        vm.field_of(args[0], "first")?,
        vm.field_of(args[0], "last")?,
    ];
    require(last_match == [(-1).into(), 0.into()])?;
    keep_match(vm, args, Function::Finds)
}

/// Its text and its pattern, if it has no flags and no region.
fn operands_of(vm: &mut Vm, matcher: Ref) -> Run<Vec<Operand>> {
    require(vm.keeps_calls() && table::is_in_sight(vm))?;
    let (input, pattern) = (
        vm.field(matcher, "text")?,
        vm.field(matcher, "parentPattern")?,
    );
    let source = vm.field_of(pattern, "pattern")?;
    let method = vm.method_named(STRING, MATCHES)?;
    let operands = vm.call_operands(vm.program.method(method), &[input, source]);
    let operands = operands.ok_or(Stop::Decline)?;
    let length = Text::read(vm, input)?.length;
    let region = [vm.field(matcher, "from")?, vm.field(matcher, "to")?];
    let is_plain = vm.field_of(pattern, "flags")? == 0.into() && region == [0.into(), length];
    require(is_plain && vm.literal_of(&operands[1]).is_some())?;
    Ok(operands)
}

fn keep_match(vm: &mut Vm, args: &[Value], function: Function) -> Run<Value> {
    let matcher = vm.non_null(args[0])?;
    let operands = operands_of(vm, matcher)?;
    // The matcher gets the state that it has under the witness.
    let input = vm.field(matcher, "text")?;
    let text = Text::read(vm, input)?;
    let plain = text.witness().store(vm)?;
    vm.set_field(matcher, "text", plain)?;
    vm.set_field(matcher, "to", witness(text.length))?;
    let ran = vm.call(vm.running().id, args);
    vm.set_field(matcher, "text", input)?;
    vm.set_field(matcher, "to", text.length)?;
    ran?;
    vm.keep(function, operands)
}

/// No expression can hold a matcher between two calls, so a group is kept as a replacement.
fn group(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    let matcher = vm.non_null(args[0])?;
    let mut operands = operands_of(vm, matcher)?;
    let number = args.get(1).copied().unwrap_or(0.into());
    // Any other way to a match has cut the path.
    require(!vm.trace.is_cut && number.is_concrete())?;
    let is_whole = vm.field(matcher, "acceptMode")? != 0.into();
    let function = match is_whole {
        true => Function::Result(vm.method_named(STRING, MATCHES)?),
        false => Function::Finds,
    };
    // The caller need not have looked at whether there is a match.
    let result = vm.keep(function, operands.clone())?;
    let has_failed = vm.same(result, 0.into());
    require(!vm.settle(has_failed) && vm.field(matcher, "first")?.as_int() >= 0)?;
    let pattern = operands.pop().and_then(|it| vm.literal_of(&it));
    let arguments = (pattern.and_then(|it| String::from_utf16(&it).ok()))
        .and_then(|it| groups::as_replacement(&it, number.bits as usize, is_whole));
    for argument in arguments.ok_or(Stop::Decline)? {
        let literal = vm.string_from(&argument)?;
        operands.extend(vm.string_operand(literal.into()));
    }
    let replace = "replaceFirst(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/String;";
    let replace = vm.method_named(STRING, replace)?;
    vm.keep(Function::Result(replace), operands)
}

fn or_look(vm: &mut Vm, args: &[Value], keep: Native) -> Run<Value> {
    match keep(vm, args) {
        Err(Stop::Decline) => look_at_match(vm, args),
        kept => kept,
    }
}

/// Where a kept match lies is known only for the witness.
fn look_at_match(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    require(vm.keeps_calls())?;
    let input = vm.field_of(args[0], "text")?;
    vm.trace.is_cut |= Text::symbolic(vm, input, &[]).is_ok();
    Err(Stop::Decline)
}
