//! Groups, the cache, incremental use and dumps.

use suitesmith_solver::recording::{Recording, Strategy};
use suitesmith_solver::{
    Answer, BinaryOp, Cache, Config, Effort, Model, Primitive, Relation, Solver, Sort, VarId,
    z3_version,
};

use crate::examples::Problem;
use crate::generate::{Generator, Kind};
use crate::layers::{only, solve};

#[test]
fn a_reused_solver_answers_like_a_fresh_one() {
    let config = Config {
        cache: false,
        ..only("all")
    };
    let cache = Cache::default();
    let mut solver = Solver::new(&config, &cache);
    solver.set_effort(Effort::Quick);
    for seed in 0..300 {
        let mut generator = Generator::new(Kind::Linear, seed);
        let (mut path, _) = generator.query(false);
        let (mark, shared) = (generator.terms.mark(), path.len());
        for _ in 0..3 {
            path.extend(generator.query(false).0);
            for (index, &condition) in path.iter().enumerate() {
                let goal = generator.terms.not(condition);
                let fresh = solve(
                    &config,
                    Effort::Quick,
                    &generator.terms,
                    &path[..index],
                    goal,
                );
                assert_eq!(
                    solver.solve(&generator.terms, &path[..index], goal),
                    fresh,
                    "{seed}"
                );
            }
            generator.terms.rewind(mark);
            path.truncate(shared);
        }
    }
}

/// `x * x == 1369`, after `padding` unrelated variables and conditions.
fn square(padding: usize) -> Problem {
    let mut p = Problem::default();
    for _ in 0..padding {
        let other = p.terms.variable(Primitive::Int, 5);
        p.require(other, Relation::Gt, 0);
    }
    let x = p.terms.variable(Primitive::Short, 1);
    p.require(x, Relation::Gt, 0);
    let square = p.terms.binary(BinaryOp::Mul, x, x);
    p.require(square, Relation::Eq, 1369);
    p
}

fn solve_last(solver: &mut Solver, p: &Problem) -> Vec<(VarId, u64)> {
    let (&goal, path) = p.conditions.split_last().unwrap();
    match solver.solve(&p.terms, path, goal) {
        Answer::Model(model) => model.changes().collect(),
        other => panic!("{other:?}"),
    }
}

#[test]
fn the_cache_knows_a_group_under_other_names() {
    let (config, mut cache) = (Config::default(), Cache::default());
    for padding in 0..3 {
        let mut solver = Solver::new(&config, &cache);
        assert_eq!(
            solve_last(&mut solver, &square(padding)),
            [(VarId(padding as u32), 37)]
        );
        let (learned, stats) = solver.finish();
        assert_eq!(stats.cache_hits, u64::from(padding > 0));
        cache.absorb(learned);
    }
}

#[test]
fn a_remembered_unknown_does_not_block_a_higher_effort() {
    let (config, mut cache, p) = (only("z3"), Cache::default(), square(0));
    let mut solver = Solver::new(&config, &cache);
    solver.set_effort(Effort::Quick);
    for _ in 0..2 {
        assert_eq!(
            solver.solve(&p.terms, &p.conditions[..1], p.conditions[1]),
            Answer::Unknown
        );
    }
    let (learned, stats) = solver.finish();
    assert_eq!((stats.cache_hits, stats.z3_calls), (1, 0));
    cache.absorb(learned);
    assert_eq!(
        solve_last(&mut Solver::new(&config, &cache), &p),
        [(VarId(0), 37)]
    );
}

#[test]
fn distinct_queries_are_dumped_and_replayed() {
    let folder = tempfile::tempdir().unwrap();
    let config = Config {
        dump: Some(folder.path().join("queries")),
        ..Config::default()
    };
    let cache = Cache::default();
    for padding in 0..2 {
        solve_last(&mut Solver::new(&config, &cache), &square(padding));
    }
    let mut files: Vec<_> = folder
        .path()
        .join("queries")
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    files.sort();
    let [json, smtlib] = &files[..] else {
        panic!("{files:?}")
    };
    assert!(
        std::fs::read_to_string(smtlib)
            .unwrap()
            .contains("(bvmul t1 t1)")
    );
    let recording = Recording::read(json).unwrap();
    assert_eq!(
        recording
            .solve(&Config::default(), Effort::Normal)
            .0
            .satisfiable,
        Some(true)
    );
    assert_eq!(
        recording
            .solve_with_z3(Strategy::BitBlast, 1_000_000)
            .satisfiable,
        Some(true)
    );
}

#[test]
fn a_very_deep_term_does_not_overflow_the_stack() {
    let mut p = Problem::default();
    let [x, y] = [(); 2].map(|()| p.terms.variable(Primitive::Int, 0));
    let mut deep = x;
    for _ in 0..50_000 {
        let sum = p.terms.binary(BinaryOp::Add, deep, y);
        deep = p.with(BinaryOp::Xor, sum, 5);
    }
    let one = p.terms.constant(Sort::Int, 1);
    let goal = p.terms.compare(Relation::Eq, deep, one);
    assert_eq!(p.terms.evaluate(goal, &Model::default()), 0);
    assert_ne!(
        solve(&Config::default(), Effort::Normal, &p.terms, &[], goal),
        Answer::Infeasible
    );
}

#[test]
fn the_version_of_z3_has_three_numbers() {
    assert_eq!(
        z3_version()
            .split('.')
            .filter_map(|part| part.parse::<u32>().ok())
            .count(),
        3
    );
}
