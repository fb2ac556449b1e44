//! What `diff` says of two versions, as the real JVM judges it.

#[path = "../support/fixtures.rs"]
#[expect(dead_code, reason = "other tests use the rest")]
mod fixtures;
mod proofs;

mod verdicts;
