//! The meaning of each instruction, for any operands.

use program::{ClassId, ClassRef, Constant, Field, FieldRef, Insn, Kind, Operand, Reg};
use smallvec::SmallVec;
use solver::{BinaryOp, Relation, Sort};

use super::op::Op;
use crate::{Question, Reason, Run, Stop, Value, Vm};

impl<'p> Vm<'p> {
    #[inline]
    pub(crate) fn get(&self, register: Reg) -> Value {
        self.thread.registers[self.thread.base + usize::from(register)]
    }

    #[inline]
    pub(crate) fn set(&mut self, register: Reg, value: Value) {
        self.thread.registers[self.thread.base + usize::from(register)] = value;
    }

    pub(crate) fn operand(&self, operand: Operand) -> Value {
        match operand {
            Operand::Reg(register) => self.get(register),
            Operand::Const(bits) => Value::concrete(bits),
        }
    }

    /// The values that a call with this descriptor takes, from the register `first` on.
    pub(super) fn call_arguments(&self, descriptor: &str, first: Reg) -> SmallVec<[Value; 8]> {
        let (kinds, _) = Kind::of_method(descriptor).unwrap_or_default();
        (self.thread).arguments(self.thread.base + usize::from(first), &kinds)
    }

    /// Leaves a shortcut for the next time that the current instruction runs.
    pub(super) fn quicken(&mut self, op: Op) {
        if !self.hides_premise(&op) && !self.is_at_mutant() {
            self.linked.ops[self.thread.pc] = op;
        }
    }

    pub(super) fn jump(&mut self, target: u32) -> Run<()> {
        let place = self.linked.place(self.thread.pc);
        let start = place.and_then(|(it, _)| it.starts.get(target as usize));
        self.thread.pc =
            *start.ok_or_else(|| Reason::Unsupported.stop("a bad return address"))? as usize;
        Ok(())
    }

    /// Runs the instruction at `pc`. If it throws, `pc` stays there.
    pub(super) fn step(&mut self) -> Run<()> {
        let place = self.linked.place(self.thread.pc);
        let (linked, at) = place.expect("the host has no instructions");
        let code = linked.code.expect("natives have no instructions");
        let (host, watched) = (linked.method.class, linked.watched);
        let first_outcome = || watched.and_then(|it| it.branches.get(&at).copied());
        if self.settings.notes_premises {
            self.note_premise(&code.insns[at as usize], host)?;
        }
        match self.mutated(&code.insns[at as usize])? {
            &Insn::Move { dst, src } => self.set(dst, self.operand(src)),
            Insn::Load { dst, constant } => self.load_constant(*dst, constant)?,
            &Insn::Unary { op, sort, dst, a } => {
                let result = self.unary(op, sort, self.get(a));
                self.set(dst, result);
            }
            &Insn::Binary {
                op,
                sort,
                dst,
                a,
                b,
            } => {
                let (a, b) = (self.get(a), self.operand(b));
                if matches!(op, BinaryOp::Div | BinaryOp::Rem)
                    && matches!(sort, Sort::Int | Sort::Long)
                    && self.check(Relation::Eq, sort, b, Value::concrete(0))
                {
                    return Err(self.raise_with("java/lang/ArithmeticException", "/ by zero"));
                }
                let result = self.binary(op, sort, a, b);
                self.set(dst, result);
            }
            &Insn::If { test, a, b, target } => {
                if self.branch(test, self.get(a), self.operand(b), first_outcome()) {
                    return self.jump(target);
                }
            }
            &Insn::Goto { target } => return self.jump(target),
            Insn::Switch { key, table } => {
                let arm = self.switch(table, self.get(*key), first_outcome());
                return self.jump(table.targets[arm]);
            }
            &Insn::Jsr { dst, target } => {
                self.set(dst, Value::concrete(u64::from(at) + 1));
                return self.jump(target);
            }
            &Insn::Ret { address } => return self.jump(self.get(address).bits as u32),
            &Insn::Return { value } => {
                self.leave(value.map(|register| self.get(register)));
                return Ok(());
            }
            &Insn::Throw { exception } => {
                return Err(Stop::Throw(self.non_null(self.get(exception))?));
            }
            &Insn::GetField {
                dst,
                object,
                ref field,
            } => {
                let offset = self.resolve_field(field, false)?.offset;
                self.quicken(Op::GetField {
                    dst,
                    object,
                    offset,
                });
                let address = self.non_null(self.get(object))?.field(offset);
                self.set(dst, self.heap.get(address));
            }
            &Insn::PutField {
                object,
                value,
                ref field,
            } => {
                let offset = self.resolve_field(field, false)?.offset;
                self.quicken(Op::PutField {
                    object,
                    value,
                    offset,
                });
                let address = self.non_null(self.get(object))?.field(offset);
                self.heap.set(address, self.get(value));
            }
            &Insn::GetStatic { dst, ref field } => {
                let field @ &Field { class, offset, .. } = self.resolve_field(field, true)?;
                let address = self.initialise(class)?.field(offset);
                let mut value = self.heap.get(address);
                if !(self.library.is_platform_constant)(self.program, field) {
                    self.quicken(Op::GetStatic { dst, class, offset });
                } else if self.is_jdk(host) {
                    // The JDK's own use of a separator shows only in whole paths, which are marked.
                    value = Value::concrete(value.bits);
                } else {
                    value = (self.library.varied_constant)(self, field)?.unwrap_or(value);
                }
                self.set(dst, value);
            }
            &Insn::PutStatic { value, ref field } => {
                let &Field { class, offset, .. } = self.resolve_field(field, true)?;
                self.quicken(Op::PutStatic {
                    value,
                    class,
                    offset,
                });
                let address = self.initialise(class)?.field(offset);
                self.heap.set(address, self.get(value));
            }
            &Insn::ArrayLoad {
                element,
                dst,
                array,
                index,
            } => {
                let value = self.array_load(element, self.get(array), self.get(index))?;
                self.set(dst, value);
            }
            &Insn::ArrayStore {
                element,
                array,
                index,
                value,
            } => {
                self.array_store(element, self.get(array), self.get(index), self.get(value))?;
            }
            &Insn::ArrayLength { dst, array } => {
                let array = self.non_null(self.get(array))?;
                self.set(dst, self.heap.length(array));
            }
            &Insn::New { dst, ref class } => {
                let class = self.program.resolve_class(class)?;
                let object = self.construct(class)?;
                if !self.linked.plan.seams.constructions.contains_key(&class) {
                    let fields = self.heap.length(object).bits as u32;
                    self.quicken(Op::New { dst, class, fields });
                }
                self.set(dst, object.into());
            }
            &Insn::NewArray {
                dst,
                ref class,
                lengths,
                dimensions,
            } => {
                let class = self.program.resolve_class(class)?;
                if dimensions == 1 {
                    self.quicken(Op::NewArray {
                        dst,
                        length: lengths,
                        class,
                    });
                }
                let lengths: SmallVec<[Value; 4]> = (0..dimensions.into())
                    .map(|at: Reg| self.get(lengths + at))
                    .collect();
                let array = self.new_nested_array(class, &lengths)?;
                self.set(dst, array.into());
            }
            &Insn::CheckCast { object, ref class } => {
                if let Some((found, class)) = self.classes_to_test(object, class)? {
                    (self.library.notice_cast)(self, found, class)?;
                    self.quicken(Op::CheckCast {
                        object,
                        class,
                        passed: class,
                    });
                    if !self.program.is_subtype(found, class) {
                        return Err(self.raise_vaguely("java/lang/ClassCastException"));
                    }
                }
            }
            &Insn::InstanceOf {
                dst,
                object,
                ref class,
            } => {
                let mut is_instance = false;
                if let Some((found, class)) = self.classes_to_test(object, class)? {
                    if !(self.library.notice_instance_of)(self, found, class)? {
                        self.quicken(Op::InstanceOf { dst, object, class });
                    }
                    is_instance = self.program.is_subtype(found, class);
                }
                self.set(dst, is_instance.into());
            }
            &Insn::Invoke {
                kind,
                dst,
                args,
                ref method,
            } => {
                return self.invoke_insn(kind, dst, args, method);
            }
            &Insn::InvokeDynamic { args, ref site, .. } => {
                let arguments = self.call_arguments(&site.descriptor, args);
                let reply = (self.library.call_site)(self, host, site, &arguments);
                return self.accept(reply);
            }
            &Insn::Monitor { enter, object } => match self.non_null(self.get(object))? {
                object if enter => {
                    if !self.enter_monitor(self.lock_of(object), 1)? {
                        return Ok(());
                    }
                }
                object => self.exit_monitor(object)?,
            },
        }
        self.thread.pc += 1;
        Ok(())
    }

    fn load_constant(&mut self, dst: Reg, constant: &'p Constant) -> Run<()> {
        let value = self.constant(constant)?;
        let number = match self.linked.ops[self.thread.pc] {
            Op::Load { constant, .. } => constant,
            _ => {
                self.linked.constants += 1;
                self.linked.constants - 1
            }
        };
        if let Some(object) = value.as_object() {
            self.quicken(Op::Load {
                dst,
                constant: number,
            });
            self.constants.insert(number, object);
        }
        self.set(dst, value);
        Ok(())
    }

    fn resolve_field(&mut self, field: &FieldRef, is_static: bool) -> Run<&'p Field> {
        let field = self.program.field(self.program.resolve_field(field)?);
        if field.flags.is_static() != is_static {
            return Err(self.raise("java/lang/IncompatibleClassChangeError"));
        }
        Ok(field)
    }

    /// An object's class and the class to test it against, which is not resolved for null.
    fn classes_to_test(
        &mut self,
        object: Reg,
        class: &ClassRef,
    ) -> Run<Option<(ClassId, ClassId)>> {
        let Some(object) = self.object(self.get(object)) else {
            return Ok(None);
        };
        let class = self.program.resolve_class(class)?;
        let found = self.heap.class_for(object, Question::IsA(class));
        Ok(Some((found, class)))
    }
}
