//! Natives for paths with symbolic inputs. They turn a library call into one term, or into a few
//! forks that mean something, where its bytecode would fork on every character or hash bucket.

mod builders;
mod characters;
mod compare;
mod conversions;
mod flags;
pub mod kept;
mod keys;
mod numbers;
mod regex;
mod search;
#[cfg(test)]
mod tests;
mod text;
mod transform;

use std::sync::Arc;

use program::MethodId;
use rustc_hash::FxHashMap;

use super::Table;
use crate::{Run, Stop, Value, Vm};
pub use regex::sample_matches;
use text::Text;

/// What is worked out once for each machine. It costs no steps, so no result shows whether it was.
#[derive(Default)]
pub struct Memo {
    character_tables: FxHashMap<(MethodId, Option<u64>), Arc<[u64]>>,
    automata: FxHashMap<(String, i32), Option<Arc<regex::Automaton>>>,
}

pub(super) fn register(table: &mut Table) {
    builders::register(table);
    characters::register(table);
    compare::register(table);
    conversions::register(table);
    keys::register(table);
    numbers::register(table);
    regex::register(table);
    search::register(table);
    transform::register(table);
}

/// Leaves the call to its bytecode unless the native `applies`.
fn require(applies: bool) -> Run<()> {
    if applies { Ok(()) } else { Err(Stop::Decline) }
}

/// Declines unless something here has a term, and nothing is unstable.
fn require_symbolic(vm: &mut Vm, texts: &[&Text], values: &[Value]) -> Run<()> {
    let parts = texts
        .iter()
        .flat_map(|it| it.chars.iter().chain([&it.length]));
    let open = parts.chain(values).filter(|it| !it.is_concrete());
    require(vm.is_symbolic(&open.copied().collect::<Vec<_>>()))
}

fn witness(value: Value) -> Value {
    Value::concrete(value.bits)
}

/// Runs the current method on the witnesses of its numbers and strings. This is how a native throws
/// exactly what the JDK would.
fn concretely(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    let method = vm.running();
    let mut plain = Vec::with_capacity(args.len());
    for (&arg, &kind) in args.iter().zip(&method.arguments) {
        let is_reference = kind == program::Kind::Reference;
        plain.push(match arg.as_object() {
            Some(string) if is_reference && vm.is_string(string) => {
                Text::read(vm, arg)?.witness().store(vm)?
            }
            _ => witness(arg),
        });
    }
    vm.trace.is_cut = true;
    vm.call(method.id, &plain)
}
