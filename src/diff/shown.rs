//! Chooses among the differences that a search has found, and keeps those that are confirmed.

use engine::diff::{Comparison, Difference, Sign};
use indexmap::IndexMap;
use itertools::Itertools;
use sjvm::Reason;

use super::confirm::{self, Confirmed};
use super::report::DifferenceReport;
use super::witness::{self, Witness};
use crate::junit::{Printed, Style};
use crate::verify::{Verifier, VerifyError};

const MAX_PER_METHOD: usize = 3;
/// How often the next best takes the place of one that was not confirmed.
const PASSES: usize = 4;
/// For a class. Each of these costs a JVM's start, or its time limit.
const MAX_ALONE: usize = 24;
const MAX_ENDLESS: usize = 3;

#[derive(Default)]
pub struct Shown {
    pub by_entry: IndexMap<usize, Vec<DifferenceReport>>,
    pub suites: Vec<Printed>,
    pub unconfirmed: usize,
    alone: usize,
    endless: usize,
}

impl Shown {
    /// Goes through the entries that have no confirmed difference yet.
    pub fn confirm(
        &mut self,
        comparison: &mut Comparison,
        verifiers: &mut [&mut Verifier; 2],
        style: Style,
    ) -> Result<(), VerifyError> {
        for _ in 0..PASSES {
            let chosen = self.choose(comparison);
            if chosen.is_empty() {
                break;
            }
            let witnesses = witness::of(comparison, chosen);
            let case = |it: &Witness| {
                it.tests[it.base()]
                    .as_ref()
                    .map(|it| it.chosen.case.clone())
            };
            let witnesses = witnesses.into_iter().unique_by(case);
            let (mut alone, mut others): (Vec<_>, Vec<_>) =
                witnesses.partition(Witness::is_endless);
            if others.len() > 1 {
                let confirmed;
                (confirmed, others) = confirm::together(comparison, verifiers, (others, style))?;
                self.add(confirmed);
            }
            alone.splice(..0, others);
            for witness in alone {
                let difference = witness.difference.clone();
                if self.by_entry.contains_key(&difference.entry) || self.alone >= MAX_ALONE {
                    continue;
                }
                self.alone += 1;
                let (confirmed, others) =
                    confirm::together(comparison, verifiers, (vec![witness], style))?;
                self.add(confirmed);
                if !others.is_empty() {
                    self.unconfirmed += 1;
                    comparison.refute(&difference);
                }
            }
        }
        Ok(())
    }

    /// Whether some entry has only differences that no JVM was given the time for.
    pub fn has_left_some(&self, comparison: &Comparison) -> bool {
        let mut all = comparison.differences.iter();
        all.any(|(entry, found)| !found.is_empty() && !self.by_entry.contains_key(entry))
    }

    fn add(&mut self, confirmed: Confirmed) {
        self.suites.extend(confirmed.suite);
        for (witness, report) in confirmed.all {
            self.by_entry
                .entry(witness.difference.entry)
                .or_default()
                .push(report);
        }
    }

    /// The best of each entry, and those others that are likely to have another cause.
    fn choose(&mut self, comparison: &Comparison) -> Vec<Difference> {
        let open = comparison
            .differences
            .iter()
            .filter(|it| !self.by_entry.contains_key(it.0));
        let mut all = Vec::new();
        for (_, found) in open.sorted_by_key(|it| it.0) {
            let mut chosen: Vec<&Difference> = Vec::new();
            for it in found {
                let is_new_line = |line| chosen.iter().all(|other| !other.lines.contains(line));
                let is_slow = matches!(it.sign, Sign::Endless(_, Reason::StepLimit));
                let is_wanted = match it.sign {
                    Sign::Endless(..) => {
                        chosen.is_empty() && (!is_slow || self.endless < MAX_ENDLESS)
                    }
                    Sign::Rounding(_) => chosen.is_empty(),
                    Sign::Exception(_) if chosen.iter().all(|other| other.sign != it.sign) => {
                        !it.is_accident || chosen.is_empty() || it.lines.iter().any(is_new_line)
                    }
                    _ => chosen.is_empty() || it.lines.iter().any(is_new_line),
                };
                if is_wanted && chosen.len() < MAX_PER_METHOD {
                    self.endless += usize::from(is_slow);
                    chosen.push(it);
                }
            }
            all.extend(chosen.into_iter().cloned());
        }
        all
    }
}
