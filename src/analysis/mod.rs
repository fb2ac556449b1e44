//! Static analyses of decoded code.

pub mod access;
pub mod branches;
pub mod catalog;
pub mod checks;
pub mod constants;
pub mod def_use;
pub mod effects;
pub mod generics;
pub mod mutants;
pub mod sides;
