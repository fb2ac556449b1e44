//! The objects that a running call into the JDK can get at, and so call back.

use indexmap::IndexSet;
use program::analysis::sides::library::is_value;
use program::{Insn, MethodSignature, Type};

use super::Site;
use crate::{Ref, Value, Vm};

/// Beyond this many objects, any may be among them.
const MAX_OBJECTS: usize = 400;

/// Whose classes those objects are of.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Operands {
    OnlyJdk,
    Mixed,
}

impl Vm<'_> {
    /// What the arguments of the call at a site lead to, if all of it is known.
    pub(super) fn operands(&self, site: &Site) -> Option<Operands> {
        let (receiver, descriptor, first) = match &site.code.insns[site.insn as usize] {
            Insn::Invoke { args, method, .. } => {
                let callee = self.program.resolve_method(method).ok()?;
                let is_static = self.program.method(callee).flags.is_static();
                let receiver = (!is_static).then_some(&method.class.name);
                (receiver, &method.descriptor, args)
            }
            Insn::InvokeDynamic { args, site, .. } => (None, &site.descriptor, args),
            _ => return None,
        };
        self.operands_in_registers(receiver, descriptor, site.base + usize::from(*first))
    }

    pub(super) fn operands_in_registers(
        &self,
        receiver: Option<&String>,
        descriptor: &str,
        mut register: usize,
    ) -> Option<Operands> {
        let parameters = MethodSignature::parse(descriptor)?.parameters;
        let mut objects = IndexSet::new();
        let types = receiver.map(|it| Type::class(it)).into_iter();
        for ty in types.chain(parameters) {
            admit(&mut objects, self.thread.registers[register], &ty)?;
            register += usize::from(ty.width());
        }
        let (mut operands, mut next) = (Operands::OnlyJdk, 0);
        while let Some(&object) = objects.get_index(next) {
            next += 1;
            // The JDK's own objects hold none of others'.
            if !self.unstable.census.contains(object) {
                continue;
            }
            let (class, contents) = (self.heap.class_of(object), self.heap.contents(object));
            if let Some(element) = self.element_class(class) {
                let ty = Type::parse(&self.program.class(element).descriptor())?;
                for &value in contents.iter().take_while(|_| !is_value(&ty)) {
                    admit(&mut objects, value, &ty)?;
                }
            } else if !self.is_jdk(class) {
                operands = Operands::Mixed;
            } else if !is_value(&Type::class(&self.program.class(class).name)) {
                for (field, &value) in self.program.layout_of(class).zip(contents) {
                    admit(&mut objects, value, &field.erased_type())?;
                }
            }
        }
        Some(operands)
    }
}

/// Fails if another object could stand in the place.
fn admit(objects: &mut IndexSet<Ref>, value: Value, ty: &Type) -> Option<()> {
    if !is_value(ty) {
        (!value.is_unstable() && objects.len() < MAX_OBJECTS).then_some(())?;
        objects.extend(value.as_object());
    }
    Some(())
}
