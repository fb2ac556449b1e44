//! What ends a path, what is unstable, and what the worlds disagree on.

use std::collections::BTreeSet;

use super::{describe, settled, with_vm};
use crate::{Run, Settings, Stop, Value, Vm};

/// What `observe` makes of each method of a class in `testdata/sjvm`, with the method's name.
fn observe_each<T: Send>(
    class: &str,
    world: u32,
    observe: fn(&mut Vm, Run<Value>) -> T,
) -> Vec<(String, T)> {
    let program = crate::fixtures::program("sjvm");
    let settings = Settings {
        world,
        ..Settings::default()
    };
    let methods = program.methods_of(program.load(class).unwrap());
    let cases = Vec::from_iter(methods.filter(|it| it.flags.is_public() && it.flags.is_static()));
    assert!(!cases.is_empty());
    with_vm(&program, settings, |vm| {
        let mut run = |case| settled(vm, |vm| vm.call(case, &[]), observe);
        (cases.iter().map(|it| (it.name.clone(), run(it.id)))).collect()
    })
}

#[test]
fn each_path_ends_for_the_reason_in_its_name() {
    let endings = observe_each("Endings", 0, |vm, result| match result {
        Err(Stop::End(ending)) => Some(*ending),
        _ => vm.events.spoiled.take(),
    });
    for (name, ending) in endings {
        let reason = format!("{:?}", ending.as_ref().expect(&name).reason);
        let named = name.split('_').next().unwrap();
        assert!(reason.eq_ignore_ascii_case(named), "{name}: {ending:?}");
    }
}

#[test]
fn the_clock_randomness_and_environment_are_unstable() {
    let results = observe_each("Unstable", 0, |vm, result| {
        result.map(|it| it.is_unstable() || vm.events.unstable_control)
    });
    for (name, result) in results {
        assert!(matches!(result, Ok(true)), "{name}: {result:?}");
    }
}

#[test]
fn worlds_disagree_on_what_java_leaves_open_and_repeat_themselves() {
    let worlds = [0, 1, 2, 3].map(|world| observe_each("Open", world, describe));
    assert_eq!(worlds[1], observe_each("Open", 1, describe));
    for (at, (name, _)) in worlds[0].iter().enumerate() {
        let results: BTreeSet<_> = worlds.iter().map(|world| &world[at].1).collect();
        assert!(results.len() > 1, "{name} is always {results:?}");
    }
}

#[test]
fn warm_library_calls_are_cheap() {
    let costs = observe_each("Warm", 0, |vm, result| {
        result.map(|_| vm.settings.limits.steps - vm.steps_left())
    });
    for (name, steps) in costs {
        assert!(matches!(steps, Ok(..30_000)), "{name}: {steps:?}");
    }
}

#[test]
fn a_message_costs_the_path_only_if_making_it_may_do_harm() {
    let ended = observe_each("Printing", 0, |_, result| result.err());
    for (name, stop) in ended {
        let is_refused = format!("{stop:?}").contains("File.delete, which an unstable value");
        assert_eq!(
            (is_refused, stop.is_some()),
            (name.starts_with("harmful"), is_refused),
            "{name}: {stop:?}"
        );
    }
}
