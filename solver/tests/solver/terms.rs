use suitesmith_solver::{BinaryOp, Model, Node, Primitive, Relation, Sort, Terms, UnaryOp};

use crate::generate::{Generator, KINDS};

#[test]
fn simplification_keeps_values_and_bounds_hold_them() {
    for kind in KINDS {
        for seed in 0..20_000 {
            let mut generator = Generator::new(kind, seed);
            let conditions = [(); 4].map(|()| generator.condition());
            let terms = &generator.terms;
            for valued in generator.pool.iter().chain(&conditions) {
                assert_eq!(
                    terms.evaluate(valued.term, &Model::default()),
                    valued.values[0],
                    "{kind:?} {seed}"
                );
                let (min, max) = terms.bounds(valued.term);
                assert!(
                    valued
                        .values
                        .iter()
                        .all(|&bits| (min..=max).contains(&(bits as i64))),
                    "{kind:?} {seed}"
                );
            }
        }
    }
}

#[test]
fn common_idioms_simplify() {
    let mut terms = Terms::default();
    let [zero, one, two, three] = [0, 1, 2, 3].map(|k| terms.constant(Sort::Int, k));
    let x = terms.variable(Primitive::Int, 0);
    let sum = terms.binary(BinaryOp::Add, one, x);
    assert_eq!(
        terms.binary(BinaryOp::Add, sum, two),
        terms.binary(BinaryOp::Add, x, three)
    );
    assert_eq!(terms.binary(BinaryOp::Sub, sum, x), one);

    let letter = terms.variable(Primitive::Char, 97);
    assert_eq!(
        terms.unary(UnaryOp::Convert(Primitive::Char), letter),
        letter
    );
    let length = terms.bounded_variable(0, 4096, 0);
    let doubled = terms.binary(BinaryOp::Shl, length, one);
    assert_eq!(terms.binary(BinaryOp::Shr, doubled, one), length);

    let condition = terms.compare(Relation::Lt, x, length);
    let flag = terms.ite(condition, one, zero);
    assert_eq!(terms.compare(Relation::Ne, flag, zero), condition);

    let [a, b] = [(); 2].map(|()| terms.variable(Primitive::Double, 0));
    let sign = terms.binary(BinaryOp::CmpG, a, b);
    let not_less = terms.compare(Relation::Ge, sign, zero);
    assert_eq!(
        terms.node(not_less),
        Node::Not(terms.compare(Relation::Lt, a, b))
    );
}

#[test]
fn rewinding_forgets_later_terms_and_keeps_earlier_ones() {
    let mut terms = Terms::default();
    let x = terms.variable(Primitive::Byte, 1);
    let negated = terms.unary(UnaryOp::Neg, x);
    let mark = terms.mark();
    for round in 0..3 {
        terms.variable(Primitive::Long, 0);
        let lookup = terms.select(Sort::Int, &[5, 6 + round], x);
        assert_eq!(terms.evaluate(lookup, &Model::default()), 6 + round);
        for k in 0..1000 {
            let constant = terms.constant(Sort::Int, k);
            assert_eq!(terms.as_constant(constant), Some(k));
        }
        terms.rewind(mark);
        assert_eq!((terms.len(), terms.variable_count()), (2, 1));
        assert_eq!(terms.unary(UnaryOp::Neg, x), negated);
    }
}
