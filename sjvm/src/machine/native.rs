//! How the machine runs Rust code that stands in for Java code.

use program::{Class, ClassId, DynamicSite, Field, Method, MethodRef, Program};

use super::objects::Known;
use crate::{Heap, Ref, Run, Stop, Value, Vm};

/// All that a machine is told about the JDK, beyond its bytecode.
pub struct NativeLibrary {
    pub natives: fn(&Class, &Method) -> Natives,
    /// What keeps the calls of a method, where the plan asks for that.
    pub keeping: fn(&Class, &Method) -> Option<Native>,
    /// Why a path ends at a method that has neither code nor a native.
    pub missing: fn(&Program, &Method) -> Stop,
    /// An `invokedynamic` of a class.
    pub call_site: for<'p> fn(&mut Vm<'p>, ClassId, &'p DynamicSite, &[Value]) -> Run<Reply>,
    pub dynamic_constant: fn(&mut Vm, &DynamicSite) -> Run<Value>,
    /// A call of a method or variable handle, which takes any descriptor.
    pub call_handle: fn(&mut Vm, &MethodRef, Ref, &mut [Value]) -> Run<Reply>,
    /// Whether a static field is unstable for all but the JDK.
    pub is_platform_constant: fn(&Program, &Field) -> bool,
    /// What the program reads from such a field while the worlds vary it instead.
    pub varied_constant: fn(&mut Vm, &Field) -> Run<Option<Value>>,
    /// In a compiled test, has Mockito answer a call of a mock or of a static method.
    pub ask_mockito: fn(&mut Vm, Option<Ref>, &Method, &[Value]) -> Run<Value>,
    /// The mock that such a test puts in place of a new object.
    pub mocked_construction: fn(&mut Vm, ClassId) -> Run<Option<Ref>>,
    /// Looks at a cast of an object of the first class to the second.
    pub notice_cast: fn(&Vm, ClassId, ClassId) -> Run<()>,
    /// The same for an `instanceof`. Returns whether it must see that instruction every time.
    pub notice_instance_of: fn(&mut Vm, ClassId, ClassId) -> Run<bool>,
}

/// What stands in for one method. Each may decline in favour of the next, and of the bytecode.
#[derive(Clone, Copy, Default)]
pub struct Natives {
    pub quick: Option<Quick>,
    pub keeping: Option<Native>,
    pub notice: Option<Notice>,
    /// Only on a path with symbolic inputs, where it gives better terms than the bytecode would.
    pub symbolic: Option<Native>,
    pub always: Option<Native>,
    pub calling: Option<CallingNative>,
}

/// Runs inside the fast loop. It declines with `None`, and has then changed nothing.
pub type Quick = fn(&mut QuickCall) -> Option<Value>;

pub struct QuickCall<'a> {
    pub heap: &'a mut Heap,
    pub known: &'a Known,
    /// The callee's registers, where a `long` or `double` takes two.
    pub args: &'a [Value; 8],
    /// How many slots the call went through, which is charged as steps.
    pub slots: usize,
    /// How far two strings are from being equal, if it has found that they are not.
    pub text_gap: usize,
}

/// Looks at a call before anything runs it.
pub type Notice = fn(&mut Vm, &[Value]) -> Run<()>;

/// Takes one value for the receiver and for each parameter. It may return `Stop::Decline`.
pub type Native = fn(&mut Vm, &[Value]) -> Run<Value>;

/// A native that may end in [`Vm::invoke_then`], as any must that runs the user's code.
pub type CallingNative = fn(&mut Vm, &[Value]) -> Run<Reply>;

/// The rest of such a native, which takes the result of its call.
pub type Continuation = Box<dyn Rest>;

/// It can be copied, since a choice point keeps the stacks of the threads that wait.
pub trait Rest: FnOnce(&mut Vm, Run<Value>) -> Run<Reply> + Send {
    fn copy(&self) -> Continuation;
}

impl<F: FnOnce(&mut Vm, Run<Value>) -> Run<Reply> + Clone + Send + 'static> Rest for F {
    fn copy(&self) -> Continuation {
        Box::new(self.clone())
    }
}

impl Clone for Continuation {
    fn clone(&self) -> Self {
        (**self).copy()
    }
}

#[must_use]
pub enum Reply {
    Now(Value),
    /// A call has begun, and its continuation will reply. Or the thread waits, and will try again.
    Later,
}

impl Vm<'_> {
    pub(super) fn run_native(&mut self) -> Run<()> {
        let place = self.linked.place(self.thread.pc);
        let (linked, _) = place.expect("natives belong to methods");
        let (kinds, natives) = (&linked.method.arguments, linked.natives);
        if let Some(stand_in) = linked.seam {
            let arguments = self.thread.arguments(self.thread.base, kinds);
            match self.call_seam(stand_in, &arguments) {
                Err(Stop::Decline) => {}
                result => return self.accept(result.map(Reply::Now)),
            }
        }
        if let Some(keep) = natives.keeping {
            match keep(self, &self.thread.arguments(self.thread.base, kinds)) {
                Err(Stop::Decline) => {}
                result => return self.accept(result.map(Reply::Now)),
            }
        }
        if let Some(notice) = natives.notice {
            notice(self, &self.thread.arguments(self.thread.base, kinds))?;
        }
        let arguments = self.thread.arguments(self.thread.base, kinds);
        let mut result = match natives.symbolic {
            Some(native) if self.terms.variable_count() > 0 => native(self, &arguments),
            _ => Err(Stop::Decline),
        };
        if let (Err(Stop::Decline), Some(native)) = (&result, natives.always) {
            result = native(self, &arguments);
        }
        let reply = match (result, natives.calling) {
            (Err(Stop::Decline), Some(native)) => native(self, &arguments),
            (result, _) => result.map(Reply::Now),
        };
        self.accept(reply)
    }

    /// Goes on from the running native, or from the instruction that Rust code stands in for.
    pub(super) fn accept(&mut self, reply: Run<Reply>) -> Run<()> {
        let value = match reply {
            Ok(Reply::Now(value)) => value,
            Ok(Reply::Later) => return Ok(()),
            Err(Stop::Decline) => return self.decline(),
            Err(stop) => return Err(stop),
        };
        let running = self.linked.code_at(self.thread.pc);
        match running.and_then(|(code, at)| code.insns[at as usize].dst()) {
            Some(dst) => {
                self.set(dst, value);
                self.thread.pc += 1;
            }
            None => self.leave(Some(value)),
        }
        Ok(())
    }

    fn decline(&mut self) -> Run<()> {
        let method = self.running();
        if (self.linked.place(self.thread.pc)).is_some_and(|it| it.0.code.is_some()) {
            self.thread.pc += 1;
            Ok(())
        } else if method.flags.is_abstract() {
            Err(self.raise("java/lang/AbstractMethodError"))
        } else {
            Err((self.library.missing)(self.program, method))
        }
    }
}
