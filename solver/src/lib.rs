//! Terms with Java arithmetic, and the solver manager.

mod bounds;
mod cache;
pub mod cancel;
mod chain;
mod config;
mod deadline;
mod digest;
mod groups;
mod intervals;
mod layer;
mod linear;
mod manager;
mod node;
mod ops;
mod orderings;
mod plain;
mod point;
mod query;
pub mod recording;
mod search;
mod smt;
mod sort;
mod state;
mod stats;
mod terms;

pub use cache::{Cache, Learned};
pub use config::{Config, Effort};
pub use deadline::Deadline;
pub use manager::{Answer, Model, Solver};
pub use node::{Node, TableId, TermId, VarId};
pub use ops::{BinaryOp, Relation, UnaryOp};
pub use smt::z3_version;
pub use sort::{Primitive, Sort};
pub use state::StateCondition;
pub use stats::{LayerStats, Stats};
pub use terms::{Terms, TermsMark};
