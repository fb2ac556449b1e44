//! The changes of a class that are told and not compared: of members, declarations and constants.

use std::collections::BTreeSet;

use itertools::Itertools;
use program::{
    Class, ClassId, Counterparts, Field, FieldId, Flags, Method, MethodId, OBJECT, Program,
};

use super::{NEW, OLD, code, reflection};

/// A member of one version, or its class itself.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Member {
    Class(ClassId),
    Method(MethodId),
    Field(FieldId),
}

pub enum Listed {
    /// Only this version lets others use it.
    OnlyIn(usize, Member),
    /// The annotations, modifiers and supertypes that are gone, and the new ones. The member is the new
    /// version's.
    Declaration(Member, [Vec<String>; 2]),
    /// A compiler copies such a value into the code that uses it.
    Constant([FieldId; 2]),
}

impl Member {
    fn annotations(self, program: &Program) -> BTreeSet<String> {
        reflection::active(match self {
            Self::Class(it) => program.class(it).spelled_annotations(),
            Self::Method(it) => program.spelled_method_annotations(it),
            Self::Field(it) => program.spelled_field_annotations(program.field(it)),
        })
    }

    /// What other code or a framework can tell of its declaration.
    fn declaration(self, program: &Program) -> BTreeSet<String> {
        let mut parts = self.annotations(program);
        let flags = match self {
            Self::Class(it) => {
                let class = program.class(it);
                let above = class.superclass.iter().chain(&class.interfaces);
                let names = above
                    .map(|&it| program.class(it))
                    .filter(|it| it.name != OBJECT);
                parts.extend(names.map(|it| match it.flags.is_interface() {
                    true => format!("implements {}", it.java_name()),
                    false => format!("extends {}", it.java_name()),
                }));
                class.source_flags()
            }
            Self::Method(it) => program.method(it).flags,
            Self::Field(it) => program.field(it).flags,
        };
        let is_field = matches!(self, Self::Field(_));
        let modifiers = [
            (flags.is_public(), "public"),
            (flags.is_protected(), "protected"),
            (flags.is_abstract(), "abstract"),
            (flags.is_final() && !flags.is_private(), "final"),
            (flags.is_transient() && is_field, "transient"),
        ];
        parts.extend(modifiers.iter().filter(|it| it.0).map(|it| it.1.into()));
        parts
    }

    fn is_hook(self, program: &Program) -> bool {
        match self {
            Self::Method(it) => reflection::is_hook(program, program.method(it)),
            _ => !self.annotations(program).is_empty(),
        }
    }

    fn is_offered(self, program: &Program, flags: Flags) -> bool {
        !flags.is_synthetic() && (!flags.is_private() || self.is_hook(program))
    }
}

impl Listed {
    /// Whether it is a new member that only new code can use.
    pub fn is_mere_addition(&self, new: &Program) -> bool {
        matches!(*self, Self::OnlyIn(NEW, it) if !it.is_hook(new))
    }
}

/// `there` leads from the old version to the new.
pub fn of(
    there: Counterparts,
    nests: &[Vec<ClassId>; 2],
    is_wanted: &dyn Fn(&Method) -> bool,
) -> Vec<Listed> {
    let mut listed = Vec::new();
    for (side, there) in [(OLD, there), (NEW, there.reversed())] {
        let members = (nests[side].iter()).flat_map(|&it| exclusive_members(there, it, is_wanted));
        listed.extend(members.map(|it| Listed::OnlyIn(side, it)));
    }
    let changed = |&it| changed_members(there.reversed(), it, is_wanted);
    // A compiler numbers anonymous classes, so one name may stand for two.
    let is_declared = |&&it: &&ClassId| there.to.class(it).attributes.enclosing.is_none();
    listed.extend(nests[NEW].iter().filter(is_declared).flat_map(changed));
    listed
}

/// What a call of a method runs in the other version, which may inherit it.
pub fn callable_in(there: Counterparts, method: &Method) -> Option<MethodId> {
    let inherited = || {
        let is_inherited = !method.name.starts_with('<') && !method.flags.is_private();
        let class = there.class(method.class).filter(|_| is_inherited)?;
        (there.to).find_method(class, &method.name, &method.descriptor)
    };
    let found = there.to.method(there.method(method.id).or_else(inherited)?);
    let is_alike = (method.flags.is_private() || !found.flags.is_private())
        && found.flags.is_static() == method.flags.is_static();
    is_alike.then_some(found.id)
}

/// Whether other classes can name it.
fn is_named(class: &Class) -> bool {
    !class.source_flags().is_private()
        && class.attributes.enclosing.is_none()
        && !class.flags.is_synthetic()
}

fn exclusive_members(
    there: Counterparts,
    class: ClassId,
    is_wanted: &dyn Fn(&Method) -> bool,
) -> Vec<Member> {
    let program = there.from;
    if !is_named(program.class(class)) {
        return Vec::new();
    }
    let Some(other) = there.class(class) else {
        return vec![Member::Class(class)];
    };
    let methods = program
        .methods_of(class)
        .filter(|it| it.name != "<clinit>" && is_wanted(it) && callable_in(there, it).is_none());
    let is_kept = |it: &Field| {
        let found = there.to.find_field(other, &it.name);
        found.map(|it| there.to.field(it)).is_some_and(|found| {
            found.descriptor == it.descriptor
                && (it.flags.is_private() || !found.flags.is_private())
        })
    };
    let fields = program.fields_of(class).filter(|it| !is_kept(it));
    let all = (methods.map(|it| (Member::Method(it.id), it.flags)))
        .chain(fields.map(|it| (Member::Field(it.id), it.flags)));
    let offered = all.filter(|(it, flags)| it.is_offered(program, *flags));
    offered.map(|it| it.0).collect()
}

/// `back` leads from the new version, whose class this is, to the old.
fn changed_members(
    back: Counterparts,
    class: ClassId,
    is_wanted: &dyn Fn(&Method) -> bool,
) -> Vec<Listed> {
    let (old, new) = (back.to, back.from);
    let methods = (new.methods_of(class))
        .filter(|it| !it.flags.is_synthetic() && is_wanted(it))
        .filter_map(|it| Some([back.method(it.id)?, it.id].map(Member::Method)));
    let fields = (new.fields_of(class)).filter_map(|it| Some([back.field(it.id)?, it.id]));
    let fields = fields.collect_vec();
    let members = (back.class(class).map(|it| [it, class].map(Member::Class)))
        .into_iter()
        .chain(methods)
        .chain(fields.iter().map(|it| it.map(Member::Field)));
    let declarations = members.filter_map(|both| {
        let (then, now) = (both[OLD].declaration(old), both[NEW].declaration(new));
        let changed = [&then - &now, &now - &then].map(Vec::from_iter);
        (then != now).then_some(Listed::Declaration(both[NEW], changed))
    });
    let value = |it: &Field| it.constant.as_ref().map(code::constant);
    let constants = fields.iter().filter(|both| {
        let (then, now) = (old.field(both[OLD]), new.field(both[NEW]));
        (!now.flags.is_private() || now.name == "serialVersionUID") && value(then) != value(now)
    });
    (declarations.chain(constants.map(|&it| Listed::Constant(it)))).collect()
}
