//! Runs a command, and watches its time and memory from outside.

#[path = "processes.rs"]
mod processes;

use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};
use std::{io, thread};

const POLL_INTERVAL: Duration = Duration::from_millis(20);

pub struct Usage {
    pub status: ExitStatus,
    pub seconds: f64,
    /// Peak resident memory of the process alone.
    pub own_mib: f64,
    /// The same for the children that it has at once, which are the JVMs that verify.
    pub jvm_mib: f64,
}

pub fn watch(command: &mut Command) -> io::Result<Usage> {
    let start = Instant::now();
    let mut child = command.spawn().map_err(|error| {
        io::Error::other(format!(
            "cannot run {}: {error}",
            command.get_program().display()
        ))
    })?;
    let pid = child.id().to_string();
    let (mut own_mib, mut jvm_mib) = (f64::NAN, f64::NAN);
    loop {
        if let Some(status) = child.try_wait()? {
            let seconds = start.elapsed().as_secs_f64();
            return Ok(Usage {
                status,
                seconds,
                own_mib,
                jvm_mib,
            });
        }
        own_mib = peak_mib(&pid).into_iter().fold(own_mib, f64::max);
        jvm_mib = jvm_mib.max(
            processes::children(&pid)
                .iter()
                .filter_map(|pid| peak_mib(pid))
                .sum(),
        );
        thread::sleep(POLL_INTERVAL);
    }
}

/// Linux's high-water mark, so a peak between two polls is not lost.
fn peak_mib(pid: &str) -> Option<f64> {
    processes::mib(pid, "VmHWM")
}
