//! Where a guard keeps a call from doing anything, its test shows that by the static calls that
//! the other tests of that method have to mock.

use engine::harness::case::Step;
use engine::harness::runner::{End, Mode};
use engine::harness::{RunnerPool, observe};

use super::assertions::Chooser;
use super::examine::{Examined, examine, for_each};
use super::{Candidate, Expected};

/// Hollow candidates once more, each within a scope that it leaves untouched.
pub fn within_scopes(pool: &mut RunnerPool, all: &[Examined]) -> Vec<Examined> {
    let (catalog, chooser) = (&pool.subject.catalog, Chooser::new(pool.subject, all));
    let program = pool.subject.program;
    let last_call = |it: &Examined| it.candidate.case.steps.last().map(|it| it.call);
    let is_mute = |it: &&Examined| !it.is_accident && chooser.is_hollow(it);
    let within_scope = |hollow: &Examined| {
        let mut others = all.iter().filter(|it| last_call(it) == last_call(hollow));
        let scope = others.find_map(|other| {
            let case = &other.candidate.case;
            let is_asked = |step: &Step| {
                let scope = step
                    .receiver(catalog)
                    .filter(|_| catalog.invokable(step.call).stubbing().is_some())?;
                let mock = catalog.mock_of(case.steps[scope].call)?;
                (program.class(mock).is_static_mock() && !program.calls_real_methods(mock))
                    .then_some(scope)
            };
            Some(case.steps[case.steps.iter().find_map(is_asked)?].clone())
        })?;
        let mut candidate: Candidate = hollow.candidate.clone();
        let last = candidate.case.len() - 1;
        candidate.case.insert(last, scope);
        candidate.merits.retain(|it| it.mutant().is_none());
        candidate
            .decisive
            .iter_mut()
            .for_each(|it| it.0 += usize::from(it.0 == last));
        Some(candidate)
    };
    let candidates = all
        .iter()
        .filter(is_mute)
        .filter_map(within_scope)
        .collect();
    // A scope that answers a call would change what the test covers.
    let untouched = for_each(pool, candidates, |runner, candidate| {
        let case = &candidate.case;
        matches!(runner.run(case, Mode::Concrete), End::Returned).then_some(())?;
        let mut views = observe::views(runner, case);
        views.retain(|it| it.step + 2 == case.len());
        let (_, seen) = observe::look_after(runner, case, &views, u64::MAX)?;
        seen.contains(&Some(Expected::Untouched))
            .then_some(candidate)
    });
    examine(pool, untouched.into_iter().flatten().collect())
}
