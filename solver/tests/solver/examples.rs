//! Conditions that guessing cannot meet, and how plain their solutions are.

use suitesmith_solver::BinaryOp::{self, *};
use suitesmith_solver::Relation::{self, *};
use suitesmith_solver::{
    Answer, Cache, Config, Effort, Model, Primitive, Solver, Sort, TermId, Terms, UnaryOp,
};

use crate::layers::{only, solve};

#[derive(Default)]
pub struct Problem {
    pub terms: Terms,
    pub conditions: Vec<TermId>,
}

impl Problem {
    fn input(&mut self, ty: Primitive) -> TermId {
        self.terms.variable(ty, 0)
    }

    fn like(&mut self, a: TermId, k: i64) -> TermId {
        self.terms.constant(self.terms.sort(a), k as u64)
    }

    pub fn with(&mut self, op: BinaryOp, a: TermId, k: i64) -> TermId {
        let k = if matches!(op, Shl | Shr | Ushr) {
            self.terms.constant(Sort::Int, k as u64)
        } else {
            self.like(a, k)
        };
        self.terms.binary(op, a, k)
    }

    pub fn relate(&mut self, a: TermId, relation: Relation, b: TermId) {
        let condition = self.terms.compare(relation, a, b);
        self.conditions.push(condition);
    }

    pub fn require(&mut self, a: TermId, relation: Relation, k: i64) {
        let k = self.like(a, k);
        self.relate(a, relation, k);
    }

    fn require_double(&mut self, a: TermId, relation: Relation, k: f64) {
        self.require(a, relation, k.to_bits() as i64);
    }

    fn digit(&mut self) -> TermId {
        let character = self.input(Primitive::Char);
        self.require(character, Ge, 48);
        self.require(character, Le, 57);
        self.with(Sub, character, 48)
    }

    fn goal(&mut self) -> TermId {
        self.conditions
            .iter()
            .copied()
            .reduce(|a, b| self.terms.and(a, b))
            .expect("a condition")
    }

    fn answer(&mut self, config: &Config) -> Answer {
        let goal = self.goal();
        solve(config, Effort::Normal, &self.terms, &[], goal)
    }

    /// The values of `terms` in a model found without Z3.
    fn values<const N: usize>(&mut self, terms: [TermId; N]) -> [i64; N] {
        match self.answer(&only("all")) {
            Answer::Model(model) => terms.map(|term| self.terms.evaluate(term, &model) as i64),
            other => panic!("{other:?}"),
        }
    }

    fn doubles<const N: usize>(&mut self, terms: [TermId; N]) -> [f64; N] {
        self.values(terms).map(|bits| f64::from_bits(bits as u64))
    }
}

#[test]
fn a_branch_that_only_overflow_reaches() {
    for ty in [Primitive::Int, Primitive::Long] {
        for op in [Add, Mul] {
            let mut p = Problem::default();
            let [a, b] = [p.input(ty), p.input(ty)];
            p.require(a, Gt, 0);
            p.require(b, Gt, 0);
            let result = p.terms.binary(op, a, b);
            p.require(result, Lt, 0);
            let [a, b] = p.values([a, b]).map(i128::from);
            assert!((a + b).max(a * b) > i128::from(ty.range().unwrap().1));
        }
    }
}

#[test]
fn an_ordering_that_only_wrapping_satisfies() {
    let mut p = Problem::default();
    let x = p.input(Primitive::Int);
    let next = p.with(Add, x, 1);
    p.relate(next, Lt, x);
    assert_eq!(p.values([x]), [i64::from(i32::MAX)]);
}

#[test]
fn a_sorted_array_is_sorted_at_a_symbolic_index() {
    let mut p = Problem::default();
    let elements = [(); 12].map(|()| p.input(Primitive::Int));
    elements
        .windows(2)
        .for_each(|pair| p.relate(pair[0], Le, pair[1]));
    let index = p.terms.bounded_variable(0, 10, 0);
    let [left, right] = [0, 1].map(|offset| {
        let index = p.with(Add, index, offset);
        (0..11).fold(elements[11], |rest, position| {
            let constant = p.like(index, position);
            let is_here = p.terms.compare(Eq, index, constant);
            p.terms.ite(is_here, elements[position as usize], rest)
        })
    });
    p.relate(left, Gt, right);
    assert_eq!(p.answer(&only("all")), Answer::Infeasible);
}

#[test]
fn a_mix_of_shifts_xors_and_multiplications_is_inverted() {
    let mut p = Problem::default();
    let x = p.input(Primitive::Long);
    let mut mixed = x;
    for (op, distance, factor) in [
        (Ushr, 30, 0x2545_f491_4f6c_dd1d),
        (Shl, 7, -0x61c8_8646_80b5_83eb),
        (Ushr, 3, 1),
    ] {
        let shifted = p.with(op, mixed, distance);
        let xored = p.terms.binary(Xor, mixed, shifted);
        mixed = p.with(Mul, xored, factor);
    }
    let (high, low) = (p.with(Shl, mixed, 13), p.with(Ushr, mixed, 51));
    let rotated = p.terms.binary(Or, high, low);
    p.require(rotated, Eq, 0x0123_4567_89ab_cdef);
    assert_eq!(p.values([rotated]), [0x0123_4567_89ab_cdef]);
}

#[test]
fn a_luhn_digit() {
    let mut p = Problem::default();
    let mut sum = p.terms.constant(Sort::Int, 7);
    for position in 0..16 {
        let mut digit = p.digit();
        if position % 2 == 0 {
            let doubled = p.with(Mul, digit, 2);
            p.require(doubled, Gt, 9);
            digit = p.with(Sub, doubled, 9);
        }
        sum = p.terms.binary(Add, sum, digit);
    }
    let check = p.with(Rem, sum, 10);
    p.require(check, Eq, 0);
    assert_eq!(p.values([sum])[0] % 10, 0);
}

#[test]
fn a_parsed_number_in_a_range() {
    let mut p = Problem::default();
    let mut number = p.terms.constant(Sort::Int, 0);
    for _ in 0..9 {
        let (shifted, digit) = (p.with(Mul, number, 10), p.digit());
        number = p.terms.binary(Sub, shifted, digit);
    }
    p.require(number, Le, -731_946_258);
    p.require(number, Ge, -731_946_259);
    assert_eq!(p.values([number])[0] / 2, -731_946_258 / 2);
}

#[test]
fn a_body_mass_index_window_gets_round_numbers() {
    let mut p = Problem::default();
    let [mass, height] = [p.input(Primitive::Double), p.input(Primitive::Double)];
    p.require_double(mass, Gt, 30.0);
    p.require_double(height, Gt, 1.2);
    p.require_double(height, Lt, 2.3);
    let square = p.terms.binary(Mul, height, height);
    let index = p.terms.binary(Div, mass, square);
    p.require_double(index, Ge, 18.5);
    p.require_double(index, Lt, 18.6);
    let found = p.doubles([mass, height]);
    assert!(
        found.iter().all(|value| value.to_string().len() <= 5),
        "{found:?}"
    );
}

#[test]
fn conditions_on_sqrt_and_sin() {
    let mut p = Problem::default();
    let x = p.input(Primitive::Double);
    let [root, sine] = [UnaryOp::Sqrt, UnaryOp::Sin].map(|op| p.terms.unary(op, x));
    p.require_double(root, Gt, 30.0);
    p.require_double(root, Lt, 30.2);
    p.require_double(sine, Gt, 0.9999);
    let [found] = p.doubles([x]);
    assert!(found.sin() > 0.9999 && found > 900.0);
    p.require_double(sine, Gt, 1.0);
    assert_eq!(p.answer(&only("all")), Answer::Infeasible);
}

#[test]
fn nan_and_negative_zero() {
    let mut p = Problem::default();
    let [x, y] = [p.input(Primitive::Double), p.input(Primitive::Double)];
    p.relate(x, Ne, x);
    let one = p.terms.constant(Sort::Double, 1f64.to_bits());
    let reciprocal = p.terms.binary(Div, one, y);
    p.require_double(y, Eq, 0.0);
    p.require_double(reciprocal, Lt, 0.0);
    let [x, y] = p.doubles([x, y]);
    assert!(x.is_nan() && y.to_bits() == (-0f64).to_bits());
}

#[test]
fn linear_equations_over_integers_and_doubles() {
    for ty in [Primitive::Int, Primitive::Long, Primitive::Double] {
        let mut p = Problem::default();
        let number = |k: i64| UnaryOp::Convert(ty).apply(Sort::Long, k as u64) as i64;
        let [x, y] = [p.input(ty), p.input(ty)];
        for (factor, total) in [(3, 1234 + 3 * 567), (-4, 1234 - 4 * 567)] {
            let scaled = p.with(Mul, y, number(factor));
            let sum = p.terms.binary(Add, x, scaled);
            p.require(sum, Eq, number(total));
        }
        let config = Config {
            z3: ty == Primitive::Double,
            ..only("all")
        };
        let Answer::Model(model) = p.answer(&config) else {
            panic!("{ty:?}")
        };
        assert_eq!(
            [x, y].map(|term| p.terms.evaluate(term, &model) as i64),
            [1234, 567].map(number)
        );
    }
}

#[test]
fn remainders_that_contradict_each_other() {
    let mut p = Problem::default();
    let x = p.input(Primitive::Int);
    for (divisor, remainder) in [(15, 4), (21, 5)] {
        let rest = p.with(Rem, x, divisor);
        p.require(rest, Eq, remainder);
    }
    assert_eq!(p.answer(&only("linear")), Answer::Infeasible);
}

#[test]
fn euclids_algorithm_takes_five_steps() {
    let mut p = Problem::default();
    let [mut a, mut b] = [p.input(Primitive::Int), p.input(Primitive::Int)];
    for _ in 0..5 {
        p.require(b, Ne, 0);
        (a, b) = (b, p.terms.binary(Rem, a, b));
    }
    p.require(b, Eq, 0);
    assert_ne!(p.values([a]), [0]);
}

#[test]
fn a_character_behind_two_tables() {
    let mut p = Problem::default();
    let character = p.input(Primitive::Char);
    let mut blocks = vec![0; 2048];
    blocks[1500] = 32;
    let (block, offset) = (p.with(Shr, character, 5), p.with(And, character, 31));
    let start = p.terms.select(Sort::Int, &blocks, block);
    let index = p.terms.binary(Or, start, offset);
    let class = p.terms.select(
        Sort::Int,
        &(0..64).map(|i| i * 7 % 64).collect::<Vec<_>>(),
        index,
    );
    p.require(class, Eq, 41 * 7 % 64);
    assert_eq!(p.values([character]), [1500 * 32 + 9]);
}

#[test]
fn values_are_plain() {
    let mut p = Problem::default();
    let [letter, x, y] = [Primitive::Char, Primitive::Int, Primitive::Long].map(|ty| p.input(ty));
    let real = p.input(Primitive::Double);
    p.require(letter, Gt, 0);
    p.require(letter, Ne, 'a' as i64);
    p.require(x, Ne, 0);
    let third = p.with(Div, y, 3);
    p.require(third, Gt, 1000);
    p.require_double(real, Gt, 123.456);
    assert_eq!(
        p.values([letter, x, y, real]),
        ['b' as i64, 1, 3003, 200f64.to_bits() as i64]
    );
}

#[test]
fn an_undecidable_query_is_unknown_after_bounded_work() {
    let mut p = Problem::default();
    let x = p.terms.variable(Primitive::Long, 0x1234_5678_9abc_def1);
    let mut hash = x;
    for _ in 0..4 {
        let (square, shifted) = (p.terms.binary(Mul, hash, hash), p.with(Ushr, hash, 29));
        let sum = p.terms.binary(Add, square, x);
        hash = p.terms.binary(Xor, sum, shifted);
    }
    // The goal is the hash of a known number, so "infeasible" would be wrong.
    let secret = 0x0fed_cba9_8765_4321u64;
    let wanted = (0..4).fold(secret, |h, _| {
        h.wrapping_mul(h).wrapping_add(secret) ^ h >> 29
    });
    p.require(hash, Eq, wanted as i64);
    let goal = p.goal();
    assert_eq!(p.terms.evaluate(goal, &Model::default()), 0);
    let (config, cache) = (Config::default(), Cache::default());
    let mut solver = Solver::new(&config, &cache);
    for (effort, limit) in [
        (Effort::Quick, 25_000),
        (Effort::Normal, 10_000_000),
        (Effort::Hard, 300_000_000),
    ] {
        let before = solver.work();
        solver.set_effort(effort);
        assert_eq!(solver.solve(&p.terms, &[], goal), Answer::Unknown);
        assert!(
            (limit / 100..limit).contains(&(solver.work() - before)),
            "{effort:?}: {}",
            solver.work() - before
        );
    }
}
