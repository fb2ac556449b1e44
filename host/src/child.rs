//! Child processes, which Ctrl-C ends together with all that they started.

use std::io;
use std::process::{self, ChildStdin, Command, ExitStatus};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::system;

const POLL: Duration = Duration::from_millis(2);

/// A child is only ever reaped under this lock, so an id in here is never another process's.
static RUNNING: Mutex<Vec<process::Child>> = Mutex::new(Vec::new());

fn running() -> MutexGuard<'static, Vec<process::Child>> {
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Dropping it kills it.
pub struct Child {
    id: u32,
    /// Set once it is reaped, and has left `RUNNING`.
    status: Option<ExitStatus>,
    pub stdin: Option<ChildStdin>,
}

impl Child {
    /// Takes the command, since that holds the child's ends of the pipes.
    pub fn spawn(mut command: Command) -> io::Result<Self> {
        // Otherwise Ctrl-C could end it first, which would look like a failure of its own.
        system::shield_from_ctrl_c(&mut command);
        let mut running = running();
        let mut process = command.spawn()?;
        let child = Self {
            id: process.id(),
            status: None,
            stdin: process.stdin.take(),
        };
        running.push(process);
        Ok(child)
    }

    /// Once `gives_up` says so, this kills the child and all that it started.
    pub fn wait_unless(&mut self, gives_up: impl Fn() -> bool) -> io::Result<ExitStatus> {
        self.wait(|process| {
            if gives_up() {
                system::kill_families(&[process.id()]);
                _ = process.kill();
            }
        })
    }

    /// If it has ended already, this says how.
    pub fn kill(&mut self) -> io::Result<ExitStatus> {
        self.wait(|process| _ = process.kill())
    }

    pub fn has_ended(&mut self) -> bool {
        self.poll(|_| {}).is_some()
    }

    fn wait(&mut self, while_alive: impl Fn(&mut process::Child)) -> io::Result<ExitStatus> {
        loop {
            match self.poll(&while_alive) {
                Some(status) => return status,
                None => std::thread::sleep(POLL),
            }
        }
    }

    fn poll(&mut self, if_alive: impl Fn(&mut process::Child)) -> Option<io::Result<ExitStatus>> {
        if let Some(status) = self.status {
            return Some(Ok(status));
        }
        let mut running = running();
        let Some(process) = running.iter_mut().find(|it| it.id() == self.id) else {
            return Some(Err(io::ErrorKind::NotFound.into()));
        };
        let Some(status) = process.try_wait().transpose() else {
            if_alive(process);
            return None;
        };
        running.retain(|it| it.id() != self.id);
        self.status = status.as_ref().ok().copied();
        Some(status)
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        _ = self.kill();
    }
}

/// For a process that is about to exit: whoever starts or awaits a child afterwards waits for ever.
pub fn kill_all() {
    let mut running = running();
    system::kill_families(&Vec::from_iter(running.iter().map(process::Child::id)));
    for process in running.iter_mut() {
        // Until it is gone, a child may still write to its folder.
        _ = process.kill().and_then(|()| process.wait());
    }
    std::mem::forget(running);
}
