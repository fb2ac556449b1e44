//! What a run has on the user's machine: temporary folders, child processes, and paths to keep private.

pub mod child;
pub mod home;
pub mod scratch;
pub mod system;
