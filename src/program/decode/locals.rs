//! Checks that a local variable is read as the kind of value that it holds.
//!
//! The machine trusts this: a number that is read as a reference would point anywhere.

use ristretto_classfile::attributes::{ExceptionTableEntry, Instruction as B};

use super::{opcodes, translate};
use crate::program::Kind;
use crate::program::pool::Parsed;

/// A method with more instructions times variables goes unchecked.
const MAX_CELLS: usize = 1 << 22;

/// `code` must have been decoded, so that its jumps and variables are in range.
pub fn check(
    code: &[B],
    handlers: &[ExceptionTableEntry],
    arguments: &[Kind],
    locals: usize,
) -> Parsed<()> {
    // What a variable holds after a subroutine depends on the caller.
    let has_subroutines = code.iter().any(|it| matches!(it, B::Jsr(_) | B::Jsr_w(_)));
    if has_subroutines || code.len() * locals > MAX_CELLS {
        return Ok(());
    }
    let slots = arguments
        .iter()
        .flat_map(|&kind| [Some(kind), None].into_iter().take(kind.width().into()));
    let mut states: Vec<Option<Vec<Option<Kind>>>> = vec![None; code.len()];
    let mut pending = vec![(
        0,
        slots
            .chain(std::iter::repeat(None))
            .take(locals)
            .collect::<Vec<_>>(),
    )];
    while let Some((at, mut held)) = pending.pop() {
        if let Some(known) = &states[at] {
            held.iter_mut()
                .zip(known)
                .filter(|(a, b)| a != b)
                .for_each(|(kind, _)| *kind = None);
            if held == *known {
                continue;
            }
        }
        states[at] = Some(held.clone());
        let covering = handlers
            .iter()
            .filter(|it| it.range_pc.contains(&(at as u16)));
        pending.extend(covering.map(|it| (it.handler_pc.into(), held.clone())));
        if let Some((kind, slot)) = opcodes::store(&code[at]) {
            held[usize::from(slot)] = Some(kind);
        } else if let Some((kind, slot)) = opcodes::load(&code[at])
            && held[usize::from(slot)] != Some(kind)
        {
            return Err(format!("it reads local variable {slot} as the wrong type"));
        }
        let targets = translate::transfers(&code[at], at);
        let falls_through = targets.is_none() || opcodes::conditional(&code[at]).is_some();
        pending.extend(
            targets
                .into_iter()
                .flatten()
                .map(|target| (target as usize, held.clone())),
        );
        if falls_through {
            pending.push((at + 1, held));
        }
    }
    Ok(())
}
