//! Mocks of collaborators, and a stubbing for each method that the code under test may call on one.

use std::iter::chain;

use indexmap::IndexMap;
use itertools::Itertools;
use program::analysis::sides::loggers::is_logger;
use program::generics::{self, substitute};
use program::{
    ClassId, Method, MethodId, OBJECT, Program, RUNTIME_EXCEPTION, Type, box_name, is_listed,
    starts_with_any,
};

use super::builder::{Builder, Draft, is_value};
use super::demand::{Asked, Demand};
use super::members::{plain, signature_on};
use super::{Action, Invokable, Observer, Parameter, Probe, Role, TypeId, UNREACHABLE};

const MAX_STUBBED_METHODS: usize = 48;
/// The types that a generic method answers with, and those of the exceptions that a method throws.
const MAX_VARIANTS: usize = 3;
const MAX_HINTS: usize = 6;
/// A bridge casts its arguments, and has one callee.
const MAX_BRIDGE: usize = 16;
/// Only these, and what a loop waits for, give another answer when they are asked the same again.
const CURSORS: &str = "next previous hasNext hasMore hasPrevious read poll take pop receive \
    advance moveNext tryAcquire tryLock";
/// A call of one of these matters for its effect, though it has a result.
const COMMANDS: &str = "save insert update delete remove send publish persist merge execute put";

/// A step that takes a mock, a key for each parameter of a method, and a reply. A null key
/// stands for any argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Stubbing {
    /// Of the mock's own class.
    pub method: MethodId,
    pub reply: Reply,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reply {
    Value,
    /// An array of values, of which the last is repeated.
    Sequence,
    Exception,
}

/// Whether each call moves on, and so gives another answer.
pub fn is_cursor(method: &program::Method) -> bool {
    starts_with_any(CURSORS, &method.name)
}

/// By the method of a mock's own class, the calls that may get to it.
pub type Questions<'a> = IndexMap<MethodId, Vec<&'a Asked>>;

pub fn questions<'a>(program: &Program, demand: &'a Demand, mock: ClassId) -> Questions<'a> {
    let mut asked = Questions::new();
    for (&(receiver, method), about) in &demand.calls {
        if program.is_subtype(mock, receiver) {
            let selected = program.select(mock, method);
            let bridged = program
                .callees(selected)
                .next()
                .map(|it| program.select(mock, it));
            let mut both = chain(
                [selected],
                bridged.filter(|_| program.insns(selected).len() <= MAX_BRIDGE),
            );
            if let Some(own) = both.find(|&it| program.mock_fields(program.method(it)).is_some()) {
                asked.entry(own).or_default().push(about);
            }
        }
    }
    asked
}

impl Builder<'_> {
    pub fn may_mock(&mut self, class: ClassId) -> bool {
        let (program, access, subject) = (self.program, self.access, self.subject);
        let mockito = self.mockito;
        *self.mockable.entry(class).or_insert_with(|| {
            let is_under_test = program.is_subtype(class, subject)
                || (self.nest.contains(&class) && !program.class(class).flags.is_interface());
            !is_under_test && mockito.is_some_and(|it| it.may_mock(access, class))
        })
    }

    /// The type that only mocks of `wanted` have, and their class.
    pub fn mock_type(&mut self, wanted: &Type) -> Option<(TypeId, ClassId)> {
        let class = self
            .generics
            .class_of(wanted)
            .filter(|&it| self.may_mock(it))?;
        let ty = self.instance_type(class, Some(wanted), &plain())?;
        self.intern(&ty).filter(|_| self.access.ty(&ty))?;
        let methods = self.mockito?.intercepted(self.access, class);
        let mock = self.program.define_mock(class, &methods)?;
        let (id, known) = self.types.insert_full((ty.clone(), Some(mock)), class);
        if known.is_none() {
            let demand = self.demand.clone();
            self.add_stubbings(TypeId::new(id), &ty, questions(self.program, &demand, mock));
        }
        Some((TypeId::new(id), mock))
    }

    pub fn add_mock(&mut self, wanted: &Type) {
        if let Some((ty, mock)) = self.mock_type(wanted) {
            self.add_typed(Action::Mock(mock), Vec::new(), Some(ty));
        }
    }

    /// Adds what builds an argument, however many there are already.
    pub fn add_typed(
        &mut self,
        action: Action,
        parameters: Vec<Parameter>,
        result: Option<TypeId>,
    ) {
        let key = (
            action.clone(),
            parameters.iter().map(|it| it.ty).collect(),
            result,
        );
        self.unlimited += usize::from(!self.invokables.contains_key(&key));
        self.invokables.entry(key).or_insert(Invokable {
            has_receiver: matches!(action, Action::Stubbing(_)),
            action,
            role: Role::Support,
            parameters,
            result,
            type_arguments: Vec::new(),
            cost: UNREACHABLE,
        });
    }

    pub fn add_stubbings(&mut self, id: TypeId, ty: &Type, mut asked: Questions) {
        let program = self.program;
        asked.retain(|&own, _| {
            let declared = program.mocked_method(own);
            self.access.method(declared) && !is_listed("equals hashCode toString", &declared.name)
        });
        let mut calls = Vec::new();
        for (own, asked) in asked.into_iter().take(MAX_STUBBED_METHODS) {
            let declared = program.mocked_method(own);
            let logs = program.supertypes(program.method(own).class).any(is_logger);
            // Not made to throw, and verified only if it gives nothing.
            let is_passive = logs || self.accessors.contains(&declared.id);
            let is_command = declared.result.is_none()
                || asked.iter().any(|it| it.is_ignored)
                || starts_with_any(COMMANDS, &declared.name);
            // A question says something only by its arguments.
            let is_telling = is_command || declared.arguments.len() > 1;
            if is_telling && !logs && (!is_passive || declared.result.is_none()) {
                calls.push(Observer::new(
                    Probe::Calls(None, own),
                    &declared.name,
                    ty.clone(),
                ));
                self.commands.extend(is_command.then_some(own));
            }
            let Some(keys) = self.keys(ty, declared) else {
                continue;
            };
            // What the class under test asks for itself matters as much as its arguments do.
            let distance = 1 + asked[0].depth.min(2);
            let mut replies = self.values_of(ty, declared, &asked);
            if !is_passive {
                let thrown = self.exceptions_of(declared, &asked);
                replies.extend(thrown.into_iter().map(|it| (Reply::Exception, it)));
            }
            for (reply, of) in replies {
                let Some(last) = self.reply(reply, &of, &asked, distance) else {
                    continue;
                };
                let parameters = chain([Parameter::of(id)], keys.clone()).chain([last]);
                let stubbing = Stubbing { method: own, reply };
                self.add_typed(Action::Stubbing(stubbing), parameters.collect(), None);
            }
        }
        self.calls.insert(id, calls);
    }

    fn keys(&mut self, on: &Type, method: &Method) -> Option<Vec<Parameter>> {
        let parameters = mocked_parameters(self.generics, on, method);
        let key = |ty: Type| {
            let ty = ty.primitive().map_or(ty, |it| Type::class(box_name(it)));
            let id = self.intern(&ty).or_else(|| self.intern(&Type::object()))?;
            let is_enum = self.program.class(self.type_at(id).1).flags.is_enum();
            if is_enum || ty.is_class("java/lang/Class") {
                self.demand(id, 1);
            }
            Some(Parameter::of(id))
        };
        parameters.into_iter().map(key).collect()
    }

    /// The types of value that a method may answer with.
    fn values_of(&self, on: &Type, method: &Method, asked: &[&Asked]) -> Vec<(Reply, Type)> {
        let signature = signature_on(self.generics, on, method).unwrap_or_else(|| method.erased());
        let Some(result) = &signature.result else {
            return Vec::new();
        };
        let reply = match is_cursor(method) || asked.iter().any(|it| it.ends_loop) {
            true => Reply::Sequence,
            false => Reply::Value,
        };
        let casts = asked.iter().flat_map(|it| &it.casts);
        let tested = asked.iter().flat_map(|it| &it.tested);
        let is_own = |it: &&ClassId| self.program.class(**it).is_on_class_path();
        let likely = chain(casts, tested.filter(is_own))
            .filter_map(|&it| self.instance_type(it, None, &plain()))
            .filter(|it| self.access.ty(it));
        let erased = method.erased().result.unwrap_or_else(Type::object);
        let own = &signature.type_parameters;
        let with = |choice: Type| {
            let is_bounded = |it: &program::TypeParameter| {
                let bound = it.bounds.first().filter(|it| !generics::has_variables(it));
                bound
                    .filter(|it| !self.generics.is_assignable(&choice, it))
                    .cloned()
            };
            let bind = |it: &program::TypeParameter| {
                (it.name.clone(), is_bounded(it).unwrap_or(choice.clone()))
            };
            substitute(result, &own.iter().map(bind).collect())
        };
        let choices = likely.take(if own.is_empty() { 0 } else { MAX_HINTS });
        let types = choices.chain([Type::object()]).map(with).unique();
        let types = types.filter(|it| self.generics.is_assignable(it, &erased));
        types.take(MAX_VARIANTS).map(|it| (reply, it)).collect()
    }

    /// Only an exception that something catches opens a branch.
    fn exceptions_of(&self, method: &Method, asked: &[&Asked]) -> Vec<Type> {
        let program = self.program;
        let declared = Vec::from_iter(program.load_all(program.declared_exceptions(method.id)));
        let around = asked.iter().flat_map(|it| &it.caught);
        let thrown = chain(around, &self.demand.caught).filter_map(|&caught| {
            if program.is_unchecked(caught)
                || declared.iter().any(|&it| program.is_subtype(caught, it))
            {
                return Some(caught);
            }
            let unchecked = program.load(RUNTIME_EXCEPTION).ok();
            let mut narrower = chain(declared.iter().copied(), unchecked);
            narrower.find(|&it| program.is_subtype(it, caught))
        });
        let nameable = thrown.unique().filter(|&it| self.access.class(it));
        let types = nameable.map(|it| Type::class(&program.class(it).name));
        types.take(MAX_VARIANTS).collect()
    }

    fn reply(
        &mut self,
        reply: Reply,
        of: &Type,
        asked: &[&Asked],
        distance: usize,
    ) -> Option<Parameter> {
        let id = self.intern(of)?;
        self.demand(id, distance);
        let class = self.type_at(id).1;
        let casts = asked.iter().flat_map(|it| &it.casts);
        // Anything at all would fit an `Object`.
        let tested = (asked.iter().flat_map(|it| &it.tested))
            .filter(|_| !of.is_class(OBJECT) || casts.clone().next().is_none());
        let narrower = chain(casts.clone(), tested).copied().unique();
        let hints: Vec<Type> = narrower
            .filter(|&it| it != class && self.program.is_subtype(it, class) && !is_value(of))
            .flat_map(|it| self.likely_types(it, of))
            .filter(|it| self.access.ty(it) && self.generics.is_assignable(it, of))
            .take(MAX_HINTS)
            .collect();
        let hints: Vec<TypeId> = hints.iter().filter_map(|it| self.intern(it)).collect();
        hints.iter().for_each(|&it| self.demand(it, distance));
        if reply != Reply::Sequence {
            return Some(Parameter {
                hints,
                ..Parameter::of(id)
            });
        }
        let list = Draft {
            parameters: vec![(of.clone(), None)],
            ..Draft::constant(Action::NewArray, Type::Array(of.clone().into()))
        };
        let maker = self.add(list, Role::Support, distance)?;
        self.invokables[maker.index()].result.map(Parameter::of)
    }
}

/// The types that a test may pass to a mock's method. Its own type variables stand for their bounds.
pub fn mocked_parameters(generics: generics::Generics, on: &Type, method: &Method) -> Vec<Type> {
    let erased = method.erased().parameters;
    let Some(signature) = signature_on(generics, on, method) else {
        return erased;
    };
    let bound = |name: &str| {
        let variable = signature
            .type_parameters
            .iter()
            .find(|it| it.name == name)?;
        variable.bounds.iter().exactly_one().ok()
    };
    let plain = |(seen, erased): (&Type, Type)| {
        let seen = match seen {
            Type::Variable(name) => bound(name).unwrap_or(seen),
            _ => seen,
        };
        if generics::has_variables(seen) {
            erased
        } else {
            seen.clone()
        }
    };
    signature.parameters.iter().zip(erased).map(plain).collect()
}
