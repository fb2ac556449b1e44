//! Writes a number as the constant that the code has for it.

use engine::catalog::Probe;
use engine::harness::case::{Arg, Step};
use solver::Primitive;

use super::body::Body;
use crate::java::Expr;
use crate::suite::{Check, Expected, name_at};

impl Body<'_, '_> {
    pub fn constant_at(&self, step: usize, position: usize) -> Option<Expr> {
        let Arg::Number(Primitive::Int, bits) = self.case.steps[step].args[position] else {
            return None;
        };
        self.constant(&name_at(self.subject, self.case, step, position)?, bits)
    }

    pub fn constant_in(&self, check: &Check) -> Option<Expr> {
        let Expected::Number(Primitive::Int, bits) = check.expected else {
            return None;
        };
        let getter = check
            .view
            .via
            .last()
            .filter(|it| matches!(it.probe, Probe::Method(_)))?;
        let property = getter.name.strip_prefix("get")?;
        // What the test has set as a number is asserted as one.
        let is_set = |(step, call): (usize, &Step)| {
            (0..call.args.len()).any(|at| {
                call.args[at] == Arg::Number(Primitive::Int, bits)
                    && name_at(self.subject, self.case, step, at)
                        .is_some_and(|it| it.eq_ignore_ascii_case(property))
                    && self.constant_at(step, at).is_none()
            })
        };
        self.constant(property, bits)
            .filter(|_| !self.case.steps.iter().enumerate().any(is_set))
    }

    fn constant(&self, property: &str, bits: u64) -> Option<Expr> {
        let field = self
            .catalog
            .codes(self.access)
            .name(property, bits as i64)?;
        Some(Expr::static_field(self.program, field))
    }
}
