//! What holds in every schedule is stable, and what does not is marked.

use program::{Method, Program};

use super::{describe, settled, with_vm};
use crate::{FileForm, FileKind, Run, Settings, Stop, Value, Vm};

fn in_world(world: u32) -> Settings {
    Settings {
        world,
        ..Settings::default()
    }
}

fn cases<'p>(program: &'p Program, class: &str) -> Vec<&'p Method> {
    let methods = program.methods_of(program.load(class).unwrap());
    let cases = Vec::from_iter(methods.filter(|it| it.flags.is_public() && it.flags.is_static()));
    assert!(!cases.is_empty());
    cases
}

fn as_test(vm: &mut Vm, case: &Method) -> Run<Value> {
    vm.begin_test();
    let folder = match case.arguments.is_empty() {
        true => None,
        false => vm.set_up_file(FileKind::Root, Some(FileForm::Path), &[])?,
    };
    let result = vm.call(case.id, folder.as_slice())?;
    vm.try_finalizers()?;
    vm.end_test().map(|()| result)
}

/// The differential tests compare the first world with a real JVM.
fn schedules_agree(major: u16) {
    let classes = judge::Jdk::pinned().unwrap();
    let classes = classes
        .compile("testdata/differential/11", 11, &[])
        .unwrap();
    let program = crate::fixtures::open(&judge::Jdk::find(major).unwrap(), &[classes]);
    let wary = Settings {
        is_wary: true,
        ..Settings::default()
    };
    let run = |vm: &mut Vm, case: &Method| {
        let call = |vm: &mut Vm| as_test(vm, case);
        settled(vm, call, |vm, result| {
            let doubts = (vm.events.spoiled.clone(), vm.events.unstable_control);
            let doubts = Some(doubts).filter(|it| it.0.is_some() || it.1 && !vm.settings.is_wary);
            (case.name.clone(), describe(vm, result), doubts)
        })
    };
    let results = [0, 1, 2, 3].map(in_world).into_iter().chain([wary]);
    let results = Vec::from_iter(results.map(|settings| {
        let all = cases(&program, "ManyThreads").into_iter();
        with_vm(&program, settings, |vm| {
            Vec::from_iter(all.map(|it| run(vm, it)))
        })
    }));
    let mut differences = String::new();
    for (world, found) in results.iter().enumerate() {
        for (found, first) in found.iter().zip(&results[0]) {
            if found != first || found.2.is_some() || found.1.starts_with("End") {
                differences += &format!("world {world}: {found:?}\n");
            }
        }
    }
    assert!(differences.is_empty(), "on JDK {major}:\n{differences}");
}

#[test]
fn schedules_agree_on_jdk_17() {
    schedules_agree(17);
}

#[test]
fn schedules_agree_on_jdk_25() {
    schedules_agree(25);
}

#[test]
fn schedules_agree_on_jdk_11() {
    schedules_agree(11);
}

#[test]
fn schedules_agree_on_jdk_21() {
    schedules_agree(21);
}

/// The cases of a class that fail a check in some world.
fn misses(
    class: &str,
    check: impl Fn(&Method, &mut Vm, Run<Value>) -> Result<(), String> + Sync,
) -> String {
    let program = crate::fixtures::program("sjvm");
    let mut misses = String::new();
    for world in 0..4 {
        with_vm(&program, in_world(world), |vm| {
            for case in cases(&program, class) {
                if let Err(found) =
                    settled(vm, |vm| as_test(vm, case), |vm, it| check(case, vm, it))
                {
                    misses += &format!("{} in world {world}: {found}\n", case.name);
                }
            }
        });
    }
    misses
}

#[test]
fn each_world_alone_marks_what_depends_on_the_schedule() {
    let misses = misses("Races", |_, vm, result| {
        match (result, &vm.events.spoiled) {
            (Ok(result), None) if result.is_unstable() => Ok(()),
            other => Err(format!("{other:?}")),
        }
    });
    assert!(misses.is_empty(), "{misses}");
}

#[test]
fn each_world_alone_refuses_what_another_schedule_could_break() {
    let misses = misses("Hazards", |case, _, result| {
        let words = case.name.split("__").next().unwrap().replace('_', " ");
        match result {
            Err(Stop::End(ending)) if words.split(" or ").any(|it| ending.detail.contains(it)) => {
                Ok(())
            }
            other => Err(format!("{other:?}")),
        }
    });
    assert!(misses.is_empty(), "{misses}");
}

#[test]
fn backtracking_restores_a_thread_that_waits_between_calls() {
    let program = crate::fixtures::program("sjvm");
    with_vm(&program, Settings::default(), |vm| {
        let start = vm.choice_point();
        let turns = vm.invoke("Turns", "<init>()V", &[]).unwrap();
        let parked = vm.choice_point();
        for amount in [5, 7] {
            assert_eq!(vm.loose_ends().unwrap().threads, 1);
            let sum = vm.invoke("Turns", "finish(I)I", &[turns, amount.into()]);
            assert_eq!(sum.unwrap(), Value::from(100 + amount));
            assert_eq!(vm.loose_ends().unwrap().threads, 0);
            vm.backtrack(&parked);
        }
        vm.backtrack(&start);
        assert!(!vm.threads.are_several());
    });
}
