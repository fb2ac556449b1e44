use std::collections::BTreeSet;

use fastrand::Rng;
use suitesmith_solver::BinaryOp::{self, Add, Mul, Xor};
use suitesmith_solver::Relation::{self, *};
use suitesmith_solver::{Cache, Config, Primitive, Solver, Sort, StateCondition};

use crate::examples::Problem;
use crate::generate::RELATIONS;

fn subsumes(wide: &StateCondition, narrow: &StateCondition) -> bool {
    Solver::new(&Config::default(), &Cache::default()).subsumes(wide, narrow)
}

/// A state over three variables in `0..5`, and every pair of slot values that it allows.
fn random_state(
    rng: &mut Rng,
    ops: &[BinaryOp],
    relations: &[Relation],
) -> (StateCondition, BTreeSet<[u64; 2]>) {
    let mut p = Problem::default();
    let witness = [(); 3].map(|()| rng.u64(..5));
    let variables = witness.map(|value| p.terms.bounded_variable(0, 4, value));
    let operand = |rng: &mut Rng| {
        (
            rng.usize(..3),
            ops[rng.usize(..ops.len())],
            rng.u64(..4).saturating_sub(1),
        )
    };
    let value = |(index, op, k): (usize, BinaryOp, u64), inputs: [u64; 3]| {
        op.apply(Sort::Int, inputs[index], k)
    };
    let mut conditions = Vec::new();
    for _ in 0..rng.usize(..7) {
        let (a, relation, b) = (
            operand(rng),
            relations[rng.usize(..relations.len())],
            operand(rng),
        );
        if relation.holds(Sort::Int, value(a, witness), value(b, witness)) {
            conditions.push((a, relation, b));
            let [a, b] = [a, b].map(|(index, op, k)| p.with(op, variables[index], k as i64));
            p.relate(a, relation, b);
        }
    }
    let slots = [operand(rng), operand(rng)];
    let inputs = (0..125).map(|n| [n % 5, n / 5 % 5, n / 25]);
    let allowed = inputs.filter(|&inputs| {
        conditions
            .iter()
            .all(|&(a, r, b)| r.holds(Sort::Int, value(a, inputs), value(b, inputs)))
    });
    let tuples = allowed
        .map(|inputs| slots.map(|slot| value(slot, inputs)))
        .collect();
    let slots = slots.map(|(index, op, k)| p.with(op, variables[index], k as i64));
    (
        StateCondition::capture(&p.terms, &slots, &p.conditions),
        tuples,
    )
}

/// The share of true subsumptions that are found. Fails on a false one.
fn completeness(ops: &[BinaryOp], relations: &[Relation]) -> f64 {
    let mut rng = Rng::with_seed(1);
    let states: Vec<_> = (0..400)
        .map(|_| random_state(&mut rng, ops, relations))
        .collect();
    let (mut found, mut all) = (0, 0);
    for (wide, wide_tuples) in &states {
        for (narrow, narrow_tuples) in &states {
            let (claimed, actual) = (subsumes(wide, narrow), narrow_tuples.is_subset(wide_tuples));
            assert!(actual || !claimed, "{wide:?} {narrow:?}");
            found += u32::from(claimed);
            all += u32::from(actual);
        }
    }
    f64::from(found) / f64::from(all)
}

#[test]
fn subsumption_is_exact_for_orderings() {
    assert_eq!(completeness(&[Add], &[Eq, Lt, Le, Gt, Ge]), 1.0);
}

#[test]
fn subsumption_is_sound_beyond_orderings() {
    for (ops, least) in [(&[Add][..], 0.8), (&[Add, Add, Add, Mul, Xor], 0.4)] {
        let share = completeness(ops, &RELATIONS);
        assert!(share > least, "{ops:?}: {share}");
    }
}

/// Slots `a` and `b` of the variables `a, b, d`, whose witnesses are 0, 2 and 1.
fn state(conditions: &[(usize, Relation, usize)]) -> StateCondition {
    let mut p = Problem::default();
    let variables = [0, 2, 1].map(|value| p.terms.variable(Primitive::Int, value));
    conditions
        .iter()
        .for_each(|&(a, relation, b)| p.relate(variables[a], relation, variables[b]));
    let unrelated = p.terms.variable(Primitive::Int, 3);
    let cube = p.with(Mul, unrelated, 9);
    p.require(cube, Eq, 27);
    StateCondition::capture(&p.terms, &variables[..2], &p.conditions)
}

#[test]
fn removed_keys_are_projected_away() {
    let (plain, with_gap) = (state(&[(0, Lt, 1)]), state(&[(0, Lt, 2), (2, Lt, 1)]));
    assert!(subsumes(&plain, &with_gap) && !subsumes(&with_gap, &plain));
    let (free, missed) = (state(&[]), state(&[(2, Ne, 0), (2, Ne, 1)]));
    assert!(subsumes(&missed, &free) && subsumes(&free, &missed));
    let distinct = state(&[(0, Ne, 1)]);
    assert!(subsumes(&distinct, &plain) && !subsumes(&distinct, &free));
}

#[test]
fn the_solver_compares_other_conditions() {
    let above = |limit: f64| {
        let mut p = Problem::default();
        let x = p.terms.variable(Primitive::Double, 9f64.to_bits());
        p.require(x, Gt, limit.to_bits() as i64);
        StateCondition::capture(&p.terms, &[x], &p.conditions)
    };
    assert!(subsumes(&above(1.0), &above(2.0)) && !subsumes(&above(2.0), &above(1.0)));
}
