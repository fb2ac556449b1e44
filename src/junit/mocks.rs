//! Mocks, their stubbings and their verifications, as calls of Mockito.

use engine::catalog::{Reply, Stubbing, mocked_parameters, signature_on};
use engine::harness::case::Arg;
use program::generics::{self, Generics};
use program::{Method, STRING, Type};
use solver::Primitive;

use super::body::Body;
use super::overloads::{self, Known};
use crate::java::Expr;

const MATCHERS: &str = "org/mockito/ArgumentMatchers";

/// What a call has to be passed for one parameter.
pub enum Wanted {
    Any,
    Null,
    Instance(Type),
    /// With its type, if that is known.
    Equal(Expr, Option<Type>),
    Captured(Expr),
}

pub fn mockito(name: &'static str, arguments: impl IntoIterator<Item = Expr>) -> Expr {
    Expr::Imported("org/mockito/Mockito", name, Vec::from_iter(arguments))
}

fn matcher(name: &'static str, arguments: impl IntoIterator<Item = Expr>) -> Expr {
    Expr::Imported(MATCHERS, name, Vec::from_iter(arguments))
}

pub fn class_literal(ty: &Type) -> Expr {
    Expr::Type(Type::parse(&ty.descriptor()).unwrap_or_else(Type::object)).field("class")
}

pub fn new_mock(ty: &Type) -> Expr {
    mockito("mock", [class_literal(ty)])
}

impl Body<'_, '_> {
    pub fn stubbing(&mut self, step: usize, stubbing: Stubbing, mock: Expr) -> Expr {
        let (args, receiver) = (
            &self.case.steps[step].args,
            self.invokable(step).parameter(0).ty,
        );
        let ty = (self.catalog.ty(receiver).constructed()).unwrap_or(self.parameter_type(step, 0));
        let (method, last) = (self.program.mocked_method(stubbing.method), args.len() - 1);
        let key = |position| match args[position] {
            Arg::Null => Wanted::Any,
            ref arg => Wanted::Equal(self.argument(step, position), self.type_of(arg)),
        };
        let keys = (1..last).map(key).collect();
        let keys = self.matchers(ty, method, keys);
        let replies = match args[last]
            .result()
            .filter(|_| stubbing.reply == Reply::Sequence)
        {
            Some(array) => {
                let count = self.case.steps[array].args.len();
                let mut all = Vec::from_iter((0..count).map(|at| self.argument(array, at)));
                while matches!(&all[..], [.., a, b] if a == b) {
                    all.pop();
                }
                all
            }
            None => vec![self.argument(step, last)],
        };
        // Variable arguments would take a null for their array, and warn of a generic type.
        let is_generic = !generics::is_reifiable(self.parameter_type(step, last));
        let groups: Vec<Vec<Expr>> = match is_generic || replies.contains(&Expr::Null) {
            true => replies.into_iter().map(|it| vec![it]).collect(),
            false => vec![replies],
        };
        let throws = stubbing.reply == Reply::Exception;
        let then = if throws { "thenThrow" } else { "thenReturn" };
        if method.flags.is_static() {
            let class = Type::class(&self.program.class(method.class).name);
            let call = match keys.is_empty() {
                true => Expr::MethodReference(class, method.name.clone()),
                false => Expr::Lambda(
                    Vec::new(),
                    Expr::Type(class).call(&method.name, keys).into(),
                ),
            };
            let when = mock.call("when", [call]);
            return groups
                .into_iter()
                .fold(when, |chain, it| chain.call(then, it));
        }
        let lenient = (self.test.chosen.lenient.contains(&step)).then(|| mockito("lenient", []));
        let add = |chain: Option<Expr>, name, arguments: Vec<Expr>| match chain {
            Some(chain) => chain.call(name, arguments),
            None => mockito(name, arguments),
        };
        if self.can_start_with_when(step, ty, method) {
            let when = add(lenient, "when", vec![mock.call(&method.name, keys)]);
            return groups
                .into_iter()
                .fold(when, |chain, it| chain.call(then, it));
        }
        let name = if throws { "doThrow" } else { "doReturn" };
        let chain = groups
            .into_iter()
            .fold(lenient, |chain, it| Some(add(chain, name, it)));
        add(chain, "when", vec![mock]).call(&method.name, keys)
    }

    /// `when` takes the result of a real call, whose type javac has to know.
    fn can_start_with_when(&self, step: usize, on: &Type, method: &Method) -> bool {
        let Some(signature) = signature_on(Generics(self.program), on, method) else {
            return false;
        };
        let is_known = |result: &Type| match result {
            Type::Variable(_) => {
                method.erased().result.as_ref() != Some(&Type::object())
                    || signature.parameters.contains(result)
            }
            _ => {
                !generics::has_variables(result)
                    && !result.arguments().iter().any(generics::is_wildcard)
            }
        };
        let would_answer = |earlier: usize| {
            (self.invokable(earlier).stubbing()).is_some_and(|it| {
                it.reply != Reply::Value && self.program.method(it.method).name == method.name
            })
        };
        signature.result.as_ref().is_some_and(is_known)
            && !self.test.is_explicit
            && !(0..step).any(would_answer)
    }

    fn type_of(&self, arg: &Arg) -> Option<Type> {
        match *arg {
            Arg::Number(ty, _) | Arg::Boxed(ty, _) => Some(Type::Primitive(ty)),
            Arg::Text(_) => Some(Type::class(STRING)),
            Arg::Result(step) => self.declared_type(step),
            Arg::Null => None,
        }
    }

    /// Plain values, unless one argument needs a matcher. Then all do.
    pub fn matchers(&self, on: &Type, method: &Method, wanted: Vec<Wanted>) -> Vec<Expr> {
        let generics = Generics(self.program);
        let owner = generics.class_of(on).filter(|_| method.takes_receiver());
        let owner = owner.unwrap_or(method.class);
        let is_rival =
            |it: &&Method| it.arguments.len() == method.arguments.len() || it.flags.is_varargs();
        let rivals = overloads::rivals(self.access, owner, method);
        let has_rivals = rivals.iter().any(is_rival);
        let known = |it: &Wanted| match it {
            Wanted::Equal(_, ty) => ty.clone().map(Known::Typed),
            _ => None,
        };
        let known: Option<Vec<Known>> = wanted.iter().map(known).collect();
        let is_clear = !self.test.is_explicit
            && !method.flags.is_varargs()
            && known.is_some_and(|it| !overloads::is_contested(generics, method, &rivals, &it));
        let is_plain = |it: &Wanted| {
            matches!(it, Wanted::Equal(..)) || (matches!(it, Wanted::Null) && !has_rivals)
        };
        let are_plain = wanted.iter().all(is_plain);
        let parameters = mocked_parameters(generics, on, method);
        let spell = |(at, (wanted, ty)): (usize, (Wanted, &Type))| {
            let needs_type = (has_rivals || self.test.is_explicit) && self.access.ty(ty);
            let typed = |name: &str| Expr::Call {
                receiver: Some(Expr::class_named(MATCHERS).into()),
                type_arguments: vec![ty.clone()],
                name: name.into(),
                arguments: Vec::new(),
            };
            let is_varargs = method.flags.is_varargs() && at + 1 == parameters.len();
            match (wanted, ty.primitive()) {
                (Wanted::Equal(value, own), _) => {
                    let is_exact = own.is_some_and(|it| it.descriptor() == ty.descriptor());
                    let value = if needs_type && !is_exact && !is_clear {
                        value.cast(ty)
                    } else {
                        value
                    };
                    if are_plain {
                        value
                    } else {
                        matcher("eq", [value])
                    }
                }
                (Wanted::Instance(own), _) => match matcher("any", [class_literal(&own)]) {
                    any if needs_type && own.descriptor() != ty.descriptor() => any.cast(ty),
                    any => any,
                },
                (Wanted::Captured(captor), _) => captor.call("capture", []),
                (Wanted::Null, None) if are_plain => Expr::Null,
                (_, Some(primitive)) => matcher(any_number(primitive), []),
                (Wanted::Null, _) if needs_type => typed("isNull"),
                (Wanted::Null, _) => matcher("isNull", []),
                _ if is_varargs && self.catalog.mockito.is_some_and(|it| it.counts_varargs) => {
                    matcher("any", [class_literal(ty)])
                }
                _ if !needs_type => matcher("any", []),
                _ if is_varargs || !ty.arguments().is_empty() => typed("any"),
                _ => matcher("nullable", [class_literal(ty)]),
            }
        };
        wanted
            .into_iter()
            .zip(&parameters)
            .enumerate()
            .map(spell)
            .collect()
    }
}

fn any_number(ty: Primitive) -> &'static str {
    match ty {
        Primitive::Boolean => "anyBoolean",
        Primitive::Byte => "anyByte",
        Primitive::Char => "anyChar",
        Primitive::Short => "anyShort",
        Primitive::Int => "anyInt",
        Primitive::Long => "anyLong",
        Primitive::Float => "anyFloat",
        Primitive::Double => "anyDouble",
    }
}
