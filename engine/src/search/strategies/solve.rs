//! Runs a known case symbolically, and asks the solver for the other side of its forks.

use rustc_hash::FxHashMap;
use sjvm::{Fork, ForkKind, Trace};
use solver::{Answer, Effort, Solver, TermId};

use super::vary::Climber;
use crate::harness::case::Case;
use crate::harness::runner::{End, Mode, Runner};
use crate::search::archive::{Claims, Novelty};

/// The forks of one run that are tried, and how many runs may follow from one start.
const MAX_FORKS: usize = 24;
const MAX_FOLLOW_UPS: usize = 12;
/// A fork that leads to no goal is tried this often, and after that only by chance.
const SURE_TRIES: u32 = 2;
/// After this many failures at normal effort, a goal's fork gets one hard try.
const UNKNOWNS_BEFORE_HARD: u32 = 3;
const ALLOWANCE: u64 = 200_000;

/// What was tried at each fork's site.
#[derive(Default)]
pub struct History(FxHashMap<u64, Tries>);

#[derive(Clone, Copy, Default)]
struct Tries {
    all: u32,
    unknown: u32,
    hard: u32,
}

impl History {
    pub fn absorb(&mut self, other: &Self) {
        for (&site, added) in &other.0 {
            let tries = self.0.entry(site).or_default();
            (tries.all, tries.unknown, tries.hard) = (
                tries.all + added.all,
                tries.unknown + added.unknown,
                tries.hard + added.hard,
            );
        }
    }
}

pub struct Flipper<'a> {
    pub solver: Solver<'a>,
    pub earlier: &'a History,
    pub history: History,
    /// Whether this task may still make a hard try.
    pub may_try_hard: bool,
    pub hard_work: u64,
}

impl Flipper<'_> {
    fn tries(&self, site: u64) -> Tries {
        let [a, b] =
            [self.earlier, &self.history].map(|it| it.0.get(&site).copied().unwrap_or_default());
        Tries {
            all: a.all + b.all,
            unknown: a.unknown + b.unknown,
            hard: a.hard + b.hard,
        }
    }

    pub fn explore(
        &mut self,
        climber: &mut Climber,
        runner: &mut Runner,
        claims: &mut Claims,
        case: &Case,
        is_new: bool,
        until: u64,
    ) {
        let mut pending = vec![(case.clone(), 0, is_new)];
        for _ in 0..MAX_FOLLOW_UPS {
            let Some((case, settled, is_new)) = pending.pop().filter(|_| runner.work < until)
            else {
                return;
            };
            let end = runner.run_within(&case, Mode::Symbolic, ALLOWANCE);
            let (is_refused, last_call) = (
                is_new && matches!(end, End::Threw(..)),
                start_of_last_call(runner),
            );
            let spent = runner.executed().last().map_or(0, |last| last.spent);
            let repaired = (runner.executed().len() < case.len())
                .then(|| self.repair(climber, runner, &case, &end))
                .flatten();
            let mut children = Vec::new();
            for (fork, site, is_goal) in self.choose(climber, runner, claims, settled, is_new) {
                let before = self.solver.work();
                if runner.work < until
                    && let Some(model) = self.solve(runner, &fork, site, is_goal)
                {
                    children.push((
                        case.solved(runner.catalog, &runner.inputs, &model),
                        fork,
                        site,
                    ));
                }
                runner.work += self.solver.work() - before;
            }
            if let Some((child, position)) = repaired {
                let (novelty, _) = climber.run(runner, claims, &child, spent);
                pending.push((child, position, novelty >= Novelty::Progress));
            }
            for (child, fork, site) in children.into_iter().rev() {
                let (novelty, end) = climber.run(runner, claims, &child, spent);
                // One fork in a library, such as equal lengths, often only leads to the next.
                let is_step_on_the_way =
                    self.tries(site).all <= SURE_TRIES || climber.composer.percent(25);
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
    fn repair(
        &mut self,
        climber: &mut Climber,
        runner: &mut Runner,
        case: &Case,
        end: &End,
    ) -> Option<(Case, usize)> {
        let start = match end {
            End::Threw(..) => start_of_last_call(runner),
            _ => runner.executed().last().map_or(0, |it| it.conditions),
        };
        let (trace, terms) = (&runner.vm.trace, &runner.vm.terms);
        let forks = trace
            .forks
            .iter()
            .rev()
            .take_while(|it| it.position >= start);
        let last: Vec<Fork> = forks.filter(|it| !it.in_library).take(3).copied().collect();
        let fork = *last
            .get([0, 0, 1, 2][climber.composer.rng.usize(..4)])
            .or(last.first())?;
        let before = self.solver.work();
        self.solver.set_effort(Effort::Quick);
        let paths = [trace.path[..fork.position].to_vec(), unpinned(trace, &fork)];
        let found = paths
            .iter()
            .find_map(|path| model(self.solver.solve(terms, path, fork.condition)));
        runner.work += self.solver.work() - before;
        Some((
            case.solved(runner.catalog, &runner.inputs, &found?),
            fork.position,
        ))
    }

    /// The forks from position `settled` on that are worth a query, the best first. Each comes with
    /// its site, which tells the first rounds of a loop apart, and whether its outcome is open.
    fn choose(
        &self,
        climber: &mut Climber,
        runner: &Runner,
        claims: &Claims,
        settled: usize,
        is_new: bool,
    ) -> Vec<(Fork, u64, bool)> {
        // Where a call did something new, the other ways through it may too.
        let last_call = start_of_last_call(runner);
        let mut seen: FxHashMap<u64, u32> = FxHashMap::default();
        let mut chosen = Vec::new();
        let trace = &runner.vm.trace;
        let asides =
            (trace.asides.iter()).filter(|it| it.outcome.is_some_and(|it| !claims.is_covered(it)));
        for fork in trace.forks.iter().chain(asides) {
            let occurrence = seen
                .entry(fork.site)
                .and_modify(|count| *count += 1)
                .or_insert(1);
            let is_open = fork
                .outcome
                .is_some_and(|outcome| !claims.is_covered(outcome));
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
            if fork.position >= settled && climber.composer.rng.u32(..odds) == 0 {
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

    fn solve(
        &mut self,
        runner: &mut Runner,
        fork: &Fork,
        site: u64,
        is_open: bool,
    ) -> Option<solver::Model> {
        let tries = self.tries(site);
        let is_hard = is_open
            && self.may_try_hard
            && tries.unknown >= UNKNOWNS_BEFORE_HARD << (3 * tries.hard.min(8));
        // Z3 is asked less and less often where it has not helped.
        let is_normal = is_open && (tries.all < 4 || tries.all.is_power_of_two());
        self.solver.set_effort(match (is_hard, is_normal) {
            (true, _) => Effort::Hard,
            (false, true) => Effort::Normal,
            (false, false) => Effort::Quick,
        });
        let (trace, terms) = (&runner.vm.trace, &runner.vm.terms);
        let path = &trace.path[..fork.position];
        let before = self.solver.work();
        let mut answer = self.solver.solve(terms, path, fork.condition);
        let record = self.history.0.entry(site).or_default();
        record.all += 1;
        record.unknown += u32::from(matches!(answer, Answer::Unknown));
        if answer == Answer::Unknown && (is_normal || is_hard) {
            runner.obstacles.unknown.extend(fork.outcome);
        }
        if is_hard {
            record.hard += 1;
            self.may_try_hard = false;
            self.hard_work += self.solver.work() - before;
        }
        if matches!(answer, Answer::Model(_)) || !(is_open || tries.all < SURE_TRIES) {
            return model(answer);
        }
        // Inputs that leave the path earlier may still get there, and a concrete run will tell.
        self.solver.set_effort(Effort::Quick);
        let unpinned = unpinned(trace, fork);
        if unpinned.len() < path.len() {
            answer = self.solver.solve(terms, &unpinned, fork.condition);
        }
        if is_open && !matches!(answer, Answer::Model(_)) && !unpinned.is_empty() {
            let recent = (tries.all as usize % 4).min(unpinned.len() - 1);
            answer = self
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
