//! A hash code is tested by its contract: equal objects have the same.

use engine::catalog::is_bare_hash;
use engine::harness::Subject;
use engine::harness::case::Case;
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

/// Repeats the step that makes the receiver, and those that use it. The twins share their arguments.
fn twinned(subject: &Subject, case: &Case) -> Option<Case> {
    let (catalog, last) = (&subject.catalog, case.len() - 1);
    is_bare_hash(subject.program, case.invokable(catalog, last).method()?).then_some(())?;
    let receiver = case.steps[last].receiver(catalog)?;
    case.invokable(catalog, receiver).method()?;
    let mut twinned = case.prefix(last);
    let twin = twinned.len();
    twinned.steps.push(case.steps[receiver].clone());
    let users = case.steps[..last]
        .iter()
        .filter(|it| it.receiver(catalog) == Some(receiver));
    twinned.steps.extend(users.cloned());
    twinned.steps.push(case.steps[last].clone());
    twinned.redirect(catalog, receiver, twin);
    twinned.insert(twinned.len() - 1, case.steps[last].clone());
    Some(twinned)
}
