//! The probes that explaining a method needs: its calls in a real run, and its messages.

use program::Method;
use smallvec::SmallVec;

use crate::machine::symbolic::TraceMark;
use crate::{ForkKind, Reason, Run, Value, Vm};

/// The calls of one method during a run.
#[derive(Default)]
pub struct Arrivals {
    /// The receiver, if there is one, and the arguments of each call.
    pub calls: Vec<SmallVec<[Value; 4]>>,
    /// The run ends on entering the method for this many times, with the heap as it is then.
    pub limit: Option<usize>,
}

/// How things stood where a message began.
struct Start {
    depth: usize,
    trace: TraceMark,
    had_read_surroundings: bool,
}

#[derive(Default)]
pub struct Messages {
    begun: Option<Start>,
    /// Whether the text of some message is that of the witness alone.
    pub are_loose: bool,
}

impl Vm<'_> {
    pub fn arrivals(&mut self) -> &mut Arrivals {
        &mut self.notes.arrivals
    }

    pub fn messages(&mut self) -> &mut Messages {
        &mut self.notes.messages
    }

    pub(super) fn arrive(&mut self, method: &Method) -> Run<()> {
        let Some(limit) = self.notes.arrivals.limit else {
            return Ok(());
        };
        let arguments = self.thread.arguments(self.thread.base, &method.arguments);
        let calls = &mut self.notes.arrivals.calls;
        calls.push(SmallVec::from_slice(&arguments));
        match calls.len() < limit {
            true => Ok(()),
            false => Err(Reason::StepLimit.stop("")),
        }
    }

    pub(super) fn begin_message(&mut self) {
        self.notes.messages.begun = Some(Start {
            depth: self.thread.depth(),
            trace: self.trace.mark(),
            had_read_surroundings: self.events.read_surroundings,
        });
    }

    /// Forgets the decisions that only formatting made. They say nothing about the method.
    pub(super) fn end_message(&mut self) {
        let begun = self.notes.messages.begun.take();
        let Some(start) = begun.filter(|it| it.depth == self.thread.depth()) else {
            return;
        };
        let Some(made) = self.trace.forks.get(start.trace.forks..) else {
            return;
        };
        let is_formatting = (made.iter()).all(|it| it.in_library || it.kind == ForkKind::Pin);
        self.notes.messages.are_loose |=
            self.trace.is_cut || !made.is_empty() || self.events.read_surroundings;
        self.trace.is_cut = start.trace.is_cut;
        if is_formatting {
            self.trace.rewind(start.trace);
            self.events.read_surroundings = start.had_read_surroundings;
        }
    }
}
