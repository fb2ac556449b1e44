//! Static analyses of decoded code.

pub mod access;
pub mod branches;
pub mod catalog;
pub mod constants;
pub mod effects;
pub mod generics;
pub mod mutants;
