//! What the project's own tests do for a class, so that ours need not.

use engine::goals::OutcomeKind;
use engine::harness::Subject;
use engine::harness::mutation::MutantId;
use itertools::Itertools;
use program::ClassId;
use rustc_hash::{FxHashMap, FxHashSet};
use sjvm::{OutcomeId, WatchPlan};

use crate::existing::coverage_data::{CoverageData, Signals};
use crate::existing::trial::{Trial, Tried};
use crate::report::changes::OwnTests;

pub struct Gaps<'a> {
    subject: &'a Subject<'a>,
    pub trial: Trial<'a>,
    /// What JaCoCo saw, if it saw this version of the class.
    pub data: Option<Signals>,
}

impl<'a> Gaps<'a> {
    pub fn of(
        subject: &'a Subject<'a>,
        plan: &'a WatchPlan,
        classes: &[ClassId],
        data: Option<&CoverageData>,
    ) -> Self {
        let (ledger, nest) = (&subject.goals.ledger, &subject.catalog.nest);
        Self {
            subject,
            trial: Trial::run(subject, plan, classes, false),
            data: data.and_then(|it| it.signals(subject.program, ledger, nest)),
        }
    }

    pub fn passed(&self) -> impl Iterator<Item = &Tried> {
        self.trial.runs.iter().filter(|it| it.has_passed())
    }

    /// The outcomes that the tests were seen to cover on the SJVM.
    pub fn covered_here(&self) -> FxHashSet<OutcomeId> {
        let by_tests = self.passed().flat_map(|it| &it.covers);
        let by_initialisers = self
            .passed()
            .take(1)
            .flat_map(|_| self.trial.by_initialisers());
        by_tests.chain(by_initialisers).copied().collect()
    }

    /// By method, the instructions that JaCoCo saw run.
    fn insns_in_data(&self) -> FxHashMap<program::MethodId, FxHashSet<u32>> {
        let accounts = self.subject.goals.ledger.methods.iter();
        let seen = |(&method, account): (_, &program::analysis::branches::Account)| {
            let data = self.data.as_ref()?;
            Some((
                method,
                account.covered_insns(|signal| data.contains(&(method, signal))),
            ))
        };
        accounts.filter_map(seen).collect()
    }

    pub fn covered_in_data(&self) -> Vec<OutcomeId> {
        let (goals, insns) = (&self.subject.goals, self.insns_in_data());
        let was_seen = |method, signal| {
            self.data
                .as_ref()
                .is_some_and(|it| it.contains(&(method, signal)))
        };
        let branches = goals.ledger.count(|_| true, was_seen).branches;
        let is_covered = |&outcome: &OutcomeId| {
            let about = &goals.outcomes[outcome];
            match about.kind {
                OutcomeKind::Branch => {
                    branches.get(&(about.method, (about.insn, about.siblings.way(outcome))))
                        == Some(&true)
                }
                OutcomeKind::Reach => insns
                    .get(&about.method)
                    .is_some_and(|it| it.contains(&about.insn)),
                OutcomeKind::Operands | OutcomeKind::History => false,
            }
        };
        goals.outcomes.indices().filter(is_covered).collect()
    }

    /// Those that a test kills here. Where a test ran that cannot run here, it may have killed any.
    pub fn killed(&mut self, mutants: &[MutantId]) -> FxHashSet<MutantId> {
        let (insns, met) = (self.insns_in_data(), self.trial.met(Tried::has_passed));
        let has_unknown_tests = !self.not_run().is_empty();
        let may_be_killed = |&id: &MutantId| {
            let mutant = &self.subject.mutants.all[id];
            insns
                .get(&mutant.method)
                .is_some_and(|it| it.contains(&mutant.insn))
                && (has_unknown_tests || !met.contains(&id))
        };
        let (unknown, open): (Vec<_>, Vec<_>) = mutants.iter().copied().partition(may_be_killed);
        let mut killed = self.trial.killed(open, |_| true);
        killed.extend(unknown);
        killed
    }

    fn not_run(&self) -> Vec<String> {
        let failed = self
            .trial
            .runs
            .iter()
            .filter(|it| !it.has_passed())
            .map(|it| it.class);
        let classes = failed.chain(self.trial.untried.iter().copied()).unique();
        classes
            .map(|it| self.subject.program.class(it).java_name())
            .sorted()
            .collect()
    }

    pub fn report(&self, branches_covered: usize) -> OwnTests {
        OwnTests {
            branches_covered,
            run: self.passed().count(),
            not_run: self.not_run(),
            has_coverage_data: self.data.is_some(),
        }
    }
}
