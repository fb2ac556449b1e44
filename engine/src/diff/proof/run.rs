//! A run of one version, from any state, one instruction at a time.
//!
//! An instruction that meets a condition which its path has not decided stops there, and is tried
//! again on each side. So it decides before it changes anything, or changes it only once.

use program::{ClassId, Code, Constant, FieldRef, Insn, MethodId, Operand, Program, Reg, Type};
use solver::{BinaryOp, Primitive, Relation, Sort, TermId, UnaryOp};

use super::algebra::{Algebra, REFERENCE, type_of};
use super::memory::{Memory, Slot};
use crate::diff::code;

#[derive(Clone)]
pub struct Frame<'p> {
    pub method: MethodId,
    pub code: &'p Code,
    pub at: u32,
    /// `None` where nothing is known, not even the type.
    pub registers: Vec<Option<TermId>>,
}

#[derive(Clone)]
pub struct Run<'p> {
    /// None once it has ended.
    pub frames: Vec<Frame<'p>>,
    pub memory: Memory,
    /// The exception that is on its way up.
    pub thrown: Option<TermId>,
    pub result: Option<TermId>,
}

pub enum Halt {
    Undecided(TermId),
    Throws(TermId),
    /// No proof can go through this instruction.
    Stuck,
}

pub type Step<T = ()> = Result<T, Halt>;

/// What is done about a call, or any other instruction that names something.
pub enum Treatment {
    /// It does the same in both versions.
    Trusted,
    /// Its code is run.
    Entered(MethodId),
}

pub struct Stepper<'a, 's, 'c, 'p> {
    pub program: &'p Program,
    pub algebra: &'a mut Algebra<'s, 'c>,
    pub path: &'a [TermId],
    pub run: &'a mut Run<'p>,
}

impl<'p> Frame<'p> {
    pub fn of(program: &'p Program, method: MethodId, arguments: &[TermId]) -> Option<Self> {
        let code = program.code(method).ok()??;
        let mut registers = vec![None; code.registers.into()];
        let places = program::Kind::registers(&program.method(method).arguments);
        for ((register, _), &value) in places.zip(arguments) {
            *registers.get_mut(usize::from(register))? = Some(value);
        }
        Some(Self {
            method,
            code,
            at: 0,
            registers,
        })
    }

    pub fn insn(&self) -> &'p Insn {
        &self.code.insns[self.at as usize]
    }
}

pub fn type_for(ty: &Type) -> Primitive {
    ty.primitive().unwrap_or(REFERENCE)
}

impl<'p> Stepper<'_, '_, '_, 'p> {
    pub fn frame(&mut self) -> &mut Frame<'p> {
        let top = self.run.frames.len() - 1;
        &mut self.run.frames[top]
    }

    pub fn get(&mut self, register: Reg, sort: Sort) -> Step<TermId> {
        let value = self.frame().registers[usize::from(register)].ok_or(Halt::Stuck)?;
        // A constant is moved as bare bits, and so is an unknown that stands for constants.
        match self.algebra.terms.as_constant(value) {
            Some(bits) => Ok(self.algebra.terms.constant(sort, bits)),
            None if self.algebra.terms.sort(value) == sort => Ok(value),
            None => Ok(self
                .algebra
                .apply(&format!("as {sort:?}"), &[value], type_of(sort))),
        }
    }

    fn operand(&mut self, operand: Operand, sort: Sort) -> Step<TermId> {
        match operand {
            Operand::Reg(register) => self.get(register, sort),
            Operand::Const(bits) => Ok(self.algebra.terms.constant(sort, bits)),
        }
    }

    pub fn decide(&mut self, condition: TermId) -> Step<bool> {
        let opposite = self.algebra.terms.not(condition);
        match self.algebra.terms.as_constant(condition) {
            Some(bits) => Ok(bits != 0),
            None if self.path.contains(&condition) => Ok(true),
            None if self.path.contains(&opposite) => Ok(false),
            None => Err(Halt::Undecided(condition)),
        }
    }

    /// Throws one of the JVM's own exceptions on a condition.
    fn fail_if(&mut self, condition: TermId, class: &str, details: &[TermId]) -> Step {
        if !self.decide(condition)? {
            return Ok(());
        }
        let class = format!("java/lang/{class}Exception");
        let exception = self.algebra.object(&class, details);
        self.algebra.classes.insert(exception, class);
        Err(Halt::Throws(exception))
    }

    pub fn non_null(&mut self, register: Reg) -> Step<TermId> {
        let object = self.get(register, Sort::Long)?;
        let is_null = self.algebra.against_zero(Relation::Eq, object);
        self.fail_if(is_null, "NullPointer", &[]).map(|()| object)
    }

    /// Whether an object that is not null is of a class.
    fn is_instance(&mut self, object: TermId, class: &str) -> TermId {
        let known = self.algebra.classes.get(&object);
        match known.and_then(|it| self.program.load(it).ok()) {
            Some(known) => {
                let holds = self.program.extends(known, class);
                self.algebra.terms.constant(Sort::Bool, holds.into())
            }
            None => self.algebra.holds(&format!("is {class}"), &[object]),
        }
    }

    /// Does what may change anything, and may throw. Returns the state after it.
    pub fn effect(&mut self, effect: &str, arguments: &[TermId]) -> Step<TermId> {
        let memory = &mut self.run.memory;
        memory.settle(self.algebra, self.path);
        let state = (self.algebra).after(self.path, effect, memory.state, arguments);
        let throws = self.algebra.holds("throws", &[state]);
        let throws = self.decide(throws)?;
        self.run.memory.advance(state);
        match throws {
            true => Err(Halt::Throws(self.algebra.object("exception", &[state]))),
            false => Ok(state),
        }
    }

    /// It matters when an initialiser of the class path runs.
    pub fn initialise(&mut self, class: ClassId) -> Step {
        let (program, running) = (self.program, self.run.frames[0].method);
        let name = &program.class(class).name;
        let is_pending = |it: &program::Class| {
            it.is_on_class_path()
                && program.declared_method(it.id, "<clinit>", "()V").is_some()
                && (it.flags.is_interface()
                    || !program.is_subtype(program.method(running).class, it.id))
        };
        if !self.run.memory.initialised.contains(name) && program.supertypes(class).any(is_pending)
        {
            self.effect(&format!("initialise {name}"), &[])?;
            self.run.memory.initialised.insert(name.clone());
        }
        Ok(())
    }

    /// Takes an exception to its handler, or out of the frame.
    pub fn unwind(&mut self, exception: TermId) -> Step {
        let Frame { code, at, .. } = *self.frame();
        for handler in code.handlers_at(at) {
            let catches =
                (handler.catches.as_ref()).map(|it| self.is_instance(exception, &it.name));
            if catches.map_or(Ok(true), |it| self.decide(it))? {
                self.run.thrown = None;
                self.frame().at = handler.target;
                self.frame().registers[usize::from(code.locals)] = Some(exception);
                return Ok(());
            }
        }
        self.run.frames.pop();
        Ok(())
    }

    pub fn step(&mut self, treatment: Treatment) -> Step {
        let insn = self.frame().insn();
        let value = match (insn, treatment) {
            (_, Treatment::Entered(callee)) => return self.enter(insn, callee),
            (Insn::If { .. } | Insn::Goto { .. } | Insn::Switch { .. }, _) => {
                self.frame().at = self.successor(insn)?;
                return Ok(());
            }
            (&Insn::Return { value }, _) => {
                let method = self.program.method(self.frame().method);
                let result = value.zip(method.erased().result);
                let result = result.map(|(it, ty)| self.get(it, type_for(&ty).sort()));
                let result = result.transpose()?;
                self.run.frames.pop();
                if self.run.frames.is_empty() {
                    self.run.result = result;
                    return Ok(());
                }
                result
            }
            _ => self.compute(insn)?,
        };
        let terms = &mut self.algebra.terms;
        let value = value.map(|it| {
            terms
                .as_constant(it)
                .map_or(it, |bits| terms.constant(Sort::Long, bits))
        });
        let frame = self.frame();
        if let Some(dst) = frame.insn().dst() {
            // A call without a result may name a register beyond the frame.
            (frame.registers.get_mut(usize::from(dst)).into_iter()).for_each(|it| *it = value);
        }
        frame.at += 1;
        Ok(())
    }

    fn successor(&mut self, insn: &Insn) -> Step<u32> {
        match *insn {
            Insn::If { test, a, b, target } => {
                let sort = test.kind.sort();
                let (a, b) = (self.get(a, sort)?, self.operand(b, sort)?);
                let is_taken = self.algebra.comparison(test, a, b);
                let next = self.frame().at + 1;
                Ok(if self.decide(is_taken)? { target } else { next })
            }
            Insn::Switch { key, ref table } => {
                let key = self.get(key, Sort::Int)?;
                for &(case, arm) in &table.cases {
                    let case = self.algebra.terms.constant(Sort::Int, case as u64);
                    let matches = self.algebra.terms.compare(Relation::Eq, key, case);
                    if self.decide(matches)? {
                        return Ok(table.targets[arm as usize]);
                    }
                }
                Ok(table.targets[0])
            }
            _ => Ok(insn.targets()[0]),
        }
    }

    /// The value of an instruction that goes on to the next, if it has one.
    fn compute(&mut self, insn: &Insn) -> Step<Option<TermId>> {
        let program = self.program;
        Ok(Some(match *insn {
            Insn::Move { src, .. } => match src {
                Operand::Reg(it) => return Ok(self.frame().registers[usize::from(it)]),
                Operand::Const(bits) => self.algebra.terms.constant(Sort::Long, bits),
            },
            Insn::Load { ref constant, .. } => match **constant {
                Constant::Number(sort, bits) => self.algebra.terms.constant(sort, bits),
                Constant::String(_) | Constant::Class(_) => {
                    self.algebra.object(&code::constant(constant), &[])
                }
                _ => return Err(Halt::Stuck),
            },
            Insn::Unary { op, sort, a, .. } => {
                let a = self.get(a, sort)?;
                self.algebra.terms.unary(op, a)
            }
            Insn::Binary { op, sort, a, b, .. } => {
                let shifts = matches!(op, BinaryOp::Shl | BinaryOp::Shr | BinaryOp::Ushr);
                let a = self.get(a, sort)?;
                let b = self.operand(b, if shifts { Sort::Int } else { sort })?;
                if matches!(op, BinaryOp::Div | BinaryOp::Rem) && sort.is_integer() {
                    let is_zero = self.algebra.against_zero(Relation::Eq, b);
                    self.fail_if(is_zero, "Arithmetic", &[])?;
                }
                self.algebra.binary(op, a, b)
            }
            Insn::Throw { exception } => return Err(Halt::Throws(self.non_null(exception)?)),
            Insn::GetField {
                object, ref field, ..
            } => return self.access(field, Some(object), None),
            Insn::GetStatic { ref field, .. } => return self.access(field, None, None),
            Insn::PutField {
                object,
                value,
                ref field,
            } => {
                return self.access(field, Some(object), Some(value));
            }
            Insn::PutStatic { value, ref field } => return self.access(field, None, Some(value)),
            Insn::ArrayLoad {
                element,
                array,
                index,
                ..
            } => {
                let (slot, field) = (self.element(array, index)?, format!("{element:?}"));
                (self.run.memory).read(self.algebra, &field, slot, element.unwrap_or(REFERENCE))
            }
            Insn::ArrayStore {
                element,
                array,
                index,
                value,
            } => {
                let slot = self.element(array, index)?;
                let value = self.narrowed(value, element.unwrap_or(REFERENCE))?;
                match element {
                    Some(_) => self.run.memory.write(&format!("{element:?}"), slot, value),
                    // The array's own class may refuse the object.
                    None => _ = self.effect("store", &[slot[0], slot[1], value])?,
                }
                return Ok(None);
            }
            Insn::ArrayLength { array, .. } => {
                let array = self.non_null(array)?;
                self.algebra.length(array)
            }
            Insn::New { ref class, .. } => {
                self.initialise(program.resolve_class(class).or(Err(Halt::Stuck))?)?;
                let object = self.run.memory.allocate(self.algebra, &class.name, &[]);
                self.algebra.classes.insert(object, class.name.clone());
                object
            }
            Insn::NewArray {
                ref class,
                lengths,
                dimensions,
                ..
            } => self.new_array(&class.name, lengths..lengths + Reg::from(dimensions))?,
            Insn::CheckCast { object, ref class } => {
                let object = self.get(object, Sort::Long)?;
                let is_there = self.algebra.against_zero(Relation::Ne, object);
                let fits = self.is_instance(object, &class.name);
                let misfits = self.algebra.terms.not(fits);
                let fails = self.algebra.terms.and(is_there, misfits);
                return self.fail_if(fails, "ClassCast", &[object]).map(|()| None);
            }
            Insn::InstanceOf {
                object, ref class, ..
            } => {
                let object = self.get(object, Sort::Long)?;
                let is_there = self.algebra.against_zero(Relation::Ne, object);
                let fits = self.is_instance(object, &class.name);
                let terms = &mut self.algebra.terms;
                let (holds, [no, yes]) = (
                    terms.and(is_there, fits),
                    [0, 1].map(|it| terms.constant(Sort::Int, it)),
                );
                terms.ite(holds, yes, no)
            }
            Insn::Monitor { object, .. } => {
                let object = self.non_null(object)?;
                return self
                    .effect(&code::operation(program, insn), &[object])
                    .map(|_| None);
            }
            _ => return self.call(insn),
        }))
    }

    fn narrowed(&mut self, register: Reg, ty: Primitive) -> Step<TermId> {
        let value = self.get(register, ty.sort())?;
        Ok(match ty.sort() {
            Sort::Int => self.algebra.terms.unary(UnaryOp::Convert(ty), value),
            _ => value,
        })
    }

    /// Reads a field, or writes it.
    fn access(
        &mut self,
        field: &FieldRef,
        object: Option<Reg>,
        value: Option<Reg>,
    ) -> Step<Option<TermId>> {
        let program = self.program;
        let field = program.field(program.resolve_field(field).or(Err(Halt::Stuck))?);
        let (owner, ty) = (
            &program.class(field.class).name,
            type_for(&field.erased_type()),
        );
        let name = format!("{owner}.{} {}", field.name, field.descriptor);
        let holder = match object {
            Some(object) => self.non_null(object)?,
            None => self
                .initialise(field.class)
                .map(|()| self.algebra.zero(Sort::Long))?,
        };
        let slot = [holder, self.algebra.zero(Sort::Int)];
        let value = value.map(|it| self.narrowed(it, ty)).transpose()?;
        if field.flags.is_volatile() {
            let arguments = Vec::from_iter([holder].into_iter().chain(value));
            let state = self.effect(&format!("{name} {}", arguments.len()), &arguments)?;
            return Ok(Some(self.algebra.apply("result", &[state], ty)).filter(|_| value.is_none()));
        }
        let memory = &mut self.run.memory;
        Ok(match value {
            Some(value) => {
                memory.write(&name, slot, value);
                None
            }
            None => Some(memory.read(self.algebra, &name, slot, ty)),
        })
    }

    fn element(&mut self, array: Reg, index: Reg) -> Step<Slot> {
        let (array, index) = (self.non_null(array)?, self.get(index, Sort::Int)?);
        let length = self.algebra.length(array);
        let is_below = self.algebra.against_zero(Relation::Lt, index);
        let is_above = self.algebra.terms.compare(Relation::Ge, index, length);
        let is_outside = self.algebra.terms.or(is_below, is_above);
        self.fail_if(is_outside, "ArrayIndexOutOfBounds", &[index, length])?;
        Ok([array, index])
    }

    fn new_array(&mut self, class: &str, lengths: std::ops::Range<Reg>) -> Step<TermId> {
        let lengths = lengths.map(|it| self.get(it, Sort::Int));
        let lengths = lengths.collect::<Step<Vec<_>>>()?;
        let [length] = lengths[..] else {
            let state = self.effect(&format!("new {class}"), &lengths)?;
            return Ok(self.algebra.object("result", &[state]));
        };
        let is_negative = self.algebra.against_zero(Relation::Lt, length);
        self.fail_if(is_negative, "NegativeArraySize", &lengths)?;
        let array = self.run.memory.allocate(self.algebra, class, &lengths);
        self.algebra.lengths.insert(array, length);
        Ok(array)
    }
}
