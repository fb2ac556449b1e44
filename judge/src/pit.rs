//! Has PIT's default mutators judge how many changes to a class its suite notices.

use std::path::Path;
use std::{fmt, fs};

use crate::{Error, JUNIT, Jdk, Result, Suite, cache, classpath, jars, succeed};

const TOOLS: [&str; 8] = [
    JUNIT,
    "org.pitest:pitest:1.17.0",
    "org.pitest:pitest-entry:1.17.0",
    "org.pitest:pitest-command-line:1.17.0",
    "org.pitest:pitest-junit5-plugin:1.2.1",
    "org.apache.commons:commons-text:1.10.0",
    "org.apache.commons:commons-lang3:3.12.0",
    "net.sf.jopt-simple:jopt-simple:4.9",
];
const QUICK_JVM: [&str; 2] = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"];
/// PIT counts a mutant that times out as killed, so a shorter wait would flatter a busy machine.
const TIMEOUT_MILLIS: &str = "1500";

/// The mutants of the measured classes with their nested classes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Mutation {
    pub total: usize,
    /// Of the killed mutants, those that only ran out of time.
    pub timed_out: usize,
    /// In the order of the source.
    pub survivors: Vec<Survivor>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Survivor {
    pub line: usize,
    /// Such as `Outer$Inner.put`.
    pub method: String,
    /// Such as `ConditionalsBoundary`.
    pub mutator: String,
    /// Whether any test ran it.
    pub reached: bool,
}

/// Runs PIT on the pinned JDK. The suite must pass.
pub fn mutate(suite: &Suite) -> Result<Mutation> {
    let (jdk, tools) = (Jdk::pinned()?, jars(&TOOLS)?);
    let folder = tempfile::tempdir_in(cache::folder("tmp")?)?;
    let tests = folder.path().join("tests");
    succeed(
        jdk.tool("javac")
            .args(QUICK_JVM.map(|option| format!("-J{option}")))
            .args(["-proc:none", "-nowarn", "-cp"])
            .arg(classpath(suite.classpath.iter().chain(&tools[..1]))?)
            .args([Path::new("-d"), &tests, &suite.source]),
    )?;
    let targets: Vec<_> = (suite.measured.iter())
        .map(|class| format!("{class},{class}$*"))
        .collect();
    let name = suite.source.file_stem().unwrap_or_default().display();
    let code = classpath(&suite.classpath)?;
    // The code under test comes first, since PIT needs other versions of some libraries.
    let everything = classpath(suite.classpath.iter().chain([&tests]).chain(&tools))?;
    let as_list = |path: &str| path.replace(':', ",");
    succeed(
        jdk.tool("java")
            .args(QUICK_JVM)
            .args(["-cp", &classpath(&tools)?])
            .arg("org.pitest.mutationtest.commandline.MutationCoverageReport")
            .args(["--includeLaunchClasspath=false", "--classPath"])
            .arg(as_list(&everything))
            .args(["--mutableCodePaths", &as_list(&code)])
            .args(["--targetClasses", &targets.join(",")])
            .args(["--targetTests", &format!("*{name}")])
            .args(["--timeoutConst", TIMEOUT_MILLIS])
            .arg(format!("--jvmArgs={},-Xmx256m", QUICK_JVM.join(",")))
            .args(["--failWhenNoMutations=false", "--outputFormats=CSV"])
            .args(["--sourceDirs=.", "--reportDir=."])
            .current_dir(&folder),
    )?;
    let mut mutation = Mutation::default();
    let report = fs::read_to_string(folder.path().join("mutations.csv")).unwrap_or_default();
    for line in report.lines() {
        (mutation.record(line)).ok_or_else(|| Error(format!("PIT wrote `{line}`")))?;
    }
    mutation.survivors.sort();
    Ok(mutation)
}

impl Mutation {
    /// PIT's mutation score, in which unreached mutants count. 100 if there are no mutants.
    pub fn percent(&self) -> f64 {
        match self.total {
            0 => 100.0,
            total => 100.0 * (total - self.survivors.len()) as f64 / total as f64,
        }
    }

    fn record(&mut self, line: &str) -> Option<()> {
        let fields: Vec<_> = line.split(',').collect();
        let [_, class, mutator, method, line, status, ..] = fields[..] else {
            return None;
        };
        let simple = |name: &str| name.rsplit('.').next().unwrap_or_default().to_owned();
        self.total += 1;
        match status {
            "TIMED_OUT" => self.timed_out += 1,
            "SURVIVED" | "NO_COVERAGE" => self.survivors.push(Survivor {
                line: line.parse().ok()?,
                method: format!("{}.{method}", simple(class)),
                mutator: simple(mutator).replace("Mutator", ""),
                reached: status == "SURVIVED",
            }),
            _ => {}
        }
        Some(())
    }
}

impl fmt::Display for Survivor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Survivor {
            line,
            method,
            mutator,
            reached,
        } = self;
        let fate = if *reached { "survived" } else { "unreached" };
        write!(f, "line {line}: {mutator} {fate} in {method}")
    }
}
