//! Writes a number as the constant that the code has for it.

use engine::catalog::Probe;
use engine::harness::case::Arg;
use program::MethodId;
use solver::Primitive;

use super::body::Body;
use crate::java::Expr;
use crate::suite::{Check, Expected, name_at};

impl Body<'_, '_> {
    pub fn constant_at(&self, step: usize, position: usize) -> Option<Expr> {
        let Arg::Number(Primitive::Int, bits) = self.case.steps[step].args[position] else {
            return None;
        };
        let property = name_at(self.subject, self.case, step, position)?;
        self.constant(self.invokable(step).method()?, &property, bits)
    }

    pub fn constant_in(&self, check: &Check) -> Option<Expr> {
        let getter = check.view.via.last()?;
        let (Probe::Method(method), &Expected::Number(Primitive::Int, bits)) =
            (getter.probe, &check.expected)
        else {
            return None;
        };
        self.constant(method, getter.name.strip_prefix("get")?, bits)
    }

    fn constant(&self, accessor: MethodId, property: &str, bits: u64) -> Option<Expr> {
        let class = self.program.method(accessor).class;
        let field = self
            .catalog
            .codes(self.access)
            .name(class, property, bits as i64)?;
        Some(Expr::static_field(self.program, field))
    }
}
