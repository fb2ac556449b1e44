//! The time at which a timed run gives up.

use std::time::{Duration, Instant};

/// Work that a deadline has cut short does not repeat, so its results must be dropped.
#[derive(Clone, Copy, Debug, Default)]
pub struct Deadline(Option<Instant>);

impl Deadline {
    pub const NEVER: Self = Self(None);

    pub fn after(start: Instant, time: Duration) -> Self {
        Self(start.checked_add(time))
    }

    /// Whoever looks at the clock can stop there, so this is a checkpoint too.
    pub fn has_passed(self) -> bool {
        crate::cancel::checkpoint();
        self.time_left() == Some(Duration::ZERO)
    }

    pub(crate) fn time_left(self) -> Option<Duration> {
        self.0
            .map(|it| it.saturating_duration_since(Instant::now()))
    }
}
