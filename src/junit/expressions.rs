//! The expression for each step of a test.

use engine::catalog::{Action, Invokable};
use engine::harness::case::Arg;
use program::generics;
use program::{ClassId, FieldId, Method, Type};

use super::body::{Body, Context};
use super::{injection, mocks, round_trip, values};
use crate::java::{self, Expr, New, Statement};

/// Storing one element of an array takes up to 12 bytes of code.
const MAX_ARGUMENTS: usize = 4000;

impl<'p> Body<'_, 'p> {
    pub fn invokable(&self, step: usize) -> &'p Invokable {
        self.case.invokable(self.catalog, step)
    }

    pub fn result_type(&self, step: usize) -> Option<&'p Type> {
        Some(&self.catalog.ty(self.invokable(step).result?).ty)
    }

    /// Of a step that has a result.
    pub fn value_type(&self, step: usize) -> Type {
        self.result_type(step).cloned().unwrap_or_else(Type::object)
    }

    pub fn parameter_type(&self, step: usize, position: usize) -> &'p Type {
        let parameter = self.invokable(step).parameter(position);
        &self.catalog.ty(parameter.ty).ty
    }

    pub fn class(&self, class: ClassId) -> Expr {
        Expr::class(self.program.class(class))
    }

    /// A step's variable, or its expression if it has none.
    pub fn reference(&mut self, step: usize, context: Context) -> Expr {
        match self.variables[step].clone().map(Expr::Name) {
            Some(scope) if self.holds_constructions(step) => {
                scope.call("constructed", []).call("get", [Expr::int(0)])
            }
            Some(variable) => variable,
            None => self.expression(step, context),
        }
    }

    pub fn expression(&mut self, step: usize, context: Context) -> Expr {
        match &self.invokable(step).action {
            Action::Call { method, owner } => match self.program.method(*method) {
                method if let Some(moment) = self.moment_of(step, method) => moment,
                method if method.is_constructor() => self.construction(step, method, *owner),
                method if method.flags.is_private() => {
                    injection::invoke(self.argument(step, 0), &method.name)
                }
                method => self.call(step, method, *owner, context),
            },
            Action::Load(field) => self.field(step, *field),
            Action::Store(field) if !self.access.field(self.program.field(*field)) => {
                let (target, value) = (self.argument(step, 0), self.argument(step, 1));
                injection::set_field(self.program, target, self.program.field(*field), value)
            }
            Action::Store(field) => {
                let value = self.argument(step, self.case.steps[step].args.len() - 1);
                self.field(step, *field).assign(value)
            }
            Action::NewArray => self.new_array(step),
            Action::Interrupt => {
                let thread = Expr::class_named("java/lang/Thread").call("currentThread", []);
                thread.call("interrupt", [])
            }
            Action::RoundTrip(_) => round_trip::call(self.argument(step, 0)),
            Action::ClassLiteral(class) => self.class(*class).field("class"),
            Action::Stub(stub) => self.stub(step, stub),
            Action::Mock(mock) if self.case.opens_scope(self.catalog, step) => {
                self.scope(step, *mock)
            }
            Action::Mock(_) => mocks::new_mock(&self.value_type(step)),
            Action::Stubbing(stubbing) => {
                let mock = self.argument(step, 0);
                self.stubbing(step, *stubbing, mock)
            }
            // It is the end of a block.
            Action::LeaveScopes => Expr::Null,
            Action::Wired(collaborator) => self.wired(*collaborator),
            Action::File(file) => self.file(step, *file),
        }
    }

    pub fn wired(&self, collaborator: Option<usize>) -> Expr {
        Expr::name(&self.fields[collaborator.map_or(0, |at| at + 1)])
    }

    fn new_array(&mut self, step: usize) -> Expr {
        let (ty, args) = (self.value_type(step), &self.case.steps[step].args);
        let is_blank = |arg: &Arg| matches!(arg, Arg::Null | Arg::Number(_, 0));
        if args.len() != 1 && args.iter().all(is_blank) {
            return Expr::BlankArray(ty, args.len());
        }
        let elements = self.elements(step);
        let text = values::as_chars(&elements).filter(|_| ty.descriptor() == "[C");
        let array = text.unwrap_or(Expr::Array(Some(ty.clone()), elements));
        let is_literal = self.case.steps[step].results().next().is_none()
            && !self.long_texts.iter().any(|place| place.0 == step);
        if !(is_literal && self.is_huge()) {
            return array;
        }
        let name = format!("{}Array{}", self.test.name, self.helpers.len() + 1);
        let call = Expr::call_on(None, &name, Vec::new());
        self.helpers.push(java::Method {
            modifiers: &["private", "static"],
            result: Some(ty),
            name,
            body: vec![Statement::Return(array)],
            ..Default::default()
        });
        call
    }

    /// Whether the test's code could exceed 64 KiB, unless its arrays are made elsewhere.
    pub fn is_huge(&self) -> bool {
        self.case.args().count() > MAX_ARGUMENTS
    }

    pub fn elements(&mut self, step: usize) -> Vec<Expr> {
        let args = &self.case.steps[step].args;
        let element = |position| match args[position] {
            Arg::Number(ty, bits) if !ty.sort().is_float() => Expr::assignable(ty, bits),
            _ => self.argument(step, position),
        };
        (0..args.len()).map(element).collect()
    }

    fn field(&mut self, step: usize, field: FieldId) -> Expr {
        let field = self.program.field(field);
        let (holder, _) = self.holder(step, field.class, field.flags.is_public());
        holder.field(&field.name)
    }

    /// Whether javac gives a step's expression a type that the test may not use.
    pub fn has_hidden_type(&self, step: usize) -> bool {
        let declared = match self.invokable(step).action {
            Action::Call { method, .. } => self.program.method(method).generic().result,
            Action::Load(field) => Some(self.program.field(field).generic_type()),
            _ => None,
        };
        let is_visible = |class| self.access.class(class);
        let is_hidden = |part: &Type| {
            (part.class_name()).is_some_and(|it| !self.program.load(it).is_ok_and(is_visible))
        };
        declared.is_some_and(|ty| generics::mentions(&ty, &is_hidden))
    }

    /// What stands before the dot, and its class.
    ///
    /// A receiver of a hidden type needs a cast. So does a subclass in another package, which hides
    /// the members that are not public.
    fn holder(&mut self, step: usize, owner: ClassId, is_public: bool) -> (Expr, ClassId) {
        let (program, catalog) = (self.program, self.catalog);
        let Some(receiver) = self.case.steps[step].receiver(catalog) else {
            return (self.class(owner), owner);
        };
        let class = (self.invokable(receiver).result).map_or(owner, |ty| catalog.ty(ty).class);
        let mut between = (program.supertypes(class)).filter(|it| program.is_subtype(it.id, owner));
        let hides = !is_public && between.any(|it| it.package() != program.class(owner).package());
        let is_hidden = self.variables[receiver].is_none() && self.has_hidden_type(receiver);
        let holder = self.reference(receiver, Context::Untyped);
        match is_hidden || hides {
            true => (holder.cast(self.parameter_type(step, 0)), class),
            false => (holder, class),
        }
    }

    fn call(&mut self, step: usize, method: &Method, owner: ClassId, context: Context) -> Expr {
        // The class of the receiver may add overloads to those of the method's owner.
        let (holder, class) = self.holder(step, owner, method.flags.is_public());
        let needs_witness = self.test.is_explicit
            || (context == Context::Untyped && self.is_result_open(step, method));
        Expr::Call {
            receiver: Some(holder.into()),
            type_arguments: match needs_witness {
                true => self.invokable(step).type_arguments.to_vec(),
                false => Vec::new(),
            },
            name: method.name.clone(),
            arguments: self.arguments(step, method, class, self.case.steps[step].args.len()),
        }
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

    fn construction(&mut self, step: usize, constructor: &Method, owner: ClassId) -> Expr {
        let (class, call) = (self.program.class(owner), &self.case.steps[step]);
        let own = class.signature().map_or(0, |it| it.type_parameters.len());
        let all = self.result_type(step).map_or(&[][..], Type::arguments);
        let own = &all[all.len().saturating_sub(own)..];
        let is_spelled = self.test.is_explicit && !own.iter().any(generics::is_wildcard);
        let outer = call.receiver(self.catalog);
        Expr::from(New {
            outer: outer.map(|it| self.reference(it, Context::Untyped)),
            ty: Type::generic(&class.name, if is_spelled { own } else { &[] }.into()),
            has_diamond: !is_spelled && !own.is_empty(),
            arguments: self.arguments(step, constructor, owner, call.args.len()),
            members: None,
        })
    }
}
