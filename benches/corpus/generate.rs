//! Runs the binary on one class, and watches its time and memory from outside.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::thread;
use std::time::{Duration, Instant};

use judge::Jdk;
use serde::Deserialize;

use crate::Result;
use crate::subjects::Subject;

const POLL_INTERVAL: Duration = Duration::from_millis(20);

pub struct Generator {
    pub binary: PathBuf,
    pub jdk: Jdk,
    pub out: PathBuf,
    pub flags: Vec<String>,
}

pub struct Generation {
    pub seconds: f64,
    /// Peak resident memory of suitesmith alone.
    pub own_mib: f64,
    /// The same for its largest child, which is the JVM that verifies.
    pub jvm_mib: f64,
    pub suite: std::result::Result<Written, String>,
}

/// An entry of `classes` in the binary's JSON.
#[derive(Deserialize)]
pub struct Written {
    pub file: PathBuf,
    pub branches: usize,
    pub branches_covered: usize,
    pub rounds: usize,
    #[serde(skip)]
    pub lines: usize,
}

#[derive(Deserialize)]
struct Output {
    classes: Vec<Written>,
}

impl Generator {
    /// The folder of a seed's suites, and a class's JSON in it.
    fn paths(&self, subject: &Subject, seed: u64) -> (PathBuf, PathBuf) {
        let out = self.out.join(format!("seed-{seed}"));
        let json = out.join(format!("{}.json", subject.name()));
        (out, json)
    }

    /// What an earlier run left. Its time and memory are unknown.
    pub fn kept(&self, subject: &Subject, seed: u64) -> Generation {
        Generation {
            seconds: f64::NAN,
            own_mib: f64::NAN,
            jvm_mib: f64::NAN,
            suite: suite_in(&self.paths(subject, seed).1),
        }
    }

    pub fn run(&self, subject: &Subject, seed: u64) -> Result<Generation> {
        let (out, json) = self.paths(subject, seed);
        fs::create_dir_all(&out)?;
        let log = json.with_extension("log");
        // What an earlier run left must not count as this one's work.
        let earlier = out.join(subject.class.replace('.', "/") + "GeneratedTest.java");
        if earlier.exists() {
            fs::remove_file(earlier)?;
        }

        let start = Instant::now();
        let mut child = Command::new(&self.binary)
            .args(["generate", "--json", "--class", &subject.class])
            .args(["--classpath", &judge::classpath(&subject.classpath)?])
            .args(["--seed", &seed.to_string(), "--java-home"])
            .args([self.jdk.home(), Path::new("--out"), &out])
            .args(&self.flags)
            .stdout(File::create(&json)?)
            .stderr(File::create(&log)?)
            .spawn()
            .map_err(|error| format!("cannot run {}: {error}", self.binary.display()))?;
        let pid = child.id().to_string();
        let (mut own_mib, mut jvm_mib) = (f64::NAN, f64::NAN);
        let status = loop {
            if let Some(status) = child.try_wait()? {
                break status;
            }
            own_mib = peak_mib(&pid).into_iter().fold(own_mib, f64::max);
            jvm_mib =
                (children(&pid).iter().filter_map(|pid| peak_mib(pid))).fold(jvm_mib, f64::max);
            thread::sleep(POLL_INTERVAL);
        };
        let seconds = start.elapsed().as_secs_f64();
        let suite = if status.success() {
            suite_in(&json)
        } else {
            Err(format!("no suite ({status}), see {}", log.display()))
        };
        Ok(Generation {
            seconds,
            own_mib,
            jvm_mib,
            suite,
        })
    }
}

fn suite_in(json: &Path) -> std::result::Result<Written, String> {
    read_suite(json).map_err(|error| format!("no suite in {}: {error}", json.display()))
}

fn read_suite(json: &Path) -> Result<Written> {
    let mut output: Output = serde_json::from_slice(&fs::read(json)?)?;
    let mut written = output.classes.pop().ok_or("`classes` is empty")?;
    written.lines = fs::read_to_string(&written.file)?.lines().count();
    Ok(written)
}

/// Linux's high-water mark, so a peak between two polls is not lost.
fn peak_mib(pid: &str) -> Option<f64> {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    let kib = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(kib.trim_end_matches("kB").trim().parse::<f64>().ok()? / 1024.0)
}

fn children(pid: &str) -> Vec<String> {
    let threads = fs::read_dir(format!("/proc/{pid}/task"))
        .into_iter()
        .flatten()
        .flatten();
    let lists: String = threads
        .filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok())
        .collect();
    lists.split_whitespace().map(str::to_owned).collect()
}
