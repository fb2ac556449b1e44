//! Compiles a printed suite and replays it on a real JVM.
//!
//! One JVM serves every suite of a verifier. It is replaced only when it dies, or its check is cancelled.

pub mod confinement;
mod forcing;
mod jvm;
mod mockito;
mod runner;
mod stand_in;
mod test_classes;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::time::Duration;

use host::home::shown;
use itertools::Itertools;
use program::{ListedEntry, Program, Withheld};

pub use forcing::{Forced, RACE_CHECK};
use jvm::{Event, Installation, Jvm, Silence};
use mockito::MockitoJars;
pub use runner::Classes;
use runner::Runner;

const HEAP_LIMIT_MIB: u32 = 256;
/// Each test has finished on the SJVM, so one that is slow here mostly waits for a busy machine.
const TEST_TIME_LIMIT: Duration = Duration::from_secs(10);
/// For starting and compiling, where only a broken JVM stays silent for long.
const PATIENCE: Duration = Duration::from_secs(120);

/// A suite as Java source.
#[derive(Clone, Copy, Debug)]
pub struct Source<'a> {
    /// Such as `a.b.NameGeneratedTest`.
    pub class_name: &'a str,
    pub text: &'a str,
    /// For `javac --release`, clamped to between 8 and the JDK's own version.
    pub release: u16,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The suite does not compile.
    Rejected(Vec<CompileError>),
    /// The suite compiles. Every test that is not named here passed in the plain world. If all
    /// did, it passed in the others too.
    Ran(Vec<Failure>, Vec<Warning>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    pub line: usize,
    /// As `@SuppressWarnings` takes it.
    pub category: String,
}

/// What javac says about a suite.
#[derive(Default)]
struct Compilation {
    /// In the order of the source.
    tests: Vec<String>,
    errors: Vec<CompileError>,
    warnings: Vec<Warning>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CompileError {
    /// Counted from 1, or 0 for an error that belongs to no line.
    pub line: usize,
    pub message: String,
}

/// A test goes on after most failed assertions, so it may fail once for each of its lines.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    pub test: String,
    /// The line of the test method that was running. Unknown when the JVM went down.
    pub line: Option<usize>,
    pub kind: FailureKind,
    pub world: World,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FailureKind {
    Assertion,
    Threw,
    TimedOut,
    OutOfMemory,
    Exited,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum World {
    /// Source order, `assert` enabled, en_US and UTC.
    Plain,
    /// Other orders, locales and time zones, with and without `assert`.
    Varied,
}

#[derive(Debug, thiserror::Error)]
pub enum VerifyError {
    #[error("the Java at {} has no compiler, and checking a suite takes a full JDK", shown(.0))]
    NoCompiler(PathBuf),
    #[error("cannot start {}: {source}", shown(java))]
    Start {
        java: PathBuf,
        source: std::io::Error,
    },
    #[error("cannot prepare the folder in which suites are checked: {0}")]
    Folder(#[from] std::io::Error),
    #[error("the JVM that checks suites failed: {0}")]
    Jvm(String),
    #[error("the JVM that checks suites failed: it ended {0}")]
    Died(String),
}

/// One run through the tests, in a fresh class loader.
struct Pass {
    world: World,
    reorder: fn(&mut [String]),
    assertions: bool,
    locale: &'static str,
    time_zone: &'static str,
}

/// Turkish changes the case of `i` differently. Egyptian Arabic has its own digits, and here Thailand's
/// calendar. The zones lie far on either side of UTC, and not by whole hours.
const PASSES: [Pass; 3] = [
    Pass {
        world: World::Plain,
        reorder: |_| {},
        assertions: true,
        locale: "en-US",
        time_zone: "UTC",
    },
    Pass {
        world: World::Varied,
        reorder: <[String]>::reverse,
        assertions: false,
        locale: "tr-TR",
        time_zone: "Pacific/Chatham",
    },
    Pass {
        world: World::Varied,
        reorder: shuffle,
        assertions: true,
        locale: "ar-EG-u-ca-buddhist",
        time_zone: "Pacific/Marquesas",
    },
];

/// Orders by a fixed hash of the name, so that adding a test does not reorder the others.
fn shuffle(tests: &mut [String]) {
    tests.sort_by_cached_key(|name| {
        let mix = |hash: u64| hash.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(5);
        (name.bytes()).fold(1, |hash, byte| mix(hash ^ u64::from(byte)))
    });
}

pub struct Verifier {
    // Declared first, so that the processes are gone before their folder is.
    jvm: Option<Jvm>,
    runner: Runner,
    installation: Installation,
    test_time_limit: Duration,
    /// Those of the program that it was made for.
    surroundings: Option<Surroundings>,
}

/// All of a program that a JVM is told only once.
#[derive(PartialEq, Eq)]
struct Surroundings {
    java_home: PathBuf,
    classpath: Vec<ListedEntry>,
    compile_classpath: Vec<ListedEntry>,
    withheld: Vec<String>,
}

impl Surroundings {
    fn of(program: &Program) -> Self {
        Self {
            java_home: program.jdk().home().into(),
            classpath: program.real_classpath(),
            compile_classpath: program.compile_classpath(),
            withheld: program.withheld().names().map(Into::into).collect(),
        }
    }
}

impl Verifier {
    /// Starts no JVM yet.
    pub fn new(
        java_home: &Path,
        classpath: &[ListedEntry],
        withheld: &Withheld,
    ) -> Result<Verifier, VerifyError> {
        let installation = Installation::create(java_home, classpath, withheld)?;
        Ok(Verifier {
            jvm: None,
            runner: Runner::new(&installation),
            installation,
            test_time_limit: TEST_TIME_LIMIT,
            surroundings: None,
        })
    }

    pub fn of(program: &Program) -> Result<Self, VerifyError> {
        let around = Surroundings::of(program);
        let mut verifier = Self::new(&around.java_home, &around.classpath, program.withheld())?;
        let installation = &mut verifier.installation;
        installation.mockito = MockitoJars::of(program);
        let file = installation.folder.path().join(jvm::COMPILE_CLASSPATH);
        jvm::store_classpath(&file, &around.compile_classpath)?;
        verifier.surroundings = Some(around);
        Ok(verifier)
    }

    /// It reads the classes in folders anew for each suite, so those may have changed.
    pub fn suits(&self, program: &Program) -> bool {
        self.surroundings == Some(Surroundings::of(program))
    }

    /// Starts a JVM unless one runs, and does not wait for it. Where the runner has to be compiled,
    /// the first call starts only that.
    pub fn start(&mut self) -> Result<(), VerifyError> {
        if !self.runner.prepare(&self.installation)? {
            self.jvm = Some(self.take_jvm()?);
        }
        Ok(())
    }

    /// The same for a suite of this release that is not there yet. A new JVM warms its compiler up.
    pub fn warm_up(&mut self, release: u16) -> Result<(), VerifyError> {
        let is_new = self.jvm.is_none();
        self.start()?;
        if let Some(jvm) = self.jvm.as_mut().filter(|_| is_new) {
            jvm.send(&["warm-up", &release.to_string()]);
        }
        Ok(())
    }

    /// For a JVM that has been idle, and that the system may have ended meanwhile.
    pub fn forget_dead_jvm(&mut self) {
        self.jvm.take_if(|it| it.child.has_ended());
    }

    /// Has a running JVM start Mockito, and does not wait for that.
    pub fn warm_up_mockito(&mut self) {
        if let Some(jvm) = &mut self.jvm {
            jvm.send(&["mock"]);
        }
    }

    /// Compiles the suite and runs each test in each world, until it throws in one. The
    /// `proven` ones have passed in all before, and run only in the plain one.
    pub fn check(&mut self, suite: &Source, proven: &[&str]) -> Result<Verdict, VerifyError> {
        let has_exited = |it: &Failure| it.kind == FailureKind::Exited;
        // The system may have killed the JVM, so only a second death counts.
        match self.check_once(suite, proven, &PASSES) {
            Err(VerifyError::Died(_)) => self.check_once(suite, proven, &PASSES),
            Ok(Verdict::Ran(failures, _)) if failures.iter().any(has_exited) => {
                self.check_once(suite, proven, &PASSES)
            }
            result => result,
        }
    }

    /// Compiles the suite and runs each test in the plain world only, for so long at most.
    pub fn run_once(&mut self, suite: &Source, limit: Duration) -> Result<Verdict, VerifyError> {
        let usual = std::mem::replace(&mut self.test_time_limit, limit);
        let verdict = self.check_once(suite, &[], &PASSES[..1]);
        self.test_time_limit = usual;
        verdict
    }

    /// Compiles the suite, and runs none of its tests.
    pub fn compile_only(&mut self, suite: &Source) -> Result<Verdict, VerifyError> {
        self.check_once(suite, &[], &[])
    }

    fn check_once(
        &mut self,
        suite: &Source,
        proven: &[&str],
        passes: &[Pass],
    ) -> Result<Verdict, VerifyError> {
        let compiled = self.compile(suite)?;
        if !compiled.errors.is_empty() {
            return Ok(Verdict::Rejected(compiled.errors));
        }
        let mut failures: Vec<Failure> = Vec::new();
        for pass in passes {
            let mut order = compiled.tests.clone();
            // A test that will only lose an assertion still has to meet the others in each order.
            let is_lost = |it: &&Failure| it.kind != FailureKind::Assertion;
            order.retain(|test| failures.iter().filter(is_lost).all(|it| it.test != *test));
            order.retain(|test| pass.world == World::Plain || !proven.contains(&test.as_str()));
            (pass.reorder)(&mut order);
            let mut remaining = &order[..];
            while !remaining.is_empty() {
                let settled = self.run(suite.class_name, pass, remaining, &mut failures)?;
                remaining = &remaining[settled..];
            }
            // Others will take the place of these tests, and then the whole suite is checked.
            if pass.world == World::Plain && !failures.is_empty() {
                break;
            }
        }
        let first = failures
            .into_iter()
            .unique_by(|it| (it.test.clone(), it.line));
        Ok(Verdict::Ran(first.collect(), compiled.warnings))
    }

    fn compile(&mut self, suite: &Source) -> Result<Compilation, VerifyError> {
        let mut jvm = self.take_jvm()?;
        self.installation.store_suite(suite.text)?;
        jvm.send(&["compile", suite.class_name, &suite.release.to_string()]);
        let mut compilation = Compilation::default();
        loop {
            match jvm.receive(PATIENCE) {
                Ok(Event::Test(name)) => compilation.tests.push(name),
                Ok(Event::Error(error)) => compilation.errors.push(error),
                Ok(Event::Warning(warning)) => compilation.warnings.push(warning),
                Ok(Event::Done) => break,
                other => return Err(self.installation.explain(other)),
            }
        }
        self.jvm = Some(jvm);
        compilation.errors.sort_by_key(|error| error.line);
        Ok(compilation)
    }

    /// Runs tests until one takes the JVM down, and says how many got a result.
    fn run(
        &mut self,
        class_name: &str,
        pass: &Pass,
        tests: &[String],
        failures: &mut Vec<Failure>,
    ) -> Result<usize, VerifyError> {
        let mut jvm = self.take_jvm()?;
        let assertions = pass.assertions.to_string();
        let mut command = vec!["run", class_name, &assertions, pass.locale, pass.time_zone];
        command.extend(tests.iter().map(String::as_str));
        jvm.send(&command);
        match jvm.receive(PATIENCE) {
            Ok(Event::Done) => {}
            other => return Err(self.installation.explain(other)),
        }
        for (index, test) in tests.iter().enumerate() {
            let mut fail = |kind, line, message| {
                failures.push(Failure {
                    test: test.clone(),
                    line,
                    kind,
                    world: pass.world,
                    message,
                });
            };
            loop {
                match jvm.receive(self.test_time_limit) {
                    Ok(Event::Done) => break,
                    Ok(Event::Failed(kind, line, message)) => fail(kind, line, message),
                    Err(silence) => {
                        let (kind, message) = self.blame(&silence);
                        fail(kind, None, message);
                        return Ok(index + 1);
                    }
                    other => return Err(self.installation.explain(other)),
                }
            }
        }
        self.jvm = Some(jvm);
        Ok(tests.len())
    }

    fn blame(&self, silence: &Silence) -> (FailureKind, String) {
        use FailureKind::*;
        let limit = self.test_time_limit;
        match silence {
            Silence::TimedOut => (TimedOut, format!("ran for more than {limit:?}")),
            Silence::OutOfMemory => (
                OutOfMemory,
                format!("needed more than {HEAP_LIMIT_MIB} MiB"),
            ),
            Silence::Exited { status, .. } => (Exited, format!("ended the JVM ({status})")),
        }
    }

    /// The caller puts the JVM back only if it is in a known state. Dropping it kills it.
    fn take_jvm(&mut self) -> Result<Jvm, VerifyError> {
        match self.jvm.take() {
            Some(jvm) => Ok(jvm),
            None => self.runner.launch(&self.installation),
        }
    }
}
