//! Keeps tests from disturbing each other through static state. `docs/shared-state.md` has the rules.
//!
//! The search runs every case from the state that the class initialisers left, but JUnit runs a test
//! after or beside any other, the user's own included. So a suite saves, sets and restores the state
//! that it can reach. The rest is marked as unstable, and no test may change it.

mod accesses;
mod classify;
mod handles;
mod library;
mod log_once;
mod reassert;
mod restoring;
mod roots;
mod source;
mod survey;
mod usage;

use engine::harness::RunnerPool;
use engine::harness::observe::{self};
use indexmap::IndexSet;
use itertools::Itertools;
use program::{ClassId, FieldId};
use sjvm::OutcomeId;

use super::{Expected, Test};
pub use handles::{Handle, Owner, Way};
use roots::Part;
use survey::{Footprint, Survey};
use usage::Nature;

/// The exception that a test ends with and the values of its checks, if it gets to its end.
type Sight = Option<(Option<ClassId>, Vec<Option<Expected>>)>;

/// Which of a test's checks can stay. Or it has to go, for a field's sake if that is known.
type Verdict = Result<Vec<bool>, Option<FieldId>>;

/// What a suite does around each of its tests.
#[derive(Clone, Debug, Default)]
pub struct Fixture {
    /// In the order in which they are restored.
    pub handles: Vec<Handle>,
    /// No other test may run at the same time.
    pub runs_alone: bool,
    /// The outcomes that saving and restoring cover.
    pub covers: Vec<OutcomeId>,
}

/// A test that cannot share a JVM with others, and the field that is to blame.
type Dependent = (Test, Option<FieldId>);

/// Removes the checks that other tests could break, and the tests that could break or be broken.
pub fn isolate(pool: &mut RunnerPool, tests: &mut Vec<Test>) -> (Fixture, Vec<Dependent>) {
    let (mut fixture, mut verdicts) = judge(pool, tests);
    let is_weakened = |it: &Verdict| it.as_ref().is_ok_and(|holds| holds.contains(&false));
    let weakened = verdicts.iter().positions(is_weakened).collect_vec();
    if !weakened.is_empty() {
        reassert::choose_other_checks(pool, tests, &weakened);
        (fixture, verdicts) = judge(pool, tests);
    }
    let mut dependent = Vec::new();
    for (mut test, verdict) in std::mem::take(tests).into_iter().zip(verdicts) {
        match verdict {
            Ok(holds) => {
                test.keep_checks(|at| holds.get(at) != Some(&false));
                tests.push(test);
            }
            Err(field) => dependent.push((test, field)),
        }
    }
    (fixture, dependent)
}

fn judge(pool: &mut RunnerPool, tests: &[Test]) -> (Fixture, Vec<Verdict>) {
    let judged = pool.round(vec![tests], |runner, tests| {
        let trial = Trial {
            survey: Survey::of(runner, tests)?,
            tests,
            verdicts: Vec::new(),
            always_writes: false,
        };
        Some(trial.judge())
    });
    (judged.and_then(|mut it| it.pop()))
        .unwrap_or_else(|| (Fixture::default(), vec![Err(None); tests.len()]))
}

struct Trial<'a, 'p> {
    survey: Survey<'a, 'p>,
    tests: &'a [Test],
    verdicts: Vec<Verdict>,
    /// Some test writes what all threads share, however full the caches are.
    always_writes: bool,
}

impl Trial<'_, '_> {
    fn judge(mut self) -> (Fixture, Vec<Verdict>) {
        self.survey.find_all_handles();
        loop {
            self.verdicts = (0..self.tests.len()).map(|at| self.verdict(at)).collect();
            if !self.finds_more_state() {
                return (self.fixture(), self.verdicts);
            }
        }
    }

    fn kept(&self) -> Vec<usize> {
        self.verdicts.iter().positions(Result::is_ok).collect()
    }

    fn verdict(&mut self, at: usize) -> Verdict {
        self.puts_state_back(at)?;
        let unknown = self.unknown_pieces(at);
        let Some(&first) = unknown.first() else {
            return Ok(vec![true; self.tests[at].checks.len()]);
        };
        self.survey.return_to_clean();
        let alone = self.sight(at);
        self.survey.return_to_clean();
        unknown.iter().for_each(|&root| self.unsettle(root));
        self.keep_state();
        let verdict = compare(&alone, &self.sight(at));
        match (verdict, self.overwritten(at, &unknown)) {
            (Some(holds), None) => Ok(holds),
            (_, root) => Err(Some(self.survey.field(root.unwrap_or(first)).id)),
        }
    }

    fn puts_state_back(&mut self, at: usize) -> Result<(), Option<FieldId>> {
        let survey = &mut self.survey;
        if let Some(field) = survey.mocked_caches[at] {
            return Err(Some(field));
        }
        let mut written = Vec::from_iter(survey.footprints[at].written.keys().copied());
        written.retain(|&root| survey.nature_of(root) == Some(Nature::State));
        if written.is_empty() {
            return Ok(());
        }
        survey.return_to_clean();
        survey.perform(&self.tests[at]);
        survey.runner.vm.leave_scopes().map_err(|_| None)?;
        let refused = written.into_iter().find(|&it| survey.restore(it).is_none());
        survey.take_coverage();
        match refused.or_else(|| survey.changed_state()) {
            Some(root) => Err(Some(survey.field(root).id)),
            None => Ok(()),
        }
    }

    /// The pieces that a test touches, and that may hold anything when it begins.
    fn unknown_pieces(&self, at: usize) -> Vec<usize> {
        let Footprint {
            touched, written, ..
        } = &self.survey.footprints[at];
        let is_unknown = |root: &usize| {
            let piece = self.survey.pieces.get(root).filter(|it| it.is_programs);
            piece.is_some_and(|piece| match piece.nature {
                Nature::State | Nature::Counter => true,
                Nature::Cache => {
                    let is_inspected = piece.usage.as_ref().is_some_and(|it| it.is_inspected);
                    is_inspected && !written.contains_key(root) && self.is_unfilled(*root)
                }
                Nature::Constant | Nature::Scratch => false,
            })
        };
        touched.iter().copied().filter(is_unknown).collect()
    }

    /// A test that finds a lazy value in place would have made the same one itself.
    fn is_unfilled(&self, root: usize) -> bool {
        !self.survey.roots.all[root].containers.is_empty()
            && self.survey.field(root).flags.is_final()
    }

    fn unsettle(&mut self, at: usize) {
        let (root, piece) = (&self.survey.roots.all[at], &self.survey.pieces[&at]);
        let vm = &mut self.survey.runner.vm;
        let mut slots = root.cells(vm);
        if piece.is_set_first() {
            slots.retain(|it| !piece.is_refilled() && ![root.slot, root.value_slot].contains(it));
        }
        for &slot in slots.iter().chain(&piece.also) {
            vm.heap.set(slot, vm.heap.get(slot).unstable());
        }
    }

    /// State that a test cannot restore, and in which it would replace what another test had put.
    fn overwritten(&mut self, at: usize, unknown: &[usize]) -> Option<usize> {
        let (survey, test) = (&mut self.survey, &self.tests[at]);
        survey.perform(test);
        let (runner, mut replaced) = (&*survey.runner, survey.writes());
        replaced.retain(|&slot, old| old.is_unstable() && !runner.vm.heap.get(slot).is_unstable());
        let is_replaced = |root| replaced.keys().any(|&it| survey.root_at(it) == Some(root));
        // A writer that found nothing to do this time.
        let may_write = |root: usize| {
            let piece = &survey.pieces[&root];
            let writers = piece.usage.iter().flat_map(|it| &it.writers);
            let writers: Vec<_> = writers.filter(|_| piece.nature == Nature::State).collect();
            (test.chosen.case.steps.iter().zip(runner.executed())).any(|(step, done)| {
                let method = runner.catalog.invokable(step.call).method();
                done.is_unstable && method.is_some_and(|it| writers.contains(&&it))
            })
        };
        unknown.iter().copied().find(|&root| {
            survey.pieces[&root].handles.is_empty()
                && !survey.roots.all[root].is_per_thread()
                && (is_replaced(root) || may_write(root))
        })
    }

    /// Runs the tests after each other, for what reading the code has missed. Says whether that
    /// found new state. Where it finds none, the tests that were disturbed pay.
    fn finds_more_state(&mut self) -> bool {
        let kept = self.kept();
        let footprints = &self.survey.footprints;
        let mut writers = kept.clone();
        writers.retain(|&at| footprints[at].leaves_trace || !footprints[at].written.is_empty());
        self.always_writes = false;
        if writers.is_empty() {
            return false;
        }
        self.survey.return_to_clean();
        let alone: Vec<Sight> = kept.iter().map(|&at| self.sight(at)).collect();
        // Where the first writer wins, only another order shows it.
        for order in [writers.clone(), writers.iter().rev().copied().collect()] {
            self.survey.return_to_clean();
            order.iter().for_each(|&at| self.run_and_restore(at));
            let mut suspects = IndexSet::new();
            for (&at, alone) in kept.iter().zip(&alone) {
                let now = compare(alone, &self.sight(at));
                let Ok(holds) = &mut self.verdicts[at] else {
                    continue;
                };
                let before = holds.clone();
                match now {
                    Some(now) => holds.iter_mut().zip(now).for_each(|(it, now)| *it &= now),
                    None => self.verdicts[at] = Err(None),
                }
                if self.verdicts[at] != Ok(before) {
                    suspects.extend(self.suspects(at, &writers));
                }
            }
            // A cache is to blame only if nothing else is.
            let nature = |slot| self.survey.nature_of(self.survey.root_at(slot)?);
            let (caches, others): (Vec<usize>, _) =
                (suspects.into_iter()).partition(|&it| nature(it) == Some(Nature::Cache));
            for slots in [others, caches] {
                let news = slots
                    .into_iter()
                    .filter(|&it| self.survey.treat_as_state(it));
                if news.count() > 0 {
                    return true;
                }
            }
        }
        for at in writers {
            self.survey.runner.resume(0);
            self.survey.perform(&self.tests[at]);
            let survey = &self.survey;
            let mut roots = survey
                .writes()
                .into_keys()
                .filter_map(|it| survey.root_at(it));
            self.always_writes |= roots
                .any(|it| survey.pieces.contains_key(&it) && !survey.roots.all[it].is_per_thread());
        }
        false
    }

    /// The slots through which the writers may have disturbed a test.
    fn suspects(&self, test: usize, writers: &[usize]) -> Vec<usize> {
        let (survey, footprints) = (&self.survey, &self.survey.footprints);
        let written = writers.iter().flat_map(|&at| &footprints[at].written);
        let is_suspect = |root: usize| {
            footprints[test].touched.contains(&root)
                && !matches!(survey.nature_of(root), None | Some(Nature::Counter))
        };
        let slots = written.filter(|it| is_suspect(*it.0)).flat_map(|it| it.1);
        slots.map(|(slot, _)| *slot).collect()
    }

    /// Leaves what a test leaves in a real JVM, where all that counts as state is put back.
    fn run_and_restore(&mut self, at: usize) {
        self.survey.perform(&self.tests[at]);
        for (slot, old) in self.survey.writes() {
            // A mark spreads to all that a call of the JDK can get at, such as the default zone.
            let is_only_marked = self.survey.runner.vm.heap.get(slot) == old.unstable()
                && (self.survey.root_at(slot)).is_none_or(|it| self.survey.nature_of(it).is_none());
            if is_only_marked || self.survey.state_at(slot).is_some() {
                self.survey.runner.vm.heap.set(slot, old);
            }
        }
        self.keep_state();
    }

    fn fixture(&mut self) -> Fixture {
        self.survey.return_to_clean();
        let (survey, kept) = (&self.survey, self.kept());
        let footprints = || kept.iter().map(|&at| &survey.footprints[at]);
        let mut fixture = Fixture {
            runs_alone: self.always_writes,
            ..Fixture::default()
        };
        for (at, piece) in &survey.pieces {
            let (root, vm) = (&survey.roots.all[*at], &survey.runner.vm);
            let mut writes = footprints().filter_map(|it| it.written.get(at)).flatten();
            let is_touched = footprints().any(|it| it.touched.contains(at));
            let is_used = writes.clone().next().is_some() || (is_touched && piece.is_set_first());
            if is_used && !piece.handles.is_empty() {
                fixture.runs_alone |= !root.is_per_thread();
                fixture.covers.extend(&piece.covers);
                for (handle, _) in &piece.handles {
                    if !fixture.handles.contains(handle) {
                        fixture.handles.push(handle.clone());
                    }
                }
            }
            // Two threads may publish a lazy value at once, but not fill one plain collection.
            let is_plain = root.containers.first().is_some_and(|&it| {
                let name = &roots::class(vm, it).name;
                !name.starts_with("java/util/concurrent/") && !name.contains("Synchronized")
            });
            fixture.runs_alone |= is_plain
                && !root.is_per_thread()
                && writes.any(|&(slot, part)| part == Part::Own && slot != root.slot);
        }
        fixture
    }

    /// Makes the next case start where the last one left off.
    fn keep_state(&mut self) {
        let now = self.survey.runner.vm.choice_point();
        self.survey.runner.rebase(now);
    }

    fn sight(&mut self, test: usize) -> Sight {
        let Test { chosen, checks, .. } = &self.tests[test];
        let views = Vec::from_iter(checks.iter().map(|it| it.view.clone()));
        observe::look_after(self.survey.runner, &chosen.case, &views, u64::MAX)
    }
}

/// Which checks show the same, if the test ends the same.
fn compare(alone: &Sight, now: &Sight) -> Option<Vec<bool>> {
    let (alone, now) = (alone.as_ref()?, now.as_ref()?);
    (alone.0 == now.0).then(|| alone.1.iter().zip(&now.1).map(|(a, b)| a == b).collect())
}
