//! A case that may become a test, and what speaks for it.

use engine::catalog::{InvokableId, Role};
use engine::goals::Criterion;
use engine::harness::Subject;
use engine::harness::case::Case;
use engine::harness::mutation::{MutantId, Original};
use engine::harness::runner::{End, Mode, Runner};
use itertools::Itertools;
use program::MethodId;
use program::analysis::mutants::Family;
use sjvm::OutcomeId;

/// Slips mostly choose what the other tests assert. So many tests may be there for slips alone.
pub const MAX_FOR_SLIPS: usize = 6;

/// A reason to have a test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Merit {
    Covers(OutcomeId),
    /// Gets to an outcome, though an exception may then keep a coverage tool from seeing it.
    Reaches(OutcomeId),
    /// Calls a method under test directly, and sees it return.
    Calls(MethodId),
    /// Notices a mutant.
    Kills(MutantId),
}

#[derive(Clone, Debug, Default)]
pub struct Candidate {
    pub case: Case,
    /// The case as the search found it.
    pub origin: Case,
    pub merits: Vec<Merit>,
    /// The merits that no other test has to have.
    pub duties: Vec<Merit>,
    /// The outcomes that any of its calls covers.
    pub covers: Vec<OutcomeId>,
    /// The stubbings that Mockito's strict stubs might object to.
    pub lenient: Vec<usize>,
    pub leaves_file_open: bool,
    /// Its calls that change what was there before them.
    pub writers: Vec<InvokableId>,
    /// The arguments, by step and position, whose values its duties rest on.
    pub decisive: Vec<(usize, usize)>,
}

impl Candidate {
    pub fn new(case: &Case, duties: Vec<Merit>) -> Self {
        Self {
            case: case.clone(),
            origin: case.clone(),
            duties,
            ..Self::default()
        }
    }

    /// Takes over all that another was there for.
    pub fn absorb(&mut self, other: Self) {
        self.merits = self.merits.drain(..).chain(other.merits).unique().collect();
        self.duties = self.duties.drain(..).chain(other.duties).unique().collect();
        self.covers = self.covers.drain(..).merge(other.covers).dedup().collect();
    }

    /// The outcomes that it has to get to.
    pub fn due_outcomes(&self) -> impl Iterator<Item = OutcomeId> {
        self.duties.iter().filter_map(|it| it.outcome())
    }

    /// The mutants that it has to kill.
    pub fn due_mutants(&self) -> impl Iterator<Item = MutantId> {
        self.duties.iter().filter_map(|it| it.mutant())
    }
}

/// Runs a case, and returns what its last call achieves and how it ends. `None` if it does not
/// get that far.
pub fn merits(runner: &mut Runner, case: &Case, allowance: u64) -> Option<(Vec<Merit>, End)> {
    let end = runner.run_within(case, Mode::Concrete, allowance);
    let throws = match end {
        End::Returned => false,
        End::Threw(..) if runner.executed().len() == case.len() => true,
        _ => return None,
    };
    let mut merits = Vec::new();
    for &(outcome, tally) in runner.tallies(case.len().checked_sub(1)?) {
        merits.extend((tally.hits > tally.voided).then_some(Merit::Covers(outcome)));
        merits.extend((tally.hits > 0).then_some(Merit::Reaches(outcome)));
    }
    let last = runner.catalog.invokable(case.steps.last()?.call);
    let is_tested = !throws && last.role == Role::Target;
    merits.extend(last.method().filter(|_| is_tested).map(Merit::Calls));
    Some((merits, end))
}

/// Tells which mutants a case kills, given how the runner's run of it has just ended.
pub fn killer<'p>(
    subject: &'p Subject<'p>,
    runner: &mut Runner<'p>,
    (case, end): (&Case, End),
) -> impl FnMut(MutantId) -> bool {
    let (all, mut original) = (
        &subject.mutants.all,
        Original::of_run(&subject.goals, runner, case, &end),
    );
    move |id| (original.as_mut()).is_some_and(|it| it.against(runner, &all[id]).kills())
}

impl Merit {
    pub fn outcome(self) -> Option<OutcomeId> {
        match self {
            Self::Covers(outcome) | Self::Reaches(outcome) => Some(outcome),
            Self::Calls(_) | Self::Kills(_) => None,
        }
    }

    pub fn mutant(self) -> Option<MutantId> {
        match self {
            Self::Kills(mutant) => Some(mutant),
            _ => None,
        }
    }

    pub fn is_slip(self, subject: &Subject) -> bool {
        self.mutant()
            .is_some_and(|it| subject.mutants.all[it].family == Family::Slip)
    }

    pub fn matters(self, subject: &Subject) -> bool {
        self.outcome().is_none_or(|outcome| {
            let about = &subject.goals.outcomes[outcome];
            about.is_goal || (about.is_counted && subject.criteria.contains(Criterion::Branch))
        })
    }
}
