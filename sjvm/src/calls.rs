//! Frames: calling, returning, and unwinding for an exception.

use program::{CallKind, ClassId, Insn, Method, MethodId, MethodRef, Reg};
use smallvec::SmallVec;

use crate::natives::Natives;
use crate::op::Op;
use crate::{Ending, Reason, Ref, Run, Stop, ThrowSite, Value, Vm};

/// The registers of all frames together.
pub const REGISTERS: usize = 1 << 16;
/// The `pc` of Rust code that calls Java.
pub const HOST: usize = 0;

/// A caller that waits for its callee.
#[derive(Clone, Copy)]
pub struct Frame {
    pub pc: u32,
    pub base: u32,
    pub dst: Reg,
}

impl<'p> Vm<'p> {
    /// Runs exactly this method, after initialising its class if it is static. `arguments` has one
    /// value for the receiver and for each parameter.
    pub fn call(&mut self, method: MethodId, arguments: &[Value]) -> Run<Value> {
        let declared = self.program.method(method);
        if declared.flags.is_static() {
            self.initialise(declared.class)?;
        }
        let entry = self.entry(method)?;
        let (pc, base, depth) = (self.pc, self.base, self.frames.len());
        let in_use = self.linked.place(pc).map_or(0, |(caller, _)| {
            caller
                .code
                .map_or(2 * caller.method.arguments.len(), |code| {
                    code.registers.into()
                })
        });
        self.make_room(base + in_use + 1)?;
        // This frame is never returned to. It keeps the caller visible to a stack walk.
        self.frames.push(Frame {
            pc: pc as u32,
            base: base as u32,
            dst: 0,
        });
        (self.pc, self.base) = (HOST, base + in_use);
        self.registers[self.base] = Value::VOID;
        let mut register = self.base + 1;
        for (&value, kind) in arguments.iter().zip(&declared.arguments) {
            self.registers[register] = value;
            register += usize::from(kind.width());
        }
        self.enter(entry, 0, 1);
        // A test's receiver may be of another class where it runs.
        if depth == 0 && !declared.flags.is_static() && arguments[0].is_unstable() {
            self.open_whole_call();
        }
        let result = self.run().map(|()| self.registers[base + in_use]);
        if matches!(result, Err(Stop::End(_))) && self.events.ended_in.is_empty() {
            const MAX_PLACES: usize = 16;
            let places = self.pcs().filter_map(|pc| self.linked.place(pc));
            let watched = places.filter(|(it, _)| it.watched.is_some());
            let named = watched.map(|(it, insn)| (it.method.id, insn));
            self.events.ended_in = named.take(MAX_PLACES).collect();
        }
        self.frames.truncate(depth);
        (self.pc, self.base) = (pc, base);
        match self.unstable.open {
            Some(_) => self.leave_region(depth, result),
            None => result,
        }
    }

    /// Runs the method that the receiver's class selects.
    pub fn call_virtual(&mut self, method: MethodId, arguments: &[Value]) -> Run<Value> {
        let receiver = self.non_null(arguments[0])?;
        let class = self.heap.class_of(receiver);
        let selected = match self.linked.selected.get(&(class, method)) {
            Some(&selected) => selected,
            None => {
                let selected = self.program.select(class, method);
                self.linked.selected.insert((class, method), selected);
                selected
            }
        };
        self.call(selected, arguments)
    }

    /// Finds a method by class, name and descriptor.
    pub fn method_named(&mut self, class: &'static str, signature: &'static str) -> Run<MethodId> {
        if let Some(&method) = self.linked.named.get(&(class, signature)) {
            return Ok(method);
        }
        let (name, descriptor) = signature.split_at(signature.find('(').unwrap_or(0));
        let method = self
            .program
            .resolve_method(&MethodRef::new(class, name, descriptor))?;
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
        let declared = self.program.method(method);
        if declared.is_constructor() {
            let object = self.new_object(declared.class)?.into();
            let mut with_receiver = SmallVec::<[Value; 8]>::from_slice(arguments);
            with_receiver.insert(0, object);
            self.call(method, &with_receiver).map(|_| object)
        } else if declared.flags.is_static() {
            self.call(method, arguments)
        } else {
            self.call_virtual(method, arguments)
        }
    }

    /// The running method and its callers, each with the index of its current instruction.
    pub fn stack(&self) -> impl Iterator<Item = (&'p Method, u32)> {
        self.pcs()
            .filter_map(|pc| self.linked.place(pc))
            .map(|(it, insn)| (it.method, insn))
    }

    /// The method whose native is running.
    pub(super) fn running(&self) -> &'p Method {
        let place = self.linked.place(self.pc);
        place.expect("natives belong to methods").0.method
    }

    /// Whether a running method has locked an object. Nothing records that, but compilers keep the
    /// object in a register for the handler that unlocks it.
    pub(super) fn holds_monitor(&self, object: Ref) -> bool {
        const SYNCHRONIZED: u16 = 0x20;
        self.frames.iter().any(|frame| {
            let Some((linked, insn)) = self.linked.place(frame.pc as usize) else {
                return false;
            };
            let holds = |register: Reg| {
                self.registers[frame.base as usize + usize::from(register)].as_object()
                    == Some(object)
            };
            let method = linked.method;
            let is_own = if method.flags.is_static() {
                self.mirrored(object) == Some(method.class)
            } else {
                holds(0)
            };
            let in_block = linked.code.is_some_and(|code| {
                (code.handlers.iter().filter(|it| it.range.contains(&insn)))
                    .flat_map(|handler| code.insns[handler.target as usize..].iter().take(2))
                    .any(
                        |it| matches!(*it, Insn::Monitor { enter: false, object } if holds(object)),
                    )
            });
            in_block || (method.flags.0 & SYNCHRONIZED != 0 && is_own)
        })
    }

    pub(super) fn pcs(&self) -> impl Iterator<Item = usize> {
        std::iter::once(self.pc).chain(self.frames.iter().rev().map(|frame| frame.pc as usize))
    }

    fn run(&mut self) -> Run<()> {
        loop {
            if self.unstable.open.is_none() {
                self.run_fast(usize::MAX);
            } else if self.run_in_region()? {
                continue;
            }
            let op = self.linked.ops[self.pc];
            if let Op::Exit = op {
                return Ok(());
            }
            self.charge(1)?;
            let stepped = match op {
                Op::Native | Op::Intrinsic => self.run_native(),
                Op::Probe(moment) => self.run_probes(moment),
                _ => self.step(),
            };
            match stepped {
                Ok(()) => {}
                Err(Stop::Throw(exception)) => self.unwind(exception)?,
                Err(stop) => return Err(stop),
            }
        }
    }

    fn run_native(&mut self) -> Run<()> {
        let (linked, _) = self
            .linked
            .place(self.pc)
            .expect("natives belong to methods");
        let (method, has_code) = (linked.method, linked.code.is_some());
        let Natives {
            notice,
            symbolic,
            always,
        } = linked.natives;
        if let Some(notice) = notice {
            notice(self, &self.arguments(self.base, &method.arguments))?;
        }
        let arguments = self.arguments(self.base, &method.arguments);
        let mut result = match symbolic {
            Some(native) if self.terms.variable_count() > 0 => native(self, &arguments),
            _ => Err(Stop::Decline),
        };
        if let (Err(Stop::Decline), Some(native)) = (&result, always) {
            result = native(self, &arguments);
        }
        match result {
            Ok(value) => self.leave(Some(value)),
            Err(Stop::Decline) if has_code => self.pc += 1,
            Err(Stop::Decline) if method.flags.is_abstract() => {
                return Err(self.raise("java/lang/AbstractMethodError"));
            }
            Err(Stop::Decline) => return Err(crate::natives::missing(self.program, method)),
            Err(stop) => return Err(stop),
        }
        Ok(())
    }

    /// One value for each kind, from the registers at `first`.
    pub(super) fn arguments(
        &self,
        mut first: usize,
        kinds: &[program::Kind],
    ) -> SmallVec<[Value; 8]> {
        let mut values = SmallVec::new();
        for kind in kinds {
            values.push(self.registers[first]);
            first += usize::from(kind.width());
        }
        values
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
                return self.invoke_handle(dst, args, method);
            }
            if kind == CallKind::Special || resolved.flags.is_private() {
                entry = self.entry(resolved.id)?;
                op = Op::CallSpecial { dst, args, entry };
            } else {
                let class = self.heap.class_of(receiver);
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
        self.make_room(self.base + usize::from(args))?;
        self.enter(entry, dst, args);
        Ok(())
    }

    fn dispatch(&mut self, receiver: ClassId, method: MethodId) -> Run<u32> {
        let key = (self.pc as u32, receiver);
        if let Some(&entry) = self.linked.dispatch.get(&key) {
            return Ok(entry);
        }
        let entry = self.entry(self.program.select(receiver, method))?;
        self.linked.dispatch.insert(key, entry);
        Ok(entry)
    }

    /// Checks that there is room for one more frame, which would start at `base`.
    fn make_room(&mut self, base: usize) -> Run<()> {
        if self.frames.len() < self.settings.limits.stack_depth && base <= REGISTERS {
            return Ok(());
        }
        if self.events.spoiled.is_none() {
            self.events.cycle = self.cycle();
        }
        self.events.spoiled = Some(Ending {
            reason: Reason::StackLimit,
            detail: String::new(),
        });
        // There is no room to run a constructor, and the error needs none.
        let class = self.program.load("java/lang/StackOverflowError")?;
        Err(Stop::Throw(
            self.allocate(class, self.program.class(class).layout.len())?,
        ))
    }

    fn enter(&mut self, entry: u32, dst: Reg, args: Reg) {
        self.frames.push(Frame {
            pc: self.pc as u32,
            base: self.base as u32,
            dst,
        });
        self.base += usize::from(args);
        self.pc = entry as usize;
    }

    pub(super) fn leave(&mut self, result: Option<Value>) {
        let frame = self.return_to_caller();
        self.pc += 1;
        if let Some(value) = result {
            self.set(frame.dst, value);
        }
    }

    fn return_to_caller(&mut self) -> Frame {
        let frame = self.frames.pop().expect("every method has a caller");
        (self.pc, self.base) = (frame.pc as usize, frame.base as usize);
        frame
    }

    /// Goes to the handler of an exception, or gives it to the Rust code that made the call.
    fn unwind(&mut self, exception: Ref) -> Run<()> {
        let class = self.heap.class_of(exception);
        while let Some((linked, insn)) = self.linked.place(self.pc) {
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
            let voided = linked
                .watched
                .and_then(|watched| watched.voided_by_throw.get(&insn));
            for &outcome in voided.into_iter().flatten() {
                self.coverage.void(outcome);
            }
            let in_native = matches!(self.linked.ops[self.pc], Op::Native | Op::Intrinsic);
            let mut found = None;
            if let Some(code) = linked.code.filter(|_| !in_native) {
                for handler in code.handlers.iter().filter(|it| it.range.contains(&insn)) {
                    let caught = handler
                        .catches
                        .as_ref()
                        .map(|it| self.program.resolve_class(it));
                    if caught
                        .transpose()?
                        .is_none_or(|it| self.program.is_subtype(class, it))
                    {
                        let pc = linked.starts[handler.target as usize] as usize;
                        found = Some((handler.target, pc, code.locals));
                        break;
                    }
                }
            }
            self.unwind_region(found.map(|it| it.0))?;
            if let Some((_, pc, register)) = found {
                self.pc = pc;
                self.set(register, exception.into());
                return Ok(());
            }
            self.return_to_caller();
        }
        Err(Stop::Throw(exception))
    }
}
