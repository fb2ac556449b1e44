//! The ways to find a case.

mod assemble;
mod breadth;
mod chain;
mod combine;
mod furnish;
mod kill;
mod parents;
mod solve;
mod supply;
mod vary;

use super::Options;
use super::strategy::{Registered, register};
use crate::harness::Subject;

/// The costliest come first: their tasks can overrun, and the others then fill the time.
pub fn all<'p>(subject: &'p Subject<'p>, options: &Options) -> Vec<Box<dyn Registered<'p> + 'p>> {
    let all = [
        register::<combine::Combine>,
        register::<solve::Solve>,
        register::<breadth::Breadth>,
        register::<chain::Chain>,
        register::<kill::Kill>,
        register::<supply::Supply>,
        register::<assemble::Assemble>,
        register::<furnish::Furnish>,
        register::<vary::Vary>,
    ];
    all.iter().filter_map(|new| new(subject, options)).collect()
}
