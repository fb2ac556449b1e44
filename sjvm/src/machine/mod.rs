//! The interpreter and its state: threads, monitors, the heap and the trail.
//!
//! `step` gives every instruction its meaning. `fast` is a shortcut for instructions that are
//! already linked and whose operands are concrete, and falls back on `step` for all else. Both
//! count the same steps, so what a machine ran earlier never shows in a result.

pub mod arrays;
mod calls;
pub mod clock;
pub mod coverage;
mod cycle;
mod fast;
pub mod heap;
pub mod initialise;
pub mod link;
pub mod mocks;
pub mod monitors;
pub mod mutation;
pub mod native;
pub mod objects;
pub mod op;
pub mod scopes;
mod step;
pub mod stop;
pub mod strings;
pub mod symbolic;
pub mod thread;
pub mod trail;
pub mod uses;
pub mod value;
