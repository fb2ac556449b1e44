//! What `diff` says of two versions, as the real JVM judges it.

mod proofs;
mod verdicts;
