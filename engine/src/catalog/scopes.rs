//! The scopes in which Mockito stands in for a class's static methods, or for its new objects.

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use program::{ClassId, Method, Type};

use super::builder::Builder;
use super::mockito::{CONSTRUCTIONS, STATICS};
use super::mocks::questions;
use super::{Action, TypeId, environment, gateways};

/// A test should know nothing of what code further from the class under test asks.
const MAX_DEPTH: usize = 2;
const MAX_ACCESSOR_CLASSES: usize = 8;
const MAX_GATEWAYS: usize = 6;

impl Builder<'_> {
    pub fn add_scopes(&mut self) {
        let (program, demand) = (self.program, self.demand.clone());
        let is_other =
            |class| !program.is_subtype(self.subject, class) && !self.nest.contains(&class);
        let near = (demand.static_calls.iter())
            .filter(|it| it.1.depth <= MAX_DEPTH && is_other(program.method(*it.0).class))
            .map(|(&id, asked)| (program.method(id), asked))
            .collect_vec();
        let made = demand
            .constructed
            .iter()
            .copied()
            .filter(|&it| is_other(it))
            .collect_vec();
        let mut classes = IndexSet::new();
        for (method, asked) in &near {
            if environment::is_accessor(program, method, asked) {
                self.accessors.insert(method.id);
                self.seams.methods.insert(method.id, None);
                classes.insert(method.class);
            }
        }
        classes.truncate(MAX_ACCESSOR_CLASSES);
        let Some(mockito) = self.mockito.filter(|it| it.has_scopes) else {
            return;
        };
        let access = self.access;
        let static_gateways = (near.iter())
            .filter(|(it, asked)| asked.is_by_subject && gateways::is_static_gateway(program, it))
            .map(|it| it.0.class);
        classes.extend(static_gateways.unique().take(MAX_GATEWAYS));
        for class in classes
            .into_iter()
            .filter(|&it| mockito.may_open_scope(access, it))
        {
            self.add_static_mock(class);
        }
        let made = (made.into_iter())
            .filter(|&it| mockito.may_open_scope(access, it) && self.may_mock(it))
            .filter(|&it| gateways::is_gateway(program, &demand, it));
        for class in made.take(MAX_GATEWAYS).collect_vec() {
            self.add_constructions(class);
        }
    }

    /// The type of a scope that `mock` stands for.
    fn add_scope(&mut self, scope: &str, of: ClassId, mock: ClassId) -> Option<(TypeId, Type)> {
        let class = self.program.load(scope).ok()?;
        let ty = Type::generic(scope, vec![Type::class(&self.program.class(of).name)]);
        let id = TypeId::new(self.types.insert_full((ty.clone(), Some(mock)), class).0);
        self.add_typed(Action::Mock(mock), Vec::new(), Some(id));
        Some((id, ty))
    }

    fn add_static_mock(&mut self, class: ClassId) -> Option<()> {
        let program = self.program;
        let is_clock_or_id = program.class(class).is_clock_or_id();
        let is_intercepted = |it: &&Method| match is_clock_or_id {
            true => environment::gives_time_or_id(it),
            false => !(it.flags.is_synthetic() || it.flags.is_native()) && it.name != "<clinit>",
        };
        let statics = program.methods_of(class).filter(|it| it.flags.is_static());
        let intercepted: Vec<&Method> = statics.filter(is_intercepted).collect();
        (!intercepted.is_empty()).then_some(())?;
        let mock = program.define_mock(class, &intercepted)?;
        let (id, ty) = self.add_scope(STATICS, class, mock)?;
        let (demand, mut asked) = (self.demand.clone(), IndexMap::new());
        for (real, own) in intercepted.iter().zip(program.methods_of(mock)) {
            self.seams.methods.insert(real.id, Some(own.id));
            self.accessors.extend(
                (self.access.method(real) && environment::reads(program, real)).then_some(real.id),
            );
            asked.extend(
                demand
                    .static_calls
                    .get(&real.id)
                    .map(|it| (own.id, vec![it])),
            );
        }
        asked.sort_by_key(|_, it| it[0].depth);
        self.add_stubbings(id, &ty, asked);
        Some(())
    }

    fn add_constructions(&mut self, class: ClassId) -> Option<()> {
        let (program, demand) = (self.program, self.demand.clone());
        let mock = program.define_mock(class, &self.mockito?.intercepted(self.access, class))?;
        let (id, ty) = self.add_scope(CONSTRUCTIONS, class, mock)?;
        self.add_stubbings(id, &ty.arguments()[0], questions(program, &demand, mock));
        self.seams.constructions.insert(class, mock);
        self.add_typed(Action::LeaveScopes, Vec::new(), None);
        let constructors = program.methods_of(class).filter(|it| it.is_constructor());
        self.seams
            .methods
            .extend(constructors.map(|it| (it.id, None)));
        Some(())
    }
}
