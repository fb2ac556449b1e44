//! Work that goes on beside every test, such as a daemon that an initialiser has started.
//!
//! It may run at any time or never, so it is read as the side of a decision is, and does not run.
//! That is done again after each call, which may have made new objects for it to work on.

use super::operands::Operands;
use crate::{Reason, Ref, Run, Vm};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Runs {
    BesideTests,
    /// As a shutdown hook does. It must be harmless, but no test sees what it writes.
    AfterTests,
}

impl Vm<'_> {
    /// Takes a `Runnable`, or else a `Callable`.
    pub(crate) fn leave_in_background(&mut self, task: Ref, runs: Runs) -> Run<()> {
        // The JDK's and the loggers' own threads are trusted as their other code is.
        if self.unstable.initialiser.is_some_and(|it| it.1) {
            return Ok(());
        }
        let declared = match self.is_a(task, "java/lang/Runnable") {
            true => self.method_named("java/lang/Runnable", "run()V")?,
            false => {
                self.method_named("java/util/concurrent/Callable", "call()Ljava/lang/Object;")?
            }
        };
        let method = self.program.select(self.heap.class_of(task), declared);
        self.unstable.background.insert((method, runs), ());
        // An initialiser is judged at its end, when its fields are filled.
        match self.initialising {
            0 => self.allow_for_background(0),
            _ => Ok(()),
        }
    }

    /// Ends the path if the work from the `first` on may do harm, and marks what it may write.
    pub(super) fn allow_for_background(&mut self, first: usize) -> Run<()> {
        let work = Vec::from_iter(self.unstable.background.keys().copied());
        for (method, runs) in work.into_iter().skip(first) {
            self.take_census();
            let sides = self.sides_of_call(self.program.method(method), Some(Operands::Mixed));
            if let Some(what) = &sides.outside {
                let detail = format!("{what}, which a thread in the background may get to");
                return Err(Reason::OutsideWorld.stop(detail));
            }
            if runs == Runs::BesideTests {
                self.events.read_surroundings = true;
                self.mark_effects(&[sides], Vec::new(), Vec::new())?;
            }
        }
        Ok(())
    }

    /// Whether all tests share an object, because an initialiser has made it.
    pub(crate) fn is_from_initialiser(&self, object: Ref) -> bool {
        (object.0 as usize) < self.unstable.census.path_start()
    }
}
