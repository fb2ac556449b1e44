//! Reads compiled Java classes and writes JUnit suites for them.

#![allow(dead_code, unused_imports)]

mod analysis;
mod cli;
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
