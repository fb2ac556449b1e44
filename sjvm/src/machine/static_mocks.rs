//! The scopes in which the static methods of a class are mocked.

use program::{ClassId, MethodId};

use super::thread::ThreadId;
use crate::{Reason, Ref, Run, Stop, Value, Vm};

#[derive(Default)]
pub struct StaticMocks {
    open: Vec<Ref>,
    /// The classes of those that an initialiser would call, each with the heap's size at the time.
    /// It might do so inside the scope, and keep the answer for all other tests.
    unsafe_to_open: Vec<(ClassId, usize)>,
}

impl StaticMocks {
    #[inline]
    pub fn rewind(&mut self, heap_size: usize) {
        while self.open.pop_if(|it| it.0 as usize >= heap_size).is_some() {}
        while self.unsafe_to_open.pop_if(|it| it.1 > heap_size).is_some() {}
    }
}

impl Vm<'_> {
    /// `None` if Mockito would refuse, or if other tests could come to see the mock's answers.
    pub fn open_static_mock(&mut self, class: ClassId) -> Run<Option<Ref>> {
        let mock = self.new_mock(class)?;
        let is_unsafe = (self.static_mocks.unsafe_to_open.iter()).any(|it| it.0 == class);
        if is_unsafe || self.static_mock_of(class).is_some() {
            return Ok(None);
        }
        self.static_mocks.open.push(mock);
        Ok(Some(mock))
    }

    pub fn close_static_mocks(&mut self) {
        self.static_mocks.open.clear();
    }

    fn static_mock_of(&self, class: ClassId) -> Option<Ref> {
        (self.static_mocks.open.iter().copied()).find(|&it| self.heap.class_of(it) == class)
    }

    /// Declines where the real method runs.
    pub(super) fn call_accessor(
        &mut self,
        stand_in: Option<MethodId>,
        args: &[Value],
    ) -> Run<Value> {
        let stand_in = stand_in.map(|it| self.program.method(it));
        if self.initialising > 0 {
            let (known, size) = (&mut self.static_mocks.unsafe_to_open, self.heap.size());
            let class = stand_in
                .map(|it| it.class)
                .filter(|&it| known.iter().all(|known| known.0 != it));
            known.extend(class.map(|it| (it, size)));
            return Err(Stop::Decline);
        }
        // A scope belongs to the thread that opened it.
        let is_test = self.thread.id == ThreadId::MAIN;
        let mock = stand_in.and_then(|it| Some((it, self.static_mock_of(it.class)?)));
        let answered = match mock.filter(|_| is_test) {
            Some(_) if !self.is_on_test_strand() => {
                Err(Reason::Threads.stop("a static mock in a task that any thread may run"))
            }
            Some((method, mock)) => self.answer_as_mock(mock, method, args),
            None => Err(Stop::Decline),
        };
        let (running, caller) = (self.running(), self.caller());
        let is_asked_by_program =
            caller.is_some_and(|it| it.class != running.class && !self.is_jdk(it.class));
        if matches!(answered, Err(Stop::Decline)) && is_test && is_asked_by_program {
            self.events.accessors.insert(running.id);
        }
        answered
    }
}
