//! Arithmetic and decisions on values that may have terms, and the path condition that they leave.

use program::{Comparison, Kind, Switch};
use rustc_hash::FxHashSet;
use solver::{BinaryOp, Primitive, Relation, Sort, TermId, UnaryOp};

use super::clock::settled;
use crate::plan::OutcomeId;
use crate::{Value, Vm};

/// A deeper term is pinned to its value: no solver would get through it.
const MAX_TERM_DEPTH: u32 = 200;
/// A path with more conditions or terms than this goes on concretely.
const MAX_CONDITIONS: usize = 1000;
const MAX_TERMS: usize = 30_000;
/// So many wait beneath a method that Rust calls.
const FRAMES_OF_ENTRY: usize = 2;

/// The condition of the path so far, and where it could have gone another way.
#[derive(Default)]
pub struct Trace {
    /// Each holds under the witness.
    pub path: Vec<TermId>,
    pub forks: Vec<Fork>,
    /// What would reach the outcomes of probes. These inputs need not part from the path.
    pub asides: Vec<Fork>,
    /// Some dependence on the inputs was dropped, so the path condition is too weak.
    pub is_cut: bool,
    pub(crate) asserted: FxHashSet<TermId>,
}

#[derive(Clone, Copy)]
pub struct TraceMark {
    path: usize,
    pub(crate) forks: usize,
    asides: usize,
    pub(crate) is_cut: bool,
}

/// Inputs that satisfy `path[..position]` and `condition` part from the path here.
#[derive(Clone, Copy, Debug)]
pub struct Fork {
    pub position: usize,
    pub condition: TermId,
    pub kind: ForkKind,
    /// The watched outcome that they would reach.
    pub outcome: Option<OutcomeId>,
    /// Names the instruction, the way out of it, and the call on the class path that led to it.
    /// It is the same in every run.
    pub site: u64,
    pub in_library: bool,
    /// How many calls lie between the method that Rust called and the one that it is in.
    pub depth: usize,
    /// How many uses of watched inputs came before it.
    pub uses: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ForkKind {
    Branch,
    /// An implicit check, or a decision inside a native.
    Check,
    /// A term was fixed to its value. The other side is every other value.
    Pin,
}

impl Trace {
    pub(crate) fn mark(&self) -> TraceMark {
        TraceMark {
            path: self.path.len(),
            forks: self.forks.len(),
            asides: self.asides.len(),
            is_cut: self.is_cut,
        }
    }

    pub(crate) fn rewind(&mut self, mark: TraceMark) {
        for condition in self.path.drain(mark.path..) {
            self.asserted.remove(&condition);
        }
        self.forks.truncate(mark.forks);
        self.asides.truncate(mark.asides);
        self.is_cut = mark.is_cut;
    }
}

impl Vm<'_> {
    /// A new input of the path.
    pub fn input(&mut self, ty: Primitive, witness: u64) -> Value {
        Value::symbolic(witness, self.terms.variable(ty, witness))
    }

    pub fn term(&mut self, sort: Sort, value: Value) -> TermId {
        (value.term()).unwrap_or_else(|| self.terms.constant(sort, value.bits))
    }

    /// Whether a result of these operands needs a term.
    #[inline]
    pub(crate) fn is_symbolic(&mut self, operands: &[Value]) -> bool {
        if operands.iter().all(|value| value.is_concrete()) || Value::any_unstable(operands) {
            return false;
        }
        let is_full = self.trace.path.len() > MAX_CONDITIONS || self.terms.len() > MAX_TERMS;
        self.trace.is_cut |= is_full;
        !is_full
    }

    /// A result that is `bits` under the witness, and `term` in general if an operand has one.
    #[inline]
    pub(crate) fn derive(
        &mut self,
        bits: u64,
        operands: &[Value],
        term: impl FnOnce(&mut Self) -> TermId,
    ) -> Value {
        let concrete = Value::concrete(bits);
        if !self.is_symbolic(operands) {
            return concrete.unstable_if(Value::any_unstable(operands));
        }
        let term = term(self);
        if self.terms.as_constant(term).is_some() {
            concrete
        } else if self.terms.depth(term) > MAX_TERM_DEPTH {
            Value::concrete(self.pin(Value::symbolic(bits, term)))
        } else {
            Value::symbolic(bits, term)
        }
    }

    pub(crate) fn unary(&mut self, op: UnaryOp, sort: Sort, a: Value) -> Value {
        self.derive(op.apply(sort, a.bits), &[a], |vm| {
            let a = vm.term(sort, a);
            vm.terms.unary(op, a)
        })
    }

    pub(crate) fn binary(&mut self, op: BinaryOp, sort: Sort, a: Value, b: Value) -> Value {
        let shifts = matches!(op, BinaryOp::Shl | BinaryOp::Shr | BinaryOp::Ushr);
        self.derive(op.apply(sort, a.bits, b.bits), &[a, b], |vm| {
            let a = vm.term(sort, a);
            let b = vm.term(if shifts { Sort::Int } else { sort }, b);
            vm.terms.binary(op, a, b)
        })
    }

    pub(crate) fn plus(&mut self, a: Value, b: Value) -> Value {
        self.binary(BinaryOp::Add, Sort::Int, a, b)
    }

    pub(crate) fn minus(&mut self, a: Value, b: Value) -> Value {
        self.binary(BinaryOp::Sub, Sort::Int, a, b)
    }

    pub(crate) fn relation(
        &mut self,
        relation: Relation,
        sort: Sort,
        a: Value,
        b: Value,
    ) -> TermId {
        let (a, b) = (self.term(sort, a), self.term(sort, b));
        self.terms.compare(relation, a, b)
    }

    /// Whether a decision on these operands goes into the path condition.
    pub(crate) fn is_decision(&mut self, operands: &[Value]) -> bool {
        if Value::any_unstable(operands) {
            self.decide_unstably();
        }
        self.is_symbolic(operands)
    }

    /// Decides a relation as the witness does, and leaves the other side as a fork.
    pub(crate) fn check(&mut self, relation: Relation, sort: Sort, a: Value, b: Value) -> bool {
        let holds = relation.holds(sort, a.bits, b.bits);
        if self.is_decision(&[a, b]) {
            let condition = self.relation(relation, sort, a, b);
            self.decide(condition, holds, ForkKind::Check, None);
        }
        holds
    }

    /// Fixes a value to the one it has under the witness, and returns that.
    pub(crate) fn pin(&mut self, value: Value) -> u64 {
        if self.is_decision(&[value])
            && let Some(mut term) = value.term()
        {
            let mut bits = value.bits;
            let sort = self.terms.sort(term);
            // NaN is not equal to itself, and 0.0 is equal to -0.0.
            if sort.is_float() {
                bits = UnaryOp::ToBits.apply(sort, bits);
                term = self.terms.unary(UnaryOp::ToBits, term);
            }
            let constant = self.terms.constant(self.terms.sort(term), bits);
            let condition = self.terms.compare(Relation::Eq, term, constant);
            self.decide(condition, true, ForkKind::Pin, None);
        }
        value.bits
    }

    pub(crate) fn pin_int(&mut self, value: Value) -> i32 {
        self.pin(value) as i32
    }

    /// Adds `condition`, or its negation unless it `holds`, to the path.
    pub(crate) fn decide(
        &mut self,
        condition: TermId,
        holds: bool,
        kind: ForkKind,
        other_outcome: Option<OutcomeId>,
    ) {
        if self.terms.as_constant(condition).is_some() {
            return;
        }
        let negated = self.terms.not(condition);
        let (taken, other) = if holds {
            (condition, negated)
        } else {
            (negated, condition)
        };
        if self.trace.asserted.insert(taken) {
            self.fork(other, holds.into(), kind, other_outcome);
            self.trace.path.push(taken);
        }
    }

    pub(crate) fn aside(&mut self, condition: TermId, outcome: OutcomeId) {
        self.trace.is_cut |= self.trace.asides.len() > MAX_TERMS;
        if self.terms.as_constant(condition) != Some(0) {
            let way = !u64::from(outcome.0);
            self.fork(condition, way, ForkKind::Check, Some(outcome));
            self.trace.asides.extend(self.trace.forks.pop());
        }
    }

    pub(crate) fn fork(
        &mut self,
        condition: TermId,
        way: u64,
        kind: ForkKind,
        outcome: Option<OutcomeId>,
    ) {
        let mut site = way;
        let mut in_library = None;
        for (linked, insn) in self.places() {
            if in_library.is_none() || linked.is_on_class_path {
                site = (site.rotate_left(23) ^ linked.method.fingerprint)
                    .wrapping_add(insn.into())
                    .wrapping_mul(0x9E37_79B9_7F4A_7C15);
            }
            in_library.get_or_insert(!linked.is_on_class_path);
            if linked.is_on_class_path {
                break;
            }
        }
        let (position, in_library) = (self.trace.path.len(), in_library.unwrap_or(false));
        self.trace.forks.push(Fork {
            position,
            condition,
            kind,
            outcome,
            site,
            in_library,
            depth: self.thread.depth().saturating_sub(FRAMES_OF_ENTRY),
            uses: self.heap.use_count(),
        });
    }

    fn note_unstable(&mut self, first_outcome: Option<OutcomeId>, is_unstable: bool) {
        let known = &mut self.events.unstable_branches;
        if let Some(first) = first_outcome.filter(|it| is_unstable && !known.contains(it)) {
            known.push(first);
        }
    }

    /// Returns whether a conditional jump is taken.
    pub(super) fn branch(
        &mut self,
        test: Comparison,
        mut a: Value,
        mut b: Value,
        first_outcome: Option<OutcomeId>,
    ) -> bool {
        // A proof, or a summary of paths, must not show a made-up time.
        if test.kind == Kind::Long && !self.settings.notes_premises {
            let settled = |time, other| settled(self.settings.world, time, other).unwrap_or(time);
            (a, b) = (settled(a, b), settled(b, a));
        }
        let taken = match first_outcome {
            Some(first) => self.coverage.branch(first, test, a.bits, b.bits),
            None => test.holds(a.bits, b.bits),
        };
        self.note_unstable(first_outcome, a.is_unstable() || b.is_unstable());
        if self.is_decision(&[a, b]) {
            let (condition, negates) = self.comparison(test, a, b);
            let other = first_outcome.map(|first| first + u32::from(!taken));
            self.decide(condition, taken != negates, ForkKind::Branch, other);
        }
        taken
    }

    /// The condition that a jump tests, and whether the jump is taken where that is false.
    pub(crate) fn comparison(&mut self, test: Comparison, a: Value, b: Value) -> (TermId, bool) {
        let is_float = matches!(test.kind, Kind::Float | Kind::Double);
        // On NaN only `!=` holds, so the other relations reach it through their negation.
        let negates = is_float && test.on_nan != (test.relation == Relation::Ne);
        let relation = if negates {
            test.relation.negated()
        } else {
            test.relation
        };
        (self.relation(relation, test.kind.sort(), a, b), negates)
    }

    /// Returns the arm of a switch that is taken.
    pub(super) fn switch(
        &mut self,
        table: &Switch,
        key: Value,
        first_outcome: Option<OutcomeId>,
    ) -> usize {
        let taken = table.arm(key.as_int());
        if let Some(first) = first_outcome {
            self.coverage.hit(first + taken as u32);
        }
        self.note_unstable(first_outcome, key.is_unstable());
        if !self.is_decision(&[key]) {
            return taken;
        }
        let conditions = self.arm_conditions(table, key);
        let is_known = self.terms.as_constant(conditions[taken]).is_some();
        if !is_known && self.trace.asserted.insert(conditions[taken]) {
            for (arm, &condition) in conditions.iter().enumerate() {
                if arm != taken && self.terms.as_constant(condition).is_none() {
                    let outcome = first_outcome.map(|first| first + arm as u32);
                    self.fork(condition, arm as u64, ForkKind::Branch, outcome);
                }
            }
            self.trace.path.push(conditions[taken]);
        }
        taken
    }

    fn arm_conditions(&mut self, table: &Switch, key: Value) -> Vec<TermId> {
        let never = self.terms.constant(Sort::Bool, 0);
        let mut conditions = vec![never; table.targets.len()];
        let mut any_case = never;
        let runs = table
            .cases
            .chunk_by(|a, b| a.1 == b.1 && a.0.checked_add(1) == Some(b.0));
        for run in runs {
            let ((low, arm), (high, _)) = (run[0], run[run.len() - 1]);
            let matches = self.within(key, low, high);
            conditions[arm as usize] = self.terms.or(conditions[arm as usize], matches);
            any_case = self.terms.or(any_case, matches);
        }
        conditions[0] = self.terms.not(any_case);
        conditions
    }

    /// The condition `low <= value <= high` on an `int`.
    pub(crate) fn within(&mut self, value: Value, low: i32, high: i32) -> TermId {
        if low == high {
            return self.relation(Relation::Eq, Sort::Int, value, low.into());
        }
        let above = self.relation(Relation::Ge, Sort::Int, value, low.into());
        let below = self.relation(Relation::Le, Sort::Int, value, high.into());
        self.terms.and(above, below)
    }
}
