//! The solver's tests, in one binary so that they link once.

mod examples;
mod generate;
mod jvm;
mod layers;
mod manager;
mod subsumption;
mod terms;
