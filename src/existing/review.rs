//! Finds the members of a suite that no longer compile, and the tests that no longer pass.

use std::collections::BTreeMap;
use std::path::PathBuf;

use engine::harness::Subject;
use engine::harness::compiled::TestEnd;
use program::{ClassId, Program};
use rustc_hash::FxHashSet;
use sjvm::Reason;

use super::trial::Tried;
use crate::project::suite_file::outline::Member;
use crate::project::suite_file::record::short_hash;
use crate::project::suite_file::{Hidden, SuiteFile};
use crate::verify::{CompileError, Source, Verdict, Verifier, VerifyError, World, confinement};

/// What is wrong with a member.
#[derive(Clone, Debug)]
pub enum Fault {
    DoesNotCompile(String),
    /// The code does something else than the test says.
    Fails(String),
    /// It may reach the outside world, or never end. So it was not run on a real JVM.
    Harms(String),
}

impl Fault {
    pub fn message(&self) -> &str {
        let (Self::DoesNotCompile(message) | Self::Fails(message) | Self::Harms(message)) = self;
        message
    }
}

pub struct Review {
    /// The suite under another name, without what does not compile.
    pub class: Option<ClassId>,
    /// By the position of the member.
    pub faults: BTreeMap<usize, Fault>,
    pub hidden: Hidden,
    /// Why no test could be judged, if none gets past a person's set-up.
    pub unchecked: Option<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum ReviewError {
    #[error(transparent)]
    Jvm(#[from] VerifyError),
    #[error("line {0} of its suite does not compile: {1}; mend it, or pass --force")]
    Head(usize, String),
}

fn qualified(file: &SuiteFile, name: &str) -> String {
    format!("{}.{name}", file.outline.package)
        .trim_start_matches('.')
        .into()
}

impl Review {
    /// A person's tests may use classes from the `roots` of the project's test sources.
    pub fn compile(
        file: &SuiteFile,
        program: &Program,
        verifier: &mut Verifier,
        roots: &[PathBuf],
    ) -> Result<Self, ReviewError> {
        let (mut hidden, mut faults) = (Hidden::default(), BTreeMap::new());
        let mut roots = if file.is_all_ours() { &[] } else { roots };
        // A program loads each name once, and the build may have an older class of the real one.
        let name = format!("{}{}", file.outline.name, short_hash(&file.bytes, 8))
            .replace(|it: char| !it.is_ascii(), "_");
        let compile = |hidden: &Hidden| loop {
            let source = verifier.store_source(&name, &file.for_compiler(hidden, &name));
            match verifier.compile_tests(&[source.map_err(VerifyError::Folder)?], roots)? {
                // Another source is at fault, which the suite may not need.
                Err(errors) if !roots.is_empty() && errors.iter().any(|it| it.0.is_none()) => {
                    roots = &[];
                }
                compiled => {
                    break Ok(compiled.map_err(|it| it.into_iter().map(|it| it.1).collect()));
                }
            }
        };
        let blame = |member, error: &CompileError| {
            let message = error.message.replace(&name, &file.outline.name);
            faults
                .entry(member)
                .or_insert(Fault::DoesNotCompile(message));
        };
        match hide_until_accepted(file, &mut hidden, compile, blame)? {
            Ok(classes) => verifier.add_tests(program, classes),
            Err(errors) => {
                let first = errors.into_iter().next().map(|it| (it.line, it.message));
                let (line, message) = first.unwrap_or_default();
                return Err(ReviewError::Head(line, message));
            }
        }
        Ok(Self {
            class: program.load(&qualified(file, &name).replace('.', "/")).ok(),
            faults,
            hidden,
            unchecked: None,
        })
    }

    /// Takes what the SJVM saw of the tests, and has the real JVM judge those of ours that are safe
    /// to run there. Only the `unsure` ones run in more than its plain world.
    pub fn judge(
        &mut self,
        subject: &Subject,
        file: &SuiteFile,
        runs: &[Tried],
        unsure: &FxHashSet<String>,
        verifier: &mut Verifier,
    ) -> Result<(), VerifyError> {
        let release = subject
            .program
            .class(subject.catalog.subject)
            .test_release();
        let names = file.tests().map(|it| it.1.name.as_str());
        let proven = &Vec::from_iter(names.filter(|it| !unsure.contains(*it)));
        let (hidden, mut doubts) = self.screen(file, runs);
        let failures = run_for_real(file, hidden, release, verifier, proven)?;
        // Our runner on the real JVM knows only what our own suites use of JUnit.
        let is_framed = file.has_their_frame();
        for (at, test) in file.tests() {
            let real = failures.as_ref().filter(|_| file.is_own(test));
            let message = match real.map(|it| it.get(&test.name)) {
                Some(None) => None,
                Some(Some(failure)) if !is_framed => Some(failure.clone()),
                _ => doubts.remove(&at),
            };
            if let Some(message) = message {
                self.faults.entry(at).or_insert(Fault::Fails(message));
            }
        }
        Ok(())
    }

    /// Notes what the SJVM alone decides. Returns what must not run on the real JVM, and how
    /// tests have failed here, by their position.
    fn screen(&mut self, file: &SuiteFile, runs: &[Tried]) -> (Hidden, BTreeMap<usize, String>) {
        let is_confined = confinement::guards()
            .iter()
            .all(|it| it.enforced_by.is_some());
        let is_framed = file.has_their_frame();
        let (mut hidden, mut doubts) = (self.hidden.clone(), BTreeMap::new());
        for (at, test) in file.tests() {
            if hidden.members.contains(&at) {
                continue;
            }
            let own = Vec::from_iter(runs.iter().filter(|it| it.name == test.name));
            if let Some(stuck) = own.iter().find(|it| is_framed && !it.has_begun) {
                hidden.members.insert(at);
                self.unchecked = Some(why_unchecked(&stuck.end));
                continue;
            }
            let ended = own.is_empty() || own.iter().any(|it| matches!(it.end, TestEnd::Ended(_)));
            let harm = own.iter().find_map(|it| harm_of(&it.end));
            let failure = own.iter().find_map(|it| failure_of(file, test, &it.end));
            doubts.extend(failure.map(|it| (at, it)));
            if !file.is_own(test) || harm.is_some() || (ended && !is_confined) {
                hidden.members.insert(at);
            }
            let harm = harm.filter(|_| file.is_own(test));
            self.faults.extend(harm.map(|it| (at, Fault::Harms(it))));
        }
        (hidden, doubts)
    }
}

/// What javac has made of a source, or its errors.
type Compiled<T> = Result<T, Vec<CompileError>>;

/// Hides the lines that an attempt rejects, and tries again. `blame` gets each member that goes.
/// Returns the errors once they hide nothing more.
fn hide_until_accepted<T>(
    file: &SuiteFile,
    hidden: &mut Hidden,
    mut attempt: impl FnMut(&Hidden) -> Result<Compiled<T>, VerifyError>,
    mut blame: impl FnMut(usize, &CompileError),
) -> Result<Compiled<T>, VerifyError> {
    loop {
        let errors = match attempt(hidden)? {
            Ok(accepted) => return Ok(Ok(accepted)),
            Err(errors) => errors,
        };
        let before = hidden.clone();
        for error in &errors {
            let members = file.hide_line(error.line, hidden).unwrap_or_default();
            members.into_iter().for_each(|it| blame(it, error));
        }
        if *hidden == before {
            return Ok(Err(errors));
        }
    }
}

fn why_unchecked(end: &TestEnd) -> String {
    let cause = match end {
        TestEnd::Ended(it) => format!("{} {}", it.reason.describe(), it.detail),
        TestEnd::Failed(message) => message.clone(),
        TestEnd::Passed => String::new(),
    };
    format!("the set-up does not get through on the SJVM, so no test is checked: {cause}")
}

fn failure_of(file: &SuiteFile, test: &Member, end: &TestEnd) -> Option<String> {
    match end {
        TestEnd::Failed(message) if file.is_own(test) => Some(in_words(message, World::Plain)),
        TestEnd::Failed(message) => Some(message.clone()),
        _ => None,
    }
}

fn harm_of(end: &TestEnd) -> Option<String> {
    match end {
        TestEnd::Ended(it) if it.reason == Reason::OutsideWorld => {
            Some(format!("it now reaches {}", it.detail))
        }
        TestEnd::Ended(it) if matches!(it.reason, Reason::StepLimit | Reason::HeapLimit) => {
            Some(format!("it now passes the {}", it.reason.describe()))
        }
        _ => None,
    }
}

/// By test, how it fails. `None` if a person's part of the suite takes more of JUnit than we stand in for.
fn run_for_real(
    file: &SuiteFile,
    mut hidden: Hidden,
    release: u16,
    verifier: &mut Verifier,
    proven: &[&str],
) -> Result<Option<BTreeMap<String, String>>, VerifyError> {
    let class_name = &qualified(file, &file.outline.name);
    let run = |hidden: &Hidden| {
        if file.tests().all(|it| hidden.members.contains(&it.0)) {
            return Ok(Ok(None));
        }
        let text = &file.for_compiler(hidden, &file.outline.name);
        let source = Source {
            class_name,
            text,
            release,
        };
        Ok(match verifier.check(&source, proven)? {
            Verdict::Rejected(errors) => Err(errors),
            Verdict::Ran(failures, _) => {
                let failures = failures.into_iter().rev();
                let described = failures.map(|it| (it.test, in_words(&it.message, it.world)));
                Ok(Some(described.collect()))
            }
        })
    };
    Ok(hide_until_accepted(file, &mut hidden, run, |_, _| ())?.unwrap_or(None))
}

/// What a test expects is what the code did.
fn in_words(message: &str, world: World) -> String {
    const OLD: [&str; 3] = ["expected: ", "expected [", "expected "];
    const NEW: [&str; 4] = [" but got ", "; but was: ", " but was: ", "] but found ["];
    let values = OLD.iter().find_map(|old| {
        let rest = message.split_once(old)?.1;
        NEW.iter()
            .find_map(|between| match rest.split_once(between)? {
                (old, new) if between.ends_with('[') => Some((old, new.strip_suffix(']')?)),
                values => Some(values),
            })
    });
    let values = values.map(|(old, new)| match new.strip_suffix('>') {
        Some(new) if old.starts_with('<') => {
            (old.trim_matches(['<', '>']), new.trim_start_matches('<'))
        }
        _ => (old, new),
    });
    let text = values.map_or(message.into(), |(old, new)| format!("was {old}, now {new}"));
    match world {
        World::Plain => text,
        World::Varied => text + ", in another order, locale or time zone",
    }
}
