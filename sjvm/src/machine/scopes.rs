//! The scopes in which the static methods of a class are mocked, or the objects that it constructs.

use program::{ClassId, MethodId, OBJECT};

use super::thread::{Activation, ThreadId};
use crate::{Reason, Ref, Run, Stop, Value, Vm};

#[derive(Default)]
pub struct Scopes {
    /// Each is a mock. In a scope of constructions it is the first object, and has the stubbings of all.
    open: Vec<Ref>,
    /// Those that a construction has got, each with the object that it would have got.
    taken: Vec<(Ref, Ref)>,
    /// Objects that were made as a test left all its scopes.
    ends: Vec<Ref>,
    /// The classes of those that an initialiser would use, each with the heap's size at the time.
    /// It might do so inside the scope, and keep the answer for all other tests.
    unsafe_to_open: Vec<(ClassId, usize)>,
}

impl Scopes {
    #[inline]
    pub fn rewind(&mut self, heap_size: usize) {
        while self.open.pop_if(|it| it.0 as usize >= heap_size).is_some() {}
        while self
            .taken
            .pop_if(|it| it.1.0 as usize >= heap_size)
            .is_some()
        {}
        while self.ends.pop_if(|it| it.0 as usize >= heap_size).is_some() {}
        while self.unsafe_to_open.pop_if(|it| it.1 > heap_size).is_some() {}
    }
}

impl Vm<'_> {
    /// `None` if Mockito would refuse, or if other tests could come to see the mock's answers.
    pub fn open_scope(&mut self, class: ClassId) -> Run<Option<Ref>> {
        let mock = self.new_mock(class)?;
        let is_unsafe = (self.scopes.unsafe_to_open.iter()).any(|it| it.0 == class);
        if is_unsafe || self.scope_of(class).is_some() {
            return Ok(None);
        }
        self.scopes.open.push(mock);
        Ok(Some(mock))
    }

    pub fn close_scopes(&mut self) {
        self.scopes.open.clear();
    }

    /// Goes on as after a test's `try`, or as on another thread. Backtracking undoes this.
    pub fn leave_scopes(&mut self) -> Run<()> {
        if !self.scopes.open.is_empty() {
            let end = self.bare_object(OBJECT)?;
            self.scopes.ends.push(end);
        }
        Ok(())
    }

    /// If a construction has got a scope's mock, the heap's size at that time.
    pub fn constructed_at(&self, scope: Ref) -> Option<usize> {
        let taken = self.scopes.taken.iter().find(|it| it.0 == scope);
        taken.map(|it| it.1.0 as usize)
    }

    /// Whether a mock is a scope's, and that scope has ended.
    pub fn has_left(&self, mock: Ref) -> bool {
        self.scopes.ends.last().is_some_and(|it| it.0 > mock.0) && self.scopes.open.contains(&mock)
    }

    fn scope_of(&self, class: ClassId) -> Option<Ref> {
        let is_open = |scope: &Ref| !self.has_left(*scope);
        (self.scopes.open.iter().copied().filter(is_open))
            .find(|&it| self.heap.class_of(it) == class)
    }

    /// The mock of this class that answers the running code.
    fn answering_scope(&mut self, class: ClassId) -> Run<Option<Ref>> {
        if self.initialising > 0 {
            let known = &mut self.scopes.unsafe_to_open;
            if known.iter().all(|it| it.0 != class) {
                known.push((class, self.heap.size()));
            }
            return Ok(None);
        }
        // A scope belongs to the thread that opened it.
        let Some(scope) = self
            .scope_of(class)
            .filter(|_| self.thread.id == ThreadId::MAIN)
        else {
            return Ok(None);
        };
        if !self.is_on_test_strand() {
            return Err(Reason::Threads.stop("a static mock in a task that any thread may run"));
        }
        let callers = Vec::from_iter(self.stack().map(|it| it.0.class));
        self.events.served_by_scopes.extend(callers);
        Ok(Some(scope))
    }

    /// The object on which a constructor of just this class is about to run.
    pub(crate) fn construct(&mut self, class: ClassId) -> Run<Ref> {
        let real = self.new_object(class)?;
        let mock = self.linked.plan.seams.constructions.get(&class).copied();
        if mock.is_some() && self.settings.compiled_tests.is_some() {
            return Ok((self.library.mocked_construction)(self, class)?.unwrap_or(real));
        }
        let Some(first) = mock.map_or(Ok(None), |it| self.answering_scope(it))? else {
            self.events.constructed.extend(mock);
            return Ok(real);
        };
        // Mockito takes any call from a subclass for that of its constructor, and lets it through.
        let caller = (self.stack().map(|it| self.program.class(it.0.class)))
            .find(|it| it.is_on_class_path());
        if caller.is_some_and(|it| it.id != class && self.program.is_subtype(it.id, class)) {
            return Err(Reason::Unsupported.stop("a mocked construction in a subclass"));
        }
        if self.constructed_at(first).is_none() {
            self.scopes.taken.push((first, real));
            return Ok(first);
        }
        self.stubbed_like(first)
    }

    /// Declines where the real method runs.
    pub(super) fn call_seam(&mut self, stand_in: Option<MethodId>, args: &[Value]) -> Run<Value> {
        let running = self.running();
        if running.is_constructor() {
            let object = self.non_null(args[0])?;
            let class = self.heap.class_of(object);
            let is_mock = self.program.class(class).is_mock();
            return is_mock.then_some(Value::VOID).ok_or(Stop::Decline);
        }
        if self.settings.compiled_tests.is_some() {
            return (self.library.ask_mockito)(self, None, running, args);
        }
        let stand_in = stand_in.map(|it| self.program.method(it));
        let scope = stand_in.map_or(Ok(None), |it| self.answering_scope(it.class))?;
        let answered = match stand_in.zip(scope) {
            Some((method, mock)) => self.answer_as_mock(mock, method, args),
            None => Err(Stop::Decline),
        };
        let is_asked_by_test = self.initialising == 0
            && self.thread.id == ThreadId::MAIN
            && (self.caller())
                .is_some_and(|it| it.class != running.class && !self.is_jdk(it.class));
        if matches!(answered, Err(Stop::Decline)) && is_asked_by_test {
            self.events.accessors.insert(running.id);
        }
        answered
    }

    /// The classes of the scopes that would keep a path from getting here, the outermost first.
    pub(super) fn scopes_on_the_way(&self) -> Vec<ClassId> {
        let (seams, program) = (&self.linked.plan.seams, self.program);
        if seams.methods.is_empty() {
            return Vec::new();
        }
        let scope = |Activation { pc, base, .. }| {
            let method = self.linked.method_at(pc)?;
            if method.flags.is_static() {
                return Some(program.method((*seams.methods.get(&method.id)?)?).class);
            }
            // Odd bytecode could put a number into the receiver's register.
            let keeps_receiver = program
                .insns(method.id)
                .iter()
                .all(|it| it.dst() != Some(0));
            let receiver = self.thread.registers[base]
                .as_object()
                .filter(|_| keeps_receiver)?;
            seams
                .constructions
                .get(&self.heap.class_of(receiver))
                .copied()
        };
        self.thread.activations().filter_map(scope).collect()
    }
}
