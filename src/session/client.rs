//! The caller's side of a request.

use std::num::NonZeroUsize;
use std::path::Path;

use solver::cancel::Cancel;

use super::error::{Error, Result};
use super::events::Event;
use crate::project::output::OutputError;

/// Natives call back into Java, so a deep Java stack can be a deep Rust stack.
const STACK_BYTES: usize = 128 << 20;

#[derive(Clone, Copy)]
pub struct Client<'a> {
    pub cancel: &'a Cancel,
    /// Called on the threads that do the work.
    pub on_event: &'a (dyn Fn(Event) + Sync),
    /// A file for which this holds is not written.
    pub has_unsaved_edits: &'a (dyn Fn(&Path) -> bool + Sync),
}

impl<'a> Client<'a> {
    pub fn new(cancel: &'a Cancel, on_event: &'a (dyn Fn(Event) + Sync)) -> Self {
        Self {
            cancel,
            on_event,
            has_unsaved_edits: &|_| false,
        }
    }

    pub(super) fn may_write(self, file: &Path) -> Result<(), OutputError> {
        match (self.has_unsaved_edits)(file) {
            true => Err(OutputError::Unsaved(file.into())),
            false => Ok(()),
        }
    }

    pub(super) fn tell(self, event: Event) {
        (self.on_event)(event);
    }

    /// Runs a request on threads of its own, which all obey its cancel handle.
    pub(super) fn serve<T: Send>(
        self,
        jobs: Option<NonZeroUsize>,
        request: impl FnOnce() -> Result<T> + Send,
    ) -> Result<T> {
        let threads = rayon::ThreadPoolBuilder::new().num_threads(jobs.map_or(0, usize::from));
        let result = threads.stack_size(STACK_BYTES).build_scoped(
            |thread| _ = self.cancel.run(|| thread.run()),
            |pool| pool.install(|| self.cancel.run(request)),
        )?;
        result.unwrap_or(Err(Error::Cancelled(None)))
    }
}
