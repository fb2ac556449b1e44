//! The getters and fields through which a test can look at an object.

use std::sync::Arc;

use program::generics::Generics;
use program::{ClassId, FieldId, Method, MethodId, Program, Type, is_listed, starts_with_any};
use solver::Primitive;

use super::access::Access;
use super::members::{instance_methods, signature_on};

/// These take nothing and return something, but say nothing that a person would assert.
const NOT_GETTERS: &str = "getClass hashCode clone iterator spliterator stream parallelStream";
/// How the getters begin that may declare an exception.
const QUESTIONS: &str = "get is has to size length peek available ready";
/// The JDK's getters that mean the same in every release.
const JDK_GETTERS: &str = "size isEmpty toString length hasNext getKey getValue isPresent get \
    getMessage toByteArray getTime getIndex position name getAsInt getAsLong getAsDouble getRGB";

#[derive(Clone, Debug, PartialEq)]
pub struct Observer {
    pub probe: Probe,
    pub name: Arc<str>,
    pub result: Arc<Type>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Probe {
    Method(MethodId),
    Field(FieldId),
    /// The calls of a method on a mock, or else on one of the wired instance's collaborators. The
    /// observer's `result` is the mock's type.
    Calls(Option<usize>, MethodId),
    /// Of the file in the test's folder that has the observer's name.
    File(FileProbe),
    /// The exception that the step throws.
    Thrown,
    /// After `Calls`, what the only call was passed at this position.
    Argument(usize),
    /// The same object, seen as one of its own class.
    Cast(ClassId),
    /// Of a list or an array.
    Element(usize),
    /// The one element of any other collection.
    Only,
    Entry(EntryKey),
    /// Whether a collection has the text that is the observer's name.
    Contains,
    /// The elements of an enumeration, which is then used up.
    Rest,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntryKey {
    /// The text that is the observer's name.
    Name,
    Boxed(Primitive, u64),
    Constant(FieldId),
}

impl Observer {
    pub fn new(probe: Probe, name: &str, result: Type) -> Self {
        let (name, result) = (name.into(), result.into());
        Self {
            probe,
            name,
            result,
        }
    }
}

/// Whether a method is a `hashCode` whose number no interface of the JDK prescribes.
pub fn is_bare_hash(program: &Program, method: MethodId) -> bool {
    const PRESCRIBED: &str = "java/util/List java/util/Set java/util/Map java/util/Map$Entry";
    let method = program.method(method);
    (method.name == "hashCode" && method.descriptor == "()I")
        && !program
            .supertypes(method.class)
            .any(|it| is_listed(PRESCRIBED, &it.name))
}

/// The most telling first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileProbe {
    Text,
    /// These are the same whatever the line separator.
    Lines,
    Bytes,
    IsFolder,
    Exists,
}

/// The candidates for a variable of this type, the most telling first. Whether one changes state
/// is found out by running it.
pub fn of_type(access: Access, ty: &Type) -> Vec<Observer> {
    let (program, generics) = (access.program, Generics(access.program));
    let Some(class) = generics.class_of(ty).filter(|_| ty.class_name().is_some()) else {
        return Vec::new();
    };
    let is_getter = |method: &&Method| {
        let owner = program.class(method.class);
        let is_known = owner.is_on_class_path() || is_listed(JDK_GETTERS, &method.name);
        // The JDK does not promise how an optional prints.
        let is_wording = method.name == "toString" && owner.name.starts_with("java/util/Optional");
        // Such as `commit`.
        let is_action = !program.declared_exceptions(method.id).is_empty()
            && !starts_with_any(QUESTIONS, &method.name);
        method.arguments.len() == 1
            && !is_action
            && is_known
            && !is_wording
            && !is_listed(NOT_GETTERS, &method.name)
            && access.method(method)
            && !program.is_deprecated(method.id)
    };
    let mut methods = instance_methods(access, class);
    methods.retain(is_getter);
    // What only reads a field says more plainly what an object holds than what is computed from it.
    let computes = |method: &Method| !matches!(program.code(method.id), Ok(Some(code)) if code.insns.len() <= 2);
    methods.sort_by_cached_key(|method| {
        (
            !method.flags.is_public(),
            method.name == "toString",
            method.name != "size" && computes(method),
        )
    });
    let methods = methods.into_iter().filter_map(|method| {
        let signature =
            signature_on(generics, ty, method).filter(|it| it.type_parameters.is_empty())?;
        let result = access.declarable(&signature.result?);
        Some(Observer::new(
            Probe::Method(method.id),
            &method.name,
            result,
        ))
    });
    let offered = program.layout_of(class).filter(|it| access.is_offered(it));
    let fields = offered.map(|field| {
        let result = access.declarable(&field.erased_type());
        Observer::new(Probe::Field(field.id), &field.name, result)
    });
    fields.chain(methods).collect()
}
