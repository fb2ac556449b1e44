//! What `suitesmith generate` does for one class, for callers in Rust.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use crate::session::settings::{Flag, Layer, Scope, Settings};
use crate::session::{Cancel, Client, Session};

/// The flags that a caller may give besides those that shape a suite.
const FOR_CALLERS: [&str; 2] = ["java-home", "jobs"];

/// Generates suites for classes on one class path. It reads no `suitesmith.toml`, runs no build
/// tool, and leaves writing the suite to its caller.
#[derive(Clone, Debug)]
pub struct Generator {
    classpath: Vec<OsString>,
    flags: Vec<OsString>,
}

/// A suite whose tests were all seen to pass on a real JVM.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Suite {
    /// The Java source, without the header that `suitesmith generate` puts above it.
    pub source: String,
    /// How many tests it has.
    pub tests: usize,
    /// The branches of the class and its nested classes, as JaCoCo counts them.
    pub branches: usize,
    /// How many of those the suite covers.
    pub branches_covered: usize,
    /// The rounds that the search ran. With `--rounds` they give this suite again.
    pub rounds: u64,
}

/// Why there is no suite, in the words of the command line.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

impl Generator {
    /// Takes folders and jars. As with `--classpath`, `lib/*` stands for the jars in `lib`.
    pub fn new(classpath: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        Self {
            classpath: classpath.into_iter().map(|it| it.as_ref().into()).collect(),
            flags: Vec::new(),
        }
    }

    /// Adds flags of `suitesmith generate`: `--java-home`, `--jobs`, and any that can differ from
    /// class to class, such as `["--rounds", "30", "--criterion=mcdc"]`.
    #[must_use]
    pub fn flags(mut self, flags: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        (self.flags).extend(flags.into_iter().map(|it| it.as_ref().into()));
        self
    }

    /// Searches for the suite of a class, given by its full or simple name.
    ///
    /// # Errors
    ///
    /// If a flag, the JDK, the class path or the class cannot be used, or the class gets no test.
    pub fn generate(&self, class: &str) -> Result<Suite, Error> {
        host::scratch::clear_abandoned();
        let layer = Layer::from_arguments(&self.flags).map_err(Error::of)?;
        let is_allowed = |it: &&Flag| it.scope == Scope::Class || FOR_CALLERS.contains(&it.name());
        if let Some(flag) = layer.flags().find(|it| !is_allowed(it)) {
            let name = flag.name();
            return Err(Error(format!("--{name} is only for the command line")));
        }
        if self.classpath.is_empty() {
            return Err(Error::of("the class path is empty"));
        }
        let Settings {
            mut input, recipe, ..
        } = layer.settings().map_err(Error::of)?;
        input.classpath.clone_from(&self.classpath);
        let cancel = Cancel::default();
        let client = Client::new(&cancel, &|_| {});
        let (report, source) = Session::open(&input, client)
            .and_then(|mut session| session.suite(class, &recipe, client))
            .map_err(Error::of)?;
        let reason = report.reason.unwrap_or_default();
        Ok(Suite {
            source: source.ok_or_else(|| Error(format!("{class} got no suite: {reason}")))?,
            tests: report.tests,
            branches: report.branches,
            branches_covered: report.branches_covered,
            rounds: report.rounds,
        })
    }
}

impl Error {
    fn of(cause: impl ToString) -> Self {
        Self(cause.to_string())
    }
}
