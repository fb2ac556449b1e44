//! Solves for arguments that take the calls of a scenario another way, in some schedule.

use rustc_hash::FxHashSet;
use solver::{Answer, Effort, Solver};

use super::scenario::Scenario;
use super::stage::Theatre;
use crate::harness::runner::Mode;
use crate::paths::explorer::ask;
use crate::schedules::Schedules;

const MAX_SCHEDULES: usize = 24;
const MAX_QUERIES: usize = 8;
/// Within the library, forks are many and say little.
const MAX_LIBRARY_QUERIES: usize = 2;

/// `tried` has the sites of the forks that were flipped for the same calls before.
pub fn variants(
    theatre: &mut Theatre,
    solver: &mut Solver,
    scenario: &Scenario,
    tried: &mut FxHashSet<u64>,
) -> Vec<Scenario> {
    let (flat, mut found) = (scenario.flat(), Vec::new());
    let (mut queries, mut in_library) = (0, 0);
    _ = theatre.stage(scenario, Mode::Symbolic, |stage| {
        let (mut schedules, known) = (Schedules::default(), stage.runner.vm.trace.forks.len());
        for _ in 0..MAX_SCHEDULES {
            let Some(schedule) = schedules
                .next()
                .filter(|_| queries < MAX_QUERIES && !stage.runner.inputs.is_empty())
            else {
                break;
            };
            schedules.learn(&stage.play(schedule, None, false)?.events);
            let (runner, trace) = (&*stage.runner, &stage.runner.vm.trace);
            for fork in &trace.forks[known..] {
                let has_room =
                    queries < MAX_QUERIES && (!fork.in_library || in_library < MAX_LIBRARY_QUERIES);
                if !has_room || fork.kind == sjvm::ForkKind::Pin || !tried.insert(fork.site) {
                    continue;
                }
                (queries, in_library) = (queries + 1, in_library + usize::from(fork.in_library));
                let effort = if fork.in_library {
                    Effort::Quick
                } else {
                    Effort::Normal
                };
                if let Answer::Model(model) = ask(
                    solver,
                    [effort],
                    &runner.vm.terms,
                    &trace.path[..fork.position],
                    fork.condition,
                ) {
                    found.extend(scenario.like(&flat.solved(
                        runner.catalog,
                        &runner.inputs,
                        &model,
                    )));
                }
            }
        }
        Ok(())
    });
    found
        .iter()
        .filter_map(|it| theatre.operations.tidied(it))
        .collect()
}
