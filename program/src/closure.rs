//! The breadth-first walk that many analyses share.

use std::hash::Hash;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

/// The roots and all that they lead to, the nearest first.
pub fn closure<T: Copy + Eq + Hash, Next: IntoIterator<Item = T>>(
    roots: impl IntoIterator<Item = T>,
    mut leads_to: impl FnMut(T) -> Next,
) -> IndexSet<T, FxBuildHasher> {
    let (mut found, mut next) = (IndexSet::from_iter(roots), 0);
    while let Some(&item) = found.get_index(next) {
        next += 1;
        found.extend(leads_to(item));
    }
    found
}
