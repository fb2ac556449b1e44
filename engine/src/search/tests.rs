use std::sync::LazyLock;

use program::Program;
use smallvec::smallvec;
use solver::Primitive;

use super::calls::{Bounds, CallSearch, ConstraintTree, Inputs};
use super::*;
use crate::catalog::InvokableId;
use crate::fixtures;
use crate::goals::{Criteria, Criterion};
use crate::harness::Subject;
use crate::harness::case::{Arg, Step};

static PROGRAM: LazyLock<Program> = LazyLock::new(|| fixtures::program("subjects"));

fn analyse(class: &str) -> Subject<'static> {
    let (class, criteria) = (
        PROGRAM.load(class).unwrap(),
        Criteria::from_iter([Criterion::Branch]),
    );
    Subject::analyse(&PROGRAM, class, &[], Default::default(), criteria)
}

fn search<'p>(subject: &'p Subject<'p>) -> Search<'p> {
    Search::new(
        RunnerPool::new(subject, Default::default()).unwrap(),
        Options::default(),
    )
}

fn target(subject: &Subject, name: &str) -> InvokableId {
    let is_named = |&it: &InvokableId| subject.catalog.graphs.invokable(it).name.contains(name);
    subject.catalog.targets().find(is_named).unwrap()
}

#[test]
fn a_branch_that_is_covered_by_accident_keeps_the_search_going() {
    let subject = analyse("chains/Dispatch");
    let (mut search, call) = (search(&subject), target(&subject, "cost"));
    let both_ways = |route: Arg| {
        [0, 1].map(|it| {
            let args = smallvec![Arg::Number(Primitive::Boolean, it), route.clone()];
            Case::default().with(Step { call, args })
        })
    };

    search.seed(&both_ways(Arg::Null));
    assert_eq!(
        (search.branches_covered(), search.has_wanted_goals()),
        (2, true)
    );

    search.seed(&both_ways(Arg::Text([97].into())));
    assert_eq!(
        (search.branches_covered(), search.has_wanted_goals()),
        (2, false)
    );
}

#[test]
fn a_private_helper_is_sought_through_the_methods_that_call_it() {
    let subject = analyse("chains/Grades");
    let helper = PROGRAM
        .method_named("chains/Grades", "band", "(I)I")
        .unwrap();

    let callers = Callers::new(&subject);

    assert_eq!(
        callers.of(helper),
        ["mark", "bonus"].map(|it| target(&subject, it))
    );
    let behind_lambda = PROGRAM
        .method_named("chains/Grades", "curve", "(I)I")
        .unwrap();
    assert_eq!(callers.of(behind_lambda), callers.all);
}

/// How many paths the tree of each of the helper's two callers has.
fn paths_through_helper(bounds: Bounds) -> [usize; 2] {
    let subject = analyse("chains/Grades");
    let (archive, (config, cache)) = (Archive::new(&subject), Default::default());
    let counts = search(&subject).pool.round(vec![()], |runner, ()| {
        let (mut claims, mut solver) =
            (archive.claims(&subject.goals), Solver::new(&config, &cache));
        let mut calls = CallSearch::new(runner, &mut claims, &mut solver, (Inputs::Solved, bounds));
        Some(["mark", "bonus"].map(|name| {
            let (call, args) = (
                target(&subject, name),
                smallvec![Arg::Number(Primitive::Int, 0)],
            );
            let mut tree = ConstraintTree::new(Case::default().with(Step { call, args }));
            std::iter::from_fn(|| tree.next(&mut calls).map(|it| calls.offer(&it))).count()
        }))
    });
    counts.unwrap()[0]
}

#[test]
fn a_second_tree_retraces_few_of_a_helpers_paths_unless_it_has_to_be_complete() {
    assert_eq!(
        paths_through_helper(Bounds::BRISK),
        [8, 1 + Bounds::BRISK.retraced]
    );
    assert_eq!(paths_through_helper(Bounds::THOROUGH), [8, 8]);
}
