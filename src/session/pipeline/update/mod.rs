//! Decides which members of an existing suite go, and what it needs.

mod finish;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use engine::goals::Criteria;
use engine::harness::Subject;
use engine::harness::mutation::MutantId;
use itertools::Itertools;
use rustc_hash::FxHashSet;
use sjvm::{OutcomeId, WatchPlan};

use super::gaps::Gaps;
use super::{Earlier, Effort};
use crate::existing::counted::Counted;
use crate::existing::review::{Fault, Review};
use crate::existing::scope::{self, Methods};
use crate::existing::trial::{Trial, Tried};
use crate::project::suite_file::SuiteFile;
use crate::project::suite_file::outline::{Kind, Member};
use crate::verify::{Verifier, VerifyError};

pub struct Update<'a> {
    subject: &'a Subject<'a>,
    earlier: &'a Earlier<'a>,
    /// The methods that are not as they were.
    changed: Methods,
    pub trial: Trial<'a>,
    /// The tests that have to pass in every world of the real JVM again, since they run changed code.
    unsure: FxHashSet<String>,
    faults: BTreeMap<usize, Fault>,
    /// Why no test could be judged.
    unchecked: Option<String>,
    /// The members of ours that go. One with no fault is no longer needed.
    removed: BTreeSet<usize>,
    /// The parts that go of those that stay.
    cuts: Vec<Range<usize>>,
}

impl<'a> Update<'a> {
    pub fn begin(
        subject: &'a Subject<'a>,
        plan: &'a WatchPlan,
        (earlier, mut review): (&'a Earlier<'a>, Review),
        verifier: &mut Verifier,
    ) -> Result<Self, VerifyError> {
        let (file, changed) = (
            earlier.file,
            scope::changed(subject, &earlier.code(subject)),
        );
        let trial = Trial::run(subject, plan, review.class.as_slice(), true);
        let meets_change = |run: &Tried| {
            run.reaches
                .iter()
                .any(|&it| changed.contains(&subject.goals.outcomes[it].method))
        };
        let unsure = FxHashSet::from_iter(
            trial
                .runs
                .iter()
                .filter(|it| meets_change(it))
                .map(|it| it.name.clone()),
        );
        review.judge(subject, file, &trial.runs, &unsure, verifier)?;
        let mut update = Self {
            subject,
            earlier,
            changed,
            trial,
            // A check ends after the plain world if a test fails there.
            unsure: if review.faults.is_empty() {
                FxHashSet::default()
            } else {
                unsure
            },
            faults: review.faults,
            unchecked: review.unchecked,
            removed: BTreeSet::new(),
            cuts: review.hidden.statements,
        };
        let members = file.outline.members.iter().enumerate();
        let goes = |(at, member): &(usize, &Member)| {
            update.may_touch(member)
                && (update.faults.contains_key(at) || earlier.effort == Effort::Anew)
        };
        update.removed = members.filter(goes).map(|it| it.0).collect();
        // The set-up may be what makes them all fail.
        if update.keeps_no_test() {
            (update.removed).extend(file.outline.members.iter().positions(|it| file.is_own(it)));
        }
        if update.broken_tests().next().is_some()
            && update.trial.runs.iter().all(|it| !it.has_begun)
        {
            update.cuts.extend(injections(file));
        }
        Ok(update)
    }

    fn keeps_no_test(&self) -> bool {
        self.earlier
            .file
            .tests()
            .all(|it| self.removed.contains(&it.0))
    }

    /// `--method` leaves the tests of other methods alone, whatever has become of them.
    fn may_touch(&self, member: &Member) -> bool {
        let (subject, file) = (self.subject, self.earlier.file);
        let is_chosen = || {
            scope::tested_by(subject, file, member)
                .into_iter()
                .any(|it| subject.goals.is_chosen(it))
        };
        file.is_own(member)
            && (!self.earlier.is_partial || (member.kind == Kind::Test && is_chosen()))
    }

    fn counted(&self) -> Counted {
        let is_lost = |at| self.faults.contains_key(&at) || self.removed.contains(&at);
        Counted::of(self.earlier.file, is_lost)
    }

    /// Removes each test of a changed method that has become another's twin, and under a new
    /// `--only-gaps` each that the project's tests make spare.
    pub fn remove_spare_tests(&mut self, mut gaps: Option<&mut Gaps>) {
        let (subject, file) = (self.subject, self.earlier.file);
        // By the user's goals alone, nearly all tests are alike.
        if subject.criteria == Criteria::NONE {
            return;
        }
        let by_project = gaps
            .as_ref()
            .filter(|_| self.earlier.effort != Effort::Changes)
            .map(|it| it.covered_here());
        let goals = |all: &[OutcomeId]| {
            Vec::from_iter(
                all.iter()
                    .copied()
                    .filter(|&it| subject.goals.outcomes[it].is_goal),
            )
        };
        let mut counted = self.counted();
        for (at, test) in Vec::from_iter(file.tests()).into_iter().rev() {
            let is_it = |run: &Tried| run.name == test.name;
            let (own, others): (Vec<&Tried>, Vec<&Tried>) = self
                .trial
                .runs
                .iter()
                .filter(|it| counted.has(it))
                .partition(|it| is_it(it));
            let is_twin = |run: &&Tried| {
                others
                    .iter()
                    .any(|it| goals(&it.covers) == goals(&run.covers))
            };
            let is_known = |run: &&Tried| {
                by_project
                    .as_ref()
                    .is_some_and(|known| goals(&run.covers).iter().all(|it| known.contains(it)))
            };
            // Format 1 does not say which methods have changed.
            let is_of_change = || {
                file.record.class_hash.is_none()
                    && scope::tested_by(subject, file, test)
                        .iter()
                        .any(|it| self.changed.contains(it))
            };
            let is_suspect =
                own.iter().all(is_known) || (own.iter().all(is_twin) && is_of_change());
            if own.is_empty()
                || !is_suspect
                || !self.may_touch(test)
                || !own.iter().all(|it| it.has_passed())
            {
                continue;
            }
            let met = Vec::from_iter(self.trial.met(is_it).into_iter().sorted());
            let mut kills = Vec::from_iter(self.trial.killed(met, is_it).into_iter().sorted());
            let by_others = self
                .trial
                .killed(kills.clone(), |it| counted.has(it) && !is_it(it));
            kills.retain(|it| !by_others.contains(it));
            let by_project = gaps
                .as_mut()
                .map(|it| it.trial.killed(kills.clone(), |_| true));
            if kills.len() == by_project.unwrap_or_default().len() {
                self.removed.insert(at);
                counted.lose(&test.name);
            }
        }
    }

    /// If only the changes are searched, the rounds that the whole class took.
    pub fn rounds_of_class(&self) -> Option<u64> {
        (self.earlier.effort == Effort::Changes).then_some(self.earlier.file.record.rounds)
    }

    /// A test that was there for slips alone may get a successor.
    pub fn room_for_slips(&self) -> Option<usize> {
        (self.earlier.effort != Effort::Anew && !self.keeps_no_test())
            .then(|| self.broken_tests().count())
    }

    /// The methods to search, unless that is all: those that changed, and those that a broken test
    /// of ours was about.
    pub fn scope(&self) -> Option<Methods> {
        let (subject, file) = (self.subject, self.earlier.file);
        self.rounds_of_class()
            .filter(|_| !self.keeps_no_test() || self.removed.is_empty())?;
        let of_broken = self.broken_tests().flat_map(|test| {
            let has_run = self.trial.runs.iter().any(|it| it.name == test.name);
            let tested =
                Some(scope::tested_by(subject, file, test)).filter(|it| has_run && !it.is_empty());
            tested.unwrap_or_else(|| scope::named_by(subject, file, test))
        });
        Some(scope::with_helpers(
            subject,
            self.changed.iter().copied().chain(of_broken),
        ))
    }

    fn broken_tests(&self) -> impl Iterator<Item = &Member> {
        let is_broken = |at: &usize| self.removed.contains(at) && self.faults.contains_key(at);
        self.earlier
            .file
            .tests()
            .filter(move |it| is_broken(&it.0))
            .map(|it| it.1)
    }

    /// What the tests that stay cover, and what the broken ones of ours got to.
    pub fn covered(&self) -> (FxHashSet<OutcomeId>, FxHashSet<OutcomeId>) {
        let (counted, runs) = (self.counted(), &self.trial.runs);
        let kept = Vec::from_iter(runs.iter().filter(|it| counted.has(it)));
        let by_initialisers = kept
            .first()
            .map_or(&[][..], |_| self.trial.by_initialisers());
        let covered = kept.iter().flat_map(|it| &it.covers).chain(by_initialisers);
        let broken = runs
            .iter()
            .filter(|run| self.broken_tests().any(|it| it.name == run.name));
        (
            covered.copied().collect(),
            broken.flat_map(|it| it.covers.clone()).collect(),
        )
    }

    pub fn killed(&mut self, mutants: &[MutantId]) -> FxHashSet<MutantId> {
        let counted = self.counted();
        self.trial
            .killed(mutants.iter().copied(), |it| counted.has(it))
    }
}

/// Each `@InjectMocks` of ours. Its field may have to stay, for a person's test.
fn injections(file: &SuiteFile) -> Vec<Range<usize>> {
    let own = file.outline.members.iter().filter(|it| file.is_own(it));
    let names = own.flat_map(|it| file.outline.identifiers_in(&it.range));
    let annotations = names.filter(|it| it.name == "InjectMocks" && !it.is_selected);
    annotations
        .map(|it| it.range.start - 1..it.range.end)
        .collect()
}
