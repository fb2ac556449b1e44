//! Comparing strings. Each result is one term, so the fork is the caller's own branch.

use program::STRING;
use solver::{Node, Sort};

use super::flags::{Flag, int};
use super::text::{Text, change_case};
use super::{Table, require, require_symbolic};
use crate::{Run, Value, Vm};

/// Past the characters that two texts have now, their order looks at this many more.
const ORDER_SPARE: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Case {
    Exact,
    /// Only for ASCII.
    Ignored,
}

pub fn register(table: &mut Table) {
    (table.class(STRING))
        .symbolic("isEmpty", |vm, args| {
            let string = vm.non_null(args[0])?;
            let length = vm.string_length(string)?;
            require_symbolic(vm, &[], &[length])?;
            let is_empty = vm.same(length, 0.into());
            Ok(vm.java_boolean(is_empty))
        })
        .symbolic("equals", |vm, args| {
            require(args[1].as_object().is_some_and(|it| vm.is_string(it)))?;
            equals(vm, args, Case::Exact)
        })
        .symbolic("contentEquals", |vm, args| equals(vm, args, Case::Exact))
        .symbolic("equalsIgnoreCase", |vm, args| {
            equals(vm, args, Case::Ignored)
        })
        .symbolic("compareTo(Ljava/lang/String;)I", |vm, args| {
            order(vm, args, Case::Exact)
        })
        .symbolic("compareToIgnoreCase", |vm, args| {
            order(vm, args, Case::Ignored)
        })
        .symbolic("startsWith(Ljava/lang/String;I)Z", starts_with)
        .symbolic("endsWith", ends_with)
        .symbolic("regionMatches", region_matches);
}

/// The receiver and the first argument, if either is symbolic.
pub fn pair(vm: &mut Vm, args: &[Value]) -> Run<(Text, Text)> {
    let (a, b) = (Text::read(vm, args[0])?, Text::read(vm, args[1])?);
    require_symbolic(vm, &[&a, &b], &args[2..])?;
    Ok((a, b))
}

fn fold(vm: &mut Vm, char: Value, case: Case) -> Value {
    match case {
        Case::Exact => char,
        Case::Ignored => change_case(vm, char, b'A', b'a'),
    }
}

fn same_char(vm: &mut Vm, a: Value, b: Value, case: Case) -> Flag {
    let (a, b) = if a.is_concrete() { (b, a) } else { (a, b) };
    if case == Case::Ignored && b.is_concrete() {
        let letter = b.bits as u8;
        let cases = [letter.to_ascii_lowercase(), letter.to_ascii_uppercase()];
        return vm.among(a, &cases.map(|it| (it.into(), it.into())));
    }
    let [a, b] = [a, b].map(|char| fold(vm, char, case));
    vm.same(a, b)
}

fn equals(vm: &mut Vm, args: &[Value], case: Case) -> Run<Value> {
    let (a, b) = pair(vm, args)?;
    if case == Case::Ignored {
        a.require_ascii(vm)?;
        b.require_ascii(vm)?;
    }
    let equal = equality(vm, &a, &b, case);
    Ok(vm.java_boolean(equal))
}

pub fn equality(vm: &mut Vm, a: &Text, b: &Text, case: Case) -> Flag {
    let (a, b) = if a.length.is_concrete() {
        (b, a)
    } else {
        (a, b)
    };
    let same_length = vm.same(a.length, b.length);
    if same_length.is_always(false) {
        return same_length;
    }
    let known = (a.chars.len().min(b.chars.len())).min(a.len().max(b.len()));
    let is_longer = b.has(vm, known);
    // Characters that only the next run will have cannot be compared yet.
    let needs_more = vm.all(&[same_length, is_longer]);
    vm.settle(needs_more);
    if is_longer.is_always(true) {
        return false.into();
    }
    let mut parts = vec![same_length];
    for at in 0..known {
        let is_past = vm.at_most(b.length, int(at));
        let is_same = same_char(vm, a.chars[at], b.chars[at], case);
        parts.push(vm.any(&[is_past, is_same]));
    }
    let equal = vm.all(&parts);
    if equal.is_always(false) && is_sum(vm, a.length) {
        // The parts of a concatenation lie elsewhere at another length.
        vm.offer(same_length, 0);
    }
    equal
}

fn is_sum(vm: &Vm, length: Value) -> bool {
    (length.term()).is_some_and(|term| matches!(vm.terms.node(term), Node::Binary(..)))
}

fn order(vm: &mut Vm, args: &[Value], case: Case) -> Run<Value> {
    let (mut a, mut b) = pair(vm, args)?;
    let wanted = a.len().max(b.len()) + ORDER_SPARE;
    for text in [&mut a, &mut b] {
        text.bound(vm, wanted - text.len())?;
        if case == Case::Ignored {
            text.require_ascii(vm)?;
        }
    }
    let by_length = vm.minus(a.length, b.length);
    let mut cases = Vec::new();
    for (at, (&x, &y)) in a.chars.iter().zip(&b.chars).enumerate() {
        let [x, y] = [x, y].map(|char| fold(vm, char, case));
        let is_same = vm.same(x, y);
        let differs = [a.has(vm, at), b.has(vm, at), vm.not(is_same)];
        cases.push((vm.all(&differs), vm.minus(x, y)));
    }
    Ok(vm.first_of(Sort::Int, &cases, by_length))
}

/// Whether the known characters of `text` from `start` on agree with `part`.
pub fn agrees(vm: &mut Vm, text: &Text, start: usize, part: &[Value], case: Case) -> Flag {
    let mut same = Vec::new();
    for (&a, &b) in text.chars.iter().skip(start).zip(part) {
        same.push(same_char(vm, a, b, case));
        if same.last().is_some_and(|it| it.is_always(false)) {
            break;
        }
    }
    vm.all(&same)
}

/// Whether `part` stands in `text` at `start`.
pub fn occurs(vm: &mut Vm, text: &Text, start: usize, part: &[Value], case: Case) -> Flag {
    let Ok(end) = i32::try_from(start + part.len()) else {
        return false.into();
    };
    let fits = vm.at_most(end.into(), text.length);
    if end as usize > text.chars.len() {
        return vm.settle(fits).into();
    }
    let same = agrees(vm, text, start, part, case);
    vm.all(&[fits, same])
}

/// Pins an offset, unless it is negative.
fn offset(vm: &mut Vm, offset: Value) -> Option<usize> {
    let is_negative = vm.below(offset, 0.into());
    (!vm.settle(is_negative)).then(|| vm.pin(offset) as usize)
}

fn starts_with(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    let (text, mut prefix) = pair(vm, args)?;
    let Some(start) = offset(vm, args[2]) else {
        return Ok(false.into());
    };
    prefix.pin_length(vm);
    let found = occurs(vm, &text, start, &prefix.chars, Case::Exact);
    Ok(vm.java_boolean(found))
}

fn ends_with(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    let (mut text, mut suffix) = pair(vm, args)?;
    suffix.pin_length(vm);
    if suffix.len() > text.chars.len() {
        let fits = vm.at_most(suffix.length, text.length);
        return Ok(vm.settle(fits).into());
    }
    text.bound(vm, suffix.len())?;
    let mut endings = Vec::new();
    for end in (suffix.len()..=text.chars.len()).rev() {
        let ends_here = vm.same(text.length, int(end));
        if !ends_here.is_always(false) {
            let same = agrees(vm, &text, end - suffix.len(), &suffix.chars, Case::Exact);
            endings.push(vm.all(&[ends_here, same]));
        }
    }
    let found = vm.any(&endings);
    Ok(vm.java_boolean(found))
}

fn region_matches(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    let &[.., start, other, other_start, count] = args else {
        unreachable!("both overloads end in these parameters");
    };
    let ignores_case = if args.len() == 6 {
        args[1]
    } else {
        false.into()
    };
    let (text, other) = pair(
        vm,
        &[args[0], other, start, other_start, count, ignores_case],
    )?;
    let (Some(start), Some(other_start)) = (offset(vm, start), offset(vm, other_start)) else {
        return Ok(false.into());
    };
    let count = offset(vm, count).ok_or(crate::Stop::Decline)?;
    let other_end = i32::try_from(other_start + count).unwrap_or(i32::MAX);
    let fits = vm.at_most(other_end.into(), other.length);
    if !vm.settle(fits) {
        return Ok(false.into());
    }
    let respects_case = vm.same(ignores_case, false.into());
    let case = if vm.settle(respects_case) {
        Case::Exact
    } else {
        text.require_ascii(vm)?;
        other.require_ascii(vm)?;
        Case::Ignored
    };
    let found = occurs(vm, &text, start, &other.chars[other_start..][..count], case);
    Ok(vm.java_boolean(found))
}
