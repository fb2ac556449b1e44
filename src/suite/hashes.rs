//! A hash code is tested by its contract: equal objects have the same.

use engine::catalog::is_bare_hash;
use engine::harness::Subject;
use engine::harness::case::{Arg, Case};
use engine::harness::runner::{End, Mode, Runner};

use super::Candidate;

/// Has a candidate that ends in `hashCode` make its object twice, and ask both.
pub fn with_twin(subject: &Subject, runner: &mut Runner, mut candidate: Candidate) -> Candidate {
    let twinned = twinned(subject, &candidate.case).filter(|case| {
        matches!(runner.run(case, Mode::Concrete), End::Returned)
            && matches!(runner.executed(), [.., a, b] if a.result == b.result)
            && case.is_printable(subject.program, &subject.catalog)
    });
    if let Some(case) = twinned {
        candidate.case = case;
    }
    candidate
}

fn twinned(subject: &Subject, case: &Case) -> Option<Case> {
    let (catalog, last) = (&subject.catalog, case.len() - 1);
    is_bare_hash(subject.program, case.invokable(catalog, last).method()?).then_some(())?;
    let receiver = case.steps[last].receiver(catalog)?;
    case.invokable(catalog, receiver).method()?;
    let mut twinned = case.with(case.steps[last].clone());
    let (twin, first) = twinned.insert_twin(catalog, receiver, last);
    twinned.steps[first + 1].args[0] = Arg::Result(twin);
    Some(twinned)
}
