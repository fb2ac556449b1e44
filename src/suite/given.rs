//! What needs no new test, since an existing one has it or its code is as it was.

use engine::harness::mutation::MutantId;
use engine::search::archive::{Archive, Status};
use program::MethodId;
use sjvm::OutcomeId;

use super::candidate::{MAX_FOR_SLIPS, Merit};
use super::{Candidate, Test};

#[derive(Default)]
pub struct Given {
    pub outcomes: Vec<OutcomeId>,
    pub mutants: Vec<MutantId>,
    /// The methods that need no test which merely calls them.
    pub methods: Vec<MethodId>,
    /// How many tests may be added for slips alone, unless it is as many as a new suite may have.
    pub for_slips: Option<usize>,
}

impl Given {
    pub fn waive_in(&self, archive: &mut Archive) {
        for &outcome in &self.outcomes {
            archive.settle(outcome, Status::Waived);
        }
        for &mutant in &self.mutants {
            archive.waived[mutant] = true;
        }
    }

    pub(super) fn room_for_slips(&self) -> usize {
        self.for_slips.unwrap_or(MAX_FOR_SLIPS).min(MAX_FOR_SLIPS)
    }

    /// As one test that has it all. `None` if there are no other tests.
    pub(super) fn as_test(&self) -> Option<Test> {
        let outcomes = self
            .outcomes
            .iter()
            .flat_map(|&it| [Merit::Covers(it), Merit::Reaches(it)]);
        let merits = outcomes
            .chain(self.mutants.iter().map(|&it| Merit::Kills(it)))
            .chain(self.methods.iter().map(|&it| Merit::Calls(it)));
        let merits = Vec::from_iter(merits);
        (!merits.is_empty() || self.for_slips.is_some()).then(|| Test {
            chosen: Candidate {
                duties: merits.clone(),
                merits,
                covers: self.outcomes.clone(),
                ..Candidate::default()
            },
            ..Test::default()
        })
    }
}
