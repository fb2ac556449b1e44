//! Looking for a character or a substring. The position is one term.

use program::{Kind, STRING};
use solver::Sort;

use super::compare::{Case, occurs};
use super::flags::{Flag, int};
use super::text::Text;
use super::{Table, require, require_symbolic};
use crate::{Run, Value, Vm};

/// The most pairs of characters that one search compares.
const MAX_PAIRS: usize = 4096;

pub fn register(table: &mut Table) {
    (table.class(STRING))
        .symbolic(
            "indexOf(I)I indexOf(II)I indexOf(Ljava/lang/String;)I indexOf(Ljava/lang/String;I)I",
            first_index,
        )
        .symbolic(
            "lastIndexOf(I)I lastIndexOf(II)I lastIndexOf(Ljava/lang/String;)I
             lastIndexOf(Ljava/lang/String;I)I",
            last_index,
        )
        .symbolic("contains", |vm, args| {
            let places = places(vm, args)?;
            let found = vm.any(&places);
            Ok(vm.java_boolean(found))
        });
}

/// For each position, whether the needle stands there.
fn places(vm: &mut Vm, args: &[Value]) -> Run<Vec<Flag>> {
    let mut text = Text::read(vm, args[0])?;
    let is_char = vm.running().arguments[1] == Kind::Int;
    let mut needle = match is_char {
        true => Text::fixed(vec![args[1]]),
        false => Text::read(vm, args[1])?,
    };
    require_symbolic(vm, &[&text, &needle], &args[2..])?;
    require(text.chars.len() * needle.len() <= MAX_PAIRS)?;
    if is_char {
        let is_one_unit = vm.among(args[1], &[(0, 0xFFFF)]);
        require(vm.guard(is_one_unit))?;
    }
    needle.pin_length(vm);
    // An empty needle is also found at a start that lies past the end.
    require(needle.len() > 0)?;
    let Some(last) = text.chars.len().checked_sub(needle.len()) else {
        let fits = vm.at_most(needle.length, text.length);
        vm.settle(fits);
        return Ok(Vec::new());
    };
    text.bound(vm, usize::MAX)?;
    let places = (0..=last).map(|at| occurs(vm, &text, at, &needle.chars, Case::Exact));
    Ok(places.collect())
}

fn first_index(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    let places = places(vm, args)?.into_iter().enumerate();
    // A start that came from an earlier search would nest one chain of choices in another.
    let from = args.get(2).map_or(0, |&from| vm.pin_int(from).max(0));
    let cases = places.skip(from as usize).map(|(at, it)| (it, int(at)));
    Ok(vm.first_of(Sort::Int, &cases.collect::<Vec<_>>(), (-1).into()))
}

fn last_index(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    let places = places(vm, args)?.into_iter().enumerate();
    let from = args.get(2).map_or(i32::MAX, |&from| vm.pin_int(from));
    let allowed = places.take(usize::try_from(from).map_or(0, |from| from + 1));
    let cases: Vec<_> = allowed.rev().map(|(at, it)| (it, int(at))).collect();
    Ok(vm.first_of(Sort::Int, &cases, (-1).into()))
}
