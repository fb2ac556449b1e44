//! The `try` that mocks what the constructor of the class under test makes, and ends right after it.

use super::body::{Body, Context};
use super::naming::noun;
use crate::java::{Expr, Statement, Variable};

impl Body<'_, '_> {
    /// Whether a step opens a scope that ends early. Its variable then holds the mock that was made.
    pub fn is_left(&self, step: usize) -> bool {
        self.case.opens_scope(self.catalog, step) && !self.case.is_open_at_end(self.catalog, step)
    }

    /// Whether a step is written in that `try`.
    pub fn is_in_closed_try(&self, step: usize) -> bool {
        let end = self.case.end_of_scopes(self.catalog);
        self.is_left(step) || end.is_some_and(|end| step + 1 == end)
    }

    /// The variables that the `try` which ends at a step fills, and the `try`.
    pub fn scoped_construction(&mut self, end: usize) -> (Vec<Variable>, Statement) {
        let (mut variables, mut resources, mut body) =
            (Vec::new(), Vec::<Variable>::new(), Vec::new());
        let scopes = Vec::from_iter((0..end).filter(|&it| self.is_left(it)));
        for step in [end - 1].into_iter().chain(scopes) {
            let mut value = self.expression(step, Context::Typed);
            if let Some(mocked) = self.case.constructed(self.catalog, step) {
                let taken = Vec::from_iter(resources.iter().map(|it| it.name.clone()));
                let name = self.unused_name(&format!("mocked{}", noun(mocked)), &taken);
                resources.push(Variable::new(self.value_type(step), &name, Some(value)));
                value = Expr::Name(name)
                    .call("constructed", [])
                    .call("get", [Expr::int(0)]);
            }
            match self.variables[step].clone().zip(self.declared_type(step)) {
                Some((name, ty)) => {
                    body.push(Expr::name(&name).assign(value).statement());
                    variables.push(Variable::new(ty, name, None));
                }
                None => body.extend((step + 1 == end).then(|| value.statement())),
            }
        }
        (variables, Statement::Try(resources, body))
    }
}
