//! The probes that explaining a method needs: its calls in a real run, and its messages.

use smallvec::SmallVec;

use crate::program::Method;
use crate::sjvm::symbolic::TraceMark;
use crate::sjvm::{ForkKind, Reason, Run, Value, Vm};

/// The calls of one method during a run.
#[derive(Default)]
pub struct Arrivals {
    /// The receiver, if there is one, and the arguments of each call.
    pub calls: Vec<SmallVec<[Value; 4]>>,
    /// The run ends on entering the method for this many times, with the heap as it is then.
    pub limit: Option<usize>,
}

#[derive(Default)]
pub struct Messages {
    /// The depth of the stack, the trace, and its forks, where the latest message began.
    begun: Option<(usize, TraceMark, usize)>,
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
        let arguments = self.arguments(self.base, &method.arguments);
        let calls = &mut self.notes.arrivals.calls;
        calls.push(SmallVec::from_slice(&arguments));
        match calls.len() < limit {
            true => Ok(()),
            false => Err(Reason::StepLimit.stop("")),
        }
    }

    pub(super) fn begin_message(&mut self) {
        let begun = (self.frames.len(), self.trace.mark(), self.trace.forks.len());
        self.notes.messages.begun = Some(begun);
    }

    /// Forgets the decisions that only formatting made. They say nothing about the method.
    pub(super) fn end_message(&mut self) {
        let Some((depth, mark, forks)) = self.notes.messages.begun.take() else {
            return;
        };
        let Some(made) = self.trace.forks.get(forks..) else {
            return;
        };
        let is_formatting = (made.iter()).all(|it| it.in_library || it.kind == ForkKind::Pin);
        if depth == self.frames.len() && is_formatting {
            self.notes.messages.are_loose |= self.trace.is_cut || !made.is_empty();
            self.trace.rewind(mark);
        }
    }
}
