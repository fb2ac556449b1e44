//! Like calls in a row as a loop.

use engine::harness::case::{Arg, Step};
use solver::Primitive;

use super::body::Body;
use crate::java::{Expr, Operator, Statement};

/// So many like calls in a row become a loop.
const SHORTEST_LOOP: usize = 4;
const COUNTER: &str = "i";

/// How an argument changes from one call to the next, if a loop can say that.
fn stride(from: &Arg, to: &Arg) -> Option<i64> {
    match (from, to) {
        _ if from == to => Some(0),
        (Arg::Number(ty, from), Arg::Number(other, to))
        | (Arg::Boxed(ty, from), Arg::Boxed(other, to)) => {
            let is_countable = ty == other && matches!(ty, Primitive::Int | Primitive::Long);
            let is_small = (*from as i64).unsigned_abs() < 1 << 30;
            let stride = to.wrapping_sub(*from) as i64;
            (is_countable && is_small && stride.unsigned_abs() == 1).then_some(stride)
        }
        _ => None,
    }
}

fn strides(from: &Step, to: &Step) -> Option<Vec<i64>> {
    (from.call == to.call && from.args.len() == to.args.len()).then_some(())?;
    let pairs = from.args.iter().zip(&to.args);
    pairs.map(|(from, to)| stride(from, to)).collect()
}

fn counter(ty: Primitive, start: i64, stride: i64) -> Expr {
    let (count, number) = (Expr::name(COUNTER), |it| Expr::Number(ty, it as u64));
    match (start, stride, ty) {
        (0, 1, Primitive::Int) => count,
        (0, _, Primitive::Int) => Expr::Negate(count.into()),
        (0.., 1, _) => count.infix(Operator::Add, number(start)),
        (_, 1, _) => count.infix(Operator::Sub, number(-start)),
        _ => number(start).infix(Operator::Sub, count),
    }
}

impl Body<'_, '_> {
    /// A loop over the like calls from `first` on and before `end`, and how many steps it stands for.
    pub fn repetition(&mut self, first: usize, end: usize) -> Option<(Statement, usize)> {
        let steps = &self.case.steps[first..end];
        let wanted = strides(steps.first()?, steps.get(1)?)?;
        let is_alike = |pair: &&[Step]| strides(&pair[0], &pair[1]).as_ref() == Some(&wanted);
        let alike = first..=first + steps.windows(2).take_while(is_alike).count();
        let count = alike
            .take_while(|&step| self.mentions(step) == 0 && self.scope_around(step).is_none())
            .count();
        if count < SHORTEST_LOOP {
            return None;
        }
        for (position, (arg, stride)) in steps[0].args.iter().zip(wanted).enumerate() {
            if let (Arg::Number(ty, start) | Arg::Boxed(ty, start), -1 | 1) = (arg, stride) {
                let value = counter(*ty, *start as i64, stride);
                self.stand_ins.insert((first, position), value);
            }
        }
        let body = vec![self.statement(first)?];
        Some((Statement::Count(COUNTER, count, body), count))
    }
}
