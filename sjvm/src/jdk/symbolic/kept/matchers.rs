//! `pattern.matcher(text).matches()`, which is kept as `text.matches(pattern)`, and a first `find()`.

use program::{Class, Method, STRING, is_listed};

use super::super::text::Text;
use super::super::{require, witness};
use super::{Function, table};
use crate::machine::native::Native;
use crate::{Run, Stop, Value, Vm};

pub const PATTERN: &str = "java/util/regex/Pattern";
pub const MATCHER: &str = "java/util/regex/Matcher";
const MATCHES: &str = "matches(Ljava/lang/String;)Z";

pub fn native(class: &Class, method: &Method) -> Option<Native> {
    let is_open = class.name == MATCHER
        && method.flags.is_public()
        && !method.flags.is_static();
    match &*method.name {
        _ if !is_open => None,
        "matches" => Some(matches),
        "find" if method.arguments.len() == 1 => Some(find),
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
    let last_match = [vm.field_of(args[0], "first")?, vm.field_of(args[0], "last")?];
    let is_first = require(last_match == [(-1).into(), 0.into()]);
    match is_first.and_then(|()| keep_match(vm, args, Function::Finds)) {
        Err(Stop::Decline) => look_at_match(vm, args),
        found => found,
    }
}

fn keep_match(vm: &mut Vm, args: &[Value], function: Function) -> Run<Value> {
    require(vm.keeps_calls() && table::is_in_sight(vm))?;
    let matcher = vm.non_null(args[0])?;
    let (input, pattern) = (
        vm.field(matcher, "text")?,
        vm.field(matcher, "parentPattern")?,
    );
    let source = vm.field_of(pattern, "pattern")?;
    let method = vm.method_named(STRING, MATCHES)?;
    let operands = vm.call_operands(vm.program.method(method), &[input, source]);
    let operands = operands.ok_or(Stop::Decline)?;
    let text = Text::read(vm, input)?;
    let region = [vm.field(matcher, "from")?, vm.field(matcher, "to")?];
    let is_plain = vm.field_of(pattern, "flags")? == 0.into() && region == [0.into(), text.length];
    require(is_plain && vm.literal_of(&operands[1]).is_some())?;

    // The matcher gets the state that it has under the witness.
    let plain = text.witness().store(vm)?;
    vm.set_field(matcher, "text", plain)?;
    vm.set_field(matcher, "to", witness(text.length))?;
    let ran = vm.call(vm.running().id, args);
    vm.set_field(matcher, "text", input)?;
    vm.set_field(matcher, "to", text.length)?;
    ran?;
    vm.keep(function, operands)
}

/// Where the groups of a kept match lie is known only for the witness.
fn look_at_match(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    require(vm.keeps_calls())?;
    let input = vm.field_of(args[0], "text")?;
    vm.trace.is_cut |= Text::symbolic(vm, input, &[]).is_ok();
    Err(Stop::Decline)
}
