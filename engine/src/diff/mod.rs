//! Compares two versions of a class: what has changed, what is proved the same, and which calls
//! show a difference.

mod changes;
mod code;
mod comparison;
mod contrast;
mod diverge;

mod hunt;
mod listing;
mod mentions;
mod proof;
mod reach;
mod reflection;
mod signs;
mod target;

pub use changes::{Changes, ClassChange, Entry};
pub use code::Place;
pub use comparison::Comparison;
pub use contrast::Contrast;
pub use hunt::Difference;
pub use listing::{Listed, Member};
pub use signs::{Pairing, Sign};
pub use target::Target;

/// The positions in all that comes once for each version.
pub const OLD: usize = 0;
pub const NEW: usize = 1;
