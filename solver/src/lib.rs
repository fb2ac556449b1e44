//! Terms with Java arithmetic, and the solver manager.

mod bounds;
mod cache;
mod config;
mod digest;
mod groups;
mod layer;
mod manager;
mod node;
mod ops;
mod query;
mod smt;
mod sort;
mod stats;
mod terms;

pub use cache::{Cache, Learned};
pub use config::{Config, Effort};
pub use manager::{Answer, Model, Solver, StateCondition};
pub use node::{Node, TableId, TermId, VarId};
pub use ops::{BinaryOp, Relation, UnaryOp};
pub use smt::z3_version;
pub use sort::{Primitive, Sort};
pub use stats::{LayerStats, Stats};
pub use terms::{Terms, TermsMark};
