//! Reads compiled Java classes and writes JUnit suites for them.

mod analysis;
mod cli;
mod explain;
mod explore;
mod junit;
mod pipeline;
mod program;
mod project;
mod report;
mod sjvm;
mod suite;
#[cfg(test)]
mod testing;
mod verify;

#[doc(hidden)]
pub use cli::main;

/// What the benchmarks need. It is no part of the API.
#[doc(hidden)]
pub mod internals {
    pub use crate::program::{Jdk, Program};
    pub use crate::sjvm::{Limits, Settings, Vm, WatchPlan};
}
