//! Keeps one scenario for each bug, and turns those into findings.

use std::collections::BTreeSet;

use itertools::Itertools;

use sjvm::{Ending, Reason};
use solver::Deadline;

use super::finding::Finding;
use super::operations::Operations;
use super::oracle::Breach;
use super::scenario::Scenario;
use super::shrinking::shrink;
use super::stage::{Halt, Theatre};
use super::story::{Actor, Turn};
use super::trial::{Extent, Trial};
use crate::catalog::{InvokableId, closers};
use crate::findings::Fault;
use crate::harness::RunnerPool;
use crate::harness::case::{Arg, Step};
use crate::harness::runner::{End, Mode};

/// A class with more is not safe for threads at all.
pub const MAX_FINDINGS: usize = 8;
/// Of those that hang or throw, and as many of the others. Some turn out to be one bug.
const MAX_SUSPECTS: usize = 12;
/// For the schedules of a finding in which harm is looked for.
const VETTING_WORK: u64 = 4_000_000;

#[derive(Clone)]
pub struct Suspect {
    scenario: Scenario,
    fault: Fault,
    /// What it took to find.
    work: u64,
}

impl Suspect {
    pub(super) fn new(scenario: &Scenario, breach: Breach, work: u64) -> Self {
        let after = scenario
            .after
            .iter()
            .cloned()
            .chain(breach.probes)
            .collect();
        Self {
            scenario: Scenario {
                after,
                ..scenario.clone()
            },
            fault: breach.fault,
            work,
        }
    }
}

fn operations_of(scenario: &Scenario) -> BTreeSet<InvokableId> {
    scenario.calls().map(|it| it.call).collect()
}

/// Whether the second is most likely the first bug again: it takes all of the same operations, and
/// hangs just if that does.
fn explains((a, a_fault): (&Scenario, Fault), (b, b_fault): (&Scenario, Fault)) -> bool {
    a_fault.is_hang() == b_fault.is_hang() && operations_of(a).is_subset(&operations_of(b))
}

pub fn add(all: &mut Vec<Suspect>, new: Suspect) {
    let key = |it: &Suspect| {
        (
            it.scenario.call_count(),
            operations_of(&it.scenario).len(),
            it.fault,
        )
    };
    let covers = |a: &Suspect, b: &Suspect| {
        key(a) <= key(b) && explains((&a.scenario, a.fault), (&b.scenario, b.fault))
    };
    if !all.iter().any(|it| covers(it, &new)) {
        all.retain(|it| !covers(&new, it));
        if !is_full(all, is_grave(new.fault)) {
            all.push(new);
        }
    }
}

fn is_grave(fault: Fault) -> bool {
    fault.is_hang() || fault == Fault::ConcurrentException
}

fn is_full(all: &[Suspect], of_grave: bool) -> bool {
    all.iter()
        .filter(|it| is_grave(it.fault) == of_grave)
        .count()
        >= MAX_SUSPECTS
}

/// No number of wrong results ends the search for a crash.
pub fn are_enough(all: &[Suspect]) -> bool {
    is_full(all, true)
}

/// Whether a larger scenario could only show a known bug again.
pub fn make_needless(all: &[Suspect], scenario: &Scenario) -> bool {
    let is_part = |it: &Suspect| {
        it.scenario.call_count() < scenario.call_count()
            && operations_of(&it.scenario).is_subset(&operations_of(scenario))
    };
    let outline = if all.is_empty() {
        Vec::new()
    } else {
        scenario.outline()
    };
    all.iter()
        .any(|it| is_part(it) || it.scenario.outline() == outline)
}

/// The smallest of each bug: first those that hang or throw, and of each sort those with the fewest calls.
pub fn conclude<'p>(
    pool: &mut RunnerPool<'p>,
    operations: &Operations<'p>,
    suspects: &[Suspect],
) -> Vec<Finding> {
    let chosen = suspects
        .iter()
        .sorted_by_key(|it| (it.scenario.call_count(), operations_of(&it.scenario).len()));
    let found = pool.round(chosen.collect(), |runner, it| {
        Some(runner.interleaved(|runner| {
            let mut theatre = Theatre::new(runner, operations);
            let scenario = shrink(&mut theatre, it.scenario.clone(), it.work);
            let finding = Finding::of(&mut theatre, &scenario, it.work)?;
            let finding = in_order_of_turns(&mut theatre, &finding, it.work).unwrap_or(finding);
            Some(with_closer(&mut theatre, &finding, it.work).unwrap_or(finding))
        }))
    });
    let mut kept = Vec::<Finding>::new();
    let size = |it: &Finding| {
        (
            it.scenario.call_count(),
            operations_of(&it.scenario).len(),
            it.schedule.choices.len(),
        )
    };
    for finding in found.into_iter().flatten().flatten().sorted_by_key(size) {
        let is_known = |it: &Finding| {
            explains((&it.scenario, it.fault), (&finding.scenario, finding.fault))
                || (it.fault.is_hang() == finding.fault.is_hang() && it.place == finding.place)
        };
        if !kept.iter().any(is_known) {
            kept.push(finding);
        }
    }
    let (grave, others): (Vec<_>, Vec<_>) = kept.into_iter().partition(|it| is_grave(it.fault));
    let chosen = grave.into_iter().interleave(others).take(MAX_FINDINGS);
    chosen.sorted_by_key(|it| !is_grave(it.fault)).collect()
}

/// The same with its threads numbered as they first run.
fn in_order_of_turns(theatre: &mut Theatre, finding: &Finding, work: u64) -> Option<Finding> {
    let lane = |it: &Turn| {
        if let Actor::Lane(lane) = it.actor {
            Some(lane)
        } else {
            None
        }
    };
    let threads = finding
        .turns
        .iter()
        .filter_map(lane)
        .unique()
        .map(|it| finding.scenario.threads[it].clone());
    let scenario = Scenario {
        threads: threads.collect(),
        ..finding.scenario.clone()
    };
    (scenario != finding.scenario).then_some(())?;
    Finding::of(theatre, &scenario, work)
        .filter(|it| it.fault == finding.fault && it.turns.len() <= finding.turns.len())
}

/// The same with a last call that ends the threads which the class has started.
fn with_closer(theatre: &mut Theatre, finding: &Finding, work: u64) -> Option<Finding> {
    let (program, catalog) = (theatre.runner.vm.program, theatre.runner.catalog);
    let instance = finding
        .scenario
        .calls()
        .find_map(|it| it.receiver(catalog))
        .filter(|_| finding.leaves_threads)?;
    let ty = finding.scenario.before.result_type(catalog, instance)?;
    let access = crate::catalog::access::Access::from_package_of(program, catalog.subject);
    closers(access, catalog.ty(ty).class)
        .into_iter()
        .find_map(|method| {
            let call = *catalog
                .ty(ty)
                .methods
                .iter()
                .find(|&&it| catalog.invokable(it).method() == Some(method))?;
            let mut scenario = finding.scenario.clone();
            scenario.after.push(Step {
                call,
                args: [Arg::Result(instance)].into_iter().collect(),
            });
            Finding::of(theatre, &scenario, work)
                .filter(|it| !it.leaves_threads && it.fault == finding.fault)
        })
}

/// For each finding, what its scenario may do outside the JVM: in another schedule or world, or
/// where an unstable value decides otherwise.
pub fn harm<'p>(
    pool: &mut RunnerPool<'p>,
    operations: &Operations<'p>,
    findings: &[Finding],
) -> Vec<Option<Ending>> {
    let extent = Extent {
        work: VETTING_WORK,
        deadline: Deadline::NEVER,
        is_choosy: true,
    };
    let vet = |theatre: &mut Theatre, scenario: &Scenario| {
        let of_set_up = match theatre.runner.run(&scenario.before, Mode::Concrete) {
            End::Ended(ending) => Some(ending),
            _ => None,
        };
        let tried = theatre.stage(scenario, Mode::Concrete, |stage| {
            let order = &scenario.orders()[0];
            if let Some(ends) = stage.play(Default::default(), Some(order), false)?.ends {
                stage.see(&ends.map_err(Halt::Ended)?, &scenario.after)?;
            }
            Trial::of(stage, extent)
        });
        let ending = match tried {
            Ok(trial) => trial.ending,
            Err(Halt::Ended(ending)) => Some(ending),
            Err(Halt::Invalid | Halt::Restart) => of_set_up,
        };
        ending.filter(|it| matches!(it.reason, Reason::OutsideWorld | Reason::MissingNative))
    };
    let verdicts = pool.warily(|runner| {
        runner.interleaved(|runner| {
            let mut theatre = Theatre::new(runner, operations);
            findings
                .iter()
                .map(|it| vet(&mut theatre, &it.scenario))
                .collect_vec()
        })
    });
    verdicts.unwrap_or_else(|ending| vec![Some(ending); findings.len()])
}
