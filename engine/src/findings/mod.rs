//! Likely bugs. The search notes suspects as it goes, and they are confirmed and shortened after it.

mod answers;
mod contracts;
pub mod failures;
pub mod injection;
mod laws;
mod misuse;
mod preconditions;
mod recursion;
pub(crate) mod shorten;

use std::collections::BTreeMap;

use program::{MethodId, Program};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::harness::case::Case;
use crate::harness::runner::{End, Mode, Runner};
use crate::harness::{RunnerPool, Subject};
pub use failures::can_fail;

/// Deep recursion can look endless until it is confirmed, so a site keeps a few cases.
const CASES_PER_SITE: usize = 4;
/// Puts the cases that may be to blame themselves behind all others.
const DOUBT: u32 = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fault {
    Deadlock,
    LostWakeUp,
    EndlessLoop,
    ConcurrentException,
    NonAtomicResult,
    NonAtomicState,
    FailedAssert,
    NullDereference,
    IndexOutOfBounds,
    FailedCast,
    DivisionByZero,
    EndlessRecursion,
    EqualsNotReflexive,
    EqualsNotSymmetric,
    EqualsNull,
    HashCodeDiffers,
    CompareToNotAntisymmetric,
    CompareToNotTransitive,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, derive_more::Constructor)]
pub struct Site {
    pub fault: Fault,
    pub method: MethodId,
    pub insn: u32,
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub site: Site,
    pub case: Case,
}

/// The lightest cases that failed at each site.
#[derive(Default)]
pub struct Suspects(BTreeMap<SiteName, Vec<(u32, Finding)>>);

/// The same in every run, unlike a method's id.
type SiteName = (u16, u64, Fault);

impl Fault {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Deadlock => "a deadlock",
            Self::LostWakeUp => "a lost wake-up",
            Self::EndlessLoop => "an endless loop",
            Self::ConcurrentException => "an exception that no sequential order throws",
            Self::NonAtomicResult => "results that no sequential order gives",
            Self::NonAtomicState => "a final state that no sequential order gives",
            Self::FailedAssert => "an assert fails",
            Self::NullDereference => "null is dereferenced, though no argument is null",
            Self::IndexOutOfBounds => "an array index is out of bounds",
            Self::FailedCast => "a cast fails",
            Self::DivisionByZero => "an integer is divided by zero",
            Self::EndlessRecursion => "the recursion does not end",
            Self::EqualsNotReflexive => "an object does not equal itself",
            Self::EqualsNotSymmetric => "equals is not symmetric",
            Self::EqualsNull => "equals(null) does not return false",
            Self::HashCodeDiffers => "equal objects have different hash codes",
            Self::CompareToNotAntisymmetric => {
                "swapping the operands of compareTo does not flip its sign"
            }
            Self::CompareToNotTransitive => "compareTo is not transitive",
        }
    }

    /// Whether a call on one of several threads never ends.
    pub fn is_hang(self) -> bool {
        self <= Self::EndlessLoop
    }

    fn is_contract(self) -> bool {
        self >= Self::EqualsNotReflexive
    }
}

impl Site {
    fn name(self, program: &Program) -> SiteName {
        let line = (program.line(self.method, self.insn)).unwrap_or(self.insn as u16);
        (line, program.method(self.method).fingerprint, self.fault)
    }
}

impl Suspects {
    /// Looks at the run that the runner has just made.
    pub fn note(&mut self, runner: &Runner, case: &Case, end: &End) {
        if let Some((site, steps)) = failures::of_run(runner, case, end) {
            let case = case.prefix(steps);
            if case.is_printable(runner.vm.program, runner.catalog) {
                let (program, catalog) = (runner.vm.program, runner.catalog);
                let doubts = u32::from(answers::has_stub(catalog, &case))
                    + 2 * u32::from(misuse::uses_invalid_object(program, catalog, &case))
                    + 2 * u32::from(
                        site.fault == Fault::EndlessRecursion
                            && misuse::ties_a_loop(catalog, &case),
                    );
                let weight = case.weight(catalog) + doubts * DOUBT;
                self.add(site.name(program), weight, Finding { site, case });
            }
        }
    }

    fn add(&mut self, name: SiteName, weight: u32, finding: Finding) {
        let kept = self.0.entry(name).or_default();
        if kept.iter().all(|(_, known)| known.case != finding.case) {
            kept.insert(kept.partition_point(|it| it.0 <= weight), (weight, finding));
            kept.truncate(CASES_PER_SITE);
        }
    }

    pub fn absorb(&mut self, other: Self) {
        for (name, kept) in other.0 {
            for (weight, finding) in kept {
                self.add(name, weight, finding);
            }
        }
    }
}

/// One finding for each site, in the order of their lines. Contracts are tried on the objects of `kept`.
pub fn conclude(pool: &mut RunnerPool, kept: &[&Case], suspects: &Suspects) -> Vec<Finding> {
    let subject = pool.subject;
    let tasks = suspects.0.values().map(Some).chain([None]).collect();
    let found = pool.round(tasks, |runner, suspects| {
        let mut found = match suspects {
            Some(suspects) => Vec::from_iter(suspects.iter().find_map(|it| confirm(runner, &it.1))),
            None => contracts::check(runner, kept),
        };
        for Finding { site, case } in &mut found {
            shorten::shorten(runner, case, |runner, case| shows_bug(runner, case, *site));
        }
        Some(found)
    });
    let mut found: Vec<Finding> = found.into_iter().flatten().flatten().collect();
    found.sort_by_key(|it| it.site.name(subject.program));
    // A method that calls itself in several places has one bug, wherever a run was caught.
    let mut recursing = FxHashSet::default();
    found.retain(|it| it.site.fault != Fault::EndlessRecursion || recursing.insert(it.site.method));
    found
}

/// What is doubtful about a case may have no part in its failure, and go when it is shortened.
fn confirm(runner: &mut Runner, suspect: &Finding) -> Option<Finding> {
    let Finding { site, mut case } = suspect.clone();
    shows(runner, &case, site).then_some(())?;
    if !is_blameless(runner, &case, site) {
        shorten::shorten(runner, &mut case, |runner, case| shows(runner, case, site));
        is_blameless(runner, &case, site).then_some(())?;
    }
    Some(Finding { site, case })
}

fn shows_bug(runner: &mut Runner, case: &Case, site: Site) -> bool {
    shows(runner, case, site) && is_blameless(runner, case, site)
}

/// Whether a case that fails uses the class as a real program could.
fn is_blameless(runner: &mut Runner, case: &Case, site: Site) -> bool {
    !misuse::uses_invalid_object(runner.vm.program, runner.catalog, case)
        && answers::are_credible(runner, (case, site), |runner, case| shows(runner, case, site))
        && answers::are_mocks_credible(runner, case, site.fault)
        // An entity whose id is not set yet still has to equal itself.
        && (site.fault.is_contract() || !injection::is_missing(runner, case))
}

fn shows(runner: &mut Runner, case: &Case, site: Site) -> bool {
    if site.fault.is_contract() {
        return contracts::broken_by(runner, case).contains(&site);
    }
    let end = runner.run(case, Mode::Concrete);
    failures::of_run(runner, case, &end) == Some((site, case.len()))
        && (site.fault != Fault::EndlessRecursion
            || (!misuse::ties_a_loop(runner.catalog, case) && recursion::is_endless(runner, case)))
}

/// The finding whose behaviour a test of this case would fix in place.
pub fn pinned_by(
    subject: &Subject,
    runner: &mut Runner,
    findings: &[Finding],
    case: &Case,
) -> Option<Site> {
    let end = runner.run(case, Mode::Concrete);
    let mut sites = Vec::from_iter(failures::of_run(runner, case, &end).map(|(site, _)| site));
    sites.extend(contracts::broken_by_last_call(runner, case));
    let names: Vec<SiteName> = sites.iter().map(|it| it.name(subject.program)).collect();
    (findings.iter().map(|it| it.site)).find(|site| names.contains(&site.name(subject.program)))
}
