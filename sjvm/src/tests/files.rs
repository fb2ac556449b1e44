//! The files in a test's folder: what a real JVM does there, and what ends a path.

use std::collections::BTreeSet;

use program::{Method, Program};

use super::{describe, settled, with_vm};
use crate::fixtures::open;
use crate::{FileForm, FileKind, Run, Settings, Stop, Value, Vm};

const FOLDER: &str = "testdata/files";

fn program_on(jdk: &judge::Jdk) -> (Program, std::path::PathBuf) {
    let classes = judge::Jdk::pinned()
        .unwrap()
        .compile(FOLDER, 11, &[])
        .unwrap();
    (open(jdk, std::slice::from_ref(&classes)), classes)
}

/// What `observe` makes of each public method of a class, which takes the folder.
fn observe_each(
    program: &Program,
    class: &str,
    settings: Settings,
    observe: fn(&mut Vm, Run<Value>) -> String,
) -> Vec<(String, String)> {
    let methods = program.methods_of(program.load(class).unwrap());
    let cases = Vec::from_iter(methods.filter(|it| it.flags.is_public() && it.flags.is_static()));
    assert!(!cases.is_empty());
    let call = |vm: &mut Vm, case: &Method| {
        let folder = vm.set_up_file(FileKind::Root, Some(FileForm::Path), &[])?;
        vm.call(case.id, &[folder.unwrap()])
    };
    with_vm(program, settings, |vm| {
        let mut run = |case| settled(vm, |vm| call(vm, case), observe);
        (cases.iter().map(|it| (it.name.clone(), run(it)))).collect()
    })
}

fn in_world(world: u32) -> Settings {
    Settings {
        world,
        ..Settings::default()
    }
}

fn wary() -> Settings {
    Settings {
        is_wary: true,
        ..Settings::default()
    }
}

fn result(vm: &mut Vm, result: Run<Value>) -> String {
    let remark = if vm.events.unstable_control {
        " (unstable)"
    } else {
        ""
    };
    describe(vm, result) + remark
}

fn ending(_: &mut Vm, result: Run<Value>) -> String {
    match result {
        Err(Stop::End(ending)) => format!("{:?}: {}", ending.reason, ending.detail),
        _ => String::new(),
    }
}

fn check(major: u16, worlds: u32) {
    let jdk = judge::Jdk::find(major).unwrap();
    let ((program, classes), scratch) = (program_on(&jdk), tempfile::tempdir().unwrap());
    let mut java = jdk.tool("java");
    java.args(["-ea", "-XX:TieredStopAtLevel=1", "-cp"])
        .arg(classes);
    let output = java.arg("Judge").arg(scratch.path()).output().unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    let real = String::from_utf8(output.stdout).unwrap();
    let mut differences = String::new();
    for world in 0..worlds {
        for (name, simulated) in observe_each(&program, "Everyday", in_world(world), result) {
            let expected = real
                .lines()
                .find_map(|it| it.strip_prefix(&format!("{name}=")));
            if expected != Some(&simulated) {
                differences += &format!(
                    "{name}, world {world}\n  java: {expected:?}\n  SJVM: {simulated:?}\n"
                );
            }
        }
    }
    assert!(differences.is_empty(), "on JDK {major}:\n{differences}");
}

#[test]
fn files_agree_with_jdk_11() {
    check(11, 1);
}

#[test]
fn files_agree_with_jdk_17_in_every_world() {
    check(17, 4);
}

#[test]
fn files_agree_with_jdk_21() {
    check(21, 1);
}

#[test]
fn files_agree_with_jdk_25() {
    check(25, 1);
}

#[test]
fn nothing_leads_out_of_the_folder_or_differs_between_systems() {
    let (program, _) = program_on(&judge::Jdk::pinned().unwrap());
    for (name, ending) in observe_each(&program, "Escapes", in_world(0), ending) {
        assert!(ending.starts_with("OutsideWorld"), "{name}: {ending}");
    }
}

#[test]
fn harm_cannot_hide_behind_the_path_of_the_folder() {
    let (program, _) = program_on(&judge::Jdk::pinned().unwrap());
    let plain = observe_each(&program, "Wary", in_world(0), ending);
    for ((name, ending), (_, plain)) in observe_each(&program, "Wary", wary(), ending)
        .iter()
        .zip(plain)
    {
        assert_eq!(plain, "", "{name}");
        assert_eq!(
            name.starts_with("harmful"),
            !ending.is_empty(),
            "{name}: {ending}"
        );
    }
}

#[test]
fn what_a_real_folder_leaves_open_is_marked_or_varied() {
    let (program, _) = program_on(&judge::Jdk::pinned().unwrap());
    let worlds = [0, 1, 2, 3].map(|it| {
        observe_each(&program, "Unsettled", in_world(it), |vm, value| {
            assert!(value.is_ok(), "{value:?}");
            let is_marked = value.as_ref().is_ok_and(|it| it.is_unstable());
            if is_marked {
                "marked".into()
            } else {
                describe(vm, value)
            }
        })
    });
    for (at, (name, first)) in worlds[0].iter().enumerate() {
        let results = BTreeSet::from_iter(worlds.iter().map(|world| &world[at].1));
        assert!(
            first == "marked" || results.len() > 1,
            "{name} is always {first}"
        );
    }
}
