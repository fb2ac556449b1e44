//! Explores the paths of a scenario, and proves what none of them reaches.

pub mod proof;
pub mod statics;
