//! Makes tests of cases whose one duty is to tell two versions of a class apart.

use engine::catalog::access::Access;
use engine::harness::case::Case;
use engine::harness::runner::Runner;
use engine::harness::script::Observations;
use engine::harness::{RunnerPool, Subject};

use super::{Banned, Candidate, Test, examine, shrink};

/// The plainest case that still `shows` what this one does.
pub fn shrink_while<'p>(
    subject: &'p Subject<'p>,
    runner: &mut Runner<'p>,
    case: &Case,
    shows: &mut dyn FnMut(&mut Runner<'p>, &Case) -> bool,
) -> Case {
    let (candidate, banned) = (Candidate::new(case, Vec::new()), Banned::default());
    let shrunk = shrink::shrink_within(subject, runner, (candidate, &banned), Some(shows));
    shrunk.map_or(case.clone(), |it| it.case)
}

/// A test without checks, and what it shows in every world alike. `None` if it ends otherwise in
/// one of them, or may do harm.
pub fn steady_test(pool: &mut RunnerPool, case: &Case) -> Option<(Test, Observations)> {
    let subject = pool.subject;
    let described = pool.round(vec![case], |runner, case| {
        Some(shrink::described(subject, runner, case))
    })?;
    let examined = examine::examine(pool, described).pop()?;
    let (program, catalog) = (subject.program, &subject.catalog);
    let access = Access::from_package_of(program, catalog.subject);
    let thrown = (examined.sight.throws.iter()).flat_map(|&it| program.supertypes(it));
    let test = Test {
        throws: thrown.map(|it| it.id).find(|&it| access.class(it)),
        throw_site: examined.throw_site,
        closers: examined.closers,
        chosen: examined.candidate,
        ..Test::default()
    };
    let seen = Observations::named(program, catalog, examined.views, examined.sight.after);
    Some((test, seen))
}
