//! Opens a project, plans a run, and drives each class.

pub mod pipeline;
