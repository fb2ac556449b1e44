//! The same rounds give the same bytes.

use crate::run::{fixtures, generate};

#[test]
fn the_rounds_of_a_timed_run_repeat_it_on_any_number_of_threads() {
    let jar = judge::jars(&["org.apache.commons:commons-lang3:3.12.0"]).unwrap();
    let class = ["org.apache.commons.lang3.math.Fraction"];
    let timed = generate(&jar, &class, &["--budget", "1s", "--seed", "7"]);
    let rounds = timed.classes()[0]["rounds"].to_string();
    for jobs in ["1", "2", "5"] {
        let counted = generate(
            &jar,
            &class,
            &["--rounds", &rounds, "--seed", "7", "--jobs", jobs],
        );
        assert_eq!(
            counted
                .source(0)
                .replace(&format!("budget={rounds}"), "budget=1s"),
            timed.source(0),
            "{rounds} rounds on {jobs} threads"
        );
        assert_eq!(counted.classes()[0]["paths"], timed.classes()[0]["paths"]);
    }
}

#[test]
fn classes_side_by_side_get_the_suites_that_each_gets_alone() {
    let (classes, flags) = (fixtures("subjects/thesis"), ["--rounds=6", "--jobs=4"]);
    let names = [
        "thesis.Boiler",
        "thesis.Scales",
        "thesis.Ticket",
        "thesis.Vault",
    ];

    let together = generate(&classes, &names, &flags);

    for (at, name) in names.into_iter().enumerate() {
        let alone = generate(&classes, &[name], &["--rounds=6", "--jobs=1"]);
        assert_eq!(together.source(at), alone.source(0), "{name}");
    }
}
