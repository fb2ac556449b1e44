//! A query evaluated at one assignment, which moves a variable at a time.

use crate::layer::Meter;
use crate::query::Query;
use crate::{Node, TermId};

pub(crate) struct Point<'q> {
    query: &'q Query,
    /// Pays for the moves.
    pub meter: &'q mut Meter,
    values: Vec<u64>,
    /// For each term, bit `n % 64` is set if it mentions variable `n`.
    mentions: Vec<u64>,
    /// The terms to recompute when the variable that moved last moves again.
    users: Vec<TermId>,
    moving: Option<usize>,
}

impl<'q> Point<'q> {
    pub fn new(query: &'q Query, inputs: &[u64], meter: &'q mut Meter) -> Self {
        meter.charge(20 + 2 * query.steps.len());
        let mut mentions: Vec<u64> = Vec::with_capacity(query.steps.len());
        for step in &query.steps {
            mentions.push(match step.node {
                Node::Var(variable) => 1 << (variable.0 % 64),
                node => node
                    .operands()
                    .fold(0, |all, operand| all | mentions[operand.index()]),
            });
        }
        Point {
            query,
            meter,
            values: query.evaluate(inputs),
            mentions,
            users: Vec::new(),
            moving: None,
        }
    }

    #[inline]
    pub fn value(&self, term: TermId) -> u64 {
        self.values[term.index()]
    }

    pub fn input(&self, variable: usize) -> u64 {
        self.value(self.query.variables[variable].term)
    }

    pub fn inputs(&self) -> Vec<u64> {
        let variables = self.query.variables.iter();
        variables.map(|it| self.value(it.term)).collect()
    }

    pub fn set(&mut self, variable: usize, bits: u64) {
        let term = self.query.variables[variable].term;
        if self.moving.replace(variable) != Some(variable) {
            let may_mention =
                |user: &TermId| self.mentions[user.index()] >> (variable % 64) & 1 != 0;
            let later = (term.index() + 1..self.values.len()).map(TermId::at);
            self.users.clear();
            self.users.extend(later.filter(may_mention));
            self.meter.charge(self.values.len() / 4);
        }
        self.values[term.index()] = bits;
        for &user in &self.users {
            self.values[user.index()] = self.query.compute(user, &self.values);
        }
        let checks = self.query.roots.len() / 4;
        self.meter.charge(2 + self.users.len() + checks);
    }

    /// The conditions that do not hold.
    pub fn failing(&self) -> impl DoubleEndedIterator<Item = TermId> {
        let roots = self.query.roots.iter().copied();
        roots.filter(|&root| self.value(root) == 0)
    }

    pub fn is_model(&self) -> bool {
        self.failing().next_back().is_none()
    }
}

/// Halves the keys between a good and a bad one, and returns the good one that is nearest to the
/// bad. A test that gives `None` ends it early.
pub(crate) fn bisect(
    mut good: i64,
    mut bad: i64,
    mut test: impl FnMut(i64) -> Option<bool>,
) -> i64 {
    while good.abs_diff(bad) > 1 {
        let middle = good.midpoint(bad);
        match test(middle) {
            Some(true) => good = middle,
            Some(false) => bad = middle,
            None => break,
        }
    }
    good
}
