//! `paths`, and the options that steer `generate`, judged by a real JVM.

mod oracle;
mod random;
mod run;
mod state;
mod steering;
mod summaries;
