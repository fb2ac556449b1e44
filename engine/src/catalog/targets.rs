//! The invokables that run the class under test, also through the objects that it hands out.

use indexmap::IndexSet;
use program::{ClassId, Method, MethodId, OBJECT, Type};

use super::builder::{Builder, Draft, is_value};
use super::members::{instance_methods, plain};
use super::{InvokableId, Role, TypeId};

/// A view of a view may have ever new type arguments.
const MAX_DRIVEN_TYPES: usize = 60;
const MAX_HINTS: usize = 12;

impl Builder<'_> {
    pub fn add_targets(&mut self, setups: &[MethodId]) {
        let mut driven = IndexSet::new();
        for class in self.nest.clone() {
            if self.access.class(class) {
                self.add_class(class, &plain(), &mut driven);
                if self.tests_its_elements(class) {
                    self.add_class(class, &Type::object(), &mut driven);
                }
            } else if class == self.subject {
                // Only a supertype can name it.
                let ty = self.instance_type(class, None, &plain());
                self.drive_and_want(ty.map(|ty| self.access.declarable(&ty)), &mut driven);
            }
        }
        // A hidden class may be all that stands behind a constant of its supertype.
        let (program, access) = (self.program, self.access);
        for class in (self.nest.clone().into_iter()).filter(|&it| !access.class(it)) {
            let declared = access.declarable(&self.generics.declared(class));
            let owner = (self.generics.class_of(&declared))
                .filter(|&it| program.class(it).is_on_class_path());
            for field in owner.into_iter().flat_map(|it| program.fields_of(it)) {
                if field.flags.is_static()
                    && field.generic_type() == declared
                    && access.field(field)
                {
                    self.add_field((self.field_access(field, None).0, None), &mut driven);
                }
            }
        }
        self.add_setups(setups, &mut driven);
        let mut next = 0;
        while let Some(&ty) = driven.get_index(next).filter(|_| next < MAX_DRIVEN_TYPES) {
            next += 1;
            self.drive(ty, &mut driven);
        }
    }

    fn add_class(&mut self, class: ClassId, first_choice: &Type, driven: &mut IndexSet<TypeId>) {
        let program = self.program;
        let raw = || Type::class(&program.class(class).name);
        let ty = self
            .instance_type(class, None, first_choice)
            .unwrap_or_else(raw);
        let has_instance_code = program
            .methods_of(class)
            .any(|it| !it.flags.is_static() && !it.flags.is_private());
        self.drive_and_want(has_instance_code.then(|| ty.clone()), driven);
        for method in program.methods_of(class).filter(|it| it.name != "<clinit>") {
            let on = if method.is_constructor() && self.can_construct(class) {
                Some(&ty)
            } else if method.flags.is_static() {
                None
            } else {
                continue;
            };
            if self.access.method(method) {
                self.add_method(method, on, Role::Target, driven);
            }
        }
        for field in program.fields_of(class).filter(|it| it.flags.is_static()) {
            if self.access.field(field) {
                self.add_field(self.field_access(field, None), driven);
            }
        }
    }

    fn drive_and_want(&mut self, ty: Option<Type>, driven: &mut IndexSet<TypeId>) {
        if let Some(ty) = ty.and_then(|ty| self.intern(&ty)) {
            self.want(ty, 0);
            driven.insert(ty);
        }
    }

    fn drive(&mut self, id: TypeId, driven: &mut IndexSet<TypeId>) {
        let program = self.program;
        let (ty, class) = self.type_at(id);
        let implementers: Vec<ClassId> = self
            .nest
            .iter()
            .copied()
            .filter(|&it| program.is_subtype(it, class))
            .collect();
        for method in instance_methods(self.access, class) {
            let owner = program.class(method.class);
            let is_ours = |it: &ClassId| {
                self.nest
                    .contains(&program.method(program.select(*it, method.id)).class)
            };
            // The JDK's default methods differ from one release to the next.
            let is_worth_driving = owner.is_on_class_path()
                || (owner.name != OBJECT
                    && (method.flags.is_abstract() || !owner.flags.is_interface()));
            let role = if implementers.iter().any(is_ours) {
                Role::Target
            } else if is_worth_driving {
                Role::Driver
            } else {
                continue;
            };
            if self.access.method(method) && method.name != "finalize" {
                self.add_method(method, Some(&ty), role, driven);
            }
        }
        for field in program.layout_of(class) {
            if self.access.field(field) {
                let (load, store) = self.field_access(field, Some(&ty));
                let store = store.filter(|_| self.access.is_offered(field));
                self.add_field((load, store), driven);
            }
        }
    }

    fn add_field(&mut self, (load, store): (Draft, Option<Draft>), driven: &mut IndexSet<TypeId>) {
        if !load.result.as_ref().is_some_and(is_value) {
            let id = self.add(load, Role::Driver, 0);
            self.drive_result(id, driven);
        }
        if let Some(store) = store {
            self.add(store, Role::Driver, 0);
        }
    }

    fn add_method(
        &mut self,
        method: &Method,
        on: Option<&Type>,
        mut role: Role,
        driven: &mut IndexSet<TypeId>,
    ) {
        if !self.is_chosen(method) {
            role = Role::Driver;
        }
        let receiver = on.and_then(|on| self.generics.class_of(on));
        let tested = self
            .effects
            .of_call(method.id, receiver.filter(|_| !method.is_constructor()))
            .tested_types;
        let mut choices = vec![plain()];
        if role == Role::Target && self.tests_variables(method, &tested) {
            choices.push(Type::object());
        }
        for first_choice in choices {
            let id = self
                .call(method, on, None, &first_choice)
                .and_then(|draft| self.add(draft, role, 0));
            if let Some(id) = id {
                self.add_hints(id, &tested);
            }
            self.drive_result(id, driven);
        }
    }

    fn is_chosen(&self, method: &Method) -> bool {
        let constructed = self.program.class(method.class).simple_name();
        let is_named = |name: &String| {
            *name == method.name || (method.is_constructor() && name == constructed)
        };
        self.chosen_methods.is_empty() || self.chosen_methods.iter().any(is_named)
    }

    pub fn drive_result(&self, id: Option<InvokableId>, driven: &mut IndexSet<TypeId>) {
        let Some(result) = id.and_then(|id| self.invokables[id.0 as usize].result) else {
            return;
        };
        let (ty, class) = self.type_at(result);
        let is_specific = ty.class_name().is_some_and(|name| name != OBJECT);
        let hands_out = |&ours: &ClassId| self.program.is_subtype(ours, class);
        // A view that a library wraps around one of our classes still leads to it.
        let may_wrap = || self.nest.len() > 1 && VIEWS.iter().any(|view| ty.is_class(view));
        if is_specific && (self.nest.iter().any(hands_out) || may_wrap()) {
            driven.insert(result);
        }
    }

    /// Whether a method takes a type variable, and tells values apart that `Integer` cannot be.
    fn tests_variables(&self, method: &Method, tested: &[ClassId]) -> bool {
        let parameters = method.generic().parameters;
        let integer = self.generics.class_of(&plain());
        parameters.iter().any(|it| matches!(it, Type::Variable(_)))
            && !parameters.iter().any(|it| it.is_class(OBJECT))
            && tested
                .iter()
                .any(|&class| !integer.is_some_and(|it| self.program.is_subtype(it, class)))
    }

    fn tests_its_elements(&mut self, class: ClassId) -> bool {
        let program = self.program;
        !self.generics.parameters(class).is_empty()
            && program
                .methods_of(class)
                .filter(|it| it.flags.is_public() && !it.flags.is_static())
                .any(|method| {
                    let tested = self.effects.of_call(method.id, Some(class)).tested_types;
                    self.tests_variables(method, &tested)
                })
    }

    /// Offers the types that a method tests for to each parameter that can take them.
    fn add_hints(&mut self, id: InvokableId, tested: &[ClassId]) {
        let invokable = self.invokables[id.0 as usize].clone();
        let (receiver, parameters) = (invokable.receiver(), invokable.parameters.iter());
        for (at, parameter) in parameters.enumerate().skip(invokable.has_receiver.into()) {
            let (wanted, class) = self.type_at(parameter.ty);
            let narrower = tested
                .iter()
                .copied()
                .filter(|&it| it != class && self.program.is_subtype(it, class));
            let types: Vec<Type> = narrower
                .filter_map(|it| self.instance_type(it, Some(&wanted), &plain()))
                .map(|ty| self.access.declarable(&ty))
                .filter(|ty| *ty != wanted && self.generics.is_assignable(ty, &wanted))
                .take(MAX_HINTS)
                .collect();
            let mut hints: Vec<TypeId> = types.iter().filter_map(|ty| self.intern(ty)).collect();
            for &hint in &hints {
                self.want(hint, 0);
            }
            hints.extend(receiver.filter(|_| wanted.is_class(OBJECT)));
            self.invokables[id.0 as usize].parameters[at].hints = hints;
        }
    }
}

const VIEWS: [&str; 7] = [
    "java/lang/Iterable",
    "java/util/Collection",
    "java/util/Iterator",
    "java/util/List",
    "java/util/Map",
    "java/util/Map$Entry",
    "java/util/Set",
];
