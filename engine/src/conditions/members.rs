//! Looks up the variables, classes, fields and methods that an expression names.

use itertools::Itertools;
use program::{ClassId, Constant, Field, Method, OBJECT, Type};
use sjvm::Formula;

use super::Problem;
use super::bind::{BOOLEAN, Bound, INT, Scope, Time, Ty, Typed};
use super::parse::{Syntax, Tree};

/// The packages whose classes need no qualifier, after the class's own.
const IMPORTED: [&str; 3] = ["java/lang", "java/util", "java/math"];

/// What stands before a dot: an object, or a class alone.
type Holder = (Option<Formula>, ClassId);

fn unknown(tree: &Tree, message: String) -> Problem {
    Problem {
        is_unknown_name: true,
        ..Problem::at(&tree.span, message)
    }
}

impl Scope<'_> {
    fn own(&self) -> Holder {
        let exists = match self.time {
            Time::Static => false,
            Time::BeforeCall => !self.method.is_constructor(),
            Time::AfterCall => true,
        };
        let this = (exists && !self.method.flags.is_static()).then_some(Formula::This);
        (this, self.method.class)
    }

    /// The method's class and those around it.
    fn enclosing(&self) -> impl Iterator<Item = ClassId> {
        std::iter::successors(Some(self.method.class), |&it| self.program.outer_class(it))
    }

    pub(super) fn variable(&self, tree: &Tree, name: &str) -> Bound {
        let parameters = match self.time {
            Time::Static => &[][..],
            _ => &self.parameters,
        };
        let position = (parameters.iter().position(|it| it.0 == name))
            .or_else(|| (0..parameters.len()).find(|at| name == format!("arg{at}")));
        let (is_after, result) = (self.time == Time::AfterCall, self.method.erased().result);
        match (name, self.own(), position, result) {
            ("true" | "false", ..) => Ok((Formula::Constant((name == "true").into()), BOOLEAN)),
            ("null", ..) => Ok((Formula::Constant(0), Ty::Null)),
            ("this", (Some(this), class), ..) => Ok((this, Ty::Reference(class))),
            (_, _, Some(at), _) => Ok((Formula::Argument(at), self.load(tree, &parameters[at].1)?)),
            ("result", .., Some(ty)) if is_after => Ok((Formula::Result, self.load(tree, &ty)?)),
            ("thrown", ..) if is_after => {
                let ty = self.load(tree, &Type::class("java/lang/Throwable"))?;
                Ok((Formula::Thrown, ty))
            }
            (_, (this, own), ..) => {
                let found = (self.enclosing())
                    .find_map(|class| Some((class, self.program.find_field(class, name)?)));
                let (class, field) = found.ok_or_else(|| self.no_variable(tree, name))?;
                let object = this.filter(|_| class == own);
                self.read(tree, object, self.program.field(field))
            }
        }
    }

    fn no_variable(&self, tree: &Tree, name: &str) -> Problem {
        let names = self.parameters.iter().map(|it| &it.0).join(", ");
        let method = match self.method.is_constructor() {
            true => self.program.class(self.method.class).simple_name(),
            false => &self.method.name,
        };
        let message = match self.time {
            Time::Static => format!("there is no constant named {name}"),
            _ => format!("{name} is no field, and no parameter of {method}({names})"),
        };
        unknown(tree, message)
    }

    fn read(&self, tree: &Tree, object: Option<Formula>, field: &Field) -> Bound {
        let formula = match (&field.constant, object) {
            (&Some(Constant::Number(_, bits)), _) if field.flags.is_static() => {
                Formula::Constant(bits)
            }
            _ if field.flags.is_static() => Formula::Field(None, field.id),
            (_, Some(object)) => Formula::Field(Some(Box::new(object)), field.id),
            (_, None) => {
                let message = format!("{} needs an instance, and there is none here", field.name);
                return Err(unknown(tree, message));
            }
        };
        Ok((formula, self.load(tree, &field.erased_type())?))
    }

    fn holder(&self, qualifier: &Tree) -> Result<Holder, Problem> {
        match self.bind(qualifier) {
            Ok((formula, Ty::Reference(class))) => Ok((Some(formula), class)),
            Ok((_, ty)) => Err(self.mismatch(qualifier, ty, "an object")),
            Err(problem) => Ok((None, self.class(qualifier).ok_or(problem)?)),
        }
    }

    pub(super) fn field(&self, tree: &Tree, qualifier: &Tree, name: &str) -> Bound {
        let (object, class) = self.holder(qualifier)?;
        let ty = Ty::Reference(class);
        match (self.program.find_field(class, name), object) {
            (Some(field), object) => self.read(tree, object, self.program.field(field)),
            (None, Some(array)) if name == "length" && self.element_of(ty).is_some() => {
                Ok((Formula::Length(Box::new(array)), INT))
            }
            (None, _) => {
                let message = format!("{} has no field named {name}", self.name_of(ty));
                Err(Problem::at(&tree.span, message))
            }
        }
    }

    pub(super) fn required_class(&self, tree: &Tree) -> Result<ClassId, Problem> {
        let message = "there is no class of this name; try it with its package";
        (self.class(tree)).ok_or_else(|| Problem::at(&tree.span, message))
    }

    fn class(&self, tree: &Tree) -> Option<ClassId> {
        let program = self.program;
        let nested = |outer: ClassId, name: &str| {
            (program.load(&format!("{}${name}", program.class(outer).name))).ok()
        };
        match &tree.syntax {
            Syntax::Name(Some(qualifier), name) => match self.class(qualifier) {
                Some(outer) => nested(outer, name),
                None => program.load(&path(tree)?).ok(),
            },
            Syntax::Name(None, name) => {
                let in_package = |package: &str| {
                    (program.load(format!("{package}/{name}").trim_start_matches('/'))).ok()
                };
                let is_named = |&it: &ClassId| program.class(it).simple_name() == name;
                (self.enclosing().find_map(|outer| nested(outer, name)))
                    .or_else(|| self.mentioned().find(is_named))
                    .or_else(|| in_package(program.class(self.method.class).package()))
                    .or_else(|| IMPORTED.into_iter().find_map(in_package))
            }
            _ => None,
        }
    }

    /// The classes of the method's signature and of the fields, which its source has imported.
    fn mentioned(&self) -> impl Iterator<Item = ClassId> {
        let (signature, program) = (self.method.erased(), self.program);
        let thrown = program.declared_exceptions(self.method.id).into_iter();
        (signature.parameters.into_iter().chain(signature.result))
            .chain(thrown.map(|it| Type::class(&it)))
            .chain(program.fields_of(self.method.class).map(Field::erased_type))
            .filter_map(|it| program.load(it.class_name()?).ok())
    }

    pub(super) fn call(
        &self,
        tree: &Tree,
        qualifier: Option<&Tree>,
        name: &str,
        arguments: &[Tree],
    ) -> Bound {
        let (object, class) = qualifier.map_or_else(|| Ok(self.own()), |it| self.holder(it))?;
        let arguments = arguments.iter().map(|it| self.bind(it));
        let arguments: Vec<Typed> = arguments.collect::<Result<_, _>>()?;
        let Some((method, mut values)) = self.overload(class, name, &arguments) else {
            let types = arguments.iter().map(|it| self.name_of(it.1)).join(", ");
            let class = self.name_of(Ty::Reference(class));
            let message = format!("{class} has no method {name}({types})");
            return Err(Problem::at(&tree.span, message));
        };
        if !method.flags.is_static() {
            let message = format!("{name} needs an instance, and there is none here");
            values.insert(0, object.ok_or_else(|| unknown(tree, message))?);
        }
        let result = (method.erased().result)
            .ok_or_else(|| Problem::at(&tree.span, format!("{name} returns nothing")))?;
        Ok((Formula::Call(method.id, values), self.load(tree, &result)?))
    }

    /// The most specific method that takes these arguments, and the arguments as it takes them.
    fn overload(
        &self,
        class: ClassId,
        name: &str,
        arguments: &[Typed],
    ) -> Option<(&Method, Vec<Formula>)> {
        let program = self.program;
        let owners = (program.supertypes(class).map(|it| it.id)).chain(program.load(OBJECT).ok());
        let types = |method: &Method| -> Option<Vec<Ty>> {
            let load = |ty: &Type| Some(self.ty_of(program.load_type(ty).ok()?));
            method.erased().parameters.iter().map(load).collect()
        };
        let candidates: Vec<(&Method, Vec<Ty>)> = (owners.flat_map(|it| program.methods_of(it)))
            .filter(|it| it.name == name && !it.flags.is_synthetic())
            .filter_map(|it| Some((it, types(it).filter(|it| it.len() == arguments.len())?)))
            .collect();
        let is_narrower = |a: &[Ty], b: &[Ty]| {
            let fits = |(&a, &b)| self.convert((Formula::This, a), b, false).is_some();
            a != b && a.iter().zip(b).all(fits)
        };
        [false, true].into_iter().find_map(|boxes| {
            let applicable = candidates.iter().filter_map(|(method, types)| {
                let pairs = arguments.iter().zip(types);
                let values = pairs.map(|(argument, &ty)| self.convert(argument.clone(), ty, boxes));
                Some((*method, values.collect::<Option<Vec<_>>>()?, types))
            });
            let best = applicable.reduce(|a, b| if is_narrower(b.2, a.2) { b } else { a })?;
            Some((best.0, best.1))
        })
    }
}

/// `a/b/C` for the tree of `a.b.C`.
fn path(tree: &Tree) -> Option<String> {
    match &tree.syntax {
        Syntax::Name(None, name) => Some(name.clone()),
        Syntax::Name(Some(qualifier), name) => Some(format!("{}/{name}", path(qualifier)?)),
        _ => None,
    }
}
