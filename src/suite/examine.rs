//! Finds out what a candidate could assert: what it shows in every world alike, and which mutants
//! that gives away.

use engine::catalog::Probe;
use engine::findings::failures::is_accident;
use engine::harness::case::Case;
use engine::harness::mutation::{MutantId, Original, Verdict};
use engine::harness::observe::{self, Sight, View};
use engine::harness::runner::{Closer, End, Mode, Runner};
use engine::harness::{RunnerPool, Subject};
use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use program::MethodId;
use program::analysis::mutants::Family;
use sjvm::Reason;

use super::candidate::{Candidate, Merit};
use super::shrink::lenient_stubbings;
use super::{Check, Expected};

const TESTS_PER_TASK: usize = 8;
/// The work that one candidate, and all together, may spend on mutants that are not their duty.
const MUTANT_WORK: u64 = 600_000;
const ALL_MUTANT_WORK: u64 = 40_000_000;
/// The same for the schedules of one that starts threads.
const SCHEDULE_WORK: u64 = 1_000_000;

pub struct Examined {
    pub candidate: Candidate,
    pub views: Vec<View>,
    pub sight: Sight,
    pub closers: Vec<Closer>,
    starts_threads: bool,
    /// The mutants that it kills, and how.
    pub kills: Vec<(MutantId, Verdict)>,
    /// The mutants that its last call gets to.
    pub own_mutants: Vec<MutantId>,
    /// For each view of calls, when the first of them came.
    pub moments: Vec<Option<u32>>,
    /// Its last call fails on a null or a cast.
    pub is_accident: bool,
    /// The instruction that throws.
    pub throw_site: Option<(MethodId, u32)>,
    /// Another was made from it that says more.
    pub is_outdone: bool,
}

impl Examined {
    /// The assertion on a view, if that has a value.
    pub fn check(&self, at: usize) -> Option<Check> {
        let expected = self.sight.after[at].clone()?;
        let view = self.views[at].clone();
        let before = self.sight.before[at].clone();
        Some(Check {
            view,
            expected,
            before,
        })
    }

    /// Whether a view of calls, or one within that, takes in calls that the set-up has made.
    fn counts_set_up(&self, view: usize) -> bool {
        matches!(self.views[view].probe(), Some(Probe::Calls(..)))
            && self.sight.before[view]
                .as_ref()
                .is_some_and(|it| !it.is_blank())
    }

    /// Whether the last call and the set-up call the same method of a mock, so that a test has to count both.
    pub fn is_muddled(&self) -> bool {
        (0..self.views.len()).any(|it| self.counts_set_up(it) && self.is_affected(it))
    }

    /// Whether the last call gave what a view shows, or changed it.
    pub fn is_affected(&self, view: usize) -> bool {
        let times = |it: &Option<Expected>| it.as_ref().map_or(0, Expected::times);
        let (before, after) = (&self.sight.before[view], &self.sight.after[view]);
        match self.views[view].via.last().map(|it| it.probe) {
            Some(Probe::Calls(..)) => times(before) != times(after),
            // What could not be read before may have been just the same.
            _ if before.is_none()
                && self.views[view].via.len() == 1
                && self.views[view].step + 1 < self.candidate.case.len() =>
            {
                after.as_ref().is_some_and(|it| !it.is_blank())
            }
            _ => before != after,
        }
    }
}

/// What another world says of a candidate that ends the same there.
#[derive(Clone)]
struct Trust {
    /// For each view, whether it shows the same.
    views: Vec<bool>,
    /// The stubbings that strict stubs might object to there, as when only an `assert` uses them.
    lenient: Vec<usize>,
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

/// Leaves out the candidates that end differently in some world, or may do harm in one.
pub fn examine(pool: &mut RunnerPool, candidates: Vec<Candidate>) -> Vec<Examined> {
    let subject = pool.subject;
    let seen = for_each(pool, candidates, |runner, candidate| {
        let views = observe::views(runner, &candidate.case);
        let sight = observe::look(runner, &candidate.case, &views, u64::MAX)?;
        let end = runner.run(&candidate.case, Mode::Concrete);
        Some(Examined {
            moments: observe::moments(runner, &candidate.case, &views),
            own_mutants: subject.mutants.reached(runner, candidate.case.len() - 1),
            is_accident: is_accident(runner, &end),
            throw_site: match end {
                End::Threw(_, Some(site)) => Some((site.method, site.insn)),
                _ => None,
            },
            candidate,
            views,
            sight,
            closers: runner.closers().into(),
            starts_threads: runner.vm.threads.are_several(),
            kills: Vec::new(),
            is_outdone: false,
        })
    });
    let examined: Vec<Examined> = seen.into_iter().flatten().collect();
    let verdicts: Vec<Vec<Option<Trust>>> = (pool.elsewhere(|runner| {
        let judge = if runner.vm.settings.is_wary {
            harmless_views
        } else {
            steady_views
        };
        examined.iter().map(|it| judge(runner, it)).collect()
    }))
    .into_iter()
    .map(|it| it.unwrap_or_else(|| vec![None; examined.len()]))
    .collect();
    let trusted = examined.into_iter().enumerate().filter_map(|(at, mut it)| {
        for trust in &verdicts {
            let Trust { views, lenient } = trust[at].as_ref()?;
            for (value, is_trusted) in it.sight.after.iter_mut().zip(views) {
                value.take_if(|_| !is_trusted);
            }
            it.candidate.lenient.extend(lenient);
        }
        Some(it)
    });
    let stable = for_each(pool, trusted.collect(), in_any_schedule);
    let stable = Vec::from_iter(stable.into_iter().flatten());
    let work = MUTANT_WORK.min(ALL_MUTANT_WORK / stable.len().max(1) as u64);
    let reachers = stable.iter().flat_map(|it| it.own_mutants.clone()).counts();
    for_each(pool, stable, |runner, mut examined| {
        // The work goes first to the mutants that few others get to.
        let is_slip = |it: MutantId| subject.mutants.all[it].family == Family::Slip;
        examined
            .own_mutants
            .sort_by_key(|it| (reachers[it].ilog2() / 2, is_slip(*it)));
        examined.kills = kills(subject, runner, &examined, work);
        let killed = examined.kills.iter().map(|it| Merit::Kills(it.0));
        examined.candidate.merits.extend(killed);
        examined
    })
}

/// Candidates that have shrunk to one case are one test.
pub fn merge_twins(all: Vec<Examined>) -> Vec<Examined> {
    let mut merged: IndexMap<Case, Examined> = IndexMap::new();
    for next in all {
        match merged.get_mut(&next.candidate.case) {
            Some(first) => {
                let kills = first.kills.drain(..).chain(next.kills);
                first.kills = kills.unique_by(|it| it.0).collect();
                first.candidate.absorb(next.candidate);
            }
            None => _ = merged.insert(next.candidate.case.clone(), next),
        }
    }
    merged.into_values().collect()
}

/// The views that show the same in the runner's world, if the candidate ends the same there.
fn steady_views(runner: &mut Runner, it: &Examined) -> Option<Trust> {
    let (throws, seen) = observe::look_after(runner, &it.candidate.case, &it.views, u64::MAX)?;
    let agree = seen.iter().zip(&it.sight.after).map(|(a, b)| a == b);
    (throws == it.sight.throws && runner.closers() == it.closers).then_some(())?;
    let mut lenient = Vec::new();
    if it.candidate.case.has_mock(runner.catalog) {
        // The views have made calls of their own.
        runner.run(&it.candidate.case, Mode::Concrete);
        lenient = lenient_stubbings(runner);
        lenient.retain(|step| !it.candidate.lenient.contains(step));
    }
    let views = agree.collect();
    Some(Trust { views, lenient })
}

/// Keeps to what a candidate shows in each schedule of its threads that is explored.
fn in_any_schedule(runner: &mut Runner, mut it: Examined) -> Option<Examined> {
    if !it.starts_threads {
        return Some(it);
    }
    let (case, sight) = (&it.candidate.case, &mut it.sight);
    let holds = runner.holds_in_schedules(case, SCHEDULE_WORK, |runner, end| {
        let throws = match end {
            End::Returned => None,
            End::Threw(exception, _) if runner.executed().len() == case.len() => {
                Some(runner.vm.heap.class_of(exception))
            }
            End::Ended(ending) => {
                return !ending.is_endless_wait() && ending.reason != Reason::OutsideWorld;
            }
            _ => return false,
        };
        for view in observe::differences(runner, case, (&it.views, &sight.after), u64::MAX, true) {
            sight.after[view] = None;
        }
        throws == sight.throws
    });
    holds.then_some(it)
}

fn harmless_views(wary: &mut Runner, it: &Examined) -> Option<Trust> {
    Some(Trust {
        views: observe::harmless_views(wary, &it.candidate.case, &it.views)?,
        lenient: Vec::new(),
    })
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
    mutants.extend(&examined.own_mutants);
    mutants.extend(subject.mutants.reached(runner, 0));
    let Some(original) = Original::of_run(&subject.goals, runner, case, &end) else {
        return Vec::new();
    };
    let mut original = original.seeing(examined.views.clone(), examined.sight.after.clone());
    let until = runner.work() + work;
    let mut kills = Vec::new();
    for (at, mutant) in mutants.into_iter().enumerate() {
        if at < required || runner.work() < until {
            let mut verdict = original.against(runner, &subject.mutants.all[mutant]);
            if let Verdict::Shows(views) = &mut verdict {
                let is_own = examined.own_mutants.contains(&mutant);
                views.retain(|it| is_assertable(subject, examined, usize::from(*it), is_own));
                if views.is_empty() {
                    continue;
                }
            }
            kills.extend(verdict.kills().then_some((mutant, verdict)));
        }
    }
    kills
}

/// Whether a test would assert on a view for the sake of a mutant, which `is_own` to its last call
/// or else lies in its set-up. What only the set-up does is for another test to assert.
fn is_assertable(subject: &Subject, examined: &Examined, at: usize, is_own: bool) -> bool {
    let (view, value) = (&examined.views[at], examined.sight.after[at].as_ref());
    let is_worth_it = match view.probe() {
        Some(Probe::Calls(..)) if view.via.len() == 1 => {
            is_own && value.is_some_and(Expected::is_blank)
        }
        Some(Probe::Calls(..)) => false,
        Some(Probe::Thrown) => true,
        _ => is_own,
    };
    (is_worth_it || (examined.is_affected(at) && !examined.counts_set_up(at)))
        && value.is_some_and(|it| view.is_assertable(subject.program, &subject.catalog, it))
}
