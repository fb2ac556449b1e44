//! Evaluates a user's Java expression on a call, as one term wherever that is possible.

use program::{ClassId, FieldId, Kind, MethodId};
use smallvec::SmallVec;
use solver::{BinaryOp, Primitive, Relation, Sort, TermId, UnaryOp};

use crate::machine::coverage;
use crate::{ForkKind, Run, Value, Vm};

/// A typed expression with every conversion spelled out. A boolean is an `int`, as on the JVM.
#[derive(Clone, Debug)]
pub enum Formula {
    /// Null is 0.
    Constant(u64),
    Text(Vec<u16>),
    Argument(usize),
    This,
    Result,
    Thrown,
    /// A static field has no object.
    Field(Option<Box<Self>>, FieldId),
    Length(Box<Self>),
    Element(Option<Primitive>, Box<[Self; 2]>),
    Array(ClassId, Vec<Self>),
    Call(MethodId, Vec<Self>),
    Boxed(Primitive, Box<Self>),
    Unboxed(Box<Self>),
    Cast(ClassId, Box<Self>),
    Is(ClassId, Box<Self>),
    Unary(UnaryOp, Sort, Box<Self>),
    Binary(BinaryOp, Sort, Box<[Self; 2]>),
    Compare(Relation, Kind, Box<[Self; 2]>),
    Not(Box<Self>),
    And(Box<[Self; 2]>),
    Or(Box<[Self; 2]>),
    Choose(Kind, Box<[Self; 3]>),
}

impl Formula {
    fn operands(&self) -> &[Self] {
        use Formula::*;
        match self {
            Constant(_) | Text(_) | Argument(_) | This | Result | Thrown | Field(None, _) => &[],
            Field(Some(a), _) | Length(a) | Boxed(_, a) | Unboxed(a) | Cast(_, a) | Is(_, a) => {
                std::slice::from_ref(a)
            }
            Unary(.., a) | Not(a) => std::slice::from_ref(a),
            Element(_, both) | Binary(.., both) | Compare(.., both) | And(both) | Or(both) => {
                &both[..]
            }
            Choose(_, all) => &all[..],
            Array(_, all) | Call(_, all) => all,
        }
    }

    /// Whether this formula or any part of it passes a test.
    pub fn any(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.operands().iter().any(|it| it.any(test))
    }

    /// Whether evaluating it can leave conditions on the path.
    pub(super) fn may_fork(&self) -> bool {
        self.any(&|it| match it {
            Self::Binary(BinaryOp::Div | BinaryOp::Rem, sort, both) => {
                sort.is_integer() && !matches!(both[1], Self::Constant(1..))
            }
            Self::Call(..) | Self::Element(..) | Self::Choose(Kind::Reference, _) => true,
            _ => false,
        })
    }
}

/// What the names in a formula stand for.
#[derive(Clone, Copy, Default)]
pub struct Call<'a> {
    pub this: Value,
    pub arguments: &'a [Value],
    /// `None` unless the call has returned.
    pub result: Option<Value>,
    pub thrown: Value,
}

/// A boolean, and how far the values are from turning it round.
#[derive(Clone, Copy)]
pub(super) struct Truth {
    pub value: Value,
    pub gap: f64,
}

impl Truth {
    pub fn of(value: impl Into<Value>) -> Self {
        Self {
            value: value.into(),
            gap: 1.0,
        }
    }

    pub fn holds(self) -> bool {
        self.value.bits != 0
    }
}

impl Vm<'_> {
    pub fn evaluate(&mut self, formula: &Formula, call: &Call) -> Run<Value> {
        use Formula::*;
        // These evaluate their own operands, since they may skip some or need their distances.
        let is_lazy = matches!(formula, Choose(..) | Compare(..) | Not(_) | And(_) | Or(_));
        let operands = self.evaluate_all(if is_lazy { &[] } else { formula.operands() }, call)?;
        Ok(match *formula {
            Constant(bits) => Value::concrete(bits),
            Text(ref units) => self.intern(units)?.into(),
            Argument(at) => call.arguments[at],
            This => call.this,
            Result => match call.result {
                Some(result) => result,
                None => return Err(self.raise("java/lang/IllegalStateException")),
            },
            Thrown => call.thrown,
            Field(_, field) => {
                self.note_read(field);
                let field = self.program.field(field);
                let holder = match operands.first() {
                    Some(&object) => self.non_null(object)?,
                    None => self.initialise(field.class)?,
                };
                self.heap.get(holder.field(field.offset))
            }
            Length(_) => self.non_null(operands[0]).map(|it| self.heap.length(it))?,
            Element(element, _) => self.array_load(element, operands[0], operands[1])?,
            Array(class, _) => self.filled_array(class, &operands)?,
            Call(method, _) => self.invoke_method(method, &operands)?,
            Boxed(ty, _) => self.boxed(ty, operands[0])?,
            Unboxed(_) => self.field_of(operands[0], "value")?,
            Cast(class, _) => {
                if (operands[0].as_object()).is_some_and(|it| !self.is_instance(it, class)) {
                    return Err(self.raise("java/lang/ClassCastException"));
                }
                operands[0]
            }
            Is(class, _) => {
                ((operands[0].as_object()).is_some_and(|it| self.is_instance(it, class))).into()
            }
            Unary(op, sort, _) => self.unary(op, sort, operands[0]),
            Binary(op, sort, _) => {
                let divides = sort.is_integer() && matches!(op, BinaryOp::Div | BinaryOp::Rem);
                if divides && self.check(Relation::Eq, sort, operands[1], 0.into()) {
                    return Err(self.raise("java/lang/ArithmeticException"));
                }
                self.binary(op, sort, operands[0], operands[1])
            }
            Choose(kind, ref parts) => self.choice(kind, parts, call)?,
            Compare(..) | Not(_) | And(_) | Or(_) => self.truth(formula, call)?.value,
        })
    }

    fn evaluate_all(&mut self, formulas: &[Formula], call: &Call) -> Run<SmallVec<[Value; 2]>> {
        formulas.iter().map(|it| self.evaluate(it, call)).collect()
    }

    pub(super) fn truth(&mut self, formula: &Formula, call: &Call) -> Run<Truth> {
        match formula {
            Formula::Compare(relation, kind, both) => {
                let (all, sort) = (self.evaluate_all(&both[..], call)?, kind.sort());
                if *kind == Kind::Reference {
                    self.note_identity(all[0], all[1])?;
                }
                let holds = relation.holds(sort, all[0].bits, all[1].bits);
                let distance = coverage::distance(*kind, all[0].bits, all[1].bits);
                Ok(Truth {
                    value: self.boolean(holds, &all, |vm| {
                        vm.relation(*relation, sort, all[0], all[1])
                    }),
                    // On this scale a far operand does not drown the other parts of a condition.
                    gap: (distance + 1.0).ln_1p(),
                })
            }
            Formula::Not(a) => {
                let a = self.truth(a, call)?;
                let value = self.boolean(!a.holds(), &[a.value], |vm| {
                    let condition = vm.condition(a.value);
                    vm.terms.not(condition)
                });
                Ok(Truth { value, ..a })
            }
            Formula::And(both) => self.short_circuit(both, false, call),
            Formula::Or(both) => self.short_circuit(both, true, call),
            _ => self.evaluate(formula, call).map(Truth::of),
        }
    }

    /// An operand that Java might skip is evaluated all the same, if that cannot split the path.
    fn short_circuit(&mut self, [a, b]: &[Formula; 2], dominant: bool, call: &Call) -> Run<Truth> {
        let is_null_check = matches!(a, Formula::Compare(_, Kind::Reference, _));
        let a = self.truth(a, call)?;
        let early = (!is_null_check && !b.may_fork()).then(|| self.truth(b, call));
        if let Some(Ok(b)) = early {
            return Ok(self.combine(a, b, dominant));
        }
        match self.follow(a.value) == dominant {
            true => Ok(Truth {
                value: dominant.into(),
                gap: a.gap + 1.0,
            }),
            false => early.unwrap_or_else(|| self.truth(b, call)),
        }
    }

    /// `a | b` if `dominant` is true, else `a & b`.
    pub(super) fn combine(&mut self, a: Truth, b: Truth, dominant: bool) -> Truth {
        let (holds, gap) = match (a.holds() == dominant, b.holds() == dominant) {
            (true, true) => (dominant, a.gap + b.gap),
            (true, false) => (dominant, a.gap),
            (false, true) => (dominant, b.gap),
            (false, false) => (!dominant, a.gap.min(b.gap)),
        };
        let value = self.boolean(holds, &[a.value, b.value], |vm| {
            let (a, b) = (vm.condition(a.value), vm.condition(b.value));
            match dominant {
                true => vm.terms.or(a, b),
                false => vm.terms.and(a, b),
            }
        });
        Truth { value, gap }
    }

    fn choice(&mut self, kind: Kind, [test, yes, no]: &[Formula; 3], call: &Call) -> Run<Value> {
        let test = self.evaluate(test, call)?;
        let is_one_term =
            kind != Kind::Reference && test.term().is_some() && !yes.may_fork() && !no.may_fork();
        let early = [yes, no].map(|arm| is_one_term.then(|| self.evaluate(arm, call)));
        if let [Some(Ok(a)), Some(Ok(b))] = early {
            let bits = if test.bits != 0 { a.bits } else { b.bits };
            return Ok(self.derive(bits, &[test, a, b], |vm| {
                let test = vm.condition(test);
                let (a, b) = (vm.term(kind.sort(), a), vm.term(kind.sort(), b));
                vm.terms.ite(test, a, b)
            }));
        }
        let [a, b] = early;
        let (early, arm) = if self.follow(test) { (a, yes) } else { (b, no) };
        early.unwrap_or_else(|| self.evaluate(arm, call))
    }

    /// Goes the way that a boolean goes under the witness, and leaves the other as a fork.
    pub(super) fn follow(&mut self, boolean: Value) -> bool {
        if self.is_decision(&[boolean]) {
            let condition = self.condition(boolean);
            self.decide(condition, boolean.bits != 0, ForkKind::Check, None);
        }
        boolean.bits != 0
    }

    pub(super) fn condition(&mut self, boolean: Value) -> TermId {
        self.relation(Relation::Ne, Sort::Int, boolean, false.into())
    }

    fn boolean(
        &mut self,
        holds: bool,
        operands: &[Value],
        condition: impl FnOnce(&mut Self) -> TermId,
    ) -> Value {
        self.derive(holds.into(), operands, |vm| {
            let condition = condition(vm);
            let [yes, no] = [1, 0].map(|bits| vm.terms.constant(Sort::Int, bits));
            vm.terms.ite(condition, yes, no)
        })
    }
}
