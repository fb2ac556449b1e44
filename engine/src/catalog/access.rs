//! What the suite of a class may name.

use std::sync::LazyLock;

use program::generics::{self, Generics};
use program::{ClassId, Field, Flags, Method, Origin, Program, Shape, Type};
use rustc_hash::FxHashSet;

const RESERVED: &str = "_ abstract assert boolean break byte case catch char class const continue \
    default do double else enum extends false final finally float for goto if implements import \
    instanceof int interface long native new null package private protected public return short \
    static strictfp super switch synchronized this throw throws transient true try void volatile \
    while";

/// Other JVM languages and obfuscators make names that Java source cannot spell.
pub fn is_identifier(name: &str) -> bool {
    static WORDS: LazyLock<FxHashSet<&str>> =
        LazyLock::new(|| RESERVED.split_whitespace().collect());
    let is_currency = |char| matches!(char, '$' | '\u{a2}'..='\u{a5}' | '\u{20a0}'..='\u{20b9}');
    let is_letter = |char: char| char.is_alphabetic() || char == '_' || is_currency(char);
    let is_part = |char: char| is_letter(char) || char.is_ascii_digit();
    name.starts_with(is_letter) && name.chars().all(is_part) && !WORDS.contains(name)
}

#[derive(Clone, Copy)]
pub struct Access<'p> {
    pub program: &'p Program,
    /// The package that the suite shares with the class, if it can.
    package: Option<&'p str>,
    release: u16,
}

impl<'p> Access<'p> {
    pub fn from_package_of(program: &'p Program, class: ClassId) -> Self {
        let class = program.class(class);
        Self {
            program,
            package: program.admits_tests_beside(class).then(|| class.package()),
            release: class.test_release(),
        }
    }

    fn allows(self, flags: Flags, owner: ClassId) -> bool {
        !flags.is_synthetic()
            && (flags.is_public()
                || (!flags.is_private()
                    && Some(self.program.class(owner).package()) == self.package))
    }

    pub fn member(self, flags: Flags, owner: ClassId, name: &str) -> bool {
        self.allows(flags, owner)
            && (name == "<init>" || is_identifier(name))
            && self.program.has_member_in(self.release, owner, name)
    }

    pub fn field(self, field: &Field) -> bool {
        self.member(field.flags, field.class, &field.name) && self.finds_all_in(&field.descriptor)
    }

    /// A test that pokes at a field which a public class keeps to its package would break invariants.
    pub fn is_offered(self, field: &Field) -> bool {
        self.field(field)
            && (field.flags.is_public() || !self.program.class(field.class).flags.is_public())
    }

    /// javac does not even find the file of a class whose name is no identifier.
    pub fn method(self, method: &Method) -> bool {
        let is_unspeakable = |ty: &Type| {
            ty.class_name()
                .is_some_and(|name| !name.rsplit('/').next().is_some_and(is_identifier))
        };
        let signature = method.erased();
        let mut types = signature.parameters.iter().chain(&signature.result);
        self.member(method.flags, method.class, &method.name)
            && self.program.has_method_in(self.release, method)
            && !types.any(|ty| generics::mentions(ty, &is_unspeakable))
            && self.can_choose(method)
    }

    /// To choose among overloads, javac needs the classes in each that has as many parameters.
    fn can_choose(self, method: &Method) -> bool {
        let owners = self.program.supertypes(method.class);
        let owners = owners.take(if method.is_constructor() {
            1
        } else {
            usize::MAX
        });
        !self.program.has_run_only_entries()
            || (owners.flat_map(|it| self.program.methods_of(it.id)))
                .filter(|it| it.name == method.name && it.arguments.len() == method.arguments.len())
                .filter(|it| !it.flags.is_synthetic())
                .all(|it| self.finds_all_in(&it.descriptor))
    }

    /// Whether javac has each class of a descriptor, which some have only when the tests run.
    fn finds_all_in(self, descriptor: &str) -> bool {
        let names = descriptor
            .split(';')
            .filter_map(|it| Some(it.split_once('L')?.1));
        !self.program.has_run_only_entries()
            || self
                .program
                .load_all(names)
                .all(|it| self.program.is_compiled_against(it))
    }

    pub fn class(self, id: ClassId) -> bool {
        let class = self.program.class(id);
        let is_visible = match (class.shape, class.origin) {
            (Shape::Primitive(_), _) => return true,
            (Shape::Array(element), _) => return self.class(element),
            (_, Origin::Synthetic) => false,
            (_, Origin::Jdk) => !["sun/", "jdk/", "com/sun/"]
                .iter()
                .any(|it| class.name.starts_with(it)),
            (_, Origin::ClassPath(_) | Origin::Test) => match class.package() {
                "" => self.package == Some(""),
                package => package.split('/').all(is_identifier),
            },
        };
        is_visible
            && self.program.is_exported(class)
            && self.program.is_compiled_against(id)
            && self.allows(class.source_flags(), id)
            && is_identifier(class.simple_name())
            && self.program.has_class_in(self.release, class)
            && (class.attributes.nesting.is_none()
                || (self.program.outer_class(id)).is_some_and(|outer| self.class(outer)))
    }

    pub fn ty(self, ty: &Type) -> bool {
        let can_name = |name: &str| self.program.load(name).is_ok_and(|id| self.class(id));
        !generics::mentions(ty, &|part| match part {
            Type::Class(class) => !can_name(&class.name),
            Type::Variable(_) => true,
            _ => false,
        })
    }

    /// The nearest supertype of `ty` that a variable can be declared with, and is not raw.
    pub fn declarable(self, ty: &Type) -> Type {
        let generics = Generics(self.program);
        match ty {
            Type::Primitive(_) => ty.clone(),
            Type::Array(element) => Type::Array(Box::new(self.declarable(element))),
            Type::Extends(bound) => self.declarable(bound),
            Type::Variable(_) | Type::Super(_) => Type::object(),
            Type::Class(_) => {
                let nearest = (generics.class_of(ty).into_iter())
                    .flat_map(|it| self.program.supertypes(it))
                    .filter(|class| class.superclass.is_some() && self.class(class.id))
                    .find_map(|class| Some((class, generics.view(ty, class.id)?)));
                let Some((class, seen)) = nearest else {
                    return Type::object();
                };
                let arguments = (0..generics.parameters(class.id).len()).map(|at| {
                    let argument = seen.arguments().get(at).filter(|it| self.ty(it));
                    argument.cloned().unwrap_or_else(generics::any)
                });
                Type::generic(&class.name, arguments.collect())
            }
        }
    }
}
