//! Data-flow graphs and Candidate Sequence Search.
