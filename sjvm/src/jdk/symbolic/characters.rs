//! `Character`'s classes and mappings as terms, read off the JDK's own answers for Latin-1.

use std::sync::Arc;

use program::MethodId;
use solver::Sort;

use super::flags::int;
use super::{Table, require_symbolic, witness};
use crate::{Run, Value, Vm};

const LATIN_1: usize = 256;
/// A mapping with more runs than this becomes a table.
const MAX_RUNS: usize = 7;

pub fn register(table: &mut Table) {
    table.class("java/lang/Character").symbolic(
        "isDigit isLetter isLetterOrDigit isAlphabetic isLowerCase isUpperCase isTitleCase
         isWhitespace isSpaceChar isISOControl isDefined isJavaIdentifierStart isJavaIdentifierPart
         isUnicodeIdentifierStart isUnicodeIdentifierPart isIdentifierIgnorable toLowerCase
         toUpperCase toTitleCase digit getNumericValue getType",
        look_up,
    );
}

fn look_up(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    require_symbolic(vm, &[], args)?;
    let (method, char) = (vm.running(), args[0]);
    let radix = args.get(1).map(|&radix| vm.pin(radix));
    // This also initialises what the table needs, whether or not that is remembered.
    let result = answer(vm, method.id, witness(char), radix)?;
    let is_latin = vm.among(char, &[(0, LATIN_1 as i32 - 1)]);
    if !vm.guard(is_latin) || char.is_concrete() {
        vm.pin(char);
        return Ok(result);
    }
    let table = table(vm, method.id, radix)?;
    if method.descriptor.ends_with('Z') {
        let ranges = runs(|at| (table[at] != 0).then_some(0));
        let ranges: Vec<_> = ranges.iter().map(|&(low, high, _)| (low, high)).collect();
        let is_member = vm.among(char, &ranges);
        return Ok(vm.java_boolean(is_member));
    }
    Ok(mapping(vm, &table, char))
}

fn answer(vm: &mut Vm, method: MethodId, char: Value, radix: Option<u64>) -> Run<Value> {
    match radix {
        Some(radix) => vm.call(method, &[char, Value::concrete(radix)]),
        None => vm.call(method, &[char]),
    }
}

fn table(vm: &mut Vm, method: MethodId, radix: Option<u64>) -> Run<Arc<[u64]>> {
    // All radixes out of range have the same answers.
    let key = (method, radix.map(|it| it.min(37)));
    if let Some(table) = vm.memo.character_tables.get(&key) {
        return Ok(table.clone());
    }
    let fuel = std::mem::replace(&mut vm.fuel, u64::MAX);
    let answers = (0..LATIN_1).map(|char| Ok(answer(vm, method, int(char), radix)?.bits));
    let table: Run<Arc<[u64]>> = answers.collect();
    vm.fuel = fuel;
    let table = table?;
    vm.memo.character_tables.insert(key, table.clone());
    Ok(table)
}

/// The first and last character, and the label, of each run that has the same label.
fn runs(label: impl Fn(usize) -> Option<i32>) -> Vec<(i32, i32, i32)> {
    let chars: Vec<usize> = (0..LATIN_1).collect();
    (chars.chunk_by(|&a, &b| label(a) == label(b)))
        .filter_map(|run| Some((run[0] as i32, run[run.len() - 1] as i32, label(run[0])?)))
        .collect()
}

/// Most characters map to themselves or to one constant, and the rest move by an offset.
fn mapping(vm: &mut Vm, table: &[u64], char: Value) -> Value {
    let keeps_most = table[1] == 1;
    let usual = |at: usize| if keeps_most { at as u64 } else { table[0] };
    let runs = runs(|at| (table[at] != usual(at)).then(|| table[at] as i32 - at as i32));
    if runs.len() > MAX_RUNS {
        let table: Vec<Value> = table.iter().copied().map(Value::concrete).collect();
        return vm.select(Sort::Int, &table, char);
    }
    let cases = (runs.iter())
        .map(|&(low, high, offset)| (vm.among(char, &[(low, high)]), vm.plus(char, offset.into())));
    let cases: Vec<_> = cases.collect();
    let usual = if keeps_most {
        char
    } else {
        Value::concrete(table[0])
    };
    vm.first_of(Sort::Int, &cases, usual)
}
