//! What `diff` says of two versions, as the real JVM judges it.

#[path = "../support/fixtures.rs"]
mod fixtures;
mod proofs;

mod verdicts;
