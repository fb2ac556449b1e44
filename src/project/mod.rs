//! The user's side of a run: the classes that they name, and the files that they get.

pub mod output;
pub mod pattern;
pub mod selection;
pub mod shard;
pub mod suggestion;
