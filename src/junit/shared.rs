//! The objects that many tests make in the same way become fields of the suite.

use std::cmp::Reverse;

use engine::catalog::{Action, InvokableId};
use engine::harness::Subject;
use engine::harness::case::Arg;
use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::body::{Body, Context};
use super::wiring::Fields;
use super::{Framework, Style, imports, naming};
use crate::java::{Expr, Statement, Variable};
use crate::suite::{Fixture, Test, Way, usual_construction};

/// So many tests have to make an object, and at least half of those that have one of its name.
const LEAST_USERS: usize = 3;
/// Unless it is the one under test, one in so many of all tests has to.
const LEAST_SHARE: usize = 8;

/// How an object is made, and how many the test has made that way before.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Making {
    Literal(Arg),
    Call(InvokableId, Vec<Self>, usize),
}

/// A test, and one of its steps.
type User = (usize, usize);

#[derive(Default)]
pub struct Shared {
    /// Each follows those that it takes. The set-up fills those without a value.
    fields: Vec<(Variable, Vec<User>)>,
    set_up: Vec<Statement>,
    may_throw: bool,
    /// The names of the suite's other fields.
    taken: Vec<String>,
}

impl Shared {
    pub fn of(subject: &Subject, tests: &[Test], fixture: &Fixture, style: Style) -> Self {
        let catalog = &subject.catalog;
        // A field is made before each test, which must not count on static state then.
        let is_stateless = fixture
            .handles
            .iter()
            .all(|it| it.way == Way::InterruptFlag);
        let mut bodies = Vec::from_iter(tests.iter().map(|it| Body::new(subject, style, it)));
        let mut imports = imports(subject);
        for (test, body) in bodies.iter_mut().enumerate() {
            body.chains_calls = false;
            body.draft_method(test, &mut imports);
        }
        let mut shared = Self::default();
        if tests.iter().any(|it| it.chosen.case.is_wired(catalog)) {
            shared.taken = naming::field_names(catalog);
        }
        if tests
            .iter()
            .any(|it| naming::uses_folder(&it.chosen.case, catalog))
        {
            shared.taken.push(naming::folder_name(catalog));
        }
        if is_stateless {
            shared.add_construction(&mut bodies);
        }
        let mut users: IndexMap<Making, Vec<User>> = IndexMap::new();
        for (test, body) in bodies
            .iter()
            .enumerate()
            .filter(|it| !it.1.test.is_explicit)
        {
            let constructed = shared.steps_of(test).into_keys().max();
            for (step, making) in body.makings(is_stateless).into_iter().enumerate() {
                // What a test makes in passing may as well be the field.
                let is_plain = body.case.steps[step].args.is_empty() && body.mentions(step) > 0;
                if let Some(making) = making
                    && (body.variables[step].is_some() || is_plain)
                    && Some(step) > constructed
                {
                    users.entry(making).or_default().push((test, step));
                }
            }
        }
        // Where two want one name, the more common gets it.
        users.sort_by_cached_key(|making, users| (making.depth(), Reverse(users.len())));
        for users in users.into_values() {
            shared.add(&mut bodies, users);
        }
        shared
    }

    fn add(&mut self, bodies: &mut [Body], mut users: Vec<User>) -> Option<()> {
        users.retain(|&(test, step)| {
            let parts = bodies[test].case.parts_of(step).into_iter();
            let mut parts = parts.filter(|&it| bodies[test].variables[it].is_some());
            parts.all(|it| self.steps_of(test).contains_key(&it))
        });
        // A field is made of the same fields for all, and must not change those for the other tests.
        let fields_in = |&(test, step): &User| {
            let parts = bodies[test].case.parts_of(step).into_iter();
            Vec::from_iter(parts.filter_map(|it| self.steps_of(test).get(&it).cloned()))
        };
        let all = Vec::from_iter(users.iter().map(fields_in));
        let usual = all
            .iter()
            .max_by_key(|it| all.iter().filter(|other| other == it).count())?
            .clone();
        users.retain(|it| {
            fields_in(it) == usual && (usual.is_empty() || !bodies[it.0].writes(it.1))
        });
        let named = users
            .iter()
            .filter(|it| bodies[it.0].variables[it.1].is_some());
        let &(first, step) = named.clone().next()?;
        let body = &bodies[first];
        let (catalog, ty) = (
            body.catalog,
            named
                .clone()
                .map(|it| bodies[it.0].declared_type(it.1))
                .all_equal_value()
                .ok()??,
        );
        let class = catalog.ty(body.case.result_type(catalog, step)?);
        let is_own = class.mock.is_some() || body.program.class(class.class).is_on_class_path();
        let is_common =
            class.class == catalog.subject || (is_own && LEAST_SHARE * users.len() >= bodies.len());
        let names = named
            .filter_map(|it| bodies[it.0].variables[it.1].clone())
            .counts();
        // An object that plays several parts goes by its type.
        let usual = names
            .iter()
            .find(|it| 4 * it.1 >= 3 * names.values().sum::<usize>());
        let name = usual.map_or(naming::decapitalise(&naming::noun(&ty)), |it| it.0.clone());
        let namesakes = bodies
            .iter()
            .filter(|it| it.variables.iter().flatten().contains(&name));
        let is_free = naming::is_usable(catalog, &name)
            && !self.names().contains(&name)
            && !name.starts_with("other");
        (users.len() >= LEAST_USERS
            && is_common
            && is_free
            && 2 * users.len() >= namesakes.count())
        .then_some(())?;
        let value = bodies[first].expression(step, Context::Typed);
        self.add_field(bodies, Variable::new(ty, name, Some(value)), users);
        Some(())
    }

    fn add_field(&mut self, bodies: &mut [Body], field: Variable, users: Vec<User>) {
        for &(test, step) in &users {
            bodies[test].variables[step] = Some(field.name.clone());
        }
        self.fields.push((field, users));
    }

    /// The most common way to make the instance under test within scopes becomes the set-up.
    fn add_construction(&mut self, bodies: &mut [Body]) -> Option<()> {
        let catalog = bodies.first()?.catalog;
        let construction = usual_construction(catalog, bodies.iter().map(|it| &it.test.chosen))
            .filter(|it| !naming::uses_folder(it, catalog))?;
        let is_fit = |it: &Body| {
            it.case.scoped_construction(catalog).as_ref() == Some(&construction)
                && it.test.closers.is_empty()
                && !it.test.is_explicit
                && it.variables[construction.len() - 2].is_some()
        };
        let tests = bodies.iter().positions(is_fit).collect_vec();
        (tests.len() >= LEAST_USERS).then_some(())?;
        let mut variables = vec![None; construction.len()];
        for step in 0..construction.len() {
            let name = tests
                .iter()
                .find_map(|&it| bodies[it].variables[step].clone());
            let taken = Vec::from_iter(variables.iter().flatten().chain(&self.taken).cloned());
            variables[step] =
                name.map(|it| naming::free_name(bodies[0].catalog, &it, |it| !taken.contains(it)));
        }
        let body = &mut bodies[tests[0]];
        body.variables.splice(..variables.len(), variables.clone());
        let mut fields = Vec::new();
        for (statement, ..) in body.arrangement(construction.len()) {
            match statement {
                Statement::Declare(mut field)
                    if let Some(step) = variables
                        .iter()
                        .position(|it| it.as_ref() == Some(&field.name)) =>
                {
                    let value = field.value.take();
                    self.set_up
                        .extend(value.map(|it| Expr::name(&field.name).assign(it).statement()));
                    fields.push((field, step));
                }
                statement => self.set_up.push(statement),
            }
        }
        let calls = (0..construction.len()).filter_map(|it| body.invokable(it).method());
        self.may_throw = calls
            .flat_map(|it| body.program.declared_exceptions(it))
            .next()
            .is_some();
        for (field, step) in fields {
            self.add_field(bodies, field, tests.iter().map(|&it| (it, step)).collect());
        }
        Some(())
    }

    pub fn is_empty(&self) -> bool {
        self.fields.is_empty()
    }

    pub fn names(&self) -> Vec<String> {
        self.fields
            .iter()
            .map(|it| &it.0.name)
            .chain(&self.taken)
            .cloned()
            .collect()
    }

    pub fn steps_of(&self, test: usize) -> FxHashMap<usize, String> {
        let step = |(field, users): &(Variable, Vec<User>)| {
            Some((users.iter().find(|it| it.0 == test)?.1, field.name.clone()))
        };
        self.fields.iter().filter_map(step).collect()
    }

    pub fn declare(self, fields: &mut Fields, framework: Framework) {
        for (field, _) in self.fields {
            fields.hold(field, framework);
        }
        fields.set_up.splice(..0, self.set_up);
        fields.may_throw |= self.may_throw;
    }
}

impl Making {
    fn depth(&self) -> usize {
        match self {
            Self::Literal(_) => 0,
            Self::Call(_, parts, _) => 1 + parts.iter().map(Self::depth).max().unwrap_or(0),
        }
    }
}

impl Body<'_, '_> {
    /// Uses the suite's shared objects, as its test at a position.
    pub fn sharing(mut self, shared: &Shared, test: usize) -> Self {
        (self.shared_names, self.shared_steps) = (shared.names(), shared.steps_of(test));
        self
    }

    fn makings(&self, is_stateless: bool) -> Vec<Option<Making>> {
        let mut all = Vec::new();
        for step in 0..self.case.len() {
            all.push(self.making(step, &all, is_stateless));
        }
        all
    }

    /// `None` unless the step could as well come before the test's first line.
    fn making(
        &self,
        step: usize,
        earlier: &[Option<Making>],
        is_stateless: bool,
    ) -> Option<Making> {
        let (case, catalog, invokable) = (self.case, self.catalog, self.invokable(step));
        let is_made_freely = || {
            let is_free = |at| {
                !case.is_open_at_end(catalog, at) && self.invokable(at).action != Action::Interrupt
            };
            is_stateless
                && self.test.closers.is_empty()
                && (0..step).all(is_free)
                && !invokable.has_receiver
                && !self.is_in_closed_try(step)
        };
        let can_move = match invokable.action {
            Action::Mock(_) => !case.opens_scope(catalog, step),
            Action::Call { method, .. } => {
                let mut declared = self.program.declared_exceptions(method).into_iter();
                is_made_freely()
                    && declared.all(|it| {
                        self.program
                            .load(&it)
                            .is_ok_and(|it| self.program.is_unchecked(it))
                    })
            }
            Action::NewArray => !self.is_huge(),
            Action::Load(_) | Action::ClassLiteral(_) => self.is_constant(step),
            _ => false,
        };
        let has_own_text = self.long_texts.iter().any(|it| it.0 == step);
        (can_move && !has_own_text && step + 1 < case.len()).then_some(())?;
        let part = |arg: &Arg| match *arg {
            Arg::Result(used) => {
                let is_untouched =
                    self.is_constant(used) || !case.steps[..step].iter().any(|it| it.uses(used));
                earlier[used].clone().filter(|_| is_untouched)
            }
            _ => Some(Making::Literal(arg.clone())),
        };
        let parts: Vec<Making> = case.steps[step]
            .args
            .iter()
            .map(part)
            .collect::<Option<_>>()?;
        let call = case.steps[step].call;
        let is_twin = |it: &&Making| matches!(it, Making::Call(other, its, _) if *other == call && *its == parts);
        let twins = earlier.iter().flatten().filter(is_twin).count();
        Some(Making::Call(
            call,
            parts,
            if self.is_constant(step) { 0 } else { twins },
        ))
    }
}
