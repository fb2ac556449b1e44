//! Java source as a syntax tree, with its printer, and the decompiler of conditions into it.

mod build;
mod decompile;
mod print;
#[cfg(test)]
mod tests;
mod tree;

pub use decompile::Decompiler;
pub use print::{Imports, Layout, Source};
pub use tree::{Annotation, Expr, File, Member, Method, New, Operator, Statement, Variable};
