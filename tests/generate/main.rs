//! `suitesmith generate` from end to end, with javac, JUnit and JaCoCo as judges.

mod command_line;
mod coverage;
mod determinism;
mod run;
mod snapshots;
