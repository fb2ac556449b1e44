//! What the system keeps the checking JVM from doing.

#[cfg(target_os = "linux")]
mod landlock;
#[cfg(all(
    target_os = "linux",
    target_endian = "little",
    any(target_arch = "x86_64", target_arch = "aarch64")
))]
mod seccomp;

use std::io;
use std::path::Path;
use std::process::Command;

use host::child::Child;

/// One thing that the JVM should not be able to do.
pub struct Guard {
    /// Follows "the checking JVM".
    pub promise: &'static str,
    /// The part of the system that enforces it, if any does.
    pub enforced_by: Option<&'static str>,
}

pub fn guards() -> [Guard; 3] {
    let landlock = landlock::is_available().then_some("Landlock");
    let seccomp = seccomp::is_available().then_some("seccomp");
    [
        ("writes only to its own folder", landlock),
        ("opens no connection", seccomp),
        ("starts no program", seccomp),
    ]
    .map(|(promise, enforced_by)| Guard {
        promise,
        enforced_by,
    })
}

/// Starts a process under every guard that this system has.
pub fn spawn(mut command: Command, folder: &Path) -> io::Result<Child> {
    seccomp::confine(&mut command);
    on_spare_thread(|| {
        landlock::confine_thread(folder)?;
        Child::spawn(command)
    })
}

/// A thread cannot shed its restrictions, and hands them on to the processes that it starts.
fn on_spare_thread<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| scope.spawn(work).join())
        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

#[cfg(not(target_os = "linux"))]
mod landlock {
    pub fn is_available() -> bool {
        false
    }

    pub fn confine_thread(_: &std::path::Path) -> std::io::Result<()> {
        Ok(())
    }
}

#[cfg(not(all(
    target_os = "linux",
    target_endian = "little",
    any(target_arch = "x86_64", target_arch = "aarch64")
)))]
mod seccomp {
    pub fn is_available() -> bool {
        false
    }

    pub fn confine(_: &mut std::process::Command) {}
}
