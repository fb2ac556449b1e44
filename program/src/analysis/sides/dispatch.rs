//! The targets of the calls that name none: virtual ones, callbacks, and loading by name.

use super::library::is_jdk;
use super::{Reach, Set};
use crate::{ClassId, Constant, Method, MethodId, OBJECT};

impl Reach<'_, '_> {
    /// Calls `toString` on each class that a printed type stands for.
    pub(super) fn print(&mut self) {
        let program = self.program;
        let is_printed = |&class: &ClassId| {
            (program.class(class).supertypes.iter()).any(|it| self.printed.contains(it))
        };
        for class in Vec::from_iter(self.classes.iter().copied().filter(is_printed)) {
            let select = |name, descriptor| {
                let declared = program.method_named(OBJECT, name, descriptor).ok()?;
                Some(program.method(program.select(class, declared)))
            };
            let mut target = select("toString", "()Ljava/lang/String;");
            let owner = |it: &Method| program.class(it.class).name.as_str();
            if target.is_some_and(|it| owner(it) == OBJECT) {
                target = select("hashCode", "()I");
            }
            if let Some(target) =
                target.filter(|it| ![OBJECT, "java/lang/Enum"].contains(&owner(it)))
            {
                self.call(target, false);
            }
        }
    }

    /// Any class that a constant names may be the one that is loaded.
    pub(super) fn load_named_classes(&mut self) {
        let program = self.program;
        for constant in std::mem::take(&mut self.constants) {
            let class = match constant {
                Constant::Class(class) => program.resolve_class(class),
                Constant::String(text) if text.contains(&u16::from(b'.')) => {
                    program.load(&String::from_utf16_lossy(text).replace('.', "/"))
                }
                _ => continue,
            };
            let Ok(class) = class else { continue };
            let providers = self.summaries.providers.entry(class).or_insert_with(|| {
                let names = program.service_providers(class);
                let providers = program.load_all(&names);
                providers.filter(|&it| !is_jdk(program, it)).collect()
            });
            for class in providers.clone().into_iter().chain([class]) {
                self.instantiate(class);
                for constructor in program.methods_of(class).filter(|it| it.is_constructor()) {
                    self.call(constructor, false);
                }
            }
        }
    }

    pub(super) fn call_virtually(&mut self, method: &Method) {
        if let (position, true) = self.virtuals.insert_full(method.id) {
            (self.virtuals_of.entry(method.class).or_default()).push(position);
        }
    }

    /// Takes the methods of the types through which the JDK may call back for virtual calls.
    fn open_callbacks(&mut self) {
        let program = self.program;
        let supertypes = (self.classes.iter()).flat_map(|&it| &program.class(it).supertypes);
        let is_closed = |ty: &ClassId| is_jdk(program, *ty) && !self.opened.contains(ty);
        let types: Set<ClassId> = supertypes.copied().filter(is_closed).collect();
        for ty in types.into_iter().map(|it| program.class(it)) {
            let fits = |it: &String| ty.name == *it || it.ends_with('/') && ty.name.starts_with(it);
            if self.callbacks.iter().any(fits) {
                self.opened.insert(ty.id);
                let methods = program.methods_of(ty.id).filter(|it| it.takes_receiver());
                // The JDK can call these only on the objects of its own packages.
                let is_out_of_reach = |it: &Method| ty.name == OBJECT && !it.flags.is_public();
                (methods.filter(|it| it.name != "finalize" && !is_out_of_reach(it)))
                    .for_each(|it| self.call_virtually(it));
            }
        }
    }

    /// Finds the targets of the virtual calls.
    pub(super) fn dispatch(&mut self) {
        let program = self.program;
        let known = (self.classes.len(), self.callbacks.len());
        if std::mem::replace(&mut self.matched, known) != known {
            self.open_callbacks();
        }
        let (_, classes, virtuals) = self.done;
        (self.done.1, self.done.2) = (self.classes.len(), self.virtuals.len());
        let first = if virtuals == self.done.2 { classes } else { 0 };
        for position in first..self.done.1 {
            let class = self.classes[position];
            let supertypes = program.class(class).supertypes.iter();
            let calls = supertypes
                .filter_map(|it| self.virtuals_of.get(it))
                .flatten();
            let calls = calls.filter(|&&at| position >= classes || at >= virtuals);
            let mut calls = Vec::from_iter(calls.map(|&at| self.virtuals[at]));
            // Most calls could print, hash or compare these, which would lead through whole frameworks.
            if self.only_constant.contains(&class) {
                calls.retain(|&it| program.declaring_class(it).name != OBJECT);
            }
            calls
                .into_iter()
                .for_each(|it| self.call_selected(class, it));
        }
    }

    /// Makes up for the calls that were left out while the class had only constants.
    pub(super) fn dispatch_object_methods(&mut self, class: ClassId) {
        let program = self.program;
        let is_objects = |it: &MethodId| program.declaring_class(*it).name == OBJECT;
        for declared in Vec::from_iter(self.virtuals.iter().copied().filter(is_objects)) {
            self.call_selected(class, declared);
        }
    }

    fn call_selected(&mut self, class: ClassId, declared: MethodId) {
        let program = self.program;
        let selected = self.summaries.selected.entry((class, declared));
        let target = program.method(*selected.or_insert_with(|| program.select(class, declared)));
        if !is_jdk(program, target.class) || !is_jdk(program, program.method(declared).class) {
            self.call(target, false);
        }
    }
}
