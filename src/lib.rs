//! Reads compiled Java classes and writes JUnit suites for them.

#![allow(dead_code, unused_imports)]

mod analysis;
mod program;
mod sjvm;
#[cfg(test)]
mod testing;
mod verify;
