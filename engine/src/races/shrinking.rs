//! Makes the scenario of a finding as small as still shows it.

use solver::Deadline;

use super::scenario::Scenario;
use super::stage::Theatre;
use super::trial::{Extent, Trial};

use crate::findings::shorten::lighter_cases;
use crate::harness::runner::Mode;

/// Of one finding, in times the work that it took to find.
const TRIALS: u64 = 60;
const LEAST_WORK: u64 = 150_000;

pub fn shrink(theatre: &mut Theatre, mut scenario: Scenario, work: u64) -> Scenario {
    let extent = Extent {
        work: LEAST_WORK.max(2 * work),
        deadline: Deadline::NEVER,
        is_choosy: false,
    };
    let fault_of = |theatre: &mut Theatre, scenario: &Scenario| {
        let trial = theatre.stage(scenario, Mode::Concrete, |stage| Trial::of(stage, extent));
        Some(trial.ok()?.witness?.breach)
            .filter(|it| it.probes.is_empty())
            .map(|it| it.fault)
    };
    let Some(fault) = fault_of(theatre, &scenario) else {
        return scenario;
    };
    let until = theatre.runner.work() + TRIALS * extent.work;
    let (mut options, mut next, mut since_gain) = (smaller(theatre, &scenario), 0, 0);
    while since_gain < options.len() && theatre.runner.work() < until {
        next %= options.len();
        if fault_of(theatre, &options[next]) == Some(fault) {
            scenario = options.swap_remove(next);
            (options, since_gain) = (smaller(theatre, &scenario), 0);
        } else {
            (next, since_gain) = (next + 1, since_gain + 1);
        }
    }
    scenario
}

fn smaller(theatre: &Theatre, scenario: &Scenario) -> Vec<Scenario> {
    let mut options = Vec::new();
    let mut offer = |change: &dyn Fn(&mut Scenario)| {
        let mut option = scenario.clone();
        change(&mut option);
        option.threads.retain(|it| !it.is_empty());
        options.extend(Some(option).filter(|it| it.threads.len() > 1));
    };
    for (thread, calls) in scenario.threads.iter().enumerate() {
        (0..calls.len()).for_each(|at| offer(&|it| drop(it.threads[thread].remove(at))));
        offer(&|it| it.before.steps.push(it.threads[thread].remove(0)));
        offer(&|it| {
            it.after
                .insert(0, it.threads[thread].remove(calls.len() - 1))
        });
        for other in (0..scenario.threads.len()).filter(|&it| it != thread) {
            offer(&|it| {
                let moved = std::mem::take(&mut it.threads[thread]);
                it.threads[other].extend(moved);
            });
        }
    }
    (0..scenario.after.len())
        .rev()
        .for_each(|at| offer(&|it| drop(it.after.remove(at))));
    options.extend(
        lighter_cases(theatre.runner, &scenario.flat())
            .iter()
            .filter_map(|it| scenario.like(it)),
    );

    options
        .iter()
        .filter_map(|it| theatre.operations.tidied(it))
        .filter(|it| it != scenario)
        .collect()
}
