//! Times a new process up to its first finished path. Fails if that takes longer than promised.
//!
//! The process is this program again, which does what `generate` does. The clock stops at the end
//! of the first round, which holds many paths, so the first one came earlier.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::time::{Duration, Instant};

use engine::goals::Criteria;
use engine::harness::{RunnerPool, Subject};
use engine::search::{Options, Search};
use program::{Jdk, Program};
use sjvm::Settings;

const SUBJECTS: [(&str, Duration); 2] = [
    ("Counter", Duration::from_millis(100)),
    ("Price", Duration::from_millis(500)),
];
const RUNS: usize = 11;
const CHILD: &str = "--first-round";

fn first_round(java_home: &Path, classes: PathBuf, class: &str) {
    let program = Program::open(Jdk::locate(Some(java_home)).unwrap(), &[classes]).unwrap();
    let class = program.load(class).unwrap();
    let subject = Subject::analyse(
        &program,
        class,
        &[],
        Default::default(),
        Criteria::default(),
    );
    let pool = RunnerPool::new(&subject, Settings::default()).unwrap();
    let mut search = Search::new(pool, Options::default());
    search.round();
    let has_finished = |call| matches!(search.statistics.call_endings.get(call), Some(None));
    assert!(subject.catalog.targets().all(has_finished));
    println!();
}

fn time(java_home: &Path, classes: &Path, class: &str) -> Duration {
    let start = Instant::now();
    let mut child = Command::new(std::env::current_exe().unwrap())
        .args([CHILD.as_ref(), java_home, classes, class.as_ref()])
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let signal = child.stdout.take().unwrap().read_exact(&mut [0]);
    let time = start.elapsed();
    assert!(child.wait().unwrap().success() && signal.is_ok());
    time
}

fn main() -> ExitCode {
    if let [_, flag, java_home, classes, class] = &std::env::args().collect::<Vec<_>>()[..]
        && flag == CHILD
    {
        first_round(java_home.as_ref(), classes.into(), class);
        return ExitCode::SUCCESS;
    }
    let classes = judge::fixtures("testdata/startup").unwrap();
    let mut code = ExitCode::SUCCESS;
    println!("| Class | JDK | Least | Median | Bar |\n|---|--:|--:|--:|--:|");
    for (class, bar) in SUBJECTS {
        for jdk in judge::Jdk::installed()
            .iter()
            .filter(|it| it.major() >= judge::PINNED_JDK)
        {
            let mut times = [(); RUNS].map(|()| time(jdk.home(), &classes, class));
            times.sort();
            let (major, least, median) = (jdk.major(), times[0], times[RUNS / 2]);
            println!("| {class} | {major} | {least:.0?} | {median:.0?} | {bar:?} |");
            if median > bar {
                code = ExitCode::FAILURE;
            }
        }
    }
    code
}
