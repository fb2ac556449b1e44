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
        let repeats = (frames.iter().rev().take(LONGEST).enumerate())
            .filter(|&(at, frame)| {
                frames
                    .iter()
                    .rev()
                    .skip(at + 1)
                    .take(LONGEST)
                    .any(|it| self.is_repeat(it, frame))
            })
            .filter_map(|(_, frame)| self.linked.place(frame.pc as usize))
            .filter(|(it, _)| it.is_on_class_path && !it.method.flags.is_synthetic());
        let first = repeats.min_by_key(|(it, insn)| (it.method.fingerprint, *insn))?;
        Some((first.0.method.id, first.1))
    }

    fn is_repeat(&self, earlier: &Frame, later: &Frame) -> bool {
        let Some((linked, _)) = self
            .linked
            .place(later.pc as usize)
            .filter(|_| earlier.pc == later.pc)
        else {
            return false;
        };
        let kinds = &linked.method.arguments;
        let [a, b] = [earlier, later].map(|it| self.thread.arguments(it.base as usize, kinds));
        (kinds.iter().zip(a.iter().zip(&b)))
            .all(|(&kind, (a, b))| kind != Kind::Reference || { a.bits } == { b.bits })
    }
}
