//! What the layers of the chain have in common.

/// A layer's answer to a query.
#[derive(Clone, PartialEq, Eq, Debug)]
pub(crate) enum Verdict {
    /// A value for each variable of the query.
    Model(Vec<u64>),
    Infeasible,
    Unknown,
}
