//! Ctrl-C cancels the session. If the command does not end soon after, the process exits by force.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;
use std::{process, thread};

use host::{child, scratch, system};

use super::INTERRUPTED;
use crate::session::Cancel;

/// Half of the second within which a run should be gone.
const GRACE: Duration = Duration::from_millis(500);

type Rescue = Box<dyn FnOnce() + Send>;

/// Whoever ends the process holds this: the handler, or `main` as it returns.
static RESCUE: Mutex<Option<Rescue>> = Mutex::new(None);

pub fn listen(cancel: Cancel) {
    let handler = move || {
        // The first may be waiting for a reader of our output.
        if cancel.is_requested() {
            process::exit(INTERRUPTED.into());
        }
        cancel.request();
        thread::spawn(hard_exit);
    };
    // Without a handler the suites are still safe; only the report is lost.
    system::keeping_nohup(|| _ = ctrlc::set_handler(handler));
}

pub fn before_hard_exit(rescue: impl FnOnce() + Send + 'static) {
    *RESCUE.lock().unwrap_or_else(PoisonError::into_inner) = Some(Box::new(rescue));
}

/// Never returns once a hard exit has begun, and keeps a later one from beginning.
pub fn stop_listening() {
    std::mem::forget(RESCUE.lock());
}

fn hard_exit() {
    thread::sleep(GRACE);
    let mut rescue = RESCUE.lock().unwrap_or_else(PoisonError::into_inner);
    child::kill_all();
    if let Some(rescue) = rescue.take() {
        rescue();
    }
    scratch::remove_all();
    process::exit(INTERRUPTED.into());
}
