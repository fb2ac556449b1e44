//! What a change does, as users get it: tests that tell two versions apart, confirmed on real JVMs.

mod confirm;
pub mod report;
mod shown;
mod witness;
pub mod wording;

pub use shown::Shown;
