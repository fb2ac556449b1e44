//! Runs suites under JUnit and JaCoCo.

use std::ffi::OsStr;
use std::fs;
use std::path::{self, PathBuf};
use std::process::{Output, Stdio};

use crate::jdk::{NEWEST_JDK, PINNED_JDK};
use crate::{Error, JACOCO_AGENT, JUNIT, Jdk, Report, Result, cache, classpath, jars};

const TOOLS: [&str; 6] = [
    JUNIT,
    JACOCO_AGENT,
    "org.jacoco:org.jacoco.core:0.8.14",
    "org.ow2.asm:asm:9.9",
    "org.ow2.asm:asm-commons:9.9",
    "org.ow2.asm:asm-tree:9.9",
];
/// The oldest JDK that may run the judge.
const DRIVER_RELEASE: u16 = 11;

/// One file of JUnit 5 or JUnit 4 tests.
#[derive(Clone, Debug)]
pub struct Suite {
    pub source: PathBuf,
    /// What the suite needs besides JUnit.
    pub classpath: Vec<PathBuf>,
    /// The classes whose branches are counted, such as `a.b.Name`.
    pub measured: Vec<String>,
    /// For `javac --release`. The JDK's own if `None`.
    pub release: Option<u16>,
}

impl Suite {
    pub fn new(source: impl Into<PathBuf>, class: &str, classpath: &[PathBuf]) -> Suite {
        Suite {
            source: source.into(),
            classpath: classpath.to_vec(),
            measured: vec![class.to_owned()],
            release: None,
        }
    }
}

/// Judges suites on the pinned JDK with `assert` enabled, and gives a report for each.
///
/// They share a JVM, so hand over as many as you can at once. Each has its own class loader and
/// its own figures.
pub fn run(suites: &[Suite]) -> Result<Vec<Report>> {
    Jdk::pinned()?.judge(suites, &["-ea"])
}

/// Runs each suite `times` times in random order, shared between the pinned JDK and the newest,
/// in two locales, time zones and default charsets, with and without `assert`.
///
/// A report sums up all runs of its suite, and has no coverage.
pub fn repeat(suites: &[Suite], times: usize) -> Result<Vec<Report>> {
    let unmeasured = |suite: &Suite| Suite {
        measured: Vec::new(),
        ..suite.clone()
    };
    let suites: Vec<_> = suites.iter().map(unmeasured).collect();
    let mut sums = vec![Report::default(); suites.len()];
    for (major, charset, runs) in [
        (PINNED_JDK, "ISO-8859-1", times.div_ceil(2)),
        (NEWEST_JDK, "UTF-8", times / 2),
    ] {
        if runs == 0 {
            continue;
        }
        let runs = format!("-Djudge.shuffled={runs}");
        let charset = format!("-Dfile.encoding={charset}");
        let reports = Jdk::find(major)?.judge(&suites, &[&runs, &charset])?;
        for (sum, report) in sums.iter_mut().zip(reports) {
            sum.errors.extend(report.errors);
            sum.warnings.extend(report.warnings);
            sum.failed.extend(report.failed);
            sum.passed += report.passed;
        }
    }
    Ok(sums)
}

impl Jdk {
    /// Like [`run`], on this JDK and with these options, which may also set JUnit's properties.
    pub fn judge(&self, suites: &[Suite], jvm_options: &[&str]) -> Result<Vec<Report>> {
        let mut reports = Vec::new();
        while reports.len() < suites.len() {
            reports.extend(self.judge_in_one_jvm(&suites[reports.len()..], jvm_options)?);
        }
        Ok(reports)
    }

    /// Runs compiled test classes in this order, in one JVM and one class loader, as a build does.
    ///
    /// The option `-Djudge.seed=N` chooses the order within each class, and
    /// `-Djudge.concurrent=true` runs all classes and methods at once.
    pub fn run_together(
        &self,
        entries: &[PathBuf],
        classes: &[impl AsRef<OsStr>],
        jvm_options: &[impl AsRef<OsStr>],
    ) -> Result<Report> {
        let tools = jars(&TOOLS)?;
        let driver = Jdk::pinned()?.compile("judge/java", DRIVER_RELEASE, &tools)?;
        let folder = tempfile::tempdir_in(cache::folder("tmp")?)?;
        let results = folder.path().join("results");
        let entries = classpath([&tools[0], &driver].into_iter().chain(entries))?;
        let output = self
            .tool("java")
            .args(["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx1g"])
            .args(jvm_options)
            .args(["-cp", &entries, "Together"])
            .arg(&results)
            .args(classes)
            .current_dir(&folder)
            .stdout(Stdio::null())
            .output()?;
        let results = fs::read_to_string(results).unwrap_or_default();
        let mut report = Report::default();
        for line in results.lines().filter(|&line| line != "end") {
            (report.record(&line.split('\t').collect::<Vec<_>>()))
                .ok_or_else(|| Error(format!("the judge wrote `{line}`")))?;
        }
        if results.lines().last() != Some("end") {
            report.errors.push(death(&output));
        }
        Ok(report)
    }

    /// Reports on at least one suite, and stops after one that ends the JVM.
    fn judge_in_one_jvm(&self, suites: &[Suite], jvm_options: &[&str]) -> Result<Vec<Report>> {
        let tools = jars(&TOOLS)?;
        let (junit, agent) = (&tools[0], &tools[1]);
        let driver = Jdk::pinned()?.compile("judge/java", DRIVER_RELEASE, &tools)?;
        let folder = tempfile::tempdir_in(cache::folder("tmp")?)?;
        let work = folder.path().join("work");
        fs::create_dir(&work)?;
        let jobs: Result<String> = suites.iter().map(|suite| self.job(suite)).collect();
        fs::write(folder.path().join("jobs"), jobs?)?;
        let includes: Vec<_> = (suites.iter().flat_map(|suite| &suite.measured))
            .map(|class| format!("{class}:{class}$*"))
            .collect();
        let output = self
            .tool("java")
            .args(["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx1g"])
            .args([
                "-Duser.language=en",
                "-Duser.country=US",
                "-Duser.timezone=UTC",
            ])
            .arg(format!(
                "-javaagent:{}=output=none,includes={}",
                agent.display(),
                includes.join(":")
            ))
            .args(jvm_options)
            .args(["-cp", &classpath(tools.iter().chain([&driver]))?, "Judge"])
            .args([folder.path(), junit])
            .current_dir(work)
            .stdout(Stdio::null())
            .output()?;

        let mut reports: Vec<Report> = Vec::new();
        let mut finished = 0;
        let results = fs::read_to_string(folder.path().join("results")).unwrap_or_default();
        for line in results.lines() {
            match line {
                "begin" => reports.push(Report::default()),
                "end" => finished += 1,
                _ => (reports.last_mut())
                    .and_then(|report| report.record(&line.split('\t').collect::<Vec<_>>()))
                    .ok_or_else(|| Error(format!("the judge wrote `{line}`")))?,
            }
        }
        let death = death(&output);
        if reports.is_empty() {
            return Err(Error(death));
        }
        if let Some(unfinished) = reports.get_mut(finished) {
            unfinished.errors.push(death);
        }
        Ok(reports)
    }

    fn job(&self, suite: &Suite) -> Result<String> {
        let mut fields = vec![
            path::absolute(&suite.source)?.display().to_string(),
            suite.release.unwrap_or(self.major()).to_string(),
            classpath(&suite.classpath)?,
        ];
        fields.extend(suite.measured.iter().cloned());
        Ok(fields.join("\t") + "\n")
    }
}

fn death(output: &Output) -> String {
    let stderr = String::from_utf8_lossy(&output.stderr);
    format!("the JVM ended ({}) {stderr}", output.status)
}
