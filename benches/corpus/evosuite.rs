//! Runs EvoSuite on JDK 8, and has JaCoCo judge its suite there.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use judge::Jdk;

use crate::subjects::{EvoSuite, Subject};
use crate::{Result, memory};

/// The last release on Maven Central, which needs JDK 8.
const EVOSUITE: &str = "org.evosuite:evosuite-master:1.0.6";
const TIMELINE: &str = "BranchCoverageTimeline";

pub struct Peer {
    jdk: Jdk,
    jar: PathBuf,
    out: PathBuf,
    search_seconds: u32,
    seed: u64,
}

impl Peer {
    pub fn new(out: &Path, search_seconds: u32, seed: u64) -> Result<Self> {
        Ok(Self {
            jdk: Jdk::find(8).map_err(|_| "EvoSuite needs JDK 8. Run scripts/setup --peer.")?,
            jar: judge::jar(EVOSUITE)?,
            out: std::path::absolute(out)?.join(format!("evosuite-{search_seconds}s-seed-{seed}")),
            search_seconds,
            seed,
        })
    }

    /// `None` if it writes no suite that compiles, as for a class that it cannot load.
    pub fn measure(&self, subject: &Subject, is_kept: bool) -> Result<Option<EvoSuite>> {
        let folder = self.out.join(subject.name());
        if !is_kept {
            self.generate(subject, &folder)?;
        }
        let seconds: f64 = fs::read_to_string(folder.join("seconds"))?.parse()?;
        let stem = folder
            .join("evosuite-tests")
            .join(subject.class.replace('.', "/"));
        let sources = ["", "_scaffolding"].map(|it| format!("{}_ESTest{it}.java", stem.display()));
        let Some(percent) = self.judge(subject, &folder, &sources)? else {
            eprintln!(
                "{}: EvoSuite has no suite, see {}",
                subject.name(),
                folder.display()
            );
            return Ok(None);
        };
        let source = fs::read_to_string(&sources[0])?;
        eprintln!(
            "{}: EvoSuite has {percent:.1}% after {seconds:.0} s",
            subject.name()
        );
        Ok(Some(EvoSuite {
            percent,
            seconds,
            tests: source.matches("@Test").count() as f64,
            lines: source.lines().count() as f64,
            timeline: timeline(&folder)?,
        }))
    }

    fn generate(&self, subject: &Subject, folder: &Path) -> Result<()> {
        if folder.exists() {
            fs::remove_dir_all(folder)?;
        }
        fs::create_dir_all(folder)?;
        let usage = memory::watch(
            self.tool("java", folder, "generate.log")?
                .args([Path::new("-jar"), &self.jar])
                .args(["-class", &subject.class, "-seed", &self.seed.to_string()])
                .args(["-projectCP", &judge::classpath(&subject.classpath)?])
                .arg(format!("-Dsearch_budget={}", self.search_seconds))
                .arg(format!("-Doutput_variables={TIMELINE}"))
                .args(["-Dtimeline_interval=1000", "-Dshow_progress=false"])
                // JaCoCo would not know the classes that a loader of EvoSuite's has rewritten.
                .arg("-Duse_separate_classloader=false"),
        )?;
        Ok(fs::write(
            folder.join("seconds"),
            usage.seconds.to_string(),
        )?)
    }

    /// What a test covers counts even if it fails.
    fn judge(&self, subject: &Subject, folder: &Path, sources: &[String]) -> Result<Option<f64>> {
        let (classes, recorded) = (folder.join("classes"), folder.join("jacoco.exec"));
        fs::create_dir_all(&classes)?;
        // Its runner attaches an agent through this.
        let attacher = self.jdk.home().join("lib/tools.jar");
        let entries = subject
            .classpath
            .iter()
            .chain([&classes, &self.jar, &attacher]);
        let classpath = judge::classpath(entries)?;
        let mut javac = self.tool("javac", folder, "javac.log")?;
        javac
            .args(["-encoding", "UTF-8", "-cp", &classpath, "-d"])
            .arg(&classes)
            .args(sources);
        if !javac.status()?.success() {
            return Ok(None);
        }
        let (agent, class) = (judge::jar(judge::JACOCO_AGENT)?, &subject.class);
        self.tool("java", folder, "junit.log")?
            .arg(format!(
                "-javaagent:{}=destfile={},append=false,includes={class}:{class}$*",
                agent.display(),
                recorded.display()
            ))
            .args(["-cp", &classpath, "org.junit.runner.JUnitCore"])
            .arg(format!("{class}_ESTest"))
            .status()?;
        let coverage = judge::count_recorded(&subject.classpath, vec![class.clone()], &recorded)?;
        Ok(Some(coverage[0].percent()))
    }

    fn tool(&self, name: &str, folder: &Path, log: &str) -> Result<Command> {
        let (mut command, log) = (self.jdk.tool(name), File::create(folder.join(log))?);
        command
            .env("JAVA_HOME", self.jdk.home())
            .current_dir(folder);
        command.stderr(log.try_clone()?).stdout(log);
        Ok(command)
    }
}

/// Its report has a column for each second, and one row.
fn timeline(folder: &Path) -> Result<Vec<f64>> {
    let report = fs::read_to_string(folder.join("evosuite-report/statistics.csv"))?;
    let row = report
        .lines()
        .nth(1)
        .ok_or("EvoSuite's report has no row")?;
    row.split(',')
        .map(|it| Ok(100.0 * it.parse::<f64>()?))
        .collect()
}
