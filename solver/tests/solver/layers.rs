//! Each layer alone, against planted solutions and against Z3.

use suitesmith_solver::{Answer, Cache, Config, Effort, Relation, Solver, TermId, Terms, UnaryOp};

use crate::generate::{Generator, KINDS, Kind};

const LAYERS: [&str; 5] = ["orderings", "intervals", "linear", "search", "all"];

pub fn only(layer: &str) -> Config {
    let on = |name| layer == name || layer == "all";
    Config {
        orderings: on("orderings"),
        intervals: on("intervals"),
        linear: on("linear"),
        search: on("search"),
        z3: layer == "z3",
        ..Config::default()
    }
}

/// Solves, and checks a model against the whole path.
pub fn solve(
    config: &Config,
    effort: Effort,
    terms: &Terms,
    path: &[TermId],
    goal: TermId,
) -> Answer {
    let cache = Cache::default();
    let mut solver = Solver::new(config, &cache);
    solver.set_effort(effort);
    let answer = solver.solve(terms, path, goal);
    if let Answer::Model(model) = &answer {
        assert!(
            path.iter()
                .chain([&goal])
                .all(|&condition| terms.evaluate(condition, model) == 1)
        );
    }
    answer
}

#[test]
fn no_layer_refutes_a_query_with_a_planted_solution() {
    const SEEDS: u64 = 3000;
    for kind in KINDS {
        let mut solved = 0;
        for seed in 0..SEEDS {
            let mut generator = Generator::new(kind, seed);
            let (path, goal) = generator.query(true);
            for layer in LAYERS {
                let answer = solve(&only(layer), Effort::Quick, &generator.terms, &path, goal);
                assert_ne!(answer, Answer::Infeasible, "{layer} {kind:?} {seed}");
                solved += u64::from(layer == "all" && answer != Answer::Unknown);
            }
        }
        assert!(solved * 100 >= SEEDS * 95, "{kind:?}: {solved} of {SEEDS}");
    }
}

#[test]
fn each_layer_agrees_with_z3() {
    let mut agreements = [[0; 2]; LAYERS.len()];
    for kind in KINDS {
        for seed in 0..150 {
            let mut generator = Generator::new(kind, seed);
            let (path, goal) = generator.query(false);
            let judge = solve(&only("z3"), Effort::Normal, &generator.terms, &path, goal);
            for (layer, agreements) in LAYERS.iter().zip(&mut agreements) {
                let answer = solve(&only(layer), Effort::Quick, &generator.terms, &path, goal);
                if judge != Answer::Unknown && answer != Answer::Unknown {
                    assert_eq!(
                        answer == Answer::Infeasible,
                        judge == Answer::Infeasible,
                        "{layer} {kind:?} {seed}"
                    );
                    agreements[usize::from(judge == Answer::Infeasible)] += 1;
                }
            }
        }
    }
    assert!(
        agreements.iter().flatten().all(|&count| count >= 20),
        "{agreements:?}"
    );
}

#[test]
fn z3_computes_what_the_evaluator_does() {
    let config = Config {
        z3_rlimit: 3_000_000,
        ..only("z3")
    };
    let mut confirmed = 0;
    for kind in [Kind::Integers, Kind::Floats, Kind::Anything] {
        for seed in 0..60 {
            let Generator {
                mut terms, pool, ..
            } = Generator::new(kind, seed);
            let mut goal = terms.constant(suitesmith_solver::Sort::Bool, 1);
            for valued in pool {
                let sort = terms.sort(valued.term);
                let [term, planted] =
                    [valued.term, terms.constant(sort, valued.values[1])].map(|term| {
                        if sort.is_float() {
                            terms.unary(UnaryOp::ToBits, term)
                        } else {
                            term
                        }
                    });
                let same = terms.compare(Relation::Eq, term, planted);
                goal = terms.and(goal, same);
            }
            let answer = solve(&config, Effort::Normal, &terms, &[], goal);
            assert_ne!(answer, Answer::Infeasible, "{kind:?} {seed}");
            confirmed += u32::from(answer != Answer::Unknown);
        }
    }
    assert!(confirmed >= 150, "{confirmed}");
}
