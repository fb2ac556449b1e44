//! The case that a strategy begins to change.

use crate::harness::case::Case;
use crate::search::frontier::Start;
use crate::search::mutate::Aim;
use crate::search::task::Task;

/// The case of a start, or an empty one, and the steps that it took.
pub fn parent_of(start: &Start) -> (Case, u64) {
    (start.find).map_or((Case::default(), 0), |it| (it.case.clone(), it.spent))
}

/// A case that ends in a new call toward the aim. The objects of the parent's last call may serve
/// that, but the call itself would not.
pub fn with_new_call(task: &mut Task, parent: &Case, aim: &Aim, keeps_objects: bool) -> Case {
    let kept = parent.len().saturating_sub(1) * usize::from(keeps_objects);
    task.composer.followed_by(&parent.prefix(kept), aim.callers)
}
