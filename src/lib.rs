//! Reads compiled Java classes and writes JUnit suites for them.
//!
//! [`Generator`] does what `suitesmith generate` does, and returns the suite. The same rounds give
//! the same text, so it suits a snapshot test, such as `insta::assert_snapshot!(suite.source)`.
//!
//! ```
//! # let classes = judge::fixtures("testdata/example")?;
//! let suite = suitesmith::Generator::new([classes])
//!     .flags(["--rounds", "10"])
//!     .generate("com.example.Account")?;
//!
//! assert_eq!(suite.branches_covered, suite.branches);
//! assert!(suite.source.contains("class AccountGeneratedTest"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod api;
mod cli;
mod diagnose;
mod diff;
mod existing;
mod explain;
#[cfg(test)]
#[path = "../tests/support/fixtures.rs"]
mod fixtures;
mod java;
mod junit;
mod lsp;
mod project;
mod races;
mod report;
mod session;
mod suite;
mod verify;

pub use api::{Error, Generator, Suite};
#[doc(hidden)]
pub use cli::main;

/// What the benchmarks and tests need. It is no part of the API.
#[doc(hidden)]
pub mod internals {
    pub use crate::junit::print as print_suite;
    pub use crate::suite::{assign_names, more_tests};
}
