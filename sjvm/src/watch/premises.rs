//! What a path took for granted, beyond its inputs. A proof has to answer for each of these.

use indexmap::IndexSet;
use program::analysis::sides::library::tells_of_jvm;
use program::{ClassId, FieldId, Insn};

use crate::machine::op::Op;
use crate::{Ref, Run, Value, Vm};

const MAX_PAIRS: usize = 1 << 16;
/// The JDK's other classes compare with `==` only to save a call of `equals`.
const ATOMICS: &str = "java/util/concurrent/atomic";

/// Empty unless `Settings::notes_premises` is on.
#[derive(Default)]
pub struct Premises {
    /// Equal boxes or strings were compared with `==`. Whether they are one object depends on the
    /// caller and on the JVM's caches, which a symbolic run does not follow.
    pub compares_equal_values: bool,
    /// The other objects that `==` told apart.
    pub told_apart: IndexSet<(Ref, Ref)>,
    /// The static fields of the class path that were read.
    pub statics: IndexSet<FieldId>,
}

impl Premises {
    pub fn has_all_pairs(&self) -> bool {
        self.told_apart.len() < MAX_PAIRS
    }
}

impl Vm<'_> {
    /// Those since the last call.
    pub fn take_premises(&mut self) -> Premises {
        std::mem::take(&mut self.notes.premises)
    }

    fn is_noting(&self) -> bool {
        self.settings.notes_premises && self.initialising == 0
    }

    /// Whether this shortcut would hide a premise.
    pub(crate) fn hides_premise(&self, op: &Op) -> bool {
        self.settings.notes_premises
            && (matches!(*op, Op::GetStatic { class, .. } if self.program.class(class).is_on_class_path())
                || self.asks_about_jvm())
    }

    /// Whether the running instruction asks what whoever calls, or starts the JVM, may have set.
    fn asks_about_jvm(&self) -> bool {
        let (program, Some((linked, at))) = (self.program, self.linked.place(self.thread.pc))
        else {
            return false;
        };
        let host = program.class(linked.method.class);
        match linked.code.and_then(|it| it.insns.get(at as usize)) {
            Some(Insn::Invoke { method, .. }) if host.is_on_class_path() => {
                let callee = program.resolve_method(method);
                callee.is_ok_and(|it| tells_of_jvm(program, program.method(it)))
            }
            _ => {
                host.name == "java/lang/Thread"
                    && matches!(&*linked.method.name, "isInterrupted" | "interrupted")
            }
        }
    }

    /// Comes before an instruction of `host` runs.
    pub(crate) fn note_premise(&mut self, insn: &Insn, host: ClassId) -> Run<()> {
        self.events.read_surroundings |= self.asks_about_jvm();
        match *insn {
            Insn::If { a, b, .. } if insn.compares_objects() => {
                let (a, b, host) = (self.get(a), self.operand(b), self.program.class(host));
                match host.is_on_class_path() || host.package() == ATOMICS {
                    true => self.note_identity(a, b)?,
                    false => _ = self.note_pair(a, b),
                }
            }
            Insn::GetStatic { ref field, .. } => {
                if let Ok(field) = self.program.resolve_field(field) {
                    self.note_read(field);
                }
            }
            _ => {}
        }
        Ok(())
    }

    pub(super) fn note_read(&mut self, id: FieldId) {
        let field = self.program.field(id);
        if self.is_noting()
            && field.flags.is_static()
            && self.program.class(field.class).is_on_class_path()
        {
            self.notes.premises.statics.insert(id);
        }
    }

    /// Values that differ are never one object, so the path forks on whether they are equal.
    pub(super) fn note_identity(&mut self, a: Value, b: Value) -> Run<()> {
        if self.note_pair(a, b) {
            let equal = self.invoke("java/lang/Object", "equals(Ljava/lang/Object;)Z", &[a, b])?;
            self.notes.premises.compares_equal_values |= self.follow(equal);
        }
        Ok(())
    }

    /// A compare-and-set of references, which cannot call `equals`.
    pub(crate) fn note_swap(&mut self, found: Value, expected: Value) {
        self.notes.premises.compares_equal_values |= self.note_pair(found, expected);
    }

    /// Returns whether these are boxes or strings of one class, whose identity is in doubt.
    fn note_pair(&mut self, a: Value, b: Value) -> bool {
        let Some((a, b)) = (a.as_object().zip(b.as_object())).filter(|_| self.is_noting()) else {
            return false;
        };
        let is_value = self.is_string(a) || self.unboxed(a).is_some();
        if is_value && self.heap.peek_class(a) == self.heap.peek_class(b) {
            return true;
        }
        let premises = &mut self.notes.premises;
        if a != b && premises.has_all_pairs() {
            premises.told_apart.insert((a, b));
        }
        false
    }
}
