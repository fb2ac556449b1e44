//! The reduction against every schedule: those of the machine itself, and those of a model.

mod model;

use std::collections::BTreeSet;

use sjvm::interleaving::{CallEnd, Events, Invocation, Schedule};
use sjvm::{ChoicePoint, Settings, Value, Vm, WatchPlan};

use super::Schedules;
use model::{Outcome, Thread};

const PROGRAMS: u64 = 400;
/// A program with more is only compared with the model.
const MAX_SCHEDULES: usize = 1500;

struct Bench<'a, 'p> {
    vm: &'a mut Vm<'p>,
    instance: Value,
    lanes: Vec<Vec<Invocation>>,
    start: ChoicePoint,
}

impl Bench<'_, '_> {
    fn run(&mut self, schedule: Schedule) -> (Option<Outcome>, Events) {
        self.vm.follow_schedule(Some(schedule));
        self.vm.backtrack(&self.start);
        self.vm.begin_path();
        let ends = self.vm.run_together(&self.lanes, None);
        let (events, _) = self.vm.take_events();
        if events.is_redundant {
            return (None, events);
        }
        let result = |end: &CallEnd| match end {
            CallEnd::Returned(value) => Some(value.as_int()),
            CallEnd::Stuck(..) => None,
            other => panic!("{other:?}"),
        };
        let results = ends
            .unwrap()
            .calls
            .iter()
            .map(|it| result(&it[0].end))
            .collect();
        let field = |name| {
            self.vm
                .field(self.instance.as_object().unwrap(), name)
                .unwrap()
        };
        let cell = self
            .vm
            .heap
            .get(field("cells").as_object().unwrap().element(1));
        let variables = [field("x"), field("y"), cell].map(Value::as_int);
        (Some((results, variables.into())), events)
    }

    /// With the number of runs. Each run must do the same with its fewest switches.
    fn reduced(&mut self) -> (BTreeSet<Outcome>, usize) {
        let (mut schedules, mut all, mut runs) = (Schedules::default(), BTreeSet::new(), 0);
        while let Some(schedule) = schedules.next() {
            let (outcome, events) = self.run(schedule);
            let choices = schedules.learn(&events).plainest_choices();
            if let Some(outcome) = outcome.filter(|it| !all.contains(it)) {
                let (again, events) = self.run(Schedule {
                    choices: choices.clone(),
                    sleepers: Vec::new(),
                });
                assert_eq!(again.as_ref(), Some(&outcome));
                assert!(events.all.iter().map(|it| it.thread).eq(choices));
                all.insert(outcome);
            }
            runs += 1;
        }
        (all, runs)
    }

    fn enumerated(&mut self) -> Option<(BTreeSet<Outcome>, usize)> {
        let (mut open, mut all, mut runs) = (vec![Vec::new()], BTreeSet::new(), 0);
        while let Some(choices) = open.pop() {
            let fixed = choices.len();
            let (outcome, events) = self.run(Schedule {
                choices,
                sleepers: Vec::new(),
            });
            all.insert(outcome?);
            for (at, event) in events.all.iter().enumerate().skip(fixed) {
                for other in event.ready.iter().filter(|&it| it != event.thread) {
                    open.push(
                        events.all[..at]
                            .iter()
                            .map(|it| it.thread)
                            .chain([other])
                            .collect(),
                    );
                }
            }
            runs += 1;
            (runs + open.len() <= MAX_SCHEDULES).then_some(())?;
        }
        Some((all, runs))
    }
}

fn threads(seed: u64) -> Vec<Thread> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let (count, statements) = [(2, 1), (2, 2), (2, 4), (3, 1), (3, 2)][seed as usize % 5];
    (0..count)
        .map(|it| Thread::random(&mut rng, it, statements))
        .collect()
}

#[test]
fn the_reduction_finds_exactly_the_outcomes_of_every_schedule() {
    let count = std::env::var("PROGRAMS").map_or(PROGRAMS, |it| it.parse().unwrap());
    let folder = tempfile::tempdir().unwrap();
    let classes = (0..count).map(|it| model::class(&format!("P{it}"), &threads(it)));
    let imports = "import java.util.concurrent.atomic.*; import java.util.concurrent.locks.*;\n";
    std::fs::write(
        folder.path().join("Programs.java"),
        imports.to_owned() + &String::from_iter(classes),
    )
    .unwrap();
    let program = crate::fixtures::open(
        &judge::Jdk::pinned().unwrap(),
        &[judge::fixtures(folder.path()).unwrap()],
    );
    let plan = WatchPlan::default();
    let vm = &mut Vm::new(&program, Settings::default(), &plan).unwrap();
    let (mut compared, mut saved, mut stuck) = (0, [0, 0], 0);
    for seed in 0..count {
        let (threads, class) = (threads(seed), format!("P{seed}"));
        let method =
            |name: &str, descriptor| program.method_named(&class, name, descriptor).unwrap();
        let mut base = vm.choice_point();
        // An initialiser that a run sets off goes beneath all runs.
        let (reduced, enumerated) = loop {
            vm.follow_schedule(Some(Schedule::default()));
            vm.backtrack(&base);
            vm.begin_path();
            let instance = vm.invoke_method(method("<init>", "()V"), &[]).unwrap();
            let call = |at| Invocation {
                method: method(&format!("t{at}"), "()I"),
                arguments: [instance].into_iter().collect(),
            };
            let lanes = (0..threads.len()).map(|it| vec![call(it)]).collect();
            let mut bench = Bench {
                start: vm.choice_point(),
                vm,
                instance,
                lanes,
            };
            let mut schedules = Schedules::default();
            while let Some(schedule) = schedules
                .next()
                .filter(|_| bench.vm.events.initialised.is_empty())
            {
                schedules.learn(&bench.run(schedule).1);
            }
            if bench.vm.events.initialised.is_empty() {
                break (bench.reduced(), bench.enumerated());
            }
            let needed = std::mem::take(&mut vm.events.initialised);
            vm.backtrack(&base);
            needed
                .into_iter()
                .for_each(|it| _ = vm.initialise_beneath(it));
            base = vm.choice_point();
        };
        vm.backtrack(&base);
        let source = model::class(&class, &threads);
        assert_eq!(reduced.0, model::outcomes(&threads), "{source}");
        stuck += u64::from(reduced.0.iter().any(|it| it.0.contains(&None)));
        if let Some((outcomes, runs)) = enumerated {
            assert_eq!(reduced.0, outcomes, "{source}");
            (compared, saved) = (compared + 1, [saved[0] + reduced.1, saved[1] + runs]);
        }
    }
    println!(
        "{compared} enumerated, {stuck} can get stuck, {} runs for {}",
        saved[0], saved[1]
    );
    assert!(compared > count / 4 && stuck > count / 10 && saved[0] * 20 < saved[1]);
}
