//! Runs the binary on one class, and watches its time and memory from outside.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use judge::Jdk;
use serde::Deserialize;

use crate::memory::{self, Usage};
use crate::subjects::Subject;
use crate::{Result, hollow};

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
    /// The same for the JVM that verifies.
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
    #[serde(skip)]
    pub hollow: usize,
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

        let usage = memory::watch(
            Command::new(&self.binary)
                .args(["generate", "--json", "--class", &subject.class])
                .args(["--classpath", &judge::classpath(&subject.classpath)?])
                .args(["--seed", &seed.to_string(), "--java-home"])
                .args([self.jdk.home(), Path::new("--out"), &out])
                .args(&self.flags)
                .stdout(File::create(&json)?)
                .stderr(File::create(&log)?),
        )?;
        let Usage {
            status,
            seconds,
            own_mib,
            jvm_mib,
        } = usage;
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
    let text = fs::read_to_string(&written.file)?;
    (written.lines, written.hollow) = (text.lines().count(), hollow::count(&text));
    Ok(written)
}
