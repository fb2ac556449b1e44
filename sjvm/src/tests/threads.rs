//! What holds in every schedule is stable, and what does not is marked.

use program::{Method, Program};

use super::{describe, settled, with_vm};
use crate::{Settings, ThreadId, Value, Vm};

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
        let call = |vm: &mut Vm| {
            let result = vm.call(case.id, &[])?;
            let lingering = vm.lingering_threads()?;
            assert_eq!(lingering, 0, "{}", case.name);
            Ok(result)
        };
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

#[test]
fn each_world_alone_sees_what_depends_on_the_schedule() {
    let program = crate::fixtures::program("sjvm");
    let mut misses = String::new();
    for world in 0..4 {
        with_vm(&program, in_world(world), |vm| {
            for case in cases(&program, "Races") {
                let call = |vm: &mut Vm| {
                    let result = vm.call(case.id, &[])?;
                    let lingers = vm.lingering_threads()? > 0;
                    let is_seen = match case.name.starts_with("lingering") {
                        true => lingers,
                        false => result.is_unstable() && !lingers,
                    };
                    Ok(is_seen.into())
                };
                let (seen, spoiled) = settled(vm, call, |vm, it| (it, vm.events.spoiled.take()));
                if !matches!(seen, Ok(it) if it == Value::from(true)) || spoiled.is_some() {
                    misses += &format!("{} in world {world}: {seen:?} {spoiled:?}\n", case.name);
                }
            }
        });
    }
    assert!(misses.is_empty(), "{misses}");
}

/// The order in which three threads got to a builder, and the schedule that gave it.
fn interleave(vm: &mut Vm) -> (String, Vec<ThreadId>) {
    let call = |vm: &mut Vm| vm.invoke("Turns", "interleave()Ljava/lang/String;", &[]);
    settled(vm, call, |vm, result| {
        let schedule = vm.threads.schedule().to_vec();
        (describe(vm, result), schedule)
    })
}

#[test]
fn a_schedule_replays_in_another_world() {
    let program = crate::fixtures::program("sjvm");
    let runs = [1, 2, 3].map(|world| with_vm(&program, in_world(world), interleave));
    with_vm(&program, in_world(0), |vm| {
        let own = interleave(vm);
        for run in runs {
            assert_ne!(run.0, own.0);
            vm.threads.script.clone_from(&run.1);
            assert_eq!(interleave(vm), run);
        }
    });
}

#[test]
fn backtracking_restores_a_thread_that_waits_between_calls() {
    let program = crate::fixtures::program("sjvm");
    with_vm(&program, Settings::default(), |vm| {
        let start = vm.choice_point();
        let turns = vm.invoke("Turns", "<init>()V", &[]).unwrap();
        let parked = vm.choice_point();
        for amount in [5, 7] {
            assert_eq!(vm.lingering_threads().unwrap(), 1);
            let sum = vm.invoke("Turns", "finish(I)I", &[turns, amount.into()]);
            assert_eq!(sum.unwrap(), Value::from(100 + amount));
            assert_eq!(vm.lingering_threads().unwrap(), 0);
            vm.backtrack(&parked);
        }
        vm.backtrack(&start);
        assert!(!vm.threads.are_several());
    });
}
