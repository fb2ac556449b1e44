//! Stops work from another thread.
//!
//! Whatever can take long calls [`checkpoint`] now and then, which unwinds to [`Cancel::run`]. So no
//! caller sees a result that was cut short, and none has to pass a handle on.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

/// How long a thread may wait for something else between two checkpoints.
pub const POLL: Duration = Duration::from_millis(20);

/// Its clones cancel the same work.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

struct Unwinding;

thread_local! {
    static CURRENT: RefCell<Option<Cancel>> = const { RefCell::new(None) };
}

impl Cancel {
    pub fn request(&self) {
        self.0.store(true, Relaxed);
    }

    pub fn is_requested(&self) -> bool {
        self.0.load(Relaxed)
    }

    /// Has the checkpoints of this thread obey this handle. `None` if one ended the work.
    pub fn run<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        let outer = CURRENT.replace(Some(self.clone()));
        let result = catch_unwind(AssertUnwindSafe(work));
        CURRENT.set(outer);
        match result {
            Err(panic) if !panic.is::<Unwinding>() => resume_unwind(panic),
            result => result.ok(),
        }
    }

    pub(crate) fn current() -> Option<Self> {
        CURRENT.with_borrow(Clone::clone)
    }
}

/// Whether the next checkpoint of this thread will unwind.
pub fn is_requested() -> bool {
    CURRENT.with_borrow(|it| it.as_ref().is_some_and(Cancel::is_requested))
}

/// Never call it from a `Drop`.
pub fn checkpoint() {
    if is_requested() {
        resume_unwind(Box::new(Unwinding));
    }
}
