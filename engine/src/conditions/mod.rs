//! The Java expressions that users write about a call: assumptions, goals and fixed values.

pub mod annotations;
mod bind;
mod members;
mod operators;
mod parse;
#[cfg(test)]
mod tests;
mod tokens;
mod wording;

use std::ops::Range;

use program::{ClassId, MethodId, Program};
use sjvm::Formula;

pub use bind::{Scope, Time};
use parse::{Syntax, Tree};

/// Bytes of an expression's text.
pub type Span = Range<usize>;

/// What is wrong with an expression, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub span: Span,
    pub message: String,
    /// The expression names something that this method lacks. It may suit another.
    pub is_unknown_name: bool,
}

impl Problem {
    pub fn at(span: &Span, message: impl Into<String>) -> Self {
        Self {
            span: span.clone(),
            message: message.into(),
            is_unknown_name: false,
        }
    }
}

/// An expression that parses, but is not yet tied to a method.
#[derive(Clone, Debug)]
pub struct Expression {
    /// The option that it came with.
    option: &'static str,
    pub text: String,
    tree: Tree,
}

impl Expression {
    pub fn parse(option: &'static str, text: &str) -> Result<Self, String> {
        let tree = parse::parse(text).map_err(|problem| describe(option, text, &problem))?;
        Ok(Self {
            option,
            text: text.into(),
            tree,
        })
    }

    /// The message for a problem, with the text and a mark under the place.
    pub fn describe(&self, problem: &Problem) -> String {
        describe(self.option, &self.text, problem)
    }

    pub fn condition(&self, scope: &Scope) -> Result<Formula, Problem> {
        scope.condition(&self.tree)
    }

    /// The operands of its outermost `&&`s.
    fn operands(&self) -> Vec<&Tree> {
        let (mut pending, mut found) = (vec![&self.tree], Vec::new());
        while let Some(tree) = pending.pop() {
            match &tree.syntax {
                Syntax::Binary("&&", both) => pending.extend(both.iter().rev()),
                _ => found.push(tree),
            }
        }
        found
    }

    pub fn conjuncts(&self, scope: &Scope) -> Result<Vec<(Span, Formula)>, Problem> {
        let bind = |tree: &Tree| Ok((tree.span.clone(), scope.condition(tree)?));
        self.operands().into_iter().map(bind).collect()
    }

    /// The parameter or field that it names, and its class.
    pub fn variable(&self, scope: &Scope) -> Result<(Formula, ClassId), Problem> {
        match scope.bind(&self.tree)? {
            (variable @ (Formula::Argument(_) | Formula::Field(..)), ty) => {
                Ok((variable, scope.class_of(ty)))
            }
            _ => Err(Problem::at(
                &self.tree.span,
                "expected a parameter, or a field that is no constant",
            )),
        }
    }

    /// Its value, as a variable of this class would take it.
    pub fn value(&self, scope: &Scope, class: ClassId) -> Result<Formula, Problem> {
        scope.assigned(&self.tree, class)
    }

    /// The methods that it makes sense for. If there is none, the problem of the nearest.
    pub fn suited(
        &self,
        program: &Program,
        methods: &[MethodId],
        time: Time,
    ) -> Result<Vec<MethodId>, String> {
        let (mut suited, mut problems) = (Vec::new(), Vec::new());
        for &method in methods {
            match self.condition(&Scope::new(program, method, time)) {
                Ok(_) => suited.push(method),
                Err(problem) => problems.push(problem),
            }
        }
        problems.reverse();
        let nearest = (problems.iter()).max_by_key(|it| (!it.is_unknown_name, it.span.start));
        match nearest {
            _ if !suited.is_empty() => Ok(suited),
            Some(problem) => Err(self.describe(problem)),
            None => Err(format!(
                "{}: there is no method to apply it to",
                self.option
            )),
        }
    }
}

fn describe(option: &str, text: &str, problem: &Problem) -> String {
    /// The characters that are shown on either side of the place's start.
    const CONTEXT: usize = 60;
    let shown = |it: char| if it.is_control() { ' ' } else { it };
    let before: Vec<char> = text[..problem.span.start].chars().map(shown).collect();
    let after: Vec<char> = text[problem.span.start..].chars().map(shown).collect();
    let ellipsis = |part: &[char]| if part.len() > CONTEXT { "..." } else { "" };
    let left = String::from_iter(&before[before.len().saturating_sub(CONTEXT)..]);
    let left = format!("{}{left}", ellipsis(&before));
    let right = String::from_iter(after.iter().take(CONTEXT));
    let width = text[problem.span.clone()].chars().count();
    format!(
        "{option}, column {}: {}\n  {left}{right}{}\n  {}{}",
        before.len() + 1,
        problem.message,
        ellipsis(&after),
        " ".repeat(left.chars().count()),
        "^".repeat(width.clamp(1, CONTEXT)),
    )
}
