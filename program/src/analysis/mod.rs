//! Static analyses of decoded code.

pub mod accessors;
pub mod branches;
pub mod checks;
pub mod constants;
pub mod def_use;
pub mod mutants;
pub mod ranges;
pub mod sides;
