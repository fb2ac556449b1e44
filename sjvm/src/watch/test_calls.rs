//! Records the calls of a compiled test, so that a case can be made of them.

use program::{Insn, MethodId};
use smallvec::SmallVec;

use crate::{Value, Vm};

/// Later calls are not recorded.
const MAX_CALLS: usize = 400;

#[derive(Clone, Debug)]
pub struct TestCall {
    pub method: MethodId,
    /// With the receiver, which for a constructor is the new object.
    pub arguments: SmallVec<[Value; 4]>,
    /// `None` if it threw.
    pub result: Option<Value>,
    /// The code under test made it, and a mock answered.
    pub is_answer: bool,
    depth: usize,
}

impl Vm<'_> {
    fn note_test_call(&mut self, call: TestCall) {
        if self.events.test_calls.len() < MAX_CALLS && self.initialising == 0 {
            self.events.test_calls.push(call);
        }
    }

    pub(super) fn begin_test_call(&mut self, insn: &Insn) {
        if let Insn::Invoke { args, method, .. } = insn
            && let Ok(method) = self.program.resolve_method(method)
        {
            let kinds = &self.program.method(method).arguments;
            let arguments = (self.thread).arguments(self.thread.base + usize::from(*args), kinds);
            self.note_test_call(TestCall {
                method,
                arguments: SmallVec::from_slice(&arguments),
                result: None,
                is_answer: false,
                depth: self.thread.depth(),
            });
        }
    }

    pub(super) fn end_test_call(&mut self, insn: &Insn) {
        let (depth, result) = (self.thread.depth(), insn.dst().map(|it| self.get(it)));
        let mut calls = self.events.test_calls.iter_mut();
        if let Some(call) = calls.rfind(|it| it.depth == depth && !it.is_answer) {
            call.result = call.result.or(result);
        }
    }

    pub(crate) fn note_answer(&mut self, method: MethodId, mock: Value, result: Value) {
        self.note_test_call(TestCall {
            method,
            arguments: SmallVec::from_slice(&[mock]),
            result: Some(result),
            is_answer: true,
            depth: self.thread.depth(),
        });
    }
}
