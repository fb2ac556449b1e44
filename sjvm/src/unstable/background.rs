//! Work that goes on beside a test, such as a daemon that an initialiser has started.
//!
//! It may run at any time or never, so it is read as the side of a decision is, and does not run.
//! That is done again after each write, which may have replaced a mark or given it a new object.

use program::MethodId;

use super::operands::Operands;
use crate::{Reason, Ref, Run, Stack, Vm};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Runs {
    BesideTests,
    /// As a task does that a test schedules and then cancels, unless its machine stalls.
    BesideOneTest,
    /// As a shutdown hook does. It must be harmless, but no test sees what it writes.
    AfterTests,
}

#[derive(Default)]
pub struct Background {
    work: Stack<(MethodId, Runs), ()>,
    /// The position of the first work whose writes a test may see.
    first_writer: Option<usize>,
    /// How many writes the heap had seen when the marks were last made.
    pub marked_at: Option<usize>,
}

impl Background {
    #[inline]
    pub fn may_write(&self) -> bool {
        self.first_writer.is_some()
    }

    pub fn len(&self) -> usize {
        self.work.len()
    }

    #[inline]
    pub fn truncate(&mut self, len: usize) {
        self.work.truncate(len);
        self.first_writer.take_if(|it| *it >= len);
    }

    fn add(&mut self, method: MethodId, runs: Runs) {
        if runs != Runs::AfterTests {
            self.first_writer.get_or_insert(self.work.len());
        }
        self.work.insert((method, runs), ());
    }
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
        // It is judged later, when the objects that it works on are filled.
        self.unstable.background.add(method, runs);
        Ok(())
    }

    /// Inside the JDK or a region, the marks can wait until that is left.
    pub(crate) fn renew_background_marks(&mut self) -> Run<()> {
        let background = &self.unstable.background;
        let is_due = background.may_write()
            && background.marked_at != Some(self.heap.writes())
            && self.unstable.open.is_none()
            && (self.linked.method_at(self.thread.pc)).is_some_and(|it| !self.is_jdk(it.class));
        match is_due {
            true => self.allow_for_background(0),
            false => Ok(()),
        }
    }

    /// Ends the path if the work from the `first` on may do harm, and marks what it may write.
    pub(super) fn allow_for_background(&mut self, first: usize) -> Run<()> {
        let work = Vec::from_iter(self.unstable.background.work.keys().copied());
        for (method, runs) in work.into_iter().skip(first) {
            self.take_census();
            let sides = self.sides_of_call(self.program.method(method), Some(Operands::Mixed));
            let refuse = |reason: Reason, what: &str| {
                Err(reason.stop(format!(
                    "{what}, which a thread in the background may get to"
                )))
            };
            if let Some(what) = &sides.outside {
                return refuse(Reason::OutsideWorld, what);
            } else if runs == Runs::AfterTests {
                continue;
            }
            self.events.read_surroundings = true;
            let slots = self.slots_changed_by(std::slice::from_ref(&sides), Vec::new())?;
            if runs == Runs::BesideOneTest {
                let mut fields = sides.fields.iter().map(|&it| self.program.field(it));
                let start = self.unstable.census.path_start();
                if let Some(what) = &sides.waits {
                    return refuse(Reason::Threads, what);
                } else if fields.any(|it| it.flags.is_static())
                    || slots.iter().any(|&it| it < start)
                {
                    return refuse(Reason::Threads, "a change to static state");
                }
            }
            self.unsettle_all(slots)?;
            // Writes show only in objects that are older than a mark. And no Java code made these.
            self.heap.mark();
            self.heap.take_accesses();
            self.unstable.background.marked_at = Some(self.heap.writes());
        }
        Ok(())
    }
}
