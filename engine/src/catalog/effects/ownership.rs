//! Finds the fields that own their object: every store puts a new one there, which goes into no
//! other such field. Two owning fields never hold the same object, and an object that is new has
//! only new ones in them.

use program::{CallKind, Field, FieldId, Insn, Method, MethodId, Program};

use super::body::{Body, Op};
use super::families::is_library;
use super::fixpoint::Fixpoint;
use super::sources::{Source, Sources};
use super::value::Runtime;

/// How many factory methods may stand between `new` and the store.
const MAX_FACTORY_DEPTH: usize = 3;

impl Fixpoint<'_> {
    /// The class of what `field` owns, or `None` if it may hold an object from elsewhere.
    pub fn owned_by(&mut self, field: FieldId) -> Option<Runtime> {
        if let Some(&known) = self.owners.get(&field) {
            return known;
        }
        let owned = self.find_owned(self.program.field(field));
        self.owners.insert(field, owned);
        owned
    }

    fn find_owned(&mut self, field: &Field) -> Option<Runtime> {
        let program = self.program;
        let class = program.class(field.class);
        let classes = match field.flags {
            _ if !class.is_on_class_path() => return None,
            flags if flags.is_final() => vec![class.id],
            flags if flags.is_private() => program.nestmates(class.id)?,
            _ => return None,
        };
        let mut owned = Runtime::Inert;
        for method in program.methods_in(&classes) {
            if !may_store(program, method, field) {
                continue;
            }
            let body = self.body(method.id);
            for (_, op) in &body.ops {
                if let Op::Put {
                    field: stored,
                    value,
                    ..
                } = op
                    && *stored == field.id
                {
                    owned = owned.join(self.new_object(&body, value, Some(field.id), 0)?);
                }
            }
        }
        // A field that no code fills is filled by reflection.
        (owned != Runtime::Inert).then_some(owned)
    }

    /// The class of `value` if it is always new, and stored in no field but `owner`.
    fn new_object(
        &mut self,
        body: &Body,
        value: &Sources,
        owner: Option<FieldId>,
        depth: usize,
    ) -> Option<Runtime> {
        let is_stored_elsewhere = body.ops.iter().any(|(_, op)| {
            matches!(op, Op::Put { field, value: stored, .. }
                if Some(*field) != owner && stored.iter().any(|source| value.contains(source)))
        });
        if is_stored_elsewhere {
            return None;
        }
        value.iter().try_fold(Runtime::Inert, |all, source| {
            let Source::Instruction(at) = *source else {
                return None;
            };
            let one = match body.ops[body.position(at)?].1 {
                Op::New {
                    class,
                    is_wrapper: false,
                } => self.instantiate(class),
                Op::NewArray(_) => Runtime::Library,
                Op::Call { callee, .. } if is_library(self.program.class(callee.class)) => self
                    .model(callee)
                    .makes_array()
                    .then_some(Runtime::Library)?,
                Op::Call { callee, .. } if callee.kind == CallKind::Static => {
                    self.new_result(callee.method, depth)?
                }
                _ => return None,
            };
            Some(all.join(one))
        })
    }

    fn new_result(&mut self, factory: MethodId, depth: usize) -> Option<Runtime> {
        if depth == MAX_FACTORY_DEPTH || is_library(self.program.declaring_class(factory)) {
            return None;
        }
        let body = self.body(factory);
        (body.ops.iter()).try_fold(Runtime::Inert, |all, (_, op)| match op {
            Op::Return(value) => Some(all.join(self.new_object(&body, value, None, depth + 1)?)),
            _ => Some(all),
        })
    }
}

fn may_store(program: &Program, method: &Method, field: &Field) -> bool {
    let stores = |insn: &Insn| {
        matches!(insn, Insn::PutField { field: stored, .. } | Insn::PutStatic { field: stored, .. }
            if stored.name == field.name)
    };
    let is_initialiser = method.name.starts_with('<');
    (is_initialiser || !field.flags.is_final()) && program.insns(method.id).iter().any(stores)
}
