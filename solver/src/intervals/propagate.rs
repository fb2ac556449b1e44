//! Narrows the domains of a query's terms, forwards from operands and backwards from results.

use super::{bits, floats};
use crate::domain::Domain;
use crate::layer::Meter;
use crate::node::look_up;
use crate::query::Query;
use crate::{BinaryOp, Node, Relation, Sort, TermId, UnaryOp, bounds};

/// A cycle such as `a < b < a` narrows by one a round. The orderings refute it at once.
const MAX_ROUNDS: u32 = 8;
const WORK_PER_IMAGE: usize = 4;

/// Some domain became empty.
pub(super) struct Conflict;

type Outcome = Result<(), Conflict>;

struct Propagator<'a> {
    query: &'a Query,
    domains: &'a mut [Domain],
    meter: &'a mut Meter,
    /// The round in which each term last changed, or 0.
    changed: Vec<u32>,
    round: u32,
}

/// Narrows `domains` to where every root of the query can hold.
pub(super) fn assume_roots(query: &Query, domains: &mut [Domain], meter: &mut Meter) -> Outcome {
    let mut propagator = Propagator::new(query, domains, meter);
    propagator.changed.fill(1);
    for &root in &query.roots {
        propagator.require(root, true)?;
    }
    propagator.run()
}

/// Restricts one term, and draws the consequences.
pub(super) fn assume(
    query: &Query,
    domains: &mut [Domain],
    term: TermId,
    part: Domain,
    meter: &mut Meter,
) -> Outcome {
    let mut propagator = Propagator::new(query, domains, meter);
    propagator.narrow(term, part)?;
    propagator.run()
}

impl<'a> Propagator<'a> {
    fn new(query: &'a Query, domains: &'a mut [Domain], meter: &'a mut Meter) -> Self {
        meter.charge(10 + domains.len());
        Propagator {
            query,
            changed: vec![0; domains.len()],
            domains,
            meter,
            round: 1,
        }
    }

    fn run(&mut self) -> Outcome {
        while self.round <= MAX_ROUNDS
            && self.changed.contains(&self.round)
            && !self.meter.is_exhausted()
        {
            self.round += 1;
            self.meter.charge(2 * self.domains.len());
            for term in self.query.terms() {
                if self.has_fresh_operand(term) {
                    self.forward(term)?;
                }
            }
            for term in self.query.terms().rev() {
                if self.is_fresh(term) || self.has_fresh_operand(term) {
                    self.backward(term)?;
                }
            }
        }
        Ok(())
    }

    fn is_fresh(&self, term: TermId) -> bool {
        self.changed[term.index()] + 1 >= self.round
    }

    fn has_fresh_operand(&self, term: TermId) -> bool {
        self.query[term].node.operands().any(|a| self.is_fresh(a))
    }

    fn domain(&self, term: TermId) -> Domain {
        self.domains[term.index()]
    }

    fn narrow(&mut self, term: TermId, limit: Domain) -> Outcome {
        self.meter.charge(1);
        let (old, sort) = (self.domain(term), self.query[term].sort);
        let (zeros, ones) = (limit.zeros & sort.mask(), limit.ones & sort.mask());
        let new = old.meet(Domain {
            zeros,
            ones,
            ..limit
        });
        if new != old {
            self.domains[term.index()] = new.reduce(sort);
            self.changed[term.index()] = self.round;
        }
        if self.domain(term).is_empty() {
            Err(Conflict)
        } else {
            Ok(())
        }
    }

    fn require(&mut self, term: TermId, truth: bool) -> Outcome {
        self.narrow(term, Domain::of_truth(Some(truth)))
    }

    /// The interval of `term` when `operand` is confined to `part`.
    fn image(&mut self, term: TermId, operand: TermId, part: Domain) -> Domain {
        self.meter.charge(WORK_PER_IMAGE);
        let query = self.query;
        let of = |term: TermId| match term == operand {
            true => part,
            false => self.domains[term.index()],
        };
        let single = |term: TermId| of(term).single(query[term].sort);
        let sort = query[term].sort;
        match query[term].node {
            Node::Const(_) | Node::Var(_) => of(term),
            Node::Unary(op, a) => match single(a) {
                Some(x) => Domain::only(sort, op.apply(query[a].sort, x)),
                None if sort.is_float() || query[a].sort.is_float() => {
                    floats::unary(op, query[a].sort, of(a))
                }
                None => Domain::within(bounds::unary(op, query[a].sort, of(a).range())),
            },
            Node::Binary(op, a, b) => match (single(a), single(b), query[a].sort) {
                (Some(x), Some(y), operands) => Domain::only(sort, op.apply(operands, x, y)),
                (.., operands) if operands.is_float() => {
                    self.meter.charge(2 * WORK_PER_IMAGE);
                    floats::binary(op, operands, of(a), of(b), a == b)
                }
                (.., operands) => {
                    Domain::within(bounds::binary(op, operands, of(a).range(), of(b).range()))
                }
            },
            Node::Compare(relation, a, b) if query[a].sort.is_float() => {
                floats::compare(relation, of(a), of(b), a == b)
            }
            Node::Compare(relation, a, b)
                if relation.is_equality() && of(a).meet(of(b)).is_empty() =>
            {
                Domain::of_truth(Some(relation == Relation::Ne))
            }
            Node::Compare(relation, a, b) => {
                Domain::of_truth(bounds::decide(relation, of(a).range(), of(b).range()))
            }
            Node::Not(a) => Domain::within((1 - of(a).max, 1 - of(a).min)),
            Node::And(a, b) => Domain::within((of(a).min & of(b).min, of(a).max & of(b).max)),
            Node::Or(a, b) => Domain::within((of(a).min | of(b).min, of(a).max | of(b).max)),
            Node::Ite(condition, a, b) => match of(condition).truth() {
                Some(truth) => of(if truth { a } else { b }),
                None => of(a).join(of(b)),
            },
            Node::Select(table, index) => match (single(index), query.table(table)) {
                (Some(index), table) => Domain::only(sort, look_up(table, index)),
                _ if sort.is_float() => Domain::all(sort),
                (None, table) => {
                    self.meter
                        .charge(of(index).size().min(table.len() as u64) as usize / 4);
                    Domain::within(bounds::select(table, of(index).range()))
                }
            },
        }
    }

    fn forward(&mut self, term: TermId) -> Outcome {
        let image = self.image(term, term, self.domain(term));
        self.narrow(term, image)?;
        let known = match self.query[term].node {
            _ if !self.query[term].sort.is_integer() => return Ok(()),
            Node::Binary(op, a, b) if self.query[a].sort.is_integer() => {
                bits::binary(op, self.query[a].sort, self.domain(a), self.domain(b))
            }
            Node::Unary(UnaryOp::Convert(to), a) => {
                bits::cast(to, self.query[a].sort, self.domain(a))
            }
            _ => return Ok(()),
        };
        self.narrow(term, known)
    }

    fn backward(&mut self, term: TermId) -> Outcome {
        let (result, node) = (self.domain(term), self.query[term].node);
        match (node, result.truth()) {
            (Node::Ite(condition, a, b), _) => self.choose(result, condition, a, b),
            (_, None) if self.query[term].sort == Sort::Bool => Ok(()),
            (Node::Not(a), Some(truth)) => self.require(a, !truth),
            (Node::And(a, b) | Node::Or(a, b), Some(truth)) => {
                let needs_both = truth == matches!(node, Node::And(..));
                for (this, other) in [(a, b), (b, a)] {
                    if needs_both || self.domain(other).truth() == Some(!truth) {
                        self.require(this, truth)?;
                    }
                }
                Ok(())
            }
            (Node::Compare(relation, a, b), Some(truth)) if !self.query[a].sort.is_float() => {
                let relation = relation.negated_unless(truth);
                self.relate(relation, a, b)?;
                self.relate(relation.swapped(), b, a)
            }
            (Node::Const(_) | Node::Var(_), _) => Ok(()),
            _ => {
                self.invert_integer(term, result)?;
                let image = self.image(term, term, result);
                if result.min <= image.min && image.max <= result.max && (result.nan || !image.nan)
                {
                    return Ok(());
                }
                node.operands()
                    .try_for_each(|operand| self.shave(term, operand))
            }
        }
    }

    fn choose(&mut self, result: Domain, condition: TermId, a: TermId, b: TermId) -> Outcome {
        for (arm, truth) in [(a, true), (b, false)] {
            if self.domain(arm).meet(result).is_empty() {
                self.require(condition, !truth)?;
            }
        }
        match self.domain(condition).truth() {
            Some(truth) => self.narrow(if truth { a } else { b }, result),
            None => Ok(()),
        }
    }

    /// Narrows the integer `a` so that it can stand in `relation` to `b`.
    fn relate(&mut self, relation: Relation, a: TermId, b: TermId) -> Outcome {
        let (own, other) = (self.domain(a), self.domain(b));
        let above = |value: i64| Ok((value.checked_add(1).ok_or(Conflict)?, i64::MAX));
        let below = |value: i64| Ok((i64::MIN, value.checked_sub(1).ok_or(Conflict)?));
        let range = match relation {
            Relation::Eq => return self.narrow(a, other),
            Relation::Ne if other.range() == (own.min, own.min) => above(own.min)?,
            Relation::Ne if other.range() == (own.max, own.max) => below(own.max)?,
            Relation::Ne => return Ok(()),
            Relation::Lt => below(other.max)?,
            Relation::Le => (i64::MIN, other.max),
            Relation::Gt => above(other.min)?,
            Relation::Ge => (other.min, i64::MAX),
        };
        self.narrow(a, Domain::within(range))
    }

    /// The backward rules that have a closed form.
    fn invert_integer(&mut self, term: TermId, result: Domain) -> Outcome {
        let sort = self.query[term].sort;
        match self.query[term].node {
            Node::Unary(UnaryOp::Convert(to), a)
                if sort.is_integer() && self.query[a].sort.is_integer() =>
            {
                self.narrow(a, bits::cast(to, self.query[a].sort, result))
            }
            Node::Binary(op, a, b) if self.query[a].sort.is_integer() => {
                let sides = [(a, b), (b, a)];
                for &(this, other) in &sides[..1 + usize::from(op.is_commutative())] {
                    let other = self.domain(other);
                    self.narrow(this, bits::operand(op, sort, result, other))?;
                    let undo = match op {
                        BinaryOp::Add => BinaryOp::Sub,
                        BinaryOp::Sub => BinaryOp::Add,
                        _ => continue,
                    };
                    let range = bounds::binary(undo, sort, result.range(), other.range());
                    self.narrow(this, Domain::within(range))?;
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// Cuts off, by bisection, the ends of an operand's interval whose image misses the result.
    /// This inverts every operator, and is as sound as the forward rules are.
    fn shave(&mut self, term: TermId, operand: TermId) -> Outcome {
        let (result, mut domain) = (self.domain(term), self.domain(operand));
        if domain.size() == 1 || self.meter.is_exhausted() {
            return Ok(());
        }
        let mut misses = |part| self.image(term, operand, part).meet(result).is_empty();
        domain.nan = domain.nan && !misses(Domain::NAN);
        if domain.has_numbers() && misses(Domain::within(domain.range())) {
            domain = Domain::EMPTY.with_nan(domain.nan);
        }
        if domain.has_numbers() && misses(Domain::within((domain.min, domain.min))) {
            let mut end = domain.max;
            while domain.min < end {
                let middle = ((i128::from(domain.min) + i128::from(end)) >> 1) as i64;
                if misses(Domain::within((domain.min, middle))) {
                    domain.min = middle + 1
                } else {
                    end = middle
                }
            }
        }
        if domain.has_numbers() && misses(Domain::within((domain.max, domain.max))) {
            let mut start = domain.min;
            while start < domain.max {
                let middle = ((i128::from(start) + i128::from(domain.max) + 1) >> 1) as i64;
                if misses(Domain::within((middle, domain.max))) {
                    domain.max = middle - 1
                } else {
                    start = middle
                }
            }
        }
        self.narrow(operand, domain)
    }
}
