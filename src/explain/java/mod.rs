//! Terms as Java expressions over the names of the inputs.

mod calls;
mod conditions;
mod elements;
mod numbers;

use engine::harness::inputs::{Part, Variable};
use engine::paths::method::inputs::Form;
use engine::paths::method::state::State;
use program::{MethodId, Program, Type, keyword};
use sjvm::KeptCalls;
use solver::{Primitive, TermId, Terms, VarId};

use super::request::imports;
use crate::java::{Expr, Imports};
pub use conditions::Hazard;

/// Terms share their parts, so the text of one can grow exponentially.
const MAX_NODES: usize = 1000;
const ELLIPSIS: &str = "...";

/// What a variable is a part of, by its position.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Owner {
    Input(usize),
    Call(usize),
}

pub struct Names<'a> {
    program: &'a Program,
    pub imports: Imports<'a>,
    /// With the inputs of the paths so far.
    pub state: State,
    /// Those of the path that is being described, by their numbers.
    pub variables: Vec<Variable<usize>>,
    pub calls: KeptCalls,
    /// Whether some text was cut short.
    pub is_abridged: bool,
}

impl<'a> Names<'a> {
    pub fn new(program: &'a Program, method: MethodId, state: &State) -> Self {
        Self {
            program,
            imports: imports(program, method),
            state: state.clone(),
            variables: Vec::new(),
            calls: KeptCalls::default(),
            is_abridged: false,
        }
    }

    pub fn translator<'b>(&'b mut self, terms: &'b mut Terms) -> Translator<'a, 'b> {
        Translator {
            names: self,
            terms,
            nodes: 0,
            is_in_condition: false,
        }
    }

    /// A part of a path's condition.
    pub fn condition(&mut self, terms: &mut Terms, term: TermId) -> Expr {
        let mut translator = self.translator(terms);
        translator.is_in_condition = true;
        translator.condition(term)
    }

    fn variable(&self, variable: VarId) -> Variable<Owner> {
        let Some(at) = self.calls.owner(variable) else {
            let Variable { input, part, ty } = self.variables[variable.0 as usize];
            let input = Owner::Input(input);
            return Variable { input, part, ty };
        };
        let (call, input) = (&self.calls.0[at], Owner::Call(at));
        let (part, ty) = match (call.ty, variable.0 as usize - call.variables.start) {
            (Some(ty), _) => (Part::Whole, ty),
            (None, 0) => (Part::Length, Primitive::Int),
            (None, after) => (Part::Element(after - 1), Primitive::Char),
        };
        Variable { input, part, ty }
    }

    /// `None` for the result of a call.
    fn form(&self, owner: Owner) -> Option<&Form> {
        match owner {
            Owner::Input(input) => Some(&self.state.inputs[input].form),
            Owner::Call(_) => None,
        }
    }
}

/// Builds one expression.
pub struct Translator<'a, 'b> {
    names: &'b mut Names<'a>,
    terms: &'b mut Terms,
    nodes: usize,
    is_in_condition: bool,
}

impl Translator<'_, '_> {
    /// A term as a value of this type.
    pub fn typed(&mut self, ty: Primitive, term: TermId) -> Expr {
        match ty {
            Primitive::Boolean => self.boolean(term),
            Primitive::Char if !self.is_char(term) => self.number(term).cast(&Type::Primitive(ty)),
            _ => self.number(term),
        }
    }

    fn variable(&self, term: TermId) -> Option<Variable<Owner>> {
        Some(self.names.variable(self.terms.as_variable(term)?))
    }

    /// Of an owner that has a length.
    fn is_text(&self, owner: Owner) -> bool {
        matches!(self.names.form(owner), None | Some(Form::Text))
    }

    fn whole(&mut self, owner: Owner) -> Expr {
        match owner {
            Owner::Input(input) => Expr::name(&self.names.state.inputs[input].name),
            Owner::Call(at) => self.call(at),
        }
    }

    fn name(&mut self, Variable { input, part, .. }: Variable<Owner>) -> Expr {
        match (self.names.form(input), part) {
            // Two boxes would compare by identity.
            (Some(&Form::Boxed(ty)), _) => {
                (self.whole(input)).call(&format!("{}Value", keyword(ty)), [])
            }
            (_, Part::Whole) => self.whole(input),
            (_, Part::Length) if self.is_text(input) => self.whole(input).call("length", []),
            (_, Part::Length) => Expr::Length(self.whole(input).into()),
            (_, Part::Element(at)) => self.element(input, Expr::int(at as i64)),
        }
    }

    fn element(&mut self, owner: Owner, index: Expr) -> Expr {
        match self.is_text(owner) {
            true => self.whole(owner).call("charAt", [index]),
            false => self.whole(owner).index(index),
        }
    }

    /// What stands for the rest of a text that has grown too long.
    fn abridged(&mut self) -> Option<Expr> {
        self.nodes += 1;
        self.names.is_abridged |= self.nodes > MAX_NODES;
        (self.nodes > MAX_NODES).then(|| Expr::name(ELLIPSIS))
    }
}
