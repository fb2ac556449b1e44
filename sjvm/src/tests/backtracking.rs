//! Backtracking restores the machine exactly.

use solver::Primitive;

use super::with_vm;
use crate::{Reason, Settings, Stop, Value, Vm};

#[derive(PartialEq)]
struct Snapshot {
    heap: Vec<Value>,
    counts: (u64, u64, usize, usize),
}

fn snapshot(vm: &Vm) -> Snapshot {
    Snapshot {
        heap: (0..vm.heap.size()).map(|at| vm.heap.get(at)).collect(),
        counts: (vm.fuel, vm.draws, vm.terms.len(), vm.trace.path.len()),
    }
}

/// Calls `Mutations.apply`, and returns the bits of its result.
fn mutate(vm: &mut Vm, operation: i32, operand: i32, is_symbolic: bool) -> Option<u64> {
    let operand = if is_symbolic {
        vm.input(Primitive::Int, operand as u64)
    } else {
        operand.into()
    };
    let result = vm.invoke("Mutations", "apply(II)I", &[operation.into(), operand]);
    result.ok().map(|value| value.bits)
}

#[test]
fn backtracking_restores_the_heap_and_a_replay_repeats_it() {
    let program = crate::fixtures::program("sjvm");
    for seed in 0..8 {
        with_vm(&program, Settings::default(), |vm| {
            mutate_and_backtrack(vm, seed)
        });
    }
}

fn mutate_and_backtrack(vm: &mut Vm, seed: u64) {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut points = Vec::new();
    for _ in 0..60 {
        let (operation, operand) = (random.i32(0..10), random.i32(-2..20));
        let is_symbolic = random.bool();
        let case = format!("seed {seed}, operation {operation}");
        let run = |vm: &mut Vm| (mutate(vm, operation, operand, is_symbolic), snapshot(vm));
        let (point, before) = (vm.choice_point(), snapshot(vm));
        let first = run(vm);
        vm.backtrack(&point);
        assert!(snapshot(vm) == before, "{case}");
        // The replay runs linked code, where the first run may have had to link it.
        assert!(run(vm) == first, "the replay of {case}");
        points.push((point, before));
        if random.u8(..6) == 0 {
            points.truncate(random.usize(1..=points.len()));
            let (point, before) = &points[points.len() - 1];
            vm.backtrack(point);
            assert!(snapshot(vm) == *before, "seed {seed}, several calls back");
        }
    }
}

fn with_locking(test: fn(&mut Vm)) {
    let program = crate::fixtures::program("sjvm");
    with_vm(&program, Settings::default(), |vm| {
        vm.initialise_beneath(program.load("Locking").unwrap());
        test(vm);
    });
}

#[test]
fn backtracking_restores_the_monitors() {
    with_locking(|vm| {
        let held = |vm: &mut Vm| vm.invoke("Locking", "held()I", &[]).unwrap().as_int();
        let stall = |vm: &mut Vm| {
            let result = vm.invoke("Locking", "stall()V", &[]);
            assert!(matches!(result, Err(Stop::End(it)) if it.reason == Reason::Threads));
        };
        let free = vm.choice_point();
        stall(vm);
        let taken = vm.choice_point();
        assert_eq!(held(vm), 2);
        let shared = vm.get_static("Locking", "SHARED").unwrap();
        let shared = shared.as_object().unwrap();
        for entries in [2, 1, 1] {
            if entries == 2 {
                stall(vm);
            }
            let exits = std::iter::from_fn(|| vm.exit_monitor(shared).ok());
            assert_eq!(exits.take(3).count(), entries);
            assert_eq!(held(vm), 1);
            vm.backtrack(&taken);
            assert_eq!(held(vm), 2);
        }
        vm.backtrack(&free);
        assert_eq!(held(vm), 0);
    });
}

#[test]
fn locking_changes_no_state_and_a_synchronized_call_takes_no_more_steps() {
    with_locking(|vm| {
        let steps = ["plain()I", "locking()I", "block()V"].map(|method| {
            let (point, before) = (vm.choice_point(), vm.steps_left());
            vm.invoke("Locking", method, &[]).unwrap();
            assert_eq!(vm.heap.writes_since(point.heap).count(), 0, "{method}");
            assert!(vm.heap.allocated_since(point.heap).is_empty(), "{method}");
            before - vm.steps_left()
        });
        assert_eq!(steps[0], steps[1]);
    });
}
