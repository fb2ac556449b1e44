//! The tests that count toward a class's coverage and are no cases: they were read from class files.

use engine::catalog::Role;
use engine::harness::Subject;
use engine::harness::mutation::MutantId;
use rustc_hash::FxHashSet;
use sjvm::OutcomeId;

use super::Branches;
use crate::existing::coverage_data::Signals;
use crate::existing::trial::Tried;
use crate::project::suite_file::SuiteFile;
use crate::report::details::TestDetails;
use crate::suite::words;

#[derive(Default)]
pub struct Others<'a> {
    /// An updated suite, with the runs of its tests that count.
    pub suite: Option<(&'a SuiteFile, &'a [Tried])>,
    /// Those of the project's own tests that pass on the SJVM.
    pub project: Vec<&'a Tried>,
    pub data: Option<&'a Signals>,
    /// By these tests or by the cases.
    pub killed: FxHashSet<MutantId>,
}

impl Others<'_> {
    pub fn in_suite(&self) -> &[Tried] {
        self.suite.map_or(&[], |it| it.1)
    }

    /// As JUnit counts them.
    pub(super) fn tests_in_suite(&self) -> usize {
        let tests = self.suite.iter().flat_map(|it| it.0.tests());
        let runs = |name: &str| self.in_suite().iter().filter(|it| it.name == name).count();
        tests.map(|it| runs(&it.1.name).max(1)).sum()
    }

    pub(super) fn covers(&self) -> impl Iterator<Item = &OutcomeId> {
        (self.in_suite().iter().chain(self.project.iter().copied())).flat_map(|it| &it.covers)
    }

    /// The call under test is the last that the test is named after, or else the last of all.
    pub(super) fn details(
        &self,
        subject: &Subject,
        run: &Tried,
        taken: &[OutcomeId],
        branches: &Branches,
    ) -> Option<TestDetails> {
        let (program, catalog, file) = (subject.program, &subject.catalog, self.suite?.0);
        let calls = run.seed.steps.iter().map(|it| it.call);
        let calls = calls.filter(|&it| catalog.invokable(it).role == Role::Target);
        let name_of = |call| Some(&program.method(catalog.invokable(call).method()?).name);
        let call = calls.max_by_key(|&it| {
            name_of(it).is_some_and(|it| words(&run.name).starts_with(&words(it)))
        });
        let is_in_call = |&&outcome: &&OutcomeId| {
            let method = program.method(subject.goals.outcomes[outcome].method);
            method.flags.is_private() || call.and_then(name_of) == Some(&method.name)
        };
        let member = file.tests().find(|it| it.1.name == run.name);
        Some(TestDetails {
            name: run.name.clone(),
            source: member.map_or(String::new(), |it| file.source_of(it.1)),
            call: call.map_or("other calls".into(), |it| {
                catalog.graphs.invokable(it).name.clone()
            }),
            throws: None,
            path: Vec::from_iter(
                taken
                    .iter()
                    .filter(is_in_call)
                    .filter_map(|it| branches.get_index_of(it)),
            ),
        })
    }
}
