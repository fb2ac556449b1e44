//! Tests that are there before the search: those of an earlier suite, and the project's own.

pub mod changes;
pub mod counted;
pub mod coverage_data;
pub mod project;
pub mod review;
pub mod scope;
pub mod trial;
