//! What a parameter of type `Class` is offered.

use itertools::Itertools;
use program::{ClassId, Constant, Insn, Method, Program, Type, generics, unboxed};

use super::builder::{Builder, Draft};
use super::{Action, recipes};

const CLASS: &str = "java/lang/Class";
const MAX_NAMED: usize = 32;
const MAX_SUBTYPES: usize = 4;
/// Each type argument makes another invokable of a generic method.
const MAX_TYPE_ARGUMENTS: usize = 8;

impl Builder<'_> {
    pub fn class_literals(&self, wanted: &Type) -> Vec<Draft> {
        let program = self.program;
        let argument = wanted.arguments().first();
        let bound = argument.cloned().map(generics::upper);
        let common = recipes::CLASS_LITERALS.into_iter().filter_map(Type::parse);
        let mut classes: Vec<ClassId> = (bound.into_iter().chain(common))
            .filter_map(|it| self.generics.class_of(&it))
            .chain([self.subject])
            .collect();
        if program.class(classes[0]).is_on_class_path() {
            let subtypes = program.subtypes(classes[0], self.subject);
            classes.extend(subtypes.into_iter().take(MAX_SUBTYPES));
        }
        if let Some(Type::Super(lowest)) = argument {
            let lowest = self.generics.class_of(lowest).into_iter();
            // Releases add interfaces to the JDK's classes, but these have always been there.
            let is_settled = |it: &&program::Class| {
                it.is_on_class_path()
                    || !it.flags.is_interface()
                    || it.name == "java/io/Serializable"
            };
            let above = lowest.flat_map(|it| program.supertypes(it));
            classes.extend(above.filter(is_settled).map(|it| it.id));
        }
        let named = (program.methods_in(&self.nest)).flat_map(|it| named_classes(program, it));
        classes.extend(named.unique().take(MAX_NAMED));
        let literal = |class| {
            let ty = Type::generic(CLASS, vec![self.argument_of_literal(class)?]);
            (self.access.class(class) && self.generics.is_assignable(&ty, wanted))
                .then(|| Draft::constant(Action::ClassLiteral(class), ty))
        };
        classes.into_iter().filter_map(literal).collect()
    }

    /// For a method that takes a `Class<T>`, each `T` that lets a test pass a literal which it names.
    pub fn named_type_arguments(&self, method: &Method) -> Vec<Type> {
        let signature = method.generic();
        let is_open = |ty: &Type| ty.is_class(CLASS) && generics::has_variables(ty);
        if signature.type_parameters.is_empty() || !signature.parameters.iter().any(is_open) {
            return Vec::new();
        }
        (named_classes(self.program, method))
            .filter(|&it| self.access.class(it) && self.generics.parameters(it).is_empty())
            .filter_map(|it| self.argument_of_literal(it))
            .unique()
            .take(MAX_TYPE_ARGUMENTS)
            .collect()
    }

    fn argument_of_literal(&self, class: ClassId) -> Option<Type> {
        Some(
            match Type::parse(&self.program.class(class).descriptor())? {
                Type::Primitive(primitive) => Type::class(program::box_name(primitive)),
                other => other,
            },
        )
    }
}

/// The class literals in a method. javac turns `int.class` into `Integer.TYPE`.
fn named_classes(program: &Program, method: &Method) -> impl Iterator<Item = ClassId> {
    program
        .insns(method.id)
        .iter()
        .filter_map(|insn| match insn {
            Insn::Load { constant, .. } => match &**constant {
                Constant::Class(class) => program.resolve_class(class).ok(),
                _ => None,
            },
            Insn::GetStatic { field, .. } if field.name == "TYPE" => {
                Some(program.primitive(Some(unboxed(&field.class.name)?)))
            }
            _ => None,
        })
}
