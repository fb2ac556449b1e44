//! Finds the cycle of calls that has filled the stack.

use program::{Kind, MethodId};

use super::thread::Frame;
use crate::Vm;

/// The top of the stack holds whatever the last round of the cycle happened to be doing.
const MARGIN: usize = 48;
const LONGEST: usize = 64;

impl Vm<'_> {
    /// A call on the class path that keeps coming back with the same objects as arguments. Where
    /// the stack happens to end has no bearing on which call of the cycle that is.
    pub(super) fn cycle(&self) -> Option<(MethodId, u32)> {
        let frames = &self.thread.frames[..self.thread.depth().checked_sub(MARGIN)?];
        let is_repeated = |&at: &usize| {
            let mut earlier = frames[..at].iter().rev().take(LONGEST);
            earlier.any(|it| self.is_repeat(it, &frames[at]))
        };
        let repeats = ((0..frames.len()).rev().take(LONGEST).filter(is_repeated))
            .filter_map(|at| self.linked.place(frames[at].pc as usize))
            .filter(|(it, _)| it.is_on_class_path && !it.method.flags.is_synthetic());
        let first = repeats.min_by_key(|(it, insn)| (it.method.fingerprint, *insn))?;
        Some((first.0.method.id, first.1))
    }

    fn is_repeat(&self, earlier: &Frame, later: &Frame) -> bool {
        let method = self.linked.method_at(later.pc as usize);
        let Some(method) = method.filter(|_| earlier.pc == later.pc) else {
            return false;
        };
        let kinds = &method.arguments;
        let [a, b] = [earlier, later].map(|it| self.thread.arguments(it.base as usize, kinds));
        (kinds.iter().zip(a.iter().zip(&b)))
            .all(|(&kind, (a, b))| kind != Kind::Reference || { a.bits } == { b.bits })
    }
}
