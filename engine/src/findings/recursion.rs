//! Tells endless recursion from deep recursion, by how a case fares on ever larger stacks.

use sjvm::OutcomeId;

use crate::harness::case::Case;
use crate::harness::runner::{Failure, Mode, Runner};

/// From here on, a distance is too coarse to show a step of one.
const COARSE: f64 = 1e15;

/// How far a run had got when its stack overflowed.
#[derive(PartialEq)]
struct Progress {
    /// The outcomes that it reached, and how near it came to each other one.
    distances: Vec<(OutcomeId, f64)>,
    heap: Vec<u64>,
}

/// Whether twice the stack takes the case no nearer to any way out, and changes no older object.
pub fn is_endless(runner: &mut Runner, case: &Case) -> bool {
    let full = runner.vm.settings.limits.stack_depth;
    runner.vm.settings.limits.stack_depth = full / 4;
    runner.run(case, Mode::Concrete);
    let older = runner.vm.heap.size();
    let [half, whole] = [full / 2, full].map(|depth| {
        runner.vm.settings.limits.stack_depth = depth;
        progress(runner, case, older)
    });
    half.is_some() && half == whole
}

fn progress(runner: &mut Runner, case: &Case, older: usize) -> Option<Progress> {
    runner.run(case, Mode::Concrete);
    matches!(runner.failure, Some(Failure::Recursion(..))).then_some(())?;
    let distances: Vec<(OutcomeId, f64)> = (runner.unfinished_tallies().iter())
        .map(|&(outcome, tally)| (outcome, if tally.hits > 0 { -1.0 } else { tally.distance }))
        .collect();
    let is_fine = distances.iter().all(|&(_, distance)| distance < COARSE);
    if !is_fine {
        return None;
    }
    let addresses = 0..older.min(runner.vm.heap.size());
    let heap = addresses.map(|it| runner.vm.heap.get(it).bits).collect();
    Some(Progress { distances, heap })
}
