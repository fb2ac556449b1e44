//! Sums of multiples of unknowns.

use super::simplex::gcd;
use crate::Sort;
use crate::bounds::Wide;

/// Unknowns with their coefficients, by rising unknown. No coefficient is 0.
pub(super) type Sum = Vec<(usize, i128)>;

#[derive(Clone, Default, Debug)]
pub(super) struct Form {
    pub terms: Sum,
    pub constant: i128,
}

impl Form {
    pub fn constant(constant: i128) -> Form {
        Form {
            terms: Vec::new(),
            constant,
        }
    }

    pub fn unknown(unknown: usize) -> Form {
        Form {
            terms: vec![(unknown, 1)],
            constant: 0,
        }
    }

    /// `self + factor * other`. Callers scale only reduced forms and bare unknowns, so this fits.
    pub fn plus(&self, other: &Form, factor: i128) -> Form {
        let mut terms = self.terms.clone();
        let scale = |&(unknown, coefficient): &(usize, i128)| (unknown, coefficient * factor);
        terms.extend(other.terms.iter().map(scale));
        terms.sort_by_key(|term| term.0);
        terms.dedup_by(|later, earlier| {
            let same = later.0 == earlier.0;
            earlier.1 += if same { later.1 } else { 0 };
            same
        });
        terms.retain(|term| term.1 != 0);
        Form {
            terms,
            constant: self.constant + other.constant * factor,
        }
    }

    pub fn times(&self, factor: i128) -> Form {
        Form::default().plus(self, factor)
    }

    /// The form with the smallest coefficients that is congruent to this one in `sort`.
    pub fn reduced(mut self, sort: Sort) -> Form {
        let reduce = |value: i128| i128::from(sort.wrap(value as u64) as i64);
        self.terms.retain_mut(|term| {
            term.1 = reduce(term.1);
            term.1 != 0
        });
        self.constant = reduce(self.constant);
        self
    }

    /// The least and the greatest value, unless they overflow.
    pub fn span(&self, unknowns: &[Wide]) -> Option<Wide> {
        let mut span = (self.constant, self.constant);
        for &(unknown, coefficient) in &self.terms {
            let a = coefficient.checked_mul(unknowns[unknown].0)?;
            let b = coefficient.checked_mul(unknowns[unknown].1)?;
            span = (span.0.checked_add(a.min(b))?, span.1.checked_add(a.max(b))?);
        }
        Some(span)
    }

    /// Restates bounds on this form as bounds on a sum with coprime coefficients, the first of
    /// them positive. Rounding the bounds inwards is exact for whole unknowns.
    pub fn normalize(&self, (min, max): Wide) -> (Sum, Wide) {
        let divisor = self.terms.iter().fold(0, |all, it| gcd(all, it.1)).max(1);
        let sign = self.terms.first().map_or(1, |term| term.1.signum());
        let min = -(self.constant - min).div_euclid(divisor);
        let max = (max - self.constant).div_euclid(divisor);
        let terms = (self.terms.iter())
            .map(|&(unknown, coefficient)| (unknown, coefficient / divisor * sign));
        let bounds = if sign > 0 { (min, max) } else { (-max, -min) };
        (terms.collect(), bounds)
    }
}
