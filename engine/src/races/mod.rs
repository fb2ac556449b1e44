//! Looks for calls that do, on several threads, what no sequential order of them does.
//!
//! The search for coverage gives *samples*: a set-up and a call for each path that it finds. Two of
//! those make a scenario, and one whose threads get in each other's way in a new place grows by a
//! call. Rounds are as in that search, so the same rounds give the same findings.

mod agenda;
mod finding;
mod grafting;
mod intent;
mod operations;
mod oracle;
mod probes;
mod rendering;
mod samples;
mod scenario;
mod shrinking;
mod solving;
mod stage;
mod story;
mod suspects;
mod trial;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use sjvm::{Ending, OutcomeId};
use solver::{Deadline, Solver};

use crate::catalog::InvokableId;
use crate::harness::runner::{Mode, Runner};
use crate::search::Search;
use crate::search::compose::Composer;
pub use agenda::MAX_CALLS;
use agenda::{Agenda, Item};
pub use finding::Finding;
pub use intent::Intent;
pub use operations::Operations;
pub use oracle::Waits;
pub use rendering::STEP_MARK;
pub use scenario::Scenario;
pub use stage::Seen;
use stage::{Halt, Theatre};
pub use story::{Action, Actor, Row, Turn};
pub use suspects::{MAX_FINDINGS, Suspect};
use trial::{Extent, Trial};

const TASKS: usize = 8;
/// Of a task in the first round, and at most.
const WORK: [u64; 2] = [100_000, 1_600_000];
/// About what a small scenario takes.
const ITEM_WORK: u64 = 10_000;
/// What a scenario may take at first. Each further try gets eight times as much, and comes later.
const FIRST_TRY: u64 = 400_000;
const MAX_TRIES: u32 = 3;
const RETRY_RANK: u32 = 5;
/// The search for coverage ends after so many rounds, or after so many without a find.
const SAMPLING: [u64; 2] = [24, 5];
/// Of the scenarios with the same calls, so many grow: for two calls, and for three.
const PARENTS: [u32; 2] = [6, 1];
const MAX_GENERATIONS: u32 = 4;

type Outline = Vec<Vec<InvokableId>>;

#[derive(Default)]
pub struct Statistics {
    pub rounds: u64,
    pub scenarios: u64,
    pub schedules: u64,
    /// The scenarios that have more schedules than the last try got to.
    pub unfinished: u64,
    pub endings: BTreeMap<Ending, u64>,
    /// Of those scenarios, and of the ones that ended early, the fewest calls that one has.
    fewest_open_calls: Option<usize>,
}

/// What is known of the scenarios that make the same calls.
#[derive(Clone, Default)]
struct Family {
    /// For each that has grown, where its threads met.
    parents: Vec<BTreeSet<u64>>,
    flipped: FxHashSet<u64>,
}

struct Tried {
    item: Item,
    trial: Result<Trial, Halt>,
    work: u64,
    variants: Vec<Scenario>,
    flipped: FxHashSet<u64>,
}

pub struct Hunt<'p> {
    pub search: Search<'p>,
    pub operations: Operations<'p>,
    pub statistics: Statistics,
    pub suspects: Vec<Suspect>,
    agenda: Agenda,
    families: FxHashMap<Outline, Family>,
    sampled: FxHashSet<OutcomeId>,
    /// The last round in which the search for coverage found something.
    last_find: u64,
}

impl<'p> Hunt<'p> {
    pub fn new(search: Search<'p>, operations: Operations<'p>) -> Self {
        Self {
            search,
            operations,
            statistics: Statistics::default(),
            suspects: Vec::new(),
            agenda: Agenda::default(),
            families: FxHashMap::default(),
            sampled: FxHashSet::default(),
            last_find: 0,
        }
    }

    pub fn is_finished(&self) -> bool {
        self.statistics.rounds > 0
            && (suspects::are_enough(&self.suspects)
                || (!self.is_sampling() && self.agenda.is_empty()))
    }

    fn is_sampling(&self) -> bool {
        let rounds = self.search.statistics.rounds;
        rounds < SAMPLING[0]
            && rounds < self.last_find + SAMPLING[1]
            && (rounds < 2 || self.search.has_wanted_goals())
    }

    /// The most calls up to which each scenario that it would make was tried in all schedules. Below 2 that is none.
    pub fn complete_calls(&self) -> usize {
        let open = self
            .agenda
            .fewest_calls()
            .into_iter()
            .chain(self.statistics.fewest_open_calls);
        let open = open.chain((self.is_sampling() || self.untried().next().is_some()).then_some(2));
        open.min().map_or(MAX_CALLS, |it| it - 1)
    }

    /// The operations that no set-up was found for.
    pub fn untried(&self) -> impl Iterator<Item = InvokableId> {
        let method = |it: &InvokableId| self.operations.method(*it).id;
        let tried = FxHashSet::from_iter(
            self.operations
                .all
                .iter()
                .filter(|&&it| self.agenda.has_sample(it))
                .map(method),
        );
        self.operations
            .all
            .iter()
            .copied()
            .filter(move |it| !tried.contains(&method(it)))
    }

    /// If the deadline cuts it short, it adds nothing, and the hunt is over.
    pub fn round(&mut self, deadline: Deadline) -> Option<()> {
        self.search.deadline = deadline;
        if self.statistics.rounds == 0 {
            self.add_plain_samples()?;
        } else if self.is_sampling() {
            self.search.round()?;
            self.add_covering_samples();
        }
        let work = WORK[1].min(WORK[0] << self.statistics.rounds.min(8));
        let mut tasks = vec![Vec::new(); TASKS];
        for at in 0..TASKS * (work / ITEM_WORK) as usize {
            let mut items = std::iter::from_fn(|| self.agenda.next(&self.operations));
            let Some(item) =
                items.find(|it| !suspects::make_needless(&self.suspects, &it.scenario))
            else {
                break;
            };
            tasks[at % TASKS].push(item);
        }
        tasks.retain(|it| !it.is_empty());
        let (operations, families, config) = (
            &self.operations,
            &self.families,
            &self.search.options.solver_config,
        );
        let cache = solver::Cache::default();
        let done = self.search.pool.round(tasks.clone(), |runner, items| {
            let solver = Solver::new(config, &cache).until(deadline);
            runner.interleaved(|runner| {
                try_some(
                    runner,
                    solver,
                    (operations, families),
                    items,
                    (work, deadline),
                )
            })
        });
        let is_done = done.is_some();
        let mut done = done.into_iter().flatten();
        for items in tasks {
            let tried = done.next().unwrap_or_default();
            items
                .into_iter()
                .skip(tried.len())
                .for_each(|it| self.agenda.put_back(it));
            tried.into_iter().for_each(|it| self.absorb(it));
        }
        self.statistics.rounds += u64::from(is_done);
        is_done.then_some(())
    }

    /// The smallest scenario of each bug, with what it may do outside the JVM.
    pub fn findings(&mut self) -> Vec<(Finding, Option<Ending>)> {
        let (pool, operations) = (&mut self.search.pool, &self.operations);
        let findings = suspects::conclude(pool, operations, &self.suspects);
        let harm = match findings.is_empty() {
            true => Vec::new(),
            false => suspects::harm(pool, operations, &findings),
        };
        findings.into_iter().zip(harm).collect()
    }

    fn add_plain_samples(&mut self) -> Option<()> {
        let (operations, seed) = (&self.operations, self.search.options.seed);
        let tasks = Vec::from_iter(
            operations
                .all
                .chunks(operations.all.len().div_ceil(2).max(1)),
        );
        let found = self.search.pool.round(tasks, |runner, calls| {
            let plain = |runner: &mut Runner, &call: &InvokableId| {
                samples::plain(
                    runner,
                    &mut Composer::new(operations.subject, seed ^ call.index() as u64),
                    (operations, call),
                )
            };
            Some(
                runner.interleaved(|runner| calls.iter().map(|it| plain(runner, it)).collect_vec()),
            )
        })?;
        let (found, obstacles): (Vec<_>, Vec<_>) = found.into_iter().flatten().partition_result();
        for ending in obstacles {
            *self.statistics.endings.entry(ending).or_default() += 1;
        }
        let plainest = Vec::from_iter(found.iter().filter_map(|it| it.first().cloned()));
        for case in &plainest {
            self.add_sample(case.clone(), 0);
            samples::with_examples(&self.operations, case)
                .into_iter()
                .for_each(|it| self.add_sample(it, 0));
        }
        for case in &plainest {
            for (rank, filled) in (1..).zip(samples::filled(&self.operations, case, &plainest)) {
                self.add_sample(filled, rank);
            }
        }
        found
            .into_iter()
            .flat_map(|it| it.into_iter().skip(1))
            .for_each(|it| self.add_sample(it, 2));
        Some(())
    }

    fn add_covering_samples(&mut self) {
        for outcome in self.operations.subject.goals.outcomes.indices() {
            if self.search.archive.covering(outcome).is_some() && self.sampled.insert(outcome) {
                self.last_find = self.search.statistics.rounds;
                let holders = self.search.archive.holders(outcome).map(|it| &it.case);
                let ends_in_operation = |it: &&crate::harness::case::Case| {
                    self.operations.all.contains(&it.steps[it.len() - 1].call)
                };
                let cases = holders
                    .filter(ends_in_operation)
                    .unique()
                    .take(2)
                    .cloned()
                    .collect_vec();
                [1, 4]
                    .into_iter()
                    .zip(cases)
                    .for_each(|(rank, case)| self.add_sample(case, rank));
            }
        }
    }

    fn add_sample(&mut self, case: crate::harness::case::Case, rank: u32) {
        let twin = samples::with_twin(&self.operations, &case);
        twin.into_iter()
            .chain([case])
            .for_each(|it| self.agenda.add_sample(it, rank));
    }

    fn absorb(
        &mut self,
        Tried {
            item,
            trial,
            work,
            variants,
            flipped,
        }: Tried,
    ) {
        let (statistics, calls) = (&mut self.statistics, item.scenario.call_count());
        let mut leave_open = |ending: Option<Ending>| {
            statistics.fewest_open_calls = Some(
                statistics
                    .fewest_open_calls
                    .map_or(calls, |it| it.min(calls)),
            );
            match ending {
                Some(ending) => *statistics.endings.entry(ending).or_default() += 1,
                None => statistics.unfinished += 1,
            }
        };
        let trial = match trial {
            Ok(trial) => trial,
            Err(Halt::Ended(ending)) => return leave_open(Some(ending)),
            Err(Halt::Invalid | Halt::Restart) => return,
        };
        if trial.is_cut && item.tries + 1 < MAX_TRIES {
            let (rank, tries) = (item.rank + RETRY_RANK, item.tries + 1);
            self.agenda.put_back(Item {
                rank,
                tries,
                ..item.clone()
            });
        } else if trial.witness.is_none() && (trial.is_cut || trial.ending.is_some()) {
            leave_open(trial.ending);
        }
        statistics.scenarios += u64::from(item.tries == 0);
        statistics.schedules += trial.schedules;
        if let Some(witness) = trial.witness {
            return suspects::add(
                &mut self.suspects,
                Suspect::new(&item.scenario, witness.breach, work),
            );
        }
        let family = self.families.entry(item.scenario.outline()).or_default();
        family.flipped.extend(flipped);
        if item.tries == 0 && family.wants(&item.scenario, &trial.contested) {
            family.parents.push(trial.contested);
            self.agenda
                .grow(&item, calls == 2 && item.generation < MAX_GENERATIONS);
        }
        for scenario in variants
            .into_iter()
            .filter(|_| item.generation < MAX_GENERATIONS)
            .map(Arc::new)
        {
            let (rank, generation) = (item.rank + 1, item.generation + 1);
            self.agenda.add_if_new(Item {
                scenario,
                rank,
                tries: 0,
                generation,
            });
        }
    }
}

impl Family {
    /// Whether the threads of a scenario have met in a new way.
    fn wants(&self, scenario: &Scenario, contested: &BTreeSet<u64>) -> bool {
        let most = PARENTS.get(scenario.call_count() - 2).copied().unwrap_or(0);
        !contested.is_empty()
            && self.parents.len() < most as usize
            && !self.parents.contains(contested)
    }
}

/// Those of the first items that the work is enough for.
fn try_some<'p>(
    runner: &mut Runner<'p>,
    mut solver: Solver,
    (operations, families): (&Operations<'p>, &FxHashMap<Outline, Family>),
    items: Vec<Item>,
    (work, deadline): (u64, Deadline),
) -> Option<Vec<Tried>> {
    let mut theatre = Theatre::new(runner, operations);
    let mut all = Vec::<Tried>::new();
    for item in items {
        let before = theatre.runner.work();
        if before + solver.work() > work {
            break;
        }
        let extent = Extent {
            work: FIRST_TRY << (3 * item.tries),
            deadline,
            is_choosy: false,
        };
        let trial = theatre.stage(&item.scenario, Mode::Concrete, |stage| {
            Trial::of(stage, extent)
        });
        let (work, family) = (
            theatre.runner.work() - before,
            families.get(&item.scenario.outline()),
        );
        let is_new = |it: &Trial| {
            it.witness.is_none()
                && family.is_none_or(|family| family.wants(&item.scenario, &it.contested))
        };
        let (mut flipped, mut variants) = (FxHashSet::default(), Vec::new());
        if item.tries == 0 && item.scenario.call_count() == 2 && trial.as_ref().is_ok_and(is_new) {
            flipped = family.map(|it| it.flipped.clone()).unwrap_or_default();
            variants = solving::variants(&mut theatre, &mut solver, &item.scenario, &mut flipped);
        }
        (!deadline.has_passed()).then_some(())?;
        all.push(Tried {
            item,
            trial,
            work,
            variants,
            flipped,
        });
    }
    Some(all)
}
