//! Explores the paths of a scenario, and proves what none of them reaches.

pub mod completeness;
pub(crate) mod explorer;
pub mod method;
pub(crate) mod needs;
pub mod proof;
pub mod statics;
