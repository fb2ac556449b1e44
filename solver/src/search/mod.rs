//! Numeric search on the exact evaluator. It finds models, and never proves anything.
//!
//! Each move takes a condition that fails and changes one variable: to the value that inverting
//! the operations gives, to where bisection finds the comparison to flip, or at random.

mod invert;

use fastrand::Rng;
use smallvec::SmallVec;

use crate::bounds::end;
use crate::domain::Domain;
use crate::layer::{Meter, Verdict};
use crate::point::{Point, bisect};
use crate::query::Query;
use crate::{Node, Relation, Sort, TermId, plain};

/// A move that makes things worse is kept once in this many times.
const PATIENCE: u32 = 6;
const MOVES_PER_RESTART: u32 = 48;

struct Search<'a> {
    query: &'a Query,
    domains: &'a [Domain],
    point: Point<'a>,
    rng: Rng,
}

/// Searches from `start` within `domains` until the meter runs out.
pub(crate) fn solve(
    query: &Query,
    domains: &[Domain],
    start: &[u64],
    meter: &mut Meter,
) -> Verdict {
    let rng = Rng::with_seed(meter.remaining());
    let mut search = Search {
        query,
        domains,
        point: Point::new(query, start, meter),
        rng,
    };
    let mut moves = 0;
    while !search.point.is_model() {
        if search.point.meter.is_exhausted() || query.variables.is_empty() {
            return Verdict::Unknown;
        }
        moves += 1;
        match moves % MOVES_PER_RESTART {
            0 => search.restart(start),
            turn => search.improve(turn),
        }
    }
    Verdict::Model(search.point.inputs())
}

impl Search<'_> {
    fn restart(&mut self, start: &[u64]) {
        for (variable, &bits) in start.iter().enumerate() {
            let bits = match self.rng.usize(..start.len()) {
                0..3 => self.random_value(variable),
                _ => bits,
            };
            if self.allows(variable, bits) && bits != self.point.input(variable) {
                self.point.set(variable, bits);
            }
        }
    }

    fn allows(&self, variable: usize, bits: u64) -> bool {
        let term = self.query.variables[variable].term;
        self.domains[term.index()].contains(self.query[term].sort, bits)
    }

    fn improve(&mut self, turn: u32) {
        self.point.meter.charge(20 + self.query.roots.len() / 2);
        let failing: SmallVec<[TermId; 8]> = self.point.failing().collect();
        let root = failing[self.rng.usize(..failing.len())];
        let (atom, wanted) = self.atom(root);
        let inverted = match turn % 4 {
            3 => None,
            _ => self.invert(atom, wanted.into()),
        };
        let variable = inverted.map_or_else(|| self.variable_in(atom), |(variable, _)| variable);
        let (before, cost) = (self.point.input(variable), self.cost());
        match inverted {
            Some((_, bits)) => self.land_near(variable, bits, atom, wanted),
            None if turn % 8 == 3 => self.bisect(variable, atom, wanted),
            None => {
                let bits = self.random_value(variable);
                if self.allows(variable, bits) {
                    self.point.set(variable, bits);
                }
            }
        }
        if self.cost() > cost && self.rng.u32(..PATIENCE) != 0 {
            self.point.set(variable, before);
        }
    }

    /// The number of failing conditions, each weighted by how far its comparison is off.
    fn cost(&self) -> f64 {
        let failing = self.point.failing();
        let distances = failing.map(|root| match self.query[root].node {
            Node::Not(inner) => self.gap(inner),
            _ => self.gap(root),
        });
        // A float's bits grow like its logarithm, and are greatest for NaN.
        distances
            .map(|gap| 1.0 + gap.abs().to_bits() as f64 / i64::MAX as f64)
            .sum()
    }

    /// The left side of a comparison less its right side.
    fn gap(&self, atom: TermId) -> f64 {
        let Node::Compare(_, a, b) = self.query[atom].node else {
            return 1.0;
        };
        let (sort, a, b) = (self.query[a].sort, self.point.value(a), self.point.value(b));
        match sort.is_float() {
            true => sort.decode(a) - sort.decode(b),
            false => (i128::from(a as i64) - i128::from(b as i64)) as f64,
        }
    }

    /// A part of `term` below its connectives whose flip helps to flip it, and the outcome needed.
    fn atom(&mut self, mut term: TermId) -> (TermId, bool) {
        loop {
            self.point.meter.charge(1);
            let current = self.point.value(term);
            term = match self.query[term].node {
                Node::Not(a) => a,
                Node::And(a, b) | Node::Or(a, b) => {
                    let (a, b) = if self.rng.bool() { (a, b) } else { (b, a) };
                    if self.point.value(a) == current { a } else { b }
                }
                _ => return (term, current == 0),
            };
        }
    }

    /// An operand that can move, or that is not yet where it must be.
    fn open_operand(&mut self, term: TermId) -> Option<TermId> {
        let open = self.query[term].node.operands().filter(|&operand| {
            let only = self.domains[operand.index()].single(self.query[operand].sort);
            only != Some(self.point.value(operand))
        });
        let open: SmallVec<[TermId; 3]> = open.collect();
        self.rng.choice(open)
    }

    fn variable_in(&mut self, mut term: TermId) -> usize {
        while let Some(operand) = self.open_operand(term) {
            self.point.meter.charge(3);
            term = operand;
        }
        match self.query[term].node {
            Node::Var(variable) => variable.index(),
            _ => self.rng.usize(..self.query.variables.len()),
        }
    }

    /// Follows one path down from `term`, and gives a variable with the value that it should take.
    fn invert(&mut self, mut term: TermId, mut wanted: u64) -> Option<(usize, u64)> {
        loop {
            self.point.meter.charge(10);
            (term, wanted) = match self.query[term].node {
                Node::Var(variable) => return Some((variable.index(), wanted)),
                Node::Not(_) | Node::And(..) | Node::Or(..) => {
                    let (atom, wanted) = self.atom(term);
                    (atom, wanted.into())
                }
                Node::Compare(relation, a, b) => {
                    let relation = relation.negated_unless(wanted != 0);
                    match self.open_operand(term)? {
                        side if side == a => (a, self.satisfy(relation, a, b)),
                        _ => (b, self.satisfy(relation.swapped(), b, a)),
                    }
                }
                Node::Ite(condition, a, b) => {
                    let holds = self.point.value(condition);
                    let (taken, other) = if holds != 0 { (a, b) } else { (b, a) };
                    let is_stuck =
                        !self.domains[taken.index()].contains(self.query[taken].sort, wanted);
                    match is_stuck || self.point.value(other) == wanted || self.rng.u8(..8) == 0 {
                        true => (condition, holds ^ 1),
                        false => (taken, wanted),
                    }
                }
                _ => invert::mixer(self.query, term, wanted)
                    .or_else(|| self.invert_operation(term, wanted))?,
            };
        }
    }

    /// Prefers an inverse that the operand's domain allows.
    fn invert_operation(&mut self, term: TermId, wanted: u64) -> Option<(TermId, u64)> {
        if let Node::Select(table, _) = self.query[term].node {
            self.point.meter.charge(self.query.table(table).len() / 4);
        }
        let mut fallback = None;
        for _ in 0..3 {
            let operand = self.open_operand(term)?;
            let (sort, domain) = (self.query[operand].sort, self.domains[operand.index()]);
            let (query, point) = (self.query, &self.point);
            match invert::operand(query, point, term, operand, wanted, &mut self.rng) {
                Some(bits) if domain.contains(sort, bits) => return Some((operand, bits)),
                Some(bits) => fallback = Some((operand, self.nearest(operand, bits))),
                None => {}
            }
        }
        fallback
    }

    fn nearest(&self, term: TermId, bits: u64) -> u64 {
        let (sort, domain) = (self.query[term].sort, self.domains[term.index()]);
        match domain.has_numbers() {
            _ if domain.contains(sort, bits) => bits,
            true => sort.at_key(sort.key(bits).clamp(domain.min, domain.max)),
            false => sort.encode(f64::NAN),
        }
    }

    /// A value for `side` that stands in `relation` to the current value of `other`.
    fn satisfy(&mut self, relation: Relation, side: TermId, other: TermId) -> u64 {
        let (sort, domain) = (self.query[side].sort, self.domains[side.index()]);
        let limit = self.point.value(other);
        let direction = match relation {
            Relation::Eq => return limit,
            Relation::Ne if self.rng.bool() => 1,
            Relation::Ne | Relation::Lt | Relation::Le => -1,
            Relation::Gt | Relation::Ge => 1,
        };
        let bits = match self.rng.u8(..8) {
            0 if domain.nan => return sort.encode(f64::NAN),
            0 | 1 => sort.at_key(end(domain.range(), direction > 0)),
            2..5 if sort.is_float() => {
                let limit = sort.decode(limit);
                let margin = limit.abs().max(1.0) / f64::from(1 << self.rng.u8(..12));
                sort.encode(limit + margin * direction as f64)
            }
            2 => sort.wrap(limit.wrapping_add_signed(direction * self.rng.i64(1..32))),
            _ if relation.between(0, 0) => limit,
            _ => sort.at_key(sort.key(limit).saturating_add(direction)),
        };
        self.nearest(side, bits)
    }

    /// Sets a variable. An inverse is off by its rounding, so a float also tries its neighbours.
    fn land_near(&mut self, variable: usize, bits: u64, atom: TermId, wanted: bool) {
        let term = self.query.variables[variable].term;
        let sort = self.query[term].sort;
        let ulps: &[i64] = if sort.is_float() {
            &[0, 1, -1, 2, -2, 0]
        } else {
            &[0]
        };
        for &step in ulps {
            let bits = self.nearest(term, sort.at_key(sort.key(bits).saturating_add(step)));
            self.point.set(variable, bits);
            if self.point.value(atom) == u64::from(wanted) {
                return;
            }
        }
    }

    /// Moves a variable in growing steps until the comparison's sides cross, then bisects. Ends on
    /// the best point seen.
    fn bisect(&mut self, variable: usize, atom: TermId, wanted: bool) {
        let term = self.query.variables[variable].term;
        let (sort, domain) = (self.query[term].sort, self.domains[term.index()]);
        if !domain.has_numbers() {
            return;
        }
        let clamp = |key: i64| key.clamp(domain.min, domain.max);
        let start = clamp(sort.key(self.point.input(variable)));
        let mut best = (f64::INFINITY, start);
        let side = self.gap(atom).partial_cmp(&0.0);
        // `None` ends the walk: at a model, or when the work is spent.
        let mut has_crossed = |key: i64| {
            self.point.set(variable, sort.at_key(key));
            self.point.meter.charge(4 + self.query.roots.len() / 2);
            let cost = self.cost();
            if cost < best.0 && key != start {
                best = (cost, key);
            }
            let crossed = self.point.value(atom) == u64::from(wanted)
                || (self.gap(atom).partial_cmp(&0.0)).is_some_and(|now| Some(now) != side);
            (cost > 0.0 && !self.point.meter.is_exhausted()).then_some(crossed)
        };
        // Small steps on a float's key change only its last digits.
        let first = match sort.is_float() {
            true => sort.width() / 2 + 4,
            false => 0,
        };
        'walk: for power in first..sort.width().min(63) {
            for direction in [1i64, -1] {
                let far = clamp(start.saturating_add(direction << power));
                let Some(crossed) = has_crossed(far) else {
                    break 'walk;
                };
                if crossed {
                    bisect(far, start, &mut has_crossed);
                    break 'walk;
                }
            }
            if 1 << power > domain.size() {
                break;
            }
        }
        self.point.set(variable, sort.at_key(best.1));
    }

    fn random_value(&mut self, variable: usize) -> u64 {
        let term = self.query.variables[variable].term;
        let (sort, domain) = (self.query[term].sort, self.domains[term.index()]);
        let current = self.point.input(variable);
        let step = self.query.steps[self.rng.usize(..self.query.steps.len())];
        let bits = match (self.rng.u8(..8), step.node) {
            _ if !domain.has_numbers() => current,
            (0, _) if domain.nan && self.rng.bool() => sort.encode(f64::NAN),
            (0, _) if self.rng.bool() => sort.at_key(domain.min),
            (0, _) => sort.at_key(domain.max),
            (1, _) => sort.at_key(self.rng.i64(domain.min..=domain.max)),
            (2 | 3, Node::Const(bits)) if step.sort == sort => bits,
            (2 | 3, Node::Const(bits)) if step.sort != Sort::Bool => {
                sort.encode(step.sort.decode(bits))
            }
            (4, _) if sort.is_float() => {
                sort.encode(plain::FLOATS[self.rng.usize(..plain::FLOATS.len())])
            }
            (5, _) if sort.is_float() => sort.encode(sort.decode(current) * (0.5 + self.rng.f64())),
            (4, _) => sort.wrap(current ^ 1 << self.rng.u32(..sort.width())),
            (5, _) => sort.wrap(current.wrapping_add_signed(self.rng.i64(-4..=4))),
            _ => sort.encode((self.rng.f64() * 2.0 - 0.7) * f64::from(1 << self.rng.u8(..12))),
        };
        self.nearest(term, bits)
    }
}
