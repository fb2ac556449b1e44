//! Times concrete work on the SJVM beside `java -Xint`, and the start of a new machine.

use std::path::Path;
use std::time::{Duration, Instant};

use program::{Jdk, Program};
use sjvm::{Limits, Settings, Vm, WatchPlan};

const WORKLOADS: [&str; 5] = ["sorting", "hashMaps", "treeMaps", "strings", "bigIntegers"];
/// The least time of these counts, so loading and a busy machine count for little.
const ROUNDS: usize = 20;

fn on_java(jdk: &judge::Jdk, classes: &Path, workload: &str) -> (i64, Duration) {
    let mut java = jdk.tool("java");
    java.args(["-Xint", "-cp"])
        .arg(classes)
        .args(["Workloads", workload, &ROUNDS.to_string()]);
    let printed = String::from_utf8(java.output().expect("java starts").stdout).unwrap();
    let (checksum, nanos) = printed.split_once(' ').expect("the workload finishes");
    (
        checksum.parse().unwrap(),
        Duration::from_nanos(nanos.parse().unwrap()),
    )
}

fn on_sjvm(vm: &mut Vm, workload: &str) -> (i64, Duration) {
    let class = vm.program.load("Workloads").unwrap();
    let method = vm.program.find_method(class, workload, "()J").unwrap();
    let rounds = (0..ROUNDS).map(|_| {
        vm.begin_path();
        let (point, start) = (vm.choice_point(), Instant::now());
        let checksum = vm
            .call(method, &[])
            .expect("the workload finishes")
            .as_long();
        vm.backtrack(&point);
        let time = start.elapsed();
        for class in std::mem::take(&mut vm.events.initialised) {
            vm.initialise_beneath(class);
        }
        (checksum, time)
    });
    rounds.min_by_key(|round| round.1).unwrap()
}

fn main() {
    let jdk = judge::Jdk::pinned().unwrap();
    let classes = judge::fixtures("testdata/interpreter").unwrap();
    let limits = Limits {
        steps: u64::MAX,
        heap_slots: 1 << 26,
        ..Limits::default()
    };
    let (plan, start) = (WatchPlan::default(), Instant::now());
    let program = Program::open(
        Jdk::locate(Some(jdk.home())).unwrap(),
        std::slice::from_ref(&classes),
    )
    .unwrap();
    let mut vm = Vm::new(
        &program,
        Settings {
            limits,
            ..Settings::default()
        },
        &plan,
    )
    .unwrap();
    println!("a new machine after {:.1?}", start.elapsed());
    let format = vm.string_from("%,.2f").unwrap().into();
    let number = vm
        .invoke(
            "java/lang/Double",
            "valueOf(D)Ljava/lang/Double;",
            &[1.5.into()],
        )
        .unwrap();
    let arguments = vm
        .array_of(
            program.load("[Ljava/lang/Object;").unwrap(),
            &[number],
            1.into(),
        )
        .unwrap();
    let signature = "format(Ljava/lang/String;[Ljava/lang/Object;)Ljava/lang/String;";
    vm.invoke("java/lang/String", signature, &[format, arguments.into()])
        .unwrap();
    println!("its first String.format after {:.1?}\n", start.elapsed());

    println!(
        "{:12} {:>10} {:>10} {:>6}",
        "workload", "SJVM", "-Xint", "ratio"
    );
    let mut product = 1.0;
    for workload in WORKLOADS {
        let ((expected, theirs), (checksum, ours)) = (
            on_java(&jdk, &classes, workload),
            on_sjvm(&mut vm, workload),
        );
        assert_eq!(checksum, expected, "the result of {workload}");
        let ratio = ours.div_duration_f64(theirs);
        product *= ratio;
        println!("{workload:12} {ours:>10.1?} {theirs:>10.1?} {ratio:>6.2}");
    }
    println!(
        "geometric mean {:>26.2}",
        product.powf(1.0 / WORKLOADS.len() as f64)
    );
}
