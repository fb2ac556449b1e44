//! Prints terms as Java over the names of the inputs.

mod conditions;
mod numbers;

use engine::harness::inputs::Part;
use engine::paths::method::inputs::{Form, Variable};
use engine::paths::method::state::State;
use program::{MethodId, Program, keyword};
use solver::{Node, Primitive, TermId, Terms};

use super::request::imports;
use crate::junit::imports::Imports;
use crate::junit::literals;

/// Terms share their parts, so the text of one can grow exponentially.
const MAX_NODES: usize = 1000;

/// How tightly an expression binds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Choice,
    Or,
    And,
    Bits,
    Comparison,
    Shift,
    Sum,
    Product,
    Unary,
    Primary,
}

pub struct Java(pub String, pub Level);

impl Java {
    /// Its text as an operand that must bind this tightly.
    pub fn at(self, level: Level) -> String {
        if self.1 < level {
            format!("({})", self.0)
        } else {
            self.0
        }
    }
}

pub struct Names<'a> {
    pub imports: Imports<'a>,
    state: &'a State,
    variables: Vec<Variable>,
    /// Whether some text was cut short.
    pub is_abridged: bool,
}

impl<'a> Names<'a> {
    pub fn new(
        program: &'a Program,
        method: MethodId,
        state: &'a State,
        max_length: usize,
    ) -> Self {
        Self {
            imports: imports(program, method),
            state,
            variables: (state.inputs.iter().enumerate())
                .flat_map(|(at, it)| it.variables(at, max_length))
                .collect(),
            is_abridged: false,
        }
    }

    pub fn printer<'b>(&'b mut self, terms: &'b mut Terms) -> Printer<'a, 'b> {
        Printer {
            names: self,
            terms,
            nodes: 0,
        }
    }

    fn variable(&self, terms: &Terms, term: TermId) -> Option<Variable> {
        match terms.node(term) {
            Node::Var(it) => Some(self.variables[it.0 as usize]),
            _ => None,
        }
    }

    fn name(&self, variable: Variable) -> String {
        let input = &self.state.inputs[variable.input];
        match (&input.form, variable.part) {
            // Two boxes would compare by identity.
            (Form::Boxed(ty), _) => format!("{}.{}Value()", input.name, keyword(*ty)),
            (_, Part::Whole) => input.name.clone(),
            (Form::Text, Part::Length) => format!("{}.length()", input.name),
            (_, Part::Length) => format!("{}.length", input.name),
            (_, Part::Element(at)) => self.element(variable.input, &at.to_string()),
        }
    }

    fn element(&self, input: usize, index: &str) -> String {
        let input = &self.state.inputs[input];
        match input.form {
            Form::Text => format!("{}.charAt({index})", input.name),
            _ => format!("{}[{index}]", input.name),
        }
    }

    pub fn literal(&mut self, ty: Primitive, bits: u64) -> Java {
        let text = literals::number(&mut self.imports, ty, bits);
        let level = match ty {
            Primitive::Char => Level::Primary,
            _ if text.contains(' ') => Level::Sum,
            _ if text.starts_with('-') => Level::Unary,
            _ => Level::Primary,
        };
        Java(text, level)
    }
}

/// Prints one expression.
pub struct Printer<'a, 'b> {
    names: &'b mut Names<'a>,
    terms: &'b mut Terms,
    nodes: usize,
}

impl Printer<'_, '_> {
    /// A term as a value of this type.
    pub fn typed(&mut self, ty: Primitive, term: TermId) -> Java {
        match ty {
            Primitive::Boolean => self.boolean(term),
            Primitive::Char if !self.is_char(term) => Java(
                format!("(char) {}", self.number(term).at(Level::Unary)),
                Level::Unary,
            ),
            _ => self.number(term),
        }
    }

    fn variable(&self, term: TermId) -> Option<Variable> {
        self.names.variable(self.terms, term)
    }

    /// What stands for the rest of a text that has grown too long.
    fn abridged(&mut self) -> Option<Java> {
        self.nodes += 1;
        self.names.is_abridged |= self.nodes > MAX_NODES;
        (self.nodes > MAX_NODES).then(|| Java("...".into(), Level::Primary))
    }
}
