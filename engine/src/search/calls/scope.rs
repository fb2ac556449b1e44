//! The sequences that an exhaustive search covers: a bounded number of calls on one receiver.

use crate::catalog::{Catalog, Invokable, InvokableId, Role, TypeId};
use crate::harness::Subject;
use crate::harness::case::Case;

pub struct Scope {
    /// Besides the one that makes the receiver.
    pub max_calls: usize,
    /// By rising id.
    pub calls: Vec<InvokableId>,
    /// The calls that make an instance of the class under test without being called on one.
    creators: Vec<InvokableId>,
    on_receiver: Vec<InvokableId>,
    /// Whether some call wants another instance as an argument.
    pub takes_instances: bool,
    /// By type, whether a call can take a result other than as the one receiver.
    is_taken: Vec<bool>,
    /// Whether the receiver is the first instance that was made, or else the first that was
    /// called. The second rule holds for every order of calls that commute.
    first_made_receives: bool,
}

impl Scope {
    pub fn new(
        subject: &Subject,
        only_targets: bool,
        max_calls: usize,
        first_made_receives: bool,
    ) -> Self {
        let catalog = &subject.catalog;
        let all = || {
            let numbered = catalog.invokables.iter_enumerated();
            numbered.filter(|(_, it)| it.is_callable())
        };
        let receivers = receiver_types(subject);
        let is_on_receiver =
            |it: &Invokable| it.has_receiver && receivers.contains(&it.parameters[0].ty);
        let on_receiver: Vec<_> = all()
            .filter(|it| is_on_receiver(it.1))
            .map(|it| it.0)
            .collect();
        let producers = receivers.iter().flat_map(|&ty| &catalog.ty(ty).producers);
        let creators: Vec<_> = (producers.copied())
            .filter(|&id| !catalog.invokable(id).has_receiver || makes(subject, id))
            .filter(|id| !on_receiver.contains(id))
            .collect();

        let is_driven = |role| role == Role::Target || (role == Role::Driver && !only_targets);
        let mut calls: Vec<_> = all()
            .filter(|(id, it)| is_driven(it.role) || creators.contains(id))
            .map(|it| it.0)
            .collect();
        let mut wanted: Vec<TypeId> = Vec::new();
        let mut next = 0;
        while let Some(&call) = calls.get(next) {
            next += 1;
            let skipped = usize::from(on_receiver.contains(&call));
            for parameter in &catalog.invokable(call).parameters[skipped..] {
                let hints = parameter.hints.iter().filter(|it| !receivers.contains(it));
                for &ty in hints.chain([&parameter.ty]) {
                    // Where a literal fits, only the types that the code tests for are built.
                    if catalog.ty(ty).literals.is_empty() && !wanted.contains(&ty) {
                        wanted.push(ty);
                        let helpers = builders(catalog, ty).filter(|it| !on_receiver.contains(it));
                        for helper in helpers {
                            calls.extend((!calls.contains(&helper)).then_some(helper));
                        }
                    }
                }
            }
        }
        calls.sort_unstable();

        let takes = |call: &InvokableId, result: TypeId| {
            let skipped = usize::from(on_receiver.contains(call));
            let mut parameters = catalog.invokable(*call).parameters[skipped..].iter();
            parameters.any(|it| catalog.fits(result, it.ty))
        };
        let types = catalog.types.indices();
        Self {
            max_calls,
            takes_instances: (receivers.iter())
                .any(|&ty| wanted.iter().any(|&it| catalog.fits(ty, it))),
            is_taken: types
                .map(|ty| calls.iter().any(|it| takes(it, ty)))
                .collect(),
            calls,
            creators,
            on_receiver,
            first_made_receives,
        }
    }

    pub fn has_receiver(&self) -> bool {
        !self.creators.is_empty()
    }

    pub fn is_creator(&self, call: InvokableId) -> bool {
        self.creators.contains(&call)
    }

    pub fn is_on_receiver(&self, call: InvokableId) -> bool {
        self.on_receiver.contains(&call)
    }

    pub fn is_taken(&self, result: TypeId) -> bool {
        self.is_taken[result.index()]
    }

    /// The first step that makes an instance.
    pub fn creation(&self, case: &Case) -> Option<usize> {
        case.steps.iter().position(|it| self.is_creator(it.call))
    }

    pub fn allows(&self, prefix: &Case, call: InvokableId) -> bool {
        match (self.creation(prefix), self.is_creator(call)) {
            (None, true) => prefix.len() <= self.max_calls,
            (None, false) => prefix.len() < self.max_calls,
            (Some(_), true) if !self.takes_instances => false,
            (Some(_), _) => prefix.len() <= self.max_calls,
        }
    }

    /// Whether `call` may follow `prefix` with the result of a step as its receiver.
    pub fn may_receive(&self, prefix: &Case, call: InvokableId, step: usize) -> bool {
        if !self.is_on_receiver(call) {
            return true;
        }
        if self.first_made_receives {
            return self.creation(prefix) == Some(step);
        }
        match prefix.steps.iter().find(|it| self.is_on_receiver(it.call)) {
            Some(earlier) => earlier.args[0].result() == Some(step),
            None => self.is_creator(prefix.steps[step].call),
        }
    }
}

/// The types through which a test calls the class under test: itself, or else a supertype.
fn receiver_types(subject: &Subject) -> Vec<TypeId> {
    let catalog = &subject.catalog;
    let called = (catalog.invokables.iter())
        .filter(|it| it.has_receiver && it.is_callable() && it.role != Role::Support);
    let mut types: Vec<TypeId> = called.map(|it| it.parameters[0].ty).collect();
    let class = |ty: &TypeId| catalog.ty(*ty).class;
    if types.iter().any(|it| class(it) == catalog.subject) {
        types.retain(|it| class(it) == catalog.subject);
    } else {
        types.retain(|it| subject.program.is_subtype(catalog.subject, class(it)));
    }
    types.dedup();
    types
}

/// Whether a call on another object, such as a builder or an enclosing instance, is a way to make
/// the first instance. It is not if that object itself comes from an instance.
fn makes(subject: &Subject, call: InvokableId) -> bool {
    let catalog = &subject.catalog;
    let sources = &catalog
        .ty(catalog.invokable(call).parameters[0].ty)
        .producers;
    sources
        .iter()
        .any(|&it| !catalog.invokable(it).has_receiver)
}

/// The calls that make a value of a type, or fill it.
fn builders(catalog: &Catalog, ty: TypeId) -> impl Iterator<Item = InvokableId> {
    let fills = |it: &&InvokableId| catalog.invokable(**it).role == Role::Support;
    let info = catalog.ty(ty);
    (info
        .producers
        .iter()
        .chain(info.methods.iter().filter(fills)))
    .copied()
}
