//! Explains a method by its paths, and lets the user steer the search.

/// What the user asks of the search, beyond the criteria.
#[derive(Clone, Debug, Default)]
pub struct Guidance {}
