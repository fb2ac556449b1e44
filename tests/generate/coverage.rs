//! What the search reaches, by JaCoCo's count.

use std::fs;

use crate::run::{fixtures, generate};

#[test]
fn library_classes_come_within_one_branch_of_what_tests_reach() {
    let jars = judge::jars(&[
        "org.apache.commons:commons-lang3:3.12.0",
        "org.apache.commons:commons-collections4:4.2",
    ])
    .unwrap();
    let classes = [
        "org.apache.commons.lang3.math.Fraction",
        "org.apache.commons.collections4.queue.CircularFifoQueue",
    ];
    let judged = generate(&jars, &classes, &["--rounds", "15"]).judged();
    // What the corpus's benchmark reaches at its full budget.
    for (class, (covered, total)) in classes.into_iter().zip([(172, 184), (58, 66)]) {
        let coverage = judged.iter().find(|it| it.class == class).unwrap();
        assert!(
            coverage.total == total && coverage.covered + 1 >= covered,
            "{coverage:?}"
        );
    }
}

#[test]
fn a_branch_behind_two_ordered_setters_and_a_solved_argument_gets_its_test() {
    let generated = generate(
        &fixtures("subjects/basics"),
        &["basics.Shipment"],
        &["--rounds", "15"],
    );
    let source = generated.source(0);
    let test = source
        .split("@Test")
        .find(|test| test.contains("ualifiesForDiscountReturnsTrue"));
    let order = ["new Shipment(", ".setZone(", ".setWeight(", "assertTrue("]
        .map(|call| test.unwrap().find(call).unwrap());
    assert!(order.is_sorted(), "{source}");
}

#[test]
fn long_sequences_protocols_and_collaborators_are_covered() {
    let classes = [
        "depth.LoyaltyCard",
        "depth.Upload",
        "depth.Checkout",
        "depth.Inventory",
        "depth.Playlist",
        "depth.Request",
        "depth.Tariff",
    ];
    let generated = generate(
        &fixtures("subjects/depth"),
        &classes,
        &["--rounds", "60", "--criterion", "branch"],
    );
    for coverage in generated.judged() {
        assert_eq!(coverage.missed, [], "{}", coverage.class);
    }
    assert!(generated.source(0).contains("for (int i = 0; i < 40; i++)"));
}

#[test]
fn the_board_game_is_covered_outside_its_assertions() {
    let names = "Bat Board Boulder Direction Engine Explorer Gem Levels Monster Move Piece Position Statistics Troll Wall";
    let classes: Vec<String> = names
        .split(' ')
        .map(|name| format!("boardgame.{name}"))
        .collect();
    let classes: Vec<&str> = classes.iter().map(String::as_str).collect();
    let judged = generate(
        &fixtures("subjects/boardgame"),
        &classes,
        &["--rounds", "40", "--criterion", "branch"],
    )
    .judged();
    let (mut covered, mut total) = (0, 0);
    for coverage in &judged {
        let file = format!(
            "testdata/subjects/{}.java",
            coverage.class.replace('.', "/")
        );
        let source = fs::read_to_string(judge::workspace().join(file)).unwrap();
        let is_assertion = |line: usize| {
            source
                .lines()
                .nth(line - 1)
                .unwrap()
                .trim()
                .starts_with("assert ")
        };
        // No passing test makes an assertion fail, so each of their lines has a missed branch.
        let assertions = || {
            coverage
                .missed
                .iter()
                .filter(|missed| is_assertion(missed.line))
        };
        covered += coverage.covered - assertions().map(|it| it.covered).sum::<usize>();
        total += coverage.total - assertions().map(|it| it.total).sum::<usize>();
    }
    println!("{covered} of {total} branches");
    assert!(
        100 * covered >= 95 * total,
        "{covered} of {total}: {judged:?}"
    );
}

#[test]
fn only_the_chosen_method_is_tested() {
    let flags = ["--rounds", "10", "--method", "withdraw"];
    let source = generate(&fixtures("example"), &["com.example.Account"], &flags).source(0);
    let names: Vec<&str> = source
        .lines()
        .filter_map(|line| line.trim().strip_prefix("void "))
        .collect();
    assert!(
        names.len() >= 4 && names.iter().all(|name| name.starts_with("withdraw")),
        "{names:?}"
    );
}

/// A stub of its `Future` may answer with an object of another class than the getter promises.
#[test]
fn a_result_of_the_wrong_class_is_not_looked_into() {
    let jar = judge::jar("org.apache.commons:commons-lang3:3.12.0").unwrap();
    let class = "org.apache.commons.lang3.concurrent.MultiBackgroundInitializer";
    let generated = generate(&[jar], &[class], &["--rounds=25"]);
    assert_eq!(generated.class(class)["branches_covered"], 12);
}
