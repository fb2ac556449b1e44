//! What a method does with one field, in the order of its code.
//!
//! The code is read straight through, into the helpers that it calls. That is no proof of anything:
//! it tells the common idioms apart, and running the tests shows what it misses.

use program::{
    CallKind, ClassId, FieldId, FieldRef, Insn, Kind, Method, MethodId, MethodRef, Operand,
    Program, Reg, is_listed, starts_with_any,
};
use rustc_hash::FxHashSet;
use solver::BinaryOp;

use super::library::{self, BUFFERS};
use super::source::{Inputs, Source, arguments_of, ignores_receiver, lambda_method};

const MAX_INSTRUCTIONS: usize = 20_000;
/// How the names of the methods that change a program's own object begin.
const SETTERS: &str = "set add put register remove clear reset enable disable";

/// A static field, a field of `this`, or one of the object of some class in a static field.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Target {
    pub field: FieldId,
    pub holder: Option<(FieldId, ClassId)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read,
    /// Branches on its value.
    Test,
    /// Stores what a look-up found missing.
    Fill,
    /// Stores null, or removes from a container.
    Empty,
    Increment,
    Decrement,
    /// Stores whatever the old value was. `Overwrite` does so on every path, and leaves none of it.
    Store,
    Overwrite,
    /// Calls a setter of the program's own object that the field holds.
    Configure,
    /// Returns what the field holds.
    HandOut,
}

pub struct Scan<'a> {
    program: &'a Program,
    field: FieldId,
    holder: Option<(FieldId, ClassId)>,
    /// The methods that get to the field, themselves or through others.
    helpers: &'a FxHashSet<MethodId>,
    /// The method is called for its effect: it returns nothing or whether it had one, or is named so.
    is_command: bool,
    /// The position of `this`, if that is not the object with the field.
    this: Option<usize>,
    has_tested_field: bool,
    /// The arguments that took part in those tests. A cache holds nothing made from any other.
    looked_up: Inputs,
    has_tested_flag: bool,
    may_have_thrown: bool,
    instructions: usize,
    /// The methods that are being read, each with its first register that is no local variable.
    stack: Vec<(&'a Method, Reg)>,
    accesses: Vec<Access>,
}

impl<'a> Scan<'a> {
    pub fn accesses(
        program: &'a Program,
        Target { field, holder }: Target,
        helpers: &'a FxHashSet<MethodId>,
        method: &'a Method,
    ) -> Vec<Access> {
        let is_of_this = holder.is_none() && !program.field(field).flags.is_static();
        let mut scan = Self {
            program,
            field,
            holder,
            helpers,
            is_command: method.descriptor.ends_with(")V")
                || method.descriptor.ends_with(")Z")
                || starts_with_any(SETTERS, &method.name),
            this: (!is_of_this && !method.flags.is_static()).then_some(0),
            has_tested_field: false,
            looked_up: Inputs::default(),
            has_tested_flag: false,
            may_have_thrown: false,
            instructions: 0,
            stack: Vec::new(),
            accesses: Vec::new(),
        };
        let argument = |at| {
            let is_receiver = at == 0 && is_of_this && !method.flags.is_static();
            let parameter = (!is_receiver).then_some(at);
            Source {
                parameter,
                inputs: parameter.map(Inputs::only).unwrap_or_default(),
                is_receiver,
                ..Source::default()
            }
        };
        let arguments: Vec<Source> = (0..method.arguments.len()).map(argument).collect();
        if scan.method(method, &arguments, false).is_held {
            scan.accesses.extend([Access::Read, Access::HandOut]);
        }
        scan.accesses
    }

    /// Returns the source of the result.
    fn method(
        &mut self,
        method: &'a Method,
        arguments: &[Source],
        is_call_conditional: bool,
    ) -> Source {
        let Ok(Some(code)) = self.program.code(method.id) else {
            return Source::computed(arguments);
        };
        self.instructions += code.insns.len();
        self.stack.push((method, code.locals));
        let mut registers = vec![Source::default(); usize::from(code.registers) + 1];
        for ((register, _), &source) in Kind::registers(&method.arguments).zip(arguments) {
            registers[usize::from(register)] = source;
        }
        let (mut result, mut skippable_until) = (Source::default(), 0);
        for (at, insn) in (0..).zip(&code.insns) {
            let is_conditional = is_call_conditional || at < skippable_until;
            let source = self.instruction(insn, &mut registers, is_conditional);
            if let Some(dst) = insn.dst()
                && let Some(register) = registers.get_mut(usize::from(dst))
            {
                // As in `if (list == null) map.put(key, list = new ArrayList<>())`.
                let may_stay_part = register.is_part && dst < code.locals && at < skippable_until;
                *register = source;
                register.is_part |= may_stay_part;
            }
            if matches!(insn, Insn::Return { .. }) {
                result = Source {
                    is_held: result.is_held || source.is_held,
                    is_part: result.is_part || source.is_part,
                    is_receiver: result.is_receiver || source.is_receiver,
                    ..Source::computed(&[result, source])
                };
            }
            skippable_until = (insn.targets().iter().copied()).fold(skippable_until, u32::max);
            // What comes after a helper that was not read could be misjudged.
            if self.instructions >= MAX_INSTRUCTIONS {
                break;
            }
        }
        self.stack.pop();
        result
    }

    fn instruction(
        &mut self,
        insn: &Insn,
        registers: &mut [Source],
        is_conditional: bool,
    ) -> Source {
        let at = |register: Reg| registers[usize::from(register)];
        let operand = |operand: Operand| match operand {
            Operand::Reg(register) => at(register),
            Operand::Const(bits) => Source {
                is_zero: bits == 0,
                ..Source::default()
            },
        };
        let is_ours = |field: &FieldRef| self.program.refers_to(field, self.field);
        let held = Source {
            is_held: true,
            depends_on_field: true,
            ..Source::default()
        };
        match *insn {
            Insn::Move { src, .. } => return operand(src),
            Insn::Return { value: Some(value) } => return at(value),
            Insn::Unary { a, .. } | Insn::ArrayLength { array: a, .. } => {
                return self.using(&[at(a)]);
            }
            Insn::Binary { op, a, b, .. } => {
                let is_negative = matches!(b, Operand::Const(bits) if (bits as i64) < 0);
                let is_step = matches!(op, BinaryOp::Add | BinaryOp::Sub) && at(a).is_held;
                return Source {
                    is_greater: is_step.then_some(op == BinaryOp::Add && !is_negative),
                    ..self.using(&[at(a), operand(b)])
                };
            }
            Insn::If { a, b, .. } => self.test(&[at(a), operand(b)]),
            Insn::Switch { key, .. } => self.test(&[at(key)]),
            Insn::Throw { .. } => self.may_have_thrown |= self.has_tested_field,
            Insn::GetStatic { ref field, .. } if is_ours(field) => return held,
            Insn::GetStatic { ref field, .. } => {
                let other = self.program.resolve_field(field).ok();
                return Source {
                    is_receiver: other.is_some() && other == self.holder.map(|it| it.0),
                    is_flag: other.is_some_and(|it| !self.program.field(it).flags.is_final()),
                    ..Source::default()
                };
            }
            Insn::GetField {
                object, ref field, ..
            } if at(object).is_receiver && is_ours(field) => return held,
            Insn::GetField { object, .. } => return self.using(&[at(object)]),
            Insn::ArrayLoad { array, index, .. } => {
                return Source {
                    is_part: at(array).is_within_field(),
                    ..self.using(&[at(array), at(index)])
                };
            }
            Insn::PutStatic { value, ref field } if is_ours(field) => {
                self.assign(at(value), is_conditional);
            }
            Insn::PutField {
                object,
                value,
                ref field,
            } if at(object).is_receiver && is_ours(field) => self.assign(at(value), is_conditional),
            Insn::PutField { object, .. } if at(object).is_held => {
                self.accesses.push(Access::Configure);
            }
            Insn::PutStatic { value, .. } | Insn::PutField { value, .. } => {
                self.using(&[at(value)]);
            }
            Insn::ArrayStore {
                array,
                index,
                value,
                ..
            } if at(array).is_held => {
                // An array that is written before it is read serves as a buffer.
                let access = match self.store(at(array), &[at(index), at(value)], false) {
                    Access::Store if !at(value).depends_on_field => Access::Overwrite,
                    access => access,
                };
                self.accesses.push(access);
            }
            Insn::InvokeDynamic { args, ref site, .. } => {
                let captured = arguments_of(registers, args, &site.descriptor, false);
                return self.running(lambda_method(site), &captured);
            }
            Insn::Invoke {
                kind,
                args,
                ref method,
                ..
            } => {
                let has_receiver = kind != CallKind::Static;
                let arguments = arguments_of(registers, args, &method.descriptor, has_receiver);
                let result = self.call(method, &arguments, has_receiver, is_conditional);
                // javac leaves a copy of a new object just below the constructor's arguments.
                if method.name == "<init>" && self.stack.last().is_some_and(|it| args > it.1) {
                    registers[usize::from(args) - 1] = Source::computed(&arguments);
                }
                return result;
            }
            _ => {}
        }
        Source::default()
    }

    fn using(&mut self, sources: &[Source]) -> Source {
        if sources.iter().any(|it| it.is_held) {
            self.accesses.push(Access::Read);
        }
        Source::computed(sources)
    }

    /// Like `using`, where the first may be `this`, which may only lend its code.
    fn running(&mut self, callee: Option<&MethodRef>, sources: &[Source]) -> Source {
        let is_this = |it: &Source| self.this.is_some() && it.parameter == self.this;
        let is_code = sources.first().is_some_and(is_this)
            && callee.is_some_and(|it| ignores_receiver(self.program, it));
        self.using(&sources[usize::from(is_code)..])
    }

    fn test(&mut self, sources: &[Source]) {
        let tested = self.using(sources);
        if tested.depends_on_field {
            self.accesses.push(Access::Test);
            self.has_tested_field = true;
            self.looked_up = self.looked_up.and(tested.inputs);
        }
        self.has_tested_flag |= tested.is_flag;
    }

    fn assign(&mut self, value: Source, is_conditional: bool) {
        let is_reference = self.program.field(self.field).is_reference();
        let is_lazy = match !value.inputs.is_empty() {
            true => !self.is_command && !self.is_given(value, &[]),
            // A flag that makes a second call fail is a state.
            false if !is_reference && self.may_have_thrown => false,
            false => self.has_tested_field || self.has_tested_flag,
        };
        self.accesses.push(match value.is_greater {
            Some(true) => Access::Increment,
            Some(false) => Access::Decrement,
            None if value.is_zero && is_reference => Access::Empty,
            None if is_lazy && !value.is_zero => Access::Fill,
            None if is_conditional || value.depends_on_field => Access::Store,
            None => Access::Overwrite,
        });
    }

    /// Whether a value brings in something of the caller's that no later look-up asks for.
    fn is_given(&self, value: Source, keys: &[Source]) -> bool {
        let is_own_key = keys.iter().any(|key| key.parameter == value.parameter);
        let asked_for = self.looked_up.and(Source::computed(keys).inputs);
        (value.parameter.is_some() && !is_own_key) || !value.inputs.without(asked_for).is_empty()
    }

    /// A store into a container. The value comes last, after its key if it has one.
    fn store(&self, container: Source, arguments: &[Source], is_if_absent: bool) -> Access {
        let Some((value, keys)) = arguments.split_last() else {
            return Access::Store;
        };
        let is_given = self.is_given(*value, &[keys, &[container]].concat())
            || (self.is_command && keys.iter().any(|key| key.parameter.is_some()));
        let is_guarded = is_if_absent
            || self.has_tested_field
            || (self.has_tested_flag && Source::computed(arguments).inputs.is_empty());
        match is_guarded && !is_given {
            true => Access::Fill,
            false => Access::Store,
        }
    }

    fn call(
        &mut self,
        method: &MethodRef,
        arguments: &[Source],
        has_receiver: bool,
        is_conditional: bool,
    ) -> Source {
        let (class, name) = (&method.class.name, method.name.as_str());
        let is_jdk = class.starts_with("java/");
        if has_receiver && arguments[0].is_within_field() {
            return self.call_within_field(method, arguments);
        }
        let passes_field = arguments.iter().any(|it| it.is_held);
        let object = (self.holder).filter(|_| has_receiver && arguments[0].is_receiver);
        if (!is_jdk || object.is_some())
            && let Ok(callee) = self.program.resolve_method(method)
            && (passes_field || object.is_some() || self.helpers.contains(&callee))
        {
            let callee = object.map_or(callee, |(_, class)| self.program.select(class, callee));
            let callee = self.program.method(callee);
            if self.program.class(callee.class).is_on_class_path()
                && self.stack.iter().all(|it| it.0.id != callee.id)
            {
                return self.method(callee, arguments, is_conditional);
            }
        }
        match name {
            "valueOf" | "requireNonNull" if is_jdk && !arguments.is_empty() => arguments[0],
            "fill" | "addAll" if is_jdk && arguments.first().is_some_and(|it| it.is_held) => {
                self.accesses
                    .push(self.store(arguments[0], &arguments[1..], false));
                Source::default()
            }
            _ if has_receiver && name != "<init>" => self.running(Some(method), arguments),
            _ => self.using(arguments),
        }
    }

    /// A call on the field's value, or on a part of it.
    fn call_within_field(&mut self, method: &MethodRef, arguments: &[Source]) -> Source {
        let (class, name) = (&method.class.name, method.name.as_str());
        let (receiver, rest) = (arguments[0], &arguments[1..]);
        let is_jdk = class.starts_with("java/");
        let caller = self.stack.last().map_or("", |it| &it.0.descriptor);
        let is_pool = BUFFERS.split_whitespace().any(|it| caller.contains(it));
        let is_container = class.starts_with("java/util/") || class.ends_with("ThreadLocal");
        let store = |is_if_absent| self.store(receiver, rest, is_if_absent);
        let access = match name {
            _ if is_pool && is_listed("push pop offer poll", name) => Access::Read,
            _ if !is_jdk && starts_with_any(SETTERS, name) && store(false) == Access::Store => {
                Access::Configure
            }
            _ if !is_jdk || !is_container => Access::Read,
            _ if is_listed(library::INCREMENTS, name) => Access::Increment,
            _ if is_listed(library::DECREMENTS, name) => Access::Decrement,
            _ if is_listed(library::REMOVALS, name) => Access::Empty,
            _ if is_listed(library::STORES_IF_ABSENT, name) => store(true),
            _ if is_listed(library::STORES, name) => store(false),
            _ => Access::Read,
        };
        let takes_input = !Source::computed(rest).inputs.is_empty();
        if receiver.is_held {
            self.accesses.push(access);
        } else if takes_input && matches!(access, Access::Store | Access::Configure) {
            self.accesses.push(Access::Store);
        }
        Source {
            // A thread local only stands between the field and the collection in it.
            is_held: receiver.is_held && name == "get" && class.ends_with("ThreadLocal"),
            is_part: is_container && is_listed(library::ELEMENTS, name),
            ..Source::computed(arguments)
        }
    }
}
