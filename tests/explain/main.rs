//! `paths`, and the options that steer `generate`, judged by a real JVM.

mod brute_force;
mod heaps;
mod oracle;
mod proofs;
mod random;
mod run;
mod shapes;
mod state;
mod steering;
mod strings;
mod summaries;
