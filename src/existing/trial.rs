//! Runs compiled tests on the SJVM, and says what each covers and which mutants it kills.

use engine::harness::RunnerPool;
use engine::harness::Subject;
use engine::harness::case::Case;
use engine::harness::compiled::{self, CompiledTest, TestEnd, TestRunner};
use engine::harness::mutation::MutantId;
use engine::harness::runner::Mode;
use program::ClassId;
use rustc_hash::FxHashSet;
use sjvm::{OutcomeId, WatchPlan};

/// Once the tests for one class have taken so many steps, no more are started. Mutants get as many.
const MAX_WORK: u64 = 600_000_000;

/// One run of a test.
#[derive(Clone)]
pub struct Tried {
    pub class: ClassId,
    /// Among the runs of its class.
    pub position: usize,
    pub name: String,
    pub end: TestEnd,
    /// Whether it got past its set-up.
    pub has_begun: bool,
    /// The outcomes that a coverage tool would credit, and all that it got to. Both are sorted.
    pub covers: Vec<OutcomeId>,
    pub reaches: Vec<OutcomeId>,
    pub seed: Case,
    mutants: Vec<MutantId>,
    steps: u64,
    test: CompiledTest,
}

pub struct Trial<'a> {
    subject: &'a Subject<'a>,
    runner: Option<TestRunner<'a>>,
    pub runs: Vec<Tried>,
    /// The classes whose tests could not be listed, or came too late.
    pub untried: Vec<ClassId>,
}

impl Tried {
    pub fn has_passed(&self) -> bool {
        self.end == TestEnd::Passed
    }
}

/// What a machine has to watch for these test classes.
pub fn plan_for(subject: &Subject, plan: &WatchPlan, classes: &[ClassId]) -> WatchPlan {
    let program = subject.program;
    let owners = classes.iter().flat_map(|&it| program.supertypes(it));
    let nests = owners
        .filter(|it| it.origin == program::Origin::Test)
        .flat_map(|it| program.nest(it.id));
    compiled::plan_for(program, plan, &Vec::from_iter(nests))
}

/// Only a case is watched for the conditions of `--cover`, so each test's seed stands in for it.
pub fn note_user_goals(pool: &mut RunnerPool, runs: &mut [Tried]) {
    let steering = &pool.subject.steering;
    if steering.goals.is_empty() {
        return;
    }
    pool.round(vec![runs], |runner, runs| {
        for run in runs.iter_mut().filter(|it| !it.seed.is_empty()) {
            runner.run(&run.seed, Mode::Concrete);
            let tallies = (0..runner.executed().len()).flat_map(|it| runner.tallies(it));
            let met = tallies.filter(|it| it.1.hits > 0 && steering.is_goal(it.0));
            run.covers.extend(met.map(|it| it.0));
            run.covers.sort();
        }
        Some(())
    });
}

impl<'a> Trial<'a> {
    /// The plan is that of the subject's goals, for these classes.
    pub fn run(
        subject: &'a Subject<'a>,
        plan: &'a WatchPlan,
        classes: &[ClassId],
        seeks_harm: bool,
    ) -> Self {
        let start = || TestRunner::new(subject.program, plan, subject.catalog.subject, seeks_harm);
        let mut trial = Self {
            subject,
            runner: classes.first().and_then(|_| start()),
            runs: Vec::new(),
            untried: Vec::new(),
        };
        for &class in classes {
            if trial.run_class(class).is_none() {
                trial.untried.push(class);
            }
        }
        trial
    }

    fn run_class(&mut self, class: ClassId) -> Option<()> {
        let (subject, runner) = (
            self.subject,
            self.runner.as_mut().filter(|it| it.work < MAX_WORK)?,
        );
        for (position, test) in runner.find(class)?.into_iter().enumerate() {
            (runner.work < MAX_WORK).then_some(())?;
            let mut run = runner.run(&test);
            run.tallies.sort_by_key(|it| it.0);
            let covered = run.tallies.iter().filter(|it| it.1.hits > it.1.voided);
            self.runs.push(Tried {
                class,
                position,
                name: test.name.clone(),
                covers: covered.map(|it| it.0).collect(),
                reaches: run.tallies.iter().map(|it| it.0).collect(),
                seed: runner.carve(&subject.catalog, &run),
                mutants: subject.mutants.met_by(run.tallies.iter()),
                steps: run.steps,
                has_begun: run.has_begun,
                end: run.end,
                test,
            });
        }
        Some(())
    }

    pub fn by_initialisers(&self) -> &[OutcomeId] {
        self.runner
            .as_ref()
            .map_or(&[], |it| &it.initialiser_outcomes)
    }

    /// The mutants that the chosen runs get to.
    pub fn met(&self, is_chosen: impl Fn(&Tried) -> bool) -> FxHashSet<MutantId> {
        self.runs
            .iter()
            .filter(|it| is_chosen(it))
            .flat_map(|it| it.mutants.iter().copied())
            .collect()
    }

    /// Those of the mutants with which one of the chosen runs would fail.
    pub fn killed(
        &mut self,
        mutants: impl IntoIterator<Item = MutantId>,
        is_chosen: impl Fn(&Tried) -> bool,
    ) -> FxHashSet<MutantId> {
        let mut runs = Vec::from_iter(
            self.runs
                .iter()
                .filter(|it| it.has_passed() && is_chosen(it)),
        );
        runs.sort_by_key(|it| it.mutants.len());
        let (all, mut killed) = (&self.subject.mutants.all, FxHashSet::default());
        let Some(runner) = &mut self.runner else {
            return killed;
        };
        let limit = runner.work + MAX_WORK;
        for mutant in mutants {
            let mut meeting = runs
                .iter()
                .filter(|it| it.mutants.binary_search(&mutant).is_ok());
            // One that is not tried for lack of time gets no test of ours.
            if meeting
                .any(|it| runner.work > limit || runner.kills(&it.test, it.steps, &all[mutant]))
            {
                killed.insert(mutant);
            }
        }
        killed
    }
}
