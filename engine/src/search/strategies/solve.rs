//! Runs a known case symbolically, and asks the solver for the other side of its forks.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use sjvm::{Fork, ForkKind, Trace};
use solver::{Answer, Effort, TermId};

use super::vary::climb;
use crate::harness::Subject;
use crate::harness::case::Case;
use crate::harness::runner::{End, Mode, Runner};
use crate::search::Options;
use crate::search::archive::{Find, Novelty};
use crate::search::strategy::Strategy;
use crate::search::task::{State, Task};

/// How many new finds wait for a symbolic run, and how many one task takes.
const MAX_UNSOLVED: usize = 512;
const FINDS_PER_TASK: usize = 6;
/// Hard queries may take one part in this many of all work, after so many rounds.
const HARD_SHARE: u64 = 8;
const ROUNDS_BEFORE_HARD: u64 = 20;
/// The forks of one run that are tried, and how many runs may follow from one start.
const MAX_FORKS: usize = 24;
const MAX_FOLLOW_UPS: usize = 12;
/// A fork that leads to no goal is tried this often, and after that only by chance.
const SURE_TRIES: u32 = 2;
/// After this many failures at normal effort, a goal's fork gets one hard try.
const UNKNOWNS_BEFORE_HARD: u32 = 3;
const ALLOWANCE: u64 = 200_000;

#[derive(Default)]
pub struct Solve {
    /// The best last.
    unsolved: Vec<(Novelty, Arc<Find>)>,
    history: History,
    hard_work: u64,
}

#[derive(Default)]
pub struct Job {
    /// The best last.
    finds: Vec<(Novelty, Arc<Find>)>,
    may_try_hard: bool,
    history: History,
    hard_work: u64,
}

/// What was tried at each fork's site.
type History = FxHashMap<u64, Tries>;

#[derive(Clone, Copy, Default)]
struct Tries {
    all: u32,
    unknown: u32,
    hard: u32,
}

impl std::ops::Add for Tries {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            all: self.all + other.all,
            unknown: self.unknown + other.unknown,
            hard: self.hard + other.hard,
        }
    }
}

impl<'p> Strategy<'p> for Solve {
    type Job = Job;

    fn new(_: &Subject, options: &Options) -> Option<Self> {
        (options.depth && options.solver).then(Self::default)
    }

    fn share(&self) -> f64 {
        0.2
    }

    fn plan(&mut self, state: State, tasks: usize) -> Vec<Job> {
        let may_try_hard = state.statistics.rounds > ROUNDS_BEFORE_HARD
            && self.hard_work * HARD_SHARE < state.statistics.work;
        let job = |at| Job {
            finds: (self.unsolved).split_off(self.unsolved.len().saturating_sub(FINDS_PER_TASK)),
            may_try_hard: may_try_hard && at == 0,
            ..Job::default()
        };
        (0..tasks).map(job).collect()
    }

    fn run(&self, job: &mut Job, task: &mut Task<'_, 'p>) {
        while task.next_turn() {
            let (case, is_new) = match job.finds.pop() {
                Some((_, find)) => (find.case.clone(), true),
                None => {
                    let start = task.start();
                    let Some(find) = start.find else {
                        climb(task, &start);
                        continue;
                    };
                    // The find's own forks have been tried. Those of a neighbour have not.
                    (task.variant(&find.case, &mut task.aim(start.goal)), false)
                }
            };
            let earlier = &self.history;
            Solving { earlier, job, task }.explore(&case, is_new);
        }
    }

    fn merge(&mut self, _: State, jobs: Vec<Job>, news: &[(Novelty, Arc<Find>)]) {
        for job in jobs {
            self.hard_work += job.hard_work;
            for (site, added) in job.history {
                let tries = self.history.entry(site).or_default();
                *tries = *tries + added;
            }
        }
        let finds = news.iter().filter(|it| it.0 != Novelty::Kill);
        self.unsolved.extend(finds.cloned());
        self.unsolved.sort_by_key(|(novelty, _)| *novelty);
        (self.unsolved).drain(..self.unsolved.len().saturating_sub(MAX_UNSOLVED));
    }
}

struct Solving<'j, 'a, 'p> {
    earlier: &'j History,
    job: &'j mut Job,
    task: &'j mut Task<'a, 'p>,
}

impl Solving<'_, '_, '_> {
    fn tries(&self, site: u64) -> Tries {
        let of = |history: &History| history.get(&site).copied().unwrap_or_default();
        of(self.earlier) + of(&self.job.history)
    }

    fn explore(&mut self, case: &Case, is_new: bool) {
        let mut pending = vec![(case.clone(), 0, is_new)];
        for _ in 0..MAX_FOLLOW_UPS {
            let Some((case, settled, is_new)) = pending.pop().filter(|_| self.task.has_work_left())
            else {
                return;
            };
            let end = self
                .task
                .runner
                .run_within(&case, Mode::Symbolic, ALLOWANCE);
            let (is_refused, last_call) = (
                is_new && matches!(end, End::Threw(..)),
                start_of_last_call(self.task.runner),
            );
            let spent = self
                .task
                .runner
                .executed()
                .last()
                .map_or(0, |last| last.spent);
            let repaired = (self.task.runner.executed().len() < case.len())
                .then(|| self.repair(&case, &end))
                .flatten();
            let mut children = Vec::new();
            for (fork, site, is_goal) in self.choose(settled, is_new) {
                if self.task.has_work_left()
                    && let Some(model) = self.solve(&fork, site, is_goal)
                {
                    children.push((
                        case.solved(self.task.runner.catalog, &self.task.runner.inputs, &model),
                        fork,
                        site,
                    ));
                }
            }
            if let Some((child, position)) = repaired {
                let (novelty, _) = self.task.try_variant(&child, spent);
                pending.push((child, position, novelty >= Novelty::Progress));
            }
            for (child, fork, site) in children.into_iter().rev() {
                let (novelty, end) = self.task.try_variant(&child, spent);
                // One fork in a library, such as equal lengths, often only leads to the next.
                let is_step_on_the_way =
                    self.tries(site).all <= SURE_TRIES || self.task.composer.percent(25);
                if novelty >= Novelty::Progress || (fork.outcome.is_none() && is_step_on_the_way) {
                    pending.push((child, fork.position, novelty >= Novelty::Progress));
                } else if is_refused && matches!(end, End::Threw(..)) && fork.position >= last_call
                {
                    // A call in a new state may have several guards to pass, none of them new.
                    pending.insert(0, (child, fork.position + 1, true));
                }
            }
        }
    }

    /// A call that was inserted often fails for its arguments, and the calls after it never run.
    /// This flips one of the last forks before the failure, and returns that fork's position too.
    fn repair(&mut self, case: &Case, end: &End) -> Option<(Case, usize)> {
        let start = match end {
            End::Threw(..) => start_of_last_call(self.task.runner),
            _ => self
                .task
                .runner
                .executed()
                .last()
                .map_or(0, |it| it.conditions),
        };
        let (trace, terms) = (&self.task.runner.vm.trace, &self.task.runner.vm.terms);
        let forks = trace
            .forks
            .iter()
            .rev()
            .take_while(|it| it.position >= start);
        let last: Vec<Fork> = forks.filter(|it| !it.in_library).take(3).copied().collect();
        let fork = *last
            .get([0, 0, 1, 2][self.task.composer.rng.usize(..4)])
            .or(last.first())?;
        self.task.solver.set_effort(Effort::Quick);
        let paths = [trace.path[..fork.position].to_vec(), unpinned(trace, &fork)];
        let found = paths
            .iter()
            .find_map(|path| model(self.task.solver.solve(terms, path, fork.condition)));
        Some((
            case.solved(self.task.runner.catalog, &self.task.runner.inputs, &found?),
            fork.position,
        ))
    }

    /// The forks from position `settled` on that are worth a query, the best first. Each comes with
    /// its site, which tells the first rounds of a loop apart, and whether its outcome is open.
    fn choose(&mut self, settled: usize, is_new: bool) -> Vec<(Fork, u64, bool)> {
        // Where a call did something new, the other ways through it may too.
        let last_call = start_of_last_call(self.task.runner);
        let mut seen: FxHashMap<u64, u32> = FxHashMap::default();
        let mut chosen = Vec::new();
        let trace = &self.task.runner.vm.trace;
        let asides = (trace.asides.iter()).filter(|it| {
            it.outcome
                .is_some_and(|it| !self.task.claims.is_covered(it))
        });
        for fork in trace.forks.iter().chain(asides) {
            let occurrence = seen
                .entry(fork.site)
                .and_modify(|count| *count += 1)
                .or_insert(1);
            let is_open = fork
                .outcome
                .is_some_and(|outcome| !self.task.claims.is_covered(outcome));
            let site = fork.site.wrapping_add(if is_open {
                0
            } else {
                occurrence.ilog2().into()
            });
            let tries = self.tries(site).all;
            let odds = match fork.kind {
                _ if is_open => (1 + tries / 32) * occurrence.div_ceil(4),
                ForkKind::Branch if is_new && !fork.in_library && fork.position >= last_call => {
                    *occurrence
                }
                _ if tries < SURE_TRIES && fork.kind != ForkKind::Pin => *occurrence,
                ForkKind::Pin => 8 + 4 * tries,
                _ if fork.in_library => 4 + tries,
                _ => 2 + tries.isqrt(),
            };
            if fork.position >= settled && self.task.composer.rng.u32(..odds) == 0 {
                chosen.push(((!is_open, fork.in_library, tries), (*fork, site, is_open)));
            }
        }
        chosen.sort_by_key(|(rank, _)| *rank);
        chosen
            .into_iter()
            .take(MAX_FORKS)
            .map(|(_, fork)| fork)
            .collect()
    }

    fn solve(&mut self, fork: &Fork, site: u64, is_open: bool) -> Option<solver::Model> {
        let tries = self.tries(site);
        let is_hard = is_open
            && self.job.may_try_hard
            && tries.unknown >= UNKNOWNS_BEFORE_HARD << (3 * tries.hard.min(8));
        // Z3 is asked less and less often where it has not helped.
        let is_normal = is_open && (tries.all < 4 || tries.all.is_power_of_two());
        self.task.solver.set_effort(match (is_hard, is_normal) {
            (true, _) => Effort::Hard,
            (false, true) => Effort::Normal,
            (false, false) => Effort::Quick,
        });
        let (trace, terms) = (&self.task.runner.vm.trace, &self.task.runner.vm.terms);
        let path = &trace.path[..fork.position];
        let before = self.task.solver.work();
        let mut answer = self.task.solver.solve(terms, path, fork.condition);
        let record = self.job.history.entry(site).or_default();
        record.all += 1;
        record.unknown += u32::from(matches!(answer, Answer::Unknown));
        if answer == Answer::Unknown && (is_normal || is_hard) {
            self.task.runner.obstacles.unknown.extend(fork.outcome);
        }
        if is_hard {
            record.hard += 1;
            self.job.may_try_hard = false;
            self.job.hard_work += self.task.solver.work() - before;
        }
        if matches!(answer, Answer::Model(_)) || !(is_open || tries.all < SURE_TRIES) {
            return model(answer);
        }
        // Inputs that leave the path earlier may still get there, and a concrete run will tell.
        self.task.solver.set_effort(Effort::Quick);
        let unpinned = unpinned(trace, fork);
        if unpinned.len() < path.len() {
            answer = self.task.solver.solve(terms, &unpinned, fork.condition);
        }
        if is_open && !matches!(answer, Answer::Model(_)) && !unpinned.is_empty() {
            let recent = (tries.all as usize % 4).min(unpinned.len() - 1);
            answer =
                self.task
                    .solver
                    .solve(terms, &unpinned[unpinned.len() - recent..], fork.condition);
        }
        model(answer)
    }
}

/// The conditions before a fork, without those that only pin a value.
fn unpinned(trace: &Trace, fork: &Fork) -> Vec<TermId> {
    let mut is_kept = vec![true; fork.position];
    for earlier in trace
        .forks
        .iter()
        .take_while(|it| it.position < fork.position)
    {
        is_kept[earlier.position] = earlier.kind != ForkKind::Pin;
    }
    let conditions = trace.path.iter().zip(is_kept);
    conditions
        .filter_map(|(&it, is_kept)| is_kept.then_some(it))
        .collect()
}

/// Its position in the path condition.
fn start_of_last_call(runner: &Runner) -> usize {
    let previous = runner.executed().iter().nth_back(1);
    previous.map_or(0, |it| it.conditions)
}

fn model(answer: Answer) -> Option<solver::Model> {
    match answer {
        Answer::Model(model) => Some(model),
        Answer::Infeasible | Answer::Unknown => None,
    }
}
