//! What `suitesmith generate` does for one class, for callers in Rust.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use crate::cli::flags::{self, Flags};
use crate::cli::recipe::Recipe;
use crate::cli::workspace::{Fallible, Workspace};
use crate::project::fingerprint::Fingerprints;
use crate::project::selection;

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
        let suite = (self.recipe().map_err(Into::into))
            .and_then(|it| crate::cli::on_workers(&it.arguments.input, || make(&it, class)));
        suite.map_err(|error| Error(error.to_string()))
    }

    fn recipe(&self) -> Result<Recipe, String> {
        let mut flags = Flags::from_arguments(self.flags.clone())?;
        let is_allowed = |name: &&str| flags::is_for_a_class(name) || FOR_CALLERS.contains(name);
        if let Some(name) = flags.names().find(|name| !is_allowed(name)) {
            return Err(format!("--{name} is only for the command line"));
        }
        if self.classpath.is_empty() {
            return Err("the class path is empty".into());
        }
        flags.set("classpath", &self.classpath);
        Recipe::new(&flags)
    }
}

fn make(recipe: &Recipe, name: &str) -> Fallible<Suite> {
    let input = &recipe.arguments.input;
    let workspace = Workspace::open(input)?;
    let program = workspace.program([0])?;
    let class = selection::find_class(&program, name)?;
    let methods: Vec<_> = selection::method_names(&program, class).collect();
    selection::check_methods(&input.methods, &methods)?;
    recipe.check(&program, &[class])?;
    let mut verifier = Workspace::verifier(&program)?;
    let (report, suite) = recipe.make(&mut Fingerprints::new(&program), class, None, &mut verifier);
    let reason = report.reason.unwrap_or_default();
    Ok(Suite {
        source: (suite.ok_or_else(|| format!("{name} got no suite: {reason}"))?).source,
        tests: report.tests,
        branches: report.branches,
        branches_covered: report.branches_covered,
        rounds: report.rounds,
    })
}
