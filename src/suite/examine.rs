//! Finds out what a candidate could assert: what it shows in every world alike, and which mutants
//! that gives away.

use engine::harness::mutation::{MutantId, Original, Verdict};
use engine::harness::observe::{self, Sight, View};
use engine::harness::runner::{Closer, Mode, Runner};
use engine::harness::{RunnerPool, Subject};
use indexmap::IndexSet;
use itertools::Itertools;
use rayon::prelude::*;

use super::Check;
use super::candidate::{Candidate, Merit};

/// Besides the plain one. Two hash orders can agree by chance, so a third helps.
const OTHER_WORLDS: u32 = 3;
const TESTS_PER_TASK: usize = 8;
/// The work that one candidate, and all together, may spend on mutants that are not their duty.
const MUTANT_WORK: u64 = 600_000;
const ALL_MUTANT_WORK: u64 = 40_000_000;

pub struct Examined {
    pub candidate: Candidate,
    pub views: Vec<View>,
    pub sight: Sight,
    pub closers: Vec<Closer>,
    /// The mutants that it kills, and how.
    pub kills: Vec<(MutantId, Verdict)>,
}

impl Examined {
    /// The assertion on a view, if that has a value.
    pub fn check(&self, view: usize) -> Option<Check> {
        let View { step, via } = self.views[view].clone();
        let expected = self.sight.after[view].clone()?;
        Some(Check {
            step,
            via,
            expected,
        })
    }
}

/// Which of a candidate's views can be trusted, unless the candidate itself cannot.
type Trust = Option<Vec<bool>>;

pub struct Examiner<'a, 'p> {
    pub pool: &'a mut RunnerPool<'p>,
    other_worlds: Vec<RunnerPool<'p>>,
    wary: RunnerPool<'p>,
}

/// Runs a function on each item, some items to a task.
pub fn for_each<'p, T: Send, R: Send>(
    pool: &mut RunnerPool<'p>,
    items: Vec<T>,
    work: impl Fn(&mut Runner<'p>, T) -> R + Sync,
) -> Vec<R> {
    let chunks = items.into_iter().chunks(TESTS_PER_TASK);
    let tasks: Vec<Vec<T>> = chunks.into_iter().map(Iterator::collect).collect();
    let done = pool.round(tasks, |runner, task| {
        Some(task.into_iter().map(|it| work(runner, it)).collect_vec())
    });
    done.into_iter().flatten().flatten().collect()
}

impl<'a, 'p> Examiner<'a, 'p> {
    pub fn new(pool: &'a mut RunnerPool<'p>) -> Self {
        Self {
            other_worlds: (1..=OTHER_WORLDS).map(|it| pool.in_world(it)).collect(),
            wary: pool.wary(),
            pool,
        }
    }

    /// Leaves out the candidates that end differently in some world, or may do harm in one.
    pub fn examine(&mut self, candidates: Vec<Candidate>) -> Vec<Examined> {
        let seen = for_each(self.pool, candidates, |runner, candidate| {
            let views = observe::views(runner, &candidate.case);
            let sight = observe::look(runner, &candidate.case, &views, u64::MAX)?;
            Some(Examined {
                candidate,
                views,
                sight,
                closers: runner.closers().into(),
                kills: Vec::new(),
            })
        });
        let examined: Vec<Examined> = seen.into_iter().flatten().collect();
        let elsewhere = (self.other_worlds.par_iter_mut())
            .filter_map(|world| judge_all(world, &examined, steady_views));
        let needs_wariness = self.pool.obstacles.has_read_surroundings;
        let (mut verdicts, harmless) = rayon::join(
            || elsewhere.collect::<Vec<_>>(),
            || needs_wariness.then(|| judge_all(&mut self.wary, &examined, harmless_views)),
        );
        verdicts.extend(harmless.map(|it| it.unwrap_or_else(|| vec![None; examined.len()])));
        (self.pool.obstacles).absorb_wary(std::mem::take(&mut self.wary.obstacles));
        let trusted = examined.into_iter().enumerate().filter_map(|(at, mut it)| {
            for trust in &verdicts {
                for (value, is_trusted) in it.sight.after.iter_mut().zip(trust[at].as_ref()?) {
                    value.take_if(|_| !is_trusted);
                }
            }
            Some(it)
        });
        let (subject, stable) = (self.pool.subject, Vec::from_iter(trusted));
        let work = MUTANT_WORK.min(ALL_MUTANT_WORK / stable.len().max(1) as u64);
        for_each(self.pool, stable, |runner, mut examined| {
            examined.kills = kills(subject, runner, &examined, work);
            let killed = examined.kills.iter().map(|it| Merit::Kills(it.0));
            examined.candidate.merits.extend(killed);
            examined
        })
    }
}

fn judge_all(
    pool: &mut RunnerPool,
    examined: &[Examined],
    judge: fn(&mut Runner, &Examined) -> Trust,
) -> Option<Vec<Trust>> {
    let judge =
        |runner: &mut Runner, ()| Some(examined.iter().map(|it| judge(runner, it)).collect());
    pool.round(vec![()], judge)?.pop()
}

/// The views that show the same in the runner's world, if the candidate ends the same there.
fn steady_views(runner: &mut Runner, it: &Examined) -> Trust {
    let (throws, seen) = observe::look_after(runner, &it.candidate.case, &it.views, u64::MAX)?;
    let agree = seen.iter().zip(&it.sight.after).map(|(a, b)| a == b);
    (throws == it.sight.throws && runner.closers() == it.closers).then(|| agree.collect())
}

fn harmless_views(wary: &mut Runner, it: &Examined) -> Trust {
    observe::harmless_views(wary, &it.candidate.case, &it.views)
}

fn kills<'p>(
    subject: &'p Subject<'p>,
    runner: &mut Runner<'p>,
    examined: &Examined,
    work: u64,
) -> Vec<(MutantId, Verdict)> {
    let case = &examined.candidate.case;
    let end = runner.run(case, Mode::Concrete);
    let mut mutants: IndexSet<MutantId> = examined.candidate.due_mutants().collect();
    let required = mutants.len();
    mutants.extend(subject.mutants.reached(runner, case.len() - 1));
    mutants.extend(subject.mutants.reached(runner, 0));
    let Some(original) = Original::of_run(runner, case, &end) else {
        return Vec::new();
    };
    let mut original = original.seeing(examined.views.clone(), examined.sight.after.clone());
    let until = runner.work() + work;
    let mut kills = Vec::new();
    for (at, mutant) in mutants.into_iter().enumerate() {
        if at < required || runner.work() < until {
            let verdict = original.against(runner, &subject.mutants.all[mutant]);
            kills.extend(verdict.kills().then_some((mutant, verdict)));
        }
    }
    kills
}
