//! Child processes, which Ctrl-C ends together with all that they started.

use std::io;
use std::process::{self, ChildStdin, Command, ExitStatus};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

const POLL: Duration = Duration::from_millis(2);

/// A child is only ever reaped under this lock, so an id in here is never another process's.
static RUNNING: Mutex<Vec<u32>> = Mutex::new(Vec::new());

fn running() -> MutexGuard<'static, Vec<u32>> {
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Dropping it kills it.
pub struct Child {
    process: process::Child,
    pub stdin: Option<ChildStdin>,
}

impl Child {
    /// Takes the command, since that holds the child's ends of the pipes.
    pub fn spawn(mut command: Command) -> io::Result<Self> {
        // Otherwise Ctrl-C could end it first, which would look like a failure of its own.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut running = running();
        let mut process = command.spawn()?;
        running.push(process.id());
        let stdin = process.stdin.take();
        Ok(Self { process, stdin })
    }

    /// Once `gives_up` says so, this kills the child and all that it started.
    pub fn wait_unless(&mut self, gives_up: impl Fn() -> bool) -> io::Result<ExitStatus> {
        loop {
            let mut running = running();
            if let Some(status) = self.process.try_wait().transpose() {
                running.retain(|&id| id != self.process.id());
                return status;
            }
            if gives_up() {
                kill_families(&[self.process.id()]);
                _ = self.process.kill();
            }
            drop(running);
            std::thread::sleep(POLL);
        }
    }

    /// If it has ended already, this says how.
    pub fn kill(&mut self) -> io::Result<ExitStatus> {
        _ = self.process.kill();
        self.wait_unless(|| false)
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        _ = self.kill();
    }
}

/// For a process that is about to exit: whoever starts or awaits a child afterwards waits for ever.
pub fn kill_all() {
    let running = running();
    kill_families(&running);
    // Until it is gone, a child may still write to its folder.
    #[cfg(unix)]
    for id in running.iter() {
        _ = nix::sys::wait::waitpid(nix::unistd::Pid::from_raw(id.cast_signed()), None);
    }
    std::mem::forget(running);
}

#[cfg(unix)]
fn kill_families(children: &[u32]) {
    use nix::sys::signal::{Signal::SIGKILL, kill, killpg};
    for id in with_descendants(children.iter().map(|it| it.cast_signed()).collect()) {
        let id = nix::unistd::Pid::from_raw(id);
        _ = killpg(id, SIGKILL).or_else(|_| kill(id, SIGKILL));
    }
}

#[cfg(not(unix))]
fn kill_families(_: &[u32]) {}

/// Gradle's worker leaves its process group. Only Linux lists it; elsewhere it ends once its client has.
#[cfg(unix)]
fn with_descendants(mut family: Vec<i32>) -> Vec<i32> {
    let processes = std::fs::read_dir("/proc").into_iter().flatten().flatten();
    let parents = processes.filter_map(|entry| {
        let id: i32 = entry.file_name().to_str()?.parse().ok()?;
        let status = std::fs::read(entry.path().join("status")).ok()?;
        let status = String::from_utf8_lossy(&status);
        let parent = status.lines().find_map(|it| it.strip_prefix("PPid:"))?;
        Some((id, parent.trim().parse::<i32>().ok()?))
    });
    let mut others: Vec<_> = parents.collect();
    while let Some(at) = others.iter().position(|it| family.contains(&it.1)) {
        family.push(others.swap_remove(at).0);
    }
    family
}
