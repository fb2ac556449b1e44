//! Frames: calling, returning, and unwinding for an exception.

use program::{CallKind, ClassId, Kind, Method, MethodId, MethodRef, Reg};
use smallvec::SmallVec;

use super::link::LinkedMethod;
use super::native::{Continuation, Reply};
use super::op::Op;
use super::thread::{HOST, REGISTERS, ThreadId};
use crate::{Question, Reason, Ref, Run, Stop, ThrowSite, Value, Vm};

impl<'p> Vm<'p> {
    /// Runs exactly this method, after initialising its class if it is static. `arguments` has one
    /// value for the receiver and for each parameter.
    pub fn call(&mut self, method: MethodId, arguments: &[Value]) -> Run<Value> {
        let depth = self.thread.depth();
        self.begin_call(method, arguments)?;
        self.run_call(depth)
    }

    /// Runs the method that the receiver's class selects.
    pub fn call_virtual(&mut self, method: MethodId, arguments: &[Value]) -> Run<Value> {
        let selected = self.selected(method, arguments[0])?;
        self.call(selected, arguments)
    }

    /// Finds a method by class, name and descriptor.
    pub fn method_named(&mut self, class: &'static str, signature: &'static str) -> Run<MethodId> {
        if let Some(&method) = self.linked.named.get(&(class, signature)) {
            return Ok(method);
        }
        let (name, descriptor) = signature.split_at(signature.find('(').unwrap_or(0));
        let method = self.program.method_named(class, name, descriptor)?;
        self.linked.named.insert((class, signature), method);
        Ok(method)
    }

    /// Calls a method as Java code would, as in `invoke("java/lang/Object", "hashCode()I", ..)`.
    /// For a constructor, leave out the receiver: the result is the new object.
    pub fn invoke(
        &mut self,
        class: &'static str,
        signature: &'static str,
        arguments: &[Value],
    ) -> Run<Value> {
        let method = self.method_named(class, signature)?;
        self.invoke_method(method, arguments)
    }

    /// Like [`Self::invoke`], for a method that is already resolved.
    pub fn invoke_method(&mut self, method: MethodId, arguments: &[Value]) -> Run<Value> {
        let depth = self.thread.depth();
        let made = self.begin_invoke(method, arguments)?;
        self.run_call(depth).map(|result| made.unwrap_or(result))
    }

    /// Ends a native in a call like [`Self::invoke_method`], and leaves the rest of it to `then`.
    /// No Rust frame waits meanwhile, so the thread can pause anywhere in the callee.
    pub(crate) fn invoke_then(
        &mut self,
        method: MethodId,
        arguments: &[Value],
        then: impl FnOnce(&mut Vm, Run<Value>) -> Run<Reply> + Clone + Send + 'static,
    ) -> Run<Reply> {
        let host = self.thread.depth() + 1;
        let made = match self.begin_invoke(method, arguments) {
            Ok(made) => made,
            Err(stop) => return then(self, Err(stop)),
        };
        let then: Continuation = Box::new(move |vm: &mut Vm, result: Run<Value>| {
            then(vm, result.map(|it| made.unwrap_or(it)))
        });
        self.thread.continuations.push(host, then);
        Ok(Reply::Later)
    }

    /// Like [`Self::invoke_then`], for exactly this method, as [`Self::call`] runs it.
    pub(crate) fn call_then(
        &mut self,
        method: MethodId,
        arguments: &[Value],
        then: impl FnOnce(&mut Vm, Run<Value>) -> Run<Reply> + Clone + Send + 'static,
    ) -> Run<Reply> {
        let host = self.thread.depth() + 1;
        if let Err(stop) = self.begin_call(method, arguments) {
            return then(self, Err(stop));
        }
        self.thread.continuations.push(host, Box::new(then));
        Ok(Reply::Later)
    }

    fn selected(&mut self, method: MethodId, receiver: Value) -> Run<MethodId> {
        let receiver = self.non_null(receiver)?;
        let class = self.heap.class_for(receiver, Question::Selects(method));
        let known = self.linked.selected.entry((class, method));
        Ok(*known.or_insert_with(|| self.program.select(class, method)))
    }

    /// Returns the new object, if the method is a constructor.
    fn begin_invoke(&mut self, mut method: MethodId, arguments: &[Value]) -> Run<Option<Value>> {
        let declared = self.program.method(method);
        if declared.is_constructor() {
            let object = self.construct(declared.class)?.into();
            let mut with_receiver = SmallVec::<[Value; 8]>::from_slice(arguments);
            with_receiver.insert(0, object);
            self.begin_call(method, &with_receiver)?;
            return Ok(Some(object));
        } else if !declared.flags.is_static() {
            method = self.selected(method, arguments[0])?;
        }
        self.begin_call(method, arguments).map(|()| None)
    }

    /// Enters a frame for the Rust code that calls, whose one register takes the result, and from
    /// there the method.
    fn begin_call(&mut self, method: MethodId, arguments: &[Value]) -> Run<()> {
        let declared = self.program.method(method);
        if declared.flags.is_static() {
            self.initialise(declared.class)?;
        }
        let entry = self.entry(method)?;
        let in_use = self.registers_in_use();
        self.make_room(self.thread.base + in_use + 1)?;
        let is_outermost = self.thread.depth() == 0;
        self.thread.enter(HOST, 0, in_use);
        self.set(0, Value::VOID);
        self.thread.enter(entry as usize, 0, 1);
        for (&value, (register, _)) in arguments.iter().zip(Kind::registers(&declared.arguments)) {
            self.set(register, value);
        }
        // A test's receiver may be of another class where it runs.
        if is_outermost && !declared.flags.is_static() && arguments[0].is_unstable() {
            self.open_whole_call();
        }
        Ok(())
    }

    /// How many the running method has.
    pub(crate) fn registers_in_use(&self) -> usize {
        self.linked.place(self.thread.pc).map_or(0, |(running, _)| {
            (running.code).map_or(2 * running.method.arguments.len(), |it| it.registers.into())
        })
    }

    /// Runs the call that has begun, until `depth` frames wait again.
    fn run_call(&mut self, depth: usize) -> Run<Value> {
        let ran = self.run_on(self.thread.id, depth + 1);
        let result = self.end_call(ran);
        let has_ended = matches!(result, Err(Stop::End(_)));
        if depth == 0 && self.threads.are_several() && self.initialising == 0 && !has_ended {
            self.end_outermost_call()?;
        }
        result
    }

    /// Runs until a thread is back with the Rust code beneath which `depth` frames wait.
    pub(crate) fn run_on(&mut self, thread: ThreadId, depth: usize) -> Run<()> {
        const MAX_PLACES: usize = 16;
        let ran = self.run();
        if let Err(Stop::End(_)) = ran {
            if self.events.ended_in.is_empty() {
                let watched = self.places().filter(|(it, _)| it.watched.is_some());
                let named = watched.map(|(it, insn)| (it.method.id, insn));
                self.events.ended_in = named.take(MAX_PLACES).collect();
                self.events.ended_behind = self.scopes_on_the_way();
            }
            self.return_to_thread(thread);
            self.thread.abandon(depth);
        }
        ran
    }

    /// Leaves the frame of the Rust code that called.
    fn end_call(&mut self, ran: Run<()>) -> Run<Value> {
        let result = ran.map(|()| self.get(0));
        self.thread.return_to_caller();
        match self.unstable.open {
            Some(_) => self.leave_region(self.thread.depth(), result),
            None => result,
        }
    }

    pub(super) fn places(&self) -> impl Iterator<Item = (&LinkedMethod<'p>, u32)> {
        self.thread.pcs().filter_map(|pc| self.linked.place(pc))
    }

    /// The running method and its callers, each with the index of its current instruction.
    pub fn stack(&self) -> impl Iterator<Item = (&'p Method, u32)> {
        self.places().map(|(it, insn)| (it.method, insn))
    }

    /// The nearest Java method beneath the running one.
    pub(crate) fn caller(&self) -> Option<&'p Method> {
        self.stack().nth(1).map(|it| it.0)
    }

    /// The method through which the path entered the JDK, if it is in there.
    pub(crate) fn call_into_jdk(&self) -> Option<&'p Method> {
        let methods = self.stack().map(|it| it.0);
        methods.take_while(|it| self.is_jdk(it.class)).last()
    }

    /// The method whose native is running.
    pub(crate) fn running(&self) -> &'p Method {
        (self.linked.method_at(self.thread.pc)).expect("natives belong to methods")
    }

    /// Runs until control is back with Rust code that waits on Rust's own stack.
    fn run(&mut self) -> Run<()> {
        loop {
            let has_company = self.threads.are_several() || self.unstable.background.may_write();
            if has_company && self.initialising == 0 {
                if self.run_among_threads()? {
                    continue;
                }
            } else if self.unstable.open.is_none() {
                self.run_fast(usize::MAX);
            } else if self.run_in_region()? {
                continue;
            }
            let mut stepped = match self.linked.ops[self.thread.pc] {
                Op::Exit => match self.resume(Ok(())) {
                    Some(resumed) => resumed,
                    None => return Ok(()),
                },
                // It is part of the call, and no step of its own.
                Op::Lock => {
                    self.lock_method()?;
                    continue;
                }
                op => self.charge(1).and_then(|()| match op {
                    Op::Native | Op::Intrinsic => self.run_native(),
                    Op::Probe(moment) => self.run_probes(moment),
                    _ => self.step(),
                }),
            };
            while let Err(Stop::Throw(exception)) = stepped {
                stepped = match self.unwind(exception)? {
                    true => Ok(()),
                    false => self.resume(stepped).ok_or(Stop::Throw(exception))?,
                };
            }
            stepped?;
        }
    }

    /// Control is back with Rust code. If that is a native which ended in a call, runs its rest.
    fn resume(&mut self, ran: Run<()>) -> Option<Run<()>> {
        let then = self.thread.continuations.pop(self.thread.depth())?;
        let result = self.end_call(ran);
        let reply = then(self, result);
        Some(self.accept(reply))
    }

    pub(super) fn invoke_insn(
        &mut self,
        kind: CallKind,
        dst: Reg,
        args: Reg,
        method: &MethodRef,
    ) -> Run<()> {
        let resolved = self.program.method(self.program.resolve_method(method)?);
        if resolved.flags.is_static() != (kind == CallKind::Static) {
            return Err(self.raise("java/lang/IncompatibleClassChangeError"));
        }
        let (entry, op);
        if kind == CallKind::Static {
            self.initialise(resolved.class)?;
            entry = self.entry(resolved.id)?;
            op = Op::CallStatic {
                dst,
                args,
                entry,
                class: resolved.class,
            };
        } else {
            let receiver = self.non_null(self.get(args))?;
            if resolved.descriptor != method.descriptor {
                let mut arguments = self.call_arguments(&method.descriptor, args + 1);
                let reply = (self.library.call_handle)(self, method, receiver, &mut arguments);
                return self.accept(reply);
            }
            if kind == CallKind::Special || resolved.flags.is_private() {
                entry = self.entry(resolved.id)?;
                op = Op::CallSpecial { dst, args, entry };
            } else {
                let class = (self.heap).class_for(receiver, Question::Selects(resolved.id));
                entry = self.dispatch(class, resolved.id)?;
                op = Op::CallVirtual {
                    dst,
                    args,
                    entry,
                    class,
                };
            }
        }
        self.quicken(op);
        self.make_room(self.thread.base + usize::from(args))?;
        self.thread.enter(entry as usize, dst, args.into());
        Ok(())
    }

    fn dispatch(&mut self, receiver: ClassId, method: MethodId) -> Run<u32> {
        let key = (self.thread.pc as u32, receiver);
        if let Some(&entry) = self.linked.dispatch.get(&key) {
            return Ok(entry);
        }
        let entry = self.entry(self.program.select(receiver, method))?;
        self.linked.dispatch.insert(key, entry);
        Ok(entry)
    }

    /// Checks that there is room for one more frame, which would start at `base`.
    fn make_room(&mut self, base: usize) -> Run<()> {
        if self.thread.depth() < self.settings.limits.stack_depth && base <= REGISTERS {
            return Ok(());
        }
        if self.events.spoiled.is_none() {
            self.events.cycle = self.cycle();
        }
        self.events.spoiled = Some(Reason::StackLimit.ending(""));
        // There is no room to run a constructor, and the error needs none.
        let class = self.program.load("java/lang/StackOverflowError")?;
        Err(Stop::Throw(self.allocate_instance(class)?))
    }

    pub(super) fn leave(&mut self, result: Option<Value>) {
        self.unlock_method();
        let frame = self.thread.return_to_caller();
        self.thread.pc += 1;
        if let Some(value) = result {
            self.set(frame.dst, value);
        }
    }

    /// Where the running method catches this class of exception, and in which register.
    fn handler_for(&self, class: ClassId) -> Run<Option<(u32, Reg)>> {
        let Some((code, insn)) = self.linked.code_at(self.thread.pc) else {
            return Ok(None);
        };
        for handler in code.handlers_at(insn) {
            let caught = (handler.catches.as_ref()).map(|it| self.program.resolve_class(it));
            if (caught.transpose()?).is_none_or(|it| self.program.is_subtype(class, it)) {
                return Ok(Some((handler.target, code.locals)));
            }
        }
        Ok(None)
    }

    /// Goes to the handler of an exception, or else back to Rust code. Returns whether it is caught.
    fn unwind(&mut self, exception: Ref) -> Run<bool> {
        self.note_throw(exception);
        let class = self.heap.class_of(exception);
        while let Some((linked, insn)) = self.linked.place(self.thread.pc) {
            if self
                .events
                .throw_site
                .is_none_or(|site| site.exception != exception)
            {
                let method = linked.method.id;
                let is_called_by_host = self.stack().skip(1).all(|(it, _)| it.flags.is_bridge());
                self.events.throw_site = Some(ThrowSite {
                    exception,
                    method,
                    insn,
                    is_called_by_host,
                });
            }
            let voided = linked.watched.and_then(|it| it.voided_by_throw.get(&insn));
            for &outcome in voided.into_iter().flatten() {
                self.coverage.void(outcome);
            }
            let found = self.handler_for(class)?;
            self.unwind_region(found.map(|it| it.0))?;
            if let Some((handler, register)) = found {
                self.jump(handler)?;
                self.set(register, exception.into());
                return Ok(true);
            }
            self.unlock_method();
            self.thread.return_to_caller();
        }
        Ok(false)
    }
}
