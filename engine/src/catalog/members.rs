//! Gives methods, constructors and fields their types for one use.

use std::iter::chain;

use program::generics::{self, Bindings, Generics, substitute};
use program::{ClassId, Field, Method, MethodSignature, OBJECT, STRING, Type, TypeParameter};

use super::Action;
use super::access::Access;
use super::builder::{Builder, Draft};

const MAP: &str = "java/util/Map";

/// The type that a type variable gets unless its bounds or its use ask for another.
pub fn plain() -> Type {
    Type::class("java/lang/Integer")
}

/// The instance methods that source code sees on a class, without those that are overridden.
pub fn instance_methods<'p>(access: Access<'p>, class: ClassId) -> Vec<&'p Method> {
    let program = access.program;
    let mut found: Vec<&Method> = Vec::new();
    let mut hidden = rustc_hash::FxHashSet::default();
    let mut owners: Vec<_> = program.supertypes(class).collect();
    // What an interface declares anew, such as `equals`, counts before `Object`'s.
    owners.sort_by_key(|owner| owner.name == OBJECT);
    for owner in owners {
        let is_instance = |it: &&Method| !it.flags.is_static() && !it.is_constructor();
        let methods = || program.methods_of(owner.id).filter(is_instance);
        for method in methods().filter(|it| !it.flags.is_synthetic()) {
            if hidden.insert((&method.name, method.parameter_descriptor())) {
                found.push(method);
            }
        }
        // A bridge hides the method that it overrides, unless it only makes that method public.
        for bridge in methods().filter(|it| it.flags.is_synthetic()) {
            let is_target = |it: &&Method| {
                it.name == bridge.name && it.arguments.len() == bridge.arguments.len()
            };
            if found.iter().any(is_target) {
                hidden.insert((&bridge.name, bridge.parameter_descriptor()));
            }
        }
    }
    found
}

/// The signature of a member as seen on a receiver, whose type variables it no longer mentions.
pub fn signature_on(
    generics: Generics,
    receiver: &Type,
    method: &Method,
) -> Option<MethodSignature> {
    if method.flags.is_static() {
        return Some(method.generic());
    }
    let owner = generics
        .view(receiver, method.class)
        .unwrap_or_else(Type::object);
    if generics.is_raw(&owner) {
        return Some(method.erased());
    }
    let signature = method.generic();
    let mut bindings = generics.bindings(&owner);
    bindings.retain(|(name, _)| signature.type_parameters.iter().all(|it| it.name != *name));
    // Nothing but null can be passed for a captured wildcard.
    let is_captured = |ty: &Type| {
        (bindings.iter()).any(|(name, bound)| {
            generics::is_wildcard(bound) && generics::mentions_variable(ty, name)
        })
    };
    if signature.parameters.iter().any(is_captured) {
        return None;
    }
    let bind = |ty: &Type| substitute(ty, &bindings);
    Some(MethodSignature {
        type_parameters: (signature.type_parameters.iter())
            .map(|own| TypeParameter {
                name: own.name.clone(),
                bounds: own.bounds.iter().map(bind).collect(),
            })
            .collect(),
        parameters: signature.parameters.iter().map(bind).collect(),
        result: signature.result.as_ref().map(bind).map(generics::upper),
    })
}

impl Builder<'_> {
    /// Chooses the open type parameters, so that `result` fits `wanted` if that is given.
    pub fn choose(
        &self,
        parameters: &[TypeParameter],
        result: Option<&Type>,
        wanted: Option<&Type>,
        first_choice: &Type,
    ) -> Option<Bindings> {
        let (generics, mut bindings) = (self.generics, Bindings::new());
        if let (Some(result), Some(wanted)) = (result, wanted) {
            generics.infer(result, wanted, &mut bindings);
        }
        let subtypes = |bound| self.nameable_subtypes(bound);
        generics.complete(parameters, &mut bindings, first_choice, subtypes)?;
        let fits = |wanted| {
            result.is_some_and(|it| generics.is_assignable(&substitute(it, &bindings), wanted))
        };
        (wanted.is_none_or(fits) && bindings.iter().all(|(_, ty)| self.access.ty(ty)))
            .then_some(bindings)
    }

    /// The class with type arguments that make it fit `wanted`.
    pub fn instance_type(
        &self,
        class: ClassId,
        wanted: Option<&Type>,
        first_choice: &Type,
    ) -> Option<Type> {
        let declared = self.generics.declared(class);
        let parameters = self.generics.parameters(class);
        let bindings = self.choose(&parameters, Some(&declared), wanted, first_choice)?;
        Some(substitute(&declared, &bindings))
    }

    /// The types to try for a class that the code casts to. Most maps are looked up by name.
    pub fn likely_types(&self, class: ClassId, wanted: &Type) -> Vec<Type> {
        let by_name = Type::generic(MAP, vec![Type::class(STRING), Type::object()]);
        let is_map = self.program.class(class).name == MAP;
        chain(
            self.instance_type(class, Some(wanted), &plain()),
            is_map.then_some(by_name),
        )
        .collect()
    }

    /// A call of a method. `on` is the receiver's type, the type to construct, or `None` if the
    /// method is static.
    pub fn call(
        &self,
        method: &Method,
        on: Option<&Type>,
        wanted: Option<&Type>,
        first_choice: &Type,
    ) -> Option<Draft> {
        let mut signature = match on {
            Some(on) => signature_on(self.generics, on, method)?,
            None => method.generic(),
        };
        let mut names = self.program.parameter_names(method.id);
        let mut receiver = on.cloned();
        if method.is_constructor() {
            signature.result = receiver.take();
            if let Some(outer) = self.generics.enclosing_instance(method.class) {
                let mut arguments = on?.arguments().to_vec();
                arguments.truncate(self.generics.parameters(outer).len());
                receiver = Some(Type::generic(&self.program.class(outer).name, arguments));
                if signature.parameters.len() == names.len() {
                    signature.parameters.drain(..names.len().min(1));
                }
                names.drain(..names.len().min(1));
            }
        }
        if signature.parameters.len() != names.len() {
            return None;
        }
        let own = &signature.type_parameters;
        let bindings = self.choose(own, signature.result.as_ref(), wanted, first_choice)?;
        let bind = |ty: &Type| substitute(ty, &bindings);
        let parameters = signature.parameters.iter().map(bind).zip(names);
        let owner = on.and_then(|on| self.generics.class_of(on));
        let argument = |it: &TypeParameter| bind(&Type::Variable(it.name.clone()));
        Some(Draft {
            action: Action::Call {
                method: method.id,
                owner: owner.unwrap_or(method.class),
            },
            has_receiver: receiver.is_some(),
            parameters: chain(receiver.map(|ty| (ty, None)), parameters).collect(),
            result: signature.result.as_ref().map(bind),
            type_arguments: own.iter().map(argument).collect(),
        })
    }

    /// Reading a field, and writing it unless it is final.
    pub fn field_access(&self, field: &Field, receiver: Option<&Type>) -> (Draft, Option<Draft>) {
        let owner = receiver.and_then(|receiver| self.generics.view(receiver, field.class));
        let bindings = owner.map(|owner| self.generics.bindings(&owner));
        let ty = substitute(&field.generic_type(), &bindings.unwrap_or_default());
        let draft = |action, value: Option<(Type, _)>, result| Draft {
            action,
            parameters: chain(receiver.map(|it| (it.clone(), None)), value).collect(),
            has_receiver: receiver.is_some(),
            result,
            type_arguments: Vec::new(),
        };
        let value = (ty.clone(), Some(field.name.clone()));
        let store = draft(Action::Store(field.id), Some(value), None);
        let load = draft(Action::Load(field.id), None, Some(generics::upper(ty)));
        (load, (!field.flags.is_final()).then_some(store))
    }

    pub fn nameable_subtypes(&self, class: ClassId) -> Vec<ClassId> {
        let mut subtypes = self.program.subtypes(class, self.subject);
        subtypes.retain(|&it| self.access.class(it));
        subtypes
    }

    pub fn can_construct(&self, class: ClassId) -> bool {
        let flags = self.program.class(class).flags;
        !flags.is_abstract()
            && !flags.is_interface()
            && !flags.is_enum()
            && self.access.class(class)
    }
}
