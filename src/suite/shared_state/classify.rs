//! What a root is for, by its usage and by the object that it holds.

use indexmap::IndexSet;
use program::{FieldId, Method, STRING, Shape, starts_with_any};
use sjvm::Ref;

use super::accesses::Target;
use super::library::{JDK_SETTERS, is_refillable};
use super::survey::{Piece, Survey};
use super::usage::{Nature, Usage};
use super::{handles, roots};

impl Survey<'_, '_> {
    pub fn classify(&mut self, at: usize) {
        self.return_to_clean();
        let (field, root) = (self.field(at), &self.roots.all[at]);
        let program = self.access.program;
        let is_programs = program.class(field.class).is_on_class_path() || root.object.is_some();
        if !(is_programs || self.is_written(at) || root.is_interrupt_flag) {
            return;
        }
        let can_change = !root.is_of_thread && !root.cells(&self.runner.vm).is_empty();
        let usage = can_change.then(|| self.usages.of(field.id));
        let is_jdk_setter = |method: &_| {
            let Method { flags, name, .. } = program.method(*method);
            flags.is_public() && flags.is_static() && starts_with_any(JDK_SETTERS, name)
        };
        let nature = match &usage {
            None if root.is_of_thread => Nature::State,
            None => Nature::Constant,
            Some(usage) if is_programs => self.nature(at, usage),
            // A setter may empty a cache too, as that of the handlers of URLs does.
            Some(usage) if usage.nature == Nature::Cache => return,
            Some(usage) if usage.writers.iter().any(is_jdk_setter) => Nature::State,
            Some(_) => return,
        };
        let piece = Piece {
            nature,
            usage,
            handles: Vec::new(),
            covers: Vec::new(),
            also: IndexSet::new(),
            is_programs,
        };
        self.pieces.insert(at, piece);
    }

    fn nature(&mut self, at: usize, usage: &Usage) -> Nature {
        let has_name = self.owner(at).is_some();
        let (field, program) = (self.field(at), self.access.program);
        let root = &self.roots.all[at];
        let object = roots::object_in(&self.runner.vm, field, root.slot);
        let class_in = |object: Ref| self.runner.vm.heap.class_of(object);
        if object.is_some_and(|it| program.extends(class_in(it), "java/util/Random")) {
            return Nature::Counter;
        }
        if let Some(owner) = root.object {
            let class = class_in(owner);
            let mut is_open = |holder: &FieldId| {
                let usage = self.usages.of(*holder);
                usage.is_exposed
                    || (usage.nature == Nature::State && program.field(*holder).flags.is_final())
            };
            if !root.holders.iter().any(&mut is_open) {
                return self.nature_within(Target {
                    field: field.id,
                    holder: Some((root.holders[0], class)),
                });
            }
            // An iterator can be shared only if it is empty. Only a test calls a hidden setter.
            let is_public = |writer: &_| program.method(*writer).flags.is_public();
            let is_out_of_reach = !usage.writers.is_empty() && !usage.writers.iter().any(is_public);
            // The options of a library's shared object count as unset, unless a suite can name it.
            let is_option = !self.runner.vm.is_own(class) && !field.is_reference() && !has_name;
            if program.extends(class, "java/util/Iterator")
                || (usage.nature == Nature::State
                    && (is_out_of_reach || is_option)
                    && !self.is_written(at))
            {
                return Nature::Constant;
            }
        }
        // What the program offers to its callers and never writes itself is there for them to write.
        let class = program.load_type(&field.erased_type());
        let is_plain = class.map(|it| program.class(it)).is_ok_and(|it| {
            matches!(it.shape, Shape::Primitive(_)) || it.name == STRING || it.flags.is_enum()
        });
        let collection = object.filter(|&it| is_refillable(program.class(class_in(it))));
        let is_empty = |it| handles::is_empty(self.runner, it);
        let is_offered = (field.flags.is_public() && !field.flags.is_final() && is_plain)
            || (usage.is_exposed
                && (root.value_slot != root.slot || collection.is_some_and(is_empty)));
        match usage.nature {
            Nature::Constant if is_offered => Nature::State,
            nature => nature,
        }
    }

    /// For a field of an object that only its holder's class can call.
    fn nature_within(&mut self, target: Target) -> Nature {
        let usage = self.usages.of_target(target);
        match usage.nature {
            // Such as the size of a cache, or a position in a buffer.
            Nature::State if !usage.is_inspected => Nature::Constant,
            Nature::Counter if usage.is_tested => Nature::Constant,
            nature => nature,
        }
    }
}
