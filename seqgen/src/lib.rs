//! Data-flow graphs and Candidate Sequence Search.
//!
//! Given what each [`Invokable`] takes, returns, reads and writes, a [`Search`] yields the call
//! sequences in which every call may influence the last one, the method under test.
//!
//! ```
//! use suitesmith_seqgen::*;
//!
//! let (lamp, lit) = (TypeId::new(0), LocationId::new(0));
//! let method = |name: &str, reads, writes| Invokable {
//!     name: name.into(),
//!     is_array_constructor: false,
//!     parameters: vec![Parameter { ty: lamp, is_receiver: true }],
//!     result: None,
//!     effects: Effects { reads, writes },
//! };
//! let constructor = Invokable {
//!     name: "Lamp".into(),
//!     is_array_constructor: false,
//!     parameters: vec![],
//!     result: Some(lamp),
//!     effects: Effects::default(),
//! };
//! let graphs = Graphs::new(
//!     vec![constructor, method("light", vec![], vec![lit]), method("isLit", vec![lit], vec![])],
//!     vec![Location::Field("lit".into())],
//!     |from, to| from == to,
//! );
//!
//! let [new, light, is_lit] = [0, 1, 2].map(InvokableId::new);
//! let sequences: Vec<_> = Search::new(&graphs, is_lit).sequences(3).collect();
//! assert_eq!(sequences, [[new, light, is_lit]]);
//! ```

mod data_flow;
mod export;
mod graphs;
mod grouping;
mod invokable;
mod receivers;
mod search;
mod sequences;

pub use export::{Bundle, Edge, Export};
pub use graphs::Graphs;
pub use grouping::{NodeId, PrefixNode, PrefixTree};
pub use invokable::{
    Effects, Invokable, InvokableId, Location, LocationId, Parameter, Sequence, TypeId,
};
pub use search::{Reductions, Search};
pub use sequences::Sequences;
