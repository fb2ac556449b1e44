//! Conditions that carry their truth under the witness, and the ways of putting them on the path.

use solver::{Relation, Sort, TermId};

use crate::{ForkKind, Value, Vm};

#[derive(Clone, Copy)]
pub struct Flag(Value);

impl From<bool> for Flag {
    fn from(holds: bool) -> Self {
        Self(holds.into())
    }
}

impl Flag {
    pub fn holds(self) -> bool {
        self.0.bits != 0
    }

    pub fn term(self) -> Option<TermId> {
        self.0.term()
    }

    pub fn is_always(self, truth: bool) -> bool {
        self.0 == truth.into()
    }
}

pub fn int(number: usize) -> Value {
    (number as i32).into()
}

impl Vm<'_> {
    fn folded(&self, bits: u64, term: TermId) -> Value {
        match self.terms.as_constant(term) {
            Some(_) => Value::concrete(bits),
            None => Value::symbolic(bits, term),
        }
    }

    pub(super) fn relate(&mut self, relation: Relation, sort: Sort, a: Value, b: Value) -> Flag {
        let holds = relation.holds(sort, a.bits, b.bits);
        if a.is_concrete() && b.is_concrete() {
            return holds.into();
        }
        let term = self.relation(relation, sort, a, b);
        Flag(self.folded(holds.into(), term))
    }

    pub(super) fn same(&mut self, a: Value, b: Value) -> Flag {
        self.relate(Relation::Eq, Sort::Int, a, b)
    }

    pub(super) fn below(&mut self, a: Value, b: Value) -> Flag {
        self.relate(Relation::Lt, Sort::Int, a, b)
    }

    pub(super) fn at_most(&mut self, a: Value, b: Value) -> Flag {
        self.relate(Relation::Le, Sort::Int, a, b)
    }

    /// Whether an `int` lies in one of these inclusive ranges.
    pub(super) fn among(&mut self, value: Value, ranges: &[(i32, i32)]) -> Flag {
        let inside = ranges.iter().map(|&(low, high)| {
            let holds = (low..=high).contains(&value.as_int());
            if value.is_concrete() {
                return holds.into();
            }
            let term = self.within(value, low, high);
            Flag(self.folded(holds.into(), term))
        });
        let inside: Vec<Flag> = inside.collect();
        self.any(&inside)
    }

    pub(super) fn not(&mut self, flag: Flag) -> Flag {
        match flag.0.term() {
            Some(term) => Flag(Value::symbolic(flag.0.bits ^ 1, self.terms.not(term))),
            None => (!flag.holds()).into(),
        }
    }

    pub(super) fn all(&mut self, flags: &[Flag]) -> Flag {
        self.connect(flags, false)
    }

    pub(super) fn any(&mut self, flags: &[Flag]) -> Flag {
        self.connect(flags, true)
    }

    /// Builds a balanced tree, so that a long string does not make a deep term.
    fn connect(&mut self, flags: &[Flag], dominant: bool) -> Flag {
        if flags.iter().any(|flag| flag.is_always(dominant)) {
            return dominant.into();
        }
        let (left, right) = match flags {
            [] => return (!dominant).into(),
            [only] => return *only,
            _ => flags.split_at(flags.len() / 2),
        };
        let [a, b] = [left, right].map(|half| self.connect(half, dominant).0);
        let [x, y] = [a, b].map(|half| self.term(Sort::Bool, half));
        let (bits, term) = match dominant {
            true => (a.bits | b.bits, self.terms.or(x, y)),
            false => (a.bits & b.bits, self.terms.and(x, y)),
        };
        Flag(self.folded(bits, term))
    }

    pub(super) fn choose(&mut self, sort: Sort, flag: Flag, yes: Value, no: Value) -> Value {
        let chosen = if flag.holds() { yes } else { no };
        let Some(condition) = flag.0.term() else {
            return chosen;
        };
        let (yes, no) = (self.term(sort, yes), self.term(sort, no));
        let term = self.terms.ite(condition, yes, no);
        self.folded(chosen.bits, term)
    }

    /// The value of the first case that holds.
    pub(super) fn first_of(&mut self, sort: Sort, cases: &[(Flag, Value)], none: Value) -> Value {
        (cases.iter().rev()).fold(none, |rest, &(flag, it)| self.choose(sort, flag, it, rest))
    }

    pub(super) fn java_boolean(&mut self, flag: Flag) -> Value {
        self.choose(Sort::Int, flag, true.into(), false.into())
    }

    /// Goes the way that the witness does, and leaves the other as a fork.
    pub(super) fn settle(&mut self, flag: Flag) -> bool {
        if let Some(term) = flag.0.term() {
            self.decide(term, flag.holds(), ForkKind::Check, None);
        }
        flag.holds()
    }

    /// Like `settle`, for the limits of a native's model. Leaving those is seldom worth a query, and
    /// the search drops them when they stand in its way.
    pub(super) fn guard(&mut self, flag: Flag) -> bool {
        match flag.0.term() {
            Some(term) if flag.holds() => {
                self.decide(term, true, ForkKind::Pin, None);
                true
            }
            _ => self.settle(flag),
        }
    }

    /// Leaves a fork that the path does not rule out. `way` tells those of one call apart.
    pub(super) fn offer(&mut self, flag: Flag, way: usize) {
        if let Some(term) = flag.0.term().filter(|_| !flag.holds()) {
            self.fork(term, way as u64 + 2, ForkKind::Branch, None);
        }
    }

    /// Settles which of these exclusive cases holds, with a fork to each other one and to none.
    pub(super) fn settle_among(&mut self, cases: &[Flag]) -> Option<usize> {
        let taken = cases.iter().position(|case| case.holds());
        let any = self.any(cases);
        let none = self.not(any);
        let Some(condition) = taken.map_or(none, |at| cases[at]).0.term() else {
            return taken;
        };
        if self.trace.asserted.insert(condition) {
            for (way, &case) in [none].iter().chain(cases).enumerate() {
                self.offer(case, way);
            }
            self.trace.path.push(condition);
            // The library goes on to compare with some of the others, which is no news.
            for &case in cases.iter().filter(|case| !case.holds()) {
                let denied = self.not(case);
                if let Some(term) = denied.0.term().filter(|&it| self.trace.asserted.insert(it)) {
                    self.trace.path.push(term);
                }
            }
        }
        taken
    }
}
