//! A script that was found on one version of a class runs on another.

use std::collections::BTreeSet;

use engine::harness::observe::Expected;
use engine::harness::script::{Observations, Script};
use engine::harness::{RunnerPool, Subject};
use engine::search::{Options, Search};
use program::Program;

use crate::fixtures;

fn cart(program: &Program) -> Subject<'_> {
    let class = program.load("shop/Cart").unwrap();
    Subject::analyse(program, class, &[], Default::default(), Default::default())
}

fn pool<'p>(subject: &'p Subject) -> RunnerPool<'p> {
    RunnerPool::new(subject, Default::default()).unwrap()
}

/// Fails with the member that this version lacks.
fn observe(pool: &mut RunnerPool, script: &Script) -> Result<Observations, String> {
    let case = script.case(pool.subject).map_err(|it| it.member.clone())?;
    let seen = pool.round(vec![case], |runner, case| Observations::of(runner, &case));
    Ok(seen.unwrap().remove(0))
}

#[test]
fn scripts_show_what_has_changed_between_versions() {
    let [old, new] = ["versions/old", "versions/new"].map(fixtures::program);
    let (old, new) = (cart(&old), cart(&new));
    let mut search = Search::new(pool(&old), Options::default());
    (0..4).for_each(|_| search.round().unwrap());
    let outcomes = old.goals.outcomes.indices();
    let cases = outcomes.filter_map(|it| Some(&search.archive.covering(it)?.case));

    let (mut on_old, mut on_new) = (pool(&old), pool(&new));
    let (mut changed, mut missing) = (BTreeSet::new(), BTreeSet::new());
    let (mut thrown, mut values) = (BTreeSet::new(), Vec::new());
    for case in cases {
        let script = Script::of(&old, case);
        assert_eq!(script.case(&old).as_ref(), Ok(case));
        let before = observe(&mut on_old, &script).unwrap();
        match observe(&mut on_new, &script) {
            Err(member) => _ = missing.insert(member),
            Ok(after) if after != before => {
                changed.insert(script.0.last().unwrap().call.member.clone());
            }
            Ok(after) => {
                thrown.extend(after.throws);
                values.extend(after.values.into_values());
            }
        }
    }
    assert_eq!(Vec::from_iter(changed), ["shop/Cart.fee(Z)I"]);
    assert_eq!(Vec::from_iter(missing), ["shop/Cart.clear()V"]);
    assert!(thrown.contains("java/lang/IllegalStateException"));
    assert!(values.contains(&Expected::Constant("shop/Cart$Status.OPEN".into())));
}
