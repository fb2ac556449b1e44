//! The `try` statements in which static methods or constructions are mocked.

use program::{ClassId, Type};

use super::body::{Body, Context};
use super::mocks::mockito;
use crate::java::{Expr, Statement, Variable};

impl Body<'_, '_> {
    /// The scope that a step opens, or in whose opening it is written.
    pub fn scope_around(&self, step: usize) -> Option<usize> {
        let stubbed = self.case.steps[step].receiver(self.catalog);
        let of_constructions = stubbed.filter(|&it| self.holds_constructions(it));
        of_constructions.or(self.case.opens_scope(self.catalog, step).then_some(step))
    }

    /// Whether a step's variable is a `MockedConstruction`.
    pub fn holds_constructions(&self, step: usize) -> bool {
        self.case.constructed(self.catalog, step).is_some() && !self.is_left(step)
    }

    /// The stubbings of mocked constructions stand in a lambda, so the scope opens at the last.
    pub fn opening(&mut self, scope: usize, step: usize) -> Option<Statement> {
        (step + 1..self.case.len())
            .all(|it| self.scope_around(it) != Some(scope))
            .then_some(())?;
        let (ty, name) = (self.value_type(scope), self.variables[scope].clone()?);
        let value = self.expression(scope, Context::Typed);
        Some(Statement::Try(
            vec![Variable::new(ty, name, Some(value))],
            Vec::new(),
        ))
    }

    pub fn scope(&mut self, step: usize, mock: ClassId) -> Expr {
        let literal = self.class(self.program.mocked_class(mock)).field("class");
        let (name, more) = match self.case.constructed(self.catalog, step) {
            Some(ty) => ("mockConstruction", self.initialiser(step, ty)),
            None => {
                let real = Expr::class_named("org/mockito/Answers").field("CALLS_REAL_METHODS");
                (
                    "mockStatic",
                    self.program.calls_real_methods(mock).then_some(real),
                )
            }
        };
        mockito(name, std::iter::once(literal).chain(more))
    }

    fn initialiser(&mut self, scope: usize, ty: &Type) -> Option<Expr> {
        let mock = self.name_for(ty);
        let context = self.unused_name("context", std::slice::from_ref(&mock));
        let mut stubbings = Vec::new();
        for step in scope + 1..self.case.len() {
            if let Some(stubbing) = self.invokable(step).stubbing()
                && self.scope_around(step) == Some(scope)
            {
                stubbings.push(self.stubbing(step, stubbing, Expr::name(&mock)));
            }
        }
        let body = match stubbings.len() {
            0 | 1 => stubbings.pop()?,
            _ => Expr::Block(stubbings.into_iter().map(Expr::statement).collect()),
        };
        Some(Expr::Lambda(vec![mock, context], body.into()))
    }
}
