//! The user stays in control of time and memory, however hard the solver's work is.

mod budget;
mod interrupt;
mod memory;
mod run;
