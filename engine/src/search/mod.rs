//! The search, round by round.
//!
//! A round is a fixed list of tasks. Each reads the state as it stood at the round's start and is
//! bounded by counted work, and their results are merged in order. So the same rounds give the same
//! archive on any number of threads, and the clock only decides how many rounds there are.

pub mod archive;
pub mod calls;
pub mod candidates;
mod compose;
pub mod exhaustive;
mod frontier;
mod mutate;
mod scheduler;
pub mod strategies;
mod task;

use std::collections::BTreeMap;
use std::sync::Arc;

use sjvm::Ending;
use solver::Deadline;
use strategies::kill::Kills;
use strategies::solve::History;

use crate::findings::{self, Finding, Suspects};
use crate::harness::RunnerPool;
use crate::paths::proof;
use archive::{Archive, CallEndings, Find, Novelty, Report};
use candidates::{Backlog, Reductions};
use frontier::{Callers, Frontier};
use scheduler::{Scheduler, Strategy};
use task::{Done, Round, Task};

const TASKS: usize = 16;
/// The first rounds are short, because early finds are many and each opens the way for more.
const FIRST_WORK: u64 = 40_000;
const FULL_WORK: u64 = 800_000;
/// How many new finds wait for a symbolic run, and how many one task takes.
const MAX_UNSOLVED: usize = 512;
const FINDS_PER_TASK: usize = 6;
/// Hard solver queries may take one part in this many of all work.
const HARD_SHARE: u64 = 8;
/// So may long initialisers, beyond a first allowance.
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
    work: u64,
    hard_work: u64,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            seed: 0,
            solver: true,
            graphs: true,
            depth: true,
            breadth: true,
            reductions: Reductions::default(),
            solver_config: solver::Config::default(),
        }
    }
}

pub struct Search<'p> {
    pub pool: RunnerPool<'p>,
    pub archive: Archive,
    pub kills: Kills,
    pub statistics: Statistics,
    /// When the solver is cut short. From then on, a round must be told to stop.
    pub deadline: Deadline,
    options: Options,
    scheduler: Scheduler,
    callers: Callers,
    rng: fastrand::Rng,
    /// How often each outcome was aimed at.
    effort: Vec<u32>,
    /// The best last.
    unsolved: Vec<(Novelty, Arc<Find>)>,
    cache: solver::Cache,
    history: History,
    backlog: Backlog<'p>,
    suspects: Suspects,
}

impl<'p> Search<'p> {
    pub fn new(pool: RunnerPool<'p>, options: Options) -> Self {
        let subject = pool.subject;
        let strategies = [
            (Strategy::Vary, options.depth),
            (Strategy::Solve, options.depth && options.solver),
            (
                Strategy::Kill,
                options.depth && !subject.mutants.all.is_empty(),
            ),
            (Strategy::Breadth, options.breadth),
        ];
        Self {
            archive: Archive::new(&subject.goals),
            kills: Kills::new(subject),
            statistics: Statistics::default(),
            deadline: Deadline::NEVER,
            scheduler: Scheduler::new(strategies.into_iter().filter(|it| it.1).map(|it| it.0)),
            callers: Callers::new(subject),
            rng: fastrand::Rng::with_seed(options.seed),
            effort: vec![0; subject.goals.outcomes.len()],
            unsolved: Vec::new(),
            cache: solver::Cache::default(),
            history: History::default(),
            backlog: Backlog::of(subject, options.reductions),
            suspects: Suspects::default(),
            pool,
            options,
        }
    }

    /// Whether another round could find anything.
    pub fn has_open_goals(&self) -> bool {
        let is_open = |outcome| {
            self.archive.is_open(outcome) && !self.pool.initialiser_outcomes.contains(&outcome)
        };
        let mut outcomes = (0..).zip(&self.pool.subject.goals.outcomes);
        let hunts = || {
            let survivors = self.kills.survivors(self.pool.subject, &self.archive);
            self.options.depth
                && survivors
                    .first()
                    .is_some_and(|&it| self.kills.is_worth_hunting(it))
        };
        !self.callers.all.is_empty()
            && !self.scheduler.is_idle()
            && (outcomes.any(|(outcome, about)| about.is_goal && is_open(outcome)) || hunts())
    }

    /// Whether it is too early to say that covered code has no findings.
    pub fn seeks_findings(&self) -> bool {
        self.statistics.rounds < ROUNDS_FOR_FINDINGS
            && !self.callers.all.is_empty()
            && findings::can_fail(self.pool.subject)
    }

    pub fn findings(&mut self) -> Vec<Finding> {
        findings::conclude(&mut self.pool, &self.archive, &self.suspects)
    }

    pub fn branches_covered(&self) -> usize {
        let outcomes = (0..).zip(&self.pool.subject.goals.outcomes);
        outcomes
            .filter(|(outcome, about)| {
                about.is_counted && self.archive.covering(*outcome).is_some()
            })
            .count()
    }

    /// Runs one round. If `should_stop` cuts it short, it adds nothing, and the search is over.
    pub fn round(&mut self, should_stop: &(impl Fn() -> bool + Sync)) -> Option<()> {
        let granted = FULL_WORK.min(FIRST_WORK * (1 + self.statistics.rounds));
        let tasks = self.plan(granted);
        let subject = self.pool.subject;
        let round = Round {
            subject,
            options: &self.options,
            archive: &self.archive,
            kills: &self.kills,
            frontier: Frontier::new(subject, &self.archive, &self.effort),
            callers: &self.callers,
            history: &self.history,
            cache: &self.cache,
            granted,
            deadline: self.deadline,
        };
        let is_first = self.statistics.rounds == 0;
        let done = self.pool.round(tasks, |runner, task| {
            // Each task would pay for a long initialiser. Between rounds, each thread does.
            runner.puts_off_initialisers = !is_first;
            round.run(runner, task, should_stop)
        })?;
        for done in done {
            self.merge(done, granted);
        }
        self.backlog
            .drop_covered(subject, &self.callers, &self.archive);
        if self.backlog.is_empty() {
            self.scheduler.retire(Strategy::Breadth);
        }
        self.unsolved.sort_by_key(|(novelty, _)| *novelty);
        self.unsolved
            .drain(..self.unsolved.len().saturating_sub(MAX_UNSOLVED));
        // Code that takes a locale has a long initialiser for each, and would do nothing else.
        if self.pool.initialiser_work
            <= FIRST_INITIALISER_WORK + self.statistics.work / INITIALISER_SHARE
        {
            self.pool.admit_initialiser();
        }
        self.statistics.rounds += 1;
        if self.statistics.rounds == ROUNDS_BEFORE_PROOF && self.options.solver {
            self.rule_out_goals();
        }
        Some(())
    }

    fn rule_out_goals(&mut self) {
        let outcomes = (0..).zip(&self.pool.subject.goals.outcomes);
        let open =
            outcomes.filter(|(outcome, about)| about.is_goal && self.archive.is_open(*outcome));
        let open: Vec<u32> = open.map(|(outcome, _)| outcome).collect();
        let proved = proof::infeasible(
            &mut self.pool,
            &self.options.solver_config,
            self.deadline,
            &open,
        );
        self.archive.infeasible.extend(proved);
    }

    fn plan(&mut self, granted: u64) -> Vec<Task<'p>> {
        let Statistics {
            work,
            hard_work,
            rounds,
            ..
        } = self.statistics;
        let mut may_try_hard = rounds > 20 && hard_work * HARD_SHARE < work;
        // The first round has nothing to share out yet, and mostly initialises classes.
        let strategies = self
            .scheduler
            .plan(if rounds == 0 { 2 } else { TASKS }, granted);
        let survivors = self.kills.survivors(self.pool.subject, &self.archive);
        let hunters = strategies
            .iter()
            .filter(|&&it| it == Strategy::Kill)
            .count();
        let mut shares = (0..hunters).map(|first| {
            survivors
                .iter()
                .copied()
                .skip(first)
                .step_by(hunters)
                .collect()
        });
        let is_breadth = |strategy: &Strategy| *strategy == Strategy::Breadth;
        let mut backlogs = (self.backlog)
            .deal(strategies.iter().copied().filter(is_breadth).count())
            .into_iter();
        let task = |strategy| {
            let solves = strategy == Strategy::Solve;
            let taken = self
                .unsolved
                .len()
                .saturating_sub(if solves { FINDS_PER_TASK } else { 0 });
            Task {
                strategy,
                backlog: is_breadth(&strategy).then(|| backlogs.next()).flatten(),
                seed: self.rng.u64(..),
                finds: self
                    .unsolved
                    .drain(taken..)
                    .rev()
                    .map(|(_, find)| find)
                    .collect(),
                mutants: (strategy == Strategy::Kill)
                    .then(|| shares.next())
                    .flatten()
                    .unwrap_or_default(),
                may_try_hard: solves && std::mem::take(&mut may_try_hard),
            }
        };
        let mut tasks: Vec<Task> = strategies.into_iter().map(task).collect();
        // The tasks that can overrun go first, so that the others fill the time.
        tasks.sort_by_key(|task| task.strategy == Strategy::Vary);
        tasks
    }

    fn merge(&mut self, mut done: Done<'p>, granted: u64) {
        if let Some(share) = done.backlog {
            self.backlog.take_back(share);
        }
        let news = self
            .archive
            .merge(&self.pool.subject.goals, &mut done.report);
        let died = self.kills.absorb(self.pool.subject, done.catch);
        let novelties = news
            .iter()
            .map(|(novelty, _)| *novelty)
            .chain(std::iter::repeat_n(Novelty::Kill, died));
        self.scheduler
            .book(done.strategy, granted, done.work, novelties);
        self.unsolved.extend(news);
        for goal in done.aimed_at {
            self.effort[goal as usize] += 1;
        }
        self.history.absorb(&done.history);
        self.cache.absorb(done.solved.0);
        self.statistics.work += done.work;
        self.statistics.hard_work += done.hard_work;
        self.record(done.report, done.solved.1);
    }

    /// Takes in what a task reports besides its claims.
    pub(super) fn record(&mut self, report: Report, solver: solver::Stats) {
        self.suspects.absorb(report.suspects);
        let statistics = &mut self.statistics;
        statistics.solver += solver;
        statistics.call_endings.absorb(&report.call_endings);
        statistics.paths += report.paths;
        for (ending, count) in report.endings {
            *statistics.endings.entry(ending).or_default() += count;
        }
    }
}
