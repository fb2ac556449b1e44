//! No Rust frame waits while a native runs the user's code.

use super::{LARGE_STACK, on_stack, settled};
use crate::fixtures::open;
use crate::{Limits, Settings, Vm, WatchPlan};

const DEPTH: i32 = 1000;
/// Too small for even the least of frames at each level of that depth.
const RUST_STACK: usize = 128 << 10;

#[test]
fn deep_recursion_through_natives_needs_no_rust_stack() {
    let jdk = judge::Jdk::find(17).unwrap();
    let classes = jdk.compile("testdata/recursion", 17, &[]).unwrap();
    let (program, plan) = (open(&jdk, &[classes]), WatchPlan::default());
    let limits = Limits {
        steps: 100_000_000,
        stack_depth: 20 * DEPTH as usize,
        heap_slots: 1 << 24,
    };
    let settings = Settings {
        limits,
        ..Settings::default()
    };
    let mut vm = Vm::new(&program, settings, &plan).unwrap();
    let methods = program.methods_of(program.load("Recursion").unwrap());
    let cases: Vec<_> = methods.filter(|it| it.flags.is_public()).collect();
    assert!(!cases.is_empty());
    for case in cases {
        let mut run = |depth: i32| {
            let call = |vm: &mut Vm| vm.call(case.id, &[depth.into()]);
            let reached = settled(&mut vm, call, |_, it| it.unwrap().as_int());
            assert_eq!(reached, depth, "{}", case.name);
        };
        // Initialisers do recurse, so they come first.
        on_stack(LARGE_STACK, || run(2));
        on_stack(RUST_STACK, || run(DEPTH));
    }
}
