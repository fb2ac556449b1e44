//! Runs tests that exist already, from their class files. `Driver.java` stands in for JUnit.

mod carve;

use itertools::Itertools;
use program::analysis::mutants::Mutant;
use program::{ClassId, Constant, Insn, Program};
use sjvm::{
    CompiledTests, DRIVER, Ending, Limits, Moment, OutcomeId, Probe, Reason, Ref, Run, Settings,
    Stop, Tally, TestCall, Value, Vm, WatchPlan,
};

use super::base::Base;
use super::case::Case;
use crate::catalog::access::Access;
use crate::catalog::{Catalog, Mockito};

/// People's tests do far more than a case, and so do their libraries.
const LIMITS: Limits = Limits {
    steps: 40_000_000,
    stack_depth: 1000,
    heap_slots: 16 << 20,
};
/// A mutant that takes this many steps more than three times the original's does not end.
const ENDLESS: u64 = 1_000_000;

/// One run of a test method. A parameterised one has several.
#[derive(Clone, Debug)]
pub struct CompiledTest {
    pub name: String,
    driver: Value,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TestEnd {
    Passed,
    /// With the message of a failed assertion, or else the class of the exception.
    Failed(String),
    Ended(Ending),
}

pub struct TestRun {
    pub end: TestEnd,
    /// Of the outcomes that it reached.
    pub tallies: Vec<(OutcomeId, Tally)>,
    pub steps: u64,
    /// Whether it got past its set-up.
    pub has_begun: bool,
    calls: Vec<TestCall>,
}

pub struct TestRunner<'p> {
    vm: Vm<'p>,
    base: Base,
    /// The outcomes that static initialisers have reached.
    pub initialiser_outcomes: Vec<OutcomeId>,
    /// The steps of all that it has run.
    pub work: u64,
}

/// Also records the calls that these classes make, and has the seams that their mocks need.
pub fn plan_for(program: &Program, plan: &WatchPlan, classes: &[ClassId]) -> WatchPlan {
    let mut plan = plan.clone();
    for method in program.methods_in(classes) {
        let mut literals = Vec::new();
        for (at, insn) in (0..).zip(program.insns(method.id)) {
            if let Insn::Load { constant, .. } = insn
                && let Constant::Class(class) = &**constant
            {
                literals.extend(program.resolve_class(class));
            }
            let Insn::Invoke { method: callee, .. } = insn else {
                continue;
            };
            let probes = &mut plan.methods.entry(method.id).or_default().probes;
            probes.insert((at, Moment::Before), vec![Probe::BeginCall]);
            probes.insert((at, Moment::After), vec![Probe::EndCall]);
            let constructs = callee.name.starts_with("mockConstruction");
            if let Some(class) = literals
                .pop()
                .filter(|_| constructs || callee.name == "mockStatic")
            {
                add_seams(program, &mut plan, class, constructs);
            }
        }
    }
    plan
}

fn add_seams(program: &Program, plan: &mut WatchPlan, class: ClassId, constructs: bool) {
    let methods = program.methods_of(class).filter(|it| match constructs {
        true => it.is_constructor(),
        false => it.flags.is_static() && !it.flags.is_synthetic() && it.name != "<clinit>",
    });
    for method in methods {
        plan.seams.methods.entry(method.id).or_default();
    }
    if let Some(mock) = constructs.then(|| define_mock(program, class)).flatten() {
        plan.seams.constructions.insert(class, mock);
    }
}

fn define_mock(program: &Program, class: ClassId) -> Option<ClassId> {
    let mockito = Mockito::find(program).unwrap_or_default();
    let access = Access::from_package_of(program, class);
    program.define_mock(class, &mockito.intercepted(access, class))
}

impl<'p> TestRunner<'p> {
    /// One that `seeks_harm` ends a test where an unstable value may lead to the outside world.
    pub fn new(
        program: &'p Program,
        plan: &'p WatchPlan,
        subject: ClassId,
        seeks_harm: bool,
    ) -> Option<Self> {
        let settings = Settings {
            limits: LIMITS,
            class_under_test: Some(subject),
            compiled_tests: Some(CompiledTests {
                define_mock,
                ignores_unstable_sides: !seeks_harm,
            }),
            ..Settings::default()
        };
        let mut vm = Vm::new(program, settings, plan).ok()?;
        Some(Self {
            base: Base::here(&mut vm),
            vm,
            initialiser_outcomes: Vec::new(),
            work: 0,
        })
    }

    /// The tests of a class and of its nested classes, or `None` if they cannot be listed.
    pub fn find(&mut self, class: ClassId) -> Option<Vec<CompiledTest>> {
        let (found, tallies) = self.path(LIMITS.steps, |vm| {
            let class = vm.mirror(class)?.into();
            vm.invoke(
                DRIVER,
                "find(Ljava/lang/Class;)[Ljava/lang/Object;",
                &[class],
            )
        });
        let drivers = self.vm.heap.contents(found.ok()?.as_object()?).to_vec();
        // The tests and their arguments have to outlast each run.
        self.base = Base::here(&mut self.vm);
        self.initialiser_outcomes
            .extend(tallies.iter().map(|it| it.0));
        let test = |driver: Value| {
            let name = self.text_in(driver.as_object()?, "name")?;
            Some(CompiledTest { name, driver })
        };
        drivers.into_iter().map(test).collect()
    }

    pub fn run(&mut self, test: &CompiledTest) -> TestRun {
        let (result, tallies) = self.path(LIMITS.steps, |vm| run_test(vm, test));
        TestRun {
            end: match result {
                Ok(_) => TestEnd::Passed,
                Err(Stop::Throw(exception)) => TestEnd::Failed(self.describe(exception)),
                Err(Stop::End(ending)) => TestEnd::Ended(*ending),
                Err(Stop::Decline) => TestEnd::Ended(Ending {
                    reason: Reason::Unsupported,
                    detail: String::new(),
                }),
            },
            tallies,
            has_begun: (test.driver.as_object())
                .is_some_and(|it| self.vm.field(it, "hasBegun").is_ok_and(|it| it.bits != 0)),
            steps: LIMITS.steps - self.vm.steps_left(),
            calls: std::mem::take(&mut self.vm.events.test_calls),
        }
    }

    fn describe(&mut self, exception: Ref) -> String {
        let (program, class) = (self.vm.program, self.vm.heap.class_of(exception));
        let message = self.text_in(exception, "detailMessage");
        match message.filter(|_| program.extends(class, "java/lang/AssertionError")) {
            Some(message) => message.split_whitespace().join(" "),
            None => format!("it ends with {}", program.class(class).java_name()),
        }
    }

    fn text_in(&mut self, object: Ref, field: &str) -> Option<String> {
        let text = self.vm.field(object, field).ok()?.as_object()?;
        Some(String::from_utf16_lossy(&self.vm.string_units(text).ok()?))
    }

    /// The calls of the last run, as far as the catalog has them.
    pub fn carve(&mut self, catalog: &Catalog, run: &TestRun) -> Case {
        carve::case(&mut self.vm, catalog, &run.calls)
    }

    /// Whether a test that passes in so many steps fails with a mutant.
    pub fn kills(&mut self, test: &CompiledTest, steps: u64, mutant: &'p Mutant) -> bool {
        let (result, _) = self.path(ENDLESS + 3 * steps, |vm| {
            vm.plant_mutant(mutant)?;
            let result = run_test(vm, test);
            vm.remove_mutant();
            result
        });
        match result {
            Err(Stop::End(it)) => {
                matches!(
                    it.reason,
                    Reason::StepLimit | Reason::StackLimit | Reason::HeapLimit
                )
            }
            result => result.is_err(),
        }
    }

    fn path(
        &mut self,
        steps: u64,
        mut path: impl FnMut(&mut Vm<'p>) -> Run<Value>,
    ) -> (Run<Value>, Vec<(OutcomeId, Tally)>) {
        let reached = |vm: &mut Vm| Vec::from_iter(vm.coverage.drain().filter(|it| it.1.hits > 0));
        self.vm.settings.limits.steps = steps;
        let (result, work) = self.base.run(&mut self.vm, |vm| {
            (self.initialiser_outcomes).extend(reached(vm).iter().map(|it| it.0));
            (path(vm), reached(vm))
        });
        self.work += work;
        result
    }
}

fn run_test(vm: &mut Vm, test: &CompiledTest) -> Run<Value> {
    vm.forget_races();
    vm.discard_folder();
    vm.begin_test();
    vm.invoke(DRIVER, "run()V", &[test.driver])
}
