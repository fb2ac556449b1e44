//! Branches that guessing cannot reach, by JaCoCo's count.

use crate::run::{fixtures, generate};

fn check(package: &str, classes: &str, flags: &[&str]) {
    let names: Vec<String> = classes
        .split(' ')
        .map(|it| format!("{package}.{it}"))
        .collect();
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    let flags = [&["--criterion=branch", "--rounds=80"], flags].concat();
    let judged = generate(&fixtures(&format!("subjects/{package}")), &names, &flags).judged();
    let missed: Vec<_> = judged.iter().flat_map(|it| &it.missed).collect();
    assert!(
        judged.len() == names.len() && missed.is_empty(),
        "{missed:#?}"
    );
}

#[test]
fn numbers_checksums_and_parsers() {
    let classes =
        "BitMix BodyMass FirstElement Luhn MagicSquare Overflow Projectile Settings SortedArray";
    check("solving", classes, &[]);
}

#[test]
fn strings() {
    check("strings", "Comparing Keys Parsing Transforming", &[]);
}

#[test]
fn arrays_by_heap_reasoning() {
    check("arrays", "Indices Shapes", &[]);
}

#[test]
fn arrays_by_heap_simulation() {
    check("arrays", "Shapes", &["--without=heap-reasoning"]);
    check("solving", "SortedArray", &["--without=heap-reasoning"]);
}
