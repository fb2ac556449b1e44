//! `suitesmith generate` from end to end, with javac, JUnit and JaCoCo as judges.

mod chains;
mod command_line;
mod counts;
mod coverage;
mod criteria;
mod determinism;
mod everyday;
mod files;
mod findings;
#[path = "../support/header.rs"]
mod header;
mod large;
mod mocks;
mod review;
mod run;
mod setup;
mod shapes;
mod snapshots;
mod solving;
mod surroundings;
mod threads;
