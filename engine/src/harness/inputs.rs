//! Which part of a case each solver variable stands for.

use solver::Model;

use super::case::{Arg, Case};
use crate::catalog::Catalog;

/// The longest array and the longest string that the solver may ask for.
pub const MAX_ARRAY: usize = 128;
pub const MAX_TEXT: usize = 1100;
/// What a string is lengthened with.
pub const FILLER: u16 = b'a' as u16;

#[derive(Clone, Copy, Debug)]
pub struct Input {
    pub step: usize,
    pub arg: usize,
    pub part: Part,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Whole,
    Char(usize),
    /// Of a string.
    Length,
    /// How many arguments an array's step has.
    Elements,
}

impl Case {
    /// The case with the values of a model.
    #[must_use]
    pub fn solved(&self, catalog: &Catalog, inputs: &[Input], model: &Model) -> Self {
        let mut case = self.clone();
        for (variable, bits) in model.changes() {
            let input = inputs[variable.0 as usize];
            let Some(step) = case.steps.get_mut(input.step) else {
                continue;
            };
            if input.part == Part::Elements {
                let element = catalog.invokable(step.call).parameter(0).ty;
                let filler = step
                    .args
                    .last()
                    .filter(|last| matches!(last, Arg::Result(_)))
                    .cloned();
                step.args.resize(
                    bits as usize,
                    filler.unwrap_or_else(|| Arg::plain_for(catalog, element)),
                );
                continue;
            }
            match (input.part, step.args.get_mut(input.arg)) {
                (Part::Whole, Some(Arg::Number(_, value) | Arg::Boxed(_, value))) => *value = bits,
                (part, Some(Arg::Text(text))) => {
                    let mut units = text.to_vec();
                    match part {
                        Part::Char(at) => units
                            .iter_mut()
                            .skip(at)
                            .take(1)
                            .for_each(|it| *it = bits as u16),
                        _ => units.resize(bits as usize, FILLER),
                    }
                    *text = units.into();
                }
                _ => {}
            }
        }
        case
    }
}
