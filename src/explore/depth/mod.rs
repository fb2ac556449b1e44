//! The depth search: works from the runs that did something new toward each open goal.

mod compose;
mod frontier;
mod kill;
mod mutate;
mod solve;
pub mod values;
mod vary;

pub use compose::Composer;
pub use frontier::{Callers, Frontier};
pub use kill::{Catch, Hunter, Kills};
pub use solve::{Flipper, History};
pub use vary::Climber;
