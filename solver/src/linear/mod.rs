//! Linear systems over the integers.
//!
//! Wrapping becomes an unknown multiple of `2^width`, and division by a constant a quotient and a
//! remainder, both exactly. Any other operation becomes an unknown within its interval. So the
//! system is a relaxation: its infeasibility carries over, and its solution is a proposal.

mod form;
mod simplex;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::bounds::{Bounds, Wide, fits, restrict, widen};
use crate::domain::Domain;
use crate::layer::{Meter, Verdict};
use crate::query::Query;
use crate::{BinaryOp, Node, Relation, TermId, UnaryOp};
use form::Form;
use simplex::{Case, Simplex};

/// Stands for "no bound": beyond any difference of two Java integers.
const FAR: i128 = 1 << 66;

/// Bounds on some forms.
type Condition = Vec<(Form, Wide)>;

struct System<'a> {
    query: &'a Query,
    domains: &'a [Domain],
    /// For each integer term a form that is congruent to it, and whether it is equal.
    forms: Vec<(Form, bool)>,
    /// The bounds of each unknown. The query's variables come first.
    unknowns: Vec<Wide>,
    required: Condition,
    choices: Vec<[Condition; 2]>,
    /// By dividend, divisor, and whether they are rounded down.
    quotients: FxHashMap<(TermId, i128, bool), Form>,
}

pub(crate) fn solve(query: &Query, domains: &[Domain], meter: &mut Meter) -> Verdict {
    let unknowns = query.variables.iter().map(|it| match it.ty.range() {
        Some(_) => widen(domains[it.term.index()].range()),
        None => (0, 0),
    });
    let mut system = System {
        query,
        domains,
        forms: Vec::new(),
        unknowns: unknowns.collect(),
        required: Vec::new(),
        choices: Vec::new(),
        quotients: FxHashMap::default(),
    };
    for term in query.terms() {
        let form = system.translate(term);
        meter.charge(20 + form.0.terms.len());
        system.forms.push(form);
        if meter.is_exhausted() {
            return Verdict::Unknown;
        }
    }
    system.solve(meter)
}

impl System<'_> {
    fn range(&self, term: TermId) -> Bounds {
        self.domains[term.index()].range()
    }

    fn single(&self, term: TermId) -> Option<i128> {
        let (min, max) = widen(self.range(term));
        (min == max).then_some(min)
    }

    fn unknown(&mut self, bounds: Wide) -> Form {
        self.unknowns.push(bounds);
        Form::unknown(self.unknowns.len() - 1)
    }

    /// `form` brought into `range`, whose size is a power of two, by a multiple of that size.
    fn wrap(&mut self, form: Form, range: Bounds) -> Option<Form> {
        let span = form.span(&self.unknowns)?;
        if fits(span, range) {
            return Some(form);
        }
        let (min, max) = widen(range);
        let size = max - min + 1;
        let turns = |value: i128| Some(value.checked_sub(min)?.div_euclid(size));
        let turns = self.unknown((turns(span.0)?, turns(span.1)?));
        let wrapped = form.plus(&turns, -size);
        self.required.push((wrapped.clone(), (min, max)));
        Some(wrapped)
    }

    /// A form that equals `term`.
    fn exact(&mut self, term: TermId) -> Form {
        let (form, is_exact) = self.forms[term.index()].clone();
        if is_exact {
            return form;
        }
        let bounds = widen(self.range(term));
        let form = self
            .wrap(form, self.query[term].sort.range())
            .unwrap_or_else(|| self.unknown(bounds));
        self.required.push((form.clone(), bounds));
        self.forms[term.index()] = (form.clone(), true);
        form
    }

    fn translate(&mut self, term: TermId) -> (Form, bool) {
        let step = self.query[term];
        if let Node::Compare(relation, a, b) = step.node
            && let Some(holds) = self.domains[term.index()].truth()
            && self.query[a].sort.is_integer()
        {
            self.compare(relation.negated_unless(holds), a, b);
        }
        if !step.sort.is_integer() {
            return (Form::default(), true);
        }
        if let Some(form) = self.ring_operation(term) {
            return (form.reduced(step.sort), false);
        }
        let form = self
            .exact_operation(term)
            .unwrap_or_else(|| self.unknown(widen(self.range(term))));
        self.required.push((form.clone(), widen(self.range(term))));
        (form, true)
    }

    /// Operations that respect congruence, so that a whole sum wraps only once.
    fn ring_operation(&self, term: TermId) -> Option<Form> {
        let form = |a: TermId| self.forms[a.index()].0.clone().reduced(self.query[a].sort);
        let width = i128::from(self.query[term].sort.width());
        Some(match self.query[term].node {
            Node::Unary(UnaryOp::Neg, a) => form(a).times(-1),
            Node::Binary(BinaryOp::Add, a, b) => form(a).plus(&form(b), 1),
            Node::Binary(BinaryOp::Sub, a, b) => form(a).plus(&form(b), -1),
            Node::Binary(BinaryOp::Mul, a, b) => match self.single(b) {
                Some(factor) => form(a).times(factor),
                None => form(b).times(self.single(a)?),
            },
            Node::Binary(BinaryOp::Shl, a, b) => {
                form(a).times(1 << (self.single(b)? & (width - 1)))
            }
            Node::Binary(BinaryOp::Xor, a, b) if self.single(b) == Some(-1) => {
                Form::constant(-1).plus(&form(a), -1)
            }
            _ => return None,
        })
    }

    fn exact_operation(&mut self, term: TermId) -> Option<Form> {
        let node = self.query[term].node;
        match node {
            Node::Const(bits) => Some(Form::constant((bits as i64).into())),
            Node::Var(variable) => Some(Form::unknown(variable.index())),
            Node::Ite(condition, a, b) => {
                let holds = self.domains[condition.index()].truth()?;
                Some(self.exact(if holds { a } else { b }))
            }
            _ if node.operands().any(|a| !self.query[a].sort.is_integer()) => None,
            Node::Unary(UnaryOp::Convert(to), a) => {
                let form = self.exact(a);
                match fits(widen(self.range(a)), to.range()?) {
                    true => Some(form),
                    false => self.wrap(form, to.range()?),
                }
            }
            Node::Unary(UnaryOp::Abs, a) if self.range(a).0 > self.query[a].sort.range().0 => {
                let form = self.exact(a);
                Some(self.extreme(term, [form.times(-1), form], (0, FAR)))
            }
            Node::Binary(op @ (BinaryOp::Min | BinaryOp::Max), a, b) => {
                let operands = [self.exact(a), self.exact(b)];
                let side = match op {
                    BinaryOp::Max => (0, FAR),
                    _ => (-FAR, 0),
                };
                Some(self.extreme(term, operands, side))
            }
            Node::Binary(op, a, b) => self.division(op, a, self.single(b)?),
            _ => None,
        }
    }

    /// An unknown that equals one of `operands`, and lies on the given side of both.
    fn extreme(&mut self, term: TermId, operands: [Form; 2], side: Wide) -> Form {
        let result = self.unknown(widen(self.range(term)));
        let gaps = operands.map(|operand| result.plus(&operand, -1));
        self.required.extend(gaps.clone().map(|gap| (gap, side)));
        self.choices.push(gaps.map(|gap| vec![(gap, (0, 0))]));
        result
    }

    fn division(&mut self, op: BinaryOp, a: TermId, k: i128) -> Option<Form> {
        let width = self.query[a].sort.width();
        let distance = k as u32 & (width - 1);
        let (divisor, floors) = match op {
            BinaryOp::Div | BinaryOp::Rem if k.abs() > 1 => (k.abs(), self.range(a).0 >= 0),
            BinaryOp::Shr | BinaryOp::Ushr if distance > 0 => (1 << distance, true),
            BinaryOp::And if k > 0 && k & (k + 1) == 0 => (k + 1, true),
            _ => return None,
        };
        let quotient = self.quotient(a, divisor, floors);
        match op {
            BinaryOp::Div => Some(quotient.times(k.signum())),
            BinaryOp::Shr => Some(quotient),
            BinaryOp::Ushr => self.wrap(quotient, (0, ((1u64 << (width - distance)) - 1) as i64)),
            _ => Some(self.exact(a).plus(&quotient, -divisor)),
        }
    }

    fn quotient(&mut self, a: TermId, divisor: i128, floors: bool) -> Form {
        if let Some(known) = self.quotients.get(&(a, divisor, floors)) {
            return known.clone();
        }
        let (dividend, (min, max)) = (self.exact(a), widen(self.range(a)));
        let divide = |value: i128| match floors {
            true => value.div_euclid(divisor),
            false => value / divisor,
        };
        let quotient = self.unknown((divide(min), divide(max)));
        let remainder = dividend.plus(&quotient, -divisor);
        let range = (if floors { 0 } else { 1 - divisor }, divisor - 1);
        self.required.push((remainder.clone(), range));
        if !floors {
            let sign = |side: Wide| vec![(dividend.clone(), side), (remainder.clone(), side)];
            self.choices.push([sign((0, FAR)), sign((-FAR, 0))]);
        }
        self.quotients
            .insert((a, divisor, floors), quotient.clone());
        quotient
    }

    fn compare(&mut self, relation: Relation, a: TermId, b: TermId) {
        let gap = self.exact(a).plus(&self.exact(b), -1);
        let bounds = match relation {
            Relation::Ne => {
                let congruent = gap.clone().reduced(self.query[a].sort);
                if !congruent.terms.is_empty() || congruent.constant != 0 {
                    let sides = [(1, FAR), (-FAR, -1)].map(|side| vec![(gap.clone(), side)]);
                    return self.choices.push(sides);
                }
                (1, 0)
            }
            Relation::Eq => (0, 0),
            Relation::Lt => (-FAR, -1),
            Relation::Le => (-FAR, 0),
            Relation::Gt => (1, FAR),
            Relation::Ge => (0, FAR),
        };
        self.required.push((gap, bounds));
    }

    fn solve(self, meter: &mut Meter) -> Verdict {
        let columns = self.unknowns.len();
        let mut rows = IndexSet::<_, FxBuildHasher>::default();
        // Forms that differ by a factor or a constant share a variable of the tableau.
        let mut resolve = |(form, bounds): &(Form, Wide)| {
            let (terms, bounds) = form.normalize(*bounds);
            match terms[..] {
                [(unknown, 1)] => (unknown, bounds),
                _ => (columns + rows.insert_full(terms).0, bounds),
            }
        };
        let mut resolve_all = |all: &Condition| -> Case { all.iter().map(&mut resolve).collect() };
        let required = resolve_all(&self.required);
        let resolve_choice = |cases: &[Condition; 2]| cases.each_ref().map(&mut resolve_all);
        let choices: Vec<[Case; 2]> = self.choices.iter().map(resolve_choice).collect();
        meter.charge(20 * required.len() + rows.len() * columns);
        if meter.is_exhausted() {
            return Verdict::Unknown;
        }
        let mut bounds = self.unknowns.clone();
        let mut dense = vec![vec![0; columns]; rows.len()];
        for (terms, row) in rows.into_iter().zip(&mut dense) {
            terms
                .iter()
                .for_each(|&(unknown, coefficient)| row[unknown] = coefficient);
            match (Form { terms, constant: 0 }).span(&self.unknowns) {
                Some(span) if span.1.checked_sub(span.0).is_some() => bounds.push(span),
                _ => return Verdict::Unknown,
            }
        }
        for (variable, limits) in required {
            restrict(&mut bounds[variable], limits);
        }
        let variables = &self.query.variables;
        let mut start = Vec::from_iter(variables.iter().map(|it| i128::from(it.witness as i64)));
        start.resize(columns, 0);
        match Simplex::new(bounds, &start, dense).solve(&choices, meter) {
            None => Verdict::Unknown,
            Some(None) => Verdict::Infeasible,
            Some(Some(values)) => {
                let inputs = variables.iter().zip(values).map(|(variable, value)| {
                    match variable.ty.range() {
                        Some(_) => value as u64,
                        None => self.domains[variable.term.index()].preferred(variable),
                    }
                });
                Verdict::Model(inputs.collect())
            }
        }
    }
}
