//! A search passes any result as an argument, also a hash code or a time. A branch that tested
//! such a value once does not depend on the outside world for that.

use engine::harness::obstacles::Loss;
use engine::harness::runner::Mode;
use engine::search::Search;
use sjvm::OutcomeId;

/// Clears each open branch of instability whose condition the plainest run tests on stable values.
pub fn recheck(search: &mut Search, open: &[OutcomeId]) {
    let outcomes = &search.pool.subject.goals.outcomes;
    let suspect = |&outcome: &OutcomeId| {
        let ways = outcomes[outcome].siblings;
        let plainest = ways
            .iter()
            .find_map(|it| search.archive.holders(it).next())?;
        (search.pool.obstacles.unstable.contains(&ways.first)).then_some((ways, plainest))
    };
    let suspects = open.iter().filter_map(suspect).collect();
    let stable = search.pool.round(suspects, |runner, (ways, plainest)| {
        runner.run(&plainest.case, Mode::Concrete);
        Some((!runner.obstacles.unstable.contains(&ways.first)).then_some(ways.iter()))
    });
    let obstacles = &mut search.pool.obstacles;
    for outcome in stable.into_iter().flatten().flatten().flatten() {
        obstacles.unstable.remove(&outcome);
        if obstacles.lost.get(&outcome) == Some(&Loss::Unstable) {
            obstacles.lost.remove(&outcome);
        }
    }
}
