//! Ctrl-C: ends our child processes, keeps what is finished, and exits.

use std::sync::{Mutex, PoisonError};
use std::{process, thread};

use host::{child, scratch};

use super::INTERRUPTED;

type Rescue = Box<dyn FnOnce() + Send>;

/// Whoever ends the process holds this: the handler, or `main` as it returns.
static RESCUE: Mutex<Option<Rescue>> = Mutex::new(None);

pub fn listen() {
    #[cfg(unix)]
    let is_under_nohup = ignore_hangup();
    let mut is_repeated = false;
    // Without a handler the suites are still safe; only the report is lost.
    _ = ctrlc::set_handler(move || {
        // The first may be waiting for a reader of our output.
        if std::mem::replace(&mut is_repeated, true) {
            process::exit(INTERRUPTED.into());
        }
        thread::spawn(stop);
    });
    #[cfg(unix)]
    if is_under_nohup {
        ignore_hangup();
    }
}

/// Says whether it was ignored already.
#[cfg(unix)]
#[allow(unsafe_code)]
fn ignore_hangup() -> bool {
    use nix::sys::signal::{SigHandler, Signal, signal};
    // SAFETY: no function is installed as a handler, and the one that is returned is not called.
    let before = unsafe { signal(Signal::SIGHUP, SigHandler::SigIgn) };
    matches!(before, Ok(SigHandler::SigIgn))
}

/// Sets what is done before the process exits.
pub fn on_interrupt(rescue: impl FnOnce() + Send + 'static) {
    *RESCUE.lock().unwrap_or_else(PoisonError::into_inner) = Some(Box::new(rescue));
}

/// Never returns once Ctrl-C was pressed. A later one finds nothing to do.
pub fn stop_listening() {
    std::mem::forget(RESCUE.lock());
}

fn stop() {
    let mut rescue = RESCUE.lock().unwrap_or_else(PoisonError::into_inner);
    child::kill_all();
    if let Some(rescue) = rescue.take() {
        rescue();
    }
    scratch::remove_all();
    process::exit(INTERRUPTED.into());
}
