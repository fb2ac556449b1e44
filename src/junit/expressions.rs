//! The expression for each step of a test.

use engine::catalog::{Action, Invokable};
use engine::harness::case::Arg;
use program::generics::{self, Generics};
use program::{ClassId, FieldId, Method, Type};

use super::body::Body;
use super::{literals, wrap};

/// Storing one element of an array takes up to 12 bytes of code.
const MAX_ARGUMENTS: usize = 4000;

/// Whether the place of an expression tells javac which type it should have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Context {
    Typed,
    Untyped,
    /// The value of a new variable.
    Declaration,
}

impl<'p> Body<'_, 'p> {
    pub fn invokable(&self, step: usize) -> &'p Invokable {
        self.subject.catalog.invokable(self.case.steps[step].call)
    }

    pub fn result_type(&self, step: usize) -> Option<&'p Type> {
        self.invokable(step)
            .result
            .map(|ty| &self.subject.catalog.ty(ty).ty)
    }

    pub fn parameter_type(&self, step: usize, position: usize) -> &'p Type {
        &self
            .subject
            .catalog
            .ty(self.invokable(step).parameter(position).ty)
            .ty
    }

    /// A step's variable, or its expression if it has none.
    pub fn reference(&mut self, step: usize, context: Context) -> String {
        self.variables[step]
            .clone()
            .unwrap_or_else(|| self.expression(step, context))
    }

    pub fn expression(&mut self, step: usize, context: Context) -> String {
        match &self.invokable(step).action {
            Action::Call { method, owner } => match self.subject.program.method(*method) {
                constructor if constructor.is_constructor() => {
                    self.construction(step, constructor, *owner)
                }
                method => self.call(step, method, *owner, context),
            },
            Action::Load(field) => self.field(step, *field),
            Action::Store(field) => {
                let value = self.argument(step, self.case.steps[step].args.len() - 1);
                format!("{} = {value}", self.field(step, *field))
            }
            Action::NewArray => self.new_array(step, context),
            Action::ClassLiteral(class) => format!("{}.class", self.imports.class(*class)),
            Action::Stub(stub) => self.stub(step, stub),
        }
    }

    fn new_array(&mut self, step: usize, context: Context) -> String {
        let ty = self
            .result_type(step)
            .map_or_else(String::new, |ty| self.imports.ty(ty));
        let args = &self.case.steps[step].args;
        if args.len() != 1
            && args
                .iter()
                .all(|arg| matches!(arg, Arg::Null | Arg::Number(_, 0)))
        {
            return format!("new {}", ty.replacen("[]", &format!("[{}]", args.len()), 1));
        }
        let elements = format!("{{{}}}", self.elements(step).join(", "));
        let is_literal = self.case.steps[step].results().next().is_none()
            && !self.long_texts.iter().any(|place| place.0 == step);
        if is_literal && self.is_huge() {
            let name = format!("{}Array{}", self.test.name, self.helpers.len() + 1);
            let statement = wrap::statement(&format!("    return new {ty} {elements};"));
            self.helpers
                .push(format!("private static {ty} {name}() {{\n{statement}\n}}"));
            return name + "()";
        }
        match context {
            Context::Declaration => elements,
            _ => format!("new {ty} {elements}"),
        }
    }

    /// Whether the test's code could exceed 64 KiB, unless its arrays are made elsewhere.
    pub fn is_huge(&self) -> bool {
        self.case
            .steps
            .iter()
            .map(|step| step.args.len())
            .sum::<usize>()
            > MAX_ARGUMENTS
    }

    pub fn elements(&mut self, step: usize) -> Vec<String> {
        let args = &self.case.steps[step].args;
        let element = |position| match args[position] {
            Arg::Number(ty, bits) => literals::number(self.imports, ty, bits),
            _ => self.argument(step, position),
        };
        (0..args.len()).map(element).collect()
    }

    fn field(&mut self, step: usize, field: FieldId) -> String {
        let field = self.subject.program.field(field);
        format!(
            "{}.{}",
            self.holder(step, field.class, field.flags.is_public()),
            field.name
        )
    }

    fn qualifier(&mut self, step: usize, owner: ClassId) -> String {
        match self.case.steps[step].receiver(&self.subject.catalog) {
            Some(receiver) => self.reference(receiver, Context::Untyped),
            None => self.imports.class(owner),
        }
    }

    /// Whether javac gives a step's expression a type that the test may not use.
    pub fn has_hidden_type(&self, step: usize) -> bool {
        let program = self.subject.program;
        let declared = match self.invokable(step).action {
            Action::Call { method, .. } => program.method(method).generic().result,
            Action::Load(field) => Some(program.field(field).generic_type()),
            _ => None,
        };
        let is_hidden = |part: &Type| {
            part.class_name()
                .is_some_and(|name| !program.load(name).is_ok_and(|it| self.access.class(it)))
        };
        declared.is_some_and(|ty| generics::mentions(&ty, &is_hidden))
    }

    /// A receiver of a hidden type needs a cast. So does a subclass in another package, which hides
    /// the members that are not public.
    fn holder(&mut self, step: usize, owner: ClassId, is_public: bool) -> String {
        let (program, catalog) = (self.subject.program, &self.subject.catalog);
        let qualifier = self.qualifier(step, owner);
        let actual = self.case.steps[step]
            .receiver(catalog)
            .and_then(|it| self.invokable(it).result);
        let hides = |class: ClassId| {
            let mut between = program
                .supertypes(class)
                .filter(|it| program.is_subtype(it.id, owner));
            between.any(|it| it.package() != program.class(owner).package())
        };
        let receiver = self.case.steps[step].receiver(catalog);
        let is_hidden =
            receiver.is_some_and(|it| self.variables[it].is_none() && self.has_hidden_type(it));
        match actual {
            Some(actual) if is_hidden || (!is_public && hides(catalog.ty(actual).class)) => {
                format!(
                    "(({}) {qualifier})",
                    self.imports.ty(self.parameter_type(step, 0))
                )
            }
            _ => qualifier,
        }
    }

    fn call(&mut self, step: usize, method: &Method, owner: ClassId, context: Context) -> String {
        let qualifier = self.holder(step, owner, method.flags.is_public());
        // The type of the receiver may add overloads to those of the method's owner.
        let receiver = self.case.steps[step]
            .receiver(&self.subject.catalog)
            .and_then(|it| self.invokable(it).result);
        let seen_on = receiver.map_or(owner, |ty| self.subject.catalog.ty(ty).class);
        let arguments = self.arguments(step, method, seen_on, self.case.steps[step].args.len());
        let needs_witness = self.test.is_explicit
            || (context == Context::Untyped && self.is_result_open(step, method));
        let witness = match needs_witness {
            true => self.imports.arguments(&self.invokable(step).type_arguments),
            false => String::new(),
        };
        format!("{qualifier}.{witness}{}({arguments})", method.name)
    }

    /// Whether a generic method's result has a type variable that no argument settles.
    fn is_result_open(&self, step: usize, method: &Method) -> bool {
        let signature = method.generic();
        let args = &self.case.steps[step].args[self.invokable(step).has_receiver.into()..];
        let settles = |name: &str, ty: &Type, arg: &Arg| match *arg {
            Arg::Result(used) => {
                self.variables[used].is_some() && generics::mentions_variable(ty, name)
            }
            Arg::Boxed(..) | Arg::Text(_) => *ty == Type::Variable(name.into()),
            _ => false,
        };
        signature.type_parameters.iter().any(|variable| {
            let mut pairs = signature.parameters.iter().zip(args);
            (signature.result.as_ref())
                .is_some_and(|result| generics::mentions_variable(result, &variable.name))
                && !pairs.any(|(ty, arg)| settles(&variable.name, ty, arg))
        })
    }

    fn construction(&mut self, step: usize, constructor: &Method, owner: ClassId) -> String {
        let program = self.subject.program;
        let class = program.class(owner);
        let own = class.signature().map_or(0, |it| it.type_parameters.len());
        let all = self.result_type(step).map_or(&[][..], Type::arguments);
        let type_arguments = match &all[all.len().saturating_sub(own)..] {
            [] => String::new(),
            own if self.test.is_explicit && !own.iter().any(generics::is_wildcard) => {
                self.imports.arguments(own)
            }
            _ => "<>".into(),
        };
        let new = match Generics(program).enclosing_instance(owner) {
            Some(outer) => format!(
                "{}.new {}",
                self.qualifier(step, outer),
                class.simple_name()
            ),
            None => format!("new {}", self.imports.class(owner)),
        };
        let arguments = self.arguments(step, constructor, owner, self.case.steps[step].args.len());
        format!("{new}{type_arguments}({arguments})")
    }
}
