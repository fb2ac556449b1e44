//! Runs a known case symbolically, and asks the solver for the other side of its forks.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use sjvm::{Fork, ForkKind, Trace};
use solver::{Answer, Effort, TermId};

use super::vary::climb;
use crate::harness::Subject;
use crate::harness::case::Case;
use crate::harness::runner::{End, Runner};
use crate::paths::completeness::Cut;
use crate::paths::explorer::{Explorer, Flip, Path, Policy, Queue, Split, Start};
use crate::search::Options;
use crate::search::archive::{Find, Novelty};
use crate::search::strategy::Strategy;
use crate::search::task::{State, SymbolicCase, Task};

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

#[derive(Clone, Copy, Default, derive_more::Add, derive_more::AddAssign)]
struct Tries {
    all: u32,
    unknown: u32,
    hard: u32,
}

impl<'p> Strategy<'p> for Solve {
    type Job = Job;

    fn new(_: &Subject, options: &Options) -> Option<Self> {
        (options.depth && options.solver).then(Self::default)
    }

    fn share(&self) -> f64 {
        0.3
    }

    fn plan(&mut self, state: State, tasks: usize) -> Vec<Job> {
        let may_try_hard = state.statistics.rounds > ROUNDS_BEFORE_HARD
            && self.hard_work * HARD_SHARE < state.statistics.gains.work;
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
            let first = Turn {
                is_new,
                ..Turn::default()
            };
            let mut explorer = Explorer::new(case, first);
            let mut policy = Promising {
                earlier: &self.history,
                job,
                chosen: Vec::new(),
            };
            let mut scenario = SymbolicCase {
                task,
                allowance: ALLOWANCE,
            };
            let paths = std::iter::from_fn(|| explorer.next(&mut scenario, &mut policy));
            paths.take(MAX_FOLLOW_UPS).for_each(drop);
        }
    }

    fn merge(&mut self, _: State, jobs: Vec<Job>, news: &[(Novelty, Arc<Find>)]) {
        for job in jobs {
            self.hard_work += job.hard_work;
            for (site, added) in job.history {
                *self.history.entry(site).or_default() += added;
            }
        }
        let finds = news.iter().filter(|it| it.0 != Novelty::Kill);
        self.unsolved.extend(finds.cloned());
        self.unsolved.sort_by_key(|(novelty, _)| *novelty);
        (self.unsolved).drain(..self.unsolved.len().saturating_sub(MAX_UNSOLVED));
    }
}

/// The policy that flips a few forks, and goes on from those cases that did something new.
struct Promising<'j> {
    earlier: &'j History,
    job: &'j mut Job,
    /// The forks of the last run that are worth a query.
    chosen: Vec<(Fork, Purpose)>,
}

#[derive(Clone, Copy)]
enum Purpose {
    Repair,
    /// This site tells the first rounds of a loop apart.
    Cover {
        site: u64,
        is_open: bool,
    },
}

#[derive(Default)]
struct Turn {
    /// Its position among the chosen forks.
    choice: usize,
    /// The forks before this position belong to earlier runs.
    settled: usize,
    is_new: bool,
}

impl Policy<SymbolicCase<'_, '_, '_>> for Promising<'_> {
    type Turn = Turn;

    fn stop(&mut self, scenario: &SymbolicCase, _: bool) -> Option<Cut> {
        (!scenario.task.has_work_left()).then_some(Cut::OutOfWork)
    }

    fn split(
        &mut self,
        scenario: &mut SymbolicCase,
        path: &mut Path<Case, End, Turn>,
    ) -> Split<Case, Turn> {
        let task = &mut *scenario.task;
        let has_failed = task.runner.executed().len() < path.witness.len();
        let repair = has_failed
            .then(|| before_failure(task, &path.end))
            .flatten();
        self.chosen = Vec::from_iter(repair.map(|it| (it, Purpose::Repair)));
        self.choose(task, &path.turn);
        let turns = self
            .chosen
            .iter()
            .enumerate()
            .map(|(choice, (fork, _))| Turn {
                choice,
                settled: fork.position,
                is_new: false,
            });
        Split::at(turns.collect())
    }

    fn flip(&mut self, scenario: &mut SymbolicCase, turn: &mut Turn) -> Flip {
        match self.chosen[turn.choice] {
            (fork, Purpose::Repair) => match scenario.ask(Effort::Quick, &fork, None) {
                Answer::Model(model) => Flip::Solved(model),
                _ => {
                    let unpinned = unpinned(&scenario.task.runner.vm.trace, &fork);
                    scenario.ask(Effort::Quick, &fork, Some(&unpinned)).into()
                }
            },
            _ if !scenario.task.has_work_left() => Flip::Cut(Cut::OutOfWork),
            (fork, Purpose::Cover { site, is_open }) => {
                self.solve(scenario, &fork, site, is_open).into()
            }
        }
    }

    /// A concrete run tells whether a case is worth a symbolic one. The best fork's comes first.
    fn queue(
        &mut self,
        scenario: &mut SymbolicCase,
        path: &Path<Case, End, Turn>,
        mut starts: Vec<Start<Case, Turn>>,
        queue: &mut Queue<Case, Turn>,
    ) {
        let task = &mut *scenario.task;
        let is_refused = path.turn.is_new && matches!(path.end, End::Threw(..));
        let last_call = start_of_last_call(task.runner);
        let spent = task.runner.executed().last().map_or(0, |last| last.spent);
        starts.reverse();
        starts.sort_by_key(|it| !matches!(self.chosen[it.turn.choice].1, Purpose::Repair));
        for mut start in starts {
            let (novelty, end) = task.try_variant(&start.witness, spent);
            start.turn.is_new = novelty >= Novelty::Progress;
            let (fork, Purpose::Cover { site, .. }) = self.chosen[start.turn.choice] else {
                queue.push_front(start);
                continue;
            };
            // One fork in a library, such as equal lengths, often only leads to the next.
            let is_step_on_the_way =
                self.tries(site).all <= SURE_TRIES || task.composer.percent(25);
            if start.turn.is_new || (fork.outcome.is_none() && is_step_on_the_way) {
                queue.push_front(start);
            } else if is_refused && matches!(end, End::Threw(..)) && fork.position >= last_call {
                // A call in a new state may have several guards to pass, none of them new.
                (start.turn.settled, start.turn.is_new) = (fork.position + 1, true);
                queue.push(0, start);
            }
        }
    }
}

impl Promising<'_> {
    fn tries(&self, site: u64) -> Tries {
        let of = |history: &History| history.get(&site).copied().unwrap_or_default();
        of(self.earlier) + of(&self.job.history)
    }

    /// Adds the forks that are worth a query, the best first.
    fn choose(&mut self, task: &mut Task, turn: &Turn) {
        // Where a call did something new, the other ways through it may too.
        let last_call = start_of_last_call(task.runner);
        let mut seen: FxHashMap<u64, u32> = FxHashMap::default();
        let mut ranked = Vec::new();
        let trace = &task.runner.vm.trace;
        let is_open = |fork: &&Fork| fork.outcome.is_some_and(|it| !task.claims.is_covered(it));
        for fork in (trace.forks.iter()).chain(trace.asides.iter().filter(is_open)) {
            let occurrence = seen.entry(fork.site).or_default();
            *occurrence += 1;
            let (occurrence, is_open) = (*occurrence, is_open(&fork));
            let round = if is_open { 0 } else { occurrence.ilog2() };
            let site = fork.site.wrapping_add(round.into());
            let tries = self.tries(site).all;
            let is_promising = turn.is_new && !fork.in_library && fork.position >= last_call;
            let odds = match fork.kind {
                _ if is_open => (1 + tries / 32) * occurrence.div_ceil(4),
                ForkKind::Branch if is_promising => occurrence,
                _ if tries < SURE_TRIES && fork.kind != ForkKind::Pin => occurrence,
                ForkKind::Pin => 8 + 4 * tries,
                _ if fork.in_library => 4 + tries,
                _ => 2 + tries.isqrt(),
            };
            if fork.position >= turn.settled && task.composer.rng.u32(..odds) == 0 {
                let rank = (!is_open, fork.in_library, tries);
                ranked.push((rank, (*fork, Purpose::Cover { site, is_open })));
            }
        }
        ranked.sort_by_key(|(rank, _)| *rank);
        (self.chosen).extend(ranked.into_iter().take(MAX_FORKS).map(|it| it.1));
    }

    fn solve(
        &mut self,
        scenario: &mut SymbolicCase,
        fork: &Fork,
        site: u64,
        is_open: bool,
    ) -> Answer {
        let tries = self.tries(site);
        let is_hard = is_open
            && self.job.may_try_hard
            && tries.unknown >= UNKNOWNS_BEFORE_HARD << (3 * tries.hard.min(8));
        // Z3 is asked less and less often where it has not helped.
        let is_normal = is_open && (tries.all < 4 || tries.all.is_power_of_two());
        let effort = match (is_hard, is_normal) {
            (true, _) => Effort::Hard,
            (false, true) => Effort::Normal,
            (false, false) => Effort::Quick,
        };
        let before = scenario.task.solver.work();
        let mut answer = scenario.ask(effort, fork, None);
        let record = self.job.history.entry(site).or_default();
        record.all += 1;
        record.unknown += u32::from(answer == Answer::Unknown);
        if answer == Answer::Unknown && effort != Effort::Quick {
            scenario.task.runner.obstacles.unknown.extend(fork.outcome);
        }
        if is_hard {
            record.hard += 1;
            self.job.may_try_hard = false;
            self.job.hard_work += scenario.task.solver.work() - before;
        }
        if matches!(answer, Answer::Model(_)) || !(is_open || tries.all < SURE_TRIES) {
            return answer;
        }
        // Inputs that leave the path earlier may still get there, and a concrete run will tell.
        let unpinned = unpinned(&scenario.task.runner.vm.trace, fork);
        if unpinned.len() < fork.position {
            answer = scenario.ask(Effort::Quick, fork, Some(&unpinned));
        }
        if is_open && !matches!(answer, Answer::Model(_)) && !unpinned.is_empty() {
            let recent = (tries.all as usize % 4).min(unpinned.len() - 1);
            let conditions = &unpinned[unpinned.len() - recent..];
            answer = scenario.ask(Effort::Quick, fork, Some(conditions));
        }
        answer
    }
}

/// A call that was inserted often fails for its arguments, and the calls after it never run. This
/// draws one of the last forks before the failure.
fn before_failure(task: &mut Task, end: &End) -> Option<Fork> {
    let start = match end {
        End::Threw(..) => start_of_last_call(task.runner),
        _ => task.runner.executed().last().map_or(0, |it| it.conditions),
    };
    let forks = task.runner.vm.trace.forks.iter().rev();
    let forks = forks.take_while(|it| it.position >= start);
    let last: Vec<Fork> = forks.filter(|it| !it.in_library).take(3).copied().collect();
    let drawn = [0, 0, 1, 2][task.composer.rng.usize(..4)];
    last.get(drawn).or(last.first()).copied()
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
