//! Subtyping, member resolution and virtual dispatch, as the JVM specification defines them.

use crate::code::MemberRef;
use crate::{
    Class, ClassId, ClassRef, Field, FieldId, FieldRef, LinkError, Method, MethodId, MethodRef,
    OBJECT, Program, Shape, Type, closure,
};

/// The classes at the top of the exceptions that no method has to declare.
pub const UNCHECKED: [&str; 2] = [RUNTIME_EXCEPTION, "java/lang/Error"];
pub const RUNTIME_EXCEPTION: &str = "java/lang/RuntimeException";

impl Program {
    #[inline]
    pub fn is_subtype(&self, class: ClassId, of: ClassId) -> bool {
        if class == of {
            return true;
        }
        let class = self.class(class);
        class.supertypes.contains(&of)
            || match (class.shape, self.class(of).shape) {
                (Shape::Array(element), Shape::Array(other)) => self.is_subtype(element, other),
                _ => false,
            }
    }

    /// Like [`Self::is_subtype`], for a class that need not be loaded.
    pub fn extends(&self, class: ClassId, name: &str) -> bool {
        self.supertypes(class)
            .any(|supertype| supertype.name == name)
    }

    pub fn is_unchecked(&self, exception: ClassId) -> bool {
        UNCHECKED.iter().any(|it| self.extends(exception, it))
    }

    /// The class itself, its superclasses, then its interfaces.
    pub fn supertypes(&self, class: ClassId) -> impl Iterator<Item = &Class> {
        (self.class(class).supertypes.iter()).map(|&id| self.class(id))
    }

    /// The fields that a class declares or inherits, in the order in which a name is looked up.
    fn visible_fields(&self, class: ClassId) -> impl Iterator<Item = &Field> {
        self.supertypes(class).flat_map(|it| self.fields_of(it.id))
    }

    #[inline]
    pub fn resolve_class(&self, class: &ClassRef) -> Result<ClassId, LinkError> {
        class
            .resolved
            .get_or_init(|| self.load(&class.name))
            .clone()
    }

    #[inline]
    pub fn resolve_field(&self, field: &FieldRef) -> Result<FieldId, LinkError> {
        let fits = |it: &&Field| it.name == field.name && it.descriptor == field.descriptor;
        self.resolve(field, |class| {
            Some(self.visible_fields(class).find(fits)?.id)
        })
    }

    /// Loads no class for a reference of another name.
    pub fn refers_to(&self, reference: &FieldRef, field: FieldId) -> bool {
        reference.name == self.field(field).name && self.resolve_field(reference) == Ok(field)
    }

    #[inline]
    pub fn resolve_method(&self, method: &MethodRef) -> Result<MethodId, LinkError> {
        self.resolve(method, |class| {
            self.find_method(class, &method.name, &method.descriptor)
                .or_else(|| self.signature_polymorphic(class, &method.name))
        })
    }

    pub fn method_named(
        &self,
        class: &str,
        name: &str,
        descriptor: &str,
    ) -> Result<MethodId, LinkError> {
        self.resolve_method(&MethodRef::new(class, name, descriptor))
    }

    #[inline]
    fn resolve<Id: Copy>(
        &self,
        member: &MemberRef<Id>,
        find: impl FnOnce(ClassId) -> Option<Id>,
    ) -> Result<Id, LinkError> {
        let resolved = member.resolved.get_or_init(|| {
            find(self.resolve_class(&member.class)?).ok_or_else(|| {
                let class = member.class.name.replace('/', ".");
                LinkError::NoSuchMember(format!("{class}.{}", member.name))
            })
        });
        resolved.clone()
    }

    /// The methods of method and variable handles that take any descriptor.
    fn signature_polymorphic(&self, class: ClassId, name: &str) -> Option<MethodId> {
        (self.class(class).package() == "java/lang/invoke").then_some(())?;
        let mut named = self.methods_of(class).filter(|it| it.name == name);
        let found = named.find(|it| it.flags.is_native() && it.flags.is_varargs())?;
        Some(found.id)
    }

    /// The arguments of a call that must be of some class, by position, with that class if it can
    /// be loaded. The receiver counts, unless the call makes it.
    #[inline]
    pub fn argument_classes(&self, method: MethodId) -> &[(usize, Option<ClassId>)] {
        let method = self.method(method);
        method.argument_classes.get_or_init(|| {
            let has_receiver = method.takes_receiver();
            let receiver = has_receiver.then_some((0, Some(method.class)));
            let parameters = (usize::from(has_receiver)..).zip(method.erased().parameters);
            let classes = parameters
                .filter(|(_, ty)| !matches!(ty, Type::Primitive(_)) && !ty.is_class(OBJECT))
                .map(|(position, ty)| (position, self.load_type(&ty).ok()));
            receiver.into_iter().chain(classes).collect()
        })
    }

    pub fn declared_method(&self, class: ClassId, name: &str, descriptor: &str) -> Option<&Method> {
        self.methods_of(class)
            .find(|method| method.name == name && method.descriptor == descriptor)
    }

    /// A method that the class declares or inherits.
    pub fn find_method(&self, class: ClassId, name: &str, descriptor: &str) -> Option<MethodId> {
        self.supertypes(class)
            .filter(|owner| owner.id == class || !owner.flags.is_interface())
            .find_map(|owner| self.declared_method(owner.id, name, descriptor))
            .map(|method| method.id)
            .or_else(|| self.interface_method(class, name, descriptor))
    }

    /// A field that the class declares or inherits.
    pub fn find_field(&self, class: ClassId, name: &str) -> Option<FieldId> {
        Some(self.visible_fields(class).find(|it| it.name == name)?.id)
    }

    /// The method that runs when `method` is called on an instance of `receiver`. It may be
    /// abstract.
    pub fn select(&self, receiver: ClassId, method: MethodId) -> MethodId {
        let declared = self.method(method);
        if declared.flags.is_private() || declared.flags.is_static() {
            return method;
        }
        let package = self.class(declared.class).package();
        let mut is_open = declared.flags.is_public() || declared.flags.is_protected();
        let owners = self.supertypes(receiver);
        let superclasses: Vec<_> = owners.filter(|it| !it.flags.is_interface()).collect();
        let mut selected = None;
        // From the top down, because an override can open a package-private method to others.
        for owner in superclasses.into_iter().rev() {
            if let Some(found) =
                self.declared_method(owner.id, &declared.name, &declared.descriptor)
                && !found.flags.is_private()
                && !found.flags.is_static()
                && (is_open || owner.package() == package)
            {
                is_open |= found.flags.is_public() || found.flags.is_protected();
                selected = Some(found.id);
            }
        }
        selected
            .or_else(|| self.interface_method(receiver, &declared.name, &declared.descriptor))
            .unwrap_or(method)
    }

    /// The maximally specific method among the class's interfaces, a default one if there is one.
    fn interface_method(&self, class: ClassId, name: &str, descriptor: &str) -> Option<MethodId> {
        let candidates: Vec<&Method> = self
            .supertypes(class)
            .filter(|owner| owner.flags.is_interface())
            .filter_map(|owner| self.declared_method(owner.id, name, descriptor))
            .filter(|method| !method.flags.is_private() && !method.flags.is_static())
            .collect();
        let is_overridden = |method: &Method| {
            (candidates.iter())
                .any(|other| other.id != method.id && self.is_subtype(other.class, method.class))
        };
        (candidates.iter())
            .filter(|method| !is_overridden(method))
            .min_by_key(|method| method.flags.is_abstract())
            .map(|method| method.id)
    }

    /// The class and every class declared inside it, at any depth, by name.
    pub fn nest(&self, class: ClassId) -> Vec<ClassId> {
        let prefix = format!("{}$", self.class(class).name);
        let mut nest = Vec::from_iter(closure([class], |outer| {
            let mentioned = self.class(outer).attributes.inner_classes.iter();
            self.load_all(mentioned.filter(|it| it.starts_with(&prefix)))
        }));
        nest.sort_by_key(|&id| &self.class(id).name);
        nest
    }

    /// The classes that can name a class's private members. `None` if one around it is missing.
    pub fn nestmates(&self, mut class: ClassId) -> Option<Vec<ClassId>> {
        loop {
            let inner = self.class(class);
            match inner.outer_name().or(inner.attributes.enclosing.as_deref()) {
                Some(outer) if outer.len() < inner.name.len() => class = self.load(outer).ok()?,
                Some(_) => return None,
                None => return Some(self.nest(class)),
            }
        }
    }

    /// The class that a member class is declared in.
    pub fn outer_class(&self, class: ClassId) -> Option<ClassId> {
        self.load(self.class(class).outer_name()?).ok()
    }
}
