//! Java's generic types, as far as it takes to write calls that javac accepts.

use crate::{ClassId, OBJECT, Program, STRING, Type, TypeParameter};

/// What each type variable stands for. Later entries hide earlier ones.
pub type Bindings = Vec<(String, Type)>;

/// Deeper types come only from a type that expands without end.
const MAX_DEPTH: usize = 8;

#[derive(Clone, Copy)]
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
    mentions(
        ty,
        &|ty| matches!(ty, Type::Variable(found) if found == name),
    )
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
        Type::Class(class) => class
            .arguments
            .iter()
            .map(|it| 1 + depth(it))
            .max()
            .unwrap_or(0),
        Type::Array(element) => 1 + depth(element),
        Type::Extends(bound) | Type::Super(bound) => depth(bound),
    }
}

impl Generics<'_> {
    pub fn class_of(self, ty: &Type) -> Option<ClassId> {
        self.0.load_type(ty).ok()
    }

    /// The class whose instance encloses each instance of this one.
    pub fn enclosing_instance(self, class: ClassId) -> Option<ClassId> {
        let flags = self.0.class(class).source_flags();
        self.0
            .outer_class(class)
            .filter(|_| !flags.is_static() && !flags.is_interface())
    }

    /// The type parameters of a class, after those of the classes that enclose its instances.
    pub fn parameters(self, class: ClassId) -> Vec<TypeParameter> {
        let outer = self
            .enclosing_instance(class)
            .map(|outer| self.parameters(outer));
        let own = self
            .0
            .class(class)
            .signature()
            .unwrap_or_default()
            .type_parameters;
        outer.into_iter().flatten().chain(own).collect()
    }

    /// The class as its own source sees it, as in `List<E>`.
    pub fn declared(self, class: ClassId) -> Type {
        let loaded = self.0.class(class);
        if loaded.name.starts_with('[') {
            return Type::parse(&loaded.name).unwrap_or_else(Type::object);
        }
        let variables = self
            .parameters(class)
            .into_iter()
            .map(|it| Type::Variable(it.name));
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
        let parameters = self
            .class_of(ty)
            .map(|class| self.parameters(class))
            .unwrap_or_default();
        parameters
            .into_iter()
            .map(|it| it.name)
            .zip(ty.arguments().iter().cloned())
            .collect()
    }

    /// A type seen as one of its supertypes: `ArrayList<String>` as `List` is `List<String>`.
    pub fn view(self, ty: &Type, of: ClassId) -> Option<Type> {
        let class = self.class_of(ty)?;
        if class == of {
            return Some(ty.clone());
        }
        if !self.0.is_subtype(class, of) {
            return None;
        }
        let raw = Type::class(&self.0.class(of).name);
        if self.is_raw(ty) || self.parameters(of).is_empty() {
            return Some(raw);
        }
        let loaded = self.0.class(class);
        let direct: Vec<ClassId> = loaded
            .superclass
            .iter()
            .chain(&loaded.interfaces)
            .copied()
            .collect();
        let next = *direct
            .iter()
            .find(|&&direct| self.0.is_subtype(direct, of))?;
        let name = &self.0.class(next).name;
        let mut declared = loaded
            .signature()
            .unwrap_or_default()
            .supertypes
            .into_iter();
        let supertype = declared
            .find(|it| it.is_class(name))
            .unwrap_or_else(|| Type::class(name));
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
                let seen = self
                    .class_of(wanted)
                    .and_then(|class| self.view(pattern, class));
                for (pattern, wanted) in seen
                    .iter()
                    .flat_map(Type::arguments)
                    .zip(wanted.arguments())
                {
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
            bounds
                .iter()
                .map(|bound| upper(substitute(bound, bindings)))
                .all(|bound| {
                    // A bound over a variable that is still open is checked at the end.
                    let erased = Type::class(bound.class_name().unwrap_or(OBJECT));
                    self.is_assignable(
                        candidate,
                        if has_variables(&bound) {
                            &erased
                        } else {
                            &bound
                        },
                    )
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
