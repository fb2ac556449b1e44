//! Terms as Java expressions over the names of the inputs.

mod conditions;
mod numbers;

use engine::harness::inputs::Part;
use engine::paths::method::inputs::{Form, Variable};
use engine::paths::method::state::State;
use program::{MethodId, Program, Type, keyword};
use solver::{Node, Primitive, TermId, Terms};

use super::request::imports;
use crate::java::{Expr, Imports};

/// Terms share their parts, so the text of one can grow exponentially.
const MAX_NODES: usize = 1000;
const ELLIPSIS: &str = "...";

pub struct Names<'a> {
    pub imports: Imports<'a>,
    /// With the inputs of the paths so far.
    pub state: State,
    /// Those of the path that is being described, by their numbers.
    pub variables: Vec<Variable>,
    /// Whether some text was cut short.
    pub is_abridged: bool,
}

impl<'a> Names<'a> {
    pub fn new(program: &'a Program, method: MethodId, state: &State) -> Self {
        Self {
            imports: imports(program, method),
            state: state.clone(),
            variables: Vec::new(),
            is_abridged: false,
        }
    }

    pub fn translator<'b>(&'b mut self, terms: &'b mut Terms) -> Translator<'a, 'b> {
        Translator {
            names: self,
            terms,
            nodes: 0,
        }
    }

    fn name(&self, variable: Variable) -> Expr {
        let input = &self.state.inputs[variable.input];
        let whole = Expr::name(&input.name);
        match (&input.form, variable.part) {
            // Two boxes would compare by identity.
            (Form::Boxed(ty), _) => whole.call(&format!("{}Value", keyword(*ty)), []),
            (_, Part::Whole) => whole,
            (Form::Text, Part::Length) => whole.call("length", []),
            (_, Part::Length) => Expr::Length(whole.into()),
            (_, Part::Element(at)) => self.element(variable.input, Expr::int(at as i64)),
        }
    }

    fn element(&self, input: usize, index: Expr) -> Expr {
        let input = &self.state.inputs[input];
        match input.form {
            Form::Text => Expr::name(&input.name).call("charAt", [index]),
            _ => Expr::name(&input.name).index(index),
        }
    }
}

/// Builds one expression.
pub struct Translator<'a, 'b> {
    names: &'b mut Names<'a>,
    terms: &'b mut Terms,
    nodes: usize,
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

    fn variable(&self, term: TermId) -> Option<Variable> {
        match self.terms.node(term) {
            Node::Var(it) => Some(self.names.variables[it.0 as usize]),
            _ => None,
        }
    }

    /// What stands for the rest of a text that has grown too long.
    fn abridged(&mut self) -> Option<Expr> {
        self.nodes += 1;
        self.names.is_abridged |= self.nodes > MAX_NODES;
        (self.nodes > MAX_NODES).then(|| Expr::name(ELLIPSIS))
    }
}
