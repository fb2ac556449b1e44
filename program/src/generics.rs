//! Java's generic types, as far as it takes to write calls that javac accepts.

use crate::{ClassId, OBJECT, Program, STRING, Type, TypeParameter};

/// What each type variable stands for. Later entries hide earlier ones.
pub type Bindings = Vec<(String, Type)>;

/// Deeper types come only from a type that expands without end.
const MAX_DEPTH: usize = 8;

#[derive(Clone, Copy, derive_more::Deref)]
pub struct Generics<'p>(pub &'p Program);

pub fn substitute(ty: &Type, bindings: &Bindings) -> Type {
    let inner = |ty: &Type| substitute(ty, bindings);
    match ty {
        Type::Primitive(_) => ty.clone(),
        Type::Variable(name) => {
            let bound = bindings.iter().rev().find(|(variable, _)| variable == name);
            bound.map_or(ty, |(_, bound)| bound).clone()
        }
        Type::Class(class) => {
            Type::generic(&class.name, class.arguments.iter().map(inner).collect())
        }
        Type::Array(element) => Type::Array(Box::new(upper(inner(element)))),
        Type::Extends(bound) => Type::Extends(Box::new(upper(inner(bound)))),
        Type::Super(bound) => match inner(bound) {
            wildcard @ Type::Super(_) => wildcard,
            Type::Extends(_) => any(),
            bound => Type::Super(Box::new(bound)),
        },
    }
}

/// The wildcard `?`.
pub fn any() -> Type {
    Type::Extends(Box::new(Type::object()))
}

/// The type of a value that is read through a wildcard.
pub fn upper(ty: Type) -> Type {
    match ty {
        Type::Extends(bound) => *bound,
        Type::Super(_) => Type::object(),
        other => other,
    }
}

/// Whether the type, or any type inside it, passes the test.
pub fn mentions(ty: &Type, test: &impl Fn(&Type) -> bool) -> bool {
    test(ty)
        || match ty {
            Type::Primitive(_) | Type::Variable(_) => false,
            Type::Class(class) => class.arguments.iter().any(|it| mentions(it, test)),
            Type::Array(inner) | Type::Extends(inner) | Type::Super(inner) => mentions(inner, test),
        }
}

pub fn mentions_variable(ty: &Type, name: &str) -> bool {
    mentions(ty, &|it| matches!(it, Type::Variable(it) if it == name))
}

pub fn has_variables(ty: &Type) -> bool {
    mentions(ty, &|ty| matches!(ty, Type::Variable(_)))
}

pub fn is_wildcard(ty: &Type) -> bool {
    matches!(ty, Type::Extends(_) | Type::Super(_))
}

/// Whether `new T[] {}` is legal.
pub fn is_reifiable(ty: &Type) -> bool {
    match ty {
        Type::Array(element) => is_reifiable(element),
        other => other.arguments().iter().all(|argument| *argument == any()),
    }
}

pub fn depth(ty: &Type) -> usize {
    match ty {
        Type::Primitive(_) | Type::Variable(_) => 0,
        Type::Class(class) => (class.arguments.iter().map(depth).max()).map_or(0, |it| 1 + it),
        Type::Array(element) => 1 + depth(element),
        Type::Extends(bound) | Type::Super(bound) => depth(bound),
    }
}

impl Generics<'_> {
    pub fn class_of(self, ty: &Type) -> Option<ClassId> {
        self.load_type(ty).ok()
    }

    /// The class whose instance encloses each instance of this one.
    pub fn enclosing_instance(self, class: ClassId) -> Option<ClassId> {
        let flags = self.class(class).source_flags();
        (self.outer_class(class)).filter(|_| !flags.is_static() && !flags.is_interface())
    }

    /// The type parameters of a class, after those of the classes that enclose its instances.
    pub fn parameters(self, class: ClassId) -> Vec<TypeParameter> {
        let outer = self.enclosing_instance(class).map(|it| self.parameters(it));
        let own = self.class(class).signature().unwrap_or_default();
        outer
            .into_iter()
            .flatten()
            .chain(own.type_parameters)
            .collect()
    }

    fn variables(self, class: ClassId) -> impl Iterator<Item = String> {
        self.parameters(class).into_iter().map(|it| it.name)
    }

    /// The class as its own source sees it, as in `List<E>`.
    pub fn declared(self, class: ClassId) -> Type {
        let loaded = self.class(class);
        if loaded.name.starts_with('[') {
            return Type::parse(&loaded.name).unwrap_or_else(Type::object);
        }
        let variables = self.variables(class).map(Type::Variable);
        Type::generic(&loaded.name, variables.collect())
    }

    pub fn is_raw(self, ty: &Type) -> bool {
        ty.class_name().is_some()
            && ty.arguments().is_empty()
            && self
                .class_of(ty)
                .is_some_and(|class| !self.parameters(class).is_empty())
    }

    pub fn bindings(self, ty: &Type) -> Bindings {
        let variables = self
            .class_of(ty)
            .into_iter()
            .flat_map(|it| self.variables(it));
        variables.zip(ty.arguments().iter().cloned()).collect()
    }

    /// A type seen as one of its supertypes: `ArrayList<String>` as `List` is `List<String>`.
    pub fn view(self, ty: &Type, of: ClassId) -> Option<Type> {
        let class = self.class_of(ty)?;
        if class == of {
            return Some(ty.clone());
        }
        if !self.is_subtype(class, of) {
            return None;
        }
        let raw = Type::class(&self.class(of).name);
        if self.is_raw(ty) || self.parameters(of).is_empty() {
            return Some(raw);
        }
        let loaded = self.class(class);
        let mut direct = loaded.superclass.iter().chain(&loaded.interfaces);
        let next = *direct.find(|&&it| self.is_subtype(it, of))?;
        let name = &self.class(next).name;
        let declared = loaded.signature().unwrap_or_default().supertypes;
        let supertype = declared.into_iter().find(|it| it.is_class(name));
        let supertype = supertype.unwrap_or_else(|| Type::class(name));
        self.view(&substitute(&supertype, &self.bindings(ty)), of)
    }

    /// Whether a variable of type `to` takes a value of type `from`, with no unchecked warning.
    pub fn is_assignable(self, from: &Type, to: &Type) -> bool {
        self.is_assignable_within(from, to, MAX_DEPTH)
    }

    fn is_assignable_within(self, from: &Type, to: &Type, depth: usize) -> bool {
        match (from, to) {
            _ if from == to => true,
            _ if depth == 0 => false,
            (Type::Array(from), Type::Array(to)) => self.is_assignable_within(from, to, depth - 1),
            (Type::Array(_) | Type::Class(_), Type::Class(class)) => {
                let Some(seen) = self.class_of(to).and_then(|to| self.view(from, to)) else {
                    return false;
                };
                class.arguments.iter().enumerate().all(|(at, wanted)| {
                    let found = seen.arguments().get(at).cloned().unwrap_or_else(any);
                    self.contains(wanted, found, depth - 1)
                })
            }
            _ => false,
        }
    }

    fn contains(self, wanted: &Type, found: Type, depth: usize) -> bool {
        match (wanted, found) {
            (Type::Extends(bound), found) => {
                bound.is_class(OBJECT) || self.is_assignable_within(&upper(found), bound, depth)
            }
            (Type::Super(_), Type::Extends(_)) => false,
            (Type::Super(bound), Type::Super(found)) => {
                self.is_assignable_within(bound, &found, depth)
            }
            (Type::Super(bound), found) => self.is_assignable_within(bound, &found, depth),
            (wanted, found) => *wanted == found,
        }
    }

    /// Binds the variables in `pattern` so that it may be assignable to `wanted`.
    pub fn infer(self, pattern: &Type, wanted: &Type, bindings: &mut Bindings) {
        match (pattern, wanted) {
            (_, Type::Extends(bound)) if bound.is_class(OBJECT) => {}
            (_, Type::Extends(bound) | Type::Super(bound)) => self.infer(pattern, bound, bindings),
            (Type::Extends(bound) | Type::Super(bound), _) => self.infer(bound, wanted, bindings),
            (Type::Variable(name), Type::Class(_) | Type::Array(_))
                if !bindings.iter().any(|(bound, _)| bound == name) =>
            {
                bindings.push((name.clone(), wanted.clone()));
            }
            (Type::Array(pattern), Type::Array(wanted)) => self.infer(pattern, wanted, bindings),
            (Type::Class(_), Type::Class(_)) => {
                let seen = self.class_of(wanted).and_then(|it| self.view(pattern, it));
                let patterns = seen.iter().flat_map(Type::arguments);
                for (pattern, wanted) in patterns.zip(wanted.arguments()) {
                    self.infer(pattern, wanted, bindings);
                }
            }
            _ => {}
        }
    }

    /// Gives each parameter that has no binding the plainest type within its bounds, starting with
    /// `first_choice`. `others` proposes more for a bound. Fails if a bound cannot be met.
    pub fn complete(
        self,
        parameters: &[TypeParameter],
        bindings: &mut Bindings,
        first_choice: &Type,
        others: impl Fn(ClassId) -> Vec<ClassId>,
    ) -> Option<()> {
        let meets = |bounds: &[Type], bindings: &Bindings, candidate: &Type| {
            bounds.iter().all(|bound| {
                let mut bound = upper(substitute(bound, bindings));
                // A bound over a variable that is still open is checked at the end.
                if has_variables(&bound) {
                    bound = Type::class(bound.class_name().unwrap_or(OBJECT));
                }
                self.is_assignable(candidate, &bound)
            })
        };
        for TypeParameter { name, bounds } in parameters {
            if bindings.iter().any(|(bound, _)| bound == name) {
                continue;
            }
            let first_bound = bounds
                .first()
                .map(|bound| upper(substitute(bound, bindings)));
            let plain =
                [STRING, "java/lang/RuntimeException", "java/time/DayOfWeek"].map(Type::class);
            let proposed = first_bound.iter().filter_map(|bound| self.class_of(bound));
            let mut candidates = std::iter::once(first_choice.clone())
                .chain(plain)
                .chain(first_bound.clone())
                .chain(proposed.flat_map(&others).map(|class| self.declared(class)));
            let found = candidates.find(|candidate| {
                let mut trial = bindings.clone();
                trial.push((name.clone(), candidate.clone()));
                !has_variables(candidate) && meets(bounds, &trial, candidate)
            })?;
            bindings.push((name.clone(), found));
        }
        let holds = |parameter: &TypeParameter| {
            let chosen = substitute(&Type::Variable(parameter.name.clone()), bindings);
            is_wildcard(&chosen) || meets(&parameter.bounds, bindings, &chosen)
        };
        parameters.iter().all(holds).then_some(())
    }
}
