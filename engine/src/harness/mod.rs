//! Runs cases, observes what they leave behind, and meters the work.

pub(crate) mod base;
pub mod case;
pub mod compiled;
mod files;
pub mod inputs;
pub mod keys;
pub mod mutation;
pub mod observe;
pub mod obstacles;
mod pool;
pub mod runner;
pub mod script;
pub(crate) mod shape;
pub mod steering;
mod subject;
pub mod values;

pub use pool::RunnerPool;
pub use subject::Subject;
