//! Seeded damage to class files and jars, taken through loading, analysis, search and printing.
//!
//! `SUITESMITH_SEEDS=0..10000 cargo test --test input corruption -- --nocapture` runs other seeds.
//! They run in child processes, whose memory and processor time are capped.

use std::collections::BTreeMap;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use engine::goals::Criteria;
use engine::harness::{RunnerPool, Subject};
use engine::search::{Options, Search};
use fastrand::Rng;
use program::{Jdk, Program};
use sjvm::Settings;
use suitesmith::internals::{assign_names, more_tests, print_suite};

use crate::damage;
use crate::files::{MANIFEST, jar, java_home, write};

const SEEDS: &str = "SUITESMITH_SEEDS";
const IS_CHILD: &str = "SUITESMITH_IS_CHILD";
const QUICK: Range<u64> = 0..150;
const SEEDS_PER_CHILD: u64 = 200;
/// 1 GiB, and two minutes of the processor.
const CAPS: &str = "ulimit -d 1048576 && ulimit -t 120 && exec \"$@\"";

/// Each class, and the classes under test that lead to it.
const CLASSES: [(&str, &[&str]); 7] = [
    ("Item", &["Item", "Shelf", "Parcel"]),
    ("Meter", &["Meter", "Scale"]),
    ("Parcel", &["Parcel", "Shelf"]),
    ("Scale", &["Scale"]),
    ("Shelf", &["Shelf"]),
    ("Shelf$Cursor", &["Shelf"]),
    ("Size", &["Size", "Parcel"]),
];

/// Damages one file, and says how far that got.
fn run(seed: u64, classes: &Path, java_home: &Path) -> &'static str {
    let (mut rng, folder) = (Rng::with_seed(seed), tempfile::tempdir().unwrap());
    let victim = rng.usize(..CLASSES.len());
    let mut files = CLASSES.map(|(name, _)| {
        let name = format!("varied/{name}.class");
        let bytes = fs::read(classes.join(&name)).unwrap();
        (name, bytes)
    });
    let damages_archive = rng.u8(..5) == 0;
    if !damages_archive {
        damage::class(&mut files[victim].1, &mut rng);
    }
    let mut files: Vec<_> = files.iter().map(|it| (it.0.as_str(), &it.1[..])).collect();
    files.push((
        MANIFEST,
        b"Multi-Release: true\nClass-Path: app.jar a%20b/\n",
    ));
    let mut archive = jar(&files);
    if damages_archive {
        let nests = rng.bool();
        if nests {
            archive = jar(&[
                ("BOOT-INF/classes/a", b"a"),
                ("BOOT-INF/lib/a.jar", &archive),
            ]);
        }
        // The directory is at the end.
        let start = if rng.bool() {
            0
        } else {
            archive.len() - if nests { 150 } else { 500 }
        };
        let mut end = archive.split_off(start);
        damage::bytes(&mut end, &mut rng);
        archive.extend(end);
    }
    let jdk = Jdk::locate(Some(java_home)).unwrap();
    let Ok(program) = Program::open(jdk, &[write(&folder, "app.jar", &archive)]) else {
        return "archive refused";
    };
    let name = format!("varied/{}", rng.choice(CLASSES[victim].1).unwrap());
    let Ok(class) = program.load(&name) else {
        return "class refused";
    };
    let subject = Subject::analyse(
        &program,
        class,
        &[],
        Default::default(),
        Criteria::default(),
    );
    let pool = RunnerPool::new(&subject, Settings::default()).unwrap();
    let mut search = Search::new(pool, Options::default());
    if search.has_wanted_goals() {
        search.round();
    }
    if rng.u8(..8) != 0 {
        return "searched";
    }
    search.findings();
    let mut tests = more_tests(&mut search, (&[], &Default::default()), &Default::default());
    assign_names(&subject, &mut tests);
    print_suite(&subject, &tests, Default::default());
    "searched and printed"
}

fn run_here(seeds: Range<u64>) {
    let (classes, java_home) = (
        judge::fixtures("testdata/input/varied").unwrap(),
        java_home(),
    );
    let threads = rayon::ThreadPoolBuilder::new().num_threads(1);
    threads.stack_size(128 << 20).build().unwrap().install(|| {
        for seed in seeds {
            let outcome = catch_unwind(AssertUnwindSafe(|| run(seed, &classes, &java_home)));
            println!("\noutcome: {}", outcome.unwrap_or("panicked"));
        }
    });
}

/// The outcome of each seed, up to one that takes the process down.
fn run_in_child(seeds: &Range<u64>) -> Vec<String> {
    let output = Command::new("sh")
        .args(["-c", CAPS, "sh"])
        .arg(env::current_exe().unwrap())
        .args([
            "--exact",
            "corruption::gives_no_panic_and_no_hang",
            "--nocapture",
        ])
        .envs([(SEEDS, format!("{seeds:?}").as_str()), (IS_CHILD, "")])
        .output()
        .unwrap();
    eprint!("{}", String::from_utf8_lossy(&output.stderr));
    let printed = String::from_utf8_lossy(&output.stdout);
    let outcomes = printed
        .lines()
        .filter_map(|it| it.strip_prefix("outcome: "));
    let mut outcomes: Vec<String> = outcomes.map(String::from).collect();
    if outcomes.len() < seeds.clone().count() {
        outcomes.push(format!("ended by {}", output.status));
    }
    outcomes
}

#[test]
fn gives_no_panic_and_no_hang() {
    let seeds = env::var(SEEDS).map_or(QUICK, |text| {
        let (start, end) = text.split_once("..").expect("a range such as 0..10000");
        start.parse().unwrap()..end.parse().unwrap()
    });
    if env::var_os(IS_CHILD).is_some() {
        return run_here(seeds);
    }
    judge::fixtures("testdata/input/varied").unwrap();
    let (mut counts, mut failed, mut next) =
        (BTreeMap::<String, u64>::new(), Vec::new(), seeds.start);
    while next < seeds.end {
        for outcome in run_in_child(&(next..seeds.end.min(next + SEEDS_PER_CHILD))) {
            if !outcome.ends_with("refused") && !outcome.starts_with("searched") {
                println!("seed {next} {outcome}");
                failed.push(next);
            }
            *counts.entry(outcome).or_default() += 1;
            next += 1;
        }
        println!("up to seed {next}: {counts:?}");
    }
    assert!(failed.is_empty(), "these seeds failed: {failed:?}");
}
