//! Merges new tests into a suite, and sees that the whole of it holds.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::Update;
use crate::existing::changes;
use crate::existing::counted::Counted;
use crate::existing::review::{Fault, Review, ReviewError};
use crate::existing::trial::{self, Trial, Tried};
use crate::project::suite_file::SuiteFile;
use crate::project::suite_file::outline::Member;
use crate::report::{Cause, ClassReport, LeftOut};
use crate::verify::Verifier;

/// Tests that disturb each other could go on failing for long.
const MAX_CHECKS: usize = 3;

pub struct Updated {
    pub file: SuiteFile,
    pub has_new_code: bool,
    /// Whether every new test holds in it.
    pub is_complete: bool,
    /// Those that count toward its coverage.
    pub runs: Vec<Tried>,
}

fn hashes(file: &SuiteFile) -> Vec<&String> {
    file.outline
        .members
        .iter()
        .map(|it| &it.hash)
        .sorted()
        .collect()
}

fn left_out(file: &SuiteFile, member: &Member, fault: &Fault) -> LeftOut {
    LeftOut {
        test: member.name.clone(),
        cause: match fault {
            Fault::DoesNotCompile(_) => Cause::DoesNotCompile,
            Fault::Fails(_) | Fault::Harms(_) => Cause::Differs,
        },
        message: fault.message().into(),
        source: file.source_of(member),
    }
}

impl Update<'_> {
    /// The suite with the tests of `source`, as far as they pass there.
    pub fn finish(
        self,
        source: Option<&str>,
        verifier: &mut Verifier,
        report: &mut ClassReport,
    ) -> Result<Updated, ReviewError> {
        let (old, counted) = (self.earlier.file, self.counted());
        let cut = old.cut(if self.earlier.is_partial {
            &[]
        } else {
            &self.cuts
        });
        let mut file = cut.merged(&cut.with_orphans(&self.removed, old), source);
        let (mut theirs, mut is_complete) = (None, true);
        let mut runs = Vec::from_iter(self.trial.runs.iter().filter(|it| counted.has(it)).cloned());
        let is_new = |it: &Member| old.outline.members.iter().all(|old| old.hash != it.hash);
        // By hash, the members that break only in the merged file.
        let mut late = BTreeMap::new();
        let mut unchecked = self.unchecked.clone();
        for _ in (0..MAX_CHECKS).filter(|_| source.is_some()) {
            let (review, members);
            ((runs, review), members) = (self.examine(&file, verifier)?, &file.outline.members);
            let mut faults = review.faults;
            unchecked = review.unchecked;
            let broken = faults.iter().filter(|it| !file.is_own(&members[*it.0]));
            theirs = Some(BTreeMap::from_iter(
                broken.map(|(&at, it)| (members[at].hash.clone(), it.clone())),
            ));
            faults.retain(|&at, _| is_new(&members[at]) || self.may_touch(&members[at]));
            if faults.is_empty() {
                break;
            }
            for (member, fault) in faults.iter().map(|it| (&members[*it.0], it.1)) {
                report
                    .left_out
                    .extend(is_new(member).then(|| left_out(&file, member, fault)));
                is_complete &= !is_new(member);
                late.insert(member.hash.clone(), fault.clone());
            }
            file = file.merged(&faults.into_keys().collect(), None);
        }
        if hashes(&file) == hashes(old) {
            file = old.clone();
        }
        let fault_of = |at: usize| match (&old.outline.members[at], &theirs) {
            // The update may have mended what it uses.
            (member, Some(theirs)) if !old.is_own(member) => theirs.get(&member.hash),
            (member, _) => self.faults.get(&at).or(late.get(&member.hash)),
        };
        report.changes = changes::between(old, &file, fault_of);
        report
            .changes
            .extend(unchecked.map(|it| changes::unchecked(old, &it)));
        Ok(Updated {
            has_new_code: !self.changed.is_empty(),
            is_complete,
            file,
            runs,
        })
    }

    /// The runs of a merged suite that count, and what is wrong with it.
    fn examine(
        &self,
        file: &SuiteFile,
        verifier: &mut Verifier,
    ) -> Result<(Vec<Tried>, Review), ReviewError> {
        let subject = self.subject;
        let mut review =
            Review::compile(file, subject.program, verifier, self.earlier.test_sources)?;
        let plan = trial::plan_for(subject, &subject.goals.plan, review.class.as_slice());
        let mut runs = Trial::run(subject, &plan, review.class.as_slice(), true).runs;
        review.judge(subject, file, &runs, &self.unsure, verifier)?;
        // The search has looked at its own tests more closely, and the others were judged before.
        review.faults.retain(|_, it| !matches!(it, Fault::Harms(_)));
        let counted = Counted::of(file, |at| review.faults.contains_key(&at));
        runs.retain(|it| counted.has(it));
        Ok((runs, review))
    }
}
