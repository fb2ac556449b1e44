//! A shape that the paths of a method ask for is built through calls.

use crate::run::{fixtures, generate};

#[test]
fn a_ring_is_built_that_the_search_misses_without_its_shape() {
    let run = |flag| {
        let flags = ["--criterion=branch", "--rounds=7", flag];
        generate(&fixtures("subjects/shapes"), &["shapes.Station"], &flags)
    };

    let (steered, alone, unsteered) = (run("--jobs=3"), run("--jobs=1"), run("--without=shapes"));

    let judged = steered.judged();
    assert!(judged[0].missed.is_empty(), "{judged:?}");
    assert!(steered.source(0).contains("circle with a large depot"));
    assert_eq!(steered.source(0), alone.source(0));
    assert!(!unsteered.source(0).contains("circle"));
}
