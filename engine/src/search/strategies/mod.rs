//! The ways to find a case.

pub mod combine;
pub mod kill;
pub mod solve;
pub mod vary;
