//! Compares two versions of a class: what has changed, what is proved the same, and which calls
//! show a difference.

mod changes;
mod code;
mod comparison;
mod contrast;
mod diverge;
mod hunt;
mod proof;
mod reach;

pub use changes::{Changes, ClassChange, Entry, Listed, Member};
pub use code::Place;
pub use comparison::{Comparison, Target};
pub use contrast::{Contrast, Sign, differing_views};
pub use hunt::Difference;

/// The positions in all that comes once for each version.
pub const OLD: usize = 0;
pub const NEW: usize = 1;
