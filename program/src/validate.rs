//! Refuses declarations that a JVM would refuse, and that the rest of the program trusts.

use rustc_hash::FxHashSet;

use crate::pool::Parsed;
use crate::synthetic::FieldDraft;
use crate::{ClassDraft, Constant, Flags, Kind, MethodDraft, OBJECT, Program, STRING, Type};

const MAX_DIMENSIONS: usize = 255;

pub fn is_class_name(name: &str) -> bool {
    name.split('/').all(is_member_name)
}

fn is_member_name(name: &str) -> bool {
    !name.is_empty() && !name.contains(['.', ';', '[', '/'])
}

/// For a descriptor that `Kind` has read. Only signatures may have type arguments.
pub fn has_plain_names(descriptor: &str) -> bool {
    let mut names = descriptor
        .split_terminator(';')
        .filter_map(|it| it.split_once('L'));
    names.all(|(_, name)| is_class_name(name) && !name.contains(['<', '>']))
        && (descriptor.split(|it| it != '[')).all(|brackets| brackets.len() <= MAX_DIMENSIONS)
}

impl Program {
    /// Checks a class from the class path whose supertypes are loaded.
    pub(super) fn validate(&self, class: &ClassDraft) -> Parsed<()> {
        let (release, jdk) = (class.attributes.release, self.jdk.major());
        if release > jdk {
            return Err(format!(
                "it is compiled for Java {release}, but the JDK is Java {jdk}; \
                 pass a newer one with --java-home"
            ));
        }
        if !is_class_name(&class.name) || class.name.starts_with("java/") {
            return Err("no class on a class path may have its name".into());
        }
        if let Some(superclass) = class.superclass.map(|it| self.class(it))
            && (superclass.flags.is_final()
                || superclass.flags.is_interface()
                || (class.flags.is_interface() && superclass.name != OBJECT))
        {
            return Err(format!("it cannot extend {}", superclass.java_name()));
        }
        let mut interfaces = class.interfaces.iter().map(|&it| self.class(it));
        if let Some(other) = interfaces.find(|it| !it.flags.is_interface()) {
            return Err(format!(
                "it implements {}, which is no interface",
                other.java_name()
            ));
        }
        let fields = (class.fields.iter())
            .map(|it| (&it.name, &it.descriptor, is_legal_field(it, class.flags)));
        let methods = (class.methods.iter())
            .map(|it| (&it.name, &it.descriptor, is_legal_method(it, class.flags)));
        let mut seen = FxHashSet::default();
        for (name, descriptor, is_legal) in fields.chain(methods) {
            if !is_legal || !has_plain_names(descriptor) || !seen.insert((name, descriptor)) {
                return Err(format!(
                    "its declaration of `{}` is not legal",
                    name.escape_debug()
                ));
            }
        }
        Ok(())
    }
}

fn is_legal_field(field: &FieldDraft, class: Flags) -> bool {
    let fits = |constant: &Constant| match constant {
        Constant::Number(sort, _) => {
            Kind::of_field(&field.descriptor) == Some(Kind::of_sort(*sort))
        }
        Constant::String(_) => field.descriptor == Type::class(STRING).descriptor(),
        _ => false,
    };
    is_member_name(&field.name)
        && match field.flags.is_static() {
            true => field.constant.as_ref().is_none_or(fits),
            false => !class.is_interface(),
        }
}

fn is_legal_method(method: &MethodDraft, class: Flags) -> bool {
    let flags = method.flags;
    let has_body = !flags.is_abstract() && !flags.is_native();
    match method.name.as_str() {
        "<init>" => {
            has_body
                && !flags.is_static()
                && !class.is_interface()
                && method.descriptor.ends_with(")V")
        }
        "<clinit>" => has_body && flags.is_static() && method.descriptor == "()V",
        name => {
            is_member_name(name)
                && !name.contains(['<', '>'])
                && !(flags.is_abstract() && (flags.is_static() || flags.is_private()))
        }
    }
}
