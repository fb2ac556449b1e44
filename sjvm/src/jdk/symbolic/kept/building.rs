//! Strings that `+` or a builder makes from kept ones.

use program::{Class, Method, STRING};
use solver::{Primitive, Sort};

use super::super::builders::overwrite;
use super::super::flags::int;
use super::super::require;
use super::super::text::{BUILDER, Text};
use super::{Function, Operand, table};
use crate::machine::native::Native;
use crate::{Run, Stop, Value, Vm};

pub fn native(class: &Class, method: &Method) -> Option<Native> {
    (class.name == BUILDER).then_some(())?;
    let parameters = method.descriptor.split_inclusive(')').next()?;
    Some(match (&*method.name, parameters) {
        ("reverse", _) => reverse,
        ("indexOf" | "lastIndexOf", _) => search,
        ("setLength", _) => |vm, args| splice(vm, args, None, Text::fixed(Vec::new())),
        ("deleteCharAt", _) => |vm, args| splice(vm, args, Some(1), Text::fixed(Vec::new())),
        ("insert", "(IC)") => |vm, args| splice(vm, args, Some(0), Text::fixed(vec![args[2]])),
        ("insert", "(ILjava/lang/String;)") => |vm, args| {
            require(vm.keeps_calls() && args[2].as_object().is_some())?;
            let text = Text::read(vm, args[2])?;
            splice(vm, args, Some(0), text)
        },
        _ => return None,
    })
}

/// Puts a text in the place of `count` characters of a builder, or of all the rest. The first
/// argument says where they start.
fn splice(vm: &mut Vm, args: &[Value], count: Option<usize>, new: Text) -> Run<Value> {
    let (builder, start) = (args[0], args[1]);
    require(vm.keeps_calls() && table::is_in_sight(vm) && !start.is_unstable())?;
    let text = Text::read(vm, builder)?;
    let whole = vm.text_operand(&text);
    let whole = (whole.filter(|it| matches!(it, Operand::Text(_)))).ok_or(Stop::Decline)?;
    let end = count.map_or(text.length, |it| vm.plus(start, int(it)));
    let order = [(0.into(), start), (start, end), (end, text.length)];
    let order = order.map(|(a, b)| vm.at_most(a, b));
    let is_inside = vm.all(&order);
    require(vm.settle(is_inside))?;
    let substring = vm.method_named(STRING, "substring(II)Ljava/lang/String;")?;
    let mut part = |from: Value, to: Value| -> Run<Text> {
        if from == to {
            return Ok(Text::fixed(Vec::new()));
        } else if (from, to) == (0.into(), text.length) {
            return Ok(vm.text_of(&whole));
        }
        let range = [from, to].map(|it| Operand::Number(Primitive::Int, vm.term(Sort::Int, it)));
        let operands = [whole.clone()].into_iter().chain(range).collect();
        let at = vm.find_or_add(Function::Result(substring), operands)?;
        Ok(vm.text_of(&vm.result_of(at)))
    };
    let parts = [part(0.into(), start)?, new, part(end, text.length)?];
    let rest = match parts.iter().all(|it| it.length == int(0)) {
        true => Text::fixed(Vec::new()),
        false => vm.keep_concat(&parts)?,
    };
    overwrite(vm, builder, &rest)
}

/// A builder finds a string where its text does.
fn search(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    require(vm.keeps_calls() && table::is_in_sight(vm))?;
    let (text, running) = (Text::read(vm, args[0])?, vm.running());
    let method = (vm.program).method_named(STRING, &running.name, &running.descriptor)?;
    let args = [&[text.store(vm)?], &args[1..]].concat();
    let operands = vm.call_operands(vm.program.method(method), &args);
    vm.keep_call(method, operands.ok_or(Stop::Decline)?)
}

fn reverse(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    require(vm.keeps_calls() && table::is_in_sight(vm))?;
    let text = Text::symbolic(vm, args[0], &[])?;
    let operand = vm.text_operand(&text).ok_or(Stop::Decline)?;
    let at = vm.find_or_add(Function::Reverse, vec![operand])?;
    overwrite(vm, args[0], &vm.text_of(&vm.result_of(at)))
}

impl Vm<'_> {
    /// The text of these parts in a row, unless all is known about where their characters go.
    pub(in super::super) fn keep_concat(&mut self, parts: &[Text]) -> Run<Text> {
        let is_open = parts.iter().any(|it| !it.length.is_concrete());
        require(self.keeps_calls() && is_open)?;
        let mut operands: Vec<Operand> = Vec::new();
        for part in parts.iter().filter(|it| it.length != int(0)) {
            let operand = self.text_operand(part).ok_or(Stop::Decline)?;
            match (operands.last_mut(), operand) {
                (Some(Operand::Chars(before)), Operand::Chars(more)) => before.extend(more),
                (_, operand) => operands.push(operand),
            }
        }
        if operands.len() > 1 {
            let at = self.find_or_add(Function::Concat, operands)?;
            operands = vec![self.result_of(at)];
        }
        Ok(self.text_of(&operands[0]))
    }

    /// A string of these characters, which are those of parts with these lengths.
    pub(crate) fn join(&mut self, mut chars: &[Value], lengths: &[Value]) -> Run<Value> {
        let parts = lengths.iter().map(|&length| {
            let own;
            (own, chars) = chars.split_at(length.bits as usize);
            let chars = own.to_vec();
            Text { chars, length }
        });
        let parts = Vec::from_iter(parts);
        let text = match self.keep_concat(&parts) {
            Err(Stop::Decline) => Text {
                chars: parts.iter().flat_map(Text::present).copied().collect(),
                length: (lengths.iter()).fold(0.into(), |sum, &it| self.joined_length(sum, it)),
            },
            text => text?,
        };
        text.store(self)
    }
}
