//! Static analyses of decoded code.

pub mod effects;
