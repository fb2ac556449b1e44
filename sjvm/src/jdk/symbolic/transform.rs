//! Taking characters and parts out of strings, and making new strings from old ones.

use program::STRING;
use solver::Sort;

use super::flags::{Flag, int};
use super::text::{BUILDER, Text, change_case};
use super::{Table, concretely, require, require_symbolic};
use crate::{Run, SymbolicIndex, Value, Vm};

/// The most characters that a symbolic index chooses among, unless all are constants.
const MAX_CHOICES: usize = 48;
const CONTROL_OR_SPACE: &[(i32, i32)] = &[(0, 32)];
const ASCII_WHITESPACE: &[(i32, i32)] = &[(9, 13), (28, 32)];

pub fn register(table: &mut Table) {
    table.class(BUILDER).symbolic("charAt", char_at);
    table
        .class("java/lang/StringBuilder")
        .symbolic("charAt", char_at);
    (table.class(STRING))
        .symbolic("charAt", char_at)
        .symbolic("substring", substring)
        .symbolic("concat", concat)
        .symbolic("replace(CC)Ljava/lang/String;", replace)
        .symbolic("trim", |vm, args| {
            let text = scanned(vm, args[0])?;
            without(vm, &text, CONTROL_OR_SPACE).store(vm)
        })
        .symbolic("strip", |vm, args| stripped(vm, args[0])?.store(vm))
        .symbolic("isBlank", is_blank)
        .symbolic(
            "toLowerCase(Ljava/util/Locale;)Ljava/lang/String;",
            |vm, args| with_case(vm, args, b'A', b'a'),
        )
        .symbolic(
            "toUpperCase(Ljava/util/Locale;)Ljava/lang/String;",
            |vm, args| with_case(vm, args, b'a', b'A'),
        );
}

/// A symbolic text whose characters are all known.
pub fn scanned(vm: &mut Vm, string: Value) -> Run<Text> {
    let mut text = Text::symbolic(vm, string, &[])?;
    text.bound(vm, usize::MAX)?;
    Ok(text)
}

fn char_at(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    let (object, index) = (vm.non_null(args[0])?, args[1]);
    let is_string = vm.is_string(object);
    let (bytes, length) = match is_string {
        true => (
            vm.heap.get(object.field(vm.known.string_value)),
            vm.string_length(object)?,
        ),
        false => (vm.field(object, "value")?, vm.field(object, "count")?),
    };
    require_symbolic(vm, &[], &[args[0], bytes, index, length])?;
    if !vm.is_in_bounds(index, length) {
        require(is_string)?;
        return concretely(vm, args);
    }
    // A walk back from the end would choose among all characters at each step.
    let from_end = vm.minus(length, index);
    let walks_back = from_end.is_concrete() && from_end.as_int() > 1;
    if !index.is_concrete() && !walks_back && vm.settings.symbolic_index == SymbolicIndex::Reason {
        let text = Text::symbolic(vm, args[0], &[index])?;
        if text.chars.len() <= MAX_CHOICES || text.is_concrete() {
            if !length.is_concrete() {
                let is_known = vm.below(index, int(text.chars.len()));
                vm.guard(is_known);
            }
            return Ok(vm.select(Sort::Int, &text.chars, index));
        }
    }
    let (bytes, index) = (vm.non_null(bytes)?, vm.pin(index));
    Ok(vm.get_char(bytes, index as usize))
}

/// The part of a text between two indices, if they are in order and in bounds. Only the start is
/// pinned.
pub fn between(vm: &mut Vm, text: &Text, start: Value, end: Value) -> Option<Text> {
    let order = [(0.into(), start), (start, end), (end, text.length)];
    let order = order.map(|(a, b)| vm.at_most(a, b));
    let is_valid = vm.all(&order);
    vm.settle(is_valid).then(|| {
        let start = vm.pin(start) as usize;
        text.slice(start, vm.minus(end, int(start)))
    })
}

fn substring(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    let text = Text::symbolic(vm, args[0], &args[1..])?;
    let end = args.get(2).copied().unwrap_or(text.length);
    match between(vm, &text, args[1], end) {
        Some(part) => part.store(vm),
        None => concretely(vm, args),
    }
}

fn concat(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    let (left, right) = super::compare::pair(vm, args)?;
    if vm.keeps_calls() {
        let chars = [left.present(), right.present()].concat();
        return vm.join(&chars, &[left.length, right.length]);
    }
    let length = vm.joined_length(left.length, right.length);
    let chars = [left.present(), &right.chars].concat();
    Text { chars, length }.store(vm)
}

fn replace(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    let mut text = Text::symbolic(vm, args[0], &args[1..])?;
    for char in &mut text.chars {
        let is_old = vm.same(*char, args[1]);
        *char = vm.choose(Sort::Int, is_old, args[2], *char);
    }
    text.store(vm)
}

fn visible(vm: &mut Vm, text: &Text, blanks: &[(i32, i32)]) -> Vec<Flag> {
    text.each(vm, |vm, char| {
        let is_blank = vm.among(char, blanks);
        vm.not(is_blank)
    })
}

/// Cuts `blanks` off both ends. How many go at the start is pinned, unless nothing is left.
fn without(vm: &mut Vm, text: &Text, blanks: &[(i32, i32)]) -> Text {
    let visible = visible(vm, text, blanks);
    let start = visible.iter().position(|it| it.holds()).unwrap_or(0);
    if let Some(&first) = visible.get(start) {
        let [earlier, any] = [&visible[..start], &visible].map(|part| vm.any(part));
        let [not_earlier, is_blank] = [earlier, any].map(|it| vm.not(it));
        let starts_here = vm.all(&[not_earlier, first]);
        let is_aligned = vm.any(&[starts_here, is_blank]);
        vm.guard(is_aligned);
    }
    let lengths = visible[start..].iter().enumerate().rev();
    let lengths: Vec<_> = lengths.map(|(at, &it)| (it, int(at + 1))).collect();
    text.slice(start, vm.first_of(Sort::Int, &lengths, 0.into()))
}

fn stripped(vm: &mut Vm, string: Value) -> Run<Text> {
    let text = scanned(vm, string)?;
    text.require_ascii(vm)?;
    Ok(without(vm, &text, ASCII_WHITESPACE))
}

fn is_blank(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    let text = scanned(vm, args[0])?;
    text.require_ascii(vm)?;
    let visible = visible(vm, &text, ASCII_WHITESPACE);
    let any = vm.any(&visible);
    let is_blank = vm.not(any);
    Ok(vm.java_boolean(is_blank))
}

fn with_case(vm: &mut Vm, args: &[Value], from: u8, to: u8) -> Run<Value> {
    require(args[1].as_object().is_some())?;
    let mut text = scanned(vm, args[0])?;
    let get_language = "getLanguage()Ljava/lang/String;";
    let language = vm.invoke("java/util/Locale", get_language, &args[1..])?;
    // These have rules of their own for the letter i.
    require(!["tr", "az", "lt"].contains(&vm.text(language)?.as_str()))?;
    text.require_ascii(vm)?;
    for char in &mut text.chars {
        *char = change_case(vm, *char, from, to);
    }
    text.store(vm)
}
