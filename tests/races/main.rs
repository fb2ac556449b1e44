//! What `races` finds, as a real JVM judges it.

#[path = "../support/races.rs"]
mod bugs;
mod finding;
mod output;
mod run;
mod summaries;
