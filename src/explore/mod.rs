//! The search for cases that cover the goals of a class.

pub mod archive;
pub mod breadth;
pub mod case;
pub mod combinations;
pub mod conditions;
pub mod depth;
pub mod exhaustive;
pub mod findings;
pub mod goals;
mod inputs;
pub mod mutation;
pub mod observe;
pub mod obstacles;
pub mod paths;
mod proof;
pub mod runner;
mod scheduler;
mod search;
pub mod statics;
pub mod steering;
mod task;
mod workshop;

pub use search::{Options, Search, Statistics};
pub use workshop::{Subject, Workshop};
