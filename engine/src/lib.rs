//! What a test can do with a class, the harness that runs it, and the searches above that.

pub mod catalog;
pub mod conditions;
pub mod diff;
pub mod findings;
#[cfg(test)]
#[path = "../../tests/support/fixtures.rs"]
mod fixtures;
pub mod goals;
pub mod harness;
pub mod paths;
pub mod races;
pub mod schedules;
pub mod search;
