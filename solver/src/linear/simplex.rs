//! An exact simplex over bounded integer variables, with branch and bound.
//!
//! Each row keeps integer coefficients over one denominator. Variables outside the basis always
//! have whole values, so no other fractions arise. Overflow of `i128` gives up.

use crate::bounds::{Wide, end, restrict};
use crate::layer::Meter;

const MAX_DEPTH: usize = 96;
/// A multiplication and a share of a greatest common divisor, in 128 bits.
const WORK_PER_CELL: usize = 2;

/// Bounds on some variables.
pub(super) type Case = Vec<(usize, Wide)>;

/// `denominator * basic = coefficients · nonbasic`, with a positive denominator.
struct Row {
    basic: usize,
    denominator: i128,
    coefficients: Vec<i128>,
}

pub(super) struct Simplex {
    bounds: Vec<Wide>,
    /// Meaningful for nonbasic variables.
    values: Vec<i128>,
    nonbasic: Vec<usize>,
    rows: Vec<Row>,
}

pub(super) fn gcd(a: i128, b: i128) -> i128 {
    let (mut a, mut b) = (a.unsigned_abs(), b.unsigned_abs());
    while b != 0 && a != 1 {
        (a, b) = (b, a % b);
    }
    a as i128
}

impl Row {
    fn reduce(&mut self) {
        let coefficients = self.coefficients.iter().copied();
        let divisor = coefficients.fold(self.denominator, gcd) * self.denominator.signum();
        if divisor != 1 {
            self.denominator /= divisor;
            self.coefficients.iter_mut().for_each(|it| *it /= divisor);
        }
    }

    /// This row with `solved` in place of the variable of a column, unless that overflows.
    fn substitute(&self, column: usize, solved: &Row) -> Option<Row> {
        let factor = self.coefficients[column];
        let cells = self.coefficients.iter().zip(&solved.coefficients);
        let cells = cells.enumerate().map(|(j, (&own, &substituted))| {
            let own = if j == column { 0 } else { own };
            own.checked_mul(solved.denominator)?
                .checked_add(substituted.checked_mul(factor)?)
        });
        let mut row = Row {
            basic: self.basic,
            denominator: self.denominator.checked_mul(solved.denominator)?,
            coefficients: cells.collect::<Option<_>>()?,
        };
        row.reduce();
        Some(row)
    }
}

impl Simplex {
    /// The first variables are free to move from `start`. Each row defines one more.
    pub fn new(bounds: Vec<Wide>, start: &[i128], rows: Vec<Vec<i128>>) -> Simplex {
        let rows = rows.into_iter().zip(start.len()..);
        let rows = rows.map(|(coefficients, basic)| Row {
            basic,
            denominator: 1,
            coefficients,
        });
        let mut values = start.to_vec();
        values.resize(bounds.len(), 0);
        Simplex {
            bounds,
            values,
            nonbasic: (0..start.len()).collect(),
            rows: rows.collect(),
        }
    }

    /// Looks for whole values that meet one case of each choice. The outer `None` is "gave up".
    pub fn solve(&mut self, choices: &[[Case; 2]], meter: &mut Meter) -> Option<Option<Vec<i128>>> {
        self.eliminate_equations(meter)?;
        self.branch(choices, 0, meter)
    }

    fn is_fixed(&self, variable: usize) -> bool {
        self.bounds[variable].0 == self.bounds[variable].1
    }

    /// Solves each equation for its variable with the smallest coefficient.
    fn eliminate_equations(&mut self, meter: &mut Meter) -> Option<()> {
        for index in 0..self.rows.len() {
            let row = &self.rows[index];
            let open = (0..self.nonbasic.len())
                .filter(|&j| row.coefficients[j] != 0 && !self.is_fixed(self.nonbasic[j]));
            if self.is_fixed(row.basic)
                && let Some(column) = open.min_by_key(|&j| row.coefficients[j].unsigned_abs())
            {
                self.pivot(index, column, meter)?;
            }
        }
        Some(())
    }

    fn branch(
        &mut self,
        choices: &[[Case; 2]],
        depth: usize,
        meter: &mut Meter,
    ) -> Option<Option<Vec<i128>>> {
        if depth > MAX_DEPTH {
            return None;
        }
        if self.bounds.iter().any(|bounds| bounds.0 > bounds.1)
            || !self.make_feasible(meter)?
            || self.fails_divisibility()?
        {
            return Some(None);
        }
        let mut values = self.values.clone();
        let mut fractional: Option<(usize, i128)> = None;
        for row in &self.rows {
            let numerator = self.numerator(row)?;
            values[row.basic] = numerator.div_euclid(row.denominator);
            let room = self.bounds[row.basic].1 - self.bounds[row.basic].0;
            if numerator % row.denominator != 0 && fractional.is_none_or(|(_, least)| room < least)
            {
                fractional = Some((row.basic, room));
            }
        }
        let holds = |case: &Case| {
            case.iter()
                .all(|&(variable, (min, max))| (min..=max).contains(&values[variable]))
        };
        let cases = match fractional {
            Some((variable, _)) => {
                let (floor, (min, max)) = (values[variable], self.bounds[variable]);
                let down = vec![(variable, (min, floor))];
                let up = vec![(variable, (floor + 1, max))];
                if floor < 0 { [up, down] } else { [down, up] }
            }
            None => match choices.iter().find(|cases| !cases.iter().any(holds)) {
                Some(cases) => cases.clone(),
                None => return Some(Some(values)),
            },
        };
        let mut outcome = Some(None);
        for case in cases {
            let saved = self.bounds.clone();
            for (variable, limits) in case {
                restrict(&mut self.bounds[variable], limits);
            }
            match self.branch(choices, depth + 1, meter) {
                Some(None) => {}
                None if !meter.is_exhausted() => outcome = None,
                settled => return settled,
            }
            self.bounds = saved;
        }
        outcome
    }

    fn numerator(&self, row: &Row) -> Option<i128> {
        self.partial_sum(row, |_| true)
    }

    fn partial_sum(&self, row: &Row, counts: impl Fn(usize) -> bool) -> Option<i128> {
        let cells = row.coefficients.iter().zip(&self.nonbasic);
        let mut terms = cells.filter(|&(&c, &v)| c != 0 && counts(v));
        terms.try_fold(0i128, |sum, (coefficient, &variable)| {
            sum.checked_add(coefficient.checked_mul(self.values[variable])?)
        })
    }

    /// Whether some row has no whole solution, as in `2x = 4y + 1`.
    fn fails_divisibility(&self) -> Option<bool> {
        for row in self.rows.iter().filter(|row| row.denominator != 1) {
            let cells = row.coefficients.iter().zip(&self.nonbasic);
            let open = cells.filter(|&(_, &v)| !self.is_fixed(v));
            let divisor = open.fold(row.denominator, |all, (&each, _)| gcd(all, each));
            if self.partial_sum(row, |variable| self.is_fixed(variable))? % divisor != 0 {
                return Some(true);
            }
        }
        Some(false)
    }

    /// Finds a rational solution. Bland's rule, the least variable first, rules out cycles.
    fn make_feasible(&mut self, meter: &mut Meter) -> Option<bool> {
        loop {
            meter.charge(40 + self.rows.len() * (4 + self.nonbasic.len()));
            if meter.is_exhausted() {
                return None;
            }
            for &variable in &self.nonbasic {
                let (min, max) = self.bounds[variable];
                self.values[variable] = self.values[variable].clamp(min, max);
            }
            let mut violated: Option<(usize, usize, bool)> = None;
            for (index, row) in self.rows.iter().enumerate() {
                let (numerator, (min, max)) = (self.numerator(row)?, self.bounds[row.basic]);
                let is_low = numerator < min.checked_mul(row.denominator)?;
                if (is_low || numerator > max.checked_mul(row.denominator)?)
                    && violated.is_none_or(|(least, ..)| row.basic < least)
                {
                    violated = Some((row.basic, index, is_low));
                }
            }
            let Some((basic, index, is_low)) = violated else {
                return Some(true);
            };
            let can_help = |&column: &usize| {
                let (variable, coefficient) =
                    (self.nonbasic[column], self.rows[index].coefficients[column]);
                let limit = end(self.bounds[variable], (coefficient > 0) == is_low);
                coefficient != 0 && self.values[variable] != limit
            };
            let columns = (0..self.nonbasic.len()).filter(can_help);
            let Some(column) = columns.min_by_key(|&column| self.nonbasic[column]) else {
                return Some(false);
            };
            self.pivot(index, column, meter)?;
            self.values[basic] = end(self.bounds[basic], !is_low);
        }
    }

    /// Exchanges a row's basic variable with a column's. Changes nothing on overflow.
    fn pivot(&mut self, index: usize, column: usize, meter: &mut Meter) -> Option<()> {
        let old = &self.rows[index];
        let negated = old.coefficients.iter().map(|each| each.checked_neg());
        let mut solved = Row {
            basic: self.nonbasic[column],
            denominator: old.coefficients[column],
            coefficients: negated.collect::<Option<_>>()?,
        };
        solved.coefficients[column] = old.denominator;
        solved.reduce();
        let mut updates = Vec::new();
        for (other, row) in self.rows.iter().enumerate() {
            if other != index && row.coefficients[column] != 0 {
                meter.charge(20 + WORK_PER_CELL * self.nonbasic.len());
                updates.push((other, row.substitute(column, &solved)?));
            }
        }
        self.nonbasic[column] = old.basic;
        for (other, row) in updates.into_iter().chain([(index, solved)]) {
            self.rows[other] = row;
        }
        Some(())
    }
}
