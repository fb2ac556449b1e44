//! Terms in which all that is not computed is an unknown function of its arguments.
//!
//! Both versions share the functions, so they get equal terms where they do equal things.

use program::{Comparison, Kind};
use rustc_hash::{FxHashMap, FxHashSet};
use solver::{BinaryOp, Effort, Primitive, Relation, Solver, Sort, TermId, Terms, UnaryOp};

/// A reference is a number, and null is 0.
pub const REFERENCE: Primitive = Primitive::Long;
/// The earlier effects on one state whose arguments are compared with those of a new one.
const MAX_LIKE_EFFECTS: usize = 4;

pub struct Algebra<'s, 'c> {
    pub terms: Terms,
    solver: &'s mut Solver<'c>,
    values: FxHashMap<(String, Vec<TermId>), TermId>,
    /// For each effect and state, the arguments that it has had.
    effects: FxHashMap<(String, TermId), Vec<Vec<TermId>>>,
    objects: FxHashSet<TermId>,
    /// What is known of new objects.
    pub classes: FxHashMap<TermId, String>,
    pub lengths: FxHashMap<TermId, TermId>,
}

pub fn type_of(sort: Sort) -> Primitive {
    match sort {
        Sort::Bool | Sort::Int => Primitive::Int,
        Sort::Long => Primitive::Long,
        Sort::Float => Primitive::Float,
        Sort::Double => Primitive::Double,
    }
}

impl<'s, 'c> Algebra<'s, 'c> {
    pub fn new(solver: &'s mut Solver<'c>) -> Self {
        Self {
            terms: Terms::default(),
            solver,
            values: FxHashMap::default(),
            effects: FxHashMap::default(),
            objects: FxHashSet::default(),
            classes: FxHashMap::default(),
            lengths: FxHashMap::default(),
        }
    }

    pub fn work(&self) -> u64 {
        self.solver.work()
    }

    pub fn is_out_of_time(&self) -> bool {
        self.solver.is_out_of_time()
    }

    pub fn unknown(&mut self, ty: Primitive) -> TermId {
        self.terms.variable(ty, 0)
    }

    pub fn zero(&mut self, sort: Sort) -> TermId {
        self.terms.constant(sort, 0)
    }

    pub fn apply(&mut self, function: &str, arguments: &[TermId], ty: Primitive) -> TermId {
        let value = self.values.entry((function.into(), arguments.into()));
        *value.or_insert_with(|| self.terms.variable(ty, 0))
    }

    /// A function that is true or false.
    pub fn holds(&mut self, function: &str, arguments: &[TermId]) -> TermId {
        let flag = self.apply(function, arguments, Primitive::Boolean);
        self.against_zero(Relation::Ne, flag)
    }

    /// A function whose value is never null.
    pub fn object(&mut self, function: &str, arguments: &[TermId]) -> TermId {
        let object = self.apply(function, arguments, REFERENCE);
        self.objects.insert(object);
        object
    }

    pub fn length(&mut self, array: TermId) -> TermId {
        let length = self.lengths.entry(array);
        *length.or_insert_with(|| self.terms.bounded_variable(0, i32::MAX, 0))
    }

    /// The state after an effect. Arguments that are equal on this path give the same.
    pub fn after(
        &mut self,
        path: &[TermId],
        effect: &str,
        state: TermId,
        own: &[TermId],
    ) -> TermId {
        let key = (effect.to_owned(), state);
        let earlier = self.effects.get(&key).cloned().unwrap_or_default();
        let mut arguments = own;
        if !earlier.iter().any(|it| it == own) {
            let mut latest = earlier.iter().rev().take(MAX_LIKE_EFFECTS);
            let like = latest.find(|it| {
                let differ = self.any_differs(it.iter().copied().zip(own.iter().copied()));
                self.refutes(Effort::Quick, path, differ)
            });
            match like {
                Some(like) => arguments = like,
                None => self.effects.entry(key).or_default().push(own.into()),
            }
        }
        self.apply(effect, &[&[state], arguments].concat(), REFERENCE)
    }

    pub fn refutes(&mut self, effort: Effort, path: &[TermId], goal: TermId) -> bool {
        self.solver.set_effort(effort);
        self.solver.refutes(&self.terms, path, goal)
    }

    pub fn against_zero(&mut self, relation: Relation, value: TermId) -> TermId {
        let (sort, is_object) = (self.terms.sort(value), self.objects.contains(&value));
        let value = match is_object {
            true => self.terms.constant(sort, 1),
            false => value,
        };
        let zero = self.zero(sort);
        self.terms.compare(relation, value, zero)
    }

    /// The condition on which a jump is taken.
    pub fn comparison(&mut self, test: Comparison, a: TermId, b: TermId) -> TermId {
        let is_float = matches!(test.kind, Kind::Float | Kind::Double);
        if test.kind == Kind::Reference && self.terms.as_constant(b).is_some() {
            self.against_zero(test.relation, a)
        } else if is_float && test.on_nan != (test.relation == Relation::Ne) {
            let opposite = self.terms.compare(test.relation.negated(), a, b);
            self.terms.not(opposite)
        } else {
            self.terms.compare(test.relation, a, b)
        }
    }

    /// Arithmetic on floats is a function like any other, since a solver takes too long over it.
    pub fn binary(&mut self, op: BinaryOp, mut a: TermId, mut b: TermId) -> TermId {
        use BinaryOp::*;
        let sort = self.terms.sort(a);
        let constant = |it| self.terms.as_constant(it);
        if !sort.is_float() || matches!(op, CmpL | CmpG) || constant(a).and(constant(b)).is_some() {
            return self.terms.binary(op, a, b);
        }
        if matches!(op, Add | Mul | Min | Max)
            && (constant(a).is_some(), a) > (constant(b).is_some(), b)
        {
            (a, b) = (b, a);
        }
        let is =
            |value| constant(b) == Some(UnaryOp::Convert(type_of(sort)).apply(Sort::Int, value));
        match op {
            Mul | Div if is(1) => a,
            Sub if is(0) => a,
            _ => self.apply(&format!("{op:?}"), &[a, b], type_of(sort)),
        }
    }

    pub fn any_differs(&mut self, pairs: impl IntoIterator<Item = (TermId, TermId)>) -> TermId {
        let never = self.zero(Sort::Bool);
        pairs.into_iter().fold(never, |any, (a, b)| {
            let this = self.terms.differ(a, b);
            self.terms.or(any, this)
        })
    }
}
