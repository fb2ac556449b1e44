//! Backtracking restores the machine exactly.

use solver::Primitive;

use super::on_large_stack;
use crate::{Settings, Value, Vm, WatchPlan};

#[derive(PartialEq)]
struct Snapshot {
    heap: Vec<Value>,
    counts: [u64; 4],
}

fn snapshot(vm: &Vm) -> Snapshot {
    Snapshot {
        heap: (0..vm.heap.size())
            .map(|address| vm.heap.get(address))
            .collect(),
        counts: [
            vm.steps_left(),
            vm.draws,
            vm.terms.len() as u64,
            vm.trace.path.len() as u64,
        ],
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
    let (program, plan) = (crate::fixtures::program("sjvm"), WatchPlan::default());
    on_large_stack(|| {
        for seed in 0..8 {
            let mut random = fastrand::Rng::with_seed(seed);
            let mut vm = Vm::new(&program, Settings::default(), &plan).unwrap();
            let mut points = Vec::new();
            for _ in 0..60 {
                let (operation, operand, is_symbolic) =
                    (random.i32(0..10), random.i32(-2..20), random.bool());
                let (point, before) = (vm.choice_point(), snapshot(&vm));
                let first = (
                    mutate(&mut vm, operation, operand, is_symbolic),
                    snapshot(&vm),
                );
                vm.backtrack(&point);
                assert!(
                    snapshot(&vm) == before,
                    "seed {seed}, operation {operation}"
                );
                // The replay runs linked code, where the first run may have had to link it.
                let second = (
                    mutate(&mut vm, operation, operand, is_symbolic),
                    snapshot(&vm),
                );
                assert!(
                    first == second,
                    "seed {seed}, replay of operation {operation}"
                );
                points.push((point, before));
                if random.u8(..6) == 0 {
                    points.truncate(random.usize(1..=points.len()));
                    let (point, before) = &points[points.len() - 1];
                    vm.backtrack(point);
                    assert!(snapshot(&vm) == *before, "seed {seed}, several calls back");
                }
            }
        }
    });
}
