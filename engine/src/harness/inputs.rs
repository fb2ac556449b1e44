//! What each solver variable stands for.

use solver::{Model, Primitive, TermId, Terms};

use super::case::{Arg, Case};
use crate::catalog::Catalog;

/// The longest array and the longest string that the solver may ask for in a case.
pub const MAX_ARRAY: usize = 128;
pub const MAX_TEXT: usize = 1100;
/// What a string is lengthened with.
pub const FILLER: u16 = b'a' as u16;

/// A number, named by its access path: an input, and a part of that. The name is the same in every
/// run, whichever other inputs a run has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variable<I> {
    pub input: I,
    pub part: Part,
    pub ty: Primitive,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    Whole,
    /// Of a string or an array, as is an element.
    Length,
    Element(usize),
}

/// An input of a case.
#[derive(Clone, Copy, Debug)]
pub struct CaseInput {
    pub step: usize,
    /// `None` for the array that the step makes of its arguments.
    pub arg: Option<usize>,
}

impl<I> Variable<I> {
    pub fn length_of(input: I) -> Self {
        let (part, ty) = (Part::Length, Primitive::Int);
        Self { input, part, ty }
    }

    /// Makes it a new variable of the solver. `longest` bounds it if it is a length.
    pub fn declare(&self, terms: &mut Terms, bits: u64, longest: usize) -> TermId {
        match self.part {
            Part::Length => terms.bounded_variable(0, longest.max(bits as usize) as i32, bits),
            Part::Whole | Part::Element(_) => terms.variable(self.ty, bits),
        }
    }
}

impl Case {
    /// The case with the values of a model.
    #[must_use]
    pub fn solved(&self, catalog: &Catalog, inputs: &[Variable<CaseInput>], model: &Model) -> Self {
        let mut case = self.clone();
        for (variable, bits) in model.changes() {
            let Variable { input, part, .. } = inputs[variable.0 as usize];
            let Some(step) = case.steps.get_mut(input.step) else {
                continue;
            };
            let Some(arg) = input.arg else {
                let element = catalog.invokable(step.call).parameter(0).ty;
                let last = step.args.last().filter(|it| it.result().is_some());
                let filler = last.map_or_else(|| Arg::plain_for(catalog, element), Arg::clone);
                step.args.resize(bits as usize, filler);
                continue;
            };
            match (part, step.args.get_mut(arg)) {
                (Part::Whole, Some(Arg::Number(_, value) | Arg::Boxed(_, value))) => *value = bits,
                (part, Some(Arg::Text(text))) => {
                    let mut units = text.to_vec();
                    match part {
                        Part::Element(at) if at < units.len() => units[at] = bits as u16,
                        Part::Length => units.resize(bits as usize, FILLER),
                        _ => {}
                    }
                    *text = units.into();
                }
                _ => {}
            }
        }
        case
    }
}
