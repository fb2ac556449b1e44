//! The expression for each step of a test.

use solver::Primitive;

use super::body::Body;
use super::literals;
use super::overloads::{self, Known};
use crate::analysis::catalog::{Action, Invokable};
use crate::analysis::generics::{self, Generics};
use crate::explore::case::Arg;
use crate::program::{ClassId, FieldId, Method, Type, box_name};

/// Whether the place of an expression tells javac which type it should have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Context {
    Typed,
    Untyped,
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
            Action::Call { method, owner } => {
                self.call(step, self.subject.program.method(*method), *owner, context)
            }
            Action::Load(field) => self.field(step, *field),
            Action::Store(field) => {
                let value = self.argument(step, self.case.steps[step].args.len() - 1);
                format!("{} = {value}", self.field(step, *field))
            }
            Action::NewArray => {
                let ty = self
                    .result_type(step)
                    .map_or_else(String::new, |ty| self.imports.ty(ty));
                let elements = self.elements(step);
                match elements
                    .iter()
                    .all(|it| ["0", "0L", "0.0", "false", "null"].contains(&it.as_str()))
                    && elements.len() != 1
                {
                    true => format!(
                        "new {}",
                        ty.replacen("[]", &format!("[{}]", elements.len()), 1)
                    ),
                    false => format!("new {ty} {{{}}}", elements.join(", ")),
                }
            }
            Action::ClassLiteral(class) => format!("{}.class", self.imports.class(*class)),
            Action::Stub(stub) => self.stub(step, stub),
        }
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
        format!("{}.{}", self.qualifier(step, field.class), field.name)
    }

    fn qualifier(&mut self, step: usize, owner: ClassId) -> String {
        match self.case.steps[step].receiver(&self.subject.catalog) {
            Some(receiver) => self.reference(receiver, Context::Untyped),
            None => self.imports.class(owner),
        }
    }

    pub fn argument(&mut self, step: usize, position: usize) -> String {
        if let Some(counted) = self.counters.get(&(step, position)) {
            return counted.clone();
        }
        match self.case.steps[step].args[position] {
            Arg::Null => "null".into(),
            Arg::Result(used) => self.reference(used, Context::Typed),
            Arg::Number(ty, bits) | Arg::Boxed(ty, bits) => {
                literals::typed_number(self.imports, ty, bits)
            }
            Arg::Text(ref text) => literals::string(self.imports, text),
        }
    }

    fn call(&mut self, step: usize, method: &Method, owner: ClassId, context: Context) -> String {
        let invokable = self.invokable(step);
        let generics = Generics(self.subject.program);
        if !method.is_constructor() {
            let (qualifier, arguments) = (
                self.qualifier(step, owner),
                self.arguments(step, method, owner, self.case.steps[step].args.len()),
            );
            let signature = method.generic();
            let is_open = |name: &str| {
                let args = self.case.steps[step]
                    .args
                    .iter()
                    .skip(invokable.has_receiver.into());
                let is_inferred = signature.parameters.iter().zip(args).any(|(ty, arg)| {
                    generics::mentions_variable(ty, name)
                        && matches!(*arg, Arg::Result(used) if self.variables[used].is_some())
                        || (*ty == Type::Variable(name.into())
                            && matches!(arg, Arg::Boxed(..) | Arg::Text(_)))
                });
                !is_inferred
                    && signature
                        .result
                        .as_ref()
                        .is_some_and(|result| generics::mentions_variable(result, name))
            };
            let needs_witness = context == Context::Untyped
                && signature.type_parameters.iter().any(|it| is_open(&it.name));
            let witness = if needs_witness || self.is_explicit {
                self.imports.arguments(&invokable.type_arguments)
            } else {
                String::new()
            };
            return format!("{qualifier}.{witness}{}({arguments})", method.name);
        }
        let class = self.subject.program.class(owner);
        let own = class.signature().map_or(0, |it| it.type_parameters.len());
        let all = self.result_type(step).map_or(&[][..], Type::arguments);
        let own = &all[all.len().saturating_sub(own)..];
        let type_arguments = match own {
            [] => String::new(),
            _ if self.is_explicit && !own.iter().any(generics::is_wildcard) => {
                self.imports.arguments(own)
            }
            _ => "<>".into(),
        };
        let new = match generics.enclosing_instance(owner) {
            Some(outer) => format!(
                "{}.new {}",
                self.qualifier(step, outer),
                class.simple_name()
            ),
            None => format!("new {}", self.imports.class(owner)),
        };
        format!(
            "{new}{type_arguments}({})",
            self.arguments(step, method, owner, self.case.steps[step].args.len())
        )
    }

    fn known(&self, arg: &Arg) -> Known {
        match *arg {
            Arg::Null => Known::Null,
            Arg::Number(ty, _) | Arg::Boxed(ty, _) => Known::Typed(Type::Primitive(ty)),
            Arg::Text(_) => Known::Typed(Type::class(crate::program::STRING)),
            Arg::Result(used) if self.variables[used].is_none() && self.is_lambda(used) => {
                Known::Lambda
            }
            Arg::Result(used) => {
                Known::Typed(self.result_type(used).cloned().unwrap_or_else(Type::object))
            }
        }
    }

    /// The arguments of a call up to position `end`, with the casts that select its overload.
    pub fn arguments(
        &mut self,
        step: usize,
        method: &Method,
        owner: ClassId,
        end: usize,
    ) -> String {
        let (first, args) = (
            usize::from(self.invokable(step).has_receiver),
            &self.case.steps[step].args[..end],
        );
        let generics = Generics(self.subject.program);
        let rivals = overloads::rivals(self.access, owner, method);
        let mut known: Vec<Known> = args[first..].iter().map(|arg| self.known(arg)).collect();
        let mut printed = Vec::new();
        for position in first..end {
            let ty = self.parameter_type(step, position);
            let is_varargs = method.flags.is_varargs() && position + 1 == end;
            if let Arg::Result(array) = args[position]
                && is_varargs
                && self.can_spread(array, ty, rivals.is_empty())
            {
                printed.extend(self.spread(array));
                continue;
            }
            let is_exact = matches!(&known[position - first], Known::Typed(known) if known.descriptor() == ty.descriptor());
            let is_unclear = is_varargs
                || self.is_explicit
                || overloads::is_contested(generics, method, &rivals, &known)
                // Only a functional interface can be a lambda's target.
                || (known[position - first] == Known::Lambda && self.result_type(args[position].result().unwrap_or(0)).map(Type::descriptor) != Some(ty.descriptor()));
            let text = self.argument(step, position);
            printed.push(if is_unclear && !is_exact && self.access.ty(ty) {
                known[position - first] = Known::Typed(ty.clone());
                self.cast(&args[position], ty, &text)
            } else {
                text
            });
        }
        printed.join(", ")
    }

    fn cast(&mut self, arg: &Arg, ty: &Type, text: &str) -> String {
        match *arg {
            Arg::Boxed(primitive, _) => {
                let boxed = format!(
                    "{}.valueOf({text})",
                    self.imports.named(box_name(primitive))
                );
                if ty.is_class(box_name(primitive)) {
                    boxed
                } else if text.starts_with('-') || text.contains(' ') {
                    format!("({}) {boxed}", self.imports.ty(ty))
                } else {
                    format!("({}) {text}", self.imports.ty(ty))
                }
            }
            Arg::Result(used) if self.variables[used].is_none() && self.is_lambda(used) => {
                format!(
                    "({}) {text}",
                    self.result_type(used)
                        .map_or_else(String::new, |ty| self.imports.ty(ty))
                )
            }
            Arg::Text(_) if text.contains("\" + ") || text.contains(" + \"") => {
                format!("({}) ({text})", self.imports.ty(ty))
            }
            _ => format!("({}) {text}", self.imports.ty(ty)),
        }
    }

    /// Whether an array's elements can stand for it in a call with variable arity.
    fn can_spread(&self, array: usize, parameter: &Type, is_only_overload: bool) -> bool {
        let ty = self.result_type(array);
        let is_single_array = matches!(self.case.steps[array].args[..], [Arg::Result(only)] if matches!(self.result_type(only), Some(Type::Array(_))));
        self.variables[array].is_none()
            && self.invokable(array).action == Action::NewArray
            && (!ty.is_some_and(generics::is_reifiable)
                || (is_only_overload
                    && ty == Some(parameter)
                    && !is_single_array
                    && !self.is_explicit))
    }

    fn spread(&mut self, array: usize) -> Vec<String> {
        if self.case.steps[array].args[..] == [Arg::Null] {
            return vec![format!(
                "({}) null",
                self.imports.ty(self.parameter_type(array, 0))
            )];
        }
        (0..self.case.steps[array].args.len())
            .map(|position| self.argument(array, position))
            .collect()
    }

    /// A boxed value where a primitive would make an overload ambiguous.
    pub fn boxed(&mut self, ty: Primitive, bits: u64) -> String {
        let value = literals::typed_number(self.imports, ty, bits);
        format!("{}.valueOf({value})", self.imports.named(box_name(ty)))
    }
}
