//! Seeded random terms, each with the value that plain evaluation gives it.

use fastrand::Rng;
use suitesmith_solver::{BinaryOp, Primitive, Relation, Sort, TermId, Terms, UnaryOp};

use BinaryOp::*;
use UnaryOp::*;

pub const RELATIONS: [Relation; 6] = [
    Relation::Eq,
    Relation::Ne,
    Relation::Lt,
    Relation::Le,
    Relation::Gt,
    Relation::Ge,
];
pub const TYPES: [Primitive; 8] = [
    Primitive::Boolean,
    Primitive::Byte,
    Primitive::Char,
    Primitive::Short,
    Primitive::Int,
    Primitive::Long,
    Primitive::Float,
    Primitive::Double,
];

pub fn binary_ops(sort: Sort) -> &'static [BinaryOp] {
    match sort {
        Sort::Float => &[Add, Sub, Mul, Div, Rem, CmpL, CmpG, Min, Max],
        Sort::Double => &[
            Add, Sub, Mul, Div, Rem, CmpL, CmpG, Min, Max, Pow, Atan2, Hypot,
        ],
        _ => &[
            Add, Sub, Mul, Div, Rem, And, Or, Xor, Shl, Shr, Ushr, CmpL, CmpG, Min, Max,
        ],
    }
}

/// Without the casts.
pub fn unary_ops(sort: Sort) -> &'static [UnaryOp] {
    match sort {
        Sort::Float => &[Neg, Abs, ToBits],
        Sort::Double => &[
            Neg, Abs, ToBits, Sqrt, Floor, Ceil, Rint, Cbrt, Sin, Cos, Tan, Asin, Acos, Atan, Sinh,
            Cosh, Tanh, Exp, Expm1, Log, Log10, Log1p,
        ],
        _ => &[Neg, Abs, LeadingZeros, TrailingZeros, BitCount, FromBits],
    }
}

pub fn right_sort(op: BinaryOp, left: Sort) -> Sort {
    if matches!(op, Shl | Shr | Ushr) {
        Sort::Int
    } else {
        left
    }
}

pub fn edge_values(sort: Sort) -> Vec<u64> {
    let ints = [
        0,
        1,
        -1,
        2,
        3,
        -7,
        10,
        31,
        32,
        33,
        63,
        64,
        127,
        128,
        -129,
        255,
        65535,
        65536,
        (1 << 24) + 1,
    ];
    let ints = ints
        .into_iter()
        .chain([i32::MIN, i32::MIN + 1, i32::MAX - 1, i32::MAX])
        .map(i64::from);
    let longs = [
        1 << 31,
        1 << 32,
        (1 << 53) + 1,
        (1 << 60) + (1 << 36) + 1,
        i64::MIN,
        i64::MIN + 1,
        i64::MAX,
    ];
    let floats = [
        0.0,
        0.1,
        0.5,
        1.0,
        1.5,
        2.0,
        2.5,
        3.0,
        300.7,
        2147483647.5,
        2147483648.0,
        9.223372036854776e18,
        f64::INFINITY,
    ];
    let floats = floats
        .into_iter()
        .chain([f32::MAX, f32::MIN_POSITIVE, 1e-45].map(f64::from));
    let signed = |x: f64| [x, -x];
    match sort {
        Sort::Bool => vec![0, 1],
        Sort::Int => ints.map(|x| x as u64).collect(),
        Sort::Long => ints.chain(longs).map(|x| x as u64).collect(),
        Sort::Float => floats
            .flat_map(signed)
            .map(|x| x as f32)
            .chain([f32::NAN])
            .map(|x| x.to_bits().into())
            .collect(),
        Sort::Double => floats
            .chain([f64::MAX, 5e-324])
            .flat_map(signed)
            .chain([f64::NAN])
            .map(f64::to_bits)
            .collect(),
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Kind {
    Orderings,
    Linear,
    Integers,
    Floats,
    Anything,
}

pub const KINDS: [Kind; 5] = [
    Kind::Orderings,
    Kind::Linear,
    Kind::Integers,
    Kind::Floats,
    Kind::Anything,
];

/// A term with its values under the witness and under a second, planted assignment.
#[derive(Clone, Copy, Debug)]
pub struct Valued {
    pub term: TermId,
    pub values: [u64; 2],
}

pub struct Generator {
    pub rng: Rng,
    pub terms: Terms,
    pub pool: Vec<Valued>,
    kind: Kind,
}

impl Generator {
    pub fn new(kind: Kind, seed: u64) -> Generator {
        let mut rng = Rng::with_seed(seed);
        let variable_count = rng.usize(1..if kind == Kind::Orderings { 6 } else { 4 });
        let mut this = Generator {
            rng,
            terms: Terms::default(),
            pool: Vec::new(),
            kind,
        };
        (0..variable_count).for_each(|_| this.add_variable());
        for _ in 0..this
            .rng
            .usize(..if kind == Kind::Orderings { 3 } else { 9 })
        {
            let operation = this.operation();
            this.pool.push(operation);
        }
        this
    }

    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.rng.usize(..options.len())]
    }

    fn types(&self) -> &'static [Primitive] {
        match self.kind {
            Kind::Floats => &TYPES[6..],
            Kind::Anything => &TYPES,
            _ => &TYPES[..6],
        }
    }

    fn value(&mut self, ty: Primitive) -> u64 {
        match self.rng.u8(..8) {
            0..4 => Convert(ty).apply(Sort::Long, self.rng.i64(-4..12) as u64),
            4..7 => Convert(ty).apply(ty.sort(), self.pick(&edge_values(ty.sort()))),
            _ if ty.sort().is_float() => {
                Convert(ty).apply(Sort::Double, (self.rng.f64() * 200.0 - 100.0).to_bits())
            }
            _ => Convert(ty).apply(Sort::Long, self.rng.u64(..)),
        }
    }

    fn add_variable(&mut self) {
        let ty = self.pick(self.types());
        let variable = if ty.sort() == Sort::Int && self.rng.u8(..3) == 0 {
            let (min, max) = (self.rng.i32(-3..=0), self.pick(&[2, 9, 4096]));
            let values = [(); 2].map(|()| self.rng.i32(min..=max) as u64);
            Valued {
                term: self.terms.bounded_variable(min, max, values[0]),
                values,
            }
        } else {
            let values = [(); 2].map(|()| self.value(ty));
            Valued {
                term: self.terms.variable(ty, values[0]),
                values,
            }
        };
        self.pool.push(variable);
    }

    fn any(&mut self) -> Valued {
        let index = self
            .rng
            .usize(..self.pool.len())
            .max(self.rng.usize(..self.pool.len()));
        self.pool[index]
    }

    fn constant(&mut self, sort: Sort) -> Valued {
        let ty = TYPES[4..]
            .iter()
            .find(|ty| ty.sort() == sort)
            .expect("a numeric sort");
        let bits = self.value(*ty);
        Valued {
            term: self.terms.constant(sort, bits),
            values: [bits; 2],
        }
    }

    fn operand(&mut self, sort: Sort) -> Valued {
        let found = [self.any(), self.any()]
            .into_iter()
            .find(|x| self.terms.sort(x.term) == sort);
        found
            .filter(|_| self.rng.u8(..3) > 0)
            .unwrap_or_else(|| self.constant(sort))
    }

    fn operation(&mut self) -> Valued {
        let a = self.any();
        let sort = self.terms.sort(a.term);
        let choice = if self.kind == Kind::Orderings {
            9
        } else {
            self.rng.u8(..12)
        };
        match choice {
            0..3 => {
                let op = match self.kind {
                    _ if choice == 0 => Convert(self.pick(self.types())),
                    Kind::Linear => self.pick(&[Neg, Abs]),
                    Kind::Integers => self.pick(&unary_ops(sort)[..5]),
                    _ => self.pick(unary_ops(sort)),
                };
                Valued {
                    term: self.terms.unary(op, a.term),
                    values: a.values.map(|x| op.apply(sort, x)),
                }
            }
            3 => {
                let (condition, b) = (self.condition(), self.operand(sort));
                let values = [0, 1].map(|i| if condition.values[i] != 0 { a } else { b }.values[i]);
                Valued {
                    term: self.terms.ite(condition.term, a.term, b.term),
                    values,
                }
            }
            4 if sort == Sort::Int && self.kind != Kind::Linear => {
                let ty = self.pick(self.types());
                let table: Vec<u64> = (0..self.rng.usize(..12)).map(|_| self.value(ty)).collect();
                let values = a
                    .values
                    .map(|index| table.get(index as usize).copied().unwrap_or(0));
                Valued {
                    term: self.terms.select(ty.sort(), &table, a.term),
                    values,
                }
            }
            _ => {
                let op = match self.kind {
                    Kind::Orderings => Add,
                    Kind::Linear => self.pick(&[
                        Add, Add, Sub, Sub, Mul, Mul, Div, Rem, Shl, Shr, Ushr, And, Min, Max,
                    ]),
                    _ => self.pick(binary_ops(sort)),
                };
                let b = match (self.kind, op) {
                    (Kind::Linear, Add | Sub | Min | Max) => self.operand(sort),
                    (Kind::Linear | Kind::Orderings, _) => self.constant(right_sort(op, sort)),
                    _ => self.operand(right_sort(op, sort)),
                };
                let values = [0, 1].map(|i| op.apply(sort, a.values[i], b.values[i]));
                Valued {
                    term: self.terms.binary(op, a.term, b.term),
                    values,
                }
            }
        }
    }

    pub fn negate(&mut self, a: Valued) -> Valued {
        Valued {
            term: self.terms.not(a.term),
            values: a.values.map(|x| x ^ 1),
        }
    }

    pub fn condition(&mut self) -> Valued {
        if self.kind != Kind::Orderings && self.rng.u8(..6) == 0 {
            let (a, b) = (self.condition(), self.condition());
            return match self.rng.u8(..3) {
                0 => Valued {
                    term: self.terms.and(a.term, b.term),
                    values: [0, 1].map(|i| a.values[i] & b.values[i]),
                },
                1 => Valued {
                    term: self.terms.or(a.term, b.term),
                    values: [0, 1].map(|i| a.values[i] | b.values[i]),
                },
                _ => self.negate(a),
            };
        }
        let (a, relation) = (self.any(), self.pick(&RELATIONS));
        let sort = self.terms.sort(a.term);
        // Comparing with the planted value itself puts the solution right on a boundary.
        let b = match self.rng.u8(..3) {
            0 => Valued {
                term: self.terms.constant(sort, a.values[1]),
                values: [a.values[1]; 2],
            },
            _ => self.operand(sort),
        };
        let values = [0, 1].map(|i| relation.holds(sort, a.values[i], b.values[i]).into());
        Valued {
            term: self.terms.compare(relation, a.term, b.term),
            values,
        }
    }

    /// A path that the witness follows, and a goal. If `planted`, the second assignment solves them.
    pub fn query(&mut self, planted: bool) -> (Vec<TermId>, TermId) {
        let (mut path, mut goal) = (Vec::new(), self.terms.constant(Sort::Bool, 1));
        let mut goals = self.rng.usize(1..4);
        for _ in 0..self.rng.usize(2..10) {
            let mut condition = self.condition();
            if condition.values[0] == 0 {
                condition = self.negate(condition);
            }
            let is_goal = if planted {
                condition.values[1] == 0
            } else {
                self.rng.bool()
            };
            if self.terms.as_constant(condition.term).is_some() {
                continue;
            } else if !is_goal {
                path.push(condition.term);
            } else if goals > 0 {
                goals -= 1;
                let flipped = self.terms.not(condition.term);
                goal = self.terms.and(goal, flipped);
            }
        }
        (path, goal)
    }
}
