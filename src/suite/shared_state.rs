//! Keeps tests from depending on static state that other tests change.
//!
//! Every test runs from the state that the class initialisers left, but JUnit runs it after any
//! of the others. So the slots of that state which tests change are marked unstable, and a check
//! stays only if it holds regardless. Caches are spared, or a class that has one would lose every
//! check: they stop changing once all tests have run, and no test can tell that they are full.

use indexmap::{IndexMap, IndexSet};

use super::{Expected, Test};
use crate::explore::Workshop;
use crate::explore::case::Case;
use crate::explore::observe::{self, View};
use crate::explore::runner::{End, Mode, Runner};
use crate::program::ClassId;
use crate::sjvm::ChoicePoint;

/// The exception that a test ends with and the values of its checks, if it gets to its end.
type Sight = Option<(Option<ClassId>, Vec<Option<Expected>>)>;

/// Removes the checks that other tests could break, and returns the tests that they could.
pub fn isolate(workshop: &mut Workshop, tests: &mut Vec<Test>) -> Vec<Test> {
    let verdicts = workshop.round(vec![&tests[..]], |runner, tests| {
        Some(Trial::start(runner, tests).verdicts())
    });
    let verdicts = verdicts.into_iter().flatten().flatten();
    let mut dependent = Vec::new();
    for (mut test, verdict) in std::mem::take(tests).into_iter().zip(verdicts) {
        let Some(holds) = verdict else {
            dependent.push(test);
            continue;
        };
        let mut holds = holds.into_iter();
        test.checks.retain(|_| holds.next().unwrap_or(true));
        tests.push(test);
    }
    dependent
}

struct Trial<'a, 'p> {
    runner: &'a mut Runner<'p>,
    tests: &'a [Test],
    clean: ChoicePoint,
    /// The tests that change the clean state, each with the slots that it changes.
    writers: IndexMap<usize, Vec<usize>>,
}

impl<'a, 'p> Trial<'a, 'p> {
    fn start(runner: &'a mut Runner<'p>, tests: &'a [Test]) -> Self {
        let changes = |test: &Test| changed_by(runner, &test.chosen.case);
        let mut writers: IndexMap<_, _> = tests.iter().map(changes).enumerate().collect();
        writers.retain(|_, slots| !slots.is_empty());
        Self {
            clean: *runner.before(0),
            runner,
            tests,
            writers,
        }
    }

    /// For each test that can stay, which of its checks can.
    fn verdicts(mut self) -> Vec<Option<Vec<bool>>> {
        let mut verdicts = vec![Some(Vec::new()); self.tests.len()];
        if self.writers.is_empty() {
            return verdicts;
        }
        let alone = self.sights();
        let shared = self.shared_slots(&alone);
        if shared.is_empty() {
            return verdicts;
        }
        self.runner.rebase(self.clean);
        let heap = &mut self.runner.vm.heap;
        for slot in shared {
            heap.set(slot, heap.get(slot).unstable());
        }
        self.keep_state();
        let mut swayed = Vec::new();
        for (at, alone) in alone.iter().enumerate() {
            let sight = self.sight(at);
            verdicts[at] = (alone.as_ref().zip(sight))
                .filter(|(alone, sight)| alone.0 == sight.0)
                .map(|(alone, sight)| alone.1.iter().zip(&sight.1).map(|(a, b)| a == b).collect());
            let is_swayed = self.runner.executed().iter().any(|step| step.is_unstable);
            swayed.extend((is_swayed && verdicts[at].is_some()).then_some(at));
        }
        self.writers.retain(|&at, _| verdicts[at].is_some());
        for at in swayed {
            if !self.ends_alike_after_others(at) {
                verdicts[at] = None;
                self.writers.shift_remove(&at);
            }
        }
        verdicts
    }

    /// The slots that tests change, other than those of caches.
    fn shared_slots(&mut self, alone: &[Sight]) -> IndexSet<usize> {
        let writers: Vec<usize> = self.writers.keys().copied().collect();
        let mut shared = IndexSet::new();
        // Where the first writer wins, only another order shows it.
        for order in [writers.clone(), writers.into_iter().rev().collect()] {
            self.run_in_turn(&order);
            for at in order {
                let changed = changed_by(self.runner, &self.tests[at].chosen.case);
                if changed.iter().any(|&slot| !self.clean.heap.covers(slot)) {
                    shared.extend(&self.writers[&at]);
                }
                shared.extend(changed.iter().filter(|&&slot| self.clean.heap.covers(slot)));
                self.keep_state();
            }
            if !alone
                .iter()
                .zip(self.sights())
                .all(|(alone, now)| agrees(alone, &now))
            {
                shared.extend(self.writers.values().flatten());
                break;
            }
        }
        shared
    }

    /// A test whose course depends on shared state may throw after another, or after all others.
    fn ends_alike_after_others(&mut self, test: usize) -> bool {
        let others: Vec<usize> = self
            .writers
            .keys()
            .copied()
            .filter(|&it| it != test)
            .collect();
        let Test { chosen, throws, .. } = &self.tests[test];
        others.chunks(1).chain([&others[..]]).all(|earlier| {
            self.run_in_turn(earlier);
            match self.runner.run(&chosen.case, Mode::Concrete) {
                End::Returned => throws.is_none(),
                End::Threw(..) => {
                    throws.is_some() && self.runner.executed().len() == chosen.case.len()
                }
                End::Invalid | End::Ended(_) => false,
            }
        })
    }

    fn run_in_turn(&mut self, tests: &[usize]) {
        self.runner.rebase(self.clean);
        for &at in tests {
            self.runner.run(&self.tests[at].chosen.case, Mode::Concrete);
            self.keep_state();
        }
    }

    /// Makes the next case start where the last one left off.
    fn keep_state(&mut self) {
        let now = self.runner.vm.choice_point();
        self.runner.rebase(now);
    }

    fn sights(&mut self) -> Vec<Sight> {
        (0..self.tests.len()).map(|at| self.sight(at)).collect()
    }

    fn sight(&mut self, test: usize) -> Sight {
        let Test { chosen, checks, .. } = &self.tests[test];
        let views = checks.iter().map(|check| View {
            step: check.step,
            via: check.via.clone(),
        });
        observe::look_after(
            self.runner,
            &chosen.case,
            &views.collect::<Vec<_>>(),
            u64::MAX,
        )
    }
}

fn agrees(alone: &Sight, now: &Sight) -> bool {
    let (Some(alone), Some(now)) = (alone, now) else {
        return alone.is_none();
    };
    alone.0 == now.0 && (alone.1.iter().zip(&now.1)).all(|(a, b)| a.is_none() || a == b)
}

/// Runs a case, and returns the slots older than it that it leaves with another value.
fn changed_by(runner: &mut Runner, case: &Case) -> Vec<usize> {
    runner.run(case, Mode::Concrete);
    let heap = &runner.vm.heap;
    let mut original = IndexMap::new();
    for (slot, old) in heap.writes_since(runner.before(0).heap) {
        original.entry(slot).or_insert(old.bits);
    }
    original.retain(|&slot, old| { heap.get(slot).bits } != *old);
    original.into_keys().collect()
}
