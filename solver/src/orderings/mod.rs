//! Orderings: conjunctions of `a <= b + k` and `a != b + k`.

mod graph;

use crate::bounds::{self, Bounds, fits, widen};
use crate::domain::{Domain, merge_zeros, split_zeros};
use crate::layer::{Meter, Verdict};
use crate::query::Query;
use crate::{BinaryOp, Node, Primitive, Relation, Sort, TermId, UnaryOp};
pub(crate) use graph::{Difference, Graph};

/// A term's value as that of a vertex plus a constant.
#[derive(Clone, Copy, Default, Debug)]
pub(crate) struct Place {
    pub vertex: usize,
    pub offset: i128,
}

impl Place {
    pub fn at(vertex: usize) -> Place {
        Place { vertex, offset: 0 }
    }
}

/// The orderings that a query states. Vertex 0 is zero, and variable `n` is vertex `n + 1`. Any
/// other term that is no mere offset gets a vertex too, which forgets how it is computed.
#[derive(Default)]
pub(crate) struct Orderings {
    pub graph: Graph,
    pub places: Vec<Place>,
    /// Whether the graph leaves out solutions in which an offset wraps.
    excludes_wrapping: bool,
    asserted: Vec<bool>,
}

/// What to make of `x + k` where it may overflow.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wrapping {
    /// Give it a vertex of its own, which admits too many solutions.
    Forget,
    /// Bound `x` so that it cannot, which admits too few.
    Exclude,
}

/// Whether the query is made of nothing but what orderings are made of.
pub(crate) fn may_apply(query: &Query) -> bool {
    query.steps.iter().all(|step| match step.node {
        Node::Const(_) | Node::Var(_) => step.sort.is_integer(),
        Node::Binary(BinaryOp::Add, _, b) => query.constant(b).is_some(),
        Node::Unary(UnaryOp::Convert(Primitive::Long), _) | Node::Compare(..) | Node::And(..) => {
            true
        }
        _ => false,
    })
}

impl Orderings {
    /// Reads `conditions`, and tells whether every solution of the graph satisfies them.
    pub fn read(&mut self, query: &Query, conditions: &[TermId], wrapping: Wrapping) -> bool {
        self.place_terms(query, wrapping, |term| query[term].bounds, |_| None);
        let mut is_exact = self.graph.bounds.len() == query.variables.len() + 1;
        self.asserted.clear();
        self.asserted.resize(query.steps.len(), false);
        for condition in conditions {
            self.asserted[condition.index()] = true;
        }
        for term in query.terms().rev() {
            match query[term].node {
                _ if !self.asserted[term.index()] => {}
                Node::And(a, b) => [a, b]
                    .into_iter()
                    .for_each(|part| self.asserted[part.index()] = true),
                Node::Compare(relation, a, b) if query[a].sort.is_integer() => {
                    self.relate(relation, a, b)
                }
                _ => is_exact = false,
            }
        }
        is_exact
    }

    /// Reads what must hold within `domains`: decided comparisons, and how the results of
    /// operators compare with their operands.
    fn relax(&mut self, query: &Query, domains: &[Domain]) {
        let range = |term: TermId| match (query[term].sort.is_float(), domains[term.index()]) {
            (true, domain) if domain.nan => (i64::MIN, i64::MAX),
            (true, domain) => (merge_zeros(domain.min), merge_zeros(domain.max)),
            (false, domain) => domain.range(),
        };
        let truth = |term: TermId| domains[term.index()].truth();
        self.place_terms(query, Wrapping::Forget, range, truth);
        for term in query.terms() {
            match query[term].node {
                Node::Compare(relation, a, b) => {
                    if let Some(holds) = truth(term)
                        && !(domains[a.index()].nan || domains[b.index()].nan)
                    {
                        self.relate(relation.negated_unless(holds), a, b);
                    }
                }
                Node::Binary(op, a, b) if query[a].sort.is_integer() => {
                    self.relate_result(query[a].sort, op, [term, a, b], [term, a, b].map(range));
                }
                _ => {}
            }
        }
    }

    fn place_terms(
        &mut self,
        query: &Query,
        wrapping: Wrapping,
        range: impl Fn(TermId) -> Bounds,
        truth: impl Fn(TermId) -> Option<bool>,
    ) {
        self.graph.clear();
        for variable in &query.variables {
            self.graph.add_vertex(widen(range(variable.term)));
        }
        self.places.clear();
        self.excludes_wrapping = false;
        for term in query.terms() {
            let sort = query[term].sort;
            let of = |term: TermId| self.places[term.index()];
            let place = match query[term].node {
                Node::Const(_) => Place {
                    vertex: 0,
                    offset: range(term).0.into(),
                },
                _ if sort == Sort::Bool => Place::default(),
                Node::Var(variable) => Place::at(variable.index() + 1),
                Node::Unary(UnaryOp::Convert(Primitive::Long), a) if query[a].sort.is_integer() => {
                    of(a)
                }
                Node::Binary(BinaryOp::Add, a, b)
                    if sort.is_integer() && query.constant(b).is_some() =>
                {
                    let (vertex, offset) = (of(a).vertex, of(a).offset + of(b).offset);
                    let sum = bounds::exact(BinaryOp::Add, range(a), range(b));
                    if fits(sum, sort.range()) {
                        Place { vertex, offset }
                    } else if wrapping == Wrapping::Exclude {
                        let (min, max) = widen(sort.range());
                        let safe = (min - offset, max - offset);
                        bounds::restrict(&mut self.graph.bounds[vertex], safe);
                        self.excludes_wrapping = true;
                        Place { vertex, offset }
                    } else {
                        Place::at(self.graph.add_vertex(widen(range(term))))
                    }
                }
                Node::Ite(condition, a, _) if truth(condition) == Some(true) => of(a),
                Node::Ite(condition, _, b) if truth(condition) == Some(false) => of(b),
                _ => Place::at(self.graph.add_vertex(widen(range(term)))),
            };
            self.places.push(place);
        }
    }

    /// `a - b` compared with `k`, in terms of vertices.
    fn difference(&self, a: TermId, b: TermId, k: i128) -> Difference {
        let (a, b) = (self.places[a.index()], self.places[b.index()]);
        Difference::new(a.vertex, b.vertex, k + b.offset - a.offset)
    }

    fn at_most(&mut self, a: TermId, b: TermId, k: i128) {
        self.graph.add_edge(self.difference(a, b, k));
    }

    fn between(&mut self, a: TermId, b: TermId, (min, max): (i128, i128)) {
        self.at_most(a, b, max);
        self.at_most(b, a, -min);
    }

    fn relate(&mut self, relation: Relation, a: TermId, b: TermId) {
        match relation {
            Relation::Eq => self.between(a, b, (0, 0)),
            Relation::Ne => self.graph.holes.push(self.difference(a, b, 0)),
            Relation::Lt => self.at_most(a, b, -1),
            Relation::Le => self.at_most(a, b, 0),
            Relation::Gt => self.at_most(b, a, -1),
            Relation::Ge => self.at_most(b, a, 0),
        }
    }

    fn relate_result(
        &mut self,
        sort: Sort,
        op: BinaryOp,
        [result, a, b]: [TermId; 3],
        [whole, left, right]: [Bounds; 3],
    ) {
        use BinaryOp::*;
        match op {
            Add if fits(bounds::exact(op, left, right), sort.range()) => {
                self.between(result, a, widen(right));
                self.between(result, b, widen(left));
            }
            Sub if fits(bounds::exact(op, left, right), sort.range()) => {
                self.between(a, result, widen(right));
                self.between(a, b, widen(whole));
            }
            Min => [a, b]
                .into_iter()
                .for_each(|operand| self.at_most(result, operand, 0)),
            Max => [a, b]
                .into_iter()
                .for_each(|operand| self.at_most(operand, result, 0)),
            Rem | And | Div | Shr | Ushr => {
                if left.0 >= 0 {
                    self.at_most(result, a, 0);
                }
                if right.0 > 0 && (op == Rem || op == And) {
                    self.at_most(result, b, if op == Rem { -1 } else { 0 });
                }
            }
            _ => {}
        }
    }

    /// Solves a query that is nothing but orderings.
    pub fn decide(&mut self, query: &Query, meter: &mut Meter) -> Verdict {
        meter.charge(2 * query.steps.len());
        if !self.read(query, &query.roots, Wrapping::Exclude) {
            return Verdict::Unknown;
        }
        let verdict = match self.graph.shift_witness(query, meter) {
            Verdict::Unknown => self.graph.solve(query, meter),
            settled => settled,
        };
        match verdict {
            Verdict::Infeasible if self.excludes_wrapping => Verdict::Unknown,
            verdict => verdict,
        }
    }

    /// Solves the orderings that hold within `domains`.
    /// "Infeasible" carries over, and a model is a proposal.
    pub fn solve_relaxed(
        &mut self,
        query: &Query,
        domains: &[Domain],
        meter: &mut Meter,
    ) -> Verdict {
        self.relax(query, domains);
        meter.charge(20 + 2 * query.steps.len());
        let mut verdict = self.graph.solve(query, meter);
        if let Verdict::Model(values) = &mut verdict {
            for (value, variable) in values.iter_mut().zip(&query.variables) {
                let (sort, place) = (variable.ty.sort(), *value as i64);
                if sort.is_float() {
                    *value = sort.at_key(split_zeros(place));
                }
            }
        }
        verdict
    }
}
