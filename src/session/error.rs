//! Why a request ends without its result. A class that gets no suite is no error: its report says why.

use std::path::PathBuf;

use program::InputError;

use super::events::Run;
use super::settings::FlagError;
use crate::existing::coverage_data::DataError;
use crate::explain::ExplainError;
use crate::project::build::BuildError;
use crate::project::checkout::CheckoutError;
use crate::project::output::OutputError;
use crate::project::selection::SelectionError;
use crate::project::typed::ReadError;
use crate::report::files::FilesError;
use crate::report::merge::MergeError;
use crate::verify::VerifyError;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// With what was finished, once `generate` has its plan.
    #[error("cancelled")]
    Cancelled(Option<Box<Run>>),
    #[error(transparent)]
    Flags(#[from] FlagError),
    #[error("{}, for {class}: {cause}", config.display())]
    Section {
        config: PathBuf,
        class: String,
        cause: FlagError,
    },
    #[error("check takes no --method: each suite records its own")]
    MethodInCheck,
    #[error("there is no pom.xml or build.gradle in or above this folder; pass --classpath")]
    NoBuild,
    #[error(
        "{module} is built for Java {release}, but the JDK is Java {jdk}; pass a newer one with --java-home"
    )]
    OldJdk {
        module: String,
        release: u16,
        jdk: u16,
    },
    #[error(
        "--mocks mockito needs Mockito 3 or later on the class path, with Byte Buddy and Objenesis"
    )]
    NoMockito,
    #[error("{0} needs {1} or later on the class path")]
    NoLibrary(&'static str, &'static str),
    #[error("with --classpath, choose classes with --class or --package")]
    NothingChosen,
    #[error("with --classpath, --only-gaps needs --tests or --jacoco")]
    NoOwnTests,
    #[error("{0} was made with --only-gaps, which with --classpath needs --tests or --jacoco")]
    NoOwnTestsFor(String),
    #[error(transparent)]
    CoverageData(#[from] DataError),
    #[error("there is no generated suite to check; is --out right?")]
    NothingToCheck,
    #[error("{path} {1}", path = .0.display())]
    UnreadableSuite(PathBuf, String),
    #[error("a revision is built by Maven or Gradle; with --classpath, pass --old in its place")]
    RevisionWithClasspath,
    #[error(
        "--old has none of the chosen classes; it takes jars, and the folders above the packages"
    )]
    NothingOld,
    #[error("{0} does not build: {1}")]
    OldBuild(String, String),
    #[error(transparent)]
    Checkout(#[from] CheckoutError),
    #[error(transparent)]
    Build(#[from] BuildError),
    #[error(transparent)]
    Input(#[from] InputError),
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error(transparent)]
    Selection(#[from] SelectionError),
    #[error(transparent)]
    Output(#[from] OutputError),
    #[error(transparent)]
    Verify(#[from] VerifyError),
    #[error(transparent)]
    Explain(#[from] ExplainError),
    #[error(transparent)]
    Files(#[from] FilesError),
    #[error(transparent)]
    Merge(#[from] MergeError),
    #[error(transparent)]
    NoCurrentFolder(std::io::Error),
    #[error(transparent)]
    Threads(#[from] rayon::ThreadPoolBuildError),
}
