//! A query evaluated at one assignment, which moves a variable at a time.

use crate::layer::Meter;
use crate::query::Query;
use crate::{Node, TermId};

pub(crate) struct Point<'q> {
    query: &'q Query,
    pub values: Vec<u64>,
    /// For each term, bit `n % 64` is set if it mentions variable `n`.
    mentions: Vec<u64>,
    /// The terms to recompute when the variable that moved last moves again.
    users: Vec<TermId>,
    moving: Option<usize>,
}

impl<'q> Point<'q> {
    pub fn new(query: &'q Query, inputs: &[u64], meter: &mut Meter) -> Self {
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
        self.query
            .variables
            .iter()
            .map(|variable| self.value(variable.term))
            .collect()
    }

    pub fn may_mention(&self, term: TermId, variable: usize) -> bool {
        self.mentions[term.index()] >> (variable % 64) & 1 != 0
    }

    pub fn set(&mut self, variable: usize, bits: u64, meter: &mut Meter) {
        let term = self.query.variables[variable].term;
        if self.moving.replace(variable) != Some(variable) {
            let mut users = std::mem::take(&mut self.users);
            users.clear();
            let later = (term.index() + 1..self.values.len()).map(TermId::at);
            users.extend(later.filter(|&user| self.may_mention(user, variable)));
            self.users = users;
            meter.charge(self.values.len() / 4);
        }
        self.values[term.index()] = bits;
        for &user in &self.users {
            self.values[user.index()] = self.query.compute(user, &self.values);
        }
        meter.charge(2 + self.users.len() + self.query.roots.len() / 4);
    }

    pub fn is_model(&self) -> bool {
        self.query
            .roots
            .iter()
            .rev()
            .all(|&root| self.value(root) != 0)
    }

    /// Moves one variable of a model if that leaves it a model.
    pub fn try_move(&mut self, variable: usize, bits: u64, meter: &mut Meter) -> bool {
        let before = self.input(variable);
        self.set(variable, bits, meter);
        let holds = self.is_model();
        if !holds {
            self.set(variable, before, meter);
        }
        holds
    }
}
