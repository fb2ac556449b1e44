//! The search, round by round.
//!
//! A round is a fixed list of tasks. Each reads the state as it stood at the round's start and is
//! bounded by counted work, and their results are merged in order. So the same rounds give the same
//! archive on any number of threads, and the clock only decides how many rounds there are.

pub mod archive;
mod beside;
mod callers;
pub mod calls;
pub mod candidates;
pub(crate) mod compose;
pub mod exhaustive;
mod frontier;
mod gains;
pub(crate) mod mutate;
mod scheduler;
mod strategies;
mod strategy;
pub(crate) mod task;
#[cfg(test)]
mod tests;
mod wants;

use std::collections::BTreeMap;
use std::sync::Arc;

use index_vec::{IndexVec, index_vec};
use sjvm::{Ending, OutcomeId};
use solver::{Deadline, Solver};

use crate::findings::{self, Finding, Suspects};
use crate::harness::RunnerPool;
use crate::harness::case::Case;
use crate::paths::proof;
use archive::{Archive, CallEndings, Find, Novelty, Report, Status};
use candidates::Reductions;

use callers::Callers;
use frontier::Frontier;
use gains::Gains;
use scheduler::Record;
use strategy::Registered;
use task::{State, Task};

const TASKS: usize = 16;
/// The first rounds are short, because early finds are many and each opens the way for more.
const FIRST_WORK: u64 = 40_000;
const FULL_WORK: u64 = 800_000;
/// Long initialisers may take one part in this many of all work, beyond a first allowance.
const INITIALISER_SHARE: u64 = 4;
const FIRST_INITIALISER_WORK: u64 = 10_000_000;
/// Covered code can still fail, so the search goes on for this many rounds in any case.
const ROUNDS_FOR_FINDINGS: u64 = 6;
/// The goals that are open after so many rounds are worth an attempt at a proof.
const ROUNDS_BEFORE_PROOF: u64 = 5;

/// The parts of the search, which can be switched off to measure what each is worth.
#[derive(Clone, Debug)]
pub struct Options {
    pub seed: u64,
    pub solver: bool,
    pub graphs: bool,
    pub depth: bool,
    pub breadth: bool,
    pub shapes: bool,
    pub reductions: Reductions,
    pub solver_config: solver::Config,
}

#[derive(Default)]
pub struct Statistics {
    pub rounds: u64,
    pub paths: u64,
    /// Why paths ended without a result, and how often.
    pub endings: BTreeMap<Ending, u64>,
    pub call_endings: CallEndings,
    pub solver: solver::Stats,
    gains: Gains,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            seed: 0,
            solver: true,
            graphs: true,
            depth: true,
            breadth: true,
            shapes: true,
            reductions: Reductions::default(),
            solver_config: solver::Config::default(),
        }
    }
}

fn work_per_task(round: u64) -> u64 {
    FULL_WORK.min(FIRST_WORK * (1 + round))
}

pub struct Search<'p> {
    pub pool: RunnerPool<'p>,
    pub archive: Archive,

    pub statistics: Statistics,
    /// When a round is cut short.
    pub deadline: Deadline,
    pub(crate) options: Options,
    strategies: Vec<Box<dyn Registered<'p> + 'p>>,
    /// How each of those has fared.
    records: Vec<Record>,
    callers: Callers,
    rng: fastrand::Rng,
    /// How often each outcome was aimed at.
    effort: IndexVec<OutcomeId, u32>,
    cache: solver::Cache,
    suspects: Suspects,
    /// The finds from outside a round, of which the strategies hear after the next round.
    seeded: Vec<(Novelty, Arc<Find>)>,
}

impl<'p> Search<'p> {
    pub fn new(pool: RunnerPool<'p>, options: Options) -> Self {
        let subject = pool.subject;
        let strategies = strategies::all(subject, &options);
        Self {
            archive: Archive::new(subject),
            statistics: Statistics::default(),
            deadline: Deadline::NEVER,
            records: strategies.iter().map(|_| Record::default()).collect(),
            strategies,
            callers: Callers::new(subject),
            rng: fastrand::Rng::with_seed(options.seed),
            effort: index_vec![0; subject.goals.outcomes.len()],
            cache: solver::Cache::default(),
            suspects: Suspects::default(),
            seeded: Vec::new(),
            pool,
            options,
        }
    }

    fn state(&self) -> State<'_, 'p> {
        State {
            subject: self.pool.subject,
            options: &self.options,
            archive: &self.archive,
            callers: &self.callers,
            statistics: &self.statistics,
        }
    }

    pub fn open_goals(&self) -> impl Iterator<Item = OutcomeId> {
        self.state()
            .wanted_goals()
            .filter(|&it| self.archive.is_open(it))
    }

    /// Whether another round could find anything.
    pub fn has_wanted_goals(&self) -> bool {
        let is_any_open = self.state().has_wanted_goal();
        let mut active = self.strategies.iter().filter(|it| it.share() > 0.0);
        !self.callers.all.is_empty() && active.any(|it| is_any_open || it.has_more(self.state()))
    }

    /// Whether it has lately covered a goal, come nearer to one, or killed a mutant.
    pub fn is_gaining(&self, count_unblocked_goals: impl FnOnce() -> usize) -> bool {
        let gains = &self.statistics.gains;
        let mut of_user = self.pool.subject.steering.goals.iter();
        of_user.any(|it| self.archive.is_open(it.outcome))
            || (gains.has_hope_of_kills()
                && self.strategies.iter().any(|it| it.has_more(self.state())))
            || (self.state().has_wanted_goal() && gains.has_hope_of_goals(count_unblocked_goals))
    }

    /// Whether it is too early to say that covered code has no findings.
    pub fn seeks_findings(&self) -> bool {
        self.statistics.rounds < ROUNDS_FOR_FINDINGS
            && !self.callers.all.is_empty()
            && findings::can_fail(self.pool.subject)
    }

    pub fn findings(&mut self) -> Vec<Finding> {
        let outcomes = self.pool.subject.goals.outcomes.indices();
        let kept = outcomes.filter_map(|it| Some(&self.archive.covering(it)?.case));
        findings::conclude(&mut self.pool, &Vec::from_iter(kept), &self.suspects)
    }

    pub fn branches_covered(&self) -> usize {
        let outcomes = self.pool.subject.goals.outcomes.iter_enumerated();
        outcomes
            .filter(|(outcome, about)| {
                about.is_counted && self.archive.covering(*outcome).is_some()
            })
            .count()
    }

    /// Starts from these cases too.
    pub fn seed(&mut self, cases: &[Case]) {
        let (archive, goals) = (&self.archive, &self.pool.subject.goals);
        let reports = self.pool.round(vec![cases], |runner, cases| {
            let mut claims = archive.claims(goals);
            for case in cases.iter().filter(|it| !it.is_empty()) {
                claims.try_case(runner, case);
            }
            Some(claims.report)
        });
        for report in reports.into_iter().flatten() {
            let news = self.absorb(report, solver::Stats::default());
            self.seeded.extend(news);
        }
    }

    /// Runs one round. If the deadline cuts it short, it adds nothing, and the search is over.
    pub fn round(&mut self) -> Option<()> {
        let mut strategies = std::mem::take(&mut self.strategies);
        let mut news = self.run_tasks(&mut strategies)?;
        news.append(&mut self.seeded);
        (strategies.iter_mut()).for_each(|it| it.merge(self.state(), &news));
        self.strategies = strategies;
        self.admit_initialiser();
        self.statistics.rounds += 1;
        if self.statistics.rounds == ROUNDS_BEFORE_PROOF && self.options.solver {
            self.rule_out_goals();
        }
        Some(())
    }

    /// Code that takes a locale has a long initialiser for each, and would do nothing else.
    fn admit_initialiser(&mut self) {
        let allowance = FIRST_INITIALISER_WORK + self.statistics.gains.work / INITIALISER_SHARE;
        if self.pool.initialiser_work <= allowance {
            self.pool.admit_initialiser();
        }
    }

    /// Returns the finds that were more than smaller.
    fn run_tasks(
        &mut self,
        strategies: &mut [Box<dyn Registered<'p> + 'p>],
    ) -> Option<Vec<(Novelty, Arc<Find>)>> {
        let is_first = self.statistics.rounds == 0;
        let granted = work_per_task(self.statistics.rounds);
        let shares = strategies.iter().map(|it| it.share());
        // The first round has nothing to share out yet, and mostly initialises classes.
        let offers = scheduler::deal(
            shares.zip(&mut self.records).collect(),
            if is_first { 2 } else { TASKS },
            granted,
        );
        let state = State {
            subject: self.pool.subject,
            options: &self.options,
            archive: &self.archive,
            callers: &self.callers,
            statistics: &self.statistics,
        };
        let mut tasks = Vec::new();
        for (at, (strategy, offer)) in strategies.iter_mut().zip(offers).enumerate() {
            let jobs = strategy.plan(state, offer).into_iter();
            tasks.extend(jobs.map(|job| (at, job, self.rng.u64(..))));
        }
        let frontier = Frontier::new(state.subject, state.archive, &self.effort);
        let done = self.pool.round(tasks, |runner, (at, job, seed)| {
            // Each task would pay for a long initialiser. Between rounds, each thread does.
            if !is_first {
                runner.put_off_long_initialisers();
            }
            let solver = Solver::new(&self.options.solver_config, &self.cache).until(self.deadline);
            let mut task = Task::new((state, &frontier), runner, solver, (seed, granted));
            job(&mut task);
            (!self.deadline.has_passed()).then_some(())?;
            Some((at, task.work(), task.claims.report, task.solver.finish()))
        })?;
        let mut all_news = Vec::new();
        // What several tasks find is to the credit of the cheapest strategy, which is the last.
        for (at, work, report, (learned, solved)) in done.into_iter().rev() {
            let approaches = self.archive.approaches;
            let news = self.absorb(report, solved);
            self.records[at].book(granted, work, news.iter().map(|it| it.0));
            self.cache.absorb(learned);
            let has_come_nearer = self.archive.approaches > approaches;
            (self.statistics.gains).book(work, news.iter().map(|it| it.0), has_come_nearer);
            all_news.extend(news);
        }
        Some(all_news)
    }

    fn rule_out_goals(&mut self) {
        let (subject, mut open) = (self.pool.subject, Vec::from_iter(self.open_goals()));
        let mut proved = proof::ruled_out_by_nest(subject, &open);
        open.retain(|it| !proved.contains(it));
        proved.extend(proof::infeasible(
            subject,
            &self.options.solver_config,
            self.deadline,
            &open,
        ));
        for outcome in proved {
            self.archive.settle(outcome, Status::Infeasible);
        }
    }

    /// Takes in a task's report, and returns its finds that were more than smaller.
    fn absorb(&mut self, mut report: Report, solver: solver::Stats) -> Vec<(Novelty, Arc<Find>)> {
        let news = self.archive.merge(self.pool.subject, &mut report);
        for &outcome in &self.pool.initialiser_outcomes {
            self.archive.settle(outcome, Status::Given);
        }
        for goal in report.aimed_at {
            self.effort[goal] += 1;
        }
        self.suspects.absorb(report.suspects);
        let statistics = &mut self.statistics;
        statistics.solver += solver;
        statistics.call_endings.absorb(&report.call_endings);
        statistics.paths += report.paths;
        for (ending, count) in report.endings {
            *statistics.endings.entry(ending).or_default() += count;
        }
        news
    }
}
